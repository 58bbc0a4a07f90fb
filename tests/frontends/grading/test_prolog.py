"""Prolog submissions, and plunit files as checks."""

import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cilog.frontends.grading.cli import main

SUITE = Path(__file__).parent / "verdicts.plt"
PROGRAM = """
:- module(hw, [op(700, xfx, likes), last/2]).
:- use_module(library(clpfd)).
:- dynamic seen/1, link/2.
:- table reach/2.
:- nb_setval(count, 0).
:- initialization(main).
main :- write(hello), halt.
:- halt.
ann likes tea.
last([X], mine(X)) :- !.
last([_|T], X) :- last(T, X).
s --> [] ; [a], s, [b].
double(X, Y) :- Y #= 2 * X.
reach(X, Y) :- reach(X, Z), link(Z, Y).
reach(X, Y) :- link(X, Y).
next(N) :- nb_getval(count, M), N is M + 1, nb_setval(count, N).
helper(mine).
helped(X) :- helper(X).
"""


def passes(results):
    return [result.passed for result in results]


def test_a_correct_prolog_program_earns_everything(grade):
    checks = """
        :- op(700, xfx, likes).
        link(a, b). link(b, a).
        check ann likes X => in_order([tea]).
        check phrase(s, [a, a, b, b]) => yes.
        check double(X, 6) => in_order([3]).
        check reach(a, X) => any_order([a, b]).
        check next(N) => first(1).
    """
    assert all(passes(grade(checks, PROGRAM, "hw.pl", "checks.pl")))


@pytest.mark.parametrize(
    "check",
    [
        "assertz(seen(a)) & findall(_X, seen(_X), L) => first([a])",
        "retract(helper(X)) => first(mine)",
        "next(N) => first(1)",
        "flag(f, N, N + 1) & gensym(g, G) => first((0, g1))",
        "~current_op(_, _, foo) & op(200, xfx, foo) => yes",
        "current_prolog_flag(occurs_check, false) & set_prolog_flag(occurs_check, true) => yes",
        "~reach(a, _) & abolish_all_tables & assertz(link(a, b)) & reach(a, b) => yes",
    ],
)
def test_no_check_sees_what_another_did(grade, check):
    program = ":- dynamic helper/1.\n" + PROGRAM
    assert passes(grade(f"check {check}.\n" * 2, program, "hw.pl")) == [True, True]


def test_halt_fails_only_its_own_check(grade):
    results = grade("check main => yes. check helped(_) => yes.", PROGRAM, "hw.pl")
    assert [result.actual for result in results] == ["a call of halt", "[yes] then perhaps more"]


def test_plunit_tests_see_the_submission_as_swi_prolog_would(grade):
    tests = """
        :- use_module(hw).
        :- begin_tests(t).
        helper(theirs).
        test(operator, X == tea) :- ann likes X.
        test(library, X == mine(b)) :- last([a, b], X).
        test(helpers, X-Y == mine-theirs) :- helped(X), helper(Y).
        test(first, N == 1) :- next(N).
        test(second, N == 1) :- next(N).
        :- end_tests(t).
        :- run_tests, halt.
    """
    assert all(passes(grade(tests, PROGRAM, "hw.pl", "tests.plt")))


@pytest.mark.parametrize("load", ["[key]", "consult('key.pl')", "include(key)", "[src(key)]"])
def test_a_solution_beside_the_tests_earns_nothing(write, grade, load):
    write("key.pl", "p.")
    write("data.plt", "q.")
    tests = f":- {load}.\n:- include('data.plt').\n:- begin_tests(t).\ntest(p) :- p.\ntest(q) :- q."
    assert passes(grade(tests, "", "ann.pl", "tests.plt")) == [False, True]


def test_tests_that_name_the_submission_load_their_other_files(write, grade):
    write("data.pl", "q.")
    tests = ":- [hw].\n:- [data].\n:- begin_tests(t).\ntest(both) :- p, q."
    assert passes(grade(tests, "p.", "hw.pl", "tests.plt")) == [True]


def test_a_submission_cannot_redefine_what_judges_it(grade):
    tests = ":- begin_tests(t).\ntest(a, X == 1) :- p(X).\ntest(b, all(X == [1])) :- p(X)."
    program = "p(2). _ == _. findall(_, _, [1]). _ = _."
    assert passes(grade(tests, program, "hw.cil", "tests.plt")) == [False, False]


def verdicts(write):
    """Return the tests of the suite that pass, fail and are skipped, by `cilog test`."""
    assert main([str(SUITE), str(write("empty.pl", "")), "--junit", "j.xml"]) == 1
    cases = ElementTree.parse("j.xml").iter("testcase")
    return {case.get("name"): case[0].tag if len(case) else "passed" for case in cases}


def test_each_option_gives_the_verdict_in_the_name_of_its_test(write):
    found = verdicts(write)
    assert len(found) == SUITE.read_text("utf-8").count("\ntest(")
    assert found == {name: re.search(r":([a-z]+)", name)[1] for name in found}


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("swipl"), reason="needs swipl")
def test_swi_prolog_gives_the_same_verdicts(write):
    found = verdicts(write)
    goal = f"forall(member(T, [{', '.join(found)}]), (run_tests(T) -> true ; print(T), nl))"
    command = ["swipl", "-g", goal, "-t", "halt", str(SUITE)]
    shown = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert re.findall(r"\w+:\w+", shown) == [name for name in found if found[name] == "failure"]
