import csv

import pytest
from sweeps import slow
from transcripts import Screen

from cilog.pictures.text import csv_line


def table(*lines):
    screen = Screen()
    screen.type(*lines[:-1])
    return list(csv.DictReader(screen.type(lines[-1]).splitlines()))


def test_the_lectures_boards_take_their_known_numbers_of_moves():
    rows = table("load eight_puzzle.", "compare [ida_star], _, [format(csv), time(60)].")
    assert [(row["start"], row["arcs"]) for row in rows] == [
        ("easy", "5"),
        ("medium", "9"),
        ("hard", "30"),
    ]


def test_giving_up_is_told_apart_from_finding_no_path():
    command = "compare [breadth_first], [e, a, c], [format(csv), max_expanded(7)]."
    rows = table("load psearch.", command)
    assert [(row["result"], row["expanded"]) for row in rows[:2]] == [
        ("found", "1"),
        ("gave up", "7"),
    ]
    assert rows[2]["result"] == "no path"


def test_every_strategy_is_compared_by_default():
    costs = {r["method"]: r["cost"] for r in table("load romania.", "compare _, _, format(csv).")}
    assert len(costs) == 8
    assert (costs["astar"], costs["breadth_first"]) == ("418", "450")


def test_text_stays_text_in_a_spreadsheet():
    assert next(csv.reader([csv_line(["=1+1", -2, 'a,"b'])])) == ["'=1+1", "-2", 'a,"b']


def test_game_methods_agree_and_pruning_saves_nodes():
    rows = table("load hexapawn.", "compare _, [opening], format(csv).")
    nodes = {row["method"]: int(row["nodes"]) for row in rows}
    assert {row["value"] for row in rows[:4]} == {"10"}
    assert nodes["minimax"] > nodes["alphabeta"] >= nodes["alphabeta+table"]


def test_a_game_with_no_named_starts_begins_at_its_initial_state():
    rules = "initial(s)", "to_move(s, max)", "move(s, go, t)", "terminal(t, 2)"
    [row] = table(*(f"tell {rule}." for rule in rules), "compare minimax, _, format(csv).")
    assert (row["start"], row["move"], row["value"], row["nodes"]) == ("initial", "go", "2", "2")


@pytest.mark.parametrize(
    ("game", "start", "method"),
    [
        ("bear_off", "one_each", "expectiminimax"),
        ("battleship", "one_hit", "weighted_minimax"),
        slow("othello", "opening", "minimax+depth(4)"),
    ],
)
def test_the_default_methods_suit_the_game(game, start, method):
    rows = table(f"load {game}.", f"compare _, {start}, [format(csv), time(60)].")
    assert rows[0]["method"] == method
    assert {row["result"] for row in rows} == {"done"}
