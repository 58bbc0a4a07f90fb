"""The strategies in programs/search, against brute force and against native search."""

import random
import re
from io import StringIO
from itertools import islice, pairwise, permutations, product

import pytest
from transcripts import Screen

from cilog import KnowledgeBase

# Each program's native counterpart.
FRONTIER = {
    "bfs": "breadth_first",
    "dfs": "depth_first",
    "depth_bounded": "depth_bounded(5)",
    "lowest_cost_first": "lowest_cost_first",
    "best_first": "best_first",
    "astar": "astar",
}
DEEPENING = ["iterative_deepening", "ida_star"]
PRUNING = ["cycle_pruning", "multiple_path_pruning", "reopening"]
PROBLEMS = ["shortcut", "romania", "eight_puzzle", "grid", "water_jugs"]

pytestmark = pytest.mark.filterwarnings("ignore:note.*(dropped paths|longer paths)")


class Graph:
    """A random graph with cycles, ties and free arcs. Its h is admissible, often inconsistent."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.name, nodes = f"g{seed}", [f"g{seed}_{number}" for number in range(7)]
        self.start, self.goals = nodes[0], chance.sample(nodes, chance.choice([0, 1, 1, 1, 2]))
        self.arcs = {
            node: {to: chance.randint(0, 4) for to in chance.sample(nodes, chance.randint(1, 3))}
            for node in nodes
        }
        self.h = {
            node: chance.randint(0, min(map(self.cost, self.solutions(node)), default=9))
            for node in nodes
        }

    def solutions(self, *path):
        """Return every way to a goal that has no cycle, in depth-first order."""
        path = path or (self.start,)
        onward = [self.solutions(*path, to) for to in self.arcs[path[-1]] if to not in path]
        return [path] * (path[-1] in self.goals) + [found for some in onward for found in some]

    def cost(self, path):
        return sum(self.arcs[source][target] for source, target in pairwise(path))


GRAPHS = [Graph(seed) for seed in range(25)]


def all_graphs():
    """Return one program for all the graphs, which share no node."""
    lines = ["provides problem."]
    for graph in GRAPHS:
        lines += [f"is_goal({node})." for node in graph.goals]
        for node, arcs in graph.arcs.items():
            lines += [f"arcs({node}, [{', '.join(arcs)}]).", f"h({node}, {graph.h[node]})."]
            lines += [f"cost({node}, {to}, {cost})." for to, cost in arcs.items()]
    return "\n".join(lines)


@pytest.fixture
def loaded(tmp_path):
    def load(*programs, extra="neighbors(Node, Nodes) <- arcs(Node, Nodes).", **settings):
        (tmp_path / "graphs.cil").write_text(f"{all_graphs()}\n{extra}")
        kb = KnowledgeBase(**settings)
        for program in (*programs, tmp_path / "graphs.cil"):
            kb.load(program)
        return kb

    return load


def goal_for(strategy, start):
    return f"{strategy}({start}, P)" if strategy in DEEPENING else f"psearch([[{start}]], P)"


def answers(kb, strategy, start):
    return (tuple(reversed(answer["P"])) for answer in kb.ask(goal_for(strategy, start)))


@pytest.mark.parametrize("strategy", [*FRONTIER, *DEEPENING])
def test_each_path_without_a_cycle_comes_once_and_in_the_promised_order(loaded, strategy):
    kb = loaded(strategy) if strategy in DEEPENING else loaded(strategy, "cycle_pruning")
    for graph in GRAPHS:
        found, wanted = list(answers(kb, strategy, graph.start)), graph.solutions()
        if strategy == "dfs":
            assert found == wanted
        elif strategy == "depth_bounded":
            assert found == [path for path in wanted if len(path) - 1 <= 5]
        elif strategy in ("bfs", "iterative_deepening"):
            assert found == sorted(wanted, key=len)
        else:
            assert sorted(found) == sorted(wanted)
        if strategy in ("lowest_cost_first", "astar", "ida_star"):
            assert list(map(graph.cost, found)) == sorted(map(graph.cost, wanted))


@pytest.mark.parametrize(
    ("strategy", "pruning"),
    [
        *product(["bfs", "dfs", "best_first", "lowest_cost_first"], PRUNING[1:]),
        ("astar", "reopening"),
    ],
)
def test_multiple_path_pruning_keeps_the_promise(loaded, strategy, pruning):
    kb = loaded(pruning, strategy)
    for graph in GRAPHS:
        found, wanted = list(answers(kb, strategy, graph.start)), graph.solutions()
        assert len(set(found)) == len(found) and set(found) <= set(wanted)
        assert {path[-1] for path in found} == {path[-1] for path in wanted}
        measure = {"bfs": len, "lowest_cost_first": graph.cost, "astar": graph.cost}.get(strategy)
        if measure and wanted:
            assert measure(found[0]) == min(map(measure, wanted))


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    path, screen = tmp_path_factory.mktemp("native") / "graphs.cil", Screen()
    path.write_text(all_graphs() + "\nneighbors(Node, Nodes) <- arcs(Node, Nodes).")
    assert screen.session.load(str(path))
    return screen


def native_expansions(screen, strategy, prune, start):
    """Return the paths that native search expands before its first answer, and if it has one."""
    shown = screen.type(f"show search({strategy}, {start}, [prune({prune})], _).")
    screen.session.interrupt()
    assert "Only the first" not in shown
    paths = []
    for step in shown.split("frontier: "):
        considered = re.search(r"considered: \[(.*?)\]", step)
        if considered and f"pruned: [{considered[1]}]" not in step:
            paths.append(considered[1].split(", ")[::-1])
    succeeds = "Answer: " in shown
    return paths[: len(paths) - succeeds], succeeds


WATCHED = """
neighbors(Node, Nodes) <- arcs(Node, Nodes).
add_paths(Nodes, Path, Paths) <-
    reverse(Path, Forwards) & atomic_list_concat(Forwards, ' ', Line) & writeln(Line) &
    findall([Node|Path], member(Node, Nodes), Paths).
"""
SAME_ORDER = [
    *((strategy, "cycle_pruning", "cycles") for strategy in FRONTIER),
    *((strategy, "psearch", "none") for strategy in ("bfs", "depth_bounded")),
    *((s, "multiple_path_pruning", "visited") for s in ("bfs", "dfs", "best_first")),
    *((strategy, "reopening", "visited") for strategy in ("lowest_cost_first", "astar")),
    ("iterative_deepening", "psearch", "cycles"),
]


@pytest.mark.parametrize(("strategy", "pruning", "prune"), SAME_ORDER)
def test_clauses_expand_the_same_paths_as_native_search(loaded, native, strategy, pruning, prune):
    output = StringIO()
    kb = loaded(pruning, strategy, extra=WATCHED, bound=None, output=output)
    for graph in GRAPHS:
        if not graph.solutions() and (prune == "none" or strategy in DEEPENING):
            continue
        mark = len(output.getvalue())
        succeeds = any(islice(answers(kb, strategy, graph.start), 1))
        paths = [line.split() for line in output.getvalue()[mark:].splitlines()]
        if strategy == "depth_bounded":  # the clauses extend a path at the limit, then drop those
            paths = [path for path in paths if len(path) - 1 < 5]
        expanded = native_expansions(native, FRONTIER.get(strategy, strategy), prune, graph.start)
        assert (paths, succeeds) == expanded


def test_ida_star_expands_the_same_nodes_as_native_search(loaded, native):
    output = StringIO()
    watched = "neighbors(Node, Nodes) <- writeln(Node) & arcs(Node, Nodes)."
    kb = loaded("ida_star", extra=watched, bound=None, output=output)
    for graph in GRAPHS:
        mark = len(output.getvalue())
        succeeds = any(islice(answers(kb, "ida_star", graph.start), 1))
        nodes = output.getvalue()[mark:].split()
        paths, native_succeeds = native_expansions(native, "ida_star", "cycles", graph.start)
        assert (nodes, succeeds) == ([path[-1] for path in paths], native_succeeds)


@pytest.mark.parametrize(
    ("pruning", "path"), [("psearch", "sabg"), ("reopening", "sabg"), (PRUNING[1], "sbg")]
)
def test_an_inconsistent_heuristic_needs_reopening(tmp_path, pruning, path):
    (tmp_path / "detour.cil").write_text("""
        provides problem.
        cost(s, a, 1). cost(s, b, 4). cost(a, b, 1). cost(b, g, 4).
        move(From, To) <- cost(From, To, _).
        h(a, 5). is_goal(g).
    """)
    kb = KnowledgeBase()
    for program in (pruning, "astar", tmp_path / "detour.cil"):
        kb.load(program)
    assert next(answers(kb, "astar", "s")) == tuple(path)


def clauses_after(*programs):
    screen = Screen()
    screen.type(*(f"load {program}." for program in programs))
    assert screen.shown() == "".join(f"CILOG theory {name} loaded.\n" for name in programs)
    return sorted(screen.type("listing.").splitlines())


@pytest.mark.parametrize("last", [*FRONTIER, *DEEPENING])
def test_a_strategy_leaves_nothing_of_the_others(last):
    others = DEEPENING if last in DEEPENING else FRONTIER
    assert clauses_after(*others, last) == clauses_after(last)


@pytest.mark.parametrize("last", PROBLEMS)
def test_a_problem_leaves_nothing_of_the_others(last):
    assert clauses_after(*PROBLEMS, last) == clauses_after(last)


@pytest.mark.parametrize("last", [*PRUNING, "psearch"])
def test_pruning_is_switched_and_undone(last):
    assert clauses_after(*PRUNING, last) == clauses_after(last)


@pytest.mark.parametrize(
    "programs",
    [("astar", "romania", "reopening"), ("ida_star", "eight_puzzle"), ("depth_bounded", "grid")],
)
def test_the_order_of_loading_does_not_matter(programs):
    first, *others = (clauses_after(*order) for order in permutations(programs))
    assert all(other == first for other in others)


@pytest.mark.parametrize("strategy", ["bfs", "lowest_cost_first", "astar", *DEEPENING])
@pytest.mark.parametrize(
    ("problem", "start", "arcs"),
    [
        ("eight_puzzle", "[1,3,4,8,6,2,7,0,5]", 5),
        ("grid", "at(2,11)", 2),
        ("water_jugs", "jugs(0,0)", 6),
    ],
)
def test_strategies_find_the_shortest_path_in_the_bundled_problems(strategy, problem, start, arcs):
    kb = KnowledgeBase()
    for program in (strategy, problem, "cycle_pruning"):
        kb.load(program)
    assert len(next(answers(kb, strategy, start))) == arcs + 1


@pytest.mark.parametrize("strategy", [*FRONTIER, *DEEPENING])
def test_the_lectures_tree_has_one_answer(strategy):
    kb = KnowledgeBase()
    kb.load(strategy)
    assert list(answers(kb, strategy, "a")) == [tuple("abej")]
