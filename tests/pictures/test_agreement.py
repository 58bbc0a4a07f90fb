"""The last step of a picture agrees with the query's answer, however long the run."""

import pytest
from sweeps import slow
from transcripts import Screen

from cilog.pictures.scene import Mark


def last_step(program, query, *commands):
    screen = Screen()
    screen.type(f"load {program}.", *commands)
    scene = screen.scenes(query)[-1]
    return scene, scene.verdict.removesuffix(").")


@pytest.mark.parametrize(
    ("program", "start"),
    [("romania", "S = arad"), ("grid", "start(far, S)"), slow("eight_puzzle", "start(hard, S)")],
)
def test_the_path_marked_is_the_answer(program, start):
    scene, answer = last_step(program, f"{start} & search(astar, S, P)")
    assert answer.endswith(f"[{', '.join(node.label for node in scene.line)}]")
    assert {n for n in scene.nodes if scene.style(n).mark is Mark.CHOSEN} == set(scene.line)


@pytest.mark.parametrize("program", ["game_tree", "hexapawn", "tictactoe"])
def test_the_best_line_starts_with_the_move_and_has_the_value(program):
    scene, answer = last_step(program, "initial(S) & best_move(alphabeta, S, [], M, V)")
    [move] = [edge.label for edge in scene.edges if edge.target is scene.line[1]]
    assert answer.endswith(f"{move}, {scene.style(scene.line[0]).label}")


@pytest.mark.parametrize(
    "program", ["australia", "queens", "send_more_money", "sudoku", "timetable", "zebra"]
)
def test_the_domains_left_are_the_solution(program):
    commands = ["replace puzzle(hard)."] * (program == "sudoku")
    scene, answer = last_step(program, "solve_csp([], S)", *commands)
    pairs = (f"{n.label}={scene.style(n).label}" for n in scene.nodes if n.role == "variable")
    assert answer.endswith(f"[{', '.join(pairs)}]")


@pytest.mark.parametrize(
    "query", ["backtracking(M)", slow("arc_consistency(M)"), "arc_consistent([sa=blue, q=red], D)"]
)
def test_a_solver_in_clauses_ends_in_its_own_answer(query):
    scene, answer = last_step("australia", query, "load backtracking.", "load arc_consistency.")
    form = "{}=[{}]" if query.endswith("D)") else "{}={}"
    pairs = (form.format(node.label, scene.style(node).label) for node in scene.nodes)
    assert answer.endswith(f"[{', '.join(pairs)}]")
    assert len(scene.steps) > 6
