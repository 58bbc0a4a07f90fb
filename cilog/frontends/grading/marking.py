"""Runs submissions side by side, each in a process that is replaced if it overruns or dies."""

import math
import multiprocessing
import sys
import time
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from pathlib import Path

from cilog.frontends.grading.checks import Checks
from cilog.frontends.grading.running import Result
from cilog.frontends.grading.worker import (
    OUT_OF_MEMORY,
    Decided,
    Limits,
    Loaded,
    Message,
    Refused,
    work,
)

NOT_RUN = Result(False, "not run, as the submission did not load")


@dataclass
class Marks:
    """How one submission did."""

    name: str
    results: list[Result] = field(default_factory=list)  # one for each check
    notes: tuple[str, ...] = ()
    load_error: str | None = None

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    def points(self, checks: Checks) -> list[float]:
        """Return what it earned by each check."""
        pairs = zip(checks.checks, self.results, strict=True)
        return [check.points * result.passed for check, result in pairs]

    def score(self, checks: Checks) -> float:
        return math.fsum(self.points(checks))


class _Marking:
    """One submission on its way through the checks."""

    def __init__(self, checks: Checks, submission: Path | None, limits: Limits) -> None:
        self._checks = checks
        self._submission = submission
        self._limits = limits
        self.marks = Marks(_name_of(submission) if submission else checks.file.name)

    @property
    def is_done(self) -> bool:
        return len(self.marks.results) == len(self._checks.checks)

    def start(self) -> None:
        """Start a process for the checks that have no result yet."""
        # Forking saves importing the engine for each submission, but is safe only on Linux.
        if sys.platform == "linux":
            new_process = multiprocessing.get_context("fork").Process
        else:
            new_process = multiprocessing.get_context("spawn").Process
        self.pipe, far_end = multiprocessing.Pipe(duplex=False)
        task = (Path(self._checks.file.name), self._submission, len(self.marks.results))
        self._process = new_process(target=work, args=(far_end, *task, self._limits), daemon=True)
        self._process.start()
        far_end.close()
        self._is_loaded = False
        self._decided: Result | None = None
        self.deadline = time.monotonic() + self._limits.seconds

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

    def _take(self, message: Message) -> None:
        self.deadline = time.monotonic() + self._limits.seconds
        match message:
            case Loaded(notes):
                self._is_loaded, self.marks.notes = True, notes
            case Refused(reason):
                self._refuse(reason)
            case Decided(result):
                self._decided = result
            case Result():
                self._decided = None
                self.marks.results.append(message)

    def _give_up(self, cause: str) -> None:
        self.stop()
        if self._is_loaded:
            self.marks.results.append(self._decided or Result(False, cause))
        else:
            self._refuse(f"error: the load did not finish: {cause}")
        if not self.is_done:
            self.start()

    def _refuse(self, reason: str) -> None:
        self.marks.load_error = reason
        self.marks.results += [NOT_RUN] * (len(self._checks.checks) - len(self.marks.results))


def mark_all(
    checks: Checks, submissions: Sequence[Path | None], limits: Limits, jobs: int
) -> Generator[Marks, None, None]:
    """Yield each submission's marks, in the order given. Closing this ends its processes."""
    unreported = deque(_Marking(checks, submission, limits) for submission in submissions)
    waiting = deque(unreported)
    running: list[_Marking] = []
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


def _name_of(submission: Path) -> str:
    """Return a submission's name. A folder's ends in a slash, so 007/ is never read as a number."""
    return submission.as_posix() + ("/" if submission.is_dir() else "")
