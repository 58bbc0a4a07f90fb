"""The `cilog test` command."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from cilog.errors import CilogError, Diagnostic, ProgramError
from cilog.frontends.streams import Status, discard, standard_streams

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
        return _run(options)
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


def _run(options: argparse.Namespace) -> Status:
    from cilog.frontends.grading.checks import read_checks
    from cilog.frontends.grading.marking import as_csv, as_junit, counted, mark_all, text_lines
    from cilog.frontends.grading.worker import Limits

    checks = read_checks(options.checks)
    for warning in checks.warnings:
        print(warning, file=sys.stderr)
    if checks.needs_submission and not options.submissions:
        size = counted(len(checks.checks), "check")
        worth = counted(checks.points, "point")
        print(f"{options.checks}: {size}, {worth}, no mistakes. Name a submission to run them.")
        return Status.SUCCESS
    _check_paths(options)
    submissions = [*dict.fromkeys(options.submissions)] or [None]
    limits = Limits(options.timeout, options.memory)
    all_marks = []
    with closing(mark_all(checks, submissions, limits, options.jobs)) as marked:
        for marks in marked:
            all_marks.append(marks)
            print("\n".join(text_lines(marks, checks)), flush=True)
    for path, report in ((options.csv, as_csv), (options.junit, as_junit)):
        if path:
            path.write_bytes(report(all_marks, checks).encode())
    passed = sum(marks.passed for marks in all_marks)
    if len(all_marks) > 1:
        print(f"{passed} of {len(all_marks)} submissions passed every check.", flush=True)
    return Status.SUCCESS if passed == len(all_marks) else Status.FAILURE


def _check_paths(options: argparse.Namespace) -> None:
    """Refuse now what would otherwise spoil a long run at its end."""
    from cilog.session.locate import SUFFIXES

    if missing := [path for path in options.submissions if not os.path.lexists(path)]:
        raise ProgramError(*(Diagnostic(f"there is no file or folder {path}") for path in missing))
    taken = {os.path.realpath(path) for path in (options.checks, *options.submissions)}
    for path in filter(None, (options.csv, options.junit)):
        if path.suffix in SUFFIXES or os.path.realpath(path) in taken:
            message = f"a report called {path} could overwrite a program or the other report"
            raise ProgramError(Diagnostic(message, repair="Give it a name such as marks.csv."))
        taken.add(os.path.realpath(path))
        path.open("ab").close()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cilog test", description="Run a file of checks on submissions.", epilog=STATUSES
    )
    add = parser.add_argument
    add("checks", metavar="CHECKS", type=Path, help="the checks file")
    add(
        "submissions",
        metavar="SUBMISSION",
        type=Path,
        nargs="*",
        default=[],
        help="one student's file or folder; with none, the checks file is tested by itself",
    )
    add("--csv", metavar="FILE", type=Path, help="write the marks, a row for each submission")
    add("--junit", metavar="FILE", type=Path, help="write the results as JUnit XML")
    add(
        "--timeout",
        metavar="SECONDS",
        type=_within(float, 0.01, 86_400),
        default=DEFAULT_SECONDS,
        help="the time allowed for each check (default: %(default)s)",
    )
    add(
        "--memory",
        metavar="MB",
        type=_within(int, 100, 1_000_000),
        default=DEFAULT_MEGABYTES,
        help="the memory allowed for each submission (default: %(default)s)",
    )
    add(
        "--jobs",
        metavar="N",
        type=_within(int, 1, MAX_JOBS),
        default=min(_processors(), MAX_JOBS),
        help="how many submissions run at once (default: one for each processor)",
    )
    return parser


def _processors() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _within(read: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := read(text)) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most:,}")
        return value

    return number
