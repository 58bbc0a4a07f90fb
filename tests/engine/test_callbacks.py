"""Native algorithms calling clauses, and the flat values that they keep."""

import pytest
from random_programs import Writer, goal_of, prover_for

from cilog.engine.outcomes import Answer, BoundReached
from cilog.engine.protocol import Builtin
from cilog.engine.prover import AUTO
from cilog.syntax.printer import format_term
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import make_list, new_var
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, identical, variables


def images(context, name, value):
    return (make_list(context.relation(copy(name), 1, 1).all(copy, copy(value))),)


def outcome_of(program, text, bound=AUTO):
    prover = prover_for(program)
    prover.database.define(Builtin(("images", 3), images, (0, 1), (2,), calls_clauses=True))
    return prover.query(goal_of(text), bound).next()


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("f(1,a). f(2,b). f(1,c).", "[a, c]"),
        ("f(_, R) <- select(_, [a,b,c], R).", "[[b, c], [a, c], [a, b]]"),
        ("w(a). f(_, X) <- ~w(X) & member(X, [a,b]).", "[b]"),
        ("d(0). d(N) <- N>0 & M is N-1 & d(M). f(_, a) <- d(500). f(_, b).", "[a, b]"),
        ("g(N, M) <- M is N+1. f(N, L) <- images(g, N, L).", "[[2]]"),
    ],
)
def test_a_builtin_gets_every_solution(program, expected):
    outcome = outcome_of(program, "images(f, 1, L)")
    assert isinstance(outcome, Answer)
    assert format_term(outcome.values["L"]) == expected


def test_a_cut_off_in_a_callback_cuts_off_the_builtin():
    program = "f(1,a). f(X,Y) <- f(Y,X)."
    assert isinstance(outcome_of(program, "~images(f, 1, [])", 10), BoundReached)
    assert isinstance(outcome_of(program, "(images(f, 1, _) -> fail ; true)", 10), BoundReached)
    assert outcome_of(program, "images(f, 1, L)").loop


def test_frozen_terms_are_equal_exactly_when_the_terms_are():
    writer, terms = Writer(3), []
    for _ in range(300):
        term = goal_of(f"f({writer.term(3)})")[1]
        assert (freeze(term) is None) == bool(variables(term))
        for variable in variables(term):
            Bindings().unify(variable, goal_of(writer.pick("a", "[1]", "f(a)", "1.0")))
        assert identical(thaw(freeze(term)), term)
        assert freeze(copy(term)) == freeze(term)
        terms.append(term)
    for one, two in zip(terms, terms[1:], strict=False):
        assert (freeze(one) == freeze(two)) == identical(one, two)
    assert freeze(["a", new_var()]) is None
