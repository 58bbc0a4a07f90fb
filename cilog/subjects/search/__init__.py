"""State-space search.

Read `problem`, `frontiers`, `strategies`, `solver` and `heuristics`, which know no language.
`program` makes a problem of the user's clauses, for the builtins in `subject`. Then come
`tree_view` and `view`; `rounds` and `clause_view`, for a search in clauses; and `commands`.
"""
