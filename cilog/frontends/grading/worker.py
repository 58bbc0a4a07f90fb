"""The process that runs one submission, and the messages that it sends back."""

import math
import os
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from cilog.errors import CilogError
from cilog.frontends.grading.checks import read_checks
from cilog.frontends.grading.running import Result, run_check, shortened
from cilog.frontends.grading.submissions import add_submission

MEGABYTE = 2**20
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
class Decided:
    """A check's result, which is still to be explained."""

    result: Result


Message = Loaded | Refused | Decided | Result


class Pipe(Protocol):
    def send(self, message: Message, /) -> None: ...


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
        pipe.send(run_check(check, checks.workspace, lambda result: pipe.send(Decided(result))))


def _restrict(memory: int, processor_seconds: float) -> None:
    if sys.platform != "win32":
        import resource

        for kind, most in (
            (resource.RLIMIT_AS, memory),
            (resource.RLIMIT_CPU, math.ceil(processor_seconds) + 1),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError, OSError):  # it is lower already, or this system has none
                resource.setrlimit(kind, (most, most))
