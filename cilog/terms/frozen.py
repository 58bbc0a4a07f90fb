"""Ground keys: ground terms as flat Python values, safe to hash and compare at any depth.

A constant is its own key, and so is a compound whose arguments are all constants.
Anything else is a tuple of its parts in prefix order. There `Opening(n)` begins a compound of
n parts, the name included, and `Opening(-n)` a list of n items and then its tail.
"""

from collections.abc import Hashable
from functools import cache
from typing import Any, TypeAlias

from cilog.terms.cycles import FUEL, refill
from cilog.terms.model import Float, Term, Text, Var, deref

Frozen: TypeAlias = Hashable

CONSTANTS = frozenset((str, int, Float, Text))


class Opening:
    """The start of a structure in a key. There is one for each size, so they compare quickly."""

    def __init__(self, size: int) -> None:
        self.size = size


_OPENINGS: dict[int, Opening] = {}


@cache
def opening(size: int) -> Opening:
    """Return the one opening of a size."""
    return _OPENINGS.setdefault(size, Opening(size))  # even if two threads miss the cache


def freeze(term: Term) -> Frozen | None:
    """Return a term's ground key, or None if it has an unbound variable or is cyclic."""
    if type(term) is Var:
        term = deref(term)
    if type(term) is tuple:
        if CONSTANTS.issuperset(map(type, term)):
            return term
    elif type(term) is list:  # most often of constants, as a board is
        items: list[Any] = [0]
        rest: Term = term
        while type(rest) is list:
            item, rest = rest
            items.append(item)
        if type(rest) is str and CONSTANTS.issuperset(map(type, items)):
            items[0] = opening(1 - len(items))
            items.append(rest)
            return tuple(items)
    else:
        return None if type(term) is Var else term
    return _freeze_nested(term)


def _freeze_nested(term: Term) -> Frozen | None:
    parts: list[Any] = []
    pending: list[Term] = [term]
    fuel = FUEL
    met: set[int] = set()
    while pending:
        part = pending.pop()
        if type(part) is Var:
            if type(part := deref(part)) is Var:
                return None
            if not (fuel := fuel - 1) and not (fuel := refill(term, part, met)):
                return None
        if type(part) is list:
            inside = []
            while type(part) is list:
                inside.append(part[0])
                if type(part := part[1]) is Var:
                    part = deref(part)
                    if not (fuel := fuel - 1) and not (fuel := refill(term, part, met)):
                        return None
            parts.append(opening(-len(inside)))
            inside.append(part)
        elif type(part) is tuple:
            parts.append(opening(len(part)))
            inside = list(part)
        else:
            parts.append(part)
            continue
        if CONSTANTS.issuperset(map(type, inside)):
            parts += inside
        else:
            pending += reversed(inside)
    # A compound whose arguments were bound variables may turn out to be flat after all.
    if type(term) is tuple and len(parts) == len(term) + 1:
        flat = tuple(parts[1:])
        if CONSTANTS.issuperset(map(type, flat)):
            return flat
    return tuple(parts)


def is_flat(frozen: Any) -> bool:
    """Say whether a ground key is its own term."""
    return type(frozen) is not tuple or type(frozen[0]) is str


def thaw(frozen: Any) -> Term:
    """Return the term that a ground key stands for."""
    if type(frozen) is not tuple or type(frozen[0]) is str:
        return frozen
    if len(frozen) == 2 - frozen[0].size:  # a list of constants
        term = frozen[-1]
        for item in frozen[-2:0:-1]:
            term = [item, term]
        return term
    stack: list[Term] = []
    for part in reversed(frozen):
        if type(part) is not Opening:
            stack.append(part)
        elif (size := part.size) > 0:
            stack[-size:] = [tuple(stack[: -size - 1 : -1])]
        else:
            term, *items = stack[size - 1 :]
            for item in items:
                term = [item, term]
            stack[size - 1 :] = [term]
    return stack[0]
