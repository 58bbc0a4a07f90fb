"""Files that the first release wrote still open whole, and its reports keep their form.

The table, the book, the reports and the JSON here are that release's bytes: never rewrite them.
"""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from transcripts import Kind, Screen

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    for path in [*HERE.glob("*.cil"), HERE / "nim.table"]:
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)


def test_an_endgame_table_is_read_and_not_built_again():
    rows = json.loads(Path("nim.table").read_text().splitlines()[-1])["rows"]
    screen = Screen()
    screen.type("load nim.", "read_endgame 'nim.table'.")
    assert len(rows) == 14 and not screen.said(Kind.ERROR)
    for (_, counters, player), _, value, plies in rows:
        assert not screen.progress(f"ask endgame_value(nim({counters}, {player}), V, P).")
        assert screen.said(Kind.ANSWER)[-1].endswith(f", {value}, {plies}).")


@pytest.mark.parametrize(("state", "taken"), [("7, max", 1), ("6, min", 1), ("5, min", 2)])
def test_an_opening_book_is_played_from(command, state, taken):
    query = f"best_move(alphabeta, nim({state}), [{{}}nodes(N)], take(K), _)"
    with_book, without = (
        json.loads(command("nim", "book.cil", "--json", "--ask", query.format(option))[1])
        for option in ("book, ", "")
    )
    found, searched = (document["answers"][0]["values"] for document in (with_book, without))
    assert found["K"] == str(taken)
    assert int(found["N"]) < int(searched["N"])


def test_a_checks_file_gives_the_same_reports():
    def marks(path):
        return list(csv.reader(path.read_text("utf-8-sig").splitlines()))

    def outline(path):
        """Leave out times and the words of a failure, which may improve."""
        return [
            (part.tag, {k: k in ("time", "message") or v for k, v in part.attrib.items()})
            for part in ElementTree.parse(path).iter()
        ]

    arguments = ["test", "checks.cil", "ann.cil", "bob.cil"]
    arguments += ["--csv", "report.csv", "--junit", "report.xml"]
    run = subprocess.run([sys.executable, "-m", "cilog", *arguments], capture_output=True)
    assert run.returncode == 1, run.stderr
    assert marks(Path("report.csv")) == marks(HERE / "report.csv")
    assert outline(Path("report.xml")) == outline(HERE / "report.xml")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("answers.json", ["nim", "--all", "--ask"]),
        ("prediction.json", ["sprinkler", "--observe", "wet_grass", "--predict"]),
    ],
)
def test_json_keeps_every_field(command, name, flags):
    def read(text):
        return json.loads(text, parse_float=lambda number: round(float(number), 12))

    released = read((HERE / name).read_text("utf-8"))
    assert read(command(*flags, released["query"], "--json")[1]) == released
