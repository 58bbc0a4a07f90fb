"""Runs each checks file among the tests, in this process. docs/grading.md gives the format."""

from pathlib import Path

import pytest

from cilog.frontends.grading.checks_file import read_checks
from cilog.frontends.grading.worker import run_check

TESTS = Path(__file__).parent
PATHS = [path for path in sorted(TESTS.rglob("*.cil")) if "released" not in path.parts]
FILES = [read_checks(path) for path in PATHS]
CASES = [
    pytest.param(check, file.workspace, id=f"{file.file.path.name}:{check.line}")
    for file in FILES
    for check in file.checks
]


@pytest.mark.parametrize(("check", "workspace"), CASES)
def test_check(check, workspace):
    result = run_check(check, workspace)
    assert result.passed, (
        f"{check.query}\nexpected: {check.expected}\nactual:   {result.actual}\n{result.details}"
    )
