"""The atoms that bottom-up proof has derived, indexed for joins."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeAlias

from cilog.subjects.proofs.unification import Substitution
from cilog.terms.clause import Clause
from cilog.terms.frozen import Frozen, freeze
from cilog.terms.model import Term, Var, arguments_of
from cilog.terms.walk import identical

Row: TypeAlias = tuple[Frozen | None, ...]  # the ground key of each argument that has one


@dataclass(eq=False, slots=True)
class Consequence:
    """An atom, and how it was first derived. One with variables stands for all its instances."""

    atom: Term
    clause: Clause
    substitution: Substitution  # for the clause's variables
    premises: tuple[int, ...]  # the numbers of the atoms that its body matched
    row: Row
    size: int  # in symbols
    stratum: int  # from 1
    round: int  # from 1, counting on through the strata
    number: int = 0  # its place among all the consequences, from 0


def row_of(atom: Term) -> Row:
    return tuple(map(freeze, arguments_of(atom)))


class Relation:
    """The consequences of one predicate. Every list of them is in the order derived."""

    def __init__(self) -> None:
        self.rows: set[Row] = set()  # of the ground ones, those of the present round included
        self.general: list[Consequence] = []  # those with variables, likewise
        self._ground: list[Consequence] = []
        self._indexes: dict[tuple[int, ...], dict[Row, list[Consequence]]] = {}
        self._usable_general: list[Consequence] = []

    def note(self, found: Consequence) -> None:
        """Count an atom as known, though no body can use it until it is added."""
        if None in found.row:
            self.general.append(found)
        else:
            self.rows.add(found.row)

    def add(self, found: Consequence) -> None:
        if None in found.row:
            self._usable_general.append(found)
            return
        self._ground.append(found)
        for positions, index in self._indexes.items():
            index.setdefault(tuple([found.row[n] for n in positions]), []).append(found)

    def candidates(self, row: Row, numbers: range) -> tuple[list[Consequence], list[Consequence]]:
        """Return the ground atoms that agree with a row's keys, and all those with variables."""
        positions = tuple([n for n, key in enumerate(row) if key is not None])
        if (index := self._indexes.get(positions)) is None:
            index = self._indexes[positions] = {}
            for one in self._ground:
                index.setdefault(tuple([one.row[n] for n in positions]), []).append(one)
        agreeing = index.get(tuple([row[n] for n in positions]), [])
        return _among(agreeing, numbers), _among(self._usable_general, numbers)


_NUMBER = attrgetter("number")


def _among(found: Sequence[Consequence], numbers: range) -> list[Consequence]:
    if not found:
        return []
    start = bisect_left(found, numbers.start, key=_NUMBER)
    return list(found[start : bisect_left(found, numbers.stop, key=_NUMBER)])


def subsumes(general: Term, specific: Term) -> bool:
    """Say whether one term is an instance of another. Neither may hold a bound variable."""
    values: dict[Var, Term] = {}
    pairs = [(general, specific)]
    while pairs:
        pattern, term = pairs.pop()
        if type(pattern) is Var:
            if not identical(values.setdefault(pattern, term), term):
                return False
        elif type(pattern) is not type(term):
            return False
        elif type(pattern) in (tuple, list) and len(pattern) == len(term):
            pairs += zip(reversed(pattern), reversed(term), strict=True)
        elif type(pattern) in (tuple, list) or pattern != term:
            return False
    return True
