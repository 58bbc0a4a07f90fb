"""Constraint logic programming over finite domains: Prolog's `library(clpfd)`.

Read `domains` and `changes`, then `store`, which runs propagators to a fixed point. The propagators
are in `linear`, `nonlinear`, `reified` and `combinatorial`. `expressions` and `constraints` turn
goals into them, `labeling` searches, and `builtins` declares the predicates. `conflicts` serves
`explain`; `names`, `recording` and `view` serve `show`.
"""
