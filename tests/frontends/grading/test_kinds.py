"""Tolerances, forbidden predicates, probabilities, reference solutions, and the accounts."""

import pytest

from cilog.errors import ProgramError


def passes(results):
    return [result.passed for result in results]


@pytest.mark.parametrize(
    ("expected", "facts", "passed"),
    [
        ("first(approx(0.3, 0.001))", "p(X) <- X is 0.1 + 0.2.", True),
        ("first(0.3)", "p(X) <- X is 0.1 + 0.2.", False),
        ("first(approx(0.3, 0.1))", "p(0.4).", True),
        ("first(approx(0.3, 0.1))", "p(0.41).", False),
        ("first(approx(2, 0))", "p(2.0).", True),
        ("first(approx(1, 5))", "p(one).", False),
        ("first(approx(1, 5))", "p(_).", False),
        ("first(approx(1, 5))", "p(approx(1, 5)).", True),
        ("first([a-approx(1, 0.5), Y, Y])", "p([a-1.2, Z, Z]).", True),
        ("first([a-approx(1, 0.5), Y, Y])", "p([a-1.2, _, _]).", False),
        ("any_order([approx(1, 0.1), approx(2, 0.1)])", "p(2.01). p(1.01). p(0.99).", True),
        ("any_order([approx(1, 0.1), approx(2, 0.1)])", "p(1.01). p(0.99).", False),
        ("in_order([approx(1, 0.1), approx(2, 0.1)])", "p(2). p(1).", False),
    ],
)
def test_approx(grade, expected, facts, passed):
    assert passes(grade(f"check p(X) => {expected}.", facts)) == [passed]


@pytest.mark.parametrize(
    ("program", "passed"),
    [
        ("p(X) :- reverse([a], X).", False),
        ("p(X) :- atom_concat(rev, erse, G), call(G, [a], X).", False),
        ("p(X) :- maplist(reverse, [[a]], [X]).", False),
        ("p([a]) :- catch(reverse([], _), _, true).", False),
        ("p([a]) :- findall(x, true, _).", False),
        ("p([a]) :- own([a]).", False),
        (":- consult(dfs). :- consult(psearch). p([a]) :- psearch([[a]], _).", False),
        ("p([a]). p(X) :- fail, reverse([a], X).", True),
        ("reverse(X, X). p(X) :- G = reverse, call(G, [a], X).", True),
        ("p(X) :- setof(a, true, X).", True),
    ],
)
def test_forbid(grade, program, passed):
    checks = "forbid reverse/2, findall/3, own/1, psearch/2. own(L) <- reverse(L, [a])."
    checks += " check findall(_X, p(_X), [L]) & own(L) & reverse([1, 2], [2, 1]) => yes."
    (result,) = grade(checks, program, "student.pl")
    assert result.passed == passed
    assert passed or (result.actual == "a forbidden call" and "student.pl:1" in result.details)


def test_a_forbidden_call_is_not_the_error_that_a_check_expects(grade):
    assert passes(grade("forbid last/2. check p => error.", "p <- last([a], _).")) == [False]


def test_a_belief_network_is_marked_by_its_probabilities(grade):
    checks = """
        check predict wet => first(approx(0.44, 0.000001)).
        check predict rain => first(approx(0.6818, 0.0001)), given(wet).
        check predict cause(C) => any_order([(hose, 0.2), (rain, 0.3)]).
        check predict rain & ~wet => in_order([0]).
        check wet => yes.
    """
    network = "prob rain:0.3. prob hose:0.2. wet <- cause(_). cause(rain) <- rain. "
    network += "cause(hose) <- hose."
    assert passes(grade(checks, network)) == [True, True, True, True, False]
    wrong = grade(checks, network.replace("0.2", "0.25"))
    assert passes(wrong) == [False, False, False, True, False]
    assert "prob hose:0.25.  (student.cil:1)" in wrong[0].details


COMPARED = """
    exercise top/2. reference key.
    pair([A, B]) <- between(1, 50, _) & random_between(0, 3, A) & random_between(0, 3, B).
    check top(L, X) => reference, for(pair(L)).
"""


def test_the_smallest_input_that_differs_from_the_reference(write, grade):
    write("key.cil", "top(L, X) <- mine(L, X). mine(L, X) <- max_list(L, X).")
    assert passes(grade(COMPARED, "top([A, B], X) <- X is max(A, B).")) == [True]
    assert grade(COMPARED, "top([A, _], A).")[0].query == "top([0, 1], X)"
    assert passes(grade(COMPARED, "top(L, X) <- mine(L, X).")) == [False]


@pytest.mark.parametrize(
    ("checks", "key", "words"),
    [
        (COMPARED, "top(L, X) <- top(L, X).", "loop"),
        (COMPARED, "top(_, X) <- X is foo + 1.", "key.cil:1"),
        (COMPARED, "top(_, X) <- between(1, 2000, X).", "over 1,000 answers"),
        (COMPARED.replace("for(pair(L))", "for(fail)"), "", "generator has no answer"),
        (COMPARED.replace("reference key.", ""), "", "no reference solution"),
        ("check p => yes, for(q).", "", "cannot follow here"),
        ("check predict p => yes.", "", "is a probability"),
        ("check p(X) => first(approx(1, -1)).", "", "negative"),
        ("check p => yes, hidden(soon).", "", "not a time"),
        ("forbid sort. check p => yes.", "", "number of arguments"),
    ],
)
def test_mistakes(write, grade, checks, key, words):
    write("key.cil", key)
    with pytest.raises(ProgramError, match=words):
        grade(checks)


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("p(X) => any_order([a])", "b is not an answer, but it has this proof:\n  p(b) "),
        ("p(X) => any_order([a])", "% rule at student.cil:2"),
        ("p(X) => in_order([b, a])", "a comes too soon"),
        ("twice(X) => in_order([a])", "a comes again, as answer 2"),
        ("twice(X) => in_order([a, a, a])", "answer 3 should be a"),
        ("p(b) => no", "p(b) should not hold"),
        ("p(X) => loop([a, b])", "with no loop"),
        ("p(c) => error", "p(c) is false"),
        ("p(X) => any_order([a, b, approx(1, 1)])", "approx(1, 1) is missing"),
        ("order([s, d]) => yes", "expected d, got c"),
    ],
)
def test_accounts(grade, check, words):
    program = "p(a).\np(X) <- q(X).\nq(b). order([s, c]). twice(a). twice(a)."
    assert words in grade(f"check {check}.", program)[0].details


@pytest.mark.parametrize("name", ["student.cil", "student.pl"])
@pytest.mark.parametrize("mistake", ["p(2)", "p(2.", "p('2).", "p(2) p(2).", "3."])
def test_the_clauses_that_parse_can_be_marked(grade, name, mistake):
    checks, program = "check p(X) => in_order([1, 3]).", f"p(1).\n{mistake}\np(3).\n"
    assert passes(grade("syntax_errors skip. " + checks, program, name)) == [True]
    with pytest.raises(ProgramError):
        grade(checks, program, name)


def test_a_growing_library_changes_no_marks(grade):
    checks = "check flatten([[a]], L) => first([a]). check subtract([a], [], L) & true => first(x)."
    assert passes(grade(checks, "")) == [False, False]
    assert passes(grade(checks, "flatten([L], L). subtract(_, _, x).")) == [True, True]
    assert passes(grade("library subtract/3. " + checks, "subtract(_, _, x).")) == [False, False]


def test_the_checks_own_way_to_a_forbidden_predicate_is_not_shown_or_guessed(grade):
    checks = "forbid reverse/2. check p(X) & reverse(X, [a]) => yes."
    (guessed,) = grade(checks, "p(X) <- 'the checks\\' reverse'([a], X).")
    assert not guessed.passed
    (wrong,) = grade(checks, "p([b]).")
    assert "p(X) & reverse(X, [a]) is false" in wrong.details and "'" not in wrong.details
