"""Constraint satisfaction over finite domains.

Read `problem`, `network`, `inference`, `backtracking`, `min_conflicts` and `solver`, which know
nothing of the language. `program` makes a problem of the user's clauses, for the builtins in
`subject`. Then come `network_view`, `view` and `commands`.
"""
