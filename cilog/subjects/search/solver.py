"""The generic search algorithm, as in Poole and Mackworth's "Artificial Intelligence".

`Search._pass` is the loop: select a path from the frontier, test it, and expand it. Iterative
deepening, IDA* and depth-first branch and bound run it more than once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from cilog.subjects.limits import Budget
from cilog.subjects.search.frontiers import Beam, Frontier, SortKey, Ties
from cilog.subjects.search.problem import (
    Added,
    BoundLowered,
    Event,
    Exhausted,
    Expanded,
    Found,
    Narrowed,
    Node,
    PassBegan,
    Path,
    Problem,
    Pruned,
    PruneReason,
    Selected,
    Started,
)
from cilog.subjects.search.strategies import GoalTest, Passes, Prune, Strategy


@dataclass
class _PassBound:
    """How far one pass may go, and what it has had to leave out."""

    arcs: int | None = None
    total: float | None = None
    must_beat: bool = False  # a path whose f equals the bound is refused too
    least_refused: float | None = None

    def refuses(self, path: Path) -> bool:
        """Say whether a path's f is out of bounds."""
        total = path.total
        if self.total is None or total < self.total or (total == self.total and not self.must_beat):
            return False
        if self.least_refused is None or total < self.least_refused:
            self.least_refused = total
        return True


class Search:
    """One search from a start node. `paths` runs it, and the counts say what it has done so far.

    `sort_key` gives the alphabetical order of nodes. With `keeps_order`, `order` lists the nodes
    expanded. Going past `max_expanded` or `seconds` raises `limits.BudgetError`.
    """

    def __init__(
        self,
        problem: Problem,
        strategy: Strategy,
        start: Node,
        *,
        prune: Prune = Prune.VISITED,
        ties: Ties = Ties.EARLIEST,
        goal_test: GoalTest = GoalTest.SELECTED,
        sort_key: SortKey = lambda node: node,
        keeps_order: bool = False,
        max_expanded: int | None = None,
        seconds: float | None = None,
        observe: Callable[[Event], None] | None = None,
    ) -> None:
        self.generated = 0  # paths generated, whether or not they were pruned
        self.max_frontier = 1
        self.has_pruned = False
        self.left_longer_paths = False  # whether the depth bound kept the last pass from any
        self.order: list[Node] | None = [] if keeps_order else None
        self._ties = ties
        self._tie_key = ties.key(sort_key)
        self._tests_early = goal_test is GoalTest.GENERATED
        self._problem = problem
        self._strategy = strategy
        self._start = start
        self._cost = problem.cost if strategy.uses_cost else None
        self._estimate = problem.estimate if strategy.uses_estimate else None
        self._pruning = strategy.pruning_for(prune)
        self._budget = Budget("the search", "paths expanded", max_expanded, seconds)
        self._observe = observe
        self._passes = count(1)
        self._arrivals = count()

    @property
    def expanded(self) -> int:
        """The number of paths that have been extended to their neighbors, over all passes."""
        return self._budget.count

    def paths(self) -> Iterator[Path]:
        """Yield paths to goals, searching only as far as each one needs."""
        strategy, observe = self._strategy, self._observe
        if observe:
            uses = strategy.uses_cost, strategy.uses_estimate
            observe(
                Started(
                    strategy.name, self._start, *uses, self._ties.value, self._problem.heuristic
                )
            )
        for path in self._answers():
            if observe:
                observe(Found(path))
            with self._budget.paused():
                yield path
        if observe:
            observe(Exhausted())

    def _answers(self) -> Iterator[Path]:
        match self._strategy.passes:
            case Passes.ONE:
                return self._pass(_PassBound(arcs=self._strategy.depth_bound))
            case Passes.DEEPER:
                return self._iterative_deepening()
            case Passes.COSTLIER:
                return self._ida_star()
            case Passes.CHEAPER:
                return self._branch_and_bound()

    def _iterative_deepening(self) -> Iterator[Path]:
        given: set[tuple[Node, ...]] = set()
        for arcs in count():
            yield from _new_paths(self._pass(_PassBound(arcs=arcs)), given)
            if not self.left_longer_paths:
                return

    def _ida_star(self) -> Iterator[Path]:
        given: set[tuple[Node, ...]] = set()
        # Each bound is the very f that was refused, so rounding cannot refuse that path again.
        total: float | None = self._first_path().total
        while total is not None:
            bound = _PassBound(total=total)
            yield from _new_paths(self._pass(bound), given)
            total = bound.least_refused

    def _branch_and_bound(self) -> Iterator[Path]:
        """Make a pass for each answer: the cheapest path that has not been given yet."""
        given: set[tuple[Node, ...]] = set()
        while True:
            best, bound = None, _PassBound(must_beat=True)
            for path in self._pass(bound):
                if (best is None or path.cost < best.cost) and tuple(path.nodes()) not in given:
                    best, bound.total = path, path.cost
                    if self._observe:
                        self._observe(BoundLowered(path))
            if best is None:
                return
            given.add(tuple(best.nodes()))
            yield best

    def _pass(self, bound: _PassBound) -> Iterator[Path]:
        """Yield the paths to goals within a bound, in the order that they are tested."""
        observe, is_goal, keeps = self._observe, self._problem.is_goal, self._pruning.keeps
        frontier, first = self._strategy.frontier(self._tie_key), self._first_path()
        beam, tests_early = frontier if isinstance(frontier, Beam) else None, self._tests_early
        frontier.add([first])
        self._pruning.begin_pass(self._start)
        expand, select = self._expander(frontier), frontier.select
        self.left_longer_paths = False
        if observe:
            entry = self._added(first, frontier)
            observe(PassBegan(next(self._passes), entry, bound.arcs, bound.total))
        if tests_early and is_goal(first.node):
            yield first
        while frontier:
            if beam is not None and (dropped := beam.narrow()) and observe:
                observe(Narrowed(tuple(dropped), last=beam[-1][2]))
            path = select()
            if observe:
                observe(Selected(path))
            if not keeps(path):
                self.has_pruned = True
                self._drop(path, self._pruning.reason)
                continue
            if bound.total is not None and bound.refuses(path):
                self._drop(path, PruneReason.COST_BOUND)
                continue
            if not tests_early and is_goal(path.node):
                yield path
                if bound.refuses(path):  # it has become the incumbent
                    continue
            if path.arcs == bound.arcs:
                self._stop_at_depth_bound(path)
                continue
            added = expand(path)
            if tests_early:
                yield from self._goals_among(added, frontier)

    def _goals_among(self, added: list[Path], frontier: Frontier) -> Iterator[Path]:
        """Test one node's extensions, in the order in which the strategy tries its neighbors."""
        if self._strategy.orders_neighbors:
            added = sorted(added, key=lambda path: self._added(path, frontier).rank)
        return (path for path in added if self._problem.is_goal(path.node))

    def _first_path(self) -> Path:
        return Path(self._start, None, 0, 0, self._estimate(self._start) if self._estimate else 0)

    def _expander(self, frontier: Frontier) -> Callable[[Path], list[Path]]:
        """Return the function that adds a path's extensions to a frontier, and returns them."""
        neighbors, cost_of, estimate = self._problem.neighbors, self._cost, self._estimate
        admits, closed, order = self._pruning.admits, self._pruning.closed, self.order
        spend, observe, add = self._budget.spend, self._observe, frontier.add

        def expand(path: Path) -> list[Path]:
            spend()
            end, arcs = path.node, path.arcs + 1
            if order is not None:
                order.append(end)
            if closed is not None:
                closed.add(end)
            added: list[Path] = []
            children: list[Added | Pruned] = []
            nodes = neighbors(end)
            for node in nodes:
                cost = path.cost + cost_of(end, node) if cost_of else arcs
                if admits(node, cost):
                    added.append(Path(node, path, arcs, cost, estimate(node) if estimate else 0))
                    if observe:
                        children.append(self._added(added[-1], frontier))
                    continue
                self.has_pruned = True
                if observe:  # observing must not change a search, so no estimate is asked for
                    children.append(Pruned(Path(node, path, arcs, cost, 0), self._pruning.reason))
            self.generated += len(nodes)
            add(added)
            if len(frontier) > self.max_frontier:
                self.max_frontier = len(frontier)
            if observe:
                observe(Expanded(path, tuple(children)))
            return added

        return expand

    def _stop_at_depth_bound(self, path: Path) -> None:
        if not self.left_longer_paths:
            beyond = self._problem.neighbors(path.node)
            admits = self._pruning.would_admit
            self.left_longer_paths = any(admits(node, path.arcs + 1) for node in beyond)
        self._drop(path, PruneReason.DEPTH_BOUND)

    def _drop(self, path: Path, reason: PruneReason) -> None:
        if self._observe:
            self._observe(Pruned(path, reason))

    def _added(self, path: Path, frontier: Frontier) -> Added:
        arrival = next(self._arrivals)
        place = self._tie_key(path, arrival) if self._tie_key else arrival
        return Added(path, (frontier.priority(path), place))


def _new_paths(paths: Iterator[Path], given: set[tuple[Node, ...]]) -> Iterator[Path]:
    """Yield the paths that no earlier pass has given."""
    for path in paths:
        if (nodes := tuple(path.nodes())) not in given:
            given.add(nodes)
            yield path
