"""The clauses of one predicate, indexed on any argument."""

from collections.abc import Hashable, Iterable, Sequence
from heapq import merge

from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import Key, Term, Var, deref

FEW_CLAUSES = 4


def index_key(term: Term) -> Hashable:
    """Return what a dereferenced non-variable must share with any term that it unifies with."""
    if type(term) is tuple:
        return (term[0], len(term))
    return list if type(term) is list else term


class ArgumentIndex:
    """The clauses that could match each value of one argument, in their order."""

    def __init__(self, position: int, clauses: Iterable[Clause]) -> None:
        self.position = position
        self.keyed: dict[Hashable, list[Clause]] = {}
        self.open: list[Clause] = []  # those with a variable here, which match every value
        self._order: dict[Clause, int] = {}
        for clause in clauses:
            self.add(clause)

    def add(self, clause: Clause) -> None:
        argument = clause.head[self.position + 1]
        self._order[clause] = len(self._order)
        if type(argument) is Var:
            self.open.append(clause)
        else:
            self.keyed.setdefault(index_key(argument), []).append(clause)

    def matching(self, value: Term) -> Sequence[Clause]:
        keyed = self.keyed.get(index_key(value), ())
        if not self.open:
            return keyed
        if not keyed:
            return self.open
        return list(merge(keyed, self.open, key=self._order.__getitem__))


class Predicate:
    """Clauses in the order given. Lists only grow, so a running query can hold on to one."""

    def __init__(self, key: Key, clauses: Iterable[Clause] = (), in_library: bool = False) -> None:
        self.key = key
        self.clauses = list(clauses)
        self.declarations: list[Declaration] = []
        # Library clauses cost no depth, and call the library's definitions, never the user's.
        self.in_library = in_library
        self._indexes: dict[int, ArgumentIndex] = {}

    def add(self, clause: Clause) -> None:
        self.clauses.append(clause)
        for index in self._indexes.values():
            index.add(clause)

    def index(self, position: int) -> ArgumentIndex:
        """Return the index of an argument, which is built on first use."""
        if position not in self._indexes:
            self._indexes[position] = ArgumentIndex(position, self.clauses)
        return self._indexes[position]

    def candidates(self, arguments: Iterable[Term]) -> Sequence[Clause]:
        """Return clauses, in order, among which are all that match. None stands for any value."""
        best: Sequence[Clause] = self.clauses
        for position, argument in enumerate(arguments):
            if len(best) <= FEW_CLAUSES:
                break
            argument = deref(argument)
            if argument is not None and type(argument) is not Var:
                matching = self.index(position).matching(argument)
                if len(matching) < len(best):
                    best = matching
        return best
