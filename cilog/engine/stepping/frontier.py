"""The order in which the states of a search are explored."""

from collections.abc import Sequence
from typing import Protocol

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
