"""The game algorithms as plain Python, against the definitions on seeded random trees."""

import sys
from dataclasses import replace
from itertools import product
from math import ceil, floor, inf
from random import Random

import pytest
from subjects.games.random_trees import HIGH, LOW, ROOT, random_tree

from cilog.errors import GoalError, LimitError
from cilog.subjects.games import events, solver
from cilog.subjects.games.events import BoundType
from cilog.subjects.games.problem import Algorithm, CutRule, Game, Player, Settings
from cilog.subjects.games.solver import GameSearch

TREES = [random_tree(seed) for seed in range(60)]
CHANCY = [random_tree(seed, has_chance=True) for seed in range(60)]
ORDERS = [{}, {"by_evaluation": True}, {"priority": lambda s, move: move}, {"history": True}]
VARIANTS = [
    {"prune": prune, "table": has_table, **order}
    for prune, has_table, order in product(CutRule, (False, True), ORDERS)
]
ALPHABETA, EXPECTIMINIMAX = Algorithm.ALPHABETA, Algorithm.EXPECTIMINIMAX


def run(game, algorithm=ALPHABETA, state=ROOT, observe=None, **options):
    search = GameSearch(game, Settings(algorithm, **options), state, Random(1), observe)
    return search.decide(), search


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_gives_the_minimax_value_and_a_line_of_best_moves(variant):
    for tree, (depth, seconds) in product(TREES, [(None, None), (3, None), (4, 100)]):
        decision, _ = run(tree.game(), depth=depth, seconds=seconds, **variant)
        state, left = ROOT, depth or inf
        assert type(decision.value) is int
        assert decision.value == tree.value(state, left)
        for move in decision.line:
            state, left = tree.children[state][move], left - 1
            assert tree.value(state, left) == decision.value
        assert left == 0 or state not in tree.players


@pytest.mark.parametrize("variant", VARIANTS)
def test_quickest_takes_the_quickest_win_and_the_slowest_loss(variant):
    for tree, depth in product(TREES, (None, 4)):
        decision, _ = run(tree.game(), quickest=True, depth=depth, **variant)
        left = depth or inf
        best = tree.timed_value(ROOT, left)
        assert tree.timed_value(tree.children[ROOT][decision.line[0]], left - 1, 1) == best
        assert decision.value == best[0]
        assert decision.value == 0 or len(decision.line) == abs(best[1])


@pytest.mark.parametrize("variant", VARIANTS[::3])
def test_expectiminimax_is_exact_with_and_without_bounds(variant):
    for tree, bounds, quickest in product(CHANCY, (None, (LOW, HIGH)), (False, True)):
        for depth in (None, 3):
            options = {"bounds": bounds, "quickest": quickest, "depth": depth, **variant}
            decision, _ = run(tree.game(), EXPECTIMINIMAX, **options)
            assert decision.value == pytest.approx(tree.value(ROOT, depth or inf))
            chosen = tree.move_values(ROOT, depth or inf)[decision.line[0]]
            assert chosen == pytest.approx(decision.value)


def test_the_textbook_algorithms_take_the_first_of_equal_moves():
    for tree, algorithm in product(TREES, (Algorithm.MINIMAX, ALPHABETA, EXPECTIMINIMAX)):
        assert run(tree.game(), algorithm)[0].line[0] == tree.move_values().index(tree.value())


def test_each_refinement_saves_nodes():
    def nodes(trees, algorithm=ALPHABETA, **options):
        return sum(run(tree.game(), algorithm, **options)[1].nodes for tree in trees)

    assert nodes(TREES, Algorithm.MINIMAX) > nodes(TREES, prune=CutRule.STRICT) > nodes(TREES)
    assert nodes(TREES) > nodes(TREES, table=True)
    assert nodes(CHANCY, EXPECTIMINIMAX, prune=CutRule.EQUAL) > nodes(
        CHANCY, EXPECTIMINIMAX, bounds=(LOW, HIGH)
    )


def test_a_full_table_loses_no_accuracy(monkeypatch):
    monkeypatch.setattr("cilog.subjects.games.minimax.MAX_ENTRIES", 3)
    for tree in TREES:
        assert run(tree.game(), table=True)[0].value == tree.value()


@pytest.mark.parametrize(("b", "m"), [(2, 1), (2, 6), (3, 4), (3, 5), (5, 4), (4, 3)])
def test_perfect_ordering_visits_the_fewest_leaves(b, m):
    def worth(path):  # an earlier move outweighs all later ones, and the last move is the best
        return sum((-1) ** ply * move * (2 * b) ** (m - ply) for ply, move in enumerate(path))

    game = Game(
        to_move=lambda path: Player.MIN if len(path) % 2 else Player.MAX,
        moves=lambda path: [(move, (*path, move)) for move in range(b)],
        terminal=lambda path: worth(path) if len(path) == m else None,
        evaluate=worth,
    )
    fewest = b ** ceil(m / 2) + b ** floor(m / 2) - 1
    assert run(game, state=(), by_evaluation=True)[1].leaves == fewest
    assert run(game, state=(), priority=lambda path, move: move)[1].leaves == fewest
    assert run(game, Algorithm.MINIMAX, ())[1].leaves == b**m
    assert m == 1 or run(game, state=(), history=True)[1].leaves < run(game, state=())[1].leaves


@pytest.mark.parametrize("options", [{}, {"table": True}, {"quickest": True, "table": True}])
def test_events_nest_and_tell_the_truth_about_bounds_and_cuts(options):
    for tree, prune in product(TREES + CHANCY, (CutRule.EQUAL, CutRule.STRICT)):
        seen, path = [], []
        settings = {"bounds": (LOW, HIGH), "prune": prune, **options}
        decision, search = run(tree.game(), EXPECTIMINIMAX, observe=seen.append, **settings)
        for event in seen:
            if isinstance(event, events.Entered):
                if path:
                    path[-1][1].append(event.branch.state)
                path.append((event.branch.state, []))
            elif isinstance(event, events.Cutoff):
                path[-1][1].extend(branch.state for branch in event.branches)
            elif isinstance(event, events.Valued):
                state, children = path.pop()
                excess = tree.value(state) - event.value
                assert event.bound is BoundType.AT_LEAST or excess <= 1e-9
                assert event.bound is BoundType.AT_MOST or excess >= -1e-9
                if event.source is events.ValueSource.CHILDREN:
                    assert sorted(children) == sorted(tree.children[state])
        assert not path
        assert sum(isinstance(event, events.Entered) for event in seen) == search.nodes
        assert seen[-1] == events.Decided(decision.value, decision.line)


def test_deepening_stops_once_the_game_is_solved():
    for tree, has_table in product(TREES, (False, True)):
        decision, search = run(tree.game(), seconds=1e9, table=has_table)
        assert decision.value == tree.value()
        assert search.depth_reached < len(tree.values)


def test_deepening_answers_from_the_last_finished_depth(monkeypatch):
    for tree, ticks in product(TREES, (0, 10, 40)):
        monkeypatch.setattr(solver, "monotonic", iter(range(10**6)).__next__)
        decision, search = run(tree.game(), seconds=ticks, table=True)
        assert search.depth_reached >= 1
        assert decision.value == tree.value(ROOT, search.depth_reached)


def chain(length):
    return Game(
        to_move=lambda n: Player.MIN if n % 2 else Player.MAX,
        moves=lambda n: [("on", n + 1)],
        terminal=lambda n: 1 if n == length else None,
    )


@pytest.mark.parametrize("algorithm", [ALPHABETA, Algorithm.MCTS])
def test_a_long_game_needs_no_stack_and_an_endless_one_is_stopped(algorithm, monkeypatch):
    limit = sys.getrecursionlimit()
    assert run(chain(100_000), algorithm)[0].value == 1
    assert sys.getrecursionlimit() == limit
    for module in ("problem", "minimax", "mcts"):
        monkeypatch.setattr(f"cilog.subjects.games.{module}.MAX_PLIES", 100)
    with pytest.raises(LimitError, match="100 plies"):
        run(chain(-1), algorithm)


def test_known_states_are_not_searched_and_the_nearest_win_is_taken():
    game = replace(
        chain(-1),
        moves=lambda n: [("far", 1), ("near", 2), ("draw", 3)],
        known={0: (1, 4), 1: (1, 9), 2: (1, 3), 3: (0, 0)}.get,
    )
    decision, search = run(game)
    assert (decision.value, decision.line, search.nodes) == (1, ("near",), 4)


@pytest.mark.parametrize("algorithm", [ALPHABETA, Algorithm.MCTS])
def test_the_book_decides_the_move_if_it_is_legal(algorithm):
    for tree in TREES[:10]:
        last = len(tree.children[ROOT]) - 1
        decision, _ = run(tree.game(book={ROOT: last}.get), algorithm, samples=5)
        assert decision.line[0] == last
        assert algorithm is Algorithm.MCTS or decision.value == tree.move_values()[last]
    with pytest.raises(GoalError, match="not a legal move"):
        run(TREES[0].game(book={ROOT: 9}.get), algorithm)


@pytest.mark.parametrize("options", [{}, {"prune": CutRule.EQUAL, "table": True, "history": True}])
def test_weighted_minimax_takes_the_move_with_the_best_weighted_value(options):
    for tree in TREES + CHANCY:
        shape = tree.players[ROOT], len(tree.children[ROOT])
        states = [s for s in tree.players if (tree.players[s], len(tree.children[s])) == shape]
        deals = [(1 / len(states), state) for state in states]
        game = tree.game(deals={"view": deals}.get)
        decision, _ = run(game, Algorithm.WEIGHTED_MINIMAX, "view", **options)
        means = [sum(v) / len(states) for v in zip(*map(tree.move_values, states), strict=True)]
        best = max(means) if shape[0] == "max" else min(means)
        assert decision.value == pytest.approx(best)
        assert means[decision.line[0]] == pytest.approx(best)


def test_sampling_children_is_exact_when_the_sample_holds_them_all():
    sampled = {"algorithm": Algorithm.MONTE_CARLO_MINIMAX, "samples_children": True}
    for tree in CHANCY:
        assert run(tree.game(), samples=4, **sampled)[0].value == tree.value()
        assert run(tree.game(), samples=1, **sampled)[1].leaves == 1


def test_mcts_nearly_always_finds_a_best_move():
    trees = [random_tree(seed, has_chance=seed % 2, size=12) for seed in range(30)]
    moves = [run(tree.game(), Algorithm.MCTS, samples=600)[0].line[0] for tree in trees]
    losses = [abs(t.value() - t.move_values()[m]) for t, m in zip(trees, moves, strict=True)]
    assert sum(loss > 0.25 for loss in losses) <= 1
