"""The Check button: the grader's own jobs, run in this process as a browser has no others.

While a check runs, the worker sends SIGALRM ten times a second.
"""

import signal
import time
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cilog.frontends.grading.checks import Checks
from cilog.frontends.grading.checks_file import read_checks
from cilog.frontends.grading.cli import DEFAULT_MEGABYTES, DEFAULT_SECONDS
from cilog.frontends.grading.intake import Submission
from cilog.frontends.grading.marking import Job
from cilog.frontends.grading.reports import text_lines
from cilog.frontends.grading.worker import Limits, Task, WorkerMessage, run_task

LIMITS = Limits(2 * DEFAULT_SECONDS, DEFAULT_MEGABYTES)  # Python is slower in a browser


class _Overrun(BaseException):
    """A job's deadline has passed. No program can catch this."""


class _LocalJob(Job):
    """A job that is its own pipe."""

    def __init__(self, checks: Checks, task: Task) -> None:
        super().__init__(checks, task)
        self._is_running = False

    def start(self) -> None:
        self._begin()

    def stop(self) -> None:
        """There is no process to end."""

    def send(self, message: WorkerMessage, /) -> None:
        self._take(message)

    def alarm(self, *signalled: object) -> None:
        if self._is_running and time.monotonic() >= self.deadline:
            self._is_running = False
            raise _Overrun

    def finish(self) -> None:
        self.start()
        while not self.is_done:
            try:
                self._is_running = True
                task = replace(self._task, start=len(self.marks.results))
                run_task(self, task, lambda memory, seconds: None)
                self._is_running = False
            except _Overrun:
                self._give_up(f"stopped at the time limit of {self._limits.seconds:g} s")
            except MemoryError:
                self._is_running = False
                self._give_up("stopped at the browser's memory limit")


def feedback(
    program: Path, checks: str, files: dict[str, str], limits: Limits = LIMITS
) -> list[str]:
    """Return what `cilog test` says of a program. `files` has the checks and all that they load."""
    with TemporaryDirectory() as scratch, chdir(program.parent):
        for name, text in files.items():
            Path(scratch, name).write_text(text, encoding="utf-8")
        submission = Submission(Path(program.name), program.name)
        found = read_checks(Path(scratch, checks), [submission])
        job = _LocalJob(found, Task(Path(scratch, checks), (submission,), submission, limits))
        signal.signal(signal.SIGALRM, job.alarm)  # type: ignore[attr-defined,unused-ignore]
        try:
            job.finish()
        finally:
            signal.signal(signal.SIGALRM, lambda *_: None)  # type: ignore[attr-defined,unused-ignore]
        return [line.replace(f"{scratch}/", "") for line in text_lines(job.marks, found)]
