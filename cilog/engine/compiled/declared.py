"""Goals whose predicates have declarations: assumable, prob, askable or deterministic."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from cilog.engine.askables import Reply, Value, question_about
from cilog.engine.goals import is_declared, needs_clauses
from cilog.engine.predicate import Predicate
from cilog.errors import GoalError
from cilog.subjects.abduction.assumptions import Assumptions, Supposition, suppositions
from cilog.subjects.probability.choices import ChoiceReached
from cilog.terms.model import Term, arguments_of, key_of

if TYPE_CHECKING:
    from cilog.engine.compiled.driver import Frame, Place
    from cilog.engine.compiled.machine import Machine


def enter(frame: Frame) -> Frame:
    """The continuation `(enter, function, arguments)`."""
    return frame[1](*frame[2])


def prove_declared(machine: Machine, place: Place, goal: Term, d: int, k: Frame) -> Frame:
    """Try to assume the goal, then to ask about it, then its clauses."""
    predicate = machine.program.database.meaning(key_of(goal))
    if not isinstance(predicate, Predicate):  # it was cleared while this query was open
        return None
    if is_declared("deterministic", predicate, goal):
        k = (machine.keep_first_proof, machine.open_scope(), k)
        machine.hide_negations(d, k)
    try:
        if not machine.makes_choices and is_declared("prob", predicate, goal):
            raise ChoiceReached
        ways = list(suppositions(predicate, goal, machine.assumed, machine.attempt.journal.choices))
    except GoalError as error:
        return k if machine.decide(error, place) else None
    mark, choices = len(machine.bindings.trail), machine.choices
    choices.append((_without_assuming, mark, machine, place, predicate, goal, d, k))
    choices += [(_assume, mark, machine, way, goal, k) for way in reversed(ways)]
    return None


def _assume(frame: Frame) -> Frame:
    machine: Machine
    way: Supposition
    _, _, machine, way, goal, k = frame
    if not machine.bindings.unify(goal, way.instance):
        return None
    assumed = machine.assumed.including(way, machine.attempt.journal.nogoods)
    return machine.assume(assumed, k) if assumed else None


def _without_assuming(frame: Frame) -> Frame:
    machine: Machine
    _, _, machine, place, predicate, goal, d, k = frame
    if is_declared("askable", predicate, goal):
        reply = machine.attempt.journal.replies.recall(goal)
        if reply is None:
            return k if machine.decide(question_about(goal), place) else None
        if isinstance(reply, Value):
            return k if machine.bindings.unify(goal[2], reply.term) else None
        if reply is not Reply.UNKNOWN:
            return k if reply is Reply.YES else None
    if not needs_clauses(predicate):
        return None
    function = machine.program.function(machine.program.procedure(predicate))
    return (enter, function, (*arguments_of(goal), d, k))


def assume_each(machine: Machine, place: Place, ways: Iterator[Assumptions], k: Frame) -> Frame:
    """Go on under each set of assumptions in turn."""

    def resume(frame: Any) -> Frame:
        try:
            assumed = next(ways, None)
        except GoalError as error:
            return k if machine.decide(error, place) else None
        if assumed is None:
            return None
        machine.choices.append(frame)
        return machine.assume(assumed, k)

    return (resume, len(machine.bindings.trail))
