"""Direct code: plain functions, loops and generators, for pure predicates that are well moded.

It reads its inputs and returns its outputs, and binds no variable. So it needs no trail,
continuation or choicepoint, and leaves nothing to undo. At anything unusual it raises Bail: at an
unbound variable, an error, a cut-off, or a recursion too deep for Python. General code then redoes
the call, and skips the answers that were already given.

    plan         the intermediate form         kinds        which values are ground, or integers
    modes        goal trees to plans           appending    which plans are append/3
    patterns     partly known arguments        recursion    which self-calls become loops
    matching     unification, done in advance  expressions  a step as a Python test
    choices      green cuts and factoring      emit         whole functions
    closures     the goals behind `call`       runtime      what the functions call
    determinism  which plans have one answer   program      caches, and gates from general code
    facts        answers, found in advance     integers     arithmetic without guards
    builtins     what their results are like   unfolding    facts, matched in advance
"""
