"""Chronological backtracking search, with the usual ordering heuristics.

Variables are ordered by minimum remaining values (MRV) and by degree, as in Brélaz (1979), and
values by the least-constraining-value heuristic.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heapify, heappop, heappush, heapreplace
from typing import TypeAlias

from cilog.subjects.csp.inference import Checking, Contradiction, Domains, inference_for
from cilog.subjects.csp.network import Network
from cilog.subjects.csp.problem import (
    Assigned,
    Backtracked,
    Choice,
    Exhausted,
    Observer,
    Select,
    Selected,
    Settings,
    Value,
    Values,
)
from cilog.subjects.limits import Budget

Rank: TypeAlias = tuple[int, int, int]  # the domain's size, minus the degree, and the variable


@dataclass(slots=True)
class _ChoicePoint:
    """A choicepoint: a variable on the current branch. `untried` has its next value last."""

    variable: int
    untried: list[int]
    ruled_out: dict[int, int]  # by value, if that orders them
    mark: int  # the length of the trail before the choice


def assign_given(domains: Domains, choice: Choice) -> int | None:
    """Make a given choice and return its variable, or None if it was made before."""
    network = domains.network
    variable, value = network.variable_numbers[choice[0]], network.value_numbers.get(choice[1])
    if value is None or not domains.current[variable] >> value & 1:
        raise domains.lacks_value(variable)
    if domains.assigned[variable]:
        return None
    domains.assign(variable, value)
    if domains.observe:
        domains.observe(Assigned(*choice, is_given=True))
    return variable


class Backtracking:
    """One run of the search. Each value tried, and each choice given, is a step of the budget."""

    def __init__(
        self, network: Network, settings: Settings, budget: Budget, observe: Observer | None
    ) -> None:
        self._network = network
        self._settings = settings
        self._budget = budget
        self._observe = observe
        self._domains = Domains(network, observe)
        self._inference: Checking = inference_for(settings.inference, self._domains)
        self._order = VariableOrder(self._inference, settings.select)

    @property
    def checks(self) -> int:
        return self._inference.checks

    def solutions(self) -> Iterator[tuple[Value, ...]]:
        branch: list[_ChoicePoint] = []
        is_consistent = self._start()
        while is_consistent:
            variable = self._order.next()
            if variable is None:
                yield self._network.solution(self._domains.current)
            else:
                branch.append(self._select(variable))
            is_consistent = self._advance(branch)
        if self._observe:
            self._observe(Exhausted())

    def _start(self) -> bool:
        try:
            self._inference.start()
            for choice in self._settings.given:
                self._budget.spend()
                if (variable := assign_given(self._domains, choice)) is not None:
                    self._inference.follow(variable)
        except Contradiction:
            return False
        return True

    def _select(self, variable: int) -> _ChoicePoint:
        network = self._network
        values = network.in_order(variable, self._domains.current[variable])
        ruled_out = {}
        if self._settings.values is Values.LEAST_CONSTRAINING:
            ruled_out = {v: values_ruled_out(self._inference, variable, v) for v in values}
            values.sort(key=ruled_out.__getitem__)
        if self._observe:
            ties = tuple(network.variables[other] for other in self._order.ties(variable))
            self._observe(Selected(network.variables[variable], network.named(values), ties))
        return _ChoicePoint(variable, values[::-1], ruled_out, len(self._domains.trail))

    def _advance(self, branch: list[_ChoicePoint]) -> bool:
        """Make the next choice that survives inference, backtracking as far as need be."""
        while branch:
            point = branch[-1]
            if self._domains.assigned[point.variable]:
                self._undo(point)
            if not point.untried:
                branch.pop()
            elif self._try_next(point):
                return True
        return False

    def _try_next(self, point: _ChoicePoint) -> bool:
        self._budget.spend()
        value = point.untried.pop()
        self._domains.assign(point.variable, value)
        if self._observe:
            network, counts = self._network, point.ruled_out
            ties = network.named(
                v for v in point.untried[::-1] if counts and counts[v] == counts[value]
            )
            name = network.variables[point.variable]
            self._observe(Assigned(name, network.values[value], False, ties))
        try:
            self._inference.follow(point.variable)
        except Contradiction:
            return False
        return True

    def _undo(self, point: _ChoicePoint) -> None:
        if self._observe:
            [value] = self._network.solution([self._domains.current[point.variable]])
            self._observe(Backtracked(self._network.variables[point.variable], value))
        self._domains.unassign(point.variable, point.mark)
        self._order.backtracked()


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

    def backtracked(self) -> None:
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
