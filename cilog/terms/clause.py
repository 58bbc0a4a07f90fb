"""Clauses and declarations, as the knowledge base stores them."""

from collections import Counter
from enum import Enum
from typing import NamedTuple

from cilog.errors import Position, Source
from cilog.terms.model import Key, Term, Var, conjunction, has_functor, key_of, name_of, operands
from cilog.terms.walk import is_ground, occurrences, subterms


class Language(Enum):
    """The language in which a clause or a query is written, and whose meaning it has."""

    CILOG = "cilog"
    PROLOG = "prolog"


class Origin(NamedTuple):
    """Who gave a clause: a file (None for the prompt), and the part of it, if it has parts."""

    file: str | None = None
    part: str | None = None


TOLD = Origin()


class Clause:
    """`head <- body`. Its variables are never bound: engines work on renamings of them."""

    __slots__ = ("body", "head", "is_row", "language", "offset", "origin", "source")

    def __init__(
        self,
        head: Term,
        body: tuple[Term, ...] = (),
        source: Source | None = None,
        offset: int = 0,
        origin: Origin = TOLD,
        is_row: bool | None = None,
        language: Language = Language.CILOG,
    ) -> None:
        self.language = language
        self.head = head
        self.body = body
        self.source = source
        self.offset = offset
        self.origin = origin
        # A row is a ground fact, which needs no renaming and no code of its own.
        self.is_row = not body and is_ground(head) if is_row is None else is_row

    @property
    def key(self) -> Key:
        return key_of(self.head)

    @property
    def position(self) -> Position | None:
        return self.source.position(self.offset) if self.source else None

    def as_term(self) -> Term:
        """Return the clause as one term."""
        if not self.body:
            return self.head
        if self.language is Language.PROLOG:
            return (":-", self.head, conjunction(self.body, ","))
        return ("<-", self.head, conjunction(self.body))

    def as_written(self) -> Term:
        """Return the term that its author wrote."""
        return self.as_term()


class Translation(Clause):
    """The clause that a rule in another notation, such as a grammar rule, is stored as."""

    __slots__ = ("written",)

    def __init__(self, clause: Clause, written: Term) -> None:
        place = clause.source, clause.offset, clause.origin
        super().__init__(clause.head, clause.body, *place, clause.is_row, clause.language)
        self.written = written

    def as_written(self) -> Term:
        return self.written


class Declaration:
    """A word such as `askable` or `deterministic`, and the pattern of goals that it covers."""

    def __init__(
        self,
        kind: str,
        pattern: Term,
        position: Position | None = None,
        origin: Origin = TOLD,
        whole: Term = None,
        place: int = 0,
    ) -> None:
        self.kind = kind
        self.pattern = pattern
        self.position = position
        self.origin = origin
        # `prob a:P, b:Q` makes one declaration for each atom, with the whole term and its place
        # there. For `table`, the place is that of the argument which has a mode.
        self.whole = whole
        self.place = place


def clause_from(
    term: Term,
    source: Source | None = None,
    offset: int = 0,
    origin: Origin = TOLD,
    language: Language = Language.CILOG,
) -> Clause:
    """Return the clause that a well-formed rule or fact stands for."""
    if language is Language.PROLOG:
        head, body = term[1:] if has_functor(term, ":-", 2) else (term, "true")
        goals = () if type(body) is str and body == "true" else tuple(operands(body, ","))
        return Clause(head, goals, source, offset, origin, language=language)
    if not has_functor(term, "<-", 2):
        return Clause(term, (), source, offset, origin)
    mark_locals(term)
    return Clause(term[1], tuple(operands(term[2], "&")), source, offset, origin)


def mark_locals(whole: Term) -> None:
    """Mark each variable written `_` or `_Name` that occurs only inside one `~`."""
    for variable in confined_to_negations(whole):
        if (name_of(variable) or "").startswith("_"):
            variable.local = True


def confined_to_negations(whole: Term) -> set[Var]:
    """Return the variables of a term that have all their occurrences inside one `~`."""
    negations = [part for part in subterms(whole) if has_functor(part, "~", 1)]
    if not negations:
        return set()
    total = Counter(occurrences(whole))
    confined: set[Var] = set()
    nested: set[int] = set()
    for negation in negations:
        if id(negation) not in nested:
            nested.update(id(part) for part in subterms(negation[1]) if type(part) is tuple)
            inside = Counter(occurrences(negation))
            confined.update(v for v, count in inside.items() if count == total[v])
    return confined
