"""A search problem, and the paths through its graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

Node: TypeAlias = Any  # any hashable value


@dataclass(frozen=True)
class Problem:
    """A graph with goals. Costs and estimates, by default 1 and 0, must not be negative."""

    neighbors: Callable[[Node], Iterable[Hashable]]
    is_goal: Callable[[Node], bool]
    cost: Callable[[Node, Node], float] | None = None
    estimate: Callable[[Node], float] | None = None

    def cost_of(self, path: Path) -> float:
        """Return the sum of the costs of a path's arcs."""
        if self.cost is None:
            return path.arcs
        total: float = 0
        for arc in pairwise(path.nodes()):
            total += self.cost(*arc)
        return total


@dataclass(slots=True, eq=False, repr=False)
class Path:
    """A path that ends at `node`. It shares `parent` with its siblings, and never changes.

    A strategy that ignores costs takes each arc to cost 1, and one that ignores estimates takes
    them to be 0. Paths compare and hash by identity.
    """

    node: Node
    parent: Path | None
    arcs: int
    cost: float  # g
    estimate: float  # h

    @property
    def total(self) -> float:
        """f, which is g + h."""
        return self.cost + self.estimate

    def nodes(self) -> list[Node]:
        """Return the nodes in order from the start."""
        nodes = []
        path: Path | None = self
        while path is not None:
            nodes.append(path.node)
            path = path.parent
        return nodes[::-1]

    def __repr__(self) -> str:
        return f"Path({self.nodes()})"
