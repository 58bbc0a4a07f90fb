"""State-space search.

Read `problem`, `frontiers`, `strategies`, `solver` and `heuristics`, which know no language.
`program` makes a problem of the user's clauses, for the builtins in `subject`. Then come `view`,
`clause_view` and `commands`.
"""
