"""Reads a checks file: a program, and queries with the answers and termination expected of each."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from cilog.engine.builtin import PROTECTED
from cilog.errors import Diagnostic, ProgramError
from cilog.session import statements
from cilog.session.command import Effect
from cilog.session.loader import load_program
from cilog.session.locate import ProgramFile
from cilog.session.messages import format_key, listed
from cilog.session.statements import refusal
from cilog.session.workspace import Workspace
from cilog.standard import command_table, new_state, new_workspace
from cilog.syntax import diagnostics
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.model import (
    NIL,
    Float,
    Key,
    Term,
    Text,
    Var,
    has_functor,
    name_of,
    operands,
    split_list,
)
from cilog.terms.walk import variables, variant_key

YES = "yes"  # the answer to a query that reports no variable
MAX_ANSWER_LENGTH = 300
MAX_ANSWERS_SHOWN = 20
FORMS = (
    "Write one of: yes, no, first(Answer), in_order([...]), any_order([...]), starts_with([...]),\n"
    'error, error("words"), cut_off([...]), loop([...]).'
)


class Termination(Enum):
    """What comes after the answers, in the words of a report."""

    UNSEEN = "perhaps more"  # no more were asked for
    EXHAUSTED = "no more"
    CUT_OFF = "a cut-off at the depth bound"
    LOOP = "a loop"
    ERROR = "an error"
    STOPPED = "a stop at a limit"


_LIST_FORMS = {
    "in_order": Termination.EXHAUSTED,
    "any_order": Termination.EXHAUSTED,
    "starts_with": Termination.UNSEEN,
    "cut_off": Termination.CUT_OFF,
    "loop": Termination.LOOP,
}

# The values of the reported variables in one answer.
Values = tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Actual:
    """What came of a query."""

    answers: Sequence[Values]
    ending: Termination
    message: str = ""  # of an error


@dataclass(frozen=True, eq=False)
class Expectation:
    """Some answers and an ending."""

    answers: Sequence[Values]
    ending: Termination
    is_set: bool = False  # neither order nor repeats matter
    takes_any: bool = False  # one answer is wanted, whatever it is
    words: str = ""  # that an error's message must have

    @property
    def answers_needed(self) -> int:
        """How many answers settle the check, if the query does not end sooner."""
        return len(self.answers) + (self.ending is not Termination.UNSEEN)

    def is_met_by(self, actual: Actual) -> bool:
        if self.takes_any:
            return bool(actual.answers)
        wanted, found = [*map(answer_variant, self.answers)], [*map(answer_variant, actual.answers)]
        ending = actual.ending
        if ending is Termination.LOOP and self.ending is Termination.CUT_OFF:
            ending = Termination.CUT_OFF  # a loop is a cut-off whose cause was found
        is_same = set(wanted) == set(found) if self.is_set else wanted == found
        return is_same and ending is self.ending and self.words in actual.message

    def missing_from(self, actual: Actual) -> list[Values]:
        """Return the expected answers that did not come."""
        found = set(map(answer_variant, actual.answers))
        return [answer for answer in self.answers if answer_variant(answer) not in found]

    def __str__(self) -> str:
        if self.takes_any:
            return "an answer"
        text = described(self.answers, self.ending)
        if self.is_set and len(self.answers) > 1:
            text += ", in any order"
        return text + (f' that says "{self.words}"' if self.words else "")


def answer_variant(answer: Values) -> Hashable:
    """Return what two answers share if they differ only in the names of variables."""
    return variant_key(("answer", *answer))


def reported_variables(goal: Term) -> list[Var]:
    """Return the variables whose values make an answer: those that do not start with `_`."""
    return [one for one in variables(goal) if not (name_of(one) or "_").startswith("_")]


def described(answers: Sequence[Values], ending: Termination) -> str:
    """Return answers as a check writes them, and their ending unless they simply ran out."""
    if not answers:
        return "no answer" if ending is Termination.EXHAUSTED else ending.value
    shown = [*map(_answer_text, answers[:MAX_ANSWERS_SHOWN])]
    if hidden := len(answers) - len(shown):
        shown.append(f"and {hidden:,} more")
    then = "" if ending is Termination.EXHAUSTED else f" then {ending.value}"
    return f"[{', '.join(shown)}]{then}"


def expectation_of(term: Term, reported: list[Var], statement: Statement) -> Expectation:
    """Return what the term after `=>` expects."""
    word = term if type(term) is str else None
    if word == YES:
        return Expectation([()], Termination.UNSEEN, takes_any=True)
    if word == "no":
        return Expectation([], Termination.EXHAUSTED)
    if word == "error":
        return Expectation([], Termination.ERROR)
    if has_functor(term, "error", 1) and type(term[1]) in (Text, str):
        return Expectation([], Termination.ERROR, words=format_term(term[1], quoted=False))
    if has_functor(term, "first", 1):
        return Expectation([_values(term[1], reported, statement)], Termination.UNSEEN)
    if type(term) is not tuple or len(term) != 2 or term[0] not in _LIST_FORMS:
        message = f"{format_term(term, limit=60)} is not something that a check can expect"
        raise refusal(statement, message, FORMS)
    return _list_form(term[0], term[1], reported, statement)


def _list_form(form: str, written: Term, reported: list[Var], statement: Statement) -> Expectation:
    items, tail = split_list(written)
    if type(tail) is not str or tail != NIL or (form == "starts_with" and not items):
        raise refusal(statement, f"{form} needs a list of answers", f"For example: {form}([a, b])")
    answers = [_values(item, reported, statement) for item in items]
    is_set = form == "any_order"
    if is_set:
        answers = list({answer_variant(answer): answer for answer in answers}.values())
    return Expectation(answers, _LIST_FORMS[form], is_set)


def _values(answer: Term, reported: list[Var], statement: Statement) -> Values:
    if not reported:
        if type(answer) is str and answer == YES:
            return ()
        message = "this query has no variable to report, so each of its answers is written yes"
        raise refusal(statement, message, "To expect that it holds, write: => yes.")
    values = []
    for _ in reported[1:]:
        if not has_functor(answer, ",", 2):
            names = [name_of(one) or "_" for one in reported]
            raise refusal(
                statement,
                f"each answer needs values for {listed(names)}, written as ({', '.join(names)})",
                "To leave a variable out of the answers, start its name with _.",
            )
        _, value, answer = answer
        values.append(value)
    return (*values, answer)


def _answer_text(answer: Values) -> str:
    names: dict[Var, str] = {}
    texts = [format_term(value, names, priority=999, limit=MAX_ANSWER_LENGTH) for value in answer]
    return f"({', '.join(texts)})" if len(texts) > 1 else "".join(texts) or YES


VERSION = 1
COMMANDS = ("check", "exercise", "submission", "version")
MAX_POINTS = 1_000_000
MAX_ARGUMENTS = 255
MAX_QUERY_LENGTH = 200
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
        return format_term(self.goal, limit=MAX_QUERY_LENGTH)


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
    state = new_state(workspace, on_file_query=lambda goal: None)
    load_program(state, found.file, claim=lambda one: _take(one, found))
    if not found.checks:
        raise ProgramError(Diagnostic(f"{path} has no checks", repair=EXAMPLE))
    return found


def _take(statement: Statement, found: Checks) -> Effect | None:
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
        case word if word is None or word in command_table().directives():
            return None
        case _:
            known = (*COMMANDS, *command_table().directives())
            raise ProgramError(diagnostics.unknown_command(statement, known))
    return []


def _check_of(statement: Statement) -> Check:
    if not has_functor(statement.term, "=>", 2):
        raise refusal(statement, "a check needs a query, then =>, then what must come", EXAMPLE)
    _, query, rest = statement.term
    goal = statements.goal_of(statement.with_term(query))
    outcome, *options = operands(rest, ",")
    expected = expectation_of(outcome, reported_variables(goal), statement)
    given: dict[str, Term] = {}
    for option in options:
        if not any(has_functor(option, word, 1) for word in {"name", "points"} - given.keys()):
            form = 'A check may end with one name and its points: => no, name("Cycles"), points(2).'
            raise refusal(statement, f"{format_term(option, limit=60)} cannot follow here", form)
        given[option[0]] = option[1]
    name = _name_of(given.get("name", format_term(goal, limit=MAX_QUERY_LENGTH)), statement)
    points = _points_of(given.get("points", 1), statement)
    return Check(goal, expected, name, points, statement.position.line)


def _name_of(term: Term, statement: Statement) -> str:
    name = term.value if type(term) is Text else term
    if type(name) is not str or not name:
        raise refusal(statement, "a name is text in quotes", 'For example: name("Cycles")')
    return name


def _points_of(term: Term, statement: Statement) -> float:
    points = term.value if type(term) is Float else term
    if type(points) not in (int, float) or not 0 <= points <= MAX_POINTS:
        message = f"points must be a number from 0 to {MAX_POINTS:,}"
        raise refusal(statement, message, "For example: points(2.5)")
    return float(points)


def _key_of(term: Term, statement: Statement) -> Key:
    name, arity = term[1:] if has_functor(term, "/", 2) else (None, None)
    if type(name) is not str or type(arity) is not int or not 0 <= arity <= MAX_ARGUMENTS:
        message = "exercise needs a predicate's name and its number of arguments"
        raise refusal(statement, message, "For example: exercise append/3, last/2.")
    if (name, arity) in PROTECTED:
        message = f"{format_key((name, arity))} is built-in, so no submission can define it"
        raise refusal(statement, message, "Give the exercise another name.")
    return name, arity
