"""Runs each checks file in this folder, in this process. docs/teaching.md gives the format."""

from pathlib import Path

import pytest

from cilog.frontends.grading.checks import read_checks
from cilog.frontends.grading.worker import run_check

FILES = [read_checks(path) for path in sorted(Path(__file__).parent.glob("*.cil"))]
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
