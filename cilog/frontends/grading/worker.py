"""A process for one submission: loads it, runs the checks, and sends the results through a pipe."""

import os
import signal
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Protocol

from cilog.errors import CilogError
from cilog.frontends.grading.checks import Check, CheckResult, Checks, Examiner, shortened
from cilog.frontends.grading.checks_file import read_checks
from cilog.frontends.grading.forbidding import unaliased
from cilog.frontends.grading.intake import Submission
from cilog.frontends.grading.submission import add_submission
from cilog.frontends.grading.watching import Coverage, overrun_lines
from cilog.limits import MEGABYTE, Allowance, Poller, Resource, limited, memory_in_use, memory_limit
from cilog.session.workspace import Workspace
from cilog.standard import new_workspace
from cilog.syntax.parser import read_term

MAX_OUTPUT = 500
MIN_ACCOUNT_SECONDS = 5
MIN_INSTRUCTOR_SECONDS = 60  # a reference solution may be a plain and slow one
OUT_OF_MEMORY = 77  # the process's exit code
UNEXPLAINED = "The search for an account of this did not finish within the limits either."


class _Output:
    """The start of what a query prints."""

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> None:
        if len(self.text) <= MAX_OUTPUT:
            self.text += text[: MAX_OUTPUT + 1]


def run_check(
    check: Check, workspace: Workspace, decided: Callable[[CheckResult], None] = lambda result: None
) -> CheckResult:
    """Return a check's result, and leave no trace of it.

    `decided` is given the result first, as explaining it may take long.
    """
    output, examiner = _Output(), Examiner(workspace)
    examiner.reset()
    with workspace.database.in_use():
        with workspace.writing_to(output.write):
            result, account = check.question.judge(examiner)
        result = replace(
            result,
            output=shortened(output.text, MAX_OUTPUT),
            expected=result.expected or check.expected,
        )
        if result.has_failed:
            decided(replace(result, details=UNEXPLAINED))
            examiner.reset()
            result = replace(result, details=_joined(account(), workspace))
    examiner.reset()
    return result


def _joined(account: Iterable[str], workspace: Workspace) -> str:
    return shortened(unaliased("\n".join(account), workspace.database))


@dataclass(frozen=True)
class Limits:
    seconds: float  # to load, and again for each check
    megabytes: int

    @property
    def account_seconds(self) -> float:
        """An account changes no mark, so a tight limit on the checks need not cost it."""
        return max(self.seconds, MIN_ACCOUNT_SECONDS)

    def on_instructor(self) -> AbstractContextManager[None]:
        """Limit the load of the checks, or the reference's work for one of them."""
        return limited(max(self.seconds, MIN_INSTRUCTOR_SECONDS), memory_limit() // MEGABYTE)


@dataclass(frozen=True)
class Task:
    """What a worker is to do. With no submission, the checks meet their own clauses."""

    checks: Path
    everyone: tuple[Submission, ...]  # which decide how a plunit file is read
    submission: Submission | None
    limits: Limits
    start: int = 0  # the first check to run
    overrun: str | None = None  # how that check was stopped, if it is only to be explained
    runs_directives: bool = True


@dataclass(frozen=True)
class Started:
    """The checks have been read, so from now on the time is the submission's."""


@dataclass(frozen=True)
class Loaded:
    notes: tuple[str, ...]
    clauses: tuple[str, ...]


@dataclass(frozen=True)
class Refused:
    """The submission cannot be loaded."""

    reason: str


@dataclass(frozen=True)
class Provisional:
    """A check's result, which is still to be explained."""

    result: CheckResult


WorkerMessage = Started | Loaded | Refused | Provisional | CheckResult


class Pipe(Protocol):
    def send(self, message: WorkerMessage, /) -> None: ...


def work(pipe: Pipe, task: Task, checks: Checks | None) -> None:
    """Carry out a task, in a process of its own. A forked one is given its copy of the checks."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
    try:
        run_task(pipe, task, _restrict, checks)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except Exception:  # noqa: BLE001 - the parent reports a crash, and no user sees a traceback
        os._exit(1)


@cache
def warm_up() -> None:
    """Load what most checks need, which would otherwise be done in each student's time."""
    text = "member(X, [1]) & ~X < 0 & length([X], _) & findall(X, true, _) & ~misspelt"
    goal = read_term(text).term
    query = new_workspace(lambda text: None, lambda diagnostic: None).prover.query(goal)
    query.next()
    query.replay()()


def run_task(
    pipe: Pipe, task: Task, restrict: Callable[[int, float], None], checks: Checks | None = None
) -> None:
    """Carry out a task here. `restrict` is given the bytes and the seconds that it may use."""
    limits = task.limits
    try:
        warm_up()
        checks = checks or read_checks(task.checks, task.everyone)
        # If the parent is killed, this ends a loop that nobody is timing any more.
        restrict(limits.megabytes * MEGABYTE, limits.account_seconds * 3 * (len(checks.checks) + 1))
        pipe.send(Started())
        added = task.submission and add_submission(task.submission, checks, task.runs_directives)
    except CilogError as error:
        pipe.send(Refused(shortened(str(error))))
        return
    notes, clauses = added or ([], [])
    workspace = checks.workspace
    coverage = Coverage(clauses, workspace)
    pipe.send(Loaded(tuple(map(shortened, notes)), coverage.titles()))
    for number, check in enumerate(checks.checks[task.start :]):
        if task.overrun and number == 0:
            pipe.send(Provisional(CheckResult(False, task.overrun, UNEXPLAINED)))
            details = _joined(overrun_lines(check, workspace), workspace)
            pipe.send(CheckResult(False, task.overrun, details, used=coverage.within_reach(check)))
        else:
            result = run_check(check, workspace, lambda result: pipe.send(Provisional(result)))
            pipe.send(Provisional(result))
            pipe.send(replace(result, used=coverage.used_by(check, result.has_failed)))


def _restrict(memory: int, seconds: float) -> None:
    def leave() -> None:
        os._exit(OUT_OF_MEMORY if allowance.passed is Resource.MEMORY else 1)

    allowance = Allowance(leave, seconds, memory_in_use() + memory)
    Poller().switch_to(allowance.poll)
