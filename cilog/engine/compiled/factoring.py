"""Takes apart, once, the structure that the heads of many clauses share.

The 24 facts `move([0,B,C,...], ...)`, `move([A,0,C,...], ...)` become one clause that unpacks nine
tiles, and 24 that differ in plain arguments, where clause selection can see the difference.
"""

from collections.abc import Sequence

from cilog.engine.compiled.steps import Invoke, Procedure, Rule
from cilog.engine.predicate import index_key
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var, arguments_of, new_var
from cilog.terms.walk import copy

FEWEST_CLAUSES = 4
LARGEST_SKELETON = 100


def factored(procedure: Procedure, inputs: Sequence[int]) -> Rule | None:
    """Return one rule that does a procedure's work, if its inputs have a skeleton in common."""
    clauses = procedure.clauses
    if len(clauses) < FEWEST_CLAUSES or procedure.predicate is None:
        return None
    heads = [arguments_of(clause.head) for clause in clauses]
    holes = [new_var() for _ in range(procedure.arity)]
    columns = [[head[position] for head in heads] for position in range(procedure.arity)]
    if not any(_is_shared(columns[p]) and type(columns[p][0]) in (list, tuple) for p in inputs):
        return None
    leaves: dict[Var, list[Term]] = {}
    for position, hole in enumerate(holes):
        leaves |= (
            _skeleton(hole, columns[position]) if position in inputs else {hole: columns[position]}
        )
    if len(leaves) > LARGEST_SKELETON:
        return None
    flat = [
        Clause(
            (procedure.name, *(c[row] for c in leaves.values())), old.body, old.source, old.offset
        )
        for row, old in enumerate(clauses)
    ]
    inner = Procedure(procedure.name, len(leaves), flat, procedure.in_library)
    head = copy(("head", *holes), {leaf: leaf for leaf in leaves})
    return Rule(head[1:], (Invoke(tuple(leaves), inner),))


def _skeleton(root: Var, terms: list[Term]) -> dict[Var, list[Term]]:
    """Bind `root` to what the terms share, and return what each has in each of its holes."""
    leaves = {}
    pending = [(root, terms)]
    while pending:
        hole, column = pending.pop()
        if not _is_shared(column):
            leaves[hole] = column
        elif type(column[0]) in (list, tuple):
            start = int(type(column[0]) is tuple)
            places = range(start, len(column[0]))
            inside = [(new_var(), [term[place] for term in column]) for place in places]
            hole.ref = type(column[0])([*column[0][:start], *(part for part, _ in inside)])
            pending += reversed(inside)
        else:
            hole.ref = column[0]
    return leaves


def _is_shared(column: list[Term]) -> bool:
    return Var not in map(type, column) and len(set(map(index_key, column))) == 1
