"""All-different as one constraint: which values can be part of a way to give each variable its own.

Each function takes the domains of the constraint's variables and returns what is left of them, or
None if the variables cannot all differ.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cilog.subjects.csp.problem import Constraint
from cilog.subjects.csp.tables import members


@dataclass(frozen=True, eq=False)
class Distinct:
    """An all-different constraint over numbered variables, none of them repeated."""

    constraint: Constraint
    scope: list[int]


def by_counting(domains: list[int]) -> list[int] | None:
    """Apply two quick rules: there must be enough values, and if there are just enough, then a
    value that only one variable can take is that variable's."""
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
    """Keep exactly the values that are in some matching of variables to values (Régin, 1994)."""
    matched = _matching(domains)
    if matched is None:
        return None
    # A variable can take another's value if that one can move on, in a chain of moves that ends
    # at a free value or at the value that the first variable gave up.
    available = ~sum(matched)
    stuck = dict(zip(matched, domains, strict=True))
    while freed := [value for value, domain in stuck.items() if domain & available]:
        for value in freed:
            available |= value
            del stuck[value]
    cycles = _components(stuck)
    return [d & cycles.get(value, available) for value, d in zip(matched, domains, strict=True)]


def _matching(domains: Sequence[int]) -> list[int] | None:
    """Return a different value for each variable, as a set of one."""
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
