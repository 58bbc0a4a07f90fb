"""The strategies as plain Python, against brute force on seeded random graphs."""

from itertools import islice
from math import inf

import pytest
from subjects.search.random_graphs import START, random_graph

from cilog.subjects import limits
from cilog.subjects.search.heuristics import HeuristicCheck, Inconsistency, Overestimate
from cilog.subjects.search.problem import (
    Added,
    Exhausted,
    Expanded,
    Found,
    PassBegan,
    Problem,
    Selected,
)
from cilog.subjects.search.solver import Search
from cilog.subjects.search.strategies import STRATEGIES, Prune, depth_bounded

GRAPHS = [random_graph(seed) for seed in range(200)]
FLOAT_GRAPHS = [random_graph(seed, costs=(0.0, 0.1, 0.2, 0.3, 0.7, 2**0.5)) for seed in range(100)]
ACYCLIC = [random_graph(seed, has_cycles=False) for seed in range(60)]
EVERY = {**STRATEGIES, "depth_bounded": depth_bounded(8)}
CHEAPEST = ["lowest_cost_first", "astar", "ida_star", "branch_and_bound"]
SHORTEST = ["breadth_first", "iterative_deepening"]
ENDING = [Prune.VISITED, Prune.CYCLES]


def answers(graph, strategy, prune=Prune.VISITED, observe=None):
    search = Search(graph.problem(), strategy, START, prune=prune, observe=observe)
    return [path.nodes() for path in search.paths()]


@pytest.mark.parametrize("name", EVERY)
def test_the_default_ends_and_reaches_every_goal_that_can_be_reached(name):
    for graph in GRAPHS + FLOAT_GRAPHS:
        found, solutions = answers(graph, EVERY[name]), graph.solutions()
        assert all(path in solutions and found.count(path) == 1 for path in found)
        assert {path[-1] for path in found} == {path[-1] for path in solutions}


@pytest.mark.parametrize("name", EVERY)
def test_asking_for_more_gives_each_path_once(name):
    for graphs, prune in ((GRAPHS, Prune.CYCLES), (ACYCLIC, Prune.NONE)):
        for graph in graphs:
            assert sorted(answers(graph, EVERY[name], prune)) == sorted(graph.solutions())


@pytest.mark.parametrize("prune", ENDING)
@pytest.mark.parametrize("name", CHEAPEST)
def test_the_cheapest_paths_come_first(name, prune):
    for graph in GRAPHS + FLOAT_GRAPHS:
        costs = [graph.cost(path) for path in answers(graph, EVERY[name], prune)]
        assert [*costs, inf][0] == pytest.approx(graph.true_cost())
        assert costs == pytest.approx(sorted(costs))


@pytest.mark.parametrize("prune", ENDING)
@pytest.mark.parametrize("name", SHORTEST)
def test_the_shortest_paths_come_first(name, prune):
    for graph in GRAPHS:
        found = answers(graph, EVERY[name], prune)
        assert found[:1] == graph.solutions()[:1]  # brute force is breadth-first
        assert found == sorted(found, key=len)


@pytest.mark.parametrize("prune", [*ENDING, Prune.NONE])
def test_depth_bounded_finds_a_path_whenever_one_is_within_the_bound(prune):
    for graph in GRAPHS:
        for arcs in range(4):
            found = answers(graph, depth_bounded(arcs), prune)
            within = [path for path in graph.solutions() if len(path) <= arcs + 1]
            assert {path[-1] for path in found} == {path[-1] for path in within}
            assert all(len(path) <= arcs + 1 for path in found)


@pytest.mark.parametrize("name", ["depth_first", "breadth_first", "best_first", *CHEAPEST[:2]])
def test_with_no_pruning_the_order_is_that_of_a_plain_list(name):
    for graph in GRAPHS[:60]:
        measure = {
            "best_first": lambda path, g=graph: g.estimates[path[-1]],
            "lowest_cost_first": graph.cost,
            "astar": lambda path, g=graph: g.cost(path) + g.estimates[path[-1]],
        }.get(name, lambda path: 0)
        frontier, wanted = [[START]], []
        while frontier and len(wanted) < 25:
            path, *others = frontier
            wanted.append(path)
            new = [[*path, node] for node in graph.arcs[path[-1]]]
            frontier = sorted(new + others if name == "depth_first" else others + new, key=measure)
        base = graph.problem()
        everywhere = Problem(base.neighbors, lambda node: True, base.cost, base.estimate)
        paths = Search(everywhere, EVERY[name], START, prune=Prune.NONE).paths()
        assert [path.nodes() for path in islice(paths, 25)] == wanted


@pytest.mark.parametrize("prune", ENDING)
@pytest.mark.parametrize("name", EVERY)
def test_events_are_enough_to_rebuild_the_frontier(name, prune):
    for graph in GRAPHS[:60]:
        record, frontier, found = [], [], []
        assert answers(graph, EVERY[name], prune, record.append) == answers(
            graph, EVERY[name], prune
        )
        for event in record:
            match event:
                case PassBegan(first=first):
                    assert not frontier
                    frontier = [first]
                case Selected(path):
                    frontier.sort(key=lambda added: added.rank)
                    assert frontier.pop(0).path is path
                case Expanded(path, children):
                    assert [child.path.node for child in children] == list(graph.arcs[path.node])
                    frontier += [child for child in children if isinstance(child, Added)]
                case Found(path):
                    found.append(path.nodes())
        assert not frontier and isinstance(record[-1], Exhausted)
        assert found == answers(graph, EVERY[name], prune)


@pytest.mark.parametrize("name", EVERY)
def test_the_default_fails_on_a_dense_graph_without_trying_every_path(name):
    problem = Problem(lambda node: range(30), lambda node: False)
    assert list(Search(problem, EVERY[name], 0, max_expanded=2000).paths()) == []


@pytest.mark.parametrize("prune", [*ENDING, Prune.NONE])
def test_a_path_can_be_very_long(prune):
    problem = Problem(lambda node: [node + 1], lambda node: node == 50_000)
    path = next(Search(problem, EVERY["depth_first"], 0, prune=prune).paths())
    assert path.nodes() == list(range(50_001))


def test_a_limit_gives_the_count_reached():
    line = Problem(lambda node: [node + 1], lambda node: node == 5)
    assert next(Search(line, EVERY["astar"], 0, max_expanded=5).paths()).arcs == 5
    with pytest.raises(limits.BudgetError, match="limit on paths expanded, 4") as stopped:
        next(Search(line, EVERY["astar"], 0, max_expanded=4).paths())
    assert stopped.value.count == 4


def test_the_clock_stops_between_answers(monkeypatch):
    now = [0]
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])

    def slowly(node):
        now[0] += 1
        return [node + 1]

    paths = Search(Problem(slowly, lambda node: True), EVERY["astar"], 0, seconds=3).paths()
    with pytest.raises(limits.BudgetError, match="time limit of 3 s") as stopped:
        for _ in paths:
            now[0] += 100
    assert stopped.value.count == 3


def test_the_heuristic_check_finds_just_the_faults():
    for seed in range(200):
        graph = random_graph(seed)
        h = graph.estimates = {
            n: e + (seed + len(graph.arcs[n])) % 3 for n, e in graph.estimates.items()
        }
        reached = {path[-1] for path in graph.paths()}
        wanted = {
            Overestimate(n, h[n], graph.true_cost(n)) for n in reached if h[n] > graph.true_cost(n)
        }
        wanted |= {
            Inconsistency(node, target, h[node], cost, h[target])
            for node in reached
            for target, cost in graph.arcs[node].items()
            if h[node] > cost + h[target]
        }
        assert set(HeuristicCheck(graph.problem(), START).faults()) == wanted
        if len(reached) > 2:
            with pytest.raises(limits.BudgetError):
                for fault in HeuristicCheck(graph.problem(), START, max_nodes=2).faults():
                    assert fault in wanted


def test_rounding_is_not_a_fault():
    tenths = Problem(
        neighbors=lambda node: [node - 1] if node else [],
        is_goal=lambda node: node == 0,
        cost=lambda source, target: 0.1,
        estimate=lambda node: node * 0.1,
    )
    assert list(HeuristicCheck(tenths, 50).faults()) == []
