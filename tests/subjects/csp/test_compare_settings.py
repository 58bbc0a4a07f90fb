"""`compare` on constraint problems."""

import csv

from transcripts import Screen


def rows(screen, request):
    return list(csv.DictReader(screen.type(request).splitlines()))


def screen_with(*lines):
    screen = Screen()
    screen.type(*lines)
    return screen


def test_default_settings_have_no_starts():
    table = rows(screen_with("load australia."), "compare _, _, [format(csv)].")
    assert list(table[0]) == ["method", "result", "nodes", "ms"]
    assert [row["result"] for row in table] == ["solved"] * 7


def test_nodes_are_the_solvers_own():
    screen = screen_with("load queens.")
    (row,) = rows(screen, "compare [forward_checking + select(degree)], _, [format(csv)].")
    shown = screen.type(
        "ask solve_csp([inference(forward_checking), select(degree), nodes(N)], S)."
    )
    assert f"nodes({row['nodes']})" in shown


def test_local_search_gives_up_where_backtracking_says_no():
    screen = screen_with("load queens.", "replace size(3).")
    table = rows(screen, "compare [none, min_conflicts + max_steps(5)], _, [format(csv)].")
    assert [row["result"] for row in table] == ["no solution", "gave up"]
    assert table[1]["nodes"] == "5"
