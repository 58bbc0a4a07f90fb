"""Native algorithms calling clauses."""

import os
from itertools import islice
from math import inf
from random import Random

import pytest
from queries import kb_with, outcomes, values, variant

from cilog import CilogError
from cilog.engine import state_callbacks, trampoline
from cilog.terms import codec

PROGRAMS = int(os.environ.get("CILOG_RANDOM_PROGRAMS", "400")) // 80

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


# Three counters, each from 0 to 9. These searches are long enough to do without the states' terms.
COUNTERS = """
    move({0}, {1}) <- A < 9 & X is A + 1.
    move({0}, {2}) <- B < 9 & X is B + 1.
    move({0}, Next) <- C < 9 & X is C + 1 & Next = {3}.
    is_goal(S) <- goal(S).
    goal(nowhere).
"""


@pytest.mark.parametrize("shape", ["[{},{},{}]", "s([{},{}],t({}),1.5)", "[[{}],{}|{}]"])
def test_a_long_search_meets_states_of_another_shape_and_changes_to_its_rules(shape):
    last, other = shape.format(9, 9, 9), shape.format(9, 9, 9).replace("9]", "9,9]", 1)
    states = (shape.format(*names) for names in ("ABC", "XBC", "AXC", "ABX"))
    ending = f"move({last}, f({last})). move(f({last}), [{other}]). goal([{other}])."
    kb = kb_with(COUNTERS.format(*states) + ending)
    options = "[prune(visited), expanded(E), generated(G)]"
    search = f"search(breadth_first, {shape.format(0, 0, 0)}, {options}, P)"
    (answer,) = kb.ask(f"{search} & length(P, N)")
    assert (answer["E"], answer["G"], answer["N"]) == (1001, 2702, 30)
    # The first answer comes late, and the goal that is added after it comes later still.
    kb.tell(f"goal({shape.format(9, 9, 5)}).")
    added = f"(length(P, 24) -> assertz(goal({last})) ; true)"
    assert values(kb, f"{search} & {added} & length(P, X)") == ["24", "28", "30"]


def test_a_long_game_search_takes_states_that_are_lists():
    kb = kb_with("""
        move([A,B], m([a]), [X,B]) <- A < 39 & X is A + 1.
        move([A,B], b, [A,X]) <- B < 39 & X is B + 1.
        terminal([39,39], 1). to_move(_, max).
    """)
    search = "game_value(minimax, [0,0], [table, nodes(3121), line([M|L])], 1) & last(L, N)"
    assert values(kb, f"{search} & X = [M, N]") == ["[m([a]), b]"]


SHAPES = "[{},{},{}]", "s([{},{}],{})", "[{},{}|{}]", "[p({}),[{},{}]]", "s({},{},{})"
GUARDS = "A \\= B", "B = C", "integer(A) & A < 2", "C \\== 0", "A > 0", "small(B)", "true"
HELPERS = (
    "move(S, T) <- near(S, T) ; far(S, T). move(S, M, T) <- near(S, M, T) ; far(S, M, T).",
    "move(S, T) <- near(S, T). near(S, T) <- far(S, T). move(S, f(1), T) <- near(S, T).",
    "move(S, T) <- near(S, U) & far(U, T). move(S, M, T) <- far(S, M, T) & S \\= T.",
    "move(S, [T]) <- near(S, T). move(S, T, T) <- once(far(S, T)).",
)
LISTINGS = (
    "findall(T, move(S, T), L)",
    "findall(T, move(S, T) & T \\= S, L)",
    "findall(T, move(S, T), K) & L = [S|K]",
)


def random_rules(random):
    """Return rules that mostly keep the shape of a state, and a state to start from."""
    shape = random.choice(SHAPES)

    def state(*usual):
        parts = (random.choice(usual if random.random() < 0.95 else rare) for _ in "ABC")
        return (shape if random.random() < 0.95 else random.choice(SHAPES)).format(*parts)

    rare, clauses = ("x", "1.0", "[]", "[1]", "g(1)", "_"), ["small(0). small(1). small(x)."]
    clauses += (f"{name}(none, none). {name}(none, none, none)." for name in ("near", "far"))
    for _ in range(5):
        old, new = shape.format(*"ABC"), state(*"ABCABC012")
        body = random.choice(GUARDS)
        if random.random() < 0.3:
            new, body = "Next", f"{body} & Next = {new}"
        name = random.choice(["move", "move", "near", "far"])
        clauses.append(f"{name}({old}, {new}) <- {body}. {name}({old}, [A], {new}) <- {body}.")
    clauses.append(random.choice(HELPERS))
    if random.random() < 0.4:
        clauses.append(f"neighbors(S, L) <- {random.choice(LISTINGS)}.")
    clauses.append(f"is_goal(S) <- goal(S). goal({state(0, 1, 2)}). is_goal({state(0, 1, 2)}).")
    clauses.append(f"to_move(_, max). evaluate({shape.format(*'A__')}, A).")
    return " ".join(clauses), shape.format(0, 1, 2)


@pytest.mark.filterwarnings("ignore::cilog.CilogWarning")
def test_the_shortcuts_change_no_answer_or_error(monkeypatch):
    monkeypatch.setattr(state_callbacks, "CALLS_BEFORE_SHORTCUT", 1)
    monkeypatch.setattr(codec, "GUESS_AT_MISSES", (1, 4))

    def results(kb, query, work):
        monkeypatch.setattr(trampoline, "WORK_BEFORE_DIRECT_CODE", work)
        found = []
        try:
            found += map(str, islice(kb.ask(query), 3))
        except CilogError as error:
            found.append(variant(str(error)))
        return found

    for seed in range(PROGRAMS):
        rules, start = random_rules(Random(seed))
        kb = kb_with(rules)
        for query in (
            f"search(breadth_first, {start}, [max_expanded(50), order(O), generated(G)], P)",
            f"game_value(alphabeta, {start}, [depth(3), nodes(N), line(L)], V)",
        ):
            assert results(kb, query, 0) == results(kb, query, inf), rules
