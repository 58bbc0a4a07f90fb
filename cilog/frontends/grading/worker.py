"""Runs checks, in a process for each submission that sends its results back through a pipe."""

import math
import os
import signal
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from cilog.engine.outcomes import Answer, BoundReached
from cilog.engine.prover import DEFAULT_SEED
from cilog.errors import CilogError, GoalError, LimitError
from cilog.explain.failure import Verdict, account_lines, account_of
from cilog.frontends.grading.checks import (
    Actual,
    Check,
    Termination,
    Values,
    answer_variant,
    described,
    read_checks,
    reported_variables,
)
from cilog.frontends.grading.submissions import add_submission
from cilog.frontends.process import MEGABYTE
from cilog.session.loops import cut_off_lines
from cilog.session.workspace import Workspace
from cilog.standard import new_state
from cilog.terms.model import name_of
from cilog.terms.walk import copy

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
