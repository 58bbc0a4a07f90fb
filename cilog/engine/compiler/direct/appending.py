"""Recognises a predicate that appends two lists, whatever its name and the order of its parts."""

from cilog.engine.compiler.direct.plan import Call, Choice, Commit, Plan, Same, Succeed, Unpack
from cilog.terms.model import NIL


def concatenation(plan: Plan) -> tuple[int, int] | None:
    """Return which of its inputs is the front and which the back, if a plan appends two lists."""
    choice = plan.body[0]
    if len(plan.inputs) != 2 or plan.outputs != 1 or not isinstance(choice, Choice):
        return None
    if any(isinstance(body[0], Commit) for body in choice.branches[:1]):
        return None  # that cut would keep an empty list from the other clause
    clauses = [[step for step in body if type(step) is not Commit] for body in choice.branches]
    if [list(map(type, steps)) for steps in clauses] != [[Unpack, Call, Succeed], [Same, Succeed]]:
        return None
    (cell, call, whole), (nil, end) = clauses
    assert isinstance(cell, Unpack) and isinstance(call, Call)
    if cell.name is not None or call.plan is not plan:
        return None
    (front,), (item, rest) = cell.terms, cell.results
    place = plan.inputs.index(front)
    back = plan.inputs[1 - place]
    found = [*nil.terms, *end.terms, call.terms[place], call.terms[1 - place], *whole.terms]
    is_append = found == [front, NIL, back, rest, back, [item, *call.results]]
    return (place, 1 - place) if is_append else None
