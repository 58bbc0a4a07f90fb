"""Propagators for the global constraints."""

from collections.abc import Sequence

from cilog.subjects.csp.fd.changes import Change, Operand, Wipeout
from cilog.subjects.csp.fd.domains import (
    complement,
    contains,
    intersection,
    of_values,
    size,
    union,
    values,
    without,
)
from cilog.subjects.csp.fd.store import Propagator, Store
from cilog.subjects.csp.network import by_matching
from cilog.terms.model import Var, deref


class Excludes(Propagator):
    """Once one operand has a value, no other may have it: forward checking for all-different."""

    __slots__ = ("index",)
    wakes_on = Change.VALUE

    def __init__(self, operands: Sequence[Operand], index: int) -> None:
        self.operands, self.index = operands, index

    def run(self, store: Store) -> None:
        own = deref(self.operands[self.index])
        if type(own) is not int:
            if sum(deref(operand) is own for operand in self.operands) > 1:
                raise Wipeout
            return
        domains = store.domains
        for index, other in enumerate(self.operands):
            value = other.ref if type(other) is Var else other
            if value is None:
                if (new := without(old := domains[other], own)) is not old:
                    store.shrink(other, old, new)
            elif (value == own or type(value) is Var) and index != self.index:
                store.exclude(other, own)

    def is_entailed(self, store: Store) -> bool:
        if type(own := deref(self.operands[self.index])) is int:
            return True
        others = [*self.operands[: self.index], *self.operands[self.index + 1 :]]
        return not any(intersection(store.domain(own), store.domain(other)) for other in others)


class Matching(Propagator):
    """Arc consistency for all-different, by Régin's matching. `Excludes` handles bound operands."""

    __slots__ = ()
    is_costly = True

    def __init__(self, operands: Sequence[Operand]) -> None:
        self.operands = operands

    def run(self, store: Store) -> None:
        unbound = [operand for operand in map(deref, self.operands) if type(operand) is Var]
        # A variable with as many values as there are variables can always be matched last.
        scarce = [v for v in unbound if size(store.domains[v]) < len(unbound)]
        if len(scarce) < 2:
            return
        bits: dict[int, int] = {}
        before = [
            sum([bits.setdefault(value, 1 << len(bits)) for value in values(store.domains[v])])
            for v in scarce
        ]
        # One more variable, with any value or one of its own, learns which values can be spared.
        after = by_matching([*before, (2 << len(bits)) - 1])
        if after is None:
            raise Wipeout
        kept = dict(zip(scarce, after, strict=False))
        lost = {variable: old & ~kept[variable] for variable, old in zip(scarce, before)}  # noqa: B905
        needed = ((1 << len(bits)) - 1) & ~after[-1]
        for variable in unbound:
            if gone := lost.get(variable, needed):
                for value, bit in bits.items():
                    if gone & bit:
                        store.exclude(variable, value)
        store.rest(self)

    def is_entailed(self, store: Store) -> bool:
        return True  # the constraint stands for as long as one of its `Excludes` does


class Element(Propagator):
    """The operand at a position, counted from 1, equals a result. It is kept arc consistent."""

    __slots__ = ()

    def __init__(self, position: Operand, items: Sequence[Operand], result: Operand) -> None:
        self.operands = (position, *items, result)

    def run(self, store: Store) -> None:
        operands = [*map(deref, self.operands)]
        position, result = operands[0], operands[-1]
        store.clamp(position, 1, len(operands) - 2)
        supports = {}
        for place in values(store.domain(position)):
            common = intersection(store.domain(operands[place]), store.domain(result))
            if type(position) is Var and position in (operands[place], result):
                common = intersection(common, (place, place + 1))
            if common:
                supports[place] = common
        store.narrow(position, of_values(supports))
        store.narrow(result, union(supports.values()))
        if type(position := deref(position)) is int:
            store.retire(self)
            store.equate(operands[position], result)

    def is_entailed(self, store: Store) -> bool:
        operands = [*map(deref, self.operands)]
        chosen = (operands[place] for place in values(store.domain(operands[0])))
        return all(item == operands[-1] for item in chosen)


class Table(Propagator):
    """The operands are one of some rows. Simple tabular reduction keeps it arc consistent."""

    __slots__ = ("rows",)

    def __init__(self, operands: Sequence[Operand], rows: Sequence[tuple[int, ...]]) -> None:
        self.operands = operands
        self.rows = {None: rows}  # those that are still possible, in a dict for `assign`

    def run(self, store: Store) -> None:
        operands, rows = [*map(deref, self.operands)], self.rows[None]
        for column, operand in enumerate(operands):
            domain, first = store.domain(operand), operands.index(operand)
            rows = [r for r in rows if contains(domain, r[column]) and r[column] == r[first]]
        if len(rows) < len(self.rows[None]):
            store.bindings.assign(self.rows, None, rows)
        if not rows and Var not in map(type, operands):
            raise Wipeout
        for column, operand in enumerate(operands):
            if type(operand) is Var:
                store.narrow(operand, of_values(row[column] for row in rows))

    def is_entailed(self, store: Store) -> bool:
        return len({o for o in map(deref, self.operands) if type(o) is Var}) < 2


class Occurrences(Propagator):
    """A count says how many operands have one value."""

    __slots__ = ("value",)

    def __init__(self, items: Sequence[Operand], value: int, count: Operand) -> None:
        self.operands, self.value = (count, *items), value

    def run(self, store: Store) -> None:
        count, *items = map(deref, self.operands)
        value, certain = self.value, items.count(self.value)
        possible = [i for i in items if type(i) is Var and contains(store.domains[i], value)]
        store.clamp(count, certain, certain + len(possible))
        if type(count := deref(count)) is int and count in (certain, certain + len(possible)):
            only = (value, value + 1)
            store.retire(self)
            for item in possible:
                store.narrow(item, complement(only) if count == certain else only)


class NoSubtour(Propagator):
    """The operands give each node's successor, and no cycle leaves a node out."""

    __slots__ = ()
    is_costly = True  # so all-different has made the known successors distinct

    def __init__(self, operands: Sequence[Operand]) -> None:
        self.operands = operands

    def run(self, store: Store) -> None:
        successors = dict(enumerate(map(deref, self.operands), 1))
        starts = successors.keys() - successors.values()
        unvisited = set(successors)
        # With no path, the known successors form cycles, and the one through node 1 must be whole.
        for start in sorted(starts) or [*successors][:1]:
            node, length = start, 0
            while node in unvisited:
                unvisited.remove(node)
                node, length = successors[node], length + 1
            if length < len(successors):
                store.exclude(node, start)
        if unvisited:
            raise Wipeout
