"""What a search tells its observer. An event holds a change, never a copy of the frontier.

A search sends `Started`, and then for each pass over the graph a `PassBegan` and its steps. A step
is a `Selected`, followed by one of:

    Pruned                  the path is dropped
    Expanded                its extensions join the frontier
    Found                   it is an answer; `Expanded` or `Pruned` follows if more are wanted
    BoundLowered            it is the best so far in branch and bound

Branch and bound sends `Found` when its pass is over. `Exhausted` ends a search that ran to its end.
Other searches can come between two answers, so a search sends `Resumed` when it is asked for more.
The nodes of `search/3` are frozen terms: see `cilog.terms.frozen.thaw`.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from cilog.subjects.search.problem import Node, Path


class Reason(Enum):
    """Why a path was dropped."""

    CYCLE = auto()  # its last node is also earlier on it
    VISITED = auto()  # another path, at least as good, reaches its last node
    DEPTH_BOUND = auto()  # it has as many arcs as the bound allows, so it is not extended
    COST_BOUND = auto()  # its f is over IDA*'s bound, or no less than the best cost so far


@dataclass(frozen=True, slots=True)
class Started:
    """A search begins. The flags say whether its paths' g and h mean anything."""

    strategy: str
    start: Node
    uses_cost: bool
    uses_estimate: bool


@dataclass(frozen=True, slots=True)
class Added:
    """A path joins the frontier. Sorting by `rank` gives the order of selection."""

    path: Path
    rank: tuple[float, int]


@dataclass(frozen=True, slots=True)
class Pruned:
    """A path is dropped: the selected one, or inside `Expanded`, one that was never added.

    The estimate of a path that was never added has not been worked out, and means nothing.
    """

    path: Path
    reason: Reason


@dataclass(frozen=True, slots=True)
class PassBegan:
    """The frontier is now just `first`. Passes count from 1; most strategies make only one.

    A bound is on the number of arcs or on f, and is None where there is none.
    """

    number: int
    first: Added
    depth_bound: int | None
    cost_bound: float | None


@dataclass(frozen=True, slots=True)
class Selected:
    """The first path leaves the frontier, to be considered."""

    path: Path


@dataclass(frozen=True, slots=True)
class Expanded:
    """The selected path is extended to each neighbor. `children` is in the neighbors' order."""

    path: Path
    children: tuple[Added | Pruned, ...]


@dataclass(frozen=True, slots=True)
class BoundLowered:
    """Branch and bound has reached a goal by `path`, whose cost is the new bound."""

    path: Path


@dataclass(frozen=True, slots=True)
class Found:
    """A path to a goal is given as an answer."""

    path: Path


@dataclass(frozen=True, slots=True)
class Resumed:
    """The search that gave `path` as an answer goes on."""

    path: Path


@dataclass(frozen=True, slots=True)
class Exhausted:
    """There are no more paths to try."""


Event: TypeAlias = (
    Started | PassBegan | Selected | Pruned | Expanded | BoundLowered | Found | Resumed | Exhausted
)
