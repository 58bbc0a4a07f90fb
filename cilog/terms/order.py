"""The standard order of terms: variables, numbers, strings, atoms, then compound terms.

Numbers go by value, with a float before an equal integer. Compound terms go by arity, then name,
then arguments. Variables go in the order in which they were first compared.
"""

import math
from collections.abc import Sequence
from functools import cmp_to_key
from itertools import count
from typing import Any

from cilog.terms.cycles import FUEL, is_cyclic, refill_pair
from cilog.terms.model import ATOMIC, CONS, Float, Term, Text, Var, deref
from cilog.terms.walk import subterms

VARIABLE, NUMBER, STRING, ATOM, COMPOUND = range(5)
MAX_COLUMN_DEPTH = 2  # down to which terms of one functor are keyed an argument at a time

# Only the order of two serials is ever used, so one query cannot affect another through this.
_serials = count()


def _rank(term: Term) -> tuple[Any, ...]:
    """Return the place of a dereferenced term, leaving its arguments aside."""
    kind = type(term)
    if kind is int:
        return (NUMBER, term, 1)
    if kind is str:
        return (ATOM, term)
    if kind is tuple:
        return (COMPOUND, len(term) - 1, term[0])
    if kind is list:
        return (COMPOUND, 2, CONS)
    if kind is Float:
        return (NUMBER, -math.inf, -1) if math.isnan(term.value) else (NUMBER, term.value, 0)
    if kind is Text:
        return (STRING, term.value)
    return (VARIABLE, serial_of(term))


def serial_of(variable: Var) -> int:
    """Return a variable's place in the order, which is fixed when it is first asked for."""
    if not hasattr(variable, "serial"):
        variable.serial = next(_serials)
    return variable.serial


def compare(left: Term, right: Term) -> int:
    """Return -1, 0 or 1 as the left term is before, identical to or after the right."""
    if type(left) is type(right) and type(left) in ATOMIC:
        return 1 if left > right else -1 if left < right else 0
    pending, fuel = [(left, right)], FUEL
    met: set[Any] = set()
    while pending:
        left, right = pending.pop()
        if type(left) is Var or type(right) is Var:
            left, right = deref(left), deref(right)
        if left is right:
            continue
        first, second = _rank(left), _rank(right)
        if first != second:
            return -1 if first < second else 1
        if (fuel := fuel - 1) < 0 and (fuel := refill_pair(left, right, met)) < 0:
            continue
        if type(left) is tuple:
            pending += zip(left[:0:-1], right[:0:-1], strict=True)
        elif type(left) is list:
            pending += ((left[1], right[1]), (left[0], right[0]))
    return 0


def _plain_keys(terms: Sequence[Term], depth: int) -> Sequence[Any] | None:
    """Return keys for terms of one shape, whose leaves Python can compare, as in Key-Value."""
    kinds = set(map(type, terms))
    if kinds in ({int}, {str}):
        return terms
    if not depth or kinds != {tuple} or len({(term[0], len(term)) for term in terms}) > 1:
        return None
    _, *columns = zip(*terms, strict=True)
    keys: list[Any] = [_plain_keys(list(map(deref, column)), depth - 1) for column in columns]
    return None if None in keys else list(zip(*keys, strict=True))


def _ranks(term: Term) -> list[Any]:
    """Return the ranks of a term's parts, end to end."""
    key: list[Any] = []
    for part in subterms(term):
        key += (ATOM, part) if type(part) is str else _rank(part)
    return key


def sort_keys(terms: Sequence[Term]) -> Sequence[Any]:
    """Return small values that Python orders as the standard order does some dereferenced terms."""
    if plain := _plain_keys(terms, MAX_COLUMN_DEPTH):
        return plain
    if all(type(term) is Var for term in terms):
        return list(map(serial_of, terms))
    # A rank gives the arity, so two keys stay in step up to their first difference.
    keys = list(map(_ranks, terms))
    if any(len(key) > FUEL and is_cyclic(term) for key, term in zip(keys, terms, strict=True)):
        return list(map(cmp_to_key(compare), terms))
    return keys


def sort_terms(
    items: Sequence[Term],
    by: Sequence[Term] | None = None,
    *,
    descending: bool = False,
    unique: bool = False,
) -> list[Term]:
    """Sort stably by the matching terms of `by`; `unique` keeps only the first of equals."""
    if len(items) < 2:
        return list(items)
    keys = sort_keys(items if by is None else by)
    if keys is items:
        return sorted(set(items) if unique else items, reverse=descending)
    places = sorted(range(len(items)), key=keys.__getitem__, reverse=descending)
    if unique:
        places = [p for i, p in enumerate(places) if i == 0 or keys[p] != keys[places[i - 1]]]
    return [items[place] for place in places]
