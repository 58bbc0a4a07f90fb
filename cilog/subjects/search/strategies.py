"""The strategies, each as what it changes in the generic search algorithm.

A strategy is a frontier, a form of multiple-path pruning and a way to repeat the search:

    depth-first, depth-bounded      a stack
    breadth-first                   a queue
    lowest-cost-first               a priority queue on g: uniform-cost search (Dijkstra, 1959)
    greedy best-first               a priority queue on h
    A*                              a priority queue on g + h (Hart, Nilsson and Raphael, 1968)
    iterative deepening, IDA*       a stack, under a bound that rises (Korf, 1985)
    depth-first branch and bound    a stack, under a bound that falls
    hill climbing                   a stack, with each node's neighbors in order of h
    beam search                     a level at a time, cut down to the paths of least h
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from cilog.subjects.search.frontiers import (
    Beam,
    Frontier,
    PriorityQueue,
    TieKey,
    queue,
    stack,
    stack_by_estimate,
)
from cilog.subjects.search.problem import Node, Path, PruneReason


class Pruning:
    """Keeps every path. A subclass drops some as they are generated, or as they are selected."""

    reason = PruneReason.VISITED
    closed: set[Node] | None = None  # the nodes expanded in this pass, if they are wanted

    def begin_pass(self, start: Node) -> None:
        """Get ready for a frontier that holds only the start."""

    def admits(self, node: Node, cost: float) -> bool:
        """Say whether the selected path's extension to a node, at this g, joins the frontier."""
        return True

    def keeps(self, path: Path) -> bool:
        """Say whether a path that has just been selected is still worth considering."""
        return True

    def would_admit(self, node: Node, arcs: int) -> bool:
        """Like `admits`, for an extension past the depth bound. Nothing is recorded."""
        return self.admits(node, arcs)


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

    def would_admit(self, node: Node, arcs: int) -> bool:
        return node not in self._reached


class NeverGenerated(FirstGenerated):
    """The same, as a course's rule for any frontier: a better path to the node is dropped too."""

    reason = PruneReason.GENERATED


class NeverExpanded(Pruning):
    """Drops a selected path if its end node is on the closed list. The search fills `closed`."""

    reason = PruneReason.EXPANDED

    def begin_pass(self, start: Node) -> None:
        self.closed = set()

    def keeps(self, path: Path) -> bool:
        return path.node not in (self.closed or ())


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
    EXPANDED = "expanded"  # those that are selected when their end node has been expanded
    GENERATED = "generated"  # those to a node that has been on the frontier


class GoalTest(Enum):
    """When a path is tested."""

    SELECTED = "selected"
    GENERATED = "generated"


class Passes(Enum):
    """How a strategy goes over the graph."""

    ONE = auto()
    DEEPER = auto()  # iterative deepening: each pass allows one more arc
    COSTLIER = auto()  # IDA*: each pass allows the least f that the last refused
    CHEAPER = auto()  # branch and bound: only what may beat the incumbent


class Strategy(NamedTuple):
    """A way to search. `visited` is the multiple-path pruning that keeps its guarantee."""

    name: str
    frontier: Callable[[TieKey | None], Frontier]
    visited: type[Pruning]
    uses_cost: bool = False
    uses_estimate: bool = False
    passes: Passes = Passes.ONE
    depth_bound: int | None = None

    @property
    def orders_neighbors(self) -> bool:
        """Whether a tie is only ever among one node's neighbors."""
        return self.frontier in (stack, queue, stack_by_estimate)

    def pruning_for(self, prune: Prune) -> Pruning:
        """Return a new record of the paths that are to be dropped."""
        kinds: dict[Prune, type[Pruning]] = {
            Prune.NONE: Pruning,
            Prune.CYCLES: Cycles,
            Prune.VISITED: self.visited,
            Prune.EXPANDED: NeverExpanded,
            Prune.GENERATED: NeverGenerated,
        }
        return kinds[prune]()


def depth_bounded(arcs: int) -> Strategy:
    """Return depth-first search among the paths of at most this many arcs."""
    return Strategy("depth_bounded", stack, CheapestSelected, depth_bound=arcs)


def beam(width: int) -> Strategy:
    """Return the search that keeps this many paths at each level."""
    return Strategy("beam", partial(Beam, width), FirstGenerated, uses_estimate=True)


def _least(attribute: str) -> Callable[[TieKey | None], Frontier]:
    return partial(PriorityQueue, attrgetter(attribute))


_informed = partial(Strategy, uses_cost=True, uses_estimate=True)

# Those that take no argument, by name.
STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy("depth_first", stack, FirstSelected),
        Strategy("breadth_first", queue, FirstGenerated),
        Strategy("iterative_deepening", stack, CheapestSelected, passes=Passes.DEEPER),
        Strategy("lowest_cost_first", _least("cost"), CheapestGenerated, uses_cost=True),
        Strategy("best_first", _least("estimate"), FirstGenerated, uses_estimate=True),
        _informed("astar", _least("total"), CheapestGenerated),
        _informed("ida_star", stack, CheapestSelected, passes=Passes.COSTLIER),
        _informed("branch_and_bound", stack, CheapestSelected, passes=Passes.CHEAPER),
        Strategy("hill_climbing", stack_by_estimate, FirstSelected, uses_estimate=True),
    )
}
