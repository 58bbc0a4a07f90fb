"""The constraint solvers in clauses, against the lectures, brute force and the native solver."""

import math
from itertools import permutations, product

import pytest
from subjects.csp.random_problems import brute_force, narrowed, random_given, random_problem
from sweeps import seeds_up_to

from cilog import CilogError, KnowledgeBase

SOLVERS = ("generate_and_test", "backtracking", "arc_consistency")


def stated(*clauses):
    kb = KnowledgeBase()
    for solver in SOLVERS:
        kb.load(solver)
    for clause in clauses:
        kb.tell(clause)
    return kb


def answers(kb, query):
    """Return the right-hand sides of the list X, for each answer."""
    return [tuple(pair.args[1] for pair in answer["X"]) for answer in kb.ask(query)]


def clauses_of(problem):
    for name, values in problem.domains.items():
        yield f"domain({name}, {list(values)})"
    for number, constraint in enumerate(problem.constraints):
        scope, relation = constraint.variables, constraint.relation.name
        if relation != "all_different":
            rows = product(*(problem.domains[name] for name in scope))
            allowed = [list(row) for row in rows if constraint.relation.holds(*row)]
            relation, names = f"r({number})", "ABCD"[: len(scope)]
            head = ", ".join([str(number), *names])
            yield f"r({head}) <- member([{', '.join(names)}], {allowed})"
        yield f"constraint([{', '.join(scope)}], {relation})"


@pytest.mark.filterwarnings("ignore:.*(conflict|constraint/2 has no clauses)")
@pytest.mark.parametrize("seed", seeds_up_to(8, 40))
def test_clauses_native_and_brute_force_agree(seed):
    problem = random_problem(seed)
    kb = stated(*clauses_of(problem))
    expected = brute_force(problem)
    for solver in SOLVERS:
        assert answers(kb, f"{solver}(X)") == expected
    assert sorted(answers(kb, "solve_csp([], X)")) == sorted(expected)
    for given in ([], random_given(problem, seed)):
        domains = narrowed(problem, given, lambda constraint, variable: True)
        left = [tuple(map(list, domains.values()))] if domains else []
        choices = ", ".join(f"{name}={value}" for name, value in given)
        assert answers(kb, f"arc_consistent([{choices}], X)") == left
        assert answers(kb, f"propagate(arc_consistency, [{choices}], X)") == left


@pytest.mark.parametrize(
    ("given", "possibilities"), [("[]", 2187), ("[sa=blue]", 96), ("[sa=blue, q=red]", 3)]
)
def test_the_lectures_possibilities(given, possibilities):
    kb = stated()
    kb.load("australia")
    [domains] = answers(kb, f"arc_consistent({given}, X)")
    assert math.prod(map(len, domains)) == possibilities


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_problem_loads_before_or_after_and_replaces_the_last(solver):
    for order in permutations([solver, "australia"]):
        kb = KnowledgeBase()
        for program in ("queens", *order):
            kb.load(program)
        assert len(answers(kb, f"{solver}(X)")) == 18


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        (["domain(x, [2, 1, 2])", "constraint([x], integer)"], [(2,), (1,)]),
        (["domain(x, [])"], []),
        (["domain(x, [1, 2])", "constraint([x], =(_))"], [(1,), (2,)]),
        (["domain(x, [1, 2])", "constraint([x], ok)", "ok(1)", "ok(X) <- X < 2"], [(1,)]),
        (["domain(x, [1, 2])", "constraint([x, x], all_different)"], []),
        (
            ["domain(x, [1, 2, 3])", "constraint([x, x], sum(4))", "sum(S, A, B) <- S is A + B"],
            [(2,)],
        ),
    ],
)
def test_each_solution_comes_once(solver, clauses, expected):
    assert answers(stated(*clauses), f"{solver}(X)") == expected


@pytest.mark.parametrize("solver", SOLVERS)
def test_an_undeclared_variable_is_an_error(solver):
    kb = stated("domain(nsw, [1])", "domain(v, [2])", "constraint([vsw, v], different)")
    with pytest.raises(CilogError, match="vsw"):
        answers(kb, f"{solver}(X)")


@pytest.mark.parametrize("order", [*permutations(["[x, y]", "[y, z]"])])
def test_arc_consistency_solves_a_chain_in_any_order(order):
    constraints = [f"constraint({scope}, lt)" for scope in order]
    kb = stated("domain(V, [1, 2, 3]) <- member(V, [x, y, z])", "lt(A, B) <- A < B", *constraints)
    assert answers(kb, "arc_consistent([], X)") == [([1], [2], [3])]


def test_a_triangle_in_two_colours_is_arc_consistent_yet_unsolvable():
    kb = stated(
        "domain(V, [1, 2]) <- member(V, [a, b, c])",
        "constraint(Pair, different) <- member(Pair, [[a, b], [b, c], [a, c]])",
    )
    assert answers(kb, "arc_consistent([], X)") == [([1, 2],) * 3]
    assert not answers(kb, "arc_consistency(X)")


def test_all_different_sees_that_twenty_do_not_fit_in_nineteen():
    kb = stated(
        "domain(v(I), Values) <- between(1, 20, I) & numlist(1, 19, Values)",
        "constraint(Vs, all_different) <- findall(V, domain(V, _), Vs)",
    )
    assert not answers(kb, "arc_consistent([], X)")


@pytest.mark.parametrize("solver", ["backtracking", "arc_consistency"])
def test_a_chain_longer_than_the_first_depth_bound(solver):
    kb = stated(
        "domain(v(I), [0, 1]) <- between(1, 40, I)",
        "constraint([v(I), v(J)], different) <- between(1, 39, I) & J is I + 1",
    )
    assert answers(kb, f"{solver}(X)") == [(0, 1) * 20, (1, 0) * 20]
