"""Depth-first search over choices, and propagation from given choices alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from cilog.subjects.csp import events
from cilog.subjects.csp.domains import Contradiction, Domains
from cilog.subjects.csp.inference import Checking, inference_for
from cilog.subjects.csp.network import Network
from cilog.subjects.csp.ordering import VariableOrder, values_ruled_out
from cilog.subjects.csp.problem import Choice, Settings, Value, Values
from cilog.subjects.limits import Budget


@dataclass(slots=True)
class _Level:
    """A variable on the current branch. `untried` has its next value last."""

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
        domains.observe(events.Assigned(*choice, is_given=True))
    return variable


class Backtracking:
    """One run of the search. Each value tried, and each choice given, is a step of the budget."""

    def __init__(
        self, network: Network, settings: Settings, budget: Budget, observe: events.Observer | None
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
        branch: list[_Level] = []
        is_consistent = self._start()
        while is_consistent:
            variable = self._order.next()
            if variable is None:
                yield self._network.solution(self._domains.current)
            else:
                branch.append(self._select(variable))
            is_consistent = self._advance(branch)
        if self._observe:
            self._observe(events.Exhausted())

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

    def _select(self, variable: int) -> _Level:
        network = self._network
        values = network.in_order(variable, self._domains.current[variable])
        ruled_out = {}
        if self._settings.values is Values.LEAST_CONSTRAINING:
            ruled_out = {v: values_ruled_out(self._inference, variable, v) for v in values}
            values.sort(key=ruled_out.__getitem__)
        if self._observe:
            ties = tuple(network.variables[other] for other in self._order.ties(variable))
            self._observe(events.Selected(network.variables[variable], network.named(values), ties))
        return _Level(variable, values[::-1], ruled_out, len(self._domains.trail))

    def _advance(self, branch: list[_Level]) -> bool:
        """Make the next choice that survives inference, going back as far as need be."""
        while branch:
            level = branch[-1]
            if self._domains.assigned[level.variable]:
                self._take_back(level)
            if not level.untried:
                branch.pop()
            elif self._try_next(level):
                return True
        return False

    def _try_next(self, level: _Level) -> bool:
        self._budget.spend()
        value = level.untried.pop()
        self._domains.assign(level.variable, value)
        if self._observe:
            network, counts = self._network, level.ruled_out
            ties = network.named(
                v for v in level.untried[::-1] if counts and counts[v] == counts[value]
            )
            name = network.variables[level.variable]
            self._observe(events.Assigned(name, network.values[value], False, ties))
        try:
            self._inference.follow(level.variable)
        except Contradiction:
            return False
        return True

    def _take_back(self, level: _Level) -> None:
        if self._observe:
            [value] = self._network.solution([self._domains.current[level.variable]])
            self._observe(events.Backtracked(self._network.variables[level.variable], value))
        self._domains.unassign(level.variable, level.mark)
        self._order.taken_back()
