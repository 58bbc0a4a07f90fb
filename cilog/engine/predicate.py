"""The clauses of one predicate, indexed on any argument."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from heapq import merge
from itertools import islice

from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import Key, Term, Var, deref
from cilog.terms.walk import subterms

FEW_CLAUSES = 4
MANY_CLAUSES = 8  # enough to look inside a structure for
DEEP_KEY_PARTS = 40


def index_key(term: Term) -> Hashable:
    """Return what a dereferenced non-variable must share with any term that it unifies with."""
    if type(term) is tuple:
        return (term[0], len(term))
    return list if type(term) is list else term


def outer_key(term: Term) -> Hashable:
    """Return a dereferenced term's `index_key`, or None for a variable."""
    return None if type(term) is Var else index_key(term)


def deep_key(term: Term) -> Hashable:
    """Return the `index_key` of each of a term's first few parts, or None if one is a variable."""
    keys = tuple(map(outer_key, islice(subterms(term), DEEP_KEY_PARTS)))
    return None if None in keys else keys


class ArgumentIndex:
    """The clauses that could match each value of one argument, in their order."""

    def __init__(
        self, position: int, key: Callable[[Term], Hashable], clauses: Iterable[Clause]
    ) -> None:
        self.position = position
        self.keyed: dict[Hashable, list[Clause]] = {}
        self.open: list[Clause] = []  # those with no key here, which may match every value
        self._key = key
        self._order: dict[Clause, int] = {}
        for clause in clauses:
            self.add(clause)

    def add(self, clause: Clause) -> None:
        key = self._key(clause.head[self.position + 1])
        self._order[clause] = len(self._order)
        (self.open if key is None else self.keyed.setdefault(key, [])).append(clause)

    def matching(self, value: Term, best: Sequence[Clause]) -> Sequence[Clause]:
        """Return the clauses that could match a value, unless they are no fewer than `best`."""
        if not self.keyed or (key := self._key(value)) is None:
            return best
        keyed = self.keyed.get(key, ())
        if len(keyed) + len(self.open) >= len(best):
            return best
        if not self.open or not keyed:
            return keyed or self.open or ()
        return list(merge(keyed, self.open, key=self._order.__getitem__))


class Predicate:
    """Clauses in the order given. Lists only grow, so a running query can hold on to one."""

    def __init__(self, key: Key, clauses: Iterable[Clause] = (), in_library: bool = False) -> None:
        self.key = key
        self.clauses = list(clauses)
        self.declarations: list[Declaration] = []
        # Library clauses cost no depth, and call the library's definitions, never the user's.
        self.in_library = in_library
        self._indexes: dict[tuple[int, object], ArgumentIndex] = {}

    def add(self, clause: Clause) -> None:
        self.clauses.append(clause)
        for index in self._indexes.values():
            index.add(clause)

    def index(self, position: int, key: Callable[[Term], Hashable] = outer_key) -> ArgumentIndex:
        """Return an index of an argument, which is built on first use."""
        if (position, key) not in self._indexes:
            self._indexes[position, key] = ArgumentIndex(position, key, self.clauses)
        return self._indexes[position, key]

    def candidates(self, arguments: Iterable[Term]) -> Sequence[Clause]:
        """Return clauses, in order, among which are all that match. None stands for any value."""
        best: Sequence[Clause] = self.clauses
        for position, argument in enumerate(arguments):
            if len(best) <= FEW_CLAUSES:
                break
            argument = deref(argument)
            if argument is not None and type(argument) is not Var:
                best = self.index(position).matching(argument, best)
                if type(argument) in (tuple, list) and len(best) > MANY_CLAUSES:
                    best = self.index(position, deep_key).matching(argument, best)
        return best
