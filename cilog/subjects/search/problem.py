"""A search problem, the paths through its graph, and the events that a search sends.

An event holds a change, never a copy of the frontier.
A search sends `Started`, and then for each pass over the graph a `PassBegan` and its steps. A step
is a `Selected`, followed by one of:

    Pruned                  the path is dropped
    Expanded                its extensions join the frontier
    Found                   it is an answer; `Expanded` or `Pruned` follows if more are wanted
    BoundLowered            it is the best so far in branch and bound

If the goal test is made on generation, `Found` and `BoundLowered` follow the `Expanded` that made
the path, or `PassBegan` for the start. Between two levels, a beam may send `Narrowed`.
Branch and bound sends `Found` when its pass is over.
`Exhausted` ends a search that ran to its end.
The nodes of `search/3` are frozen terms: see `cilog.terms.frozen.thaw`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

Node: TypeAlias = Any  # any hashable value


class Problem(NamedTuple):
    """A state space with goals. Arc costs (by default 1) and h (0) must not be negative."""

    neighbors: Callable[[Node], Collection[Hashable]]
    is_goal: Callable[[Node], bool]
    cost: Callable[[Node, Node], float] | None = None
    estimate: Callable[[Node], float] | None = None
    heuristic: Any = None  # what a view may know the estimate by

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


class PruneReason(Enum):
    """Why a path was dropped, as a view words it."""

    CYCLE = "a cycle"  # its last node is also earlier on it
    VISITED = "another path reaches this node"  # and is at least as good
    EXPANDED = "this node has been expanded"
    GENERATED = "this node has been on the frontier"
    DEPTH_BOUND = "at the depth bound"  # so it is not extended
    COST_BOUND = "at the cost bound or over it"  # f is over IDA*'s bound, or cannot beat the best


class Started(NamedTuple):
    """A search begins. The flags say whether its paths' g and h mean anything."""

    strategy: str
    start: Node
    uses_cost: bool
    uses_estimate: bool
    ties: str = "earliest"  # the name of the rule
    heuristic: Any = None  # the problem's


class Added(NamedTuple):
    """A path joins the frontier. Sorting by `rank` gives the order of selection.

    A rank is a priority and then a key of the tie rule, so paths of equal `rank[0]` tie.
    """

    path: Path
    rank: tuple[Any, Any]


class Pruned(NamedTuple):
    """A path is dropped: the selected one, or one that `Expanded` never added.

    The estimate of a path that was never added has not been worked out, and means nothing.
    """

    path: Path
    reason: PruneReason


class PassBegan(NamedTuple):
    """The frontier is now just `first`. Passes count from 1; most strategies make only one.

    A bound is on the number of arcs or on f, and is None where there is none.
    """

    number: int
    first: Added
    depth_bound: int | None
    cost_bound: float | None


class Narrowed(NamedTuple):
    """A beam gives up these paths of its next level. `last` is the last one that it keeps."""

    dropped: tuple[Path, ...]
    last: Path


class Selected(NamedTuple):
    """The first path leaves the frontier, to be considered."""

    path: Path


class Expanded(NamedTuple):
    """The selected path is extended to each neighbor. `children` is in the neighbors' order."""

    path: Path
    children: tuple[Added | Pruned, ...]


class BoundLowered(NamedTuple):
    """Branch and bound has reached a goal by `path`, whose cost is the new bound."""

    path: Path


class Found(NamedTuple):
    """A path to a goal is given as an answer."""

    path: Path


class Exhausted(NamedTuple):
    """There are no more paths to try."""


Event: TypeAlias = (
    Started | PassBegan | Narrowed | Selected | Pruned | Expanded | BoundLowered | Found | Exhausted
)
