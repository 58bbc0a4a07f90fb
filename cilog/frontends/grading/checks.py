"""What a checks file holds: a program, and checks, each of which puts one question to it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from cilog.engine.prover import DEFAULT_SEED
from cilog.engine.query import Query
from cilog.errors import Diagnostic, Position
from cilog.frontends.grading.forbidding import allowed
from cilog.session.locate import ProgramFile
from cilog.session.workspace import Workspace
from cilog.terms.clause import Language
from cilog.terms.model import Key, Term

MAX_DETAILS_LENGTH = 5_000
MAX_QUERY_LENGTH = 200
VISIBLE = "visible"


@dataclass(frozen=True)
class CheckResult:
    """How one check went. It holds no terms, so it can pass between processes."""

    passed: bool
    actual: str
    details: str = ""  # an error's message, a loop, or the account of a failure
    output: str = ""
    query: str = ""  # if a check has many cases: the one that failed, and what it expects
    expected: str = ""
    credit: float = 0  # the share of its points that a failed check earns
    is_skipped: bool = False  # it counts neither for nor against
    used: frozenset[int] | None = None  # the submission's clauses that it used, if that is known

    @property
    def has_failed(self) -> bool:
        return not (self.passed or self.is_skipped)


class Finding(NamedTuple):
    """A result, and a way to explain it, which may take much longer."""

    result: CheckResult
    account: Callable[[], Iterable[str]] = lambda: ()


class Examiner:
    """Puts the checks' queries to a knowledge base. `watch` is shown each before it runs."""

    def __init__(
        self, workspace: Workspace, watch: Callable[[Query], None] = lambda query: None
    ) -> None:
        self.workspace = workspace
        self._watch = watch
        self._start = workspace.database.savepoint()

    def ask(self, goal: Term, language: Language = Language.CILOG) -> Query:
        """Return a query. The checks may themselves call what they forbid."""
        goal = allowed(goal, self.workspace.database)
        self._watch(query := self.workspace.prover.query(goal, language=language))
        return query

    def reset(self) -> None:
        """Undo all that its queries did to clauses, flags, global variables and random numbers."""
        self.workspace.database.roll_back(self._start)
        self.workspace.prover.seed(DEFAULT_SEED)


class Question(Protocol):
    """One kind of check. `checks_file.KINDS` says how each is written."""

    @property
    def query(self) -> str: ...

    @property
    def expected(self) -> str: ...

    @property
    def goals(self) -> Sequence[Term]:
        """All that it calls. The first is the query."""

    def judge(self, examiner: Examiner) -> Finding: ...


@dataclass(frozen=True, eq=False)
class Check:
    """A question, and what it is worth."""

    question: Question
    name: str
    points: float
    position: Position
    hint: str = ""
    visibility: str = VISIBLE  # in Gradescope's words

    @property
    def line(self) -> int:
        return self.position.line

    @property
    def query(self) -> str:
        return self.question.query

    @property
    def expected(self) -> str:
        return self.question.expected


@dataclass
class Checks:
    """A checks file, with its own clauses loaded into `workspace`."""

    file: ProgramFile
    workspace: Workspace
    warnings: list[Diagnostic]
    checks: list[Check] = field(default_factory=list)
    exercises: list[Key] = field(default_factory=list)  # which only a submission defines
    forbidden: list[Key] = field(default_factory=list)
    trusted: list[Key] = field(default_factory=list)  # for which only the library's version counts
    main_file: str | None = None  # of a submission that is a folder
    reference: ProgramFile | None = None
    is_plunit: bool = False
    skips_syntax_errors: bool = False

    @property
    def points(self) -> float:
        return math.fsum(check.points for check in self.checks)

    @property
    def needs_submission(self) -> bool:
        return bool(self.exercises or self.main_file or self.reference)


def shortened(text: str, limit: int = MAX_DETAILS_LENGTH) -> str:
    """Return a text, or its start and a mark that the rest is missing."""
    return text if len(text) <= limit else f"{text[:limit]} ..."
