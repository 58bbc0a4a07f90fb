"""Formulas that say in which worlds something holds. Equal parts are shared, not copied."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from math import prod
from typing import TypeAlias

from cilog.subjects.abduction.assumptions import Choice


class Connective(Enum):
    AND = "and"
    OR = "or"
    NOT = "not"
    OUTCOME = "outcome"


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Formula:
    connective: Connective
    parts: tuple[Formula, ...]
    likelihood: float  # a rough one, which takes all parts to be independent
    height: int = 0
    choice: Choice | None = None
    outcome: int = 0


TRUE = Formula(Connective.AND, (), 1)
FALSE = Formula(Connective.OR, (), 0)


def outcome_of(choice: Choice, outcome: int) -> Formula:
    return Formula(Connective.OUTCOME, (), float(choice.weights[outcome]), 0, choice, outcome)


def all_of(*formulas: Formula) -> Formula:
    if FALSE in formulas:
        return FALSE
    parts = tuple(dict.fromkeys(part for part in formulas if part is not TRUE))
    likelihood = prod(part.likelihood for part in parts)
    return _joined(Connective.AND, parts, likelihood) if parts else TRUE


def any_of(formulas: Iterable[Formula]) -> Formula:
    parts = tuple(dict.fromkeys(part for part in formulas if part is not FALSE))
    if TRUE in parts:
        return TRUE
    likelihood = min(1.0, sum(part.likelihood for part in parts))
    return _joined(Connective.OR, parts, likelihood) if parts else FALSE


def negation_of(formula: Formula) -> Formula:
    if formula in (TRUE, FALSE):
        return FALSE if formula is TRUE else TRUE
    likelihood = 1 - formula.likelihood if formula.choice else 1
    return Formula(Connective.NOT, (formula,), likelihood, formula.height + 1)


def _joined(connective: Connective, parts: tuple[Formula, ...], likelihood: float) -> Formula:
    if len(parts) == 1:
        return parts[0]
    return Formula(connective, parts, likelihood, 1 + max(part.height for part in parts))


_Place: TypeAlias = tuple[int, ...]  # in an order; `(*place, n)` comes just after `place`


@dataclass(slots=True)
class _Visit:
    whole: Formula
    parts: Iterator[Formula]
    inherited: _Place  # where to put a new choice until a part has been seen
    latest: _Place = ()


def choice_order(roots: Iterable[Formula]) -> list[Choice]:
    """Order the choices so that those which are used together stand together.

    A walk takes the tallest part first, and puts each new choice just after the last choice of the
    parts beside it. So a chain comes out in time order, however it was asked for.
    """
    places: dict[Choice, _Place] = {}
    last: dict[Formula, _Place] = {}
    end: _Place = ()
    stack = [_Visit(TRUE, _tallest_first(roots), ())]
    while stack:
        visit = stack[-1]
        part = next(visit.parts, None)
        if part is None:
            last[visit.whole] = stack.pop().latest
            part = visit.whole
        elif part.choice:
            after = visit.latest or visit.inherited
            new = (len(places),) if after in (end, ()) else (*after, len(places))
            last[part] = places.setdefault(part.choice, new)
            end = max(end, last[part])
        elif part not in last:
            stack.append(_Visit(part, _tallest_first(part.parts), visit.latest or visit.inherited))
            continue
        if stack:
            stack[-1].latest = max(stack[-1].latest, last[part])
    return sorted(places, key=places.__getitem__)


def _tallest_first(formulas: Iterable[Formula]) -> Iterator[Formula]:
    return iter(sorted(formulas, key=lambda formula: -formula.height))
