"""What the driver tells the page about files, proofs, boards and checks."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from cilog.__main__ import main
from cilog.frontends.web.driver import Driver

HOMEWORK = Path(__file__).parents[3] / "docs" / "homework"


class Page:
    def __init__(self):
        self.events = []
        self.driver = Driver(lambda event: self.events.append(json.loads(event)))

    def latest(self, kind, line=""):
        self.driver.send(line)
        return [event for event in self.events if event["type"] == kind][-1]

    def ask(self, *question):
        return json.loads(self.driver.consult(*question))


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Page()


@pytest.mark.parametrize(
    ("name", "wrong", "right"),
    [
        ("a.cil", "p(a)\np(b).", "p(a).\np(b)."),
        ("a.cil", "p('😀', f(a).", "p('😀', f(a))."),
        ("a.cil", "p('a).", "p('a')."),
        ("a.cil", "p(X) <- X <= 1.", "p(X) <- X =< 1."),
        ("a.cil", "p(Item) <- q(Item) & r(Iten).", "p(Item) <- q(Item) & r(Item)."),
        ("a.cil", "p <- q & .", "p <- q ."),
        ("a.cil", "p:-q(a, b),\\+r, % c, d\n  s.", "p<- q(a, b) & ~r & % c, d\n  s."),
        ("a.pl", "p :- q (a).", "p :- q(a)."),
        ("a.pl", "n([_|T], N) :- n(T, M), N = M + 1.", "n([_|T], N) :- n(T, M), N is M + 1."),
    ],
)
def test_a_repair_leaves_no_problem(page, name, wrong, right):
    edit = page.ask("problems", name, wrong)[0]["edit"]
    units = wrong.encode("utf-16-le")
    units = units[: 2 * edit["from"]] + edit["insert"].encode("utf-16-le") + units[2 * edit["to"] :]
    assert units.decode("utf-16-le") == right
    assert page.ask("problems", name, right) == []


def test_proofreading_reads_operators_and_runs_nothing(page):
    Path("ops.pl").write_text(":- op(700, xfx, likes), repeat, fail.")
    text = ":- [ops].\n:- use_module(library(clpfd)).\n:- initialization((repeat, fail)).\n"
    text += "a likes b.\np(X) :- X in 1..2.\nq(Lone).\nr(."
    assert [one["line"] for one in page.ask("problems", "a.pl", text)] == [6, 7]
    assert page.ask("problems", "a.cil", "bound none. p <- p. ask p.") == []
    assert page.events == []


def test_names_and_help_come_from_the_text_the_knowledge_base_and_the_library(page):
    page.driver.send("load psearch.")
    text = "% The next one.\nafter(1, 2)."
    names = {one["name"]: one["isOwn"] for one in page.ask("names", "a.cil", text)}
    assert (names["after"], names["is_goal"], names["msort"]) == (True, True, False)
    assert page.ask("help", "a.cil", text, "after") == f"a.cil:2\n{text}"
    assert "a path that reaches Node" in page.ask("help", "a.cil", text, "is_goal")
    assert page.ask("help", "a.pl", text, "msort").startswith("msort(+")
    assert page.ask("help", "a.cil", text, "nothing") == ""


def test_the_page_is_told_which_text_is_loaded(page):
    def loaded(line):
        files = page.latest("loaded", line)["files"]
        return {one["name"]: (one["standing"], one["text"]) for one in files}

    Path("a.cil").write_text("p(1). q.")
    assert loaded("load a.") == {"a.cil": ("whole", "p(1). q.")}
    Path("a.cil").write_text("p(2")
    assert loaded("load a.") == {"a.cil": ("whole", "p(1). q.")}
    Path("a.cil").write_text("p(2). q.")
    assert loaded("reload.") == {"a.cil": ("whole", "p(2). q.")}
    assert loaded("clear q.")["a.cil"][0] == "partial"
    assert loaded("clear.") == {}
    standings = {name: one[0] for name, one in loaded("load dfs.").items()}
    assert standings == {"dfs.cil": "whole", "psearch.cil": "required"}
    assert loaded("load bfs.")["dfs.cil"][0] == "replaced"


def test_a_proof_s_rows_lead_to_their_clauses(page):
    Path("a.cil").write_text("p <- q & 1 < 2.\n\nq.")
    rows = page.latest("proof", "load a. ask p. proof.")["rows"]
    found = [(row["level"], row["goal"], row.get("line")) for row in rows]
    assert found == [(0, "p", 1), (1, "q", 3), (1, "1<2", None)]


@pytest.mark.parametrize(
    ("game", "squares"),
    [
        ("tictactoe", [[[row, column]] for row in range(3) for column in range(3)]),
        ("hexapawn", [[[1, column], [2, column]] for column in (1, 2, 3)]),
        ("othello", [[[3, 4]], [[4, 3]], [[5, 6]], [[6, 5]]]),
    ],
)
def test_a_move_is_clicked_where_its_piece_leaves_and_lands(page, game, squares):
    moves = page.latest("board", f"play {game}.")["moves"]
    assert sorted(move["squares"] for move in moves) == squares


@pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="the browser's Python has signals")
def test_check_says_what_cilog_test_says(page):
    solution = (HOMEWORK / "solution.cil").read_text()
    Path("mine.cil").write_text(f"{solution}\nterminus(quay).")
    Path("checks.cil").write_text(checks := (HOMEWORK / "checks.cil").read_text())
    command = [sys.executable, "-m", "cilog", "test", "checks.cil", "mine.cil"]
    graded = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    given = {"name": "checks.cil", "files": {"checks.cil": checks}}
    page.driver.check(str(Path("mine.cil").resolve()), json.dumps(given))
    pieces = [piece for event in page.events for piece in event.get("pieces", ())]
    assert "".join(text for _, text in pieces) == graded
    assert "FAILED Termini" in graded


def test_a_site_is_refused_if_its_checks_would_lack_a_file(page, capsys):
    Path("start.cil").write_text("")
    Path("data.cil").write_text("d(1).")
    Path("checks.cil").write_text("load data.\nexercise p/1.\ncheck p(1) => yes.")
    assert main(["playground", "--build", "site", "--exercise", "start.cil", "checks.cil"]) == 2
    assert "there is no file called 'data'" in capsys.readouterr().err
    assert not Path("site").exists()
