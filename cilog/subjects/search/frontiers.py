"""Frontiers, and the rules that break ties in them.

A frontier gives the path of least priority, and of those the one that the tie rule puts first.
A stack and a queue do that without a heap, as long as ties go to the earliest path.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from heapq import heappop, heappush
from itertools import count
from typing import Any, Protocol, TypeAlias

from cilog.subjects.search.problem import Node, Path

Priority: TypeAlias = Callable[[Path], Any]
SortKey: TypeAlias = Callable[[Node], Any]  # puts nodes in alphabetical order
TieKey: TypeAlias = Callable[[Path, int], Any]  # of a path, and its number in order of arrival


class Ties(Enum):
    """Which goes first, of paths that a strategy ranks equal."""

    EARLIEST = "earliest"
    LATEST = "latest"
    ALPHABETICAL = "alphabetical"  # by the end node, and then the earliest
    ALPHABETICAL_PATH = "alphabetical_path"  # by the nodes, read from the start

    def key(self, sort_key: SortKey) -> TieKey | None:
        """Return what orders tied paths, or None if their arrival does."""
        match self:
            case Ties.EARLIEST:
                return None
            case Ties.LATEST:
                return lambda path, arrival: -arrival
            case Ties.ALPHABETICAL:
                return lambda path, arrival: (sort_key(path.node), arrival)
            case Ties.ALPHABETICAL_PATH:
                return lambda path, arrival: _Lexicographic(path, arrival, sort_key)


@dataclass(slots=True, eq=False)
class _Lexicographic:
    """Compares two paths from where they part, so that a long path is never copied."""

    path: Path
    arrival: int
    sort_key: SortKey

    def __lt__(self, other: _Lexicographic) -> bool:
        mine: Any = self.path
        theirs: Any = other.path
        my_keys, their_keys = [], []
        while mine is not theirs:
            if mine.arcs >= theirs.arcs:
                my_keys.append(self.sort_key(mine.node))
                mine = mine.parent
            else:
                their_keys.append(self.sort_key(theirs.node))
                theirs = theirs.parent
        return (my_keys[::-1], self.arrival) < (their_keys[::-1], other.arrival)


class Frontier(Protocol):
    """The paths that have been generated and not yet selected: the open list."""

    @property
    def priority(self) -> Priority:
        """Paths of equal priority tie."""

    def add(self, paths: list[Path], /) -> None:
        """Add the extensions of the path last selected, in the order of its neighbors."""

    def select(self) -> Path:
        """Remove and return the first path."""

    def __len__(self) -> int: ...


class _OldestSiblings:
    """A queue's priority: one node's extensions tie, and follow all that were made before."""

    def __init__(self) -> None:
        self._parent: Path | None = None
        self._number = 0

    def __call__(self, path: Path) -> int:
        if path.parent is not self._parent:
            self._parent = path.parent
            self._number += 1
        return self._number


def _deepest(path: Path) -> int:
    """A stack's priority. The paths on it that are equally long are one node's extensions."""
    return -path.arcs


class Queue(deque[Path]):
    """First in, first out, so the paths with fewest arcs come first."""

    add = deque.extend
    select = deque.popleft

    def __init__(self) -> None:
        self.priority = _OldestSiblings()


class Stack(list[Path]):
    """Last in, first out, so the paths with most arcs come first."""

    select = list.pop
    priority = staticmethod(_deepest)

    def add(self, paths: list[Path]) -> None:
        self.extend(reversed(paths))


class PriorityQueue(list[tuple[Any, Any, Path]]):
    """A binary heap, ordered by an evaluation function such as g, h or f."""

    def __init__(self, priority: Priority, tie_key: TieKey | None) -> None:
        self.priority = priority
        self._tie_key = tie_key
        self._arrivals = count()

    def add(self, paths: list[Path]) -> None:
        priority, tie_key, arrivals = self.priority, self._tie_key, self._arrivals
        for path in paths:
            place = tie_key(path, next(arrivals)) if tie_key else next(arrivals)
            heappush(self, (priority(path), place, path))

    def select(self) -> Path:
        return heappop(self)[2]


class Beam(PriorityQueue):
    """Level by level, and in each level by h."""

    def __init__(self, width: int, tie_key: TieKey | None) -> None:
        super().__init__(lambda path: (path.arcs, path.estimate), tie_key)
        self._width = width
        self._level = 0

    def narrow(self) -> list[Path]:
        """If a new level is next, keep its best paths, and return the others."""
        if self[0][2].arcs == self._level:
            return []
        self._level += 1
        self.sort()  # a sorted list is a heap
        dropped = [path for _, _, path in self[self._width :]]
        del self[self._width :]
        return dropped


def queue(tie_key: TieKey | None) -> Frontier:
    return PriorityQueue(_OldestSiblings(), tie_key) if tie_key else Queue()


def stack(tie_key: TieKey | None) -> Frontier:
    return PriorityQueue(_deepest, tie_key) if tie_key else Stack()


def stack_by_estimate(tie_key: TieKey | None) -> Frontier:
    return PriorityQueue(lambda path: (-path.arcs, path.estimate), tie_key)
