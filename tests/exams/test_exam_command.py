"""What `cilog exam` writes, and what it refuses."""

import json
import os
import subprocess
import sys
from contextlib import nullcontext
from itertools import combinations
from pathlib import Path

import pytest
from commands import run_cilog
from sweeps import slow

from cilog.exams.kinds import KINDS, kind_called
from cilog.exams.program import Program
from cilog.exams.question import Picture
from cilog.exams.variants import Setter
from cilog.frontends.exam import main
from cilog.pictures.figure import Figure
from cilog.standard import new_state, new_workspace

ROADS = """\
conventions goal_test(generated).
neighbors(s, [g, a]).  neighbors(a, [g]).  is_goal(g).
cost(s, a, 1).  cost(s, g, 10).  cost(a, g, 1).
h(s, 2).  h(a, 1).
"""


@pytest.fixture
def exam(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(arguments, *others):
        return main([*arguments.split(), *others]), capsys.readouterr().err

    return run


def files(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def assert_key_is_what_ask_prints(folder):
    key = json.loads(Path(folder, "key.json").read_text("utf-8"))
    printed = run_cilog(f"{folder}/problem.cil", "--ask", key["query"]).stdout
    assert key["version"] == 1 and printed == f"Answer: {key['answer']}.\n"
    return key


def test_a_variant_has_its_problem_question_and_key(exam):
    assert exam("astar --out out --seed 3") == (0, "")
    names = {"problem.cil", "question.md", "question-1.svg", "key.md", "key-1.svg", "key.json"}
    assert files("out/1").keys() == names
    assert_key_is_what_ask_prints("out/1")
    figure = Path("out/1/question-1.svg").read_text("utf-8")
    assert figure.count(">h=") == 8 and "f=" not in figure.replace("href=", "")
    assert "#00563f" not in figure and "#00563f" in Path("out/1/key-1.svg").read_text("utf-8")


@pytest.mark.thorough
def test_the_same_seed_gives_the_same_bytes_in_any_process(exam):
    request = ["astar,alphabeta,arc_consistency,backtracking,unification,sld,consequences"]
    for name, hashing, seed in [("a", "1", "5"), ("b", "2", "5"), ("c", "1", "6")]:
        command = [sys.executable, "-m", "cilog", "exam", *request, "--seed", seed, "--out", name]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": hashing})
    assert files("a") == files("b") != files("c")
    for place in range(1, 8):
        assert_key_is_what_ask_prints(f"a/1/q{place}")


def test_a_folder_is_never_overwritten(exam):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    status, errors = exam("astar --out out")
    assert status == 2 and "out already exists" in errors and files("out") == {"notes.txt": b"mine"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("asta", "Did you mean astar?"),
        ("astar --size 99", "6 to 16 nodes, not 99"),
        ("sld --ties", "no ties to break"),
        ("astar --query p", "--query does not go with astar"),
        ("astar romania --variants 2", "gives 1 astar question, but --variants is 2"),
        ("astar romania --size 8", "you have given your own"),
        ("astar eight_puzzle", "too many to draw"),
        ("alphabeta tictactoe", "conventions depth(2)"),
        ("backtracking sudoku", "81 variables"),
        ("astar family", "no problem for astar"),
        ("sld family", "needs --query"),
        ("unification --query p(X)", "needs an equation"),
        slow("beam(9)", "never filled the beam"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(exam, arguments, said):
    status, errors = exam(f"{arguments} --out out")
    assert status == 2 and said in errors and not Path("out").exists()


def test_a_key_never_rests_on_a_cut_off(exam):
    Path("loop.cil").write_text("neighbors(X, Y) <- neighbors(X, Y). is_goal(g).")
    status, errors = exam("astar loop.cil --start s --out out")
    assert status == 2 and "cut off at the depth bound" in errors


@pytest.mark.parametrize(
    "endless",
    ["neighbors(_, _) :- repeat, fail.", "start(_, _) :- repeat, fail.", ":- repeat, fail."],
)
def test_a_problem_that_never_ends_is_stopped(exam, endless):
    Path("spin.pl").write_text(f"is_goal(g).\n{endless}\nstart(one, s).\n")
    status, errors = exam("astar spin.pl --timeout 0.1 --out out")
    assert status == 2 and "time limit of 0.1 s" in errors and not Path("out").exists()


def test_an_instructors_problem_goes_with_its_files_and_conventions(exam):
    Path("course/maps").mkdir(parents=True)
    Path("course/maps/roads.cil").write_text(ROADS)
    Path("course/week1.cil").write_text("load 'maps/roads'.")
    status, errors = exam("astar course/week1.cil --start s --start a --variants 2 --out out")
    assert status == 0 and errors.count("may not find the cheapest path") == 1
    Path("course").rename("elsewhere")
    assert assert_key_is_what_ask_prints("out/1")["answer"].endswith("[cost(10)], [s, g])")
    assert assert_key_is_what_ask_prints("out/2")["trace"] == "[a]"
    question = Path("out/1/question.md").read_text("utf-8")
    assert "g, a for s" in question and "when it is added" in question


@pytest.mark.parametrize(("height", "is_listed"), [(0, True), (1, False)])
def test_arcs_are_listed_if_one_would_run_through_a_node(exam, height, is_listed):
    places = f"position(s, 0, 0). position(a, 1, {height}). position(g, 2, 0)."
    Path("roads.cil").write_text(ROADS + places)
    status, errors = exam("astar roads.cil --start s --out out")
    assert status == 0 and ("position(s, 0, 1)" in errors) == is_listed
    assert ("g (10), a (1)" in Path("out/1/question.md").read_text("utf-8")) == is_listed


def test_a_written_tree_is_drawn_whole_and_by_name(exam):
    tree = "max(top, [min(left, [3, 5]), min(right, [2, max(deep, [leaf(far, 9), 1])])])"
    assert exam("alphabeta game_tree --format html --out out --start", tree) == (0, "")
    assert assert_key_is_what_ask_prints("out/1")["trace"] == "[3, 5, 2]"
    question = Path("out/1/question.html").read_text("utf-8")
    assert all(f">{name}</text>" in question for name in ["top", "deep", "far", "9"])
    assert "Not visited: <code>deep</code>" in Path("out/1/key.html").read_text("utf-8")


@pytest.mark.thorough
@pytest.mark.parametrize("name", [*KINDS, "beam"])
def test_every_kind_can_be_set_at_its_extreme_sizes_with_nothing_overlapping(name, tmp_path):
    def state(report):
        return new_state(new_workspace(print, report))

    kind, setter = (
        kind_called(name),
        Setter(state, Program(state, []), tmp_path, 0, False, nullcontext),
    )
    for size in kind.sizes[0], kind.sizes[-1]:
        asked = next(setter.random_variants(kind, size, 0)).question.asked
        for picture in (block for block in asked if isinstance(block, Picture)):
            _, nodes, routes, labels = Figure(picture.scene).placement
            areas = [*nodes.values(), *labels.values()]
            assert not any(a.overlaps(b) for a, b in combinations(areas, 2))
            for edge, route in routes.items():
                own = edge, edge.source, edge.target
                others = [area for part, area in (nodes | labels).items() if part not in own]
                assert not any(area.is_crossed_by(route) for area in others)
