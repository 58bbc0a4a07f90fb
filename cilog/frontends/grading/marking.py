"""Supervises the workers, and replaces any that overruns or dies."""

import math
import multiprocessing
import sys
import time
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from multiprocessing.connection import wait

from cilog.frontends.grading.checks import CheckResult, Checks
from cilog.frontends.grading.worker import (
    OUT_OF_MEMORY,
    Loaded,
    Provisional,
    Refused,
    Started,
    Task,
    WorkerMessage,
    warm_up,
    work,
)

NOT_RUN = CheckResult(False, "not run, as the submission did not load")
MAX_START_SECONDS = 300  # for Python, the checks and the reference, which no student pays for
# Forking saves importing the engine for each submission, but is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


@dataclass
class Marks:
    """How one submission did."""

    name: str
    results: list[CheckResult] = field(default_factory=list)  # one for each check
    notes: tuple[str, ...] = ()
    load_error: str | None = None
    clauses: tuple[str, ...] = ()  # the place and head of each of its own

    @property
    def passed(self) -> bool:
        return not any(result.has_failed for result in self.results)

    @property
    def unused(self) -> list[str]:
        """The clauses that no check used, as far as that is certain."""
        if any(result.used is None for result in self.results):
            return []
        used = set[int]().union(*(result.used or () for result in self.results))
        return [clause for number, clause in enumerate(self.clauses) if number not in used]

    def points(self, checks: Checks) -> list[float]:
        """Return what it earned by each check."""
        pairs = zip(checks.checks, self.results, strict=True)
        return [check.points * (result.passed or result.credit) for check, result in pairs]

    def score(self, checks: Checks) -> float:
        return math.fsum(self.points(checks))

    def out_of(self, checks: Checks) -> float:
        """Return the points of the checks that were not skipped."""
        pairs = zip(checks.checks, self.results, strict=True)
        return math.fsum(check.points for check, result in pairs if not result.is_skipped)


class Job:
    """One submission on its way through the checks."""

    def __init__(self, checks: Checks, task: Task) -> None:
        self._checks = checks
        self._task = task
        self._limits = task.limits
        self.marks = Marks(task.submission.title if task.submission else checks.file.name)

    @property
    def is_done(self) -> bool:
        return len(self.marks.results) == len(self._checks.checks)

    def start(self) -> None:
        """Start a process for the checks that have no result yet."""
        new_process = multiprocessing.get_context(START_METHOD).Process  # type: ignore[attr-defined]
        self.pipe, far_end = multiprocessing.Pipe(duplex=False)
        task = replace(self._task, start=len(self.marks.results))
        inherited = self._checks if START_METHOD == "fork" else None
        self._process = new_process(target=work, args=(far_end, task, inherited), daemon=True)
        self._process.start()
        far_end.close()
        self._begin()

    def _begin(self) -> None:
        self._is_loaded = False
        self._decided: CheckResult | None = None
        self.deadline = time.monotonic() + MAX_START_SECONDS

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def advance(self) -> None:
        """Take what the process has sent, or replace it if it has died or run out of time."""
        try:
            while not self.is_done and self.pipe.poll():
                self._take(self.pipe.recv())
        except (EOFError, OSError):
            self._process.join(self._limits.seconds)
            if self._process.exitcode == OUT_OF_MEMORY:
                self._give_up(f"stopped at the memory limit of {self._limits.megabytes:,} MB")
            else:
                self._give_up("a crash of the process that ran it")
            return
        if self.is_done:
            self.stop()
        elif time.monotonic() >= self.deadline:
            self._give_up(f"stopped at the time limit of {self._limits.seconds:g} s")

    def _take(self, message: WorkerMessage) -> None:
        self.deadline = time.monotonic() + self._limits.seconds
        match message:
            case Started():
                pass
            case Loaded(notes, clauses):
                self._is_loaded, self.marks.notes, self.marks.clauses = True, notes, clauses
            case Refused(reason):
                self._refuse(reason)
            case Provisional(result):
                self._decided = result
                self.deadline = time.monotonic() + self._limits.account_seconds
            case CheckResult():
                self._record(message)

    def _record(self, result: CheckResult) -> None:
        self._decided, self._task = None, replace(self._task, overrun=None)
        self.marks.results.append(result)

    def _give_up(self, cause: str) -> None:
        """Start again: to explain the check, to go on with the next, or to load in another way."""
        self.stop()
        if self._is_loaded and self._decided:
            self._record(self._decided)
        elif self._is_loaded and self._task.overrun:
            self._record(CheckResult(False, self._task.overrun))
        elif self._is_loaded:
            self._task = replace(self._task, overrun=cause)
        elif self._task.runs_directives:
            self._task = replace(self._task, runs_directives=False)
        else:
            self._refuse(f"error: the load did not finish: {cause}")
        if not self.is_done:
            self.start()

    def _refuse(self, reason: str) -> None:
        self.marks.load_error = reason
        self.marks.results += [NOT_RUN] * (len(self._checks.checks) - len(self.marks.results))


def mark_all(checks: Checks, tasks: Sequence[Task], jobs: int) -> Generator[Marks, None, None]:
    """Yield each submission's marks, in the order given. Closing this ends its processes."""
    if START_METHOD == "fork":
        warm_up()
    unreported = deque(Job(checks, task) for task in tasks)
    waiting = deque(unreported)
    running: list[Job] = []
    try:
        while unreported:
            while waiting and len(running) < jobs:
                waiting[0].start()
                running.append(waiting.popleft())
            soonest = min(marking.deadline for marking in running)
            wait([marking.pipe for marking in running], max(0, soonest - time.monotonic()))
            for marking in running:
                marking.advance()
            running = [marking for marking in running if not marking.is_done]
            while unreported and unreported[0].is_done:
                yield unreported.popleft().marks
    finally:
        for marking in running:
            marking.stop()
