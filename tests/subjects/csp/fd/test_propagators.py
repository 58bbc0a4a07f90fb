"""Domains against Python's sets, and each nonlinear operation's bounds against its values."""

from itertools import product
from random import Random

import pytest

from cilog.subjects.csp.fd import domains, nonlinear
from cilog.subjects.csp.fd.domains import INF, SUP

WINDOW = range(-14, 15)


def random_domain(random):
    """Return a domain whose finite bounds are well inside the window."""
    ends = [INF, *sorted(random.sample(range(-11, 12), random.randrange(7))), SUP]
    ends = ends[random.random() < 0.7 :]
    return tuple(ends[: len(ends) // 2 * 2])


def members(domain):
    return {value for value in WINDOW if domains.contains(domain, value)}


def test_domains_behave_as_sets():
    random = Random(1)
    for _ in range(300):
        a, b, n = random_domain(random), random_domain(random), random.randint(-9, 9)
        for result, expected in [
            (domains.intersection(a, b), members(a) & members(b)),
            (domains.union([a, b]), members(a) | members(b)),
            (domains.complement(a), set(WINDOW) - members(a)),
            (domains.negated(a), {-value for value in members(a)}),
            (domains.without(a, n), members(a) - {n}),
            (domains.clamped(a, n, SUP), {value for value in members(a) if value >= n}),
            (domains.of_values(members(a)), members(a)),
        ]:
            assert members(result) == expected
            assert list(result) == sorted(set(result))


@pytest.mark.parametrize("name", ["*", "^", "//", "div", "mod", "rem", "min", "max"])
def test_narrowing_bounds_loses_no_solution(name):
    random, operation = Random(name), nonlinear.OPERATIONS[name]
    for _ in range(200):
        given = [random_domain(random) or (0, 2) for _ in range(3)]
        kept = nonlinear.within_bounds(operation, given)
        for x, y in product(*map(members, given[:2])):
            z = operation.apply(x, y)
            if z is not None and domains.contains(given[2], z):
                assert all(map(domains.contains, kept, (x, y, z))), (given, x, y)
