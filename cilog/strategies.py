"""Search strategies written in Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from cilog.engine import strategies as engine
from cilog.terms.convert import to_python
from cilog.terms.model import make_list

if TYPE_CHECKING:
    from cilog.engine.derivation import State


class Node:
    """A point in the search for a proof. One with no goals left is an answer."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.steps = state.steps  # taken to get here

    @cached_property
    def goals(self) -> list[Any]:
        """The goals that are left to prove, in order."""
        terms, agenda = [], self._state.resolvent
        while agenda:
            goal, agenda = agenda
            terms.append(goal.term)
        return list(to_python(self._state.moment.snapshot(make_list(terms))))


class Frontier(Protocol):
    """The nodes that are yet to be explored."""

    def add(self, nodes: list[Node]) -> None:
        """Take the children of one node, in clause order."""

    def select(self) -> Node | None:
        """Give up the node to explore next, or None if there is none."""


Strategy: TypeAlias = str | Callable[[], Frontier]


class best_first:  # named as a function, since it is used as one
    """The strategy that explores next the node with the least `priority(node)`."""

    def __init__(self, priority: Callable[[Node], Any]) -> None:
        self.priority = priority


def engine_strategy(strategy: Strategy | best_first) -> engine.Strategy:
    """Return the engine's form of a strategy's name, a `best_first`, or a class of frontier."""
    if isinstance(strategy, best_first):
        return lambda: engine.BestFirst(lambda state: strategy.priority(Node(state)))
    if callable(strategy):
        return lambda: _Adapted(strategy())
    if strategy not in engine.STRATEGIES:
        names = ", ".join(map(repr, engine.STRATEGIES))
        raise ValueError(f"a strategy is one of {names}, a best_first or a class, not {strategy!r}")
    return engine.STRATEGIES[strategy]


class _Adapted:
    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier

    def add(self, states: Sequence[State]) -> None:
        self._frontier.add([Node(state) for state in states])

    def select(self) -> State | None:
        node = self._frontier.select()
        return None if node is None else node._state
