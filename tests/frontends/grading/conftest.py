from pathlib import Path

import pytest
from sweeps import slow

from cilog.frontends.grading import marking
from cilog.frontends.grading.checks_file import read_checks
from cilog.frontends.grading.intake import Submission
from cilog.frontends.grading.submission import add_submission
from cilog.frontends.grading.worker import run_check


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Give a function that writes a file under a new working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write


@pytest.fixture
def grade(write):
    """Give a function that runs checks on a text or a path, in this process."""

    def grade(checks, submission="", name="student.cil", checks_name="checks.cil"):
        path = write(name, submission) if isinstance(submission, str) else submission
        found = read_checks(write(checks_name, checks), [given := Submission(path, str(path))])
        add_submission(given, found)
        return [run_check(check, found.workspace) for check in found.checks]

    return grade


@pytest.fixture(params=["default", slow("spawn")])
def start_method(request, monkeypatch):
    """Run a test again as Windows and macOS would start its processes."""
    if request.param == "spawn":
        monkeypatch.setattr(marking, "START_METHOD", "spawn")
