"""`game_value/4` and `best_move/5`, as a user calls them."""

import re
from functools import cache

import pytest
from subjects.games.random_trees import random_tree

from cilog import KnowledgeBase
from cilog.errors import GoalError, LimitError
from cilog.subjects.games import program as game_problem
from cilog.subjects.games.problem import Game

TREES = """
to_move(max(_), max). to_move(min(_), min). to_move(chance(_), chance).
move(max(Ts), N, T) <- nth1(N, Ts, T).
move(min(Ts), N, T) <- nth1(N, Ts, T).
outcome(chance(Ps), P, T) <- member(p(P, T), Ps).
terminal(V, V) <- number(V).
deal(deals(Ps), P, T) <- member(p(P, T), Ps).
last_first(_, N, N).
"""
ENDLESS = "to_move(_, max). move(a, go, b). move(b, go, a). evaluate(_, 0)."


def ask(program, query):
    knowledge = KnowledgeBase()
    knowledge.tell(program)
    return next(iter(knowledge.ask(query)), None)


def bundled(name, query):
    knowledge = KnowledgeBase()
    knowledge.load(name)
    return next(iter(knowledge.ask(f"initial(S) & {query}")), None)


@pytest.mark.parametrize(
    "query",
    [
        "best_move(alphabeta, max([min([3,5]), min([3,1])]), [leaves(3), nodes(6)], 1, 3)",
        "best_move(alphabeta, max([min([3,5]), min([3,1])]), [prune(strict), leaves(4)], 1, 3)",
        "best_move(alphabeta, max([min([3,5]), min([2,9])]), [leaves(3), line([1,1])], 1, 3)",
        "best_move(minimax, max([min([3,5]), min([2,9])]), [leaves(4), nodes(7)], 1, 3)",
        "best_move(alphabeta, max([1, 1]), [order(last_first)], 2, 1)",
        "best_move(alphabeta, max([-1, min([max([-1])])]), [quickest], 2, -1)",
        "best_move(alphabeta, max([min([max([1])]), 1]), [quickest, table], 2, 1)",
        "best_move(alphabeta, min([max([-1]), -1]), [quickest], 2, -1)",
        "best_move(expectiminimax, max([3, chance([p(0.5,10), p(0.5,0)])]), [], 2, 5.0)",
        "game_value(expectiminimax, chance([p(1/3,3), p(2/3,6), p(0,oops)]), [], 5.0)",
        "game_value(expectiminimax, max([5, chance([p(0.5,0), p(0.5,9)])]),"
        " [bounds(0,10), leaves(2)], 5)",
        "best_move(weighted_minimax, deals([p(0.5,max([8,3,0])), p(0.5,max([-4,3,4]))]),"
        " [], 2, 3.0)",
        "game_value(weighted_minimax, deals([p(0.5,min([2])), p(0.5,min([6,4]))]), [], 3.0)",
        "best_move(monte_carlo_minimax(400), deals([p(0.9,max([1,0])), p(0.1,max([0,1]))]),"
        " [], 1, V) & V > 0.8 & V < 0.97",
        "best_move(mcts(500), max([3, chance([p(0.5,10), p(0.5,0)])]), [leaves(500)], 2, _)",
        "best_move(mcts(50), max([min([1]), 1]), [quickest], 2, _)",
        "game_value(mcts(5), 7, [], 7)",
        "game_value(minimax, 7, [nodes(1), line([]), max_nodes(1)], 7)",
    ],
)
def test_hand_worked_trees(query):
    assert ask(TREES, query) is not None


def test_a_wrong_result_fails():
    assert ask(TREES, "best_move(minimax, max([1, 2]), [line([1])], _, _)") is None


def test_the_programs_sampler_is_preferred():
    program = TREES + "sample_deal(_, max([1, 2]))."
    assert ask(program, "best_move(monte_carlo_minimax(9), view, [], 2, 2.0)") is not None


def test_clauses_give_the_same_values_as_the_definition():
    for seed in range(10):
        tree = random_tree(seed, has_chance=True)
        query = f"game_value(expectiminimax, 0, [table, depth(3)], V) & V =:= {tree.value(0, 3)}"
        assert ask(tree.clauses(), query) is not None


def test_alphabeta_solves_tictactoe_in_the_published_count():
    assert bundled("tictactoe", "game_value(alphabeta, S, [nodes(18297)], 0)") is not None


@pytest.mark.thorough
def test_minimax_visits_every_node_of_tictactoe(monkeypatch):
    # The rules' answers are remembered, which keeps the test quick and the tree the same.
    def remembered(context, original=game_problem.program_game):
        game = original(context)
        return Game(cache(game.to_move), cache(game.moves), cache(game.terminal))

    monkeypatch.setattr(game_problem, "program_game", remembered)
    query = "game_value(minimax, S, [nodes(549946), leaves(255168)], 0)"
    assert bundled("tictactoe", query) is not None


def test_black_wins_hexapawn():
    assert bundled("hexapawn", "game_value(minimax, S, [nodes(252), leaves(134)], 10)") is not None


def test_a_depth_limit_ends_a_game_with_cycles():
    assert ask(ENDLESS, "game_value(alphabeta, a, [depth(9), table, nodes(10)], 0)") is not None
    assert ask(ENDLESS, "game_value(minimax, a, [time(0), depth_reached(1)], 0)") is not None


@pytest.mark.parametrize(
    ("program", "call", "words"),
    [
        (TREES, "minimax, max([min([])]), []", "min([]) has no moves"),
        (TREES, "alphabeta, max([min([1])]), [depth(1)]", "estimate for min([1])"),
        (TREES, "alphabeta, max([chance([p(1,2)])]), []", "Use expectiminimax"),
        (TREES, "minimax, max([chance([p(1,2)])]), []", "chance([p(1, 2)])"),
        (TREES, "expectiminimax, max([chance([p(0.5,2)])]), []", "[p(0.5, 2)]) sum to 0.5"),
        (TREES, "mcts(3), max([chance([p(2,1), p(-1,1)])]), []", "probability 2 for chance("),
        (TREES, "expectiminimax, max([chance([])]), []", "gives nothing for chance([])"),
        (TREES, "expectiminimax, max([1, 9]), [bounds(0, 5)]", "9, which is outside"),
        (TREES, "minimax, max([what]), []", "whose turn it is in what"),
        (TREES, "minimax, max([_]), []", "has a variable in it"),
        (TREES, "minimax, 3, []", "the game is over"),
        (TREES, "expectiminimax, chance([p(1,2)]), []", "chance is to move"),
        (TREES, "minimax, max([1]), [depth(0)]", "depth(0)"),
        (TREES, "weighted_minimax, deals([p(1,3)]), []", "the game is over"),
        (TREES, "weighted_minimax, deals([p(0.5,max([1])), p(0.5,max([1,2]))]), []", "same choice"),
        (TREES, "monte_carlo_minimax(3), max([1]), []", "sample(children)"),
        (TREES, "alpha_beta, max([1]), []", "Did you mean alphabeta?"),
        (TREES, "mcts, max([1]), []", "mcts(Playouts)"),
        (TREES, "mcts(0), max([1]), []", "1 or more"),
        (TREES, "mcts(5), max([1]), [table]", "no use for the option table"),
        (TREES, "alphabeta, max([1]), [bounds(2, 1)]", "the lower one first"),
        (TREES, "alphabeta, max([1]), [bounds(2)]", "bounds(Low, High)"),
        (TREES, "alphabeta, max([1]), [order(best)]", "best/3"),
        (TREES, "alphabeta, max([1]), [depth_reached(_)]", "needs a search with a depth limit"),
        ("to_move(a, white).", "minimax, a, []", "gives white for a"),
        ("terminal(a, win).", "minimax, a, []", "gives win for a, which is not a number"),
        ("terminal(a, 1 - 2).", "minimax, a, []", "Compute this first, with `is`"),
        ("to_move(a, max). move(a, go, f(_)).", "minimax, a, []", "move/3 gives for a"),
        (ENDLESS, "alphabeta, a, [table]", "come back to a"),
        (ENDLESS, "mcts(9), a, []", "depth(N)"),
    ],
)
def test_an_error_names_its_cause(program, call, words):
    with pytest.raises(GoalError, match=re.escape(words)):
        ask(program, f"best_move({call}, _, _)")


@pytest.mark.parametrize("algorithm", ["minimax", "mcts(9)"])
@pytest.mark.parametrize("limit", ["max_nodes(2)", "max_time(0)"])
def test_a_limit_is_not_a_no(algorithm, limit):
    with pytest.raises(LimitError, match="gave up"):
        ask(TREES, f"game_value({algorithm}, max([1, 2]), [{limit}], _)")
