"""Coroutining: goals that are delayed until variables are bound, and the queue of woken goals.

A binding only queues a goal. An engine takes it from the queue before its next step. A delayed `~`
belongs to the sub-search in which it was reached: an inner one cannot wake it, and it flounders
if it is still waiting when its own has a solution.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from cilog.errors import UnboundError
from cilog.terms.clause import confined_to_negations
from cilog.terms.model import Term, Var, conjunction, name_of, new_var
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


class FrozenGoal(Suspension):
    """A goal of the library, such as `freeze(X, G)`, to prove when any of some variables is bound.

    Unlike a `~`, it wakes inside any sub-search, and an answer may leave it waiting.
    """

    __slots__ = ("goal",)
    is_attribute = True

    def __init__(self, goal: Term) -> None:
        self.goal = goal

    def wake(self, bindings: Bindings, variable: Var) -> bool:
        if self not in bindings.state:
            bindings.assign(bindings.state, self, "woken")
            queue = queue_of(bindings)
            # As one conjunction, each goal finishes before the next begins.
            goals = [one.goal for one in queue.woken if isinstance(one, FrozenGoal)]
            delayed = [one for one in queue.woken if isinstance(one, DelayedGoal)]
            joined = FrozenGoal(conjunction([*goals, self.goal]))
            _store(bindings, queue._replace(woken=(*delayed, joined)))
        return True

    def residual(self, bindings: Bindings) -> Term | None:
        return None if self in bindings.state else self.goal

    def repost(self, bindings: Bindings, goal: Term) -> bool:
        bindings.post(frozen := FrozenGoal(goal))
        for variable in variables(goal):  # if it is woken too soon, it waits again
            bindings.watch(variable, frozen)
        return True


class Queue(NamedTuple):
    """The delayed goals of one branch."""

    delayed: tuple[DelayedGoal, ...] = ()  # in the innermost sub-search, oldest first
    woken: tuple[DelayedGoal | FrozenGoal, ...] = ()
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


def next_woken(bindings: Bindings) -> DelayedGoal | FrozenGoal | None:
    """Return the goal that is to run before any other, if there is one."""
    delayed, woken, _ = queue_of(bindings)
    if not woken:
        return None
    frozen = (goal for goal in woken if isinstance(goal, FrozenGoal))
    return next(frozen, None) or next((goal for goal in delayed if goal in woken), None)


def take_woken(bindings: Bindings) -> DelayedGoal | FrozenGoal | None:
    """Remove that goal from the queue, and return it."""
    if goal := next_woken(bindings):
        delayed, woken, outer = queue_of(bindings)
        delayed = tuple(other for other in delayed if other is not goal)
        _store(bindings, Queue(delayed, tuple(one for one in woken if one is not goal), outer))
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
