"""On every bundled program, the last step of the page agrees with the answer that is printed."""

import json
import re
from pathlib import Path

import pytest
from pages import Page
from sweeps import slow
from transcripts import PROGRAMS, Screen


def items(text):
    """Split a printed list into its items."""
    found, depth = [""], 0
    for character in text[1:-1]:
        depth += (character in "([") - (character in ")]")
        found[-1] += character
        if character == "," and not depth:
            found[-1:] = [found[-1][:-1], ""]
    return [item.strip() for item in found]


def path(last, values):
    assert sorted(last.names("chosen")) == sorted(items(values["Path"]))


def plan(last, values):
    assert len(last.marked("chosen")) == len(items(values["Plan"])) + 1


def move(last, values):
    value = f"{float(values['Value']):.6g}"
    assert last.marked("chosen")[0].words[-1] == value
    line = re.fullmatch(r"best (?:line|move): (.*)  value (\S+)", last.text)
    moves = items(f"[{line[1]}]")
    assert (moves[0], line[2]) == (values["Move"], value)
    drawn = [words for mark, words in last.labels if mark == "chosen" and words[:2] != "p="]
    assert drawn == moves or {*drawn} == {*moves[:1]}  # each deal has the one move


def value(last, values):
    assert last.marked("chosen")[0].words[-1] == f"{float(values['Value']):.6g}"


def domains(last, values):
    pairs = dict(item.split("=") for item in items(values["Domains"]))
    for name, left in pairs.items():
        node = last.node(name)
        if node.words == ["Q"]:
            assert int(node.places[0] * len(pairs)) + 1 == int(left)
        else:
            words = " ".join(word for word in node.words if word != name)
            assert re.findall(r"\w+", words) == re.findall(r"\w+", left)


def digits(last, values):
    places = sorted(last.nodes, key=lambda node: [*map(int, re.findall(r"\d+", node.name))])
    assert [node.words[-1] for node in places] == re.findall(r"\d+", values["Digits"])


def letters(last, values):
    numbers = ["".join(last.node(c).words[-1] for c in word) for word in ("SEND", "MORE", "MONEY")]
    assert "".join(numbers) == "".join(re.findall(r"\d", values["Sum"]))


def proof(last, values):
    answer = last.verdict.splitlines()[0].removeprefix("Answer: ")
    answer, root = (re.sub(r"\b[A-Z_]\w*", "_", text) for text in (answer, last.nodes[0].name))
    assert answer.startswith(root.removesuffix("..."))
    assert {node.mark for node in last.nodes} == {"done"}


ROUTE = "psearch([[arad]], Path)"
SOLVE = "solve_csp([], Domains)"
BEST = "initial(S) & best_move(alphabeta, S, [], Move, Value)"
SHALLOW = BEST.replace("[]", "[depth(3)]")

# By program: the others to load, a query, and how the picture must show its answer.
RUNS = {
    "n_queens": ("", "queens(6, Digits)", digits),
    "send_more": ("", "puzzle(Sum)", letters),
    "sudoku_grid": ("", "solve(hard, Digits)", digits),
    "arc_consistency": ("australia", "arc_consistent([sa=blue, q=red], Domains)", domains),
    "australia": ("", SOLVE, domains),
    "backtracking": ("queens", "backtracking(Domains)", domains),
    "csp_steps": ("", "csp_holds([1, 2, 3]-all_different)", proof),
    "generate_and_test": ("australia", "generate_and_test(Domains)", domains),
    "queens": ("", SOLVE, domains),
    "send_more_money": ("", SOLVE, domains),
    "sudoku": ("", SOLVE, domains),
    "timetable": ("", SOLVE, domains),
    "zebra": ("", SOLVE, domains),
    "alphabeta": ("hexapawn", "initial(S) & alphabeta(S, inf, Move, Value)", move),
    "battleship": ("", "start(one_hit, S) & best_move(weighted_minimax, S, [], Move, Value)", move),
    "bear_off": ("", "initial(S) & game_value(expectiminimax, S, [], Value)", value),
    "expectiminimax": ("game_tree", "start(gamble, S) & expectiminimax(S, inf, Move, Value)", move),
    "game_steps": ("", "game_best(min, [3-left, 2-right], Move, Value)", proof),
    "game_tree": ("", BEST, move),
    "hexapawn": ("", BEST, move),
    "king_rook": ("", SHALLOW, move),
    "minimax": ("game_tree", "initial(S) & minimax(S, inf, Move, Value)", move),
    "othello": ("", SHALLOW, move),
    "tictactoe": ("", BEST, move),
    "weighted_minimax": ("battleship", "weighted_minimax(chart([b1], [a1]), inf, M, V)", proof),
    "whist": ("", "start(three_kings, S) & best_move(weighted_minimax, S, [], Move, Value)", move),
    "bicycle": ("", "repairs(Remedy, puncture)", proof),
    "buggy_sort": ("", "sorted([2, 1], List)", proof),
    "doorbell": ("", "false", proof),
    "family": ("", "grandparent(gaia, Who)", proof),
    "list_relations": ("", "reversed([a, b, c], List)", proof),
    "meta_interpreter": ("", "prove(wet(path), Proof)", proof),
    "hidden_markov": ("", "state(2, worn)", proof),
    "sprinkler": ("", "wet_grass", proof),
    "value_iteration": ("", "policy(2, at(3, 1), Action)", proof),
    "coin_change": ("", "change(30, Coins)", proof),
    "english": ("", "meaning([every, cat, sleeps], Formula)", proof),
    "houseplant": ("", "diagnose", proof),
    "proof_trees": ("", "why(connected(attic, cellar))", proof),
    "astar": ("romania", ROUTE, path),
    "beam": ("romania", ROUTE, path),
    "best_first": ("romania", ROUTE, path),
    "bfs": ("", "psearch([[a]], Path)", path),
    "blocks": ("", "plan(breadth_first, sussman, Plan)", plan),
    "cycle_pruning": ("romania dfs", ROUTE, path),
    "delivery": ("", "plan(breadth_first, morning, Plan)", plan),
    "depth_bounded": ("", "psearch([[a]], Path)", path),
    "dfs": ("", "psearch([[a]], Path)", path),
    "eight_puzzle": ("", "start(hard, S) & search(astar, S, Path)", path),
    "grid": ("", "start(far, S) & search(astar, S, Path)", path),
    "hill_climbing": ("romania", ROUTE, path),
    "ida_star": ("romania", "ida_star(arad, Path)", path),
    "iterative_deepening": ("", "iterative_deepening(a, Path)", path),
    "lowest_cost_first": ("romania", ROUTE, path),
    "multiple_path_pruning": ("romania", ROUTE, path),
    "psearch": ("", "psearch([[a]], Path)", path),
    "reopening": ("romania", ROUTE, path),
    "romania": ("", "search(astar, arad, Path)", path),
    "shortcut": ("", "psearch([[a]], Path)", path),
    "strips": ("blocks", "plan(astar, sussman, Plan)", plan),
    "water_jugs": ("", "search(breadth_first, jugs(4, 0), Path)", path),
}
QUICK = {"psearch", "astar", "australia", "arc_consistency", "minimax", "family", "send_more"}

QUEENS = """length(Digits, 14) & Digits ins 1..14 & all_different(Digits) & off_diagonals(Digits) &
    label(Digits)"""

# Runs whose middle is left out.
LONG = [
    ("psearch grid", "psearch([[at(1, 8)]], Path)", path),
    ("iterative_deepening grid", "iterative_deepening(at(1, 4), Path)", path),
    ("multiple_path_pruning eight_puzzle", "start(medium, S) & psearch([[S]], Path)", path),
    ("alphabeta tictactoe", "initial(S) & alphabeta(S, inf, Move, Value)", move),
    ("alphabeta tictactoe", "start(corner, S) & alphabeta(S, inf, Move, Value)", move),
    ("minimax tictactoe", "initial(S) & minimax(S, 4, Move, Value)", move),
    ("expectiminimax bear_off", "initial(S) & expectiminimax(S, inf, _, Value)", value),
    ("tictactoe", "start(corner, S) & best_move(alphabeta, S, [], Move, Value)", move),
    ("tictactoe", "initial(S) & best_move(alphabeta, S, [table, time(60)], Move, Value)", move),
    ("game_tree", "initial(S) & best_move(mcts(21000), S, [], Move, Value)", move),
    ("n_queens", QUEENS, digits),
    ("sudoku", "propagate(arc_consistency, [], Domains)", domains),
    ("queens", "solve_csp([inference(none)], Domains)", domains),
]


def check(command, programs, query, agrees):
    status, out, err = command(
        *programs.split(), "--ask", query, "--json", "--timeout", "60", "--html", "run.html"
    )
    assert status == 0, out + err
    [answer] = json.loads(out)["answers"]
    page = Page(Path("run.html").read_text("utf-8"))
    last = page.at(-1)
    assert last.verdict.startswith(f"Answer: {answer['text']}")
    agrees(last, answer["values"])
    return page


def test_every_program_has_a_run():
    assert RUNS.keys() == PROGRAMS.keys()


@pytest.mark.parametrize("name", [n if n in QUICK else slow(n) for n in RUNS])
def test_the_last_step_shows_the_answer(command, name):
    others, query, agrees = RUNS[name]
    check(command, f"{name} {others}", query, agrees)


@pytest.mark.thorough
@pytest.mark.parametrize(("programs", "query", "agrees"), LONG)
def test_a_long_run_keeps_its_result(command, programs, query, agrees):
    page = check(command, programs, query, agrees)
    assert re.search("left out|Only the first", page.at(1).note)


@pytest.mark.thorough
def test_the_hard_sudoku_ends_solved(command):
    typed = "replace puzzle(hard).", "show solve_csp([], Domains).", "ok.", "draw 'run.html'."
    Screen().type("load sudoku.", *typed)
    last = Page(Path("run.html").read_text("utf-8")).at(-1)
    assert "middle of the run" in last.note
    domains(last, {"Domains": last.verdict.removeprefix("Answer: solve_csp([], ")[:-2]})
