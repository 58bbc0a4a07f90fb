"""What every kind of question gives, and the blocks that its text is made of."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeAlias

from cilog.errors import Diagnostic, ProgramError
from cilog.exams.program import Program
from cilog.pictures.scene import Scene
from cilog.session.subject import Convention
from cilog.syntax.printer import format_term
from cilog.terms.model import Term


class Code(str):
    """Words in the program's notation."""


Words: TypeAlias = str | tuple[str, ...]  # in which any part may be Code


class Heading(NamedTuple):
    text: str
    level: int = 2


class Paragraph(NamedTuple):
    words: Words


class Bullets(NamedTuple):
    items: Sequence[Words]


class Listing(NamedTuple):
    lines: Sequence[str]


class Rows(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Picture(NamedTuple):
    scene: Scene
    description: str


Block: TypeAlias = Heading | Paragraph | Bullets | Listing | Rows | Picture


@dataclass
class Question:
    """A problem, posed and worked. `answer` is the query's first, as `--ask` prints it."""

    query: str
    answer: str | None
    trace: Sequence[str] | None  # as `mark_trace` takes it
    effort: int  # the number of steps in the working
    asked: list[Block]
    worked: list[Block]
    flaw: str | None = None  # why a random problem like this is not worth setting
    has_tie: bool = False  # that a tie rule decides
    results: dict[str, object] = field(default_factory=dict)  # more for key.json


class Draft(NamedTuple):
    """A random problem: its clauses, and what the question starts from."""

    clauses: str
    start: str | None = None
    effort: int | None = None  # the question's, if that is known before it is posed


class Kind(ABC):
    """A kind of question. `subject` is the name that its conventions go by."""

    name: str
    title: str
    subject = ""
    sizes: range
    default_size: int
    size_counts: str  # what `--size` is the number of
    start_option: str | None = None  # the one that says where a given problem starts
    can_tie = False
    needs = ""  # what makes a program a problem of this kind

    @abstractmethod
    def draft(
        self, random: Random, size: int, conventions: Sequence[Convention], ties: bool
    ) -> Draft:
        """Return a random problem. Raise Unfit if it is plainly not worth setting."""

    @abstractmethod
    def is_given_by(self, program: Program) -> bool:
        """Say whether a program holds a problem of this kind."""

    def starts_in(self, program: Program) -> Sequence[Term]:
        """Return the starts that a program names, or just None if this kind needs no start."""
        return [None] if self.start_option is None else []

    @abstractmethod
    def pose(self, program: Program, start: Term) -> Question:
        """Return the question on a program's problem. Raise ProgramError if there can be none."""


class Unfit(Exception):
    """A random problem is not worth setting. The message says what it lacks, or has."""


def refusal(message: str, repair: str | None = None) -> ProgramError:
    return ProgramError(Diagnostic(message, repair=repair))


def tie_flaw(has_tie: bool, wanted: bool) -> str | None:
    """Return what is wrong with a problem's having or lacking a tie, if anything is."""
    return None if has_tie == wanted else "had a tie" if has_tie else "had no tie"


def settings_of(conventions: Iterable[Convention]) -> Mapping[str, Term]:
    return {one.name: one.value for one in conventions}


def unworded(conventions: Iterable[Convention], worded: Iterable[str]) -> list[Words]:
    """Return a rule for each convention that a question has no words of its own for."""
    known = {*worded, "max_time", "max_expanded", "max_nodes", "max_steps"}
    others = (format_term(one.written) for one in conventions if one.name not in known)
    return [("The convention ", Code(text), " holds.") for text in others]
