"""Goes over the start of a query again on the interpreter, noting each call of a user's goal."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from cilog.engine.collector import collector_paused
from cilog.engine.derivation import Moment, State, Subgoal, ancestors
from cilog.engine.outcomes import Answer, StepLimit
from cilog.engine.query import Query
from cilog.engine.strategies import Tracer
from cilog.errors import GoalError, LimitError
from cilog.terms.model import Key, Term, conjunction, deref, is_callable, key_of, operands
from cilog.terms.walk import variant_key

MAX_INFERENCES = 50_000
SLICE = 500  # inferences
MAX_RECURSION_DISTANCE = 12  # goals between a call and the one that it repeats


@dataclass(eq=False)
class ReplayedCall:
    """One call of a goal. It copies nothing: `moment` can bring its bindings back."""

    goal: Subgoal
    moment: Moment
    key: Key
    number: int  # in the order of all the calls
    inner: list[ReplayedCall] = field(default_factory=list)  # the goals of its clauses' bodies

    def term(self, moment: Moment | None = None) -> Term:
        """Return the goal as it was called, or at a later moment, until another call is read."""
        self.moment.timeline.move_to(moment or self.moment)
        return deref(self.goal.term)


class Replay(Tracer):
    """A silent run that follows a query from one outcome to the next, as far as it may."""

    def __init__(self, query: Query) -> None:
        self.restriction = query.restriction
        self.search = query.interpreter()
        self.search.tracer = self
        self.calls: dict[
            Key, list[ReplayedCall]
        ] = {}  # in the order of each predicate's first call
        self.solutions: list[tuple[int, Moment]] = []  # each after this many calls
        self.answers: list[Answer] = []  # of the query, whether or not the replay reached them
        self.seeks_answer = False  # rather than the end of the search
        self.is_behind = False  # it gave up before the query's latest outcome
        self._by_goal: dict[tuple[Subgoal, Moment], ReplayedCall] = {}

    def reach(self, answer: Answer | None, has_seen_enough: Callable[[], bool]) -> bool:
        """Go on to an answer, or with None to the end. Say whether that answer was reached."""
        self.seeks_answer = answer is not None
        self.answers += [answer] if answer else []
        # The query has met any error too, and reports it.
        with collector_paused(), suppress(GoalError, LimitError):
            while not self.is_behind:
                try:
                    return self._reach_within_slice(answer)
                except StepLimit:
                    self.is_behind = self.search.steps >= MAX_INFERENCES or has_seen_enough()
        return False

    def _reach_within_slice(self, answer: Answer | None) -> bool:
        search, end = self.search, self.search.steps + SLICE
        while search.next(max(0, end - search.steps)):
            self.solutions.append((len(self._by_goal), search.state.moment))
            if answer and _form(goal.term for goal in search.root.subgoals) == _form([answer.goal]):
                return True
        return False

    def previous(self, call: ReplayedCall) -> ReplayedCall | None:
        """Return the call of the same predicate that this one is a recursion of."""
        for goal in islice(ancestors(call.goal), MAX_RECURSION_DISTANCE):
            caller = self._caller(goal)
            if caller and caller.key == call.key:
                return caller
        return None

    def _caller(self, goal: Subgoal) -> ReplayedCall | None:
        inference = goal.parent
        return self._by_goal.get((inference.goal, inference.moment)) if inference.goal else None

    def called(self, state: State) -> None:
        if state.repeated and state.history is None:  # a deeper pass, which repeats the last
            self.calls, self.solutions, self._by_goal = {}, [], {}
        goal = state.resolvent[0]
        term = deref(goal.term)
        if goal.in_library or not is_callable(term) or (goal, state.moment) in self._by_goal:
            return
        call = ReplayedCall(goal, state.moment, key_of(term), len(self._by_goal))
        self._by_goal[goal, state.moment] = call
        self.calls.setdefault(call.key, []).append(call)
        if caller := self._caller(goal):
            caller.inner.append(call)


def _form(goals: Iterable[Term]) -> Hashable:
    return variant_key(("answer", *operands(conjunction(list(goals)), "&")))
