"""The solvers against brute force."""

from collections import Counter
from itertools import islice, product
from random import Random

import pytest
from subjects.csp.random_problems import brute_force, narrowed, random_given, random_problem

from cilog.errors import LimitError
from cilog.subjects.csp import inference
from cilog.subjects.csp.network import by_matching
from cilog.subjects.csp.problem import (
    Assigned,
    Backtracked,
    Constraint,
    Exhausted,
    Inference,
    Method,
    Problem,
    Relation,
    Removed,
    RoundBegan,
    Select,
    Selected,
    Settings,
    Solved,
    Values,
    all_different,
)
from cilog.subjects.csp.solver import Solver, propagate
from cilog.subjects.limits import BudgetError

PROBLEMS = [random_problem(seed) for seed in range(200)]
CASES = [(problem, random_given(problem, seed)) for seed, problem in enumerate(PROBLEMS)]
SOLUTIONS = [brute_force(*case) for case in CASES]


def solve(problem, observe=None, **settings):
    return Solver(problem, Settings(**settings), observe).solutions()


@pytest.mark.parametrize(("level", "select", "values"), list(product(Inference, Select, Values)))
def test_complete_settings_give_brute_forces_solutions(level, select, values):
    for (problem, given), expected in zip(CASES, SOLUTIONS, strict=True):
        found = list(solve(problem, inference=level, select=select, values=values, given=given))
        assert sorted(found) == sorted(expected)
        if select is Select.IN_ORDER and values is Values.IN_ORDER:
            assert found == expected


def test_constraints_that_wait_for_fewer_tuples_are_still_enforced(monkeypatch):
    monkeypatch.setattr(inference, "MAX_TUPLES", 1)
    for problem in PROBLEMS:
        assert sorted(solve(problem)) == sorted(brute_force(problem))


def test_arc_consistency_reaches_the_fixpoint():
    for problem, given in CASES:
        expected = narrowed(problem, given, lambda constraint, name: True)
        assert propagate(problem, Inference.ARC_CONSISTENCY, given) == expected


def test_forward_checking_uses_only_the_given_values():
    for problem, given in CASES:

        def applies(constraint, name, chosen=frozenset(dict(given))):
            is_known = set(constraint.variables) - {name} <= chosen
            return is_known and not constraint.relation.is_all_different

        plain = [c for c in problem.constraints if not c.relation.is_all_different]
        left = propagate(Problem(problem.domains, plain), Inference.FORWARD_CHECKING, given)
        assert left == narrowed(problem, given, applies)


@pytest.mark.parametrize("level", Inference)
def test_propagation_loses_no_solution(level):
    for case, solutions in zip(CASES, SOLUTIONS, strict=True):
        left = propagate(case[0], level, case[1])
        for solution in solutions:
            assert all(v in values for v, values in zip(solution, left.values(), strict=True))


def test_matching_keeps_exactly_the_values_of_some_solution():
    random = Random(0)
    for _ in range(1000):
        size = random.randint(2, 7)
        domains = [random.sample(range(size + 1), random.randint(1, 3)) for _ in range(size)]
        solutions = [values for values in product(*domains) if len(set(values)) == size]
        expected = [sum({1 << v for v in column}) for column in zip(*solutions, strict=True)]
        assert by_matching([sum(1 << v for v in each) for each in domains]) == (expected or None)


def test_min_conflicts_gives_each_solution_once_and_then_gives_up():
    for (problem, given), expected in list(zip(CASES, SOLUTIONS, strict=True))[:100]:
        found = []
        with pytest.raises(LimitError, match="gave up"):
            for values in solve(problem, method=Method.MIN_CONFLICTS, given=given, max_steps=150):
                found.append(values)
        assert len(set(found)) == len(found) and set(found) <= set(expected)
        assert bool(found) == bool(expected)


@pytest.mark.parametrize(
    "settings", [*({"inference": i} for i in Inference), {"method": Method.MIN_CONFLICTS}]
)
def test_a_relation_is_called_once_for_a_tuple(settings):
    calls = Counter()

    def holds(*values):
        calls[values] += 1
        return sum(values) % 3 > 0

    relation = Relation("r", holds)
    scopes = ["ab", "ba", "cd", "aa", "abc", "dcb", "aba", "d"]
    problem = Problem(
        dict.fromkeys("abcd", range(7)), [Constraint(tuple(s), relation) for s in scopes]
    )
    assert list(islice(solve(problem, **settings), 5))
    assert set(calls.values()) == {1}


def test_a_large_relation_is_not_tabulated():
    calls = []
    even = Relation("even", lambda *values: calls.append(values) or sum(values) % 2 == 0)
    problem = Problem(dict.fromkeys(range(12), range(10)), [Constraint(tuple(range(12)), even)])
    assert sum(next(solve(problem))) % 2 == 0
    assert propagate(problem, Inference.ARC_CONSISTENCY)[11] == tuple(range(10))
    assert len(calls) < 1000


@pytest.mark.parametrize(
    "settings", [*({"inference": i} for i in Inference), {"method": Method.MIN_CONFLICTS}]
)
def test_ten_thousand_variables(settings):
    different = all_different()
    chain = [Constraint((n, n + 1), different) for n in range(9_999)]
    values = next(solve(Problem(dict.fromkeys(range(10_000), "rgb"), chain), **settings))
    assert all(a != b for a, b in zip(values, values[1:], strict=False))


def test_no_variables_is_one_solution():
    assert list(solve(Problem({}, []))) == [()]


def test_time_limit_reaches_inside_propagation():
    never = Constraint((0, 1), Relation("never", lambda a, b: False))
    with pytest.raises(BudgetError, match="time limit"):
        next(solve(Problem(dict.fromkeys((0, 1), range(50_000)), [never]), seconds=0))


@pytest.mark.parametrize(("level", "select"), list(product(Inference, Select)))
def test_events_replay_the_search_and_its_heuristic(level, select):
    for problem in PROBLEMS[:80]:
        seen = []
        found = list(solve(problem, seen.append, inference=level, select=select))
        assert [e.values for e in seen if isinstance(e, Solved)] == found
        domains, saved = dict(problem.domains), []
        for event in seen:
            match event:
                case Selected(variable, values, ties):
                    assert values == domains[variable]
                    best = best_variables(problem, domains, dict(saved), level, select)
                    assert [variable, *ties] == best
                case Assigned(variable, value):
                    saved.append((variable, dict(domains)))
                    domains[variable] = (value,)
                case Removed(variable, values, constraint):
                    assert variable in constraint.variables
                    assert values and set(values) <= set(domains[variable])
                    domains[variable] = tuple(v for v in domains[variable] if v not in values)
                case Backtracked():
                    domains = saved.pop()[1]
                case Solved(values):
                    assert list(domains.values()) == [(value,) for value in values]
        assert not saved and isinstance(seen[-1], Exhausted)


def best_variables(problem, domains, assigned, level, select):
    least = 2 if level is Inference.ARC_CONSISTENCY else 1
    left = [name for name in domains if name not in assigned and len(domains[name]) >= least]

    def rank(name):
        scopes = [
            set(c.variables)
            for c in problem.constraints
            if not c.relation.is_all_different or len(set(c.variables)) == len(c.variables)
        ]
        degree = sum(name in scope and len(scope & set(left)) > 1 for scope in scopes)
        return len(domains[name]) * ("smallest" in select.value), -degree * (
            "degree" in select.value
        )

    best = [name for name in left if rank(name) == min(map(rank, left))]
    return best[:1] if select is Select.IN_ORDER else best


def test_least_constraining_value_comes_first():
    less = Constraint(("x", "y"), Relation("<", lambda a, b: a < b))
    problem = Problem({"x": (3, 2, 1), "y": (2, 3, 4)}, [less])
    assert next(solve(problem)) == (3, 4)
    assert next(solve(problem, values=Values.LEAST_CONSTRAINING)) == (1, 2)


def test_a_tie_is_reported_and_goes_to_the_first_declared():
    seen = []
    problem = Problem(dict.fromkeys("ab", (1, 2)), [Constraint(("a", "b"), all_different())])
    next(solve(problem, seen.append, values=Values.LEAST_CONSTRAINING))
    assert seen[1:4] == [
        Selected("a", (1, 2), ("b",)),
        Assigned("a", 1, False, (2,)),
        RoundBegan(1, Inference.FORWARD_CHECKING),
    ]
