"""`show` for constraints, checked against the lecture's figures and the solver's own results."""

import re

import pytest
from scenes import looks_after
from transcripts import Kind, Screen

from cilog.pictures.scene import Mark, Style
from cilog.subjects.csp.network_view import possibilities_text, values_text

SLIDES = "[sa=blue, q=red]"
LEVELS = ("none", "forward_checking", "arc_consistency")


def screen_with(*lines):
    screen = Screen()
    screen.type(*lines)
    assert not screen.said(Kind.ERROR)
    return screen


@pytest.mark.parametrize(
    "query", [f"propagate(arc_consistency, {SLIDES}, D)", f"solve_csp([given({SLIDES})], S)"]
)
def test_the_lectures_possibilities(query):
    shown = screen_with("load australia.").type(f"show {query}.")
    assert re.findall(r"possibilities: (.*)", shown)[:6] == ["2,187", "729", "96", "48", "12", "3"]
    assert re.search(r"wa +red +removed green by different\(wa, nt\)", shown)


@pytest.mark.parametrize("level", LEVELS)
def test_each_value_tried_is_shown_and_taken_back(level):
    screen = screen_with("load queens.", "replace size(4).")
    shown = screen.type(f"show solve_csp([inference({level}), nodes(N)], S).", "more.")
    assert shown.count("choose ") == int(re.findall(r"nodes\((\d+)\)", shown)[-1])
    shown += screen.type("more.")
    assert shown.count("choose ") == shown.count("backtrack: ")
    assert shown.count("start: ") == 1 and shown.count("solved") == 2
    assert ("dead end" if level == "none" else "wipe-out") in shown


def test_ties_are_told():
    screen = screen_with(
        "tell domain(a, [1, 2]).", "tell domain(b, [1, 2]).", "tell constraint([a, b], different)."
    )
    shown = screen.type("show solve_csp([values(least_constraining)], S).")
    assert "a ties with b, and is declared first" in shown
    assert "1 ties with 2, and is listed first" in shown
    assert "tie" not in screen.type("show solve_csp([select(in_order)], S).").replace("ities", "")


def test_local_search_that_gives_up_shows_its_moves():
    screen = screen_with("load queens.", "replace size(3).")
    shown = screen.type("show solve_csp([method(min_conflicts), max_steps(4)], S).")
    assert len(re.findall(r"^(move|keep) q", shown, re.MULTILINE)) == 4
    assert shown.index("try 1") < shown.index("gave up")


def test_a_large_problem_stays_legible():
    lines = screen_with("load sudoku.", "replace puzzle(hard).").type("show solve_csp([], S).")
    steps = lines[: lines.index("Answer")].splitlines()
    assert max(map(len, steps)) < 130 and len(steps) < 2_500


def test_the_network_of_australia():
    screen = screen_with("load australia.")
    (scene,) = screen.scenes(f"propagate(arc_consistency, {SLIDES}, D)")
    assert not scene.is_tree and len(scene.edges) == 9
    assert all(node.at for node in scene.nodes)
    domains = ["red", "green", "red", "green", "red", "blue", "red, green, blue"]
    assert [scene.style(node).label for node in scene.nodes] == domains
    assert [scene.style(row[1]).label for row in scene.tables[0].rows] == [*domains, "3"]


def test_backtracking_restores_the_picture():
    screen = screen_with("load queens.", "replace size(3).")
    (scene,) = screen.scenes("solve_csp([inference(forward_checking)], S)")
    assert looks_after(scene, len(scene.steps)) == looks_after(scene, 1)
    assert Style(Mark.PRUNED, "(empty)") in [c for s in scene.steps for c in s.changes.values()]


def test_a_constraint_on_many_variables_is_a_node():
    (scene,) = screen_with("load sudoku.").scenes("propagate(none, [], D)")
    assert [node.role for node in scene.nodes] == ["variable"] * 81 + ["constraint"] * 27
    assert len(scene.edges) == 27 * 9


@pytest.mark.parametrize(
    "inner", ["propagate(forward_checking, [sa=red], _)", "once(solve_csp([given([t=blue])], _))"]
)
def test_a_run_between_the_answers_of_another(inner):
    screen = screen_with("load australia.")
    (alone,) = screen.scenes("solve_csp([], [wa=red|_])")
    first, *others = screen.scenes(f"solve_csp([], S) & {inner} & S = [wa=red|_]")
    assert len(others) == 1  # those that were backtracked over are left out
    assert [step.lines for step in first.steps] == [step.lines for step in alone.steps]


def test_an_inner_run_that_makes_the_same_choices_keeps_only_its_own():
    screen = screen_with("load queens.", "replace size(4).")
    (whole,) = screen.scenes("solve_csp([], [])")
    (first,) = screen.scenes("solve_csp([], _)")
    scenes = screen.scenes("solve_csp([], S) & once(solve_csp([], _)) & S = []")
    assert [[step.lines for step in scene.steps] for scene in scenes] == [
        [step.lines for step in scene.steps] for scene in (whole, first, first)
    ]


def test_long_domains_and_large_counts():
    assert values_text([1, 2, 3, 4, "a", 6, 7]) == "1..4, a, 6, 7"
    shown = values_text(list(range(0, 200, 2)))
    assert shown.count(",") + int(re.search(r"(\d+) more", shown)[1]) == 100
    assert possibilities_text([100] * 5_000) == "about 1.0 x 10^10000"
    assert possibilities_text([100] * 50 + [0]) == "0"
