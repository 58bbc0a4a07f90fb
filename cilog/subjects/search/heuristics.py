"""Checks that a heuristic is admissible and consistent, over the nodes that a start can reach.

The true costs come from Dijkstra's algorithm, run backwards from the goals.
"""

from collections.abc import Iterator
from itertools import chain, zip_longest
from math import isclose
from typing import NamedTuple

from cilog.subjects.limits import Budget
from cilog.subjects.search.problem import Node, Problem
from cilog.subjects.search.solver import Search
from cilog.subjects.search.strategies import STRATEGIES

MAX_NODES = 250_000
ROUNDING = 1e-12  # floats that differ by no more than this part of their size count as equal


class Overestimate(NamedTuple):
    """A node at which h exceeds the cost of its cheapest path to a goal: h is not admissible."""

    node: Node
    estimate: float
    true_cost: float


class Inconsistency(NamedTuple):
    """An arc along which h falls by more than the arc's cost: h is not consistent."""

    source: Node
    target: Node
    source_estimate: float
    cost: float
    target_estimate: float


class Coverage(NamedTuple):
    """How many nodes a check explored, and whether those were all that the start can reach."""

    nodes: int
    is_complete: bool
    has_goal: bool


class HeuristicCheck:
    """The faults of a heuristic, nearest the start first.

    Making one explores the graph as far as `max_nodes`. If the graph is larger, any fault that it
    gives is still a real one, but there may be others.
    """

    def __init__(self, problem: Problem, start: Node, max_nodes: int = MAX_NODES) -> None:
        self._budget = Budget("the heuristic check", "nodes", max_nodes)
        self._nodes = [start]  # elsewhere a node is known by its index here
        self._arcs: list[dict[int, float]] = []  # the costs out of each node explored
        self._explore(problem, max_nodes)
        self._estimates = [problem.estimate(n) if problem.estimate else 0 for n in self._nodes]
        self._goals = [index for index, node in enumerate(self._nodes) if problem.is_goal(node)]
        explored = len(self._arcs)
        self.coverage = Coverage(explored, explored == len(self._nodes), bool(self._goals))

    def faults(self) -> Iterator[Overestimate | Inconsistency]:
        """Yield the two kinds by turns, then raise BudgetError if any node was left out."""
        turns = zip_longest(self._overestimates(), self._inconsistencies())
        yield from filter(None, chain.from_iterable(turns))
        if not self.coverage.is_complete:
            self._budget.spend()

    def _overestimates(self) -> Iterator[Overestimate]:
        """Yield the faults that make the heuristic inadmissible."""
        true_costs = self._costs_to(self._goals)
        # In part of a graph a cheaper path may be missed, but none that leaves it costs less than
        # the way out does. Only the costs that are known to be the least are reported.
        ways_out = self._costs_to(list(range(len(self._arcs), len(self._nodes))))
        for index, estimate in enumerate(self._estimates):
            cost = true_costs.get(index)
            if cost is not None and cost <= ways_out.get(index, cost) and _exceeds(estimate, cost):
                yield Overestimate(self._nodes[index], estimate, cost)

    def _inconsistencies(self) -> Iterator[Inconsistency]:
        """Yield the faults that make the heuristic inconsistent."""
        nodes, estimates = self._nodes, self._estimates
        for source, arcs in enumerate(self._arcs):
            for target, cost in arcs.items():
                before, after = estimates[source], estimates[target]
                if _exceeds(before, cost + after):
                    yield Inconsistency(nodes[source], nodes[target], before, cost, after)

    def _explore(self, problem: Problem, max_nodes: int) -> None:
        indexes = {self._nodes[0]: 0}
        for node in self._nodes:  # which grows as it is read
            if len(self._arcs) == max_nodes:
                return
            self._budget.spend()
            arcs = {}
            for neighbor in problem.neighbors(node):
                index = indexes.setdefault(neighbor, len(indexes))
                if index == len(self._nodes):
                    self._nodes.append(neighbor)
                arcs[index] = problem.cost(node, neighbor) if problem.cost else 1
            self._arcs.append(arcs)

    def _costs_to(self, ends: list[int]) -> dict[int, float]:
        """Return the least cost from each node to any of the ends, by searching back from them."""
        if not ends:
            return {}
        beyond = len(self._nodes)  # an extra node, with a free arc from each end
        sources: list[list[int]] = [*([] for _ in self._nodes), ends]
        for source, arcs in enumerate(self._arcs):
            for target in arcs:
                sources[target].append(source)
        backwards = Problem(
            neighbors=sources.__getitem__,
            is_goal=lambda index: index != beyond,
            cost=lambda target, source: 0 if target == beyond else self._arcs[source][target],
        )
        search = Search(backwards, STRATEGIES["lowest_cost_first"], beyond)
        return {path.node: path.cost for path in search.paths()}


def _exceeds(estimate: float, cost: float) -> bool:
    if isinstance(estimate, int) and isinstance(cost, int):
        return estimate > cost
    return estimate > cost and not isclose(estimate, cost, rel_tol=ROUNDING)
