"""The `draw` command, and the options that write pictures."""

import json
from pathlib import Path

import pytest
from commands import run_cilog
from transcripts import Screen

ASK = "psearch", "--ask", "psearch([[a]], X)"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name):
    return Path(name).read_text("utf-8")


def test_the_options_write_files_and_print_only_the_answer():
    done = run_cilog(*ASK, "--svg", "a.svg", "--html", "a.html", "--dot", "a.dot")
    assert (done.returncode, done.stdout) == (0, "Answer: psearch([[a]], [j, e, b, a]).\n")
    assert [read(f"a.{end}")[:4] for end in ("svg", "html", "dot")] == ["<svg", "<!do", "digr"]


def test_json_stays_as_it_is():
    assert "steps" not in json.loads(run_cilog(*ASK, "--json", "--svg", "a.svg").stdout)
    assert json.loads(run_cilog(*ASK, "--json", "--svg", "no/a.svg").stdout)["ending"] == "error"


@pytest.mark.parametrize(
    ("beside", "title"),
    [
        ("load dfs", "depth-first search by psearch"),
        ("search(depth_first, a, P)", "depth_first from a"),
    ],
)
def test_a_second_run_stands_beside_the_first(beside, title):
    assert run_cilog(*ASK, "--beside", beside, "--svg", "a.svg").returncode == 0
    assert title in read("a.svg")
    assert read("a.svg").count("<title>a</title>") == 2


@pytest.mark.parametrize("name", ["missing/a.svg", ".", "mine.cil", "g.tex", "g.html"])
def test_a_file_that_cannot_be_written_is_found_before_the_run(name):
    Path("mine.cil").write_text("p.")
    done = run_cilog("--ask", "write(ran)", "--svg", name)
    assert (done.returncode, done.stdout, read("mine.cil")) == (2, "", "p.")
    assert name in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("beside", ["load missing", "p("])
def test_half_a_comparison_is_not_written(beside):
    assert run_cilog(*ASK, "--beside", beside, "--svg", "a.svg").returncode == 2
    assert not Path("a.svg").exists()


def test_no_answer_and_no_search_leave_no_file():
    done = run_cilog("--ask", "1 = 2", "--svg", "a.svg")
    assert (done.returncode, Path("a.svg").exists()) == (1, False)
    assert "nothing to draw" in done.stderr


def test_a_run_that_is_stopped_is_still_drawn():
    query = "search(depth_first, arad, [prune(none), max_expanded(5)], P)"
    assert run_cilog("romania", "--ask", query, "--svg", "a.svg").returncode == 3
    assert "sibiu" in read("a.svg")


def test_draw_keeps_the_last_proof_and_outlasts_a_load():
    screen = Screen()
    screen.type("tell p(1).", "tell p(2).", "show p(X).", "more.", "more.", "load psearch.")
    assert screen.type("draw 'p.svg'.") == "Wrote p.svg.\n"
    assert "the proof of p(2)" in read("p.svg")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("draw 'a.png'.", "ends in .html, .svg, .tex or .dot"),
        ("draw 'a.svg', 2.", "only 1 of the 2 runs has been shown"),
        ("draw 'a.svg', two.", "a number of runs"),
        ("draw 'no/a.svg'.", "its folder does not exist"),
        ("draw X.", "not a file name"),
    ],
)
def test_draw_explains_what_it_refuses(typed, said):
    screen = Screen()
    assert "nothing has been shown" in screen.type("draw 'a.svg'.")
    screen.type("show true.")
    assert said in screen.type(typed)
    assert not list(Path().iterdir())
