"""What stills and DOT files hold."""

import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from scenes import looks_after
from transcripts import Screen

from cilog.frontends.terminal.modes import run_graphviz
from cilog.pictures.cropping import cropped
from cilog.pictures.formats import dot, svg
from cilog.pictures.ink import PALETTE
from cilog.pictures.scene import Mark

SVG = "{http://www.w3.org/2000/svg}"
README_PICTURE = Path(__file__).parents[2] / "docs" / "images" / "bfs_and_dfs.svg"
needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")

RUNS = [
    ("psearch", "psearch([[a]], P)"),
    ("psearch", "search(iterative_deepening, a, P)"),
    ("romania", "psearch([[arad]], P)"),
    ("romania", "search(ida_star, arad, P)"),
    ("grid", "search(breadth_first, at(4, 2), P)"),
    ("eight_puzzle", "start(easy, S) & search(astar, S, P)"),
    ("tictactoe", "initial(S) & best_move(mcts(20), S, [], M, V)"),
    ("game_tree", "game_value(expectiminimax, max([3, chance([p(0.5, 9), p(0.5, 0)])]), [], V)"),
    ("australia", "solve_csp([method(min_conflicts)], S)"),
    ("queens", "solve_csp([], S)"),
    ("sudoku", "solve_csp([], S)"),
    ("zebra", "solve_csp([], S)"),
    ("family", "grandparent(gaia, W)"),
]


def scene_of(program, query, *clauses):
    screen = Screen()
    screen.type(*[f"load {program}."] * bool(program), *(f"tell {c}." for c in clauses))
    screen.type(f"show {query}.")
    return [message for message in screen.messages if message.scenes][-1].scenes[0]


def texts(picture):
    return [text.text for text in ElementTree.fromstring(picture).iter(f"{SVG}text")]


def nodes(picture):
    """Return the name and outline of each node that is drawn."""
    groups = ElementTree.fromstring(picture).iter(f"{SVG}g")
    return [(g[0].text, g[1]) for g in groups if len(g) and g[0].tag == f"{SVG}title"]


def marked(picture, mark):
    style = PALETTE[mark].fill, PALETTE[mark].line
    return {name for name, s in nodes(picture) if (s.get("fill"), s.get("stroke")) == style}


@pytest.mark.parametrize(("program", "query"), RUNS)
def test_every_kind_is_drawn_with_its_nodes_apart(program, query):
    scene = scene_of(program, query)
    for picture in (svg(scene), svg(scene, graphviz=run_graphviz)):
        shapes = [shape for _, shape in nodes(picture)]
        boxes = [
            [float(shape.get(name)) for name in ("x", "y", "width", "height")]
            for shape in shapes
            if shape.tag == f"{SVG}rect"
        ]
        assert len(shapes) > 2
        for number, (x, y, width, height) in enumerate(boxes):
            for left, top, across, down in boxes[:number]:
                assert not (-across < left - x < width and -down < top - y < height)
    if shutil.which("dot"):
        assert run_graphviz(dot(scene)).count("\nnode ") > 2


def test_a_still_has_the_frontier_of_its_step():
    picture = svg(scene_of("psearch", "psearch([[a]], P)"), steps=3)
    assert marked(picture, Mark.DONE) == {"a", "b"}
    assert marked(picture, Mark.CURRENT) == {"c"}
    assert marked(picture, Mark.WAITING) == {"d", "e"}
    assert marked(picture, Mark.NEW) == {"f", "g"}


def test_romania_is_a_whole_map_with_the_current_path():
    scene = scene_of("romania", "search(astar, arad, P)")
    drawn = cropped(scene)
    assert (len(drawn.nodes), len(drawn.edges)) == (20, 23)
    looks = looks_after(drawn, 4)
    path = [e for e in drawn.edges if e in looks and looks[e].mark is Mark.CURRENT]
    assert sorted(edge.label for edge in path) == ["140", "99"]  # to sibiu, then to fagaras
    route = {"arad", "sibiu", "rimnicu_vilcea", "pitesti", "bucharest"}
    assert marked(svg(scene), Mark.CHOSEN) == route
    assert "neamt" in marked(svg(scene), Mark.HIDDEN)


def test_a_map_has_arrows_only_on_one_way_arcs_and_survives_shared_positions():
    clauses = "neighbors(a, [a, b])", "neighbors(b, [a, c])", "is_goal(c)", "position(_, 0, 0)"
    scene = scene_of("", "search(breadth_first, a, P)", *clauses)
    one_way = [(e.source.label, e.target.label) for e in cropped(scene).edges if e.is_one_way]
    assert one_way == [("b", "c")]
    assert len({(s.get("x"), s.get("y")) for _, s in nodes(svg(scene))}) == 3


def test_a_grid_has_its_walls_and_squares():
    scene = scene_of("grid", "search(astar, at(2, 11), P)")
    assert (scene.terrain.rows, scene.terrain.columns, len(scene.terrain.walls)) == (7, 12, 13)
    shapes = dict(nodes(svg(scene)))
    assert shapes["at(2, 11)"].get("x") == shapes["at(4, 11)"].get("x")
    assert marked(svg(scene), Mark.CHOSEN) == {"at(2, 11)", "at(3, 11)", "at(4, 11)"}


def test_a_game_tree_has_bounds_and_cuts():
    query = "game_value(alphabeta, max([min([3, 5]), min([2, 9])]), [], V)"
    picture = svg(scene_of("game_tree", query))
    assert marked(picture, Mark.PRUNED) == {"9"}
    assert {"≤ 2", "cut", "max", "min"} <= set(texts(picture))


def test_domains_shrink_and_a_solution_gets_its_board():
    australia = scene_of("australia", "solve_csp([], S)")
    assert [texts(svg(australia, steps=n)).count("green, blue") for n in (1, 3)] == [0, 5]
    queens = scene_of("queens", "solve_csp([], S)")
    assert [texts(svg(queens, steps=n)).count("Q") for n in (1, None)] == [0, 8]


def test_a_large_run_is_cut_and_says_so():
    clauses = "neighbors(N, [A, B]) <- A is 2 * N & B is A + 1", "is_goal(200)"
    scene = scene_of("", "search(breadth_first, 1, P)", *clauses)
    assert len(nodes(svg(scene))) == 100
    assert "200" in marked(svg(scene), Mark.CHOSEN)
    assert "Only 100 of the 399 nodes are drawn." in texts(svg(scene))
    assert "Only 100 of the 399" in dot(scene)


def test_a_still_of_a_long_answer_has_both_its_ends():
    clauses = "neighbors(N, [M]) <- M is N + 1", "is_goal(150)"
    drawn = marked(svg(scene_of("", "search(depth_first, 1, P)", *clauses)), Mark.CHOSEN)
    assert {"1", "2", "…", "149", "150"} <= drawn


def test_marks_differ_without_colour():
    assert len({(style.width, style.dashes, style.text) for style in PALETTE.values()}) == len(Mark)


@pytest.mark.parametrize("name", ["<script>", '"]; a -> b', r"\\N\\", "&lt;", r"\x1\\n"])
def test_names_stay_text(name):
    scene = scene_of("", "search(breadth_first, s, P)", f"neighbors(s, ['{name}'])", "is_goal(z)")
    written = scene.nodes[1].label
    assert written in texts(svg(scene))
    if shutil.which("dot"):
        drawn = subprocess.run(["dot", "-Tsvg"], input=dot(scene).encode(), capture_output=True)
        assert written in texts(drawn.stdout)


def test_control_characters_are_spelled_out():
    scene = scene_of("family", "grandparent(gaia, W)")
    scene.title = "a\x00\x1b\ud800b"
    assert r"a\x00\x1b\ud800b" in texts(svg(scene).encode())


@needs_graphviz
def test_graphviz_places_a_network_and_a_circle_stands_in_for_it():
    scene = scene_of("zebra", "solve_csp([], S)")
    assert svg(scene, graphviz=run_graphviz) != svg(scene)
    for reply in (None, "node", "node n0 x y"):
        assert svg(scene, graphviz=lambda source, reply=reply: reply) == svg(scene)


def test_the_readme_picture_is_current(tmp_path):
    """To renew it, run this test with RENEW_PICTURES=1."""
    screen, drawn = Screen(), tmp_path / "both.svg"
    for strategy in ("bfs", "dfs"):
        screen.type("load psearch.", f"load {strategy}.", "show psearch([[a]], X).")
    screen.type(f"draw '{drawn.as_posix()}', 2.")
    if os.environ.get("RENEW_PICTURES"):
        shutil.copy(drawn, README_PICTURE)
    assert drawn.read_text("utf-8") == README_PICTURE.read_text("utf-8")
