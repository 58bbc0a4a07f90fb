"""Walks over whole terms. Each keeps its own stack, so no term is too deep, and ends on a cycle."""

from collections.abc import Container, Hashable, Iterator
from itertools import islice
from typing import Any

from cilog.terms.cycles import FUEL, cycle_entries, refill, refill_pair
from cilog.terms.model import ATOMIC, Term, Var, deref, new_var

LONG_WALK = 64
MANY_PARTS = 10_000


def subterms(term: Term) -> Iterator[Term]:
    """Yield a term and all that is inside it, dereferenced, from left to right.

    Of a cyclic term it yields every part, some of them many times.
    """
    pending, fuel = [term], FUEL
    met: set[int] = set()
    while pending:
        part = pending.pop()
        if type(part) is Var:
            part = deref(part)
            if not (fuel := fuel - 1) and not (fuel := refill(term, part, met)):
                yield from _distinct_parts(term)
                return
        yield part
        if type(part) is tuple:
            pending += part[:0:-1]
        elif type(part) is list:
            pending += (part[1], part[0])


def _distinct_parts(term: Term) -> Iterator[Term]:
    """Yield a term's parts from left to right, going inside each structure only once."""
    pending = [term]
    met: set[int] = set()
    while pending:
        yield (part := deref(pending.pop()))
        if type(part) in (tuple, list) and id(part) not in met:
            met.add(id(part))
            pending += part[:0:-1] if type(part) is tuple else reversed(part)


def is_larger(term: Term, parts: int) -> bool:
    """Say whether a term has more than so many parts, in a time that depends only on those."""
    return next(islice(subterms(term), parts, None), None) is not None


def occurrences(term: Term) -> list[Var]:
    """Return the unbound variables of a term from left to right, with repeats."""
    return [part for part in subterms(term) if type(part) is Var]


def variables(term: Term) -> list[Var]:
    """Return the unbound variables of a term, each once, in order of first appearance."""
    return list(dict.fromkeys(occurrences(term)))


def is_ground(term: Term) -> bool:
    """Say whether a term has no unbound variable."""
    # A flat compound or a flat list is the usual case.
    if type(term) is tuple and ATOMIC.issuperset(map(type, term)):
        return True
    while type(term) is list and type(term[0]) in ATOMIC:
        term = term[1]
    return type(term) in ATOMIC or not unbound_in(term)[0]


def unbound_in(term: Term, ground: Container[int] = ()) -> tuple[list[Var], bool]:
    """Return a term's unbound variables, in any order, and whether the walk was a long one.

    It skips the structures whose `id` is in `ground`.
    """
    found, cells = [], 0
    seen: set[int] = set()
    # The loop runs over a list that it extends, which is the cheapest queue that Python has.
    parts = [term]
    for part in parts:
        kind = type(part)
        if kind is Var:
            if part.ref is None:
                found.append(part)
            else:
                parts.append(part.ref)
        elif (kind is list or kind is tuple) and not (ground and id(part) in ground):
            if len(parts) > MANY_PARTS:
                # A term that shares its parts can be exponentially larger than its memory.
                if id(part) in seen:
                    continue
                seen.add(id(part))
            while type(part) is list and not (ground and id(part) in ground):
                item, part = part
                cells += 1
                if type(item) not in ATOMIC:
                    parts.append(item)
            if kind is list:
                parts.append(part)
            elif not ATOMIC.issuperset(map(type, part)):
                parts += part
    return found, cells + len(parts) > LONG_WALK


def renamed(variable: Var) -> Var:
    """Return a new variable that is written like this one."""
    fresh = Var()
    fresh.ref = None
    if hasattr(variable, "name"):
        fresh.name = variable.name
    if hasattr(variable, "local"):
        fresh.local = True
    return fresh


def copy(term: Term, renaming: dict[Var, Term] | None = None) -> Term:
    """Return a term that no later binding or backtracking changes.

    An unbound variable becomes its entry in `renaming`, which gains a new variable if it has none.
    """
    if renaming is None:
        renaming = {}
    stack: list[Any] = []
    parts, copied, in_list = iter((term,)), [], False
    fuel = FUEL
    met: set[int] = set()
    while True:
        for part in parts:
            if type(part) is Var:
                part = deref(part)
                if type(part) is Var:
                    if part not in renaming:
                        renaming[part] = renamed(part)
                    copied.append(renaming[part])
                    continue
                if not (fuel := fuel - 1) and not (fuel := refill(term, part, met)):
                    return _copy_graph(term, renaming)
            if type(part) is tuple or type(part) is list:
                stack.append((parts, copied, in_list))
                in_list = type(part) is list
                parts, copied = iter(_items_and_tail(part) if in_list else part), []
                break
            copied.append(part)
        else:
            if not stack:
                return copied[0]
            whole: Term = copied.pop() if in_list else tuple(copied)
            if in_list:
                for item in reversed(copied):
                    whole = [item, whole]
            parts, copied, in_list = stack.pop()
            copied.append(whole)


def _copy_graph(term: Term, renaming: dict[Var, Term]) -> Term:
    for variable in variables(term):
        if variable not in renaming:
            renaming[variable] = renamed(variable)
    return deref(_linked(term, renaming)[id(deref(term))])


def _linked(term: Term, renaming: dict[Var, Term]) -> dict[int, Var]:
    """Copy a cyclic term. Return, by each structure's `id`, a variable bound to its copy."""
    structures = {id(part): part for part in _distinct_parts(term) if type(part) in (tuple, list)}
    links = {number: new_var() for number in structures}
    for number, structure in structures.items():
        links[number].ref = type(structure)(
            renaming.get(part, part) if type(part) is Var else links.get(id(part), part)
            for part in map(deref, structure)
        )
    return links


def unrolled(term: Term) -> tuple[Term, list[Term]]:
    """Return a cyclic term with a new variable in each cycle, and the equations that close them."""
    links, equations = _linked(term, {}), []
    for number in dict.fromkeys(map(id, cycle_entries(term))):
        equations.append(("=", links[number], links[number].ref))
        links[number].ref = None
    return deref(links[id(deref(term))]), equations


def _items_and_tail(cell: Term) -> list[Term]:
    parts = []
    while type(cell) is list:
        parts.append(cell[0])
        cell = cell[1]
    parts.append(cell)
    return parts


def substitute(term: Term, values: dict[Var, Term]) -> Term:
    """Return a copy with these variables replaced, and every other variable kept."""
    return copy(term, {variable: variable for variable in variables(term)} | values)


def variant_key(term: Term) -> tuple[Hashable, ...]:
    """Return a flat key that two terms share exactly when they differ only by renaming.

    Cyclic terms share one only if they are also laid out alike in memory.
    """
    key: list[Hashable] = []
    numbers: dict[Var, int] = {}
    parts, fuel = [term], FUEL
    met: set[int] = set()
    for part in parts:
        if type(part) is Var:
            part = deref(part)
            if not (fuel := fuel - 1) and not (fuel := refill(term, part, met)):
                return _graph_key(term)
        kind = type(part)
        if kind is list:
            key.append(None)
            parts += part
        elif kind is tuple:
            key.append((len(part),))
            parts += part
        elif kind is Var:
            key.append((-numbers.setdefault(part, len(numbers)),))
        else:
            key.append(part)
    return tuple(key)


def _graph_key(term: Term) -> tuple[Hashable, ...]:
    numbers: dict[int, int] = {}
    key: list[Hashable] = []
    for part in _distinct_parts(term):
        if type(part) in (tuple, list, Var):
            shape = (part[0], len(part)) if type(part) is tuple else type(part) is list
            part = (numbers.setdefault(id(part), len(numbers)), shape)
        key.append(part)
    return tuple(key)


def identical(left: Term, right: Term) -> bool:
    """Say whether two terms are the same now, with no binding needed."""
    pairs, fuel = [(left, right)], FUEL
    met: set[Any] = set()
    while pairs:
        left, right = pairs.pop()
        if type(left) is Var or type(right) is Var:
            left, right = deref(left), deref(right)
        if left is right:
            continue
        if type(left) is not type(right):
            return False
        if type(left) is tuple or type(left) is list:
            if len(left) != len(right):
                return False
            if (fuel := fuel - 1) >= 0 or (fuel := refill_pair(left, right, met)) >= 0:
                pairs += zip(left, right)  # noqa: B905 (`strict` is slow)
        elif left != right:
            return False
    return True
