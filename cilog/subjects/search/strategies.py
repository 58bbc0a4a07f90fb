"""The nine strategies, each as what it changes in the generic search algorithm.

A strategy is a frontier, a form of multiple-path pruning and a way to repeat the search:

    depth-first, depth-bounded      a stack
    breadth-first                   a queue
    lowest-cost-first               a priority queue on g: uniform-cost search (Dijkstra, 1959)
    greedy best-first               a priority queue on h
    A*                              a priority queue on g + h (Hart, Nilsson and Raphael, 1968)
    iterative deepening, IDA*       a stack, under a bound that rises (Korf, 1985)
    depth-first branch and bound    a stack, under a bound that falls

Ties always go to the earlier path.
"""

from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from heapq import heappop, heappush
from itertools import count
from operator import attrgetter
from typing import NamedTuple, Protocol

from cilog.subjects.search.problem import Node, Path, PruneReason


class Frontier(Protocol):
    """The paths that have been generated and not yet selected: the open list."""

    def add(self, paths: list[Path], /) -> None:
        """Add the extensions of the path last selected, in the order of its neighbors."""

    def select(self) -> Path:
        """Remove and return the earliest path of least priority."""

    def priority(self, path: Path, /) -> float: ...

    def __len__(self) -> int: ...


class Queue(deque[Path]):
    """First in, first out, so the paths with fewest arcs come first."""

    add = deque.extend
    select = deque.popleft

    def priority(self, path: Path) -> float:
        return path.arcs


class Stack(list[Path]):
    """Last in, first out, so the paths with most arcs come first."""

    select = list.pop

    def add(self, paths: list[Path]) -> None:
        self.extend(reversed(paths))

    def priority(self, path: Path) -> float:
        return -path.arcs


class PriorityQueue(list[tuple[float, int, Path]]):
    """A binary heap, ordered by an evaluation function such as g, h or f."""

    def __init__(self, evaluation: Callable[[Path], float]) -> None:
        self.priority = evaluation
        self._arrivals = count()

    def add(self, paths: list[Path]) -> None:
        for path in paths:
            heappush(self, (self.priority(path), next(self._arrivals), path))

    def select(self) -> Path:
        return heappop(self)[2]


class Pruning:
    """Keeps every path. A subclass drops some as they are generated, or as they are selected."""

    reason = PruneReason.VISITED

    def begin_pass(self, start: Node) -> None:
        """Get ready for a frontier that holds only the start."""

    def admits(self, node: Node, cost: float) -> bool:
        """Say whether the selected path's extension to a node, at this g, joins the frontier."""
        return True

    def keeps(self, path: Path) -> bool:
        """Say whether a path that has just been selected is still worth considering."""
        return True


class Cycles(Pruning):
    """Cycle pruning: no path has a node twice."""

    reason = PruneReason.CYCLE

    def begin_pass(self, start: Node) -> None:
        self._selected: list[Path] = []  # the selected path's prefixes, by their number of arcs
        self._nodes: set[Node] = set()

    def admits(self, node: Node, cost: float) -> bool:
        return node not in self._nodes

    def keeps(self, path: Path) -> bool:
        # Only what differs from the last path is touched, so depth-first steps take constant time.
        selected, fresh = self._selected, []
        shared: Path | None = path
        while shared and (shared.arcs >= len(selected) or selected[shared.arcs] is not shared):
            fresh.append(shared)
            shared = shared.parent
        while len(selected) > path.arcs + 1 - len(fresh):
            self._nodes.remove(selected.pop().node)
        for prefix in reversed(fresh):
            selected.append(prefix)
            self._nodes.add(prefix.node)
        return True


class FirstGenerated(Pruning):
    """Keeps the first path generated to each node, for frontiers that would select it first."""

    def begin_pass(self, start: Node) -> None:
        self._reached = {start}

    def admits(self, node: Node, cost: float) -> bool:
        if node in self._reached:
            return False
        self._reached.add(node)
        return True


class FirstSelected(Pruning):
    """Keeps the first path selected to each node: on a stack, not always the first generated."""

    def begin_pass(self, start: Node) -> None:
        self._visited: set[Node] = set()

    def admits(self, node: Node, cost: float) -> bool:
        return node not in self._visited

    def keeps(self, path: Path) -> bool:
        if path.node in self._visited:
            return False
        self._visited.add(path.node)
        return True


class CheapestGenerated(Pruning):
    """Keeps the cheapest path generated so far to each node. A cheaper one reopens the node."""

    def begin_pass(self, start: Node) -> None:
        self._least: dict[Node, float] = {start: 0}

    def admits(self, node: Node, cost: float) -> bool:
        least = self._least.get(node)
        if least is not None and least <= cost:
            return False
        self._least[node] = cost
        return True

    def keeps(self, path: Path) -> bool:
        return path.cost <= self._least[path.node]


class CheapestSelected(Pruning):
    """Keeps a path if it is the cheapest yet selected to its node, for searches under a bound.

    Costs are remembered from pass to pass, as the path that set one will be generated again. So a
    later pass does not wander down routes that an earlier one has bettered.
    """

    def __init__(self) -> None:
        self._least: dict[Node, float] = {}

    def begin_pass(self, start: Node) -> None:
        self._visited: set[Node] = set()

    def admits(self, node: Node, cost: float) -> bool:
        least = self._least.get(node)
        return least is None or cost < least or (cost == least and node not in self._visited)

    def keeps(self, path: Path) -> bool:
        if not self.admits(path.node, path.cost):
            return False
        self._least[path.node] = path.cost
        self._visited.add(path.node)
        return True


class Prune(Enum):
    """Which paths a search drops."""

    NONE = "none"
    CYCLES = "cycles"  # those that come back to one of their own nodes
    VISITED = "visited"  # those to a node that another path, at least as good, has reached


class Passes(Enum):
    """How a strategy goes over the graph."""

    ONE = auto()
    DEEPER = auto()  # iterative deepening: each pass allows one more arc
    COSTLIER = auto()  # IDA*: each pass allows the least f that the last refused
    CHEAPER = auto()  # branch and bound: only what may beat the incumbent


class Strategy(NamedTuple):
    """A way to search. `visited` is the multiple-path pruning that keeps its guarantee."""

    name: str
    frontier: Callable[[], Frontier]
    visited: type[Pruning]
    uses_cost: bool = False
    uses_estimate: bool = False
    passes: Passes = Passes.ONE
    depth_bound: int | None = None

    def pruning_for(self, prune: Prune) -> Pruning:
        """Return a new record of the paths that are to be dropped."""
        if prune is Prune.VISITED:
            return self.visited()
        return Cycles() if prune is Prune.CYCLES else Pruning()


def depth_bounded(arcs: int) -> Strategy:
    """Return depth-first search among the paths of at most this many arcs."""
    return Strategy("depth_bounded", Stack, CheapestSelected, depth_bound=arcs)


def _least(attribute: str) -> Callable[[], Frontier]:
    return partial(PriorityQueue, attrgetter(attribute))


_informed = partial(Strategy, uses_cost=True, uses_estimate=True)

# Those that take no argument, by name.
STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy("depth_first", Stack, FirstSelected),
        Strategy("breadth_first", Queue, FirstGenerated),
        Strategy("iterative_deepening", Stack, CheapestSelected, passes=Passes.DEEPER),
        Strategy("lowest_cost_first", _least("cost"), CheapestGenerated, uses_cost=True),
        Strategy("best_first", _least("estimate"), FirstGenerated, uses_estimate=True),
        _informed("astar", _least("total"), CheapestGenerated),
        _informed("ida_star", Stack, CheapestSelected, passes=Passes.COSTLIER),
        _informed("branch_and_bound", Stack, CheapestSelected, passes=Passes.CHEAPER),
    )
}
