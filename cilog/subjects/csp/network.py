"""A problem as the solvers read it: variables and values are numbers, and domains are bitsets."""

from collections import Counter
from collections.abc import Iterable

from cilog.subjects.csp.distinct import Distinct
from cilog.subjects.csp.nary import Nary
from cilog.subjects.csp.problem import Constraint, Problem, Relation, Value
from cilog.subjects.csp.tables import Supports, Table
from cilog.subjects.limits import Budget


class Network:
    """The constraints, sorted by kind and listed by variable. Values have one numbering for all."""

    def __init__(self, problem: Problem, clock: Budget) -> None:
        self.problem = problem
        self.variables = list(problem.domains)
        self.variable_numbers = {variable: n for n, variable in enumerate(self.variables)}
        self.values = list(dict.fromkeys(v for values in problem.domains.values() for v in values))
        self.value_numbers = {value: n for n, value in enumerate(self.values)}
        self.listed = [[self.value_numbers[v] for v in each] for each in problem.domains.values()]
        self.domains = [sum(1 << number for number in numbers) for numbers in self.listed]
        self.constant: list[Constraint] = []  # those on no variable
        self.unary: list[Nary] = []
        # From each variable to the target of each of its binary constraints.
        self.arcs: list[list[tuple[int, Supports, Constraint]]] = [[] for _ in self.variables]
        self.distinct: list[list[Distinct]] = [[] for _ in self.variables]
        self.nary: list[list[Nary]] = [[] for _ in self.variables]
        self._clock = clock
        self._tables: dict[tuple[Relation, int], Table] = {}
        self._supports: dict[Table, tuple[Supports, Supports]] = {}
        for constraint in problem.constraints:
            self._add(constraint, [self.variable_numbers[v] for v in constraint.variables])

    def _add(self, constraint: Constraint, arguments: list[int]) -> None:
        size = len(set(arguments))
        if not arguments:
            self.constant.append(constraint)
        elif constraint.relation.is_all_different:
            self._add_distinct(constraint, arguments)
        elif size == len(arguments) == 2:
            table = self._table(constraint)
            if table not in self._supports:
                self._supports[table] = Supports(table, True), Supports(table, False)
            first, last = arguments
            forward, backward = self._supports[table]
            self.arcs[first].append((last, forward, constraint))
            self.arcs[last].append((first, backward, constraint))
        else:
            nary = Nary(constraint, arguments, self._table(constraint))
            if size == 1:
                self.unary.append(nary)
                return
            for variable in nary.scope:
                self.nary[variable].append(nary)

    def _add_distinct(self, constraint: Constraint, arguments: list[int]) -> None:
        [(commonest, count)] = Counter(arguments).most_common(1)
        if count > 1:  # a variable cannot differ from itself
            table = Table(lambda _: False, self.values, self._clock)
            self.unary.append(Nary(constraint, [commonest], table))
        elif len(arguments) > 1:
            distinct = Distinct(constraint, arguments)
            for variable in arguments:
                self.distinct[variable].append(distinct)

    def _table(self, constraint: Constraint) -> Table:
        key = constraint.relation, len(constraint.variables)
        if key not in self._tables:
            self._tables[key] = Table(constraint.relation.holds, self.values, self._clock)
        return self._tables[key]

    def in_order(self, variable: int, domain: int) -> list[int]:
        """Return the values in a domain, in the order in which the variable lists them."""
        return [number for number in self.listed[variable] if domain >> number & 1]

    def named(self, numbers: Iterable[int]) -> tuple[Value, ...]:
        return tuple([self.values[number] for number in numbers])

    def solution(self, domains: Iterable[int]) -> tuple[Value, ...]:
        """Return the one value in each domain."""
        return tuple([self.values[domain.bit_length() - 1] for domain in domains])
