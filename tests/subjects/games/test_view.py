"""`show` for games, checked against plain minimax and between native and clause versions."""

import random
import re

import pytest
from sweeps import seeds_up_to
from transcripts import Screen

from cilog.pictures.scene import Mark
from cilog.pictures.text import pages


def scenes(query, *programs):
    screen = Screen()
    screen.type(*(f"load {name}." for name in programs))
    return screen.scenes(query)


def random_tree(rng, depth):
    """Return a tree's text, and the true values of its nodes by their ways from the root."""
    if depth == 0 or (depth < 3 and rng.random() < 0.2):
        value = rng.randrange(4)
        return str(value), {(): value}
    best = rng.choice([max, min])
    children = [random_tree(rng, depth - 1) for _ in range(rng.randint(1, 3))]
    values = {(str(n), *way): v for n, (_, of) in enumerate(children, 1) for way, v in of.items()}
    values[()] = best(of[()] for _, of in children)
    return f"{best.__name__}([{', '.join(text for text, _ in children)}])", values


def looks(scene):
    ways = {scene.nodes[0]: ()}
    for edge in scene.edges:
        ways[edge.target] = (*ways[edge.source], edge.label)
    return {way: scene.style(node) for node, way in ways.items()}


@pytest.mark.parametrize("seed", seeds_up_to(6, 25))
def test_every_value_shown_is_true_and_clauses_cut_the_same_branches(seed):
    tree, values = random_tree(random.Random(seed), 3)
    cuts = []
    for query in (f"best_move(alphabeta, {tree}, [], M, V)", f"alphabeta({tree}, inf, M, V)"):
        [scene] = scenes(query, "game_tree", "alphabeta")
        cuts.append({way for way, look in looks(scene).items() if look.mark is Mark.PRUNED})
        for way, look in looks(scene).items():
            if way not in cuts[-1]:
                bound, _, number = look.label.rpartition(" ")
                gap = values[way] - int(number)
                assert {"": gap == 0, "at most": gap <= 0, "at least": gap >= 0}[bound]
    assert cuts[0] == cuts[1]


@pytest.mark.parametrize("algorithm", ["alphabeta", "minimax"])
@pytest.mark.parametrize(
    "tree",
    [
        "max([min([3,5]), min([2,9,max([1,4])])])",
        "max([min([3,5]), min([9,4])])",  # nothing is cut
        "max([min([3,3]), min([9,3]), 3])",  # ties
    ],
)
def test_clauses_show_the_same_steps_as_the_native_search(algorithm, tree):
    native = pages(scenes(f"best_move({algorithm}, {tree}, [], M, V)", "game_tree"))
    assert pages(scenes(f"{algorithm}({tree}, inf, M, V)", "game_tree", algorithm)) == native


def test_the_best_line_follows_a_program_that_keeps_the_latest_of_equal_moves():
    screen = Screen()
    screen.type("load game_tree.", "load minimax.")
    screen.type("replace game_best(max, Scored, M, V) <- msort(Scored, S) & last(S, V-M).")
    shown = screen.type("show minimax(max([7, 4, 7]), inf, M, V).")
    assert "(tie: the latest move, 3, is kept over 1)\nvalue 7 by move 3\nbest move: 3 " in shown


def test_a_cut_value_is_not_a_tie():
    [scene] = scenes("best_move(alphabeta, max([min([3,5]), min([3,1])]), [], M, V)", "game_tree")
    seen = looks(scene)
    assert (seen["1",].mark, seen["1",].label) == (Mark.CHOSEN, "3")
    assert (seen["2",].mark, seen["2",].label) == (Mark.DONE, "at most 3")


def test_nodes_carry_roles_and_boards():
    [scene] = scenes("initial(S) & game_value(minimax, S, [depth(1)], V)", "hexapawn")
    assert [node.role for node in scene.nodes] == ["min", "leaf", "leaf", "leaf"]
    assert scene.nodes[0].board == (("W",) * 3, (".",) * 3, ("B",) * 3)


def test_deals_hang_from_the_view():
    query = "start(three_kings, S) & best_move(weighted_minimax, S, [depth(1)], M, V)"
    [scene] = scenes(query, "whist")
    assert [edge.label for edge in scene.edges if edge.source is scene.nodes[0]] == ["p=0.25"] * 4
    assert {row[0].label for row in scene.tables[0].rows} == {"ks", "kh", "kd"}


@pytest.mark.parametrize("playouts", [100, 21_000])
def test_playouts_are_summed_up(playouts):
    [scene] = scenes(f"best_move(mcts({playouts}), max([1, 2]), [], M, V)", "game_tree")
    assert sum(int(row[2].label.replace(",", "")) for row in scene.tables[0].rows) == playouts
    assert len(scene.nodes) == 3


@pytest.mark.parametrize("options", ["[]", "[table]", "[time(60), depth(5)]"])
def test_a_large_tree_is_cut_short_and_says_so(options):
    shown = pages(scenes(f"initial(S) & game_value(alphabeta, S, {options}, V)", "tictactoe"))
    assert len(shown) < 305
    assert "Only the first 300 steps" in shown[-1]


OWN = """
top(S, V) <- terminal(S, V).
top(S, V) <- to_move(S, max) & findall(W, (move(S, _, T) & low(T, W)), Ws) & max_list(Ws, V).
low(S, V) <- terminal(S, V).
low(S, V) <- to_move(S, min) & findall(W, (move(S, _, T) & top(T, W)), Ws) & %s(Ws, V).
"""


@pytest.mark.parametrize(("combine", "is_tree"), [("min_list", True), ("max_list", False)])
def test_a_students_minimax_shows_a_tree_only_if_it_is_right(
    combine, is_tree, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.cil").write_text(OWN % combine)
    shown = "\n".join(pages(scenes("top(max([min([3,5]), min([2,9])]), V)", "game_tree", "own")))
    assert bool(re.search("^value 3 by move 1$", shown, re.MULTILINE)) == is_tree


def test_a_search_carries_the_programs_places_and_boards():
    [scene] = scenes("search(astar, arad, P)", "romania")
    assert scene.nodes[0].at == (91, -492)
    [scene] = scenes("start(easy, S) & search(astar, S, P)", "eight_puzzle")
    assert " " in [square for row in scene.nodes[0].board for square in row]
