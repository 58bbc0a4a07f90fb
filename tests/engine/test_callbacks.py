"""Native algorithms calling clauses."""

import pytest
from queries import kb_with, outcomes, values

# The solver learns of its variables by asking for every solution of domain/2.
IMAGES = """
    domain(V, [1]) <- f(1, V).
    images(L) <- solve_csp([], S) & findall(V, member(V=_, S), L).
"""
SEARCH = "neighbors(1, [2]). neighbors(2, []). is_goal(2). "


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("f(1,a). f(2,b). f(1,c).", "[a, c]"),
        ("f(_, R) <- select(_, [a,b,c], R).", "[[b, c], [a, c], [a, b]]"),
        ("w(a). f(_, X) <- ~w(X) & member(X, [a,b]).", "[b]"),
        ("d(0). d(N) <- N>0 & M is N-1 & d(M). f(_, a) <- d(500). f(_, b).", "[a, b]"),
        (SEARCH + "f(N, P) <- search(depth_first, N, P).", "[[1, 2]]"),
    ],
)
def test_a_builtin_gets_every_solution(program, expected):
    assert values(kb_with(IMAGES + program), "images(X)") == [expected]


@pytest.mark.parametrize(
    ("query", "bound", "ending"),
    [
        ("~images([])", 10, "cut off"),
        ("(images(_) -> fail ; true)", 10, "cut off"),
        ("images(L)", "auto", "loop"),
    ],
)
def test_a_cut_off_in_a_callback_cuts_off_the_builtin(query, bound, ending):
    kb = kb_with(IMAGES + "f(1,a). f(X,Y) <- f(Y,X).", bound=bound)
    assert outcomes(kb, query) == [ending]
