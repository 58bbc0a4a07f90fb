"""Search strategies: the order in which the interpreter explores the nodes of the SLD tree."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Callable, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from cilog.engine.goals import Goal, Not
from cilog.engine.outcomes import Solutions
from cilog.engine.run import AtBound, NeedsInput
from cilog.errors import GoalError

if TYPE_CHECKING:
    from cilog.engine.derivation import State, Subgoal


class Frontier(Protocol):
    """The states that are yet to be explored."""

    def add(self, states: Sequence[State]) -> None:
        """Take the children of one state, in clause order."""

    def select(self) -> State | None:
        """Give up the state to explore next, or None if there is none."""


class DepthFirst:
    """A stack."""

    def __init__(self) -> None:
        self.stack: list[State] = []

    def add(self, states: Sequence[State]) -> None:
        self.stack += reversed(states)

    def select(self) -> State | None:
        return self.stack.pop() if self.stack else None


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
            elif not state.is_solution:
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


Strategy: TypeAlias = Callable[[], Frontier]

STRATEGIES: dict[str, Strategy] = {
    "depth_first": DepthFirst,
    "breadth_first": BreadthFirst,
    "iterative_deepening": IterativeDeepening,
}


class Subsearch:
    """A search under way: the query's own, or one that decides the first goal of `outer`."""

    def __init__(
        self,
        node: Goal | None,
        frontier: Frontier,
        outer: State,
        cut_offs: int,
        muted: bool = False,
        solutions: Solutions | None = None,
    ) -> None:
        self.node = node  # None for the query
        self.frontier = frontier
        self.outer = outer
        self.cut_offs = cut_offs  # when it began
        self.muted = muted
        self.solutions = solutions  # of a findall
        self.proofs: list[State] = []  # of those solutions
        self.then: Sequence[Subgoal] = ()  # what follows a condition
        self.keeps_all = False  # each solution goes on in the search outside
        self.error: tuple[GoalError, State] | None = None  # a postponed one, and where it arose


def postponed(error: GoalError, state: State, searches: list[Subsearch]) -> bool:
    """Keep an error under a `~` until no proof has been found that would make it moot.

    Another strategy tries branches that a depth-first search would never have reached.
    """
    if isinstance(error, NeedsInput | AtBound):
        return False
    if searches[-1].error and searches[-1].error[0] is error:
        searches.pop()
    negations = [n for n, search in enumerate(searches) if isinstance(search.node, Not)]
    if negations:
        del searches[negations[-1] + 1 :]
        searches[-1].error = searches[-1].error or (error, state)
    return bool(negations)


class Tracer:
    """Is told of each step of the interpreter, while the bindings are those of the state."""

    def selected(self, state: State | None) -> None:
        """A state was taken from a frontier; None when the whole search is over."""

    def called(self, state: State) -> None:
        """Its first goal is about to be tried."""

    def cut_off(self, state: State) -> None:
        """That goal is past the depth bound."""

    def expanded(self, state: State, children: list[State]) -> None:
        """That goal gave these children."""

    def woken(self, state: State, children: list[State]) -> None:
        """A delayed goal was put first in the selected state, and gave these children."""

    def caught(self, state: State, children: list[State]) -> None:
        """The catch/3 that was this state's first goal took an exception, and goes on here."""

    def pruned(self, state: State, removed: list[State]) -> None:
        """A cut, or an exception, in its first goal took these states from the frontier."""

    def closed(self, search: Subsearch, states: list[State]) -> None:
        """A sub-search ended, and these states follow from it."""
