"""Supervises the workers, replacing any that overruns or dies, and reports the marks."""

import math
import multiprocessing
import sys
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from pathlib import Path
from xml.etree import ElementTree

from cilog.frontends.grading.checks import Check, Checks
from cilog.frontends.grading.worker import (
    OUT_OF_MEMORY,
    CheckResult,
    Limits,
    Loaded,
    Provisional,
    Refused,
    WorkerMessage,
    work,
)
from cilog.pictures.text import CellValue, csv_line, printable

NOT_RUN = CheckResult(False, "not run, as the submission did not load")


@dataclass
class Marks:
    """How one submission did."""

    name: str
    results: list[CheckResult] = field(default_factory=list)  # one for each check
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


class _Job:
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
        self._decided: CheckResult | None = None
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

    def _take(self, message: WorkerMessage) -> None:
        self.deadline = time.monotonic() + self._limits.seconds
        match message:
            case Loaded(notes):
                self._is_loaded, self.marks.notes = True, notes
            case Refused(reason):
                self._refuse(reason)
            case Provisional(result):
                self._decided = result
            case CheckResult():
                self._decided = None
                self.marks.results.append(message)

    def _give_up(self, cause: str) -> None:
        self.stop()
        if self._is_loaded:
            self.marks.results.append(self._decided or CheckResult(False, cause))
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
    unreported = deque(_Job(checks, submission, limits) for submission in submissions)
    waiting = deque(unreported)
    running: list[_Job] = []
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


REPORT_VERSION = 1


def counted(count: float, noun: str) -> str:
    """Return `1 check` or `2 checks`."""
    return f"{_number(count)} {noun}{'' if count == 1 else 's'}"


def text_lines(marks: Marks, checks: Checks) -> Iterator[str]:
    """Yield a submission's score and, unless it passed everything, what went wrong."""
    passed = sum(result.passed for result in marks.results)
    yield (
        f"{printable(marks.name)}: {_number(marks.score(checks))} of "
        f"{counted(checks.points, 'point')}, {passed} of {counted(len(checks.checks), 'check')}"
    )
    yield from _indented("\n".join(f"note: {note}" for note in marks.notes), 2)
    yield from _indented(marks.load_error or "", 2)
    for check, result in zip(checks.checks, marks.results, strict=True):
        if not result.passed and result is not NOT_RUN:
            yield printable(f"  FAILED {check.name} ({checks.file.name}:{check.line})")
            yield from _indented(_failure(check, result), 4)


def as_csv(all_marks: Sequence[Marks], checks: Checks) -> str:
    """Return a row for each submission, with the points that it earned by each check."""
    names = [printable(check.name) for check in checks.checks]
    rows: list[list[CellValue]] = [
        ["submission", "score", "out of", *names, "load error", "version"]
    ]
    for marks in all_marks:
        points = map(_number, [marks.score(checks), checks.points, *marks.points(checks)])
        error = printable((marks.load_error or "").partition("\n")[0])
        rows.append([printable(marks.name), *points, error, REPORT_VERSION])
    return "".join(f"{csv_line(row)}\r\n" for row in rows)


def as_junit(all_marks: Sequence[Marks], checks: Checks) -> str:
    """Return a test suite for each submission, with a test case for each check."""
    results = [result for marks in all_marks for result in marks.results]
    root = ElementTree.Element("testsuites", _counts(results), name=printable(checks.file.name))
    root.extend(_suite(marks, checks) for marks in all_marks)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _suite(marks: Marks, checks: Checks) -> ElementTree.Element:
    name = printable(marks.name)
    suite = ElementTree.Element("testsuite", _counts(marks.results), name=name)
    properties = ElementTree.SubElement(suite, "properties")
    figures = {"version": REPORT_VERSION, "score": marks.score(checks), "out of": checks.points}
    for key, value in figures.items():
        ElementTree.SubElement(properties, "property", name=key, value=str(_number(value)))
    for check, result in zip(checks.checks, marks.results, strict=True):
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=printable(check.name))
        if result is NOT_RUN:
            _add_text(case, "error", marks.load_error or "", message=result.actual)
        elif not result.passed:
            message = printable(f"expected {check.expected}, but got {result.actual}")
            _add_text(case, "failure", _failure(check, result), message=message)
    if marks.notes:
        _add_text(suite, "system-err", "\n".join(marks.notes))
    return suite


def _add_text(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> None:
    ElementTree.SubElement(parent, tag, attributes).text = "\n".join(_indented(text, 0))


def _counts(results: Sequence[CheckResult]) -> dict[str, str]:
    errors = sum(result is NOT_RUN for result in results)
    failures = sum(not result.passed for result in results) - errors
    return {"tests": str(len(results)), "failures": str(failures), "errors": str(errors)}


def _failure(check: Check, result: CheckResult) -> str:
    lines = [] if check.name == check.query else [f"query:    {check.query}"]
    lines += [f"expected: {check.expected}", f"actual:   {result.actual}"]
    if result.details:
        lines.append(result.details)
    # The bar keeps what a program prints from passing for a line of the report.
    lines += [f"printed | {line}" for line in result.output.splitlines()]
    return "\n".join(lines)


def _indented(text: str, columns: int) -> list[str]:
    return [" " * columns + printable(line) for line in text.split("\n")] if text else []


def _number(value: float) -> int | float:
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded
