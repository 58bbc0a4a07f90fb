"""The fast engine: predicates compiled to Python, and the machine that runs them.

A predicate becomes `p(a0, ..., d, k)`, where `d` is the depth left and `k` the continuation: a
tuple `(function, *what it needs)`. It returns the continuation to run next, or None to fail. A
choicepoint is a continuation whose second item is the trail's length.

An argument that is a new variable is an *output*. The caller passes a two-item list, and the
predicate stores the value as its second item. That needs no variable, trail entry or occurs check,
and a list cell can be the destination of its own tail.
"""
