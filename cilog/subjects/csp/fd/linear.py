"""Linear constraints.

A linear constraint is `sum RELATION 0`. Equations and inequalities reach bounds consistency. An
equation in two variables is arc consistent if it is `X = ±Y + c`, or has few values to try. A
disequation waits until one variable is left.
"""

from __future__ import annotations

from bisect import bisect_right
from enum import Enum
from math import gcd

from cilog.subjects.csp.fd.changes import Change, Operand, Wipeout, representative
from cilog.subjects.csp.fd.domains import (
    INF,
    SUP,
    Bound,
    Domain,
    clamped,
    contains,
    intersection,
    negated,
    of_values,
    shifted,
    size,
    values,
    without,
)
from cilog.subjects.csp.fd.store import Propagator, Store
from cilog.terms.model import Var, deref

MAX_TRIED = 32  # values of one variable

Terms = dict[Var, int]  # each variable's coefficient


class Relation(Enum):
    EQUAL = "="
    UNEQUAL = "\\="
    AT_MOST = "=<"

    def holds(self, total: int) -> bool:
        if self is Relation.AT_MOST:
            return total <= 0
        return (total == 0) is (self is Relation.EQUAL)


class Sum:
    """A constant plus multiples of variables."""

    __slots__ = ("constant", "terms")

    def __init__(self, terms: Terms, constant: int = 0) -> None:
        self.terms, self.constant = terms, constant

    def scaled(self, factor: int, offset: int = 0) -> Sum:
        terms = {variable: factor * a for variable, a in self.terms.items()}
        return Sum(terms, factor * self.constant + offset)

    def current(self) -> tuple[Terms, int]:
        """Return the terms and the constant under the present bindings."""
        terms: Terms = {}
        constant = self.constant
        for variable, a in self.terms.items():
            operand: Operand = variable
            while type(operand) is Var and operand.ref is not None:
                operand = operand.ref
            if type(operand) is int:
                constant += a * operand
            elif a := a + terms.pop(operand, 0):
                terms[operand] = a
        return terms, constant


def impose_linear(store: Store, total: Sum, relation: Relation) -> None:
    """Impose `total RELATION 0`. One on a single variable needs no propagator."""
    terms, constant = total.current()
    if len(terms) < 2:
        _decide(store, terms, constant, relation)
    elif relation is Relation.EQUAL and not constant and len(terms) == 2 and _cancel(terms):
        store.equate(*terms)
    elif relation is Relation.UNEQUAL:
        impose_unequal(store, terms, [constant])
    else:
        store.add((Equation if relation is Relation.EQUAL else Inequality)(Sum(terms, constant)))


def impose_unequal(store: Store, terms: Terms, constants: list[int]) -> None:
    """Impose that a sum of several variables differs from 0, with each constant added in turn."""
    if len(terms) == 2:
        (x, a), (y, b) = terms.items()
        if a * b == -1:
            offsets = constants if b > 0 else [-constant for constant in constants]
            store.add(Apart(x, y, offsets), runs=False)
            return
    for constant in constants:
        store.add(Disequation(Sum(terms, constant)), runs=False)


def _cancel(terms: Terms) -> bool:
    return not sum(terms.values())


def _decide(store: Store, terms: Terms, constant: int, relation: Relation) -> None:
    """Impose a linear constraint that has at most one variable."""
    if not terms:
        if not relation.holds(constant):
            raise Wipeout
        return
    [(variable, a)] = terms.items()
    if relation is Relation.UNEQUAL:
        if not constant % a:
            store.exclude(variable, -constant // a)
    elif relation is Relation.EQUAL:
        store.clamp(variable, -(constant // a), -constant // a)
    elif a > 0:
        store.clamp(variable, INF, -constant // a)
    else:
        store.clamp(variable, -(constant // a), SUP)


def _range(store: Store, terms: Terms, constant: int) -> tuple[Bound, Bound]:
    """Return the least and the greatest value of a sum."""
    low = high = constant
    for variable, a in terms.items():
        domain = store.domains[variable]
        least, most = (domain[0], domain[-1] - 1) if a > 0 else (domain[-1] - 1, domain[0])
        low, high = low + a * least, high + a * most
    return low, high


def _keep_at_most_zero(store: Store, terms: Terms, constant: int, sign: int) -> None:
    """Narrow the bounds so that `sign * sum =< 0`: no term may use more than the others leave."""
    slack, parts, unbounded, domains = -sign * constant, [], [], store.domains
    for variable, a in terms.items():
        domain = domains[variable] if variable.ref is None else store.domain(variable)
        a *= sign
        best = domain[0] if a > 0 else domain[-1] - 1
        if type(best) is int:
            slack -= a * best
            parts.append((variable, a, best, abs(a) * (domain[-1] - 1 - domain[0])))
        else:
            unbounded.append((variable, a, 0, SUP))
    if len(unbounded) > 1:
        return
    for variable, a, best, reach in unbounded or parts:
        if reach > slack:
            if a > 0:
                store.clamp(variable, INF, best + slack // a)
            else:
                store.clamp(variable, best - slack // -a, SUP)


def _keep_zero(store: Store, terms: Terms, constant: int) -> None:
    """Narrow the bounds so that a sum can be 0. With finite domains one pass does both sides."""
    above, below, parts, domains = -constant, constant, [], store.domains
    for variable, a in terms.items():
        domain = domains[variable]
        low, high = domain[0], domain[-1] - 1
        above -= a * (low if a > 0 else high)
        below += a * (high if a > 0 else low)
        parts.append((variable, a, low, high, domain))
    if type(above) is not int or type(below) is not int:
        _keep_at_most_zero(store, terms, constant, 1)
        _keep_at_most_zero(store, terms, constant, -1)
        return
    # The sum may rise `above` its least value, and fall `below` its greatest, by so much.
    for variable, a, low, high, domain in parts:
        rise, fall = (above // a, below // a) if a > 0 else (below // -a, above // -a)
        if rise < high - low or fall < high - low:
            store.shrink(variable, domain, clamped(domain, high - fall, low + rise))


def _keep_supported(store: Store, terms: Terms, constant: int) -> None:
    """Make an equation in two variables arc consistent, by trying the smaller domain's values."""
    (x, a), (y, b) = sorted(terms.items(), key=lambda term: size(store.domains[term[0]]))
    solved = ((value, divmod(-constant - a * value, b)) for value in values(store.domains[x]))
    pairs = {v: w for v, (w, rest) in solved if not rest and contains(store.domains[y], w)}
    store.narrow(x, of_values(pairs))
    store.narrow(y, of_values(pairs.values()))


def _is_shift(terms: Terms) -> bool:
    return len(terms) == 2 and {1, -1}.issuperset(terms.values())


def _image(store: Store, source: Var, a: int, b: int, constant: int) -> Domain:
    """Return the values of Y that `a*source + b*Y + constant = 0` allows, if a and b are ±1."""
    domain = store.domain(source)
    return shifted(negated(domain) if a == b else domain, -b * constant)


def truth(store: Store, total: Sum, relation: Relation) -> bool | None:
    """Say whether `total RELATION 0` must hold or cannot. None if the domains do not tell."""
    terms, constant = total.current()
    if not terms:
        return relation.holds(constant)
    low, high = _range(store, terms, constant)
    if relation is Relation.AT_MOST:
        return True if high <= 0 else False if low > 0 else None
    if low > 0 or high < 0 or constant % gcd(*terms.values()):
        may_be_zero = False
    elif len(terms) == 1:
        [(variable, a)] = terms.items()
        may_be_zero = contains(store.domains[variable], -constant // a)
    elif _is_shift(terms):
        (x, a), (y, b) = terms.items()
        may_be_zero = bool(intersection(_image(store, x, a, b, constant), store.domains[y]))
    else:
        may_be_zero = True
    return None if may_be_zero else relation is Relation.UNEQUAL


class _Linear(Propagator):
    __slots__ = ("total",)
    relation: Relation

    def __init__(self, total: Sum) -> None:
        self.total, self.operands = total, tuple(total.terms)

    def is_entailed(self, store: Store) -> bool:
        return bool(truth(store, self.total, self.relation))


class Equation(_Linear):
    __slots__ = ()
    relation = Relation.EQUAL

    def run(self, store: Store) -> None:
        terms, constant = self.total.current()
        if len(terms) < 2:
            _decide(store, terms, constant, Relation.EQUAL)
        elif _is_shift(terms):
            (x, a), (y, b) = terms.items()
            store.narrow(y, _image(store, x, a, b, constant))
            store.narrow(x, _image(store, y, b, a, constant))
            store.rest(self)
        elif constant % gcd(*terms.values()):
            raise Wipeout
        elif len(terms) == 2 and min(size(store.domains[v]) for v in terms) <= MAX_TRIED:
            _keep_supported(store, terms, constant)
            store.rest(self)
        else:
            _keep_zero(store, terms, constant)


class Inequality(_Linear):
    __slots__ = ()
    relation = Relation.AT_MOST
    wakes_on = Change.BOUNDS

    def run(self, store: Store) -> None:
        terms, constant = self.total.current()
        if len(terms) < 2:
            store.retire(self)
            _decide(store, terms, constant, Relation.AT_MOST)
        else:
            _keep_at_most_zero(store, terms, constant, 1)
            store.rest(self)


class Disequation(_Linear):
    __slots__ = ()
    relation = Relation.UNEQUAL
    wakes_on = Change.VALUE

    def run(self, store: Store) -> None:
        terms, constant = self.total.current()
        if not (terms or constant):
            raise Wipeout(self.operands[-1])
        if len(terms) == 1:
            _decide(store, terms, constant, Relation.UNEQUAL)


class Apart(Propagator):
    """`X - Y` is none of some offsets. This is the commonest constraint of all."""

    __slots__ = ("offsets",)
    wakes_on = Change.VALUE

    def __init__(self, x: Var, y: Var, offsets: list[int]) -> None:
        self.operands, self.offsets = (x, y), offsets

    def run(self, store: Store) -> None:
        first, second = self.operands
        x, y = first.ref, second.ref
        if type(x) is Var or type(y) is Var:
            first, second = representative(first), representative(second)
            x, y = first.ref, second.ref
        if x is None:
            if y is None:
                if first is second and 0 in self.offsets:
                    raise Wipeout
                return
            target, value, sign = first, y, 1
        elif y is None:
            target, value, sign = second, x, -1
        elif x - y in self.offsets:
            raise Wipeout(second)
        else:
            return
        old = new = store.domains[target]
        for offset in self.offsets:
            if bisect_right(new, offset := value + sign * offset) % 2:  # `contains`, but quicker
                new = without(new, offset)
        if new is not old:
            store.shrink(target, old, new)

    def is_entailed(self, store: Store) -> bool:
        x, y = self.operands
        if type(x.ref) is int or type(y.ref) is int or deref(x) is deref(y):
            return True
        xs, ys = store.domain(x), store.domain(y)
        return not any(intersection(xs, shifted(ys, offset)) for offset in self.offsets)
