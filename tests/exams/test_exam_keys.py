"""Every kind's keys, against solvers that share no code with cilog."""

import json
import re
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import exam_solvers as solvers
import pytest

from cilog import KnowledgeBase
from cilog.frontends.exam import main

SEARCHES = [
    "depth_first",
    "breadth_first",
    "depth_bounded",
    "iterative_deepening",
    "lowest_cost_first",
    "best_first",
    "astar",
    "ida_star",
    "branch_and_bound",
    "hill_climbing",
    "beam",
]
GAMES = ["minimax", "alphabeta", "expectiminimax"]
OTHERS = ["arc_consistency", "backtracking", "unification", "sld", "consequences"]
HAVE_TIES = ["lowest_cost_first", "best_first", "astar", "hill_climbing", "beam"]


class Variant(NamedTuple):
    folder: Path
    problem: str
    key: dict
    question: str
    worked: str

    def column(self, number):
        rows = [line for line in self.worked.splitlines() if line.startswith("|")][2:]
        return [row.split("|")[number + 1].strip() for row in rows]


@pytest.fixture
def variants(tmp_path):
    def make(kind, count, *options, conventions=None):
        if conventions:
            (tmp_path / "course.cil").write_text(f"conventions {conventions}.\n")
            options = (*options, str(tmp_path / "course.cil"))
        out = tmp_path / "out"
        assert main([kind, "--variants", str(count), "--out", str(out), *options]) == 0
        for folder in (out / str(number) for number in range(1, count + 1)):
            names = "problem.cil", "key.json", "question.md", "key.md"
            problem, key, question, worked = ((folder / n).read_text("utf-8") for n in names)
            yield Variant(folder, problem, json.loads(key), question, worked)

    return make


def listed(items):
    return f"[{', '.join(map(str, items))}]"


def check_search(kind, variant, may_tie=False, **conventions):
    graph = solvers.Graph(variant.problem)
    order, path, has_tie = graph.search(kind, **conventions)
    assert variant.key["trace"] == listed(order)
    assert variant.key["answer"].endswith(f" {listed(path)})")
    assert f"Nodes expanded: `{', '.join(order)}`" in variant.worked
    assert re.findall(r"expand (\w)\b", " ".join(variant.column(2))) == order
    assert may_tie or not (has_tie and kind in HAVE_TIES)
    if graph.costs:
        assert f"[cost({graph.g(path)})]" in variant.key["answer"]
        assert all(h <= graph.distance(node) for node, h in graph.h.items())
        assert conventions.get("goal_test") or graph.g(path) == graph.distance("s")
    if kind == "astar":
        assert len(graph.search("lowest_cost_first", **conventions)[0]) > len(order)
    return len(order)


def check_game(kind, variant, is_strict=False):
    value, move, leaves, count = solvers.game(variant.problem, kind == "alphabeta", is_strict)
    assert variant.key["trace"] == listed(leaves)
    assert variant.key["answer"] == f"best_move({kind}, a, [], {move}, {value})"
    assert f"Value of the root: {int(value)}.\n- Best move: `{move}`" in variant.worked
    assert value == int(value) and (len(leaves) < count) == (kind == "alphabeta")
    return len(leaves)


def check_arc_consistency(variant):
    network = solvers.Network(variant.problem)
    domains, taken = network.ac3()
    pairs = (f"{name}={listed(values)}" for name, values in domains.items())
    assert variant.key["answer"] == f"propagate(arc_consistency, [], {listed(pairs)})"
    assert variant.column(0)[1:] == taken and domains != network.domains
    return len(taken)


def check_backtracking(variant, **rules):
    tried, solution = solvers.Network(variant.problem).backtrack(**rules)
    assert variant.key["trace"] == listed(tried) == listed(variant.column(1)[1:])
    assert variant.key["answer"].endswith(f"{listed(f'{n}={v}' for n, v in solution.items())})")
    assert len(tried) > len(solution)
    return len(tried)


def check_unification(variant):
    for equation, given in zip(variant.key["equations"], variant.key["unifiers"], strict=True):
        left, right = map(solvers.term, equation.split("="))
        assert f"`{solvers.written(left)}` and `{solvers.written(right)}`" in variant.question
        if (values := solvers.unify(left, right, {})) is None:
            assert given is None and "do not unify" in variant.worked
            continue
        pairs = (f"{name}/{solvers.written(solvers.applied(name, values))}" for name in values)
        assert given == f"{{{', '.join(pairs)}}}" and f"unifier: {given}" in variant.worked
    assert variant.key["unifiers"].count(None) == 1
    return len(re.findall(r"(?m)^\d+\. ", variant.worked))


def check_sld(variant):
    goal = solvers.term(variant.key["query"])
    leaves = solvers.sld_leaves(variant.problem, [goal], goal)
    assert variant.key["answers"] == [*filter(None, leaves)]
    assert variant.worked.count("-- dead end") == leaves.count(None) >= 2
    return len(re.findall(r"[+`]- ", variant.worked)) + 1


def check_consequences(variant):
    rounds = solvers.rounds(variant.problem)
    assert dict(zip(variant.column(1), map(int, variant.column(0)), strict=True)) == rounds
    assert variant.key["answer"].endswith(f"{listed(sorted(rounds))})")
    return len(rounds)


def check(kind, variant):
    """Return the number of steps in the working."""
    if kind in SEARCHES + GAMES:
        return (check_search if kind in SEARCHES else check_game)(kind, variant)
    return globals()[f"check_{kind}"](variant)


def check_marking(variant):
    """The key's trace is right, and one with a step changed is wrong at that step."""
    knowledge = KnowledgeBase()
    knowledge.load(variant.folder / "problem.cil")
    query, steps = variant.key["query"], variant.key["trace"][1:-1].split(", ")
    assert knowledge.ask(f"mark_trace({query}, {listed(steps)}, correct)")
    place = int(variant.folder.name) % len(steps)
    steps[place] = next(step for step in steps if step != steps[place])
    assert knowledge.ask(f"mark_trace({query}, {listed(steps)}, wrong({place + 1}, _, _))")


def check_variants(kind, made):
    efforts = [check(kind, variant) for variant in made]
    assert max(efforts) - min(efforts) <= max(1, min(efforts) // 6)
    assert all(a.problem != b.problem for a, b in combinations(made, 2))
    for variant in made:
        assert ("trace" in variant.key) == (kind in [*SEARCHES, *GAMES, "backtracking"])
        if "trace" in variant.key:
            check_marking(variant)


@pytest.mark.parametrize("kind", ["astar", "alphabeta", "backtracking", "unification"])
def test_a_few_keys_equal_an_independent_solvers(variants, kind):
    check_variants(kind, [*variants(kind, 2)])


@pytest.mark.thorough
@pytest.mark.parametrize("kind", SEARCHES + GAMES + OTHERS)
def test_a_hundred_keys_equal_an_independent_solvers(variants, kind):
    check_variants(kind, [*variants(kind, 100, "--seed", "7")])


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("kind", "conventions", "stated"),
    [
        ("astar", {"ties": "alphabetical", "prune": "expanded"}, "first in the alphabet"),
        ("lowest_cost_first", {"ties": "latest", "prune": "none"}, "added last"),
        ("best_first", {"goal_test": "generated"}, "when it is added"),
    ],
)
def test_a_search_obeys_and_states_a_courses_conventions(variants, kind, conventions, stated):
    declared = ", ".join(f"{name}({value})" for name, value in conventions.items())
    for variant in variants(kind, 10, "--ties", conventions=declared):
        check_search(kind, variant, may_tie=True, **conventions)
        assert stated in variant.question and declared in variant.problem


@pytest.mark.thorough
def test_alphabeta_obeys_a_strict_cut(variants):
    for variant in variants("alphabeta", 2, "--ties", conventions="prune(strict)"):
        check_game("alphabeta", variant, is_strict=True)
        assert "alpha > beta" in variant.question


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("conventions", "rules"),
    [
        ("inference(none)", {"checks_forward": False}),
        ("select(smallest_domain)", {"by_size": True}),
    ],
)
def test_backtracking_obeys_a_courses_conventions(variants, conventions, rules):
    for variant in variants("backtracking", 10, conventions=conventions):
        check_backtracking(variant, **rules)
