"""Work past a limit is refused, with the figure that the manual gives."""

import re
from pathlib import Path

import pytest
from sweeps import slow
from transcripts import Screen

from cilog.limits import memory_limit

MANUAL = "".join(p.read_text("utf-8") for p in (Path(__file__).parents[2] / "docs").glob("*.md"))
COUNTER = "tell to_move(_, max). tell move(N, up, M) <- M is N+1. tell terminal(done, 0)."
NESTED = "tell is_goal(b). tell neighbors(a, [b]) <- search(depth_first, a, _)."


def stated(row):
    """Return the figure in a row of the manual's table of limits."""
    return re.search(rf"\| [^|\n]*{re.escape(row)}[^|]*\| ([\d,]+)", MANUAL)[1]


def number(row):
    return int(stated(row).replace(",", ""))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("row", "typed"),
    [
        ("An integer, written or worked out", "ask X is 9**9**9."),
        ("An integer, written or worked out", f"ask X = {'9' * 1_000_001}."),
        slow("Solutions of one `findall`", "ask findall(x, between(1, 1000000000, _), _)."),
        ("Items that one builtin makes", "ask length(L, 1000000000)."),
        ("The height of a proof", "tell up(N) <- M is N+1 & up(M). ask up(0)."),
        ("Native algorithms that call each other", f"{NESTED} bound none. ask neighbors(a, _)."),
        slow("A line of play", f"{COUNTER} ask game_value(minimax, 0, [], _)."),
    ],
    ids=lambda text: text[:30],
)
def test_a_query_past_a_limit_names_it(row, typed):
    assert re.search(rf"\b({stated(row)}|{number(row)})\b", Screen().type(typed))


@pytest.mark.parametrize(
    ("row", "typed"),
    [
        ("A program's file", "load 'large.cil'."),
        ("A saved endgame table", "read_endgame 'large.cil'."),
    ],
)
def test_a_large_file_is_refused(row, typed):
    screen = Screen()
    screen.type("load hexapawn.", "endgame.", "save_endgame 'large.cil'.")
    with Path("large.cil").open("ab") as file:
        file.truncate(number(row) * 10**6 + 1)
    assert f"{stated(row)} MB" in screen.type(typed)


def test_files_that_load_each_other():
    limit = number("Files that load each other")
    for n in range(limit + 2):
        Path(f"f{n}.cil").write_text(f"load f{n + 1}.")
    assert re.search(rf"\b{limit}\b", Screen().type("load f0."))


@pytest.mark.thorough
def test_files_in_one_load():
    Path("part.cil").touch()
    Path("all.cil").write_text("load part.\n" * (number("Files in one load") + 1))
    assert stated("Files in one load") in Screen().type("load all.")


def test_syntax_errors_in_a_file():
    limit = number("Syntax errors reported")
    Path("bad.cil").write_text("p(a b).\n" * (limit + 50))
    reported = set(re.findall(r"bad\.cil:(\d+):", Screen().type("load bad.")))
    assert limit <= len(reported) <= limit + 1  # the last may say that there are more


def test_memory():
    assert memory_limit() <= number("Memory") * 2**30
