"""`search/3,4` and the heuristic check, as a user meets them."""

import re
from functools import partial

import pytest
from subjects.search.random_graphs import START, random_graph
from transcripts import Kind, Screen

from cilog import KnowledgeBase
from cilog.errors import GoalError, LimitError
from cilog.subjects.search import heuristics
from cilog.subjects.search.strategies import STRATEGIES

CHEAPEST = ["lowest_cost_first", "astar", "ida_star", "branch_and_bound"]
ARCS = "move(A, B) <- arc(A, B, _). cost(A, B, C) <- arc(A, B, C). is_goal(g). "
REOPENING = ARCS + "arc(s,a,1). arc(s,b,4). arc(a,b,1). arc(b,g,4). h(a,5)."
LINE = "neighbors(s, [a]). neighbors(a, [g]). is_goal(g). "
ENDLESS = "move(N, M) <- M is N + 1. is_goal(-1)."


def values(program, query, load=None):
    """Return what X is in each answer."""
    knowledge = KnowledgeBase()
    if load:
        knowledge.load(load)
    knowledge.tell(program)
    return [answer["X"] for answer in knowledge.ask(query)]


def screen_with(program):
    screen = Screen()
    screen.type(*(f"tell {clause}." for clause in program.rstrip(". ").split(". ")))
    return screen


@pytest.mark.parametrize("name", [*STRATEGIES, "depth_bounded(8)"])
def test_paths_and_costs_agree_with_brute_force(name):
    for graph in map(random_graph, range(8)):
        query = f"search({name}, {START}, [prune(cycles), cost(C)], P) & X = [P, C]"
        wanted = [[path, graph.cost(path)] for path in graph.solutions()]
        assert sorted(values(graph.program(), query)) == sorted(wanted)


@pytest.mark.parametrize("name", CHEAPEST)
@pytest.mark.parametrize(
    ("program", "cost"), [(ARCS + "arc(s,g,10). arc(s,a,1). arc(a,g,1).", 2), (REOPENING, 6)]
)
def test_the_goal_is_tested_on_selection_and_nodes_are_reopened(name, program, cost):
    assert values(program, f"once(search({name}, s, [cost(X)], _))") == [cost]


@pytest.mark.parametrize("name", ["astar", "ida_star"])
def test_the_lectures_boards(name):
    query = f"start(_, Board) & once(search({name}, Board, [cost(X)], _))"
    assert values("", query, load="eight_puzzle") == [5, 9, 30]


def test_the_easy_board_and_the_unsolvable_one():
    puzzle = partial(values, "", load="eight_puzzle")
    easy = "once(search(breadth_first, [1,3,4,8,6,2,7,0,5], P)) & path_moves(P, X)"
    assert puzzle(easy) == [["up", "right", "up", "left", "down"]]
    assert puzzle("~solvable([2,1,3,8,0,4,7,6,5]) & misplaced([1,2,3,8,4,0,7,6,5], X)") == [1]


def test_nodes_that_python_would_confuse_stay_apart():
    program = """neighbors(s, [1, 1.0, '1', "1", [1], [[1]], f(1), [f, 1], [1|a]]). is_goal(_)."""
    assert len(values(program, "search(breadth_first, s, X)")) == 10


def test_every_neighbors_clause_counts():
    program = "neighbors(s, [a]). neighbors(s, [a, g]). neighbors(_, []). is_goal(g)."
    assert values(program, "search(depth_first, s, [prune(none)], X)") == [["s", "g"]]


def test_a_heuristic_can_be_named_and_given_arguments():
    program = "neighbors(s, [a, b]). is_goal(a). is_goal(b). shun(Node, Node, 9)."
    assert values(program, "search(best_first, s, [heuristic(shun(a))], [_, X])") == ["b", "a"]


def test_counts_and_results_that_are_given():
    query = "search(breadth_first, a, [expanded(E), generated(G), max_frontier(F)], _) & X=[E,G,F]"
    assert values("", query, load="psearch") == [[9, 14, 8]]
    assert values(LINE, "search(astar, s, [cost(3)], X)") == []


def test_the_defaults_for_strategies_written_as_clauses():
    query = (
        "neighbors(s, N) & arc_cost(s, b, C) & arc_cost(b, s, D) & estimate(a, H) & estimate(s, I)"
    )
    assert values(REOPENING, f"{query} & X = [N, C, D, H, I]") == [[["a", "b"], 4, 1, 5, 0]]
    with pytest.raises(GoalError, match="arc from s to a is -1"):
        values("cost(s, a, -1).", "arc_cost(s, a, X)")


@pytest.mark.parametrize(
    ("program", "arguments", "words"),
    [
        (LINE + "cost(s, a, -1).", "astar, s", "arc from s to a is -1, which is not 0 or more"),
        (LINE + "cost(s, a, C) <- C is 10**400. h(a, 0.5).", "astar, s", "too large to add up"),
        (LINE + "cost(s, a, 0.5). h(a, H) <- H is 10**400.", "astar, s", "too large to add up"),
        (LINE + "cost(s, a, 1+2).", "astar, s", "Compute this first, with `is`"),
        (LINE + "cost(_, _, _).", "astar, s", "arc from s to a was given no value"),
        (LINE + "h(a, far).", "best_first, s", "estimate for a is far, which is not a number"),
        (LINE + "h(a, -0.5).", "ida_star, s", "estimate for a is -0.5"),
        (LINE, "astar, at(1, Y)", "start node at(1, Y) has a variable"),
        ("neighbors(s, [f(_)]). is_goal(g).", "astar, s", "a neighbor of s, has a variable"),
        ("move(s, [1, _]). is_goal(g).", "astar, s", "a neighbor of s, has a variable"),
        ("neighbors(s, a). is_goal(g).", "astar, s", "gives a for s, which is not a list"),
        ("neighbors(s, [a|_]). is_goal(g).", "astar, s", "for s, which is not a list"),
        ("is_goal(g).", "astar, s", "needs neighbors/2 or move/2"),
        ("move(s, g).", "astar, s", "needs is_goal/1"),
        (LINE, "a_star, s", "Did you mean astar?"),
        (LINE, "depth_bounded, s", "Did you mean depth_bounded(Arcs)?"),
        (LINE, "depth_bounded(-1), s", "an integer of 0 or more"),
        (LINE, "astar, s, [heuristic(guess)]", "needs guess/2"),
        (LINE, "astar, s, [heuristic(3)]", "the name of a predicate"),
        (LINE, "astar, s, [expand(N)]", "Did you mean expanded(N)?"),
        (LINE, "astar, s, [prune(cycle)]", "Did you mean cycles?"),
        (LINE, "astar, s, [prune(none), prune(cycles)]", "prune only once"),
        (LINE, "astar, s, [max_time(-1)]", "a number of seconds"),
        (LINE, "astar, s, [cost(c)]", "needs a number"),
        (LINE, "astar, s, [Option]", "an option that it knows"),
        (LINE, "astar, s, cost(C)", "needs a list as Options"),
    ],
)
def test_an_error_names_its_cause(program, arguments, words):
    with pytest.raises(GoalError, match=re.escape(words)):
        values(program, f"search({arguments}, X)")


@pytest.mark.parametrize("option", ["max_expanded(50)", "max_time(0)"])
def test_a_limit_is_never_a_no(option):
    with pytest.raises(LimitError, match="gave up"):
        values(ENDLESS, f"~search(breadth_first, 0, [{option}], _) & X = 1")


@pytest.mark.parametrize(
    ("program", "query", "words"),
    [
        (LINE, "search(depth_bounded(1), s, _)", "longer paths"),
        (LINE, "search(depth_bounded(1), a, [], [])", None),
        ("neighbors(s, [a]). is_goal(g).", "search(depth_bounded(1), s, _)", None),
        (LINE + "cost(s, a, 2).", "search(astar, s, _)", "no cost for the arc from a to g"),
        (REOPENING, "findall(P, search(breadth_first, s, P), _)", "prune(cycles)"),
        (LINE, "findall(P, search(breadth_first, s, P), _)", None),
    ],
)
def test_hints(program, query, words):
    screen = screen_with(program)
    screen.type(f"ask {query}.")
    notes = [text for text in screen.said(Kind.HINT) if text.startswith("note")]
    assert [words in note for note in notes] == ([True] if words else [])


def test_the_limit_of_the_check_is_never_a_pass(monkeypatch):
    small = partial(heuristics.HeuristicCheck, max_nodes=20)
    monkeypatch.setattr(heuristics, "HeuristicCheck", small)
    with pytest.raises(LimitError):
        values(f"{ENDLESS} h(_, 0).", "heuristic_fault(h, 0, X)")
    shown = screen_with(f"{ENDLESS} h(3, 9).").type("check_heuristic 0.")
    assert "not known whether h is admissible" in shown and "h is not consistent" in shown
    assert "nearest 20 nodes" in shown
