"""Works out in advance every answer of a predicate that is only facts. A call is then a lookup."""

from collections.abc import Hashable
from typing import Any

from cilog.engine.compiler.direct.plan import Plan
from cilog.terms.model import ATOMIC, Term, arguments_of

MAX_FACTS = 5_000  # a larger table is read through its indexes, and can change under its code


class Answers:
    """What a plan's functions give, by their inputs: by the one input, or by a tuple of them."""

    def __init__(self, outputs: dict[Hashable, list[tuple[Term, ...]]]) -> None:
        self.most = max(map(len, outputs.values()))
        self.columns = list(zip(*(row for rows in outputs.values() for row in rows), strict=True))
        self.first = {key: _returned(rows[0]) for key, rows in outputs.items()}
        self.each = {
            key: [(*row, n < len(rows)) for n, row in enumerate(rows, 1)]
            for key, rows in outputs.items()
        }


def _returned(outputs: tuple[Term, ...]) -> Any:
    return outputs[0] if len(outputs) == 1 else outputs or True


def answers_of(plan: Plan) -> Answers | None:
    """Return a plan's answers, if its clauses are ground facts whose inputs are all atomic."""
    predicate = plan.predicate
    if not predicate or predicate.is_dynamic or not 0 < len(predicate.clauses) <= MAX_FACTS:
        return None
    given = [p for p, argument in enumerate(plan.arguments) if argument in plan.inputs]
    wanted = [p for p in range(len(plan.arguments)) if p not in given]
    outputs: dict[Hashable, list[tuple[Term, ...]]] = {}
    for clause in predicate.clauses:
        row = arguments_of(clause.head)
        if not clause.is_row or any(type(row[p]) not in ATOMIC for p in given):
            return None
        key = row[given[0]] if len(given) == 1 else tuple(row[p] for p in given)
        outputs.setdefault(key, []).append(tuple(row[p] for p in wanted))
    predicate.is_copied = True
    return Answers(outputs)
