"""The `cilog test` command."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from cilog import saving
from cilog.errors import CilogError, Diagnostic, ProgramError
from cilog.frontends.arguments import within
from cilog.frontends.streams import Status, discard, standard_streams

if TYPE_CHECKING:
    from cilog.frontends.grading.checks import Checks
    from cilog.frontends.grading.intake import Submission

DEFAULT_SECONDS = 5
DEFAULT_MEGABYTES = 1024
MAX_JOBS = 60  # Windows can wait on no more at once
STATUSES = """exit status: 0 every check passed, 1 some check failed, 2 a mistake in the checks or
the command, 3 interrupted"""


def main(arguments: Sequence[str]) -> int:
    """Run `cilog test` with the arguments that follow those words, and return its exit status."""
    options = _parser().parse_intermixed_args(arguments)
    standard_streams()
    try:
        with TemporaryDirectory(prefix="cilog-", ignore_cleanup_errors=True) as room:
            return _run(options, Path(room))
    except KeyboardInterrupt:
        return Status.STOPPED
    except BrokenPipeError:
        discard(sys.stdout)
        return Status.STOPPED
    except CilogError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"error: {place}{error.strerror}", file=sys.stderr)
    return Status.ERROR


def _run(options: argparse.Namespace, room: Path) -> Status:
    from cilog.frontends.grading import reports
    from cilog.frontends.grading.checks import VISIBLE
    from cilog.frontends.grading.checks_file import read_checks
    from cilog.frontends.grading.intake import submissions_in
    from cilog.frontends.grading.marking import mark_all
    from cilog.frontends.grading.worker import Limits, Task

    found, warnings = submissions_in(options.submissions, room)
    submissions = tuple(found)
    if options.submissions and not submissions:
        raise ProgramError(Diagnostic("none of these files is a submission"))
    limits = Limits(options.timeout, options.memory)
    checks = read_checks(options.checks, submissions, limits.on_instructor)
    for warning in [*checks.warnings, *_warnings(warnings, submissions, checks)]:
        print(warning, file=sys.stderr)
    if checks.needs_submission and not submissions:
        size = reports.counted(len(checks.checks), "check")
        worth = reports.counted(checks.points, "point")
        print(f"{options.checks}: {size}, {worth}, no mistakes. Name a submission to run them.")
        return Status.SUCCESS
    _check_paths(options, submissions)
    if options.show_hidden:
        checks.checks = [replace(check, visibility=VISIBLE) for check in checks.checks]
    tasks = [Task(options.checks, submissions, one, limits) for one in submissions or [None]]
    all_marks = []
    with closing(mark_all(checks, tasks, options.jobs)) as marked:
        for marks in marked:
            all_marks.append(marks)
            print("\n".join(reports.text_lines(marks, checks)), flush=True)
    for path, report in (
        (options.csv, reports.as_csv),
        (options.junit, reports.as_junit),
        (options.gradescope, reports.as_gradescope),
    ):
        if path:
            saving.save(path, report(all_marks, checks))
    passed = sum(marks.passed for marks in all_marks)
    if len(all_marks) > 1:
        print(f"{passed} of {len(all_marks)} submissions passed every check.", flush=True)
    return Status.SUCCESS if passed == len(all_marks) else Status.FAILURE


def _warnings(
    messages: list[str], submissions: Sequence[Submission], checks: Checks
) -> Iterator[Diagnostic]:
    from cilog.frontends.grading.intake import looks_like_a_class
    from cilog.frontends.grading.submission import names_wanted

    yield from (Diagnostic(message, severity="warning") for message in messages)
    names = names_wanted(checks)
    for submission in submissions:
        if looks_like_a_class(submission.path, names, checks.main_file):
            message = f"{submission.name} looks like a whole class, but is marked as one submission"
            repair = f"To mark each student, write: {Path(submission.name) / '*'}"
            yield Diagnostic(message, repair=repair, severity="warning")


def _check_paths(options: argparse.Namespace, submissions: Sequence[Submission]) -> None:
    """Refuse now what would otherwise spoil a long run at its end."""
    from cilog.session.locate import SUFFIXES

    if options.gradescope and len(submissions) > 1:
        message = f"--gradescope is for one submission, but there are {len(submissions):,}"
        raise ProgramError(Diagnostic(message, repair="For a class, use --csv."))
    if options.gradescope and options.show_hidden:
        message = "--show-hidden would have Gradescope show the hidden checks to the student"
        raise ProgramError(Diagnostic(message, repair="Leave it out: staff see them there anyway."))
    paths = (options.checks, *options.submissions, *(one.path for one in submissions))
    taken = set(map(os.path.realpath, paths))
    for path in filter(None, (options.csv, options.junit, options.gradescope)):
        if path.suffix.lower() in SUFFIXES or os.path.realpath(path) in taken:
            message = f"a report called {path} could overwrite a program or the other report"
            raise ProgramError(Diagnostic(message, repair="Give it a name such as marks.csv."))
        taken.add(os.path.realpath(path))
        saving.check_writable(path)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cilog test", description="Run a file of checks on submissions.", epilog=STATUSES
    )
    add = parser.add_argument
    add("checks", metavar="CHECKS", type=Path, help="the checks file, or a file of plunit tests")
    add(
        "submissions",
        metavar="SUBMISSION",
        type=Path,
        nargs="*",
        default=[],
        help="one student's file or folder, a pattern, or a zip of the class; "
        "with none, the checks file is tested by itself",
    )
    add("--csv", metavar="FILE", type=Path, help="write the marks, a row for each submission")
    add("--junit", metavar="FILE", type=Path, help="write the results as JUnit XML")
    add("--gradescope", metavar="FILE", type=Path, help="write one submission's results.json")
    add("--show-hidden", action="store_true", help="report hidden checks as fully as the others")
    add(
        "--timeout",
        metavar="SECONDS",
        type=within(float, 0.01, 86_400),
        default=DEFAULT_SECONDS,
        help="the time allowed for each check (default: %(default)s)",
    )
    add(
        "--memory",
        metavar="MB",
        type=within(int, 100, 1_000_000),
        default=DEFAULT_MEGABYTES,
        help="the memory allowed for each submission (default: %(default)s)",
    )
    add(
        "--jobs",
        metavar="N",
        type=within(int, 1, MAX_JOBS),
        default=min(_processors(), MAX_JOBS),
        help="how many submissions run at once (default: one for each processor)",
    )
    return parser


def _processors() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
