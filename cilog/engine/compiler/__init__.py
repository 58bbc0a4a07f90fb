"""Compiles predicates to Python, in continuation-passing style.

A predicate becomes `p(a0, ..., d, k)`, where `d` is its depth and `k` its continuation. It returns
the continuation to run next, or None to fail.

An argument that is a new variable is an *output*, and is passed as a destination: a two-item list,
in whose second item the predicate stores the value. That needs no variable, trail entry or occurs
check, and a list cell can be the destination of its own tail. A predicate is compiled once for
each mode: the set of its arguments that are outputs.

    steps      the intermediate form          code     building and matching terms
    lower      goal trees to steps            inline   `=`, `\\=` and arithmetic
    optimize   factoring and specialisation   body     calls and continuations
    index      clause selection               emit     whole functions
    linker     names and lazy compilation     quoting  `clause/2`
    shapes     the goals of `call`            shortcuts `functor/3`, `=..` and the like
    direct/    plain functions, for the predicates that need none of this
"""
