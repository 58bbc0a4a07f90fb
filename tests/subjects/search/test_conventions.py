"""Every strategy under every convention, against a slow search that follows the definitions."""

from itertools import count, product
from math import inf

import pytest
from subjects.search.random_graphs import START, random_graph
from sweeps import slow

from cilog import KnowledgeBase
from cilog.subjects.search.frontiers import Ties
from cilog.subjects.search.notes import PROMISES, voided_promise
from cilog.subjects.search.solver import Search
from cilog.subjects.search.strategies import STRATEGIES, GoalTest, Prune, beam, depth_bounded

DEPTH, WIDTH = 3, 2
EVERY = {**STRATEGIES, "depth_bounded": depth_bounded(DEPTH), "beam": beam(WIDTH)}
BOUNDED = ("depth_bounded", "iterative_deepening", "ida_star", "branch_and_bound")
DEPTH_FIRST = ("depth_first", "hill_climbing", *BOUNDED)
BY_COST = ("lowest_cost_first", "astar", "ida_star", "branch_and_bound")
CONVENTIONS = list(product(Ties, GoalTest, Prune))


class SlowSearch:
    """A path is a list of nodes, and the frontier a list that is sorted whenever it grows."""

    def __init__(self, graph, name, ties, goal_test, prune):
        self.graph, self.name, self.ties, self.prune = graph, name, ties.value, prune.value
        self.tests_early = goal_test is GoalTest.GENERATED
        self.order = []
        self.ever_selected = []  # over all passes

    def g(self, path):
        return self.graph.cost(path) if self.name in BY_COST else len(path) - 1

    def h(self, path):
        return self.graph.estimates[path[-1]]

    def f(self, path):
        return self.g(path) + self.h(path)

    def ranked(self, paths, rank):
        """Sort paths that are given in the order added. Python's sort is stable."""
        by_rule = {
            "earliest": paths,
            "latest": paths[::-1],
            "alphabetical": sorted(paths, key=lambda path: path[-1]),
            "alphabetical_path": sorted(paths),
        }
        return sorted(by_rule[self.ties], key=rank)

    def is_bettered(self, path, others, strictly=False):
        costs = [self.g(other) for other in others if other[-1] == path[-1]]
        return any(cost < self.g(path) if strictly else cost <= self.g(path) for cost in costs)

    def is_never_added(self, path):
        if self.prune == "cycles":
            return path[-1] in path[:-1]
        if self.prune == "visited" and self.name in DEPTH_FIRST:
            return self.is_dropped(path)
        if self.prune == "visited" and self.name in BY_COST:
            return self.is_bettered(path, self.added)
        is_repeat = any(other[-1] == path[-1] for other in self.added)
        return is_repeat and self.prune in ("generated", "visited")

    def is_dropped(self, path):
        if self.prune != "visited":
            return self.prune == "expanded" and path[-1] in self.expanded
        if self.name in BOUNDED:
            earlier = self.is_bettered(path, self.ever_selected, strictly=True)
            return earlier or self.is_bettered(path, self.selected)
        if self.name in BY_COST:
            return self.is_bettered(path, self.added, strictly=True)
        return any(other[-1] == path[-1] for other in self.selected)

    def goals(self, depth=inf, is_too_costly=lambda path: False):
        """Make one pass."""
        self.added, self.selected, self.expanded, self.cut = [[START]], [], [], []
        frontier, level = [[START]], 1
        rank = {"lowest_cost_first": self.g, "astar": self.f}.get(self.name, self.h)
        if self.tests_early and START in self.graph.goals:
            yield [START]
        while frontier:
            if self.name == "beam" and len(frontier[0]) > level:
                frontier, level = self.ranked(frontier, rank)[:WIDTH], level + 1
            is_sorted = self.name in ("lowest_cost_first", "best_first", "astar")
            path = self.ranked(frontier, rank)[0] if is_sorted else frontier[0]
            frontier.remove(path)
            if self.is_dropped(path):
                continue
            self.selected.append(path)
            self.ever_selected.append(path)
            if is_too_costly(path):
                self.cut.append(path)
                continue
            if not self.tests_early and path[-1] in self.graph.goals:
                yield path
                if is_too_costly(path):
                    continue
            children = [[*path, node] for node in self.graph.arcs[path[-1]]]
            children = [child for child in children if not self.is_never_added(child)]
            if len(path) > depth:
                self.cut += children
                continue
            self.order.append(path[-1])
            self.expanded.append(path[-1])
            self.added += children
            if self.name in (*DEPTH_FIRST, "breadth_first"):
                children = self.ranked(children, self.h if self.name == "hill_climbing" else len)
            frontier = children + frontier if self.name in DEPTH_FIRST else frontier + children
            if self.tests_early:
                yield from (child for child in children if child[-1] in self.graph.goals)

    def first(self):
        if self.name == "iterative_deepening":
            for depth in count():
                if (path := next(self.goals(depth), None)) or not self.cut:
                    return path
        if self.name == "ida_star":
            self.bound = self.f([START])
            while True:
                path = next(self.goals(inf, lambda path: self.f(path) > self.bound), None)
                if path or not self.cut:
                    return path
                self.bound = min(map(self.f, self.cut))
        if self.name == "branch_and_bound":
            best, self.bound = None, inf
            for path in self.goals(inf, lambda path: self.f(path) >= self.bound):
                if self.g(path) < self.bound:
                    best, self.bound = path, self.g(path)
            return best
        return next(self.goals(DEPTH if self.name == "depth_bounded" else inf), None)


def graph_for(seed, prune):
    """Few costs make many ties. With no pruning, only a graph with no cycles is sure to end."""
    return random_graph(seed, costs=(0, 1, 1, 1, 2, 4), has_cycles=prune is not Prune.NONE)


def keeps_promise(graph, name, path):
    solutions = graph.solutions()
    if name == "depth_bounded":
        return bool(path) == any(len(other) <= DEPTH + 1 for other in solutions)
    if not path:
        return name == "beam" or not solutions
    if name in ("breadth_first", "iterative_deepening"):
        return len(path) == min(map(len, solutions))
    return name not in BY_COST or graph.cost(path) == graph.true_cost()


@pytest.mark.parametrize("seeds", [range(30), slow(range(30, 600))])
def test_every_combination_matches_the_definitions_and_warns_if_it_breaks_a_promise(seeds):
    for seed, prune in product(seeds, Prune):
        graph = graph_for(seed, prune)
        problem = graph.problem()
        for name, ties, goal_test in product(EVERY, Ties, GoalTest):
            case = seed, name, ties, goal_test, prune
            rules = {"ties": ties, "goal_test": goal_test, "prune": prune}
            search = Search(problem, EVERY[name], START, keeps_order=True, **rules)
            found = next(search.paths(), None)
            path, slow = found and found.nodes(), SlowSearch(graph, name, **rules)
            assert (path, search.order) == (slow.first(), slow.order), case
            if not keeps_promise(graph, name, path):
                assert PROMISES[name] in voided_promise(EVERY[name], problem, prune, goal_test), (
                    case
                )


@pytest.mark.parametrize("name", EVERY)
def test_asking_for_more_gives_each_path_once_whatever_the_conventions(name):
    for seed, ties, goal_test in product(range(8), Ties, GoalTest):
        graph = graph_for(seed, Prune.CYCLES)
        rules = {"ties": ties, "goal_test": goal_test, "prune": Prune.CYCLES}
        found = [
            path.nodes() for path in Search(graph.problem(), EVERY[name], START, **rules).paths()
        ]
        wanted = [p for p in graph.solutions() if name != "depth_bounded" or len(p) <= DEPTH + 1]
        assert sorted(found) == sorted(p for p in wanted if name != "beam" or p in found)


@pytest.mark.filterwarnings("ignore::cilog.CilogWarning")
def test_the_builtin_takes_each_combination_as_options_or_as_conventions(tmp_path):
    written = {"depth_bounded": f"depth_bounded({DEPTH})", "beam": f"beam({WIDTH})"}
    for seed, (ties, goal_test, prune) in enumerate(CONVENTIONS):
        graph = graph_for(seed, prune)
        options = f"ties({ties.value}), goal_test({goal_test.value}), prune({prune.value})"
        declared, given = (f"conventions {options}.", "") if seed % 2 else ("", f"{options}, ")
        kb = KnowledgeBase()
        (tmp_path / "graph.cil").write_text(f"{declared}\n{graph.program()}")
        kb.load(tmp_path / "graph.cil")
        for name in EVERY:
            slow = SlowSearch(graph, name, ties, goal_test, prune)
            path = slow.first()
            query = f"once(search({written.get(name, name)}, {START}, [{given}order(O)], P))"
            found = [(answer["P"], answer["O"]) for answer in kb.ask(query)]
            assert found == ([(path, slow.order)] if path else []), (seed, name)
