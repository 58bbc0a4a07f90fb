"""The order in which the states of a search are explored."""

import heapq
from collections import deque
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, Protocol, TypeAlias

from cilog.engine.negation import awaited_variable
from cilog.engine.stepping.state import State


class Frontier(Protocol):
    """The states that are yet to be explored."""

    def add(self, states: Sequence[State]) -> None:
        """Take the children of one state, in clause order."""

    def select(self) -> State | None:
        """Give up the state to explore next, or None if there is none."""


class DepthFirst:
    """A stack."""

    def __init__(self) -> None:
        self._stack: list[State] = []

    def add(self, states: Sequence[State]) -> None:
        self._stack += reversed(states)

    def select(self) -> State | None:
        return self._stack.pop() if self._stack else None


class BreadthFirst:
    """A queue."""

    def __init__(self) -> None:
        self._queue: deque[State] = deque()

    def add(self, states: Sequence[State]) -> None:
        self._queue += states

    def select(self) -> State | None:
        return self._queue.popleft() if self._queue else None


class BestFirst:
    """A heap: the least priority first, and the oldest of those."""

    def __init__(self, priority: Callable[[State], Any]) -> None:
        self._priority = priority
        self._heap: list[tuple[Any, int, State]] = []
        self._order = count()

    def add(self, states: Sequence[State]) -> None:
        for state in states:
            heapq.heappush(self._heap, (self._priority(state), next(self._order), state))

    def select(self) -> State | None:
        return heapq.heappop(self._heap)[2] if self._heap else None


class IterativeDeepening:
    """Rounds of depth-first search, each allowed more steps. A round gives only its new proofs."""

    def __init__(self) -> None:
        self._root: State | None = None
        self._round = DepthFirst()
        self._proofs: list[tuple[int, int, State]] = []  # given when the round ends, shortest first
        self._order = count()
        self._covered = -1  # the steps that earlier rounds allowed
        self._limit = 0
        self._increase = 1
        self._work = self._previous_work = 0
        self._held_back = False

    def add(self, states: Sequence[State]) -> None:
        if self._root is None:
            self._root, self._limit = states[0], states[0].steps
        within = []
        for state in states:
            if state.steps > self._limit:
                self._held_back = True
            elif not _is_finished(state):
                within.append(state._replace(repeated=state.steps <= self._covered))
            elif state.steps > self._covered:
                heapq.heappush(self._proofs, (state.steps, next(self._order), state))
        self._round.add(within)

    def select(self) -> State | None:
        self._work += 1
        if state := self._round.select():
            return state
        if self._proofs:
            return heapq.heappop(self._proofs)[2]
        if not self._held_back or self._root is None:
            return None
        # Where the tree hardly branches, one more step a round would take quadratic time.
        self._increase = self._increase * 2 if self._work < 1.1 * self._previous_work else 1
        self._covered, self._limit = self._limit, self._limit + self._increase
        self._previous_work, self._work, self._held_back = self._work, 0, False
        return self._root._replace(repeated=True)


def _is_finished(state: State) -> bool:
    """Say whether a state has no goal left, apart from `~` goals that will wait for ever."""
    return not state.agenda and all(
        awaited_variable(state.moment.snapshot(goal.term)[1]) for goal in state.negations
    )


Strategy: TypeAlias = Callable[[], Frontier]

STRATEGIES: dict[str, Strategy] = {
    "depth_first": DepthFirst,
    "breadth_first": BreadthFirst,
    "iterative_deepening": IterativeDeepening,
}
