"""A process for one submission: loads it, runs the checks, and sends the results through a pipe.

The submission is read by itself, and the checks get only those clauses that it may add. Its
settings, queries and `provides` act on a knowledge base that is then thrown away.
"""

import math
import os
import signal
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from cilog.engine.database import Entry, entry_key
from cilog.engine.outcomes import Answer, BoundReached
from cilog.engine.prover import DEFAULT_SEED
from cilog.errors import CilogError, Diagnostic, GoalError, LimitError, ProgramError
from cilog.explain.failure import Verdict, account_lines, account_of
from cilog.frontends.grading.checks import (
    Actual,
    Check,
    Checks,
    Termination,
    Values,
    answer_variant,
    described,
    read_checks,
    reported_variables,
)
from cilog.frontends.streams import MEGABYTE
from cilog.session.loader import load_program
from cilog.session.locate import SUFFIXES, Fence, ProgramFile, is_bundled, locate
from cilog.session.loops import cut_off_lines
from cilog.session.messages import format_key
from cilog.session.workspace import Workspace
from cilog.standard import new_state, new_workspace
from cilog.syntax.statements import goals_in
from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import (
    Key,
    Term,
    arguments_of,
    is_callable,
    key_of,
    make_compound,
    name_of,
    new_var,
)
from cilog.terms.walk import copy, subterms


def add_submission(path: Path, checks: Checks) -> list[str]:
    """Add a submission to the checks' knowledge base, and return notes on what was left out."""
    database = checks.workspace.database
    given = _entries_in(path, checks)
    checks.workspace.remove(
        [one for key in checks.exercises for one in checks.workspace.definition(key)]
    )
    reserved = _library_keys_in_use(checks)
    unproved = [one for one in given if isinstance(one, Declaration) and _proves_freely(one)]
    clashing = [one for one in given if entry_key(one) in database.predicates]
    left_out = {*unproved, *clashing}
    kept = [entry for entry in given if entry not in left_out]
    redefining = [entry for entry in kept if entry_key(entry) in reserved]
    database.add(_renamed_apart(kept, set(map(entry_key, redefining))))
    missing = [key for key in checks.exercises if key not in database.predicates]
    database.add([_blank(key) for key in missing if database.meaning(key) is not None])
    asked = {key_of(check.goal) for check in checks.checks if is_callable(check.goal)}
    unmarked = [key for key in _keys(redefining) if key in asked]
    notes = [
        _note("Left out, as nothing may be asked or assumed: declarations of", _keys(unproved)),
        _note("Left out, as the checks have their own:", _keys(clashing)),
        _note("The checks use the library's version, not this submission's, of", _keys(redefining)),
        _note("To mark the submission's version instead, the checks need: exercise", unmarked),
        _note("This submission does not define", missing),
    ]
    return [note for note in notes if note]


def _entries_in(path: Path, checks: Checks) -> list[Entry]:
    scratch = new_workspace(write=lambda text: None, report=lambda diagnostic: None)
    scratch.folder = path if path.is_dir() else path.parent
    scratch.fence = fence = _fence(path, checks)
    for file in _files_of(path, checks, fence):
        load_program(new_state(scratch, on_file_query=lambda goal: None), file)
    return scratch.database.entries


def _fence(path: Path, checks: Checks) -> Fence:
    if path.is_symlink():
        repair = "A link could lead to someone else's work. Name the real file or folder."
        raise ProgramError(Diagnostic(f"{path} is a link", repair=repair))
    # Only a file itself is relative to a file, so a loose one cannot reach its neighbours.
    own = path.resolve()
    return lambda file: file.is_relative_to(own) and file != checks.file.path


def _files_of(path: Path, checks: Checks, fence: Fence) -> list[ProgramFile]:
    if not path.is_dir():
        return [ProgramFile(path.resolve(), str(path))]
    if checks.main_file:
        main = locate(checks.main_file, folder=path, fence=fence)
        found = [ProgramFile(main.path, str(path / main.name))]
    else:
        found = [ProgramFile(one.resolve(), str(one)) for one in _programs_in(path)]
    if files := [file for file in found if fence(file.path)]:
        return files
    wanted = f"file called '{checks.main_file}'" if checks.main_file else "program"
    raise ProgramError(Diagnostic(f"there is no {wanted} in {path}"))


def _programs_in(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise ProgramError(Diagnostic(f"{folder} cannot be read: {error.strerror}")) from None
    return (p for p in paths if p.suffix in SUFFIXES and not p.name.startswith(".") and p.is_file())


def _library_keys_in_use(checks: Checks) -> set[Key]:
    """Return the library's predicates that the checks name anywhere, as `call` can run any term."""
    database = checks.workspace.database
    terms = [check.goal for check in checks.checks]
    terms += [entry.as_term() for entry in database.entries if isinstance(entry, Clause)]
    parts = (part[0] if type(part) is tuple else part for term in terms for part in subterms(term))
    names = {part for part in parts if type(part) is str}
    keys = {key for key in database.library.public_keys() if key[0] in names}
    # The library's neighbors/2 stands for the checks' move/2, and without that for nothing.
    made = {
        key for key, source in database.library.derived.items() if source in database.predicates
    }
    keys = (keys - database.library.derived.keys()) | made
    return keys.difference(checks.exercises)


def _proves_freely(declaration: Declaration) -> bool:
    return declaration.kind != "deterministic"


def _blank(key: Key) -> Declaration:
    """Return an entry that gives a predicate no clauses, so the library cannot do the exercise."""
    return Declaration("deterministic", make_compound(key[0], [new_var() for _ in range(key[1])]))


def _keys(entries: Iterable[Entry]) -> list[Key]:
    return [*dict.fromkeys(entry_key(one) for one in entries if not is_bundled(one.origin.file))]


def _note(words: str, keys: list[Key]) -> str | None:
    return f"{words} {', '.join(map(format_key, keys))}." if keys else None


# These add arguments to the goal that is their first: one for each of their others, or just one.
ADD_ALL = ("call", "maplist", "foldl")
ADD_ONE = ("include", "exclude")


def _renamed_apart(entries: list[Entry], keys: Set[Key]) -> list[Entry]:
    """Return the entries with these predicates, and the calls to them, under other names.

    So a submission keeps its own version of a library predicate, where the checks cannot call it.
    It is the submission that is renamed, so a call that this overlooks cannot mislead the checks.
    """
    return [_entry(entry, keys) for entry in entries] if keys else entries


def _entry(entry: Entry, keys: Set[Key]) -> Entry:
    if not isinstance(entry, Clause):
        return replace(entry, pattern=_renamed(entry.pattern, keys))
    body = tuple(_body(goal, keys) for goal in entry.body)
    head = _renamed(entry.head, keys)
    return Clause(head, body, entry.source, entry.offset, entry.origin, entry.is_row)


def _body(body: Term, keys: Set[Key]) -> Term:
    rebuilt: dict[int, Term] = {}
    # Inner goals come first. Atoms are left to their holders, as one may be both goal and data.
    for goal, _ in reversed(list(goals_in(body))):
        if type(goal) is tuple:
            name, *arguments = goal
            arguments = [rebuilt.get(id(argument), argument) for argument in arguments]
            if name in ADD_ALL or name in ADD_ONE:
                added = len(arguments) - 1 if name in ADD_ALL else 1
                arguments[0] = _renamed(arguments[0], keys, added)
            rebuilt[id(goal)] = _renamed((name, *arguments), keys)
    return rebuilt[id(body)] if type(body) is tuple else _renamed(body, keys)


def _renamed(goal: Term, keys: Set[Key], added: int = 0) -> Term:
    if not is_callable(goal):
        return goal
    name, arity = key_of(goal)
    is_apart = (name, arity + added) in keys
    return make_compound(f"your {name}", arguments_of(goal)) if is_apart else goal


MAX_OUTPUT = 500
MAX_DETAILS_LENGTH = 5_000


@dataclass(frozen=True)
class CheckResult:
    """How one check went. It holds only text, so it can pass between processes."""

    passed: bool
    actual: str
    details: str = ""  # an error's message, a loop, or the account of a failure
    output: str = ""


class _Output:
    """The start of what a query prints."""

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> None:
        if len(self.text) <= MAX_OUTPUT:
            self.text += text[: MAX_OUTPUT + 1]


def shortened(text: str, limit: int = MAX_DETAILS_LENGTH) -> str:
    """Return a text, or its start and a mark that the rest is missing."""
    return text if len(text) <= limit else f"{text[:limit]} ..."


def run_check(
    check: Check, workspace: Workspace, decided: Callable[[CheckResult], None] = lambda result: None
) -> CheckResult:
    """Return a check's result. `decided` is given it first, as explaining may take long."""
    output = _Output()
    workspace.prover.listener = workspace.prover.listener._replace(write=output.write)
    # No check depends on which ran before it.
    workspace.prover.seed(DEFAULT_SEED)
    actual, details = _actual(check, workspace)
    passed = check.expected.is_met_by(actual)
    text = described(actual.answers, actual.ending)
    result = CheckResult(passed, text, shortened(details), shortened(output.text, MAX_OUTPUT))
    decided(result)
    if passed or details:
        return result
    return replace(result, details=shortened("\n".join(_account(check, actual, workspace))))


def _actual(check: Check, workspace: Workspace) -> tuple[Actual, str]:
    """Return what comes of a check's query, and the details of a bad ending."""
    names = [name_of(variable) or "" for variable in reported_variables(check.goal)]
    query = workspace.prover.query(check.goal)
    answers: list[Values] = []
    seen: set[Hashable] = set()
    while len(answers) < check.expected.answers_needed:
        try:
            outcome = query.next()
        except GoalError as error:
            return Actual(answers, Termination.ERROR, error.message), str(error)
        except LimitError as error:
            return Actual(answers, Termination.STOPPED), str(error)
        if isinstance(outcome, BoundReached):
            ending = Termination.LOOP if outcome.loop else Termination.CUT_OFF
            return Actual(answers, ending), "\n".join(cut_off_lines(outcome))
        if not isinstance(outcome, Answer):
            return Actual(answers, Termination.EXHAUSTED), ""
        values = tuple(outcome.values[name] for name in names)
        if (form := answer_variant(values)) not in seen or not check.expected.is_set:
            seen.add(form)
            answers.append(values)
    return Actual(answers, Termination.UNSEEN), ""


def _account(check: Check, actual: Actual, workspace: Workspace) -> Iterator[str]:
    """Say why the query has no answer, or else why the first missing answer is false."""
    goal = check.goal
    if actual.answers:
        if not (missing := check.expected.missing_from(actual)):
            return
        goal = copy(goal, dict(zip(reported_variables(goal), missing[0], strict=True)))
    try:
        query, hypotheses = workspace.prover.query(goal), new_state(workspace).hypotheses
        account = account_of(query, None, workspace.suggestion, hypotheses)
    except CilogError:  # an instance of a query can meet an error that the query did not
        return
    if account.verdict is Verdict.FALSE:
        yield from account_lines(account)


OUT_OF_MEMORY = 77  # the process's exit code


@dataclass(frozen=True)
class Limits:
    seconds: float  # to load, and again for each check and each account of a failure
    megabytes: int


@dataclass(frozen=True)
class Loaded:
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Refused:
    """The submission cannot be loaded."""

    reason: str


@dataclass(frozen=True)
class Provisional:
    """A check's result, which is still to be explained."""

    result: CheckResult


WorkerMessage = Loaded | Refused | Provisional | CheckResult


class Pipe(Protocol):
    def send(self, message: WorkerMessage, /) -> None: ...


def work(pipe: Pipe, checks: Path, submission: Path | None, start: int, limits: Limits) -> None:
    """Run the checks from number `start` on. With no submission, they meet their own clauses."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
    try:
        _run(pipe, checks, submission, start, limits)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except Exception:  # noqa: BLE001 - the parent reports a crash, and no user sees a traceback
        os._exit(1)


def _run(pipe: Pipe, path: Path, submission: Path | None, start: int, limits: Limits) -> None:
    try:
        checks = read_checks(path)
        # If the parent is killed, this ends a loop that nobody is timing any more.
        _restrict(limits.megabytes * MEGABYTE, limits.seconds * 2 * (len(checks.checks) + 1))
        notes = add_submission(submission, checks) if submission else []
    except CilogError as error:
        pipe.send(Refused(shortened(str(error))))
        return
    pipe.send(Loaded(tuple(map(shortened, notes))))
    for check in checks.checks[start:]:
        pipe.send(run_check(check, checks.workspace, lambda result: pipe.send(Provisional(result))))


def _restrict(memory: int, processor_seconds: float) -> None:
    if sys.platform != "win32":
        import resource

        for kind, limit in (
            (resource.RLIMIT_AS, memory),
            (resource.RLIMIT_CPU, math.ceil(processor_seconds) + 1),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError, OSError):  # it is lower already, or this system has none
                resource.setrlimit(kind, (limit, limit))
