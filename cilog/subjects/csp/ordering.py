"""Which variable to choose next, and which of its values to try first."""

from collections import defaultdict
from heapq import heapify, heappop, heappush, heapreplace
from typing import TypeAlias

from cilog.subjects.csp.inference import Checking
from cilog.subjects.csp.problem import Select

Rank: TypeAlias = tuple[int, int, int]  # the domain's size, minus the degree, and the variable


class VariableOrder:
    """Finds the open variable of least rank, without ranking them all at every choice.

    Each open variable has an entry in the heap that is no greater than its rank. Going deeper keeps
    that true if narrowed variables get new entries, because a degree can then only fall.
    """

    def __init__(self, inference: Checking, select: Select) -> None:
        network = inference.network
        self._domains = inference.domains
        self._is_open = inference.is_open
        self._by_size = select in (Select.SMALLEST_DOMAIN, Select.SMALLEST_DOMAIN_THEN_DEGREE)
        self._by_degree = select in (Select.DEGREE, Select.SMALLEST_DOMAIN_THEN_DEGREE)
        self._variables = range(len(network.variables))
        # For the degree: the other end of each binary constraint, and the scopes of the rest.
        self._neighbors: list[list[int]] = [[] for _ in self._variables]
        self._scopes: list[list[list[int]]] = [[] for _ in self._variables]
        for v in self._variables if self._by_degree else ():
            self._neighbors[v] = [target for target, _, _ in network.arcs[v]]
            self._scopes[v] = [each.scope for each in network.distinct[v]]
            self._scopes[v] += [each.scope for each in network.nary[v]]
        self._full_degree = [
            len(self._neighbors[v]) + len(self._scopes[v]) for v in self._variables
        ]
        self._heap: list[Rank] | None = None
        self._seen = 0  # of the trail

    def taken_back(self) -> None:
        """Note that a choice was taken back. One that failed at once never touched the heap."""
        if len(self._domains.trail) < self._seen:
            self._heap = None

    def next(self) -> int | None:
        """Return the best open variable, or None if there is none."""
        heap, trail, is_open = self._heap, self._domains.trail, self._is_open
        if heap is None:
            heap = self._heap = list(map(self._best_rank, filter(is_open, self._variables)))
            heapify(heap)
        elif self._by_size:
            for variable in filter(is_open, dict(trail[self._seen :])):
                heappush(heap, self._best_rank(variable))
        self._seen = len(trail)
        while heap:
            variable = heap[0][2]
            if not is_open(variable):
                heappop(heap)
            elif (rank := self._rank(variable)) == heap[0]:
                return variable
            else:
                heapreplace(heap, rank)
        return None

    def ties(self, chosen: int) -> list[int]:
        """Return the other variables that the heuristic likes as much."""
        if not (self._by_size or self._by_degree):
            return []
        best = self._rank(chosen)[:2]
        others = filter(self._is_open, self._variables[chosen + 1 :])
        return [variable for variable in others if self._rank(variable)[:2] == best]

    def _best_rank(self, variable: int) -> Rank:
        size = self._domains.current[variable].bit_count() if self._by_size else 0
        return size, -self._full_degree[variable], variable

    def _rank(self, variable: int) -> Rank:
        """The degree counts the constraints that have another open variable."""
        is_open = self._is_open
        degree = sum(map(is_open, self._neighbors[variable]))
        for scope in self._scopes[variable]:
            for other in scope:
                if other != variable and is_open(other):
                    degree += 1
                    break
        return self._best_rank(variable)[0], -degree, variable


def values_ruled_out(inference: Checking, variable: int, value: int) -> int:
    """Return how many values of unassigned variables forward checking would remove."""
    network, assigned = inference.network, inference.domains.assigned
    current = inference.domains.current
    chosen = 1 << value
    lost: defaultdict[int, int] = defaultdict(int)
    for target, supports, _ in network.arcs[variable]:
        if not assigned[target]:
            lost[target] |= current[target] & ~supports.supported(chosen, current[target])
    for distinct in network.distinct[variable]:
        for target in distinct.scope:
            if target != variable and not assigned[target]:
                lost[target] |= current[target] & chosen
    for nary in network.nary[variable]:
        targets = [v for v in nary.scope if v != variable and not assigned[v]]
        if len(targets) == 1:
            domains = [chosen if v == variable else current[v] for v in nary.scope]
            allowed = nary.allowed(nary.scope.index(targets[0]), domains)
            lost[targets[0]] |= current[targets[0]] & ~allowed
    return sum(map(int.bit_count, lost.values()))
