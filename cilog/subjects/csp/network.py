"""The constraint network, and the search for support in each kind of constraint.

Variables and values are numbers, and a domain is a bitset: an integer with a bit for each value.
A value has support in a constraint if some tuple of the current domains satisfies it with that
value. All-different is a global constraint, filtered by bipartite matching (Régin, 1994).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from cilog.subjects.csp.problem import Constraint, Problem, Relation, Value
from cilog.subjects.limits import Budget

MAX_CACHED_DOMAINS = 20_000
WIDE = 1 << 200  # past this, taking off one bit at a time is slower than reading the digits


class Network:
    """The constraints, sorted by kind and listed by variable. Values have one numbering for all."""

    def __init__(self, problem: Problem, clock: Budget) -> None:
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
        self.distinct: list[list[AllDifferent]] = [[] for _ in self.variables]
        self.nary: list[list[Nary]] = [[] for _ in self.variables]
        self._clock = clock
        self._tables: dict[tuple[Relation, int], RelationCache] = {}
        self._supports: dict[RelationCache, tuple[Supports, Supports]] = {}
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
            table = RelationCache(lambda _: False, self.values, self._clock)
            self.unary.append(Nary(constraint, [commonest], table))
        elif len(arguments) > 1:
            distinct = AllDifferent(constraint, arguments)
            for variable in arguments:
                self.distinct[variable].append(distinct)

    def _table(self, constraint: Constraint) -> RelationCache:
        key = constraint.relation, len(constraint.variables)
        if key not in self._tables:
            self._tables[key] = RelationCache(constraint.relation.holds, self.values, self._clock)
        return self._tables[key]

    def in_order(self, variable: int, domain: int) -> list[int]:
        """Return the values in a domain, in the order in which the variable lists them."""
        return [number for number in self.listed[variable] if domain >> number & 1]

    def named(self, numbers: Iterable[int]) -> tuple[Value, ...]:
        return tuple([self.values[number] for number in numbers])

    def solution(self, domains: Iterable[int]) -> tuple[Value, ...]:
        """Return the one value in each domain."""
        return tuple([self.values[domain.bit_length() - 1] for domain in domains])


def members(bitset: int) -> list[int]:
    """Return the numbers of the values in a set, lowest first."""
    if bitset > WIDE and bitset.bit_count() > 20:
        return [number for number, digit in enumerate(bin(bitset)[:1:-1]) if digit == "1"]
    numbers = []
    while bitset:
        lowest = bitset & -bitset
        numbers.append(lowest.bit_length() - 1)
        bitset ^= lowest
    return numbers


class RelationCache:
    """A relation's results. Each tuple is tested when it is first needed, and never again."""

    def __init__(self, holds: Callable[..., bool], values: Sequence[Value], clock: Budget) -> None:
        self._holds = holds
        self._values = values
        self._clock = clock
        # For each tuple less its last value: the last values tested, and those that passed.
        self._rows: dict[tuple[int, ...], tuple[int, int]] = {}

    def completions(self, front: tuple[int, ...], candidates: int, one: bool = False) -> int:
        """Return the candidates that can end a tuple; with `one`, at least one of them."""
        tested, passed = self._rows.get(front, (0, 0))
        untested = candidates & ~tested
        if untested and not (one and passed & candidates):
            self._clock.spend()
            values, holds = self._values, self._holds
            arguments = [values[number] for number in front]
            while untested:
                lowest = untested & -untested
                untested ^= lowest
                tested |= lowest
                if holds(*arguments, values[lowest.bit_length() - 1]):
                    passed |= lowest
                    if one:
                        break
            self._rows[front] = tested, passed
        return passed & candidates


class Supports:
    """One direction of a binary relation: the target's values that agree with a source value."""

    def __init__(self, table: RelationCache, target_is_last: bool) -> None:
        self._table = table
        self._target_is_last = target_is_last
        # By the source's domain: the values not known to have support, and those known to lack it.
        self.known: dict[int, tuple[int, int]] = {}

    def supported(self, source: int, target: int) -> int:
        """Return the part of the target's domain that has support in the source's."""
        suspect, lacking = self.known.get(source, (-1, 0))
        if undecided := target & suspect & ~lacking:
            lacking |= self._unsupported(source, undecided)
            if len(self.known) == MAX_CACHED_DOMAINS:
                self.known.clear()
            self.known[source] = suspect & ~undecided | lacking, lacking
        return target & ~lacking

    def _unsupported(self, source: int, target: int) -> int:
        completions = self._table.completions
        if self._target_is_last:
            for number in members(source):
                target ^= completions((number,), target)
                if not target:
                    break
        else:
            for number in members(target):
                if completions((number,), source, True):
                    target ^= 1 << number
        return target


class Nary:
    """A constraint over numbered variables. `scope` has each of its `arguments` once."""

    def __init__(
        self, constraint: Constraint, arguments: Sequence[int], table: RelationCache
    ) -> None:
        self.constraint = constraint
        *front, last = arguments
        self.scope = [*dict.fromkeys(variable for variable in front if variable != last), last]
        self._table = table
        # Where a variable repeats: the index in `scope` of each argument but the last.
        repeats = len(self.scope) < len(arguments)
        self._indexes = [self.scope.index(variable) for variable in front] if repeats else None

    def supported(self, domains: Sequence[int]) -> list[int]:
        """Given the domains of `scope`, return the values of each that are in some true tuple."""
        *fronts, last = domains
        choices = [members(domain) for domain in fronts]
        found = [0] * len(domains)
        for index, numbers in enumerate(choices):
            if len(numbers) > 1:
                for number in numbers:
                    if not found[index] >> number & 1:
                        choices[index] = [number]
                        self._find_support(choices, last, found)
                if not found[index]:
                    return found
                choices[index] = members(found[index])
        while (unsupported := last & ~found[-1]) and self._find_support(
            choices, unsupported, found
        ):
            pass
        return found

    def _find_support(self, choices: list[list[int]], last: int, found: list[int]) -> bool:
        """Look for one true tuple, and add its values to those found."""
        completions = self._table.completions if self._indexes is None else self._with_repeats
        for front in product(*choices):
            if ends := completions(front, last, True):
                for index, number in enumerate(front):
                    found[index] |= 1 << number
                found[-1] |= ends
                return True
        return False

    def _with_repeats(self, front: tuple[int, ...], candidates: int, one: bool = False) -> int:
        ends = 0
        for number in members(candidates):
            chosen = (*front, number)
            spread = tuple(chosen[index] for index in self._indexes or ())
            ends |= self._table.completions(spread, 1 << number)
            if ends and one:
                break
        return ends

    def allowed(self, index: int, domains: Sequence[int]) -> int:
        """Return the values at one index that agree with the one value at each of the others."""
        if index == len(domains) - 1:
            completions = self._table.completions if self._indexes is None else self._with_repeats
            return completions(tuple([d.bit_length() - 1 for d in domains[:-1]]), domains[-1])
        return self.supported(domains)[index]


@dataclass(frozen=True, eq=False)
class AllDifferent:
    """An all-different constraint over numbered variables, none of them repeated."""

    constraint: Constraint
    scope: list[int]


def by_counting(domains: list[int]) -> list[int] | None:
    """Apply the pigeonhole rule, and hidden singles if no value is spare. None is failure."""
    once = twice = 0
    for domain in domains:
        twice |= once & domain
        once |= domain
    spare = once.bit_count() - len(domains)
    if spare:
        return domains if spare > 0 else None
    rare = once ^ twice
    return [domain & rare or domain for domain in domains]


def by_matching(domains: list[int]) -> list[int] | None:
    """Keep exactly the values that are in some matching. Return None if there is no matching."""
    matched = _matching(domains)
    if matched is None:
        return None
    # A variable can take another's value if the edge is on an alternating path to a free value,
    # or on an alternating cycle.
    available = ~sum(matched)
    stuck = dict(zip(matched, domains, strict=True))
    while freed := [value for value, domain in stuck.items() if domain & available]:
        for value in freed:
            available |= value
            del stuck[value]
    cycles = _components(stuck)
    return [d & cycles.get(value, available) for value, d in zip(matched, domains, strict=True)]


def _matching(domains: Sequence[int]) -> list[int] | None:
    """Match each variable to its own value, as a singleton, by shortest augmenting paths."""
    matched = [0] * len(domains)
    owners: dict[int, int] = {}
    taken = 0
    for start in range(len(domains)):
        queue, seen = [start], 0
        displaced_by = {}
        for variable in queue:
            if free := domains[variable] & ~taken:
                break
            for number in members(domains[variable] & ~seen):
                displaced_by[owners[number]] = variable
                queue.append(owners[number])
            seen |= domains[variable]
        else:
            return None
        value = free & -free
        taken |= value
        while value:  # `start` alone has no value to pass on
            owners[value.bit_length() - 1] = variable
            matched[variable], value = value, matched[variable]
            variable = displaced_by.get(variable, start)
    return matched


def _components(successors: dict[int, int]) -> dict[int, int]:
    """Return each value's strongly connected component, by Gabow's path-based method."""
    components = {}
    unvisited = sum(successors)
    pending = 0  # visited, and in no component yet
    path: list[int] = []
    groups: list[int] = []  # the pending values, in runs that are known to be on a cycle
    while unvisited or path:
        if ahead := unvisited & successors[path[-1]] if path else unvisited:
            value = ahead & -ahead
            unvisited ^= value
            group = value
            while successors[value] & pending & ~group:
                group |= groups.pop()
            pending |= value
            groups.append(group)
            path.append(value)
            continue
        value = path.pop()
        if not path or not path[-1] & groups[-1]:
            group = groups.pop()
            pending ^= group
            components.update({1 << number: group for number in members(group)})
    return components
