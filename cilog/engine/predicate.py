"""One predicate: its clauses, their indexes, and the code that was made from them.

A call sees the clauses that there were when it began, whatever is added or removed while it runs.
This is Lindholm and O'Keefe's logical update view. Adding a clause at either end, and removing
one, take constant time.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from heapq import merge
from itertools import chain, islice
from typing import Any, TypeAlias

from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import Key, Term, Var, deref
from cilog.terms.unify import unifiable
from cilog.terms.walk import subterms

FEW_CLAUSES = 4  # too few to be worth an index
MANY_CLAUSES = 8  # enough to look inside a structure for
DEEP_KEY_PARTS = 40
MAX_TUPLE = 16  # clauses that are copied at each change, rather than kept in a ClauseList
# Past these, compiled code looks the clauses up, and so stays valid when they change.
MAX_INLINE_CLAUSES = 48
MAX_INLINE_ROWS = 6


class ClauseList:
    """A sequence whose iterators are snapshots. A removed clause stays behind as a tombstone."""

    def __init__(self, clauses: Iterable[Clause]) -> None:
        self._fill(list(clauses))

    def _fill(self, clauses: list[Clause]) -> None:
        # Nothing that an iterator holds is overwritten: these only grow, or are replaced.
        self._front: Any = None  # a linked list of the clauses that were put first
        self._back = clauses
        self._start = 0  # of `_back`, past its leading tombstones
        self._dead: dict[Clause, int] = {}  # the generation at which each was removed
        self._size = len(clauses)

    def __len__(self) -> int:
        return self._size

    def __contains__(self, clause: object) -> bool:
        return any(clause is other for other in self)

    def __iter__(self) -> Iterator[Clause]:
        if not self._dead and not self._front:
            return islice(self._back, self._size)
        back = map(self._back.__getitem__, range(self._start, len(self._back)))
        dead, now = self._dead, len(self._dead)
        return (one for one in chain(_linked(self._front), back) if dead.get(one, now) >= now)

    def add(self, clause: Clause, first: bool) -> None:
        if first:
            self._front = (clause, self._front)
        else:
            self._back.append(clause)
        self._size += 1

    def remove(self, clause: Clause) -> None:
        dead = self._dead
        dead[clause] = len(dead)
        self._size -= 1
        if len(dead) > self._size + MAX_TUPLE:
            self._fill(list(self))
            return
        # A stack or a queue of facts then never walks over its tombstones.
        while self._front and self._front[0] in dead:
            self._front = self._front[1]
        while self._start < len(self._back) and self._back[self._start] in dead:
            self._start += 1


def _linked(cell: Any) -> Iterator[Clause]:
    while cell:
        clause, cell = cell
        yield clause


Clauses: TypeAlias = tuple[Clause, ...] | ClauseList


def _added(clauses: Clauses, clause: Clause, first: bool) -> Clauses:
    if isinstance(clauses, tuple):
        if len(clauses) < MAX_TUPLE:
            return (clause, *clauses) if first else (*clauses, clause)
        clauses = ClauseList(clauses)
    clauses.add(clause, first)
    return clauses


def _removed(clauses: Clauses, clause: Clause) -> Clauses:
    if isinstance(clauses, tuple):
        place = clauses.index(clause)
        return clauses[:place] + clauses[place + 1 :]
    clauses.remove(clause)
    return clauses


def index_key(term: Term) -> Hashable:
    """Return what a dereferenced term shares with any that it unifies with; None for a variable."""
    if type(term) is tuple:
        return (term[0], len(term))
    return list if type(term) is list else None if type(term) is Var else term


def deep_key(term: Term) -> Hashable:
    """Return the `index_key` of each of a term's first few parts, or None if one is a variable."""
    keys = tuple(map(index_key, islice(subterms(term), DEEP_KEY_PARTS)))
    return None if None in keys else keys


class Index:
    """The clauses by the key of one argument. Those under None may match any value."""

    def __init__(self, position: int, key: Callable[[Term], Hashable]) -> None:
        self.position = position
        self.key = key
        self.buckets: dict[Hashable, Clauses] = {}

    def add(self, clause: Clause, first: bool = False) -> None:
        key = self.key(clause.head[self.position + 1])
        bucket = self.buckets.get(key)
        self.buckets[key] = _added(bucket, clause, first) if bucket else (clause,)

    def remove(self, clause: Clause) -> None:
        bucket = self.buckets[key := self.key(clause.head[self.position + 1])]
        if len(bucket) > 1:
            self.buckets[key] = _removed(bucket, clause)
        else:
            del self.buckets[key]


class Predicate:
    """The clauses and declarations of one name and arity. Only its Database changes them."""

    def __init__(self, key: Key, ranks: dict[Any, int], in_library: bool = False) -> None:
        self.key = key
        # Library clauses cost no depth, and call the library's definitions, never the user's.
        self.in_library = in_library
        self.clauses: Clauses = ()
        self.declarations: list[Declaration] = []
        self.is_dynamic = False  # a program may change its clauses as it runs
        self.has_handlers = False  # its other declarations change how its goals are proved
        self.is_copied = False  # its code holds its rows, so even a table must then be reset
        self.bodies: dict[Clause, Any] = {}  # goal trees, which `goals.body_of` builds
        self.code: Any = None  # the Module that the compiler made
        self.reads = 0  # by clause/2, since the last change
        self.quoted: dict[Any, Any] = {}  # the code for those, by mode
        self._ranks = ranks  # gives the order of the clauses
        self._indexes: dict[tuple[int, object], Index] = {}

    @property
    def is_table(self) -> bool:
        """Whether the clauses are better looked up in an index than compiled together."""
        count = len(self.clauses)
        if count > MAX_INLINE_CLAUSES or self.is_dynamic:
            return True
        return count > MAX_INLINE_ROWS and all(clause.is_row for clause in self.clauses)

    def is_declared(self, kind: str, goal: Term) -> bool:
        """Say whether a declaration of this kind covers a goal."""
        return any(d.kind == kind and unifiable(d.pattern, goal) for d in self.declarations)

    def add(self, clause: Clause, first: bool = False) -> None:
        self.clauses = _added(self.clauses, clause, first)
        if self.reads:
            self.reads, self.quoted = 0, {}
        for index in self._indexes.values():
            index.add(clause, first)

    def remove(self, clause: Clause) -> None:
        self.clauses = _removed(self.clauses, clause)
        self.bodies.pop(clause, None)
        if self.reads:
            self.reads, self.quoted = 0, {}
        for index in self._indexes.values():
            index.remove(clause)

    def fill(self, clauses: list[Clause]) -> None:
        """Replace all the clauses."""
        self.clauses = ClauseList(clauses) if len(clauses) > MAX_TUPLE else tuple(clauses)
        self._indexes, self.reads, self.quoted = {}, 0, {}

    def reset(self) -> None:
        """Forget all that was worked out from these clauses, or from those that they call."""
        code, self.code, self.bodies, self.is_copied = self.code, None, {}, False
        if code:
            code.unlink()

    def index(self, position: int, key: Callable[[Term], Hashable] = index_key) -> Index:
        """Return an index of an argument, which is built on first use."""
        index = self._indexes.get((position, key))
        if index is None:
            index = Index(position, key)
            for clause in self.clauses:
                index.add(clause)
            self._indexes[position, key] = index
        return index

    def candidates(
        self, arguments: Iterable[Term], enough: int = FEW_CLAUSES
    ) -> Collection[Clause]:
        """Return clauses, in order, among which are all that match. None stands for any value."""
        best: Collection[Clause] = self.clauses
        if len(best) <= enough:
            return best
        for position, argument in enumerate(arguments):
            if argument is None or (
                type(argument) is Var and type(argument := deref(argument)) is Var
            ):
                continue
            index = self._indexes.get((position, index_key)) or self.index(position)
            if (
                None not in index.buckets
                and len(keyed := index.buckets.get(index_key(argument), ())) <= enough
            ):
                return keyed
            best = self._narrowed(best, index, argument)
            if type(argument) in (tuple, list) and len(best) > MANY_CLAUSES:
                best = self._narrowed(best, self.index(position, deep_key), argument)
            if len(best) <= enough:
                break
        return best

    def _narrowed(self, best: Collection[Clause], index: Index, value: Term) -> Collection[Clause]:
        unkeyed = index.buckets.get(None, ())
        if len(unkeyed) >= len(best) or (key := index.key(value)) is None:
            return best
        keyed = index.buckets.get(key, ())
        if len(keyed) + len(unkeyed) >= len(best):
            return best
        if keyed and unkeyed:
            return list(merge(keyed, unkeyed, key=self._ranks.__getitem__))
        return keyed or unkeyed
