"""Coroutining: goals that are delayed until variables are bound, and the queue of woken goals.

A binding only queues a goal. An engine takes it from the queue before its next step. A delayed `~`
belongs to the sub-search in which it was reached: an inner one cannot wake it, and it flounders
if it is still waiting when its own has a solution.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from cilog.errors import UnboundError
from cilog.terms.clause import confined_to_negations
from cilog.terms.model import Term, Var, name_of, new_var
from cilog.terms.unify import Bindings, Suspension
from cilog.terms.walk import substitute, subterms, variables


def is_local(variable: Var) -> bool:
    """Say whether a variable belongs to the `~` that it is written in."""
    return hasattr(variable, "local")


def awaited_variable(negated: Term) -> Var | None:
    """Return a variable that `~negated` must wait for, if there is one."""
    waited = (part for part in subterms(negated) if type(part) is Var and not is_local(part))
    return next(waited, None)


def opened(negated: Term) -> Term:
    """Return the goal to try for `~negated`, in which the locals of this `~` are ordinary.

    A `~` further in must wait for them, as for any variable that is not its own.
    """
    own = [variable for variable in variables(negated) if is_local(variable)]
    if not own:
        return negated
    inner = confined_to_negations(negated)
    return substitute(negated, {v: new_var(name_of(v)) for v in own if v not in inner})


def floundered(negated: Term) -> UnboundError:
    """Return the error for a `~` that is still waiting when nothing is left to prove."""
    return UnboundError(
        awaited_variable(negated),
        "~ can only test a goal whose variables all have values, and no goal gave it one",
        'Add a goal that gives it a value, or write it as _ to mean "there is none at all".',
    )


class DelayedGoal(Suspension):
    """A `~` that is not ground yet. `origin` is the engine's record of where it was reached."""

    __slots__ = ("negated", "origin")

    def __init__(self, negated: Term, origin: Any) -> None:
        self.negated, self.origin = negated, origin

    def wake(self, bindings: Bindings, variable: Var | None = None) -> bool:
        if awaited := awaited_variable(self.negated):
            bindings.watch(awaited, self)
        else:
            queue = queue_of(bindings)
            _store(bindings, queue._replace(woken=(*queue.woken, self)))
        return True


class Queue(NamedTuple):
    """The delayed goals of one branch."""

    delayed: tuple[DelayedGoal, ...] = ()  # in the innermost sub-search, oldest first
    woken: tuple[DelayedGoal, ...] = ()
    outer: Any = None  # a linked list of `delayed` for the sub-searches around it


_EMPTY = Queue()


def queue_of(bindings: Bindings) -> Queue:
    queue: Queue = bindings.state.get(Queue, _EMPTY)
    return queue


def _store(bindings: Bindings, queue: Queue) -> None:
    bindings.assign(bindings.state, Queue, queue)


def delay(bindings: Bindings, goal: DelayedGoal) -> None:
    """Put a goal off until it can run."""
    queue = queue_of(bindings)
    _store(bindings, queue._replace(delayed=(*queue.delayed, goal)))
    goal.wake(bindings)


def take_woken(bindings: Bindings) -> DelayedGoal | None:
    """Remove and return the oldest goal that can now run, if there is one."""
    delayed, woken, outer = queue_of(bindings)
    goal = next((one for one in delayed if one in woken), None) if woken else None
    if goal:
        rest = (tuple(one for one in goals if one is not goal) for goals in (delayed, woken))
        _store(bindings, Queue(next(rest), next(rest), outer))
    return goal


def enter_subsearch(bindings: Bindings) -> None:
    """Hide the goals that have been delayed so far."""
    delayed, woken, outer = queue_of(bindings)
    if delayed or outer:
        _store(bindings, Queue((), woken, (delayed, outer)))


def leave_subsearch(bindings: Bindings) -> None:
    """Go on from a solution of a sub-search, with the goals that it hid."""
    delayed, woken, outer = queue_of(bindings)
    if delayed or outer:
        delayed, outer = outer or ((), None)
        _store(bindings, Queue(delayed, woken, outer))
