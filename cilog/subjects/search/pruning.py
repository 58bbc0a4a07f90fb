"""Cycle pruning, and the forms of multiple-path pruning that keep each strategy's promise."""

from cilog.subjects.search.events import Reason
from cilog.subjects.search.problem import Node, Path


class Pruning:
    """Keeps every path. A subclass drops some when they are made, or when they are selected."""

    reason = Reason.VISITED

    def begin_pass(self, start: Node) -> None:
        """Get ready for a frontier that holds only the start."""

    def admits(self, node: Node, cost: float) -> bool:
        """Say whether the selected path's extension to a node, at this cost in all, may wait."""
        return True

    def keeps(self, path: Path) -> bool:
        """Say whether a path that has just been selected is still worth considering."""
        return True


class Cycles(Pruning):
    """No path has a node twice."""

    reason = Reason.CYCLE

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


class FirstMade(Pruning):
    """Keeps the first path made to each node, for frontiers that would select it first."""

    def begin_pass(self, start: Node) -> None:
        self._reached = {start}

    def admits(self, node: Node, cost: float) -> bool:
        if node in self._reached:
            return False
        self._reached.add(node)
        return True


class FirstSelected(Pruning):
    """Keeps the first path selected to each node, which on a stack need not be the first made."""

    def begin_pass(self, start: Node) -> None:
        self._visited: set[Node] = set()

    def admits(self, node: Node, cost: float) -> bool:
        return node not in self._visited

    def keeps(self, path: Path) -> bool:
        if path.node in self._visited:
            return False
        self._visited.add(path.node)
        return True


class CheapestMade(Pruning):
    """Keeps the cheapest path made so far to each node. A cheaper one reopens the node."""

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

    Costs are remembered from pass to pass, as the path that set one will be made again. So a later
    pass does not wander down routes that an earlier one has bettered.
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
