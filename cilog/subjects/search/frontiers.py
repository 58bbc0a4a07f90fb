"""The orders in which waiting paths are selected. Ties always go to the earlier path."""

from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Protocol

from cilog.subjects.search.problem import Path


class Frontier(Protocol):
    """The paths that wait to be selected."""

    def add(self, paths: list[Path], /) -> None:
        """Add the extensions of the path last selected, in the order of its neighbors."""

    def select(self) -> Path:
        """Remove and return the earliest path of least priority."""

    def priority(self, path: Path, /) -> float: ...

    def __len__(self) -> int: ...


class Queue(deque[Path]):
    """New paths wait behind the others, so the shortest come first."""

    add = deque.extend
    select = deque.popleft

    def priority(self, path: Path) -> float:
        return path.arcs


class Stack(list[Path]):
    """New paths go in front of the others, so the longest come first."""

    select = list.pop

    def add(self, paths: list[Path]) -> None:
        self.extend(reversed(paths))

    def priority(self, path: Path) -> float:
        return -path.arcs


class Heap(list[tuple[float, int, Path]]):
    """Paths are selected by a measure such as their cost."""

    def __init__(self, measure: Callable[[Path], float]) -> None:
        self._measure = measure
        self._arrivals = count()

    def add(self, paths: list[Path]) -> None:
        for path in paths:
            heappush(self, (self._measure(path), next(self._arrivals), path))

    def select(self) -> Path:
        return heappop(self)[2]

    def priority(self, path: Path) -> float:
        return self._measure(path)
