"""What each expectation accepts, and the mistakes that a checks file can have."""

import pytest

from cilog.errors import ProgramError
from cilog.frontends.grading.checks_file import read_checks

PROGRAM = """
p(a). p(b). p(a). pair(a, 1). pair(b, f(X, X)).
round <- round. late(a). late(_) <- round. bad(X) <- X is 1/0.
"""
MET = [
    "p(X) => in_order([a, b, a])",
    "p(X) => any_order([b, a, b])",
    "p(X) => first(a)",
    "p(X) => starts_with([a, b])",
    "p(X) => yes",
    "p(c) => no",
    "p(_X) => in_order([yes, yes, yes])",
    "pair(X, Y) => in_order([(a, 1), (b, f(Z, Z))])",
    "late(X) => first(a)",
    "late(X) => cut_off([a])",
    "round => loop([])",
    "bad(X) => error",
    'bad(X) => error("zero")',
]
UNMET = [
    "p(X) => in_order([a, b])",
    "p(X) => in_order([b, a, a])",
    "p(X) => in_order([a, b, a, b])",
    "p(X) => any_order([a])",
    "p(X) => any_order([a, b, c])",
    "p(X) => first(b)",
    "p(X) => first(_)",
    "p(X) => no",
    "p(X) => error",
    "p(c) => yes",
    "p(c) => cut_off([])",
    "pair(a, Y) => first(1.0)",
    "pair(b, Y) => first(f(_, _))",
    "late(X) => in_order([a])",
    "late(X) => any_order([a])",
    "round => no",
    "round => error",
    "~round => yes",
    "bad(X) => no",
    'bad(X) => error("list")',
]


@pytest.mark.parametrize("check", MET + UNMET)
def test_expectation(grade, check):
    assert grade(f"check {check}.", PROGRAM)[0].passed == (check in MET)


def test_a_missing_answer_is_accounted_for(grade):
    (result,) = grade("q(a). q(b). r(a). check p(X) => any_order([a, b]).", "p(X) <- q(X) & r(X).")
    assert result.actual == "[a]"
    assert result.details.startswith("p(b) is false.\n  The goal that got furthest is r(b)")


def test_a_random_check_does_not_depend_on_those_before_it(grade):
    first, second = grade("check random_between(1, 1000000, X) => first(0). " * 2)
    assert first.actual == second.actual != "no answer"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("p(a).", "has no checks"),
        ("check p(X).", "then =>"),
        ("p(X) => no.", "starts with the word check"),
        ("check(p(X) => no).", "starts with the word check"),
        ("chek p(X) => no.", "check"),
        ("ask p(X).", "what is to come"),
        ("check p(X) => [a].", "any_order"),
        ("check p(X) => in_order(a).", "needs a list"),
        ("check p(X) => starts_with([]).", "needs a list"),
        ("check p(X, Y) => in_order([a, b]).", "values for X and Y"),
        ("check p(a) => first(a).", "no variable"),
        ("check p => no, points(-1).", "points must be"),
        ("check p => no, points(1), points(2).", "cannot follow"),
        ("check p => no, name(X).", "text in quotes"),
        ("version 2.", "only version 1"),
        ("exercise p.", "number of arguments"),
        ("exercise number/1.", "built-in"),
        ("submission a. submission b.", "already"),
        ("load nowhere.", "no file called"),
    ],
)
def test_mistake(write, text, words):
    with pytest.raises(ProgramError, match=words):
        read_checks(write("checks.cil", text))
