"""Reads a checks file: a program, and queries with what must come of them."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from cilog.engine.protocol import PROTECTED
from cilog.errors import Diagnostic, ProgramError
from cilog.frontends.grading.expectations import Expectation, expectation_of, reported_variables
from cilog.session import statements
from cilog.session.locate import ProgramFile
from cilog.session.reading import FILE_COMMANDS, Step
from cilog.session.statements import refusal
from cilog.session.wording import format_key
from cilog.session.workspace import Workspace
from cilog.standard import new_workspace
from cilog.syntax import diagnostics
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.model import Float, Key, Term, Text, has_functor, operands

VERSION = 1
COMMANDS = ("check", "exercise", "submission", "version")
MOST_POINTS = 1_000_000
MOST_ARGUMENTS = 255
LONGEST_QUERY = 200
EXAMPLE = "For example: check parent(ann, X) => any_order([bob, cy])."


@dataclass(frozen=True, eq=False)
class Check:
    """One query, and what must come of it."""

    goal: Term
    expected: Expectation
    name: str
    points: float
    line: int

    @property
    def query(self) -> str:
        return format_term(self.goal, limit=LONGEST_QUERY)


@dataclass
class Checks:
    """A checks file, with its own clauses loaded into `workspace`."""

    file: ProgramFile
    workspace: Workspace
    warnings: list[Diagnostic]
    checks: list[Check] = field(default_factory=list)
    exercises: list[Key] = field(default_factory=list)  # which only a submission defines
    main_file: str | None = None  # of a submission that is a folder

    @property
    def points(self) -> float:
        return math.fsum(check.points for check in self.checks)

    @property
    def needs_submission(self) -> bool:
        return bool(self.exercises or self.main_file)


def read_checks(path: Path) -> Checks:
    """Return the checks in a file, or raise ProgramError with all its mistakes."""
    warnings: list[Diagnostic] = []
    workspace = new_workspace(write=lambda text: None, report=warnings.append)
    found = Checks(ProgramFile(path.resolve(), str(path)), workspace, warnings)
    workspace.folder = path.parent
    workspace.load_file(found.file, lambda goal: None, claim=lambda one: _take(one, found))
    if not found.checks:
        raise ProgramError(Diagnostic(f"{path} has no checks", repair=EXAMPLE))
    return found


def _take(statement: Statement, found: Checks) -> list[Step] | None:
    """Take a statement of the checks format. Return None for one that any file could hold."""
    term = statement.term
    match statement.command:
        case "check":
            found.checks.append(_check_of(statement))
        case "exercise":
            found.exercises += [_key_of(one, statement) for one in operands(term, ",")]
        case "submission":
            if found.main_file is not None:
                repair = "Name one file, which can load the others."
                raise refusal(statement, "the submission's file is named already", repair)
            found.main_file = statements.file_name_of(statement)
        case "version":
            if type(term) is not int or term != VERSION:
                message = f"this cilog reads only version {VERSION} of the checks format"
                raise refusal(statement, message, f"Upgrade cilog, or write: version {VERSION}.")
        case "ask":
            raise refusal(statement, "a query here must say what is to come of it", EXAMPLE)
        case None if has_functor(term[1] if has_functor(term, "check", 1) else term, "=>", 2):
            raise refusal(statement, "a check starts with the word check and a space", EXAMPLE)
        case word if word is None or word in FILE_COMMANDS:
            return None
        case _:
            raise ProgramError(diagnostics.unknown_command(statement, (*COMMANDS, *FILE_COMMANDS)))
    return []


def _check_of(statement: Statement) -> Check:
    if not has_functor(statement.term, "=>", 2):
        raise refusal(statement, "a check needs a query, then =>, then what must come", EXAMPLE)
    _, query, rest = statement.term
    asked = Statement("check", query, statement.variables, statement.source, statement.offset)
    goal = statements.goal_of(asked)
    outcome, *options = operands(rest, ",")
    expected = expectation_of(outcome, reported_variables(goal), statement)
    given: dict[str, Term] = {}
    for option in options:
        if not any(has_functor(option, word, 1) for word in {"name", "points"} - given.keys()):
            raise refusal(
                statement,
                f"{format_term(option, limit=60)} cannot follow here",
                'A check may end with one name and its points: => no, name("Cycles"), points(2).',
            )
        given[option[0]] = option[1]
    name = _name_of(given.get("name", format_term(goal, limit=LONGEST_QUERY)), statement)
    points = _points_of(given.get("points", 1), statement)
    return Check(goal, expected, name, points, statement.position.line)


def _name_of(term: Term, statement: Statement) -> str:
    name = term.value if type(term) is Text else term
    if type(name) is not str or not name:
        raise refusal(statement, "a name is text in quotes", 'For example: name("Cycles")')
    return name


def _points_of(term: Term, statement: Statement) -> float:
    points = term.value if type(term) is Float else term
    if type(points) not in (int, float) or not 0 <= points <= MOST_POINTS:
        message = f"points must be a number from 0 to {MOST_POINTS:,}"
        raise refusal(statement, message, "For example: points(2.5)")
    return float(points)


def _key_of(term: Term, statement: Statement) -> Key:
    name, arity = term[1:] if has_functor(term, "/", 2) else (None, None)
    if type(name) is not str or type(arity) is not int or not 0 <= arity <= MOST_ARGUMENTS:
        message = "exercise needs a predicate's name and its number of arguments"
        raise refusal(statement, message, "For example: exercise append/3, last/2.")
    if (name, arity) in PROTECTED:
        message = f"{format_key((name, arity))} is built-in, so no submission can define it"
        raise refusal(statement, message, "Give the exercise another name.")
    return name, arity
