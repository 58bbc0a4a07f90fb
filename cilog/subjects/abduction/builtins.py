"""What must be assumed to prove a goal, and what cannot all be assumed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cilog.engine.builtin import CutOff
from cilog.engine.outcomes import Answer, BoundReached
from cilog.engine.run import Context
from cilog.errors import LimitError
from cilog.library.arguments import refusal
from cilog.library.declare import builtin
from cilog.terms.model import Term, conjunction, is_callable, make_list

if TYPE_CHECKING:
    from cilog.subjects.abduction.assumptions import Nogood


@builtin("explanation_provided(?Goal:term, -Assumptions, -Provided)", private=True)
def explanation_provided(context: Context, goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Assumptions explain Goal minimally, if the goal Provided holds."""
    from cilog.subjects.abduction.explanations import minimal_explanations

    if not is_callable(goal):
        raise refusal(goal, "minimal_explanation/2 needs a goal as Goal")
    for one in minimal_explanations(_answers(context, goal), _conflicts(context)):
        yield one.goal, make_list(one.assuming), conjunction(one.waiting or ["true"])


@builtin("conflict_provided(-Conflict, -Provided)", private=True)
def conflict_provided(context: Context) -> Iterator[tuple[Term, Term]]:
    """Conflict is a minimal conflict, if the goal Provided holds."""
    for conflict in _conflicts(context):
        yield make_list(conflict.terms), conjunction(conflict.provided or ["true"])


@builtin("minimal_diagnosis(-Diagnosis:list)")
def minimal_diagnosis(context: Context) -> Iterator[list[Term]]:
    """Diagnosis is a list of assumptions that has one from every conflict, and none to spare. If
    they are all false, the rest can all be true. The smallest come first.

    cilog: assumable ok(bulb), ok(fuse).
    cilog: tell false <- ok(bulb) & ok(fuse).
    cilog: ask minimal_diagnosis(Diagnosis).
    Answer: minimal_diagnosis([ok(bulb)]).
    Answer: minimal_diagnosis([ok(fuse)]).
    """
    from cilog.subjects.abduction.explanations import minimal_diagnoses

    yield from minimal_diagnoses(_conflicts(context))


def _conflicts(context: Context) -> list[Nogood]:
    from cilog.subjects.abduction.explanations import minimal_conflicts

    return minimal_conflicts(_answers(context, "false"))


def _answers(context: Context, goal: Term) -> list[Answer]:
    from cilog.subjects.abduction.explanations import Proofs

    proofs = Proofs.of(goal, context.query)
    try:
        ending = proofs.gather()
    except RecursionError:
        raise LimitError("finding explanations or conflicts needs them to be found first") from None
    if isinstance(ending, BoundReached):
        context.log.inner_ending = ending
        raise CutOff
    return proofs.answers
