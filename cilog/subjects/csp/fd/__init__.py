"""Constraint logic programming over finite domains: Prolog's `library(clpfd)`.

Read `domains`, then `store`, which runs propagators to a fixed point. The propagators are in
`linear`, `nonlinear` and `combinatorial`. `expressions` and `constraints` turn goals into them, and
`labeling` searches. `builtins` declares the predicates; `names`, `conflicts` and `view` explain.
"""
