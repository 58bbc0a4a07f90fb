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


# A state stands for the number N. The search is long enough to come to direct code.
STATES = """
    move(S, T) <- number_of(S, N) & step(D) & M is N + D & M =< 300 & state(M, T).
    move(S, D, T) <- number_of(S, N) & step(D) & M is N + D & state(M, T).
    step(1). step(2).
    state(N, S) <- (N < 200 -> S = {0} ; S = {1}).
    number_of({0}, N) <- N < 200. number_of({1}, N) <- N >= 200.
    is_goal(S) <- number_of(S, 300).
    terminal(S, N) <- number_of(S, N) & N >= 300.
    to_move(_, max).
"""


@pytest.mark.parametrize(
    "shapes",
    [
        ("s(N,1.5)", "t(N,a)"),
        ("s(N,a)", "t(N,[a])"),
        ("[N,1,2]", "[N,x,2]"),
        ("s([[N],[a]],b)", "t(N)"),
        ("[N,0]", "[N,0,f(0)]"),
    ],
)
def test_states_may_change_their_shape_in_the_middle_of_a_search(shapes):
    kb = kb_with(STATES.format(*shapes))
    search = "search(breadth_first, S, [expanded(E), generated(G)], P) & maplist(number_of, P, L)"
    (answer,) = kb.ask(f"state(0, S) & once({search})")
    assert (answer["L"], answer["E"], answer["G"]) == (list(range(0, 301, 2)), 300, 599)
    assert values(kb, "state(0, S) & game_value(minimax, S, [table, nodes(601)], X)") == ["301"]
