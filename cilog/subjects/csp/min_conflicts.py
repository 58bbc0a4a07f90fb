"""Local search by min-conflicts (Minton and others, 1992), with random restarts.

Each move gives a variable that is in conflict the value with the fewest conflicts.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

from cilog.subjects.csp.network import Network, Supports, members
from cilog.subjects.csp.problem import Choice, Moved, Observer, Restarted, Value
from cilog.subjects.limits import Budget

MIN_PATIENCE = 20


class MinConflicts:
    """One run of the search. Each move and each restart is a step of the budget.

    It can show that there is a solution but never that there is none, so only the budget ends it.
    """

    def __init__(
        self,
        network: Network,
        given: Sequence[Choice],
        budget: Budget,
        random: Random,
        observe: Observer | None,
    ) -> None:
        self.checks = 0
        self.conflicts = 0
        self._network = network
        self._budget = budget
        self._random = random
        self._observe = observe
        self._domains = list(network.domains)
        for variable, value in given:
            number = network.value_numbers.get(value)
            self._domains[network.variable_numbers[variable]] &= (
                0 if number is None else 1 << number
            )
        self._nary = [list(constraints) for constraints in network.nary]
        for unary in network.unary:
            self._nary[unary.scope[0]].append(unary)
        # The arcs into each variable, from the other end of each binary constraint.
        self._arcs: list[list[tuple[int, Supports]]] = [[] for _ in self._domains]
        for source, arcs in enumerate(network.arcs):
            for target, supports, _ in arcs:
                self._arcs[target].append((source, supports))
        self._values: list[int] = []  # each a set of one value, or 0 while there is none
        self._conflicted: Counter[int] = Counter()

    def solutions(self) -> Iterator[tuple[Value, ...]]:
        """Yield different solutions. This returns only if some variable has no value to try."""
        if 0 in self._domains:
            return
        found = set()
        false_anyway = sum(not each.relation.holds() for each in self._network.constant)
        for number in count(1):
            self._restart(false_anyway)
            if self._observe:
                values = self._network.solution(self._values)
                self._observe(Restarted(number, values, self.conflicts))
            self._descend(patience=MIN_PATIENCE + number + 2 * len(self._values))
            if not self.conflicts and (values := self._network.solution(self._values)) not in found:
                found.add(values)
                yield values
            self._budget.spend()

    def _restart(self, conflicts: int) -> None:
        """Give each variable in turn, in a random order, the best value so far."""
        self.conflicts = conflicts
        self._conflicted.clear()
        self._values = [0] * len(self._domains)
        variables = list(range(len(self._domains)))
        self._random.shuffle(variables)
        for variable in sorted(variables, key=lambda v: self._domains[v].bit_count() > 1):
            self._place(variable)

    def _descend(self, patience: int) -> None:
        """Move until there is no conflict, or so many moves have brought no new low."""
        fewest, idle = self.conflicts, 0
        while self._conflicted and idle < patience:
            self._budget.spend()
            variable = self._random.choice(list(self._conflicted))
            old = self._values[variable]
            self._tally(variable, -1)
            best = self._place(variable)
            if self._observe:
                values = self._network.solution([old, self._values[variable]])
                name = self._network.variables[variable]
                ties = self._network.in_order(variable, best ^ self._values[variable])
                move = Moved(name, values[0], values[1], self.conflicts, self._network.named(ties))
                self._observe(move)
            idle = 0 if self.conflicts < fewest else idle + 1
            fewest = min(fewest, self.conflicts)

    def _place(self, variable: int) -> int:
        """Give a variable one of its best values, and return them all."""
        best = self._best_values(variable)
        self._values[variable] = 1 << self._random.choice(members(best))
        self._tally(variable, 1)
        return best

    def _best_values(self, variable: int) -> int:
        """Return the values with the fewest conflicts. One that has too many is tested no more."""
        threshold = 1
        while True:
            # The values with at most 0, 1, ... conflicts.
            within = [self._domains[variable]] * (threshold + 1)
            for allowed, _ in self._verdicts(variable, within):
                for limit in range(threshold, 0, -1):
                    within[limit] = within[limit] & allowed | within[limit - 1]
                within[0] &= allowed
                if not within[-1]:
                    break
            else:
                return next(filter(None, within))
            threshold *= 2

    def _tally(self, variable: int, change: int) -> None:
        """Count in, or count out, the conflicts of a variable's value."""
        value = self._values[variable]
        for allowed, scope in self._verdicts(variable, [value]):
            if not allowed & value:
                self.conflicts += change
                for each in scope:
                    self._conflicted[each] += change
                    if not self._conflicted[each]:
                        del self._conflicted[each]

    def _verdicts(self, variable: int, within: list[int]) -> Iterator[tuple[int, Sequence[int]]]:
        """For each possible conflict, yield which of `within[-1]` avoid it, and its variables."""
        values = self._values
        for source, supports in self._arcs[variable]:
            if values[source]:
                self.checks += 1
                yield supports.supported(values[source], within[-1]), (source, variable)
        for distinct in self._network.distinct[variable]:
            self.checks += 1
            for other in distinct.scope:
                if values[other] & within[-1] and other != variable:
                    yield ~values[other], (other, variable)
        for nary in self._nary[variable]:
            domains = [within[-1] if v == variable else values[v] for v in nary.scope]
            if all(domains):
                self.checks += 1
                yield nary.allowed(nary.scope.index(variable), domains), nary.scope
