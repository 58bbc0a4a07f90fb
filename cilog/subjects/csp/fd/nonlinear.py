"""Propagators for `Z = X op Y` and `Z = abs(X)`.

With few pairs of values left, all are tried, which gives arc consistency. Otherwise the bounds are
narrowed by interval arithmetic. Symmetry reduces an operation to a few cases, in each of which it
is monotonic; a variable keeps the values that some case allows.
"""

import operator
from collections.abc import Callable
from itertools import product
from typing import NamedTuple, TypeAlias

from cilog.errors import LimitError
from cilog.subjects.csp.fd.changes import Operand
from cilog.subjects.csp.fd.domains import (
    INF,
    INTEGERS,
    SUP,
    Bound,
    Domain,
    ceil_div,
    clamped,
    contains,
    floor_div,
    intersection,
    interval,
    negated,
    of_values,
    size,
    union,
    values,
)
from cilog.subjects.csp.fd.linear import Relation, Sum, impose_linear
from cilog.subjects.csp.fd.store import Propagator, Store
from cilog.terms.model import deref

MAX_PAIRS = 100
MAX_POWER_BITS = 10_000_000
MAX_BOUND_BITS = 20_000  # of a power that is only a bound

Range: TypeAlias = tuple[Bound, Bound]
Box: TypeAlias = tuple[Range, Range, Range]  # of X, Y and Z

_ANY, _NATURAL, _POSITIVE = (INF, SUP), (0, SUP), (1, SUP)


class Case(NamedTuple):
    """X, Y and Z, each times its sign, lie in `region`, where `rule` bounds them further."""

    signs: tuple[int, int, int]
    region: Box
    rule: Callable[[Range, Range, Range], Box] = lambda x, y, z: (x, y, z)


class Operation(NamedTuple):
    """`apply` gives None where the operation is undefined."""

    apply: Callable[[int, int], int | None]
    cases: tuple[Case, ...] = (Case((1, 1, 1), (_ANY, _ANY, _ANY)),)


def _times(x: Range, y: Range, z: Range) -> Box:
    def factor(other: Range) -> Range:
        return ceil_div(z[0], other[1]), floor_div(z[1], other[0])

    return factor(y), factor(x), (x[0] * y[0], x[1] * y[1])


def _quotient(x: Range, y: Range, z: Range) -> Box:
    """Bound `Z = X div Y` for a positive Y, from `Z*Y =< X < (Z+1)*Y`."""
    low = floor_div(x[0], y[1] if x[0] >= 0 else y[0])
    high = floor_div(x[1], y[0] if x[1] >= 0 else y[1])
    dividend = min(z[0] * end for end in y), max((z[1] + 1) * end for end in y) - 1
    least = floor_div(x[0], z[1] + 1) + 1 if x[0] >= 0 and z[1] >= 0 else 1
    return dividend, (least, floor_div(x[1], z[0]) if z[0] > 0 else SUP), (low, high)


def _remainder(x: Range, y: Range, z: Range) -> Box:
    """Bound `Z = X mod Y` for a positive Y."""
    (low, high), result = x, (0, y[1] - 1)
    if low >= 0:
        low, result = max(low, z[0]), (low if high < y[0] else 0, min(high, y[1] - 1))
    if (modulus := y[0]) == y[1]:
        if low is not INF and not z[0] <= low % modulus <= z[1]:
            low += (z[0] - low) % modulus
        if high is not SUP and not z[0] <= high % modulus <= z[1]:
            high -= (high - min(z[1], modulus - 1)) % modulus
        if low is not INF and high is not SUP and low // modulus == high // modulus:
            result = low % modulus, high % modulus
    return (low, high), (z[0] + 1, SUP), result


def _maximum(x: Range, y: Range, z: Range) -> Box:
    def argument(other: Range) -> Range:
        return z[0] if other[1] < z[0] else INF, z[1]

    return argument(y), argument(x), (max(x[0], y[0]), max(x[1], y[1]))


def _raised(base: Bound, exponent: Bound, otherwise: Bound) -> Bound:
    """Return a power of a base over 1, unless it is too large to be of use as a bound."""
    if base is SUP or exponent is SUP or (base.bit_length() - 1) * exponent > MAX_BOUND_BITS:
        return otherwise
    return base**exponent


def _root(number: Bound, degree: Bound) -> Bound:
    """Return the greatest integer whose power is at most a positive number, by Newton's method."""
    if number is SUP:
        return SUP
    if degree >= number.bit_length():
        return 1
    root = 1 << ceil_div(number.bit_length(), degree)
    while (better := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = better
    return root


def _logarithm(number: Bound, base: Bound) -> Bound:
    """Return the greatest exponent whose power is at most a positive number, by bisection."""
    if number is SUP or base is SUP:
        return SUP if number is SUP else 0
    low, high = 0, number.bit_length() // (base.bit_length() - 1)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if base**middle <= number else (low, middle - 1)
    return low


def _power_rule(parity: int | None) -> Callable[[Range, Range, Range], Box]:
    """Return the rule for a base over 1 and a positive exponent, of a parity if one is given."""

    def rule(x: Range, y: Range, z: Range) -> Box:
        least, most = _logarithm(z[0] - 1, x[1]) + 1, _logarithm(z[1], x[0])
        least, most = max(least, y[0]), min(most, y[1])
        if parity is not None:
            least += (least - parity) % 2
            most -= 0 if most is SUP else (most - parity) % 2
        base = _root(z[0] - 1, y[1]) + 1, _root(z[1], y[0])
        return base, (least, most), (_raised(x[0], y[0], x[0]), _raised(x[1], y[1], SUP))

    return rule


def _power(base: int, exponent: int) -> int | None:
    if abs(base) == 1:
        return base if exponent % 2 else 1
    if exponent < 0:
        return None
    if (base.bit_length() - 1) * exponent > MAX_POWER_BITS:
        raise LimitError(f"a power would have over {MAX_POWER_BITS:,} bits, which is the limit")
    return int(base**exponent)


def _shift(number: int, places: int) -> int | None:
    return number >> -places if places < 0 else number * (_power(2, places) or 0)


def _truncated(x: int, y: int) -> int:
    return x // y if (x < 0) == (y < 0) else -(-x // y)


_SIGNS = list(product((1, -1), repeat=2))
_LARGE: Box = ((2, SUP), _POSITIVE, (2, SUP))

TIMES = Operation(
    operator.mul,
    (
        *(Case((a, b, a * b), (_POSITIVE, _POSITIVE, _POSITIVE), _times) for a, b in _SIGNS),
        Case((1, 1, 1), ((0, 0), _ANY, (0, 0))),
        Case((1, 1, 1), (_ANY, (0, 0), (0, 0))),
    ),
)
POWER = Operation(
    _power,
    (
        Case((1, 1, 1), _LARGE, _power_rule(None)),
        Case((-1, 1, 1), _LARGE, _power_rule(0)),
        Case((-1, 1, -1), _LARGE, _power_rule(1)),
        Case((1, 1, 1), (_ANY, (0, 0), (1, 1))),
        Case((1, 1, 1), ((0, 0), _POSITIVE, (0, 0))),
        Case((1, 1, 1), ((1, 1), _ANY, (1, 1))),
        *(Case((1, 1, sign), ((-1, -1), _ANY, (1, 1))) for sign in (1, -1)),
    ),
)
DIVISIONS = {
    "//": Operation(
        lambda x, y: _truncated(x, y) if y else None,
        tuple(Case((a, b, a * b), (_NATURAL, _POSITIVE, _NATURAL), _quotient) for a, b in _SIGNS),
    ),
    "div": Operation(
        lambda x, y: x // y if y else None,
        tuple(Case((a, a, 1), (_ANY, _POSITIVE, _ANY), _quotient) for a in (1, -1)),
    ),
    "rem": Operation(
        lambda x, y: x - y * _truncated(x, y) if y else None,
        tuple(Case((a, b, a), (_NATURAL, _POSITIVE, _NATURAL), _remainder) for a, b in _SIGNS),
    ),
    "mod": Operation(
        lambda x, y: x % y if y else None,
        tuple(Case((a, a, a), (_ANY, _POSITIVE, _NATURAL), _remainder) for a in (1, -1)),
    ),
}
OPERATIONS = {
    "*": TIMES,
    "^": POWER,
    **DIVISIONS,
    "max": Operation(max, (Case((1, 1, 1), (_ANY, _ANY, _ANY), _maximum),)),
    "min": Operation(min, (Case((-1, -1, -1), (_ANY, _ANY, _ANY), _maximum),)),
    "/\\": Operation(operator.and_),
    "\\/": Operation(operator.or_),
    "xor": Operation(operator.xor),
    "<<": Operation(_shift),
    ">>": Operation(lambda number, places: _shift(number, -places)),
}


class Function(Propagator):
    """`Z = X op Y`."""

    __slots__ = ("operation",)

    def __init__(self, operation: Operation, x: Operand, y: Operand, z: Operand) -> None:
        self.operation, self.operands = operation, (x, y, z)

    def run(self, store: Store) -> None:
        operation, (x, y, z) = self.operation, map(deref, self.operands)
        if operation is TIMES and int in (type(x), type(y)):
            store.retire(self)
            factor, other = (x, y) if type(x) is int else (y, x)
            total = Sum({other: factor})
            total.terms[z] = total.terms.get(z, 0) - 1
            impose_linear(store, total, Relation.EQUAL)
            return
        if operation is TIMES and x is y:
            operation, y = POWER, 2
        domains = [store.domain(x), store.domain(y), store.domain(z)]
        pairs = size(domains[0]) * size(domains[1])
        # Most powers with a large exponent are ruled out by their bounds, and never computed.
        if pairs == 1 or (pairs <= MAX_PAIRS and (operation is not POWER or domains[1][-1] < 100)):
            kept = _supported(operation, domains, x is y)
        else:
            kept = within_bounds(operation, domains)
        for operand, old, new in zip((x, y, z), domains, kept, strict=True):
            if new != old:
                store.narrow(operand, new)

    def is_entailed(self, store: Store) -> bool:
        x, y, z = map(deref, self.operands)
        xs, ys = store.domain(x), store.domain(y)
        if type(z) is not int or size(xs) * size(ys) > MAX_PAIRS:
            return False
        pairs = product(values(xs), values(ys))
        return all(self.operation.apply(a, b) == z for a, b in pairs if a == b or x is not y)


def _supported(operation: Operation, domains: list[Domain], is_diagonal: bool) -> list[Domain]:
    xs, ys, zs = domains
    pairs = ((x, x) for x in values(xs)) if is_diagonal else product(values(xs), values(ys))
    apply = operation.apply
    triples = [(x, y, z) for x, y in pairs if (z := apply(x, y)) is not None and contains(zs, z)]
    return [of_values(column) for column in zip(*triples, strict=True)] or [(), (), ()]


def within_bounds(operation: Operation, domains: list[Domain]) -> list[Domain]:
    """Return the values of X, Y and Z that the bounds in some case allow."""
    if operation is TIMES and min(domains)[0] > 0:  # the usual case, and then the only one
        box = _times(*[(domain[0], domain[-1] - 1) for domain in domains])
        return [clamped(domain, *ends) for domain, ends in zip(domains, box, strict=True)]
    by_sign = [{1: domain, -1: negated(domain)} for domain in domains]
    allowed: list[list[Domain]] = [[], [], []]
    for signs, region, rule in operation.cases:
        parts = [clamped(d[s], *ends) for d, s, ends in zip(by_sign, signs, region, strict=True)]
        if all(parts):
            box = rule(*[(part[0], part[-1] - 1) for part in parts])
            parts = [clamped(part, *ends) for part, ends in zip(parts, box, strict=True)]
        if all(parts):
            for found, part, sign in zip(allowed, parts, signs, strict=True):
                found.append(part if sign > 0 else negated(part))
    return [union(found) for found in allowed]


class Absolute(Propagator):
    """`Z = abs(X)`, kept arc consistent."""

    __slots__ = ()

    def __init__(self, x: Operand, z: Operand) -> None:
        self.operands = (x, z)

    def run(self, store: Store) -> None:
        x, z = self.operands
        store.narrow(z, intersection(_mirrored(store.domain(x)), interval(*_NATURAL)))
        store.narrow(x, _mirrored(store.domain(z)))

    def is_entailed(self, store: Store) -> bool:
        return type(deref(self.operands[1])) is int


def _mirrored(domain: Domain) -> Domain:
    return domain if domain == INTEGERS else union([domain, negated(domain)])
