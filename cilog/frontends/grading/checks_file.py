"""Reads a checks file: a program, with commands that say what to ask of it and how to mark it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cilog.engine.builtin import PROTECTED
from cilog.engine.database import Database
from cilog.errors import Diagnostic, LimitError, Position, ProgramError
from cilog.frontends.grading.checks import VISIBLE, Check, Checks, Examiner, Question
from cilog.frontends.grading.expectations import Termination, expectation_of, reported_variables
from cilog.frontends.grading.intake import Submission
from cilog.frontends.grading.plunit_file import Directives, syntax_of, unit_checks
from cilog.frontends.grading.questions import (
    PredictionQuestion,
    QueryQuestion,
    ReferenceQuestion,
    TraceQuestion,
)
from cilog.frontends.grading.reference import COMPARISONS, Limit, add_cases
from cilog.frontends.grading.submission import add_submission
from cilog.session import statements
from cilog.session.command import Effect
from cilog.session.directives import is_directive
from cilog.session.loader import load_program
from cilog.session.locate import ProgramFile, locate
from cilog.session.messages import format_key
from cilog.session.statements import refusal
from cilog.standard import command_table, new_state, new_workspace
from cilog.syntax import diagnostics, files
from cilog.syntax.language import PROLOG_SUFFIXES
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.model import (
    Float,
    Key,
    Term,
    Text,
    arguments_of,
    has_functor,
    is_callable,
    key_of,
    new_var,
    operands,
)

VERSION = 1
COMMANDS = ("check", "exercise", "forbid", "library", "reference", "submission", "syntax_errors")
LATER = ("after_due_date", "after_published")
MAX_POINTS = 1_000_000
MAX_ARGUMENTS = 255
DEFAULT_INPUTS = 100
MAX_INPUTS = 10_000
MAX_OPERATOR_TABLES = 10  # of submissions, that are tried on a plunit file which cannot be read
EXAMPLE = "For example: check parent(ann, X) => any_order([bob, cy])."
_BEGINS_TESTS = re.compile(r"^\s*[:?]-\s*begin_tests\(", re.MULTILINE)

Options: TypeAlias = Mapping[str, tuple[Term, ...]]  # the arguments of each


def read_checks(
    path: Path, submissions: Sequence[Submission] = (), limit: Limit = nullcontext
) -> Checks:
    """Return the checks in a file, or raise ProgramError with all its mistakes."""
    with _loading(str(path), limit):
        reading = _read_in_any_syntax(path, submissions)
    if reading.compared:
        _compare(reading, _Reading(path, Directives(())).checks, limit)
    return reading.checks


@contextmanager
def _loading(name: str, limit: Limit) -> Iterator[None]:
    try:
        with limit():
            yield
    except LimitError as error:
        repair = "Look in it for a directive that does not end."
        raise ProgramError(Diagnostic(f"{name} did not load: {error}", repair=repair)) from None


def _read_in_any_syntax(path: Path, submissions: Sequence[Submission]) -> "_Reading":
    try:
        return _read(path, submissions)
    except ProgramError as error:
        # Tests may be written with operators that only the program under test declares.
        for submission in submissions[:MAX_OPERATOR_TABLES] if _is_plunit(path) else ():
            with suppress(ProgramError):
                return _read(path, submissions, syntax_of(submission))
        raise error from None


def _is_plunit(path: Path) -> bool:
    if path.suffix.lower() not in PROLOG_SUFFIXES:
        return False
    text = files.read_source(path, str(path)).text
    return path.suffix.lower() == ".plt" or bool(_BEGINS_TESTS.search(text))


def _read(
    path: Path, submissions: Sequence[Submission], syntax: Database | None = None
) -> "_Reading":
    reading = _Reading(path, directives := Directives(submissions), syntax)
    return _Reading(path, directives, syntax) if directives.reconsider() else reading


def _compare(reading: "_Reading", twin: Checks, limit: Limit) -> None:
    """Run the reference in a knowledge base of its own, where no submission can call it."""
    if (file := twin.reference) is None:
        message = "there is no reference solution to compare with"
        repair = "Name its file, as in: reference solution."
        raise ProgramError(Diagnostic(message, reading.compared[0][1], repair))
    twin.skips_syntax_errors, twin.forbidden = False, []
    with _loading(file.name, limit):
        add_submission(Submission(file.path, file.name), twin)
    reference = Examiner(twin.workspace)
    for question, position in reading.compared:
        add_cases(question, reference, position, limit)


class _Reading:
    """One load of a checks file."""

    def __init__(self, path: Path, directives: Directives, syntax: Database | None = None) -> None:
        warnings: list[Diagnostic] = []
        workspace = new_workspace(write=lambda text: None, report=warnings.append)
        workspace.folder = path.parent
        if syntax:
            workspace.database.settings.update(syntax.settings)
        self.checks = checks = Checks(ProgramFile(path.resolve(), str(path)), workspace, warnings)
        checks.is_plunit = _is_plunit(path)
        self.compared: list[tuple[ReferenceQuestion, Position]] = []
        self._directives = directives
        state = new_state(workspace, on_file_query=lambda goal: None)
        load_program(state, checks.file, claim=self._take)
        if state.exit_status is not None:
            message = f"{path} was not read to its end, as a directive called halt"
            raise ProgramError(Diagnostic(message, repair="Remove that, or name the submission."))
        checks.checks += unit_checks(checks) if checks.is_plunit else ()
        if not checks.checks:
            example = "Each test stands between :- begin_tests(name). and :- end_tests(name)."
            repair = example if checks.is_plunit else EXAMPLE
            raise ProgramError(*warnings, Diagnostic(f"{path} has no checks", repair=repair))

    def _take(self, statement: Statement) -> Effect | None:
        """Take a statement of the checks format. Return None for one that any file could hold."""
        term, checks = statement.term, self.checks
        match statement.command:
            case "check" | "check predict":
                checks.checks.append(check := _check_of(statement, len(checks.checks) + 1))
                if isinstance(check.question, ReferenceQuestion):
                    self.compared.append((check.question, statement.position))
            case "exercise":
                checks.exercises += [_exercise_of(one, statement) for one in operands(term, ",")]
            case "forbid":
                checks.forbidden += [_key_of(one, statement) for one in operands(term, ",")]
            case "library":
                checks.trusted += [_key_of(one, statement) for one in operands(term, ",")]
            case "reference":
                name = statements.file_name_of(statement)
                folder = checks.workspace.folder
                checks.reference = locate(name, checks.file, statement.position, folder)
            case "submission":
                if checks.main_file is not None:
                    repair = "Name one file, which can load the others."
                    raise refusal(statement, "the submission's file is named already", repair)
                checks.main_file = statements.file_name_of(statement)
            case "syntax_errors":
                if type(term) is not str or term not in ("skip", "refuse"):
                    repair = "To mark the clauses that can be read, write: syntax_errors skip."
                    raise refusal(statement, "syntax_errors takes skip or refuse", repair)
                checks.skips_syntax_errors = term == "skip"
            case "version":
                if type(term) is not int or term != VERSION:
                    message = f"this cilog reads only version {VERSION} of the checks format"
                    raise refusal(
                        statement, message, f"Upgrade cilog, or write: version {VERSION}."
                    )
            case "ask":
                raise refusal(statement, "a query here must say what is to come of it", EXAMPLE)
            case None if checks.is_plunit:
                return self._directives.effect_of(statement) if is_directive(term) else None
            case None if has_functor(term[1] if has_functor(term, "check", 1) else term, "=>", 2):
                raise refusal(statement, "a check starts with the word check and a space", EXAMPLE)
            case word if word is None or word in command_table().directives():
                return None
            case _:
                known = (*COMMANDS, "version", *command_table().directives())
                raise ProgramError(diagnostics.unknown_command(statement, known))
        return []


def _query(goal: Term, outcome: Term, options: Options, statement: Statement) -> Question:
    return QueryQuestion(goal, expectation_of(outcome, reported_variables(goal), statement))


def _prediction(goal: Term, outcome: Term, options: Options, statement: Statement) -> Question:
    expected = expectation_of(outcome, [*reported_variables(goal), new_var("P")], statement)
    if expected.takes_any or expected.ending is Termination.EXHAUSTED and not expected.answers:
        repair = "For example: check predict rain => first(approx(0.3, 0.001))."
        raise refusal(statement, "a prediction's answer is a probability", repair)
    answers = [
        (*values, Float(float(p)) if type(p) is int and p in (0, 1) else p)
        for *values, p in expected.answers
    ]
    given = tuple(statements.goal_of(statement.with_term(one)) for one in options.get("given", ()))
    return PredictionQuestion(goal, replace(expected, answers=answers), given)


def _comparison(goal: Term, outcome: Term, options: Options, statement: Statement) -> Question:
    example = "For example: check sorted(L, S) => reference, for(small_list(L))."
    (comparison,) = arguments_of(outcome) or COMPARISONS[:1]
    if type(comparison) is not str or comparison not in COMPARISONS:
        raise refusal(statement, "reference takes any_order, in_order or first", example)
    generator, count = (*options.get("for", ("true",)), DEFAULT_INPUTS)[:2]
    if type(count) is not int or not 1 <= count <= MAX_INPUTS:
        raise refusal(statement, f"the number of inputs must be from 1 to {MAX_INPUTS:,}", example)
    generator = statements.goal_of(statement.with_term(generator))
    return ReferenceQuestion(goal, comparison, generator, count)


def _trace(goal: Term, outcome: Term, options: Options, statement: Statement) -> Question:
    if len(reported_variables(goal)) != 1:
        repair = "For example: check my_trace(T) => trace_of(search(astar, s, _))."
        raise refusal(statement, "this query needs one variable, for the student's trace", repair)
    return TraceQuestion(goal, statements.goal_of(statement.with_term(outcome[1])))


class Kind(NamedTuple):
    """How one kind of check is read: from its query, what follows `=>`, and its own options."""

    read: Callable[[Term, Term, Options, Statement], Question]
    options: tuple[Key, ...] = ()


# By its command, or else by the name and arity of what follows `=>`. Any other is a plain query.
KINDS: Mapping[str | Key | None, Kind] = {
    "check predict": Kind(_prediction, (("given", 1),)),
    ("trace_of", 1): Kind(_trace),
    **{("reference", n): Kind(_comparison, (("for", 1), ("for", 2))) for n in (0, 1)},
}
COMMON_OPTIONS = (("name", 1), ("points", 1), ("hint", 1), ("hidden", 0), ("hidden", 1))


def _check_of(statement: Statement, number: int) -> Check:
    if not has_functor(statement.term, "=>", 2):
        raise refusal(statement, "a check needs a query, then =>, then what must come", EXAMPLE)
    _, query, rest = statement.term
    goal = statements.goal_of(statement.with_term(query))
    outcome, *written = operands(rest, ",")
    kind = KINDS.get(statement.command) or KINDS.get(_functor(outcome), Kind(_query))
    options: dict[str, tuple[Term, ...]] = {}
    for option in written:
        if _functor(option) not in (*COMMON_OPTIONS, *kind.options) or key_of(option)[0] in options:
            form = (
                'A check may end with one of each: name("Cycles"), points(2), hint("..."), hidden.'
            )
            raise refusal(statement, f"{format_term(option, limit=60)} cannot follow here", form)
        options[key_of(option)[0]] = arguments_of(option)
    question = kind.read(goal, outcome, options, statement)
    visibility = _visibility_of(options.get("hidden"), statement)
    default_name = question.query if visibility == VISIBLE else f"Hidden check {number}"
    name = _text_of("name", options, statement) or default_name
    points = _points_of(options.get("points", (1,))[0], statement)
    hint = _text_of("hint", options, statement)
    return Check(question, name, points, statement.position, hint, visibility)


def _functor(term: Term) -> Key | None:
    return key_of(term) if is_callable(term) else None


def _text_of(option: str, options: Options, statement: Statement) -> str:
    if option not in options:
        return ""
    (term,) = options[option]
    text = term.value if type(term) is Text else term
    if type(text) is not str or not text:
        raise refusal(
            statement, f"a {option} is text in quotes", f'For example: {option}("Cycles")'
        )
    return text


def _visibility_of(hidden: tuple[Term, ...] | None, statement: Statement) -> str:
    if not hidden:
        return VISIBLE if hidden is None else "hidden"
    if type(until := hidden[0]) is not str or until not in LATER:
        repair = "Write hidden, hidden(after_due_date) or hidden(after_published)."
        raise refusal(statement, "this is not a time at which a check can be shown", repair)
    return until


def _points_of(term: Term, statement: Statement) -> float:
    points = term.value if type(term) is Float else term
    if type(points) not in (int, float) or not 0 <= points <= MAX_POINTS:
        message = f"points must be a number from 0 to {MAX_POINTS:,}"
        raise refusal(statement, message, "For example: points(2.5)")
    return float(points)


def _key_of(term: Term, statement: Statement) -> Key:
    key = statements.indicator_of(term)
    if key is None or not 0 <= key[1] <= MAX_ARGUMENTS:
        message = f"{statement.command} needs a predicate's name and its number of arguments"
        raise refusal(statement, message, f"For example: {statement.command} append/3, last/2.")
    return key


def _exercise_of(term: Term, statement: Statement) -> Key:
    if (key := _key_of(term, statement)) in PROTECTED:
        message = f"{format_key(key)} is built-in, so no submission can define it"
        raise refusal(statement, message, "Give the exercise another name.")
    return key
