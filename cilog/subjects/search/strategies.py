"""The nine strategies, each as what it changes in the one search loop."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from operator import attrgetter

from cilog.subjects.search import pruning
from cilog.subjects.search.frontiers import Frontier, Heap, Queue, Stack


class Prune(Enum):
    """Which paths a search drops."""

    NONE = "none"
    CYCLES = "cycles"  # those that come back to one of their own nodes
    VISITED = "visited"  # those to a node that another path, at least as good, has reached


class Passes(Enum):
    """How a strategy goes over the graph."""

    ONE = auto()
    DEEPER = auto()  # again and again, allowing one more arc
    COSTLIER = auto()  # again and again, allowing the least f that was refused
    CHEAPER = auto()  # to the end, allowing only what may beat the best path so far


@dataclass(frozen=True)
class Strategy:
    """A way to search. `visited` is the multiple-path pruning that keeps its promise."""

    name: str
    frontier: Callable[[], Frontier]
    visited: type[pruning.Pruning]
    uses_cost: bool = False
    uses_estimate: bool = False
    passes: Passes = Passes.ONE
    depth_bound: int | None = None

    def pruning_for(self, prune: Prune) -> pruning.Pruning:
        """Return a new record of the paths that are to be dropped."""
        if prune is Prune.VISITED:
            return self.visited()
        return pruning.Cycles() if prune is Prune.CYCLES else pruning.Pruning()


def depth_bounded(arcs: int) -> Strategy:
    """Return depth-first search among the paths of at most this many arcs."""
    return Strategy("depth_bounded", Stack, pruning.CheapestSelected, depth_bound=arcs)


def _least(measure: str) -> Callable[[], Frontier]:
    return partial(Heap, attrgetter(measure))


_informed = partial(Strategy, uses_cost=True, uses_estimate=True)

# Those that take no argument, by name.
STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy("depth_first", Stack, pruning.FirstSelected),
        Strategy("breadth_first", Queue, pruning.FirstMade),
        Strategy("iterative_deepening", Stack, pruning.CheapestSelected, passes=Passes.DEEPER),
        Strategy("lowest_cost_first", _least("cost"), pruning.CheapestMade, uses_cost=True),
        Strategy("best_first", _least("estimate"), pruning.FirstMade, uses_estimate=True),
        _informed("astar", _least("total"), pruning.CheapestMade),
        _informed("ida_star", Stack, pruning.CheapestSelected, passes=Passes.COSTLIER),
        _informed("branch_and_bound", Stack, pruning.CheapestSelected, passes=Passes.CHEAPER),
    )
}
