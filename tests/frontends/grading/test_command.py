"""`cilog test` as a whole: its processes, limits, reports and exit status."""

import csv
import multiprocessing
import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cilog.frontends.grading import worker
from cilog.frontends.grading.cli import main

DOCS = Path(__file__).parents[3] / "docs"
CHECKS = 'check p => yes, name("=First"), points(2.5).\ncheck q => yes.'
SPIN = "p <- between(1, 1000000000000, N) & {} & N < 0. q."
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and fork")


def rows():
    with Path("marks.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_the_example_homework(write):
    checks, solution, starter = (
        str(DOCS / "homework" / f"{name}.cil") for name in ("checks", "solution", "starter")
    )
    assert main([checks]) == main([checks, solution]) == 0
    assert main([checks, solution, starter, "--csv", "marks.csv"]) == 1
    assert [(row[1], row[2], row[-2]) for row in rows()[1:]] == [("10", "10", ""), ("0", "10", "")]


def test_the_manual_shows_what_is_printed(write, capsys):
    page = (DOCS / "teaching.md").read_text("utf-8")
    for text, name in re.findall(r"```prolog\n(% (\S+)\n.*?)```", page, re.DOTALL):
        write(name, text)
    command, shown = re.findall(r"```console\n\$ cilog test (.*?)\n(.*?)```", page, re.DOTALL)[0]
    main(command.split())
    assert capsys.readouterr().out == shown


def test_trouble_costs_only_its_own_checks_and_the_order_is_as_given(write, capsys):
    write("checks.cil", CHECKS)
    programs = {
        "spin.cil": SPIN.format("true"),
        "good.cil": "p. q.",
        "flood.cil": SPIN.format("write(N)"),
        "syntax.cil": "p <- (. q.",
        "left.cil": "p <- p. q.",
    }
    names = [str(write(*program)) for program in programs.items()]
    assert main(["checks.cil", *names, "--timeout", "1", "--jobs", "3", "--csv", "marks.csv"]) == 1
    assert [row[:2] for row in rows()[1:]] == [
        [name, score] for name, score in zip(names, ["1", "3.5", "1", "0", "1"], strict=True)
    ]
    shown = capsys.readouterr().out
    assert re.findall(r"^(\S+\.cil): ", shown, re.MULTILINE) == names
    assert shown.count("stopped at the time limit of 1 s") == 2
    assert not multiprocessing.active_children()


@on_linux
def test_the_memory_limit(write, capsys):
    write("checks.cil", CHECKS)
    write("big.cil", "p <- findall(X, (between(1, 100000, N) & X is N << 900000), _). q.")
    assert main(["checks.cil", "big.cil", "--memory", "700", "--timeout", "60"]) == 1
    shown = capsys.readouterr().out
    assert "1 of 2 checks" in shown and "memory limit of 700 MB" in shown


@on_linux
def test_a_crash_costs_one_check(write, capsys, monkeypatch):
    run_check = worker.run_check
    monkeypatch.setattr(
        worker,
        "run_check",
        lambda check, *rest: run_check(check, *rest) if check.line > 1 else os._exit(9),
    )
    assert main([str(write("checks.cil", CHECKS)), str(write("good.cil", "p. q."))]) == 1
    shown = capsys.readouterr().out
    assert "1 of 2 checks" in shown and "a crash" in shown


def test_it_works_where_processes_cannot_be_forked(write, monkeypatch):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda method: spawn)
    write("checks.cil", "p. q. " + CHECKS)
    assert main(["checks.cil", "--timeout", "60"]) == 0


def test_reports_hold_any_text(write, capsys):
    write("checks.cil", CHECKS)
    write("=1+1.cil", r"p <- write('\x1b\[2J\0\]]><&\xfffe\') & fail.")
    write("007/hw.cil", "p <- \x01.")
    main(["checks.cil", "=1+1.cil", "007", "--csv", "marks.csv", "--junit", "marks.xml"])
    assert "\x1b" not in capsys.readouterr().out
    assert rows()[0] == ["submission", "score", "out of", "'=First", "q", "load error", "version"]
    assert [row[0] for row in rows()[1:]] == ["'=1+1.cil", "007/"]
    root = ElementTree.parse("marks.xml").getroot()
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["4", "2", "2"]
    assert r"printed | \x1b[2J\x00]]><&\ufffe" in root.find("*/testcase/failure").text


def test_a_forgotten_exercise_line_is_pointed_out(write, capsys):
    write("checks.cil", "check last([a], X) => first(a).")
    main(["checks.cil", str(write("a.cil", "last([X], X)."))])
    assert "the checks need: exercise last/2." in capsys.readouterr().out


def test_mistakes_in_the_checks_are_reported_once_and_nothing_runs(write, capsys):
    write("checks.cil", "check p => maybe.\np <- (.")
    assert main(["checks.cil", str(write("a.cil", "")), str(write("b.cil", ""))]) == 2
    shown = capsys.readouterr()
    assert not shown.out and re.findall(r"checks.cil:(\d):", shown.err) == ["1", "2"]


@pytest.mark.parametrize("more", [["absent.cil"], ["--csv", "a.cil"], ["--junit", "absent/a.xml"]])
def test_a_bad_path_is_refused_before_anything_runs(write, capsys, more):
    assert main([str(write("checks.cil", CHECKS)), str(write("a.cil", "p.")), *more]) == 2
    assert not capsys.readouterr().out and Path("a.cil").read_text() == "p."
