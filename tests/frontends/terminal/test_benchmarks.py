"""The benchmark command checks results. Nothing here depends on how long anything takes."""

import subprocess
import sys

import pytest

from benchmarks import timing
from benchmarks.comparison import CHECKOUT, CaseError, Column, Comparison, Setting, report


@pytest.mark.thorough
def test_a_name_picks_one_workload():
    command = [sys.executable, "-m", "benchmarks", "queens", "--runs", "1"]
    output = subprocess.check_output(command, cwd=CHECKOUT, text=True)
    rows = [line.split()[1] for line in output.splitlines() if line.startswith("| ")]
    assert rows[2:] == ["queens"]


def test_a_wrong_result_is_not_timed(tmp_path):
    setting = Setting(tmp_path, runs=1, cap=60)
    with pytest.raises(CaseError, match="wrong result"):
        timing.proof_cost(setting.write("wrong.cil", "bench <- 2 < 1."), "auto", setting)


def test_the_mean_is_geometric_and_needs_every_case(tmp_path, capsys):
    def measure(case, setting):
        if case == "broken":
            raise CaseError("wrong result")
        return [float(case)]

    comparison = Comparison("toy", "", [Column("ratio", is_ratio=True)], [], measure)
    setting = Setting(tmp_path, runs=1, cap=60)
    assert report(comparison, ["2", "8"], setting) == 0
    assert "4.00" in capsys.readouterr().out
    assert report(comparison, ["2", "8", "broken"], setting) == 1
    assert "mean" not in capsys.readouterr().out
