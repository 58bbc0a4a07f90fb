"""Sets of integers, as sorted intervals that may be unbounded.

A domain is a flat tuple of half-open intervals: `1..3 \\/ 7..sup` is `(1, 4, 7, SUP)`. So an
integer is a member exactly when an odd number of the entries are no greater than it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TypeAlias

from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import shown
from cilog.terms.model import Term, Var, deref, has_functor, operands

Bound: TypeAlias = Any  # an int, INF or SUP
Domain: TypeAlias = tuple[Bound, ...]


class _Infinity(float):
    """A float's infinity overflows when it meets a large integer, and has no product with 0."""

    def __neg__(self) -> Bound:
        return INF if self is SUP else SUP

    def __add__(self, other: Bound) -> Bound:
        return self

    def __rsub__(self, other: Bound) -> Bound:
        return -self

    def __mul__(self, other: Bound) -> Bound:
        return other and (self if other > 0 else -self)

    __radd__ = __sub__ = __add__
    __rmul__ = __mul__


INF: Bound = _Infinity("-inf")
SUP: Bound = _Infinity("inf")
INTEGERS: Domain = (INF, SUP)
BOOLEANS: Domain = (0, 2)


def floor_div(dividend: Bound, divisor: Bound) -> Bound:
    """Divide by a positive bound, and round down."""
    if type(dividend) is not int:
        return dividend
    return dividend // divisor if divisor is not SUP else -(dividend < 0)


def ceil_div(dividend: Bound, divisor: Bound) -> Bound:
    """Divide by a positive bound, and round up."""
    return -floor_div(-dividend, divisor)


def interval(low: Bound, high: Bound) -> Domain:
    """Return `low..high`."""
    return (low, high + 1) if low <= high else ()


def intervals(domain: Domain) -> Iterator[tuple[Bound, Bound]]:
    """Yield the least and greatest member of each interval."""
    return ((domain[i], domain[i + 1] - 1) for i in range(0, len(domain), 2))


def of_values(members: Iterable[int]) -> Domain:
    """Return the domain of these integers."""
    starts = set(members)
    return tuple(sorted(starts ^ {member + 1 for member in starts}))


def values(domain: Domain) -> Iterator[int]:
    """Yield the members of a finite domain in ascending order."""
    return chain.from_iterable(map(range, domain[::2], domain[1::2]))


def contains(domain: Domain, value: int) -> bool:
    return bisect_right(domain, value) % 2 == 1


def is_finite(domain: Domain) -> bool:
    return not domain or (domain[0] is not INF and domain[-1] is not SUP)


def size(domain: Domain) -> Bound:
    if len(domain) == 2:
        return domain[1] - domain[0]
    return sum(domain[1::2]) - sum(domain[::2]) if is_finite(domain) else SUP


def without(domain: Domain, value: int) -> Domain:
    """Remove a value. If it is no member, return the same object."""
    place = bisect_right(domain, value)
    if not place % 2:
        return domain
    if domain[place - 1] == value:
        if domain[place] == value + 1:
            return domain[: place - 1] + domain[place + 1 :]
        return (*domain[: place - 1], value + 1, *domain[place:])
    if domain[place] == value + 1:
        return (*domain[:place], value, *domain[place + 1 :])
    return (*domain[:place], value, value + 1, *domain[place:])


def clamped(domain: Domain, low: Bound, high: Bound) -> Domain:
    """Return the members from `low` to `high`."""
    if low > high:
        return ()
    if len(domain) == 2:
        start, end = domain
        start, end = low if low > start else start, high + 1 if high < end else end
        return (start, end) if start < end else ()
    start, end = bisect_right(domain, low), bisect_left(domain, high + 1)
    return (low,) * (start % 2) + domain[start:end] + (high + 1,) * (end % 2)


def intersection(first: Domain, second: Domain) -> Domain:
    if len(first) < len(second):
        first, second = second, first
    if len(second) == 2:
        return clamped(first, second[0], second[1] - 1)
    return tuple(chain.from_iterable(clamped(first, *each) for each in intervals(second)))


def union(domains: Iterable[Domain]) -> Domain:
    merged: list[Bound] = []
    for start, end in sorted(pair for d in domains for pair in zip(d[::2], d[1::2], strict=True)):
        if merged and start <= merged[-1]:
            merged[-1] = max(merged[-1], end)
        else:
            merged += (start, end)
    return tuple(merged)


def complement(domain: Domain) -> Domain:
    return tuple(sorted({*domain} ^ {INF, SUP}))


def negated(domain: Domain) -> Domain:
    """Return the negatives of the members."""
    return tuple(1 - bound for bound in reversed(domain))


def shifted(domain: Domain, offset: int) -> Domain:
    """Add an integer to each member."""
    return tuple(bound + offset for bound in domain) if offset else domain


def bound_term(bound: Bound) -> Term:
    return "inf" if bound is INF else "sup" if bound is SUP else bound


def domain_term(domain: Domain) -> Term:
    """Write a domain that is not empty as `in/2` reads it."""
    parts = [
        low if low == high and len(domain) > 2 else ("..", bound_term(low), bound_term(high))
        for low, high in intervals(domain)
    ]
    term = parts[0]
    for part in parts[1:]:
        term = ("\\/", term, part)
    return term


def read_domain(term: Term) -> Domain:
    """Read an integer, `Low..High`, or several of those joined by `\\/`."""
    if has_functor(term := deref(term), "..", 2) and type(term[1]) is type(term[2]) is int:
        return interval(term[1], term[2])
    parts = []
    for part in operands(term, "\\/"):
        low, high = map(deref, part[1:]) if has_functor(part, "..", 2) else (part, part)
        parts.append(interval(_read_bound(low, INF, part), _read_bound(high, SUP, part)))
    return union(parts)


def _read_bound(term: Term, infinity: Bound, part: Term) -> Bound:
    if type(term) is int:
        return term
    if type(term) is str and term == bound_term(infinity) and term is not part:
        return infinity
    if type(term) is Var:
        repair = "For a bound that is not known yet, use #>= or #=<."
        raise UnboundError(term, "a domain needs integers as its bounds", repair)
    repair = "A domain is written like 1..9, 0..sup or 1..3 \\/ 7."
    if type(term) is tuple and term is not part:
        repair = "A bound is not evaluated. Compute it first, with #= or `is`."
    formal = ("domain_error", "clpfd_domain", part)
    raise GoalError(f"{shown(part)} is not a domain", repair, formal=formal)
