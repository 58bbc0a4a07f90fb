"""TikZ, blank pictures, and the steps as tables and as data."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from transcripts import Screen

from cilog.frontends.exam import main as exam

ASTAR = "romania", "--ask", "search(astar, arad, P)"
TREE = "best_move(alphabeta, max(a, [min(b, [3, 5]), min(c, [2, max(d, [9, 1])])]), [], M, V)"
NAMES = ["a_b & $c", "%#\\input{x}", "[y]|<z>--~^", "é ß λ 中"]
AWKWARD = (
    "is_goal({3}). start(one, {0}). neighbors({0}, [{1}]). neighbors({1}, [{2}, {3}]).".format(
        *("'" + name.replace("\\", "\\\\") + "'" for name in NAMES)
    )
)


def words(name):
    """Return the text of each of a TikZ picture's nodes."""
    return re.findall(r"\\node\[.* \{(?:\\bfseries )?(.*)\};", Path(name).read_text("utf-8"))


def test_a_picture_can_be_at_a_step(command):
    command(*ASTAR, "--tikz", "2.tex", "--step", "2")
    assert "f=413" in words("2.tex") and "f=417" not in words("2.tex")
    status, _, errors = command(*ASTAR, "--tikz", "7.tex", "--step", "7")
    assert status == 2 and "The last step is 6." in errors and not Path("7.tex").exists()


def test_a_blank_graph_has_the_heuristic_that_was_used_and_no_working(command):
    program = "neighbors(s, [g, t]). is_goal(g). cost(s, _, 4). h(_, 0). far(s, 3). far(t, 7)."
    query = "search(astar, s, [heuristic(far)], P)"
    command("--ask", query, "--tikz", "b.tex", "--blank", program=program)
    shown = ["4", "4", "Start: s. Goal: g.", "g", "h=0", "h=3", "h=7", "s", "t"]
    assert sorted(words("b.tex")) == shown


def test_a_blank_game_tree_is_whole_and_hides_its_cuts(command):
    command("game_tree", "--ask", TREE, "--tikz", "b.tex", "--blank")
    assert {*words("b.tex")} == {*"abcd12359", "max", "min"}
    assert "dash" not in Path("b.tex").read_text("utf-8")


def test_draw_takes_the_same_choices(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen = Screen()
    screen.type("load game_tree.", f"show {TREE}.", "ok.")
    screen.type("draw 'a.tex', step(3).", "draw 'b.tex', blank.", "draw 't.tex', table.")
    assert "b" in words("a.tex") and "d" in words("b.tex")
    assert "cut & c" in Path("t.tex").read_text("utf-8")
    assert "only an .svg or a .tex" in screen.type("draw 'a.html', blank.")
    assert "clauses have changed" in screen.type("tell other.", "draw 'b.tex', blank.")


def test_steps_come_as_data(command):
    steps = json.loads(command(*ASTAR, "--show", "--json")[1])["step_data"]
    assert steps[1]["selected"] == {"path": ["arad", "sibiu"], "g": 140, "h": 253, "f": 393}
    assert [path["f"] for path in steps[1]["frontier"]] == [413, 415, 447, 449, 671]
    printed = command("game_tree", "--ask", TREE, "--show", "--json")[1]
    steps = json.loads(printed, parse_constant=pytest.fail)["step_data"]
    assert [step["value"] for step in steps if step["action"] == "leaf"] == [3, 5, 2]


def test_a_trace_comes_as_a_table(command):
    program = "domain(x, [1, 2]). domain(y, [1, 2]). constraint([x, y], <)."
    command("--ask", "propagate(arc_consistency, [], D)", "--table", "t.md", program=program)
    rows = [re.split(r" *\| *", line)[1:-1] for line in Path("t.md").read_text().splitlines()]
    assert rows[0] == ["step", "action", "domains", "arc", "removed", "queue"]
    assert rows[4] == ["3", "revise", "x {1}", "x->y", "2", "y->x"]


def printed(name):
    """Compile a file, and return the PDF's text less its spaces."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("pdflatex and pdftotext are not installed")
    options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    done = subprocess.run(["pdflatex", *options, name], capture_output=True, timeout=300)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0 and "Overfull" not in log, log
    text = subprocess.check_output(["pdftotext", "-raw", f"{Path(name).stem}.pdf", "-"])
    return "".join(text.decode().split())


def assert_names_are_text(text):
    for name in [*NAMES[:3], "[U+4E2D]"]:
        assert name.replace("\\", "\\\\").replace(" ", "") in text


@pytest.mark.thorough
def test_pictures_and_tables_compile_alone_and_in_a_document(command):
    query = "start(_, S) & search(breadth_first, S, P)"
    command("--ask", query, "--tikz", "names.tex", "--table", "steps.tex", program=AWKWARD)
    assert_names_are_text(printed("names.tex"))
    command("sudoku", "--ask", "solve_csp([], S)", "--tikz", "grid.tex", "--blank")
    command("hexapawn", "--ask", "initial(S) & game_value(minimax, S, [], V)", "--tikz", "wide.tex")
    command("romania", "--ask", "search(ida_star, arad, P)", "--table", "long.tex")
    Path("compared.tex").write_text(command("romania", "--compare", "_, _, [format(latex)]")[1])
    parts = ["names", "steps", "grid", "wide", "long", "compared"]
    body = "".join(f"\\begin{{flushleft}}\\input{{{part}}}\\end{{flushleft}}\n" for part in parts)
    preamble = "\\documentclass{article}\\usepackage{tikz,longtable}"
    Path("paper.tex").write_text(f"{preamble}\\begin{{document}}{body}\\end{{document}}")
    assert "branch" in printed("paper.tex")


@pytest.mark.thorough
def test_an_exam_compiles(command):
    Path("graph.cil").write_text(AWKWARD, "utf-8")
    kinds = "depth_first,alphabeta,expectiminimax,arc_consistency,backtracking,unification"
    assert exam([kinds, "--format", "latex", "--out", "own", "graph.cil"]) == 0
    assert exam(["ida_star,sld,consequences", "--format", "latex", "--out", "random"]) == 0
    for name in "question.tex", "key.tex":
        assert_names_are_text(printed(f"own/1/{name}"))
        assert "Question3:Bottom-upproof" in printed(f"random/1/{name}")
