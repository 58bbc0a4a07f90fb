"""`solve_csp/2` and `propagate/3`, as a program uses them."""

from math import prod

import pytest

from cilog import GoalError, KnowledgeBase, LimitError

pytestmark = pytest.mark.filterwarnings("ignore:note.*conflict")

ARCS = ["constraint([x, y], <).", "constraint([y, z], <)."]
XYZ = "domain(x, [1, 2, 3]). domain(y, [1, 2, 3]). domain(z, [1, 2, 3]). "


def told(program):
    kb = KnowledgeBase()
    kb.tell(program)
    return kb


def loaded(name, **settings):
    kb = KnowledgeBase(**settings)
    kb.load(name)
    return kb


def values(kb, goal):
    """Return the right sides of the list L in each answer."""
    return [a["Values"] for a in kb.ask(f"{goal} & findall(V, member(_=V, L), Values)")]


@pytest.mark.parametrize(
    ("level", "given", "possibilities"),
    [
        ("none", "[]", 2187),
        ("none", "[sa=blue]", 729),
        ("forward_checking", "[sa=blue]", 96),
        ("forward_checking", "[sa=blue, q=red]", 12),
        ("arc_consistency", "[sa=blue, q=red]", 3),
    ],
)
def test_possibilities_in_australia(level, given, possibilities):
    [domains] = values(loaded("australia"), f"propagate({level}, {given}, L)")
    assert prod(map(len, domains)) == possibilities


@pytest.mark.parametrize(
    ("problem", "options", "count"),
    [("australia", "", 18), ("australia", "given([sa=blue, q=red])", 3), ("queens", "", 92)],
)
def test_published_counts(problem, options, count):
    found = values(loaded(problem), f"solve_csp([{options}], L)")
    assert len(found) == len(set(map(tuple, found))) == count


@pytest.mark.parametrize("arcs", [ARCS, ARCS[::-1]])
def test_arc_consistency_in_any_order(arcs):
    kb = told(XYZ + " ".join(arcs))
    assert values(kb, "propagate(arc_consistency, [], L)") == [[[1], [2], [3]]]


def test_smallest_domain_is_chosen_first():
    kb = told("domain(a, [1, 2, 3]). domain(b, [1, 2]).")
    assert values(kb, "solve_csp([select(smallest_domain)], L)")[:2] == [[1, 1], [2, 1]]


def test_repeated_variable_value_and_constraint():
    kb = told(
        "domain(x, [1, 2, 3, 2]). sum(S, A, B) <- S is A + B."
        " constraint([x, x], sum(4)) <- member(_, [a, b])."
    )
    assert values(kb, "solve_csp([], L)") == [[2]]


def test_triangle_is_arc_consistent_but_unsolvable():
    kb = told(
        "domain(V, [r, g]) <- member(V, [a, b, c])."
        " constraint(Vs, different) <- member(Vs, [[a, b], [b, c], [a, c]])."
    )
    assert values(kb, "propagate(arc_consistency, [], L)") == [[["r", "g"]] * 3]
    assert values(kb, "solve_csp([], L)") == []


def test_no_constraints_no_variables_and_no_values():
    assert values(told("domain(t, [r, g])."), "solve_csp([], L)") == [["r"], ["g"]]
    assert values(told("domain(x, [1]) <- 1 > 2."), "solve_csp([], L)") == [[]]
    assert values(told("domain(x, [])."), "solve_csp([], L)") == []
    assert values(told("domain(x, [])."), "propagate(none, [], L)") == []


def test_values_are_any_ground_terms():
    kb = told("domain(f([x]), [[1], [1, 2], 1, 1.0]). constraint([f([x])], long). long([_, _]).")
    assert values(kb, "solve_csp([], L)") == [[[1, 2]]]
    assert len(values(told("domain(x, [1, 1.0])."), "solve_csp([], L)")) == 2


@pytest.mark.parametrize("name", ["different", "all_different"])
def test_own_clauses_replace_ours(name):
    kb = told(f"domain(x, [1, 2]). domain(y, [1, 2]). constraint([x, y], {name}). {name}(1, 1).")
    assert values(kb, "solve_csp([], L)") == [[1, 1]]


def test_all_different_takes_any_number_of_variables():
    kb = told(
        "domain(V, Vs) <- numlist(1, 39, Vs) & between(1, 40, V)."
        " constraint(Vs, all_different) <- numlist(1, 40, Vs)."
    )
    assert values(kb, "solve_csp([max_steps(0)], L)") == []


def test_local_search_gives_up_with_its_conflicts_and_seed():
    with pytest.raises(LimitError, match=r"gave up .* \d+ conflicts? left \(seed 7\)"):
        values(loaded("queens", seed=7), "solve_csp([method(min_conflicts), max_steps(1)], L)")


@pytest.mark.parametrize("limit", ["max_steps(2)", "max_time(0)"])
def test_a_limit_is_not_no(limit):
    with pytest.raises(LimitError, match="gave up"):
        values(loaded("queens"), f"solve_csp([{limit}], L)")


def test_counts():
    kb = told("domain(x, [1, 2]). domain(y, [1, 2]). constraint([x, y], <).")
    [answer] = kb.ask("solve_csp([inference(none), nodes(N), checks(C)], _)")
    assert (answer["N"], answer["C"]) == (3, 2)


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("constraint([vsw, x], different).", "vsw, which has no domain.*Did you mean nsw"),
        ("domain(x, [4]).", "x is declared twice"),
        ("domain(w, red).", "red, which is not a list"),
        ("domain(w, [_Red]).", "has a logical variable"),
        ("domain(_W, [1]).", "does not fully name"),
        ("constraint(x, different).", "not have a list"),
        ("constraint([x], 3).", "does not name a relation"),
        ("constraint([x, y], diferent).", "needs diferent/2.*Did you mean different/2"),
        ("constraint([x, y, z], different).", "needs different/3.*all_different/3"),
        ("constraint([x, y], near(1)). near(1, 2).", "needs near/3.*Did you mean near/2"),
    ],
)
def test_a_fault_is_named_with_its_line(clause, expected):
    kb = told(f"{XYZ}\ndomain(nsw, [1]).\n{clause}")
    with pytest.raises(GoalError, match=f"(?s){expected}") as raised:
        values(kb, "solve_csp([], L)")
    assert raised.value.position.line == 3


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("propagate(none, [vsw=red], L)", "Did you mean nsw"),
        ("propagate(none, [sa-red], L)", "must be Variable=Value"),
        ("propagate(none, sa=red, L)", "needs a list"),
        ("propagate(forward, [], L)", "forward_checking"),
        ("solve_csp([given([SA=red])], L)", "not fully known"),
    ],
)
def test_bad_arguments(goal, expected):
    with pytest.raises(GoalError, match=expected):
        values(loaded("australia"), goal)


def test_no_domain_at_all():
    with pytest.raises(GoalError, match="(?s)needs domain/2.*Did you mean domains/2"):
        values(told("domains(x, [1])."), "solve_csp([], L)")
