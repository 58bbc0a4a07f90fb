"""`cilog test` as a whole: its processes, limits, reports and exit status."""

import csv
import json
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from sweeps import slow

from cilog.frontends.grading import marking, worker
from cilog.frontends.grading.cli import main

DOCS = Path(__file__).parents[3] / "docs"
CHECKS = 'check p => yes, name("=First"), points(2.5).\ncheck q => yes.'
SPIN = "p <- between(1, 1000000000000, N) & {} & N < 0. q."
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and fork")
pytestmark = pytest.mark.usefixtures("start_method")


def rows():
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_example_homework(write):
    checks, solution, starter = (
        str(DOCS / "homework" / f"{name}.cil") for name in ("checks", "solution", "starter")
    )
    assert main([checks]) == main([checks, solution]) == 0
    assert main([checks, solution, starter, "--csv", "marks.csv"]) == 1
    assert [(row[1], row[2], row[-2]) for row in rows()[1:]] == [("10", "10", ""), ("0", "10", "")]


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
    assert main(["checks.cil", "big.cil", "--memory", "200", "--timeout", "60"]) == 1
    shown = capsys.readouterr().out
    assert "1 of 2 checks" in shown and "memory limit of 200 MB" in shown


@on_linux
def test_a_crash_costs_one_check(write, capsys, monkeypatch):
    monkeypatch.setattr(marking, "START_METHOD", "fork")
    run_check = worker.run_check
    monkeypatch.setattr(
        worker,
        "run_check",
        lambda check, *rest: run_check(check, *rest) if check.line > 1 else os._exit(9),
    )
    assert main([str(write("checks.cil", CHECKS)), str(write("good.cil", "p. q."))]) == 1
    shown = capsys.readouterr().out
    assert "1 of 2 checks" in shown and "a crash" in shown


@pytest.mark.thorough
def test_the_start_of_python_is_not_in_the_students_time(write, monkeypatch):
    monkeypatch.setattr(marking, "START_METHOD", "spawn")
    # Reading the checks is part of the start, and this makes it long on any machine.
    write("checks.pl", ":- sleep(1.5).\n" + CHECKS)
    assert main(["checks.pl", str(write("a.cil", "p. q.")), "--timeout", "1"]) == 0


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


def test_hidden_checks_and_hints(write, capsys):
    write("checks.cil", 'check p(secret) => yes, hidden, hint("Try p"). check q => no, points(2).')
    arguments = ["checks.cil", str(write("a.cil", ""))]
    main([*arguments, "--csv", "marks.csv", "--junit", "j.xml", "--gradescope", "r.json"])
    for report in (capsys.readouterr().out, Path("j.xml").read_text("utf-8")):
        assert "secret" not in report and "Try p" in report
    assert rows()[0][3] == "Hidden check 1"
    results = json.loads(Path("r.json").read_text("utf-8"))
    assert results["score"] == 2 and "p(secret) is false" in results["tests"][0]["output"]
    assert [(one["score"], one["max_score"], one["visibility"]) for one in results["tests"]] == [
        (0, 1, "hidden"),
        (2, 2, "visible"),
    ]
    main([*arguments, "--show-hidden"])
    assert "p(secret) is false" in capsys.readouterr().out


def test_unused_clauses_are_listed(write, capsys):
    write("checks.cil", "check p(1) => yes. check r => yes.")
    write("a.pl", "p(1) :- !.\np(_).\nq.\nr :- clause(s, true).\ns.")
    assert main(["checks.cil", "a.pl"]) == 0
    assert re.findall(r"a.pl:(\d)", capsys.readouterr().out) == ["2", "3"]


def test_clauses_that_a_native_algorithm_calls_are_not_listed(write, capsys):
    write("checks.cil", "check search(breadth_first, a, _) => yes.")
    assert main(["checks.cil", str(write("a.cil", "neighbors(a, [b]). is_goal(b)."))]) == 0
    assert "No check used" not in capsys.readouterr().out


@pytest.mark.thorough
@pytest.mark.parametrize(("name", "neck", "comma"), [("a.cil", "<-", " &"), ("a.pl", ":-", ",")])
def test_a_time_out_names_the_recursive_clause(write, capsys, name, neck, comma):
    edges = "".join(f"e({a}, {b})." + " " for a in "abc" for b in "abc" if a != b)
    write("checks.cil", edges + "check findall(P, path(a, c, P), _) => yes.")
    write(name, f"path(X, X, [X]).\npath(X, Y, [X|P]) {neck} e(X, Z){comma} path(Z, Y, P).")
    assert main(["checks.cil", name, "--timeout", "3"]) == 1
    assert f"path(Z, Y, P) ({name}:2)" in capsys.readouterr().out


@pytest.mark.thorough
def test_a_directive_that_never_ends_costs_nothing(write, capsys):
    write("a.pl", ":- dynamic q/0.\n:- assertz(q).\n:- repeat, read(X), X == quit, !.\np.")
    assert main([str(write("checks.cil", CHECKS)), "a.pl", "--timeout", "1"]) == 0
    assert "loaded without them" in capsys.readouterr().out


@on_linux
@pytest.mark.thorough
@pytest.mark.parametrize(("program", "score"), [("solution.cil", 10), ("starter.cil", 0)])
def test_run_autograder(write, program, score):
    shutil.copytree(DOCS / "homework", "source")
    write("submission/hw.cil", Path("source", program).read_text("utf-8"))
    write("results/results.json", "")
    write("venv/bin/cilog", f'#!/bin/sh\nexec "{sys.executable}" -m cilog "$@"').chmod(0o755)
    environment = {**os.environ, "AUTOGRADER": str(Path.cwd())}
    subprocess.run(["bash", "source/run_autograder"], env=environment, check=True)
    assert json.loads(Path("results/results.json").read_text("utf-8"))["score"] == score


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        ("p(1). p(2) :- repeat, fail.", "At p(2), the time limit of 1 s"),
        slow(":- repeat, fail.", "key.pl did not load: the time limit of 1 s"),
    ],
)
def test_a_reference_that_never_ends_is_a_mistake(write, capsys, monkeypatch, reference, words):
    monkeypatch.setattr("cilog.frontends.grading.worker.MIN_INSTRUCTOR_SECONDS", 0)
    write("checks.cil", "reference key. check p(N) => reference, for(between(1, 2, N)).")
    write("key.pl", reference)
    assert main(["checks.cil", "--timeout", "1"]) == 2
    assert words in capsys.readouterr().err
