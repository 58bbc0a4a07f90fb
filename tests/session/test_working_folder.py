"""After `cd`, every command that names a file starts from the new folder."""

from pathlib import Path

import pytest
from transcripts import Kind, Screen


@pytest.fixture
def screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("week").mkdir()
    screen = Screen()
    screen.type("cd week.")
    return screen


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.table", ["load hexapawn.", "endgame.", "save_endgame {}.", "read_endgame {}."]),
        ("a.cil", ["load hexapawn.", "save_book {}, 1.", "load {}."]),
        ("a.svg", ["load psearch.", "show psearch([[a]], X).", "draw {}."]),
    ],
)
def test_files_are_written_and_read_there(screen, name, lines):
    Path(name).write_text("another file of that name")
    screen.type(*(line.format(f"'{name}'") for line in lines))
    assert screen.said(Kind.ERROR) == []
    assert Path("week", name).stat().st_size
    assert Path(name).read_text() == "another file of that name"


def test_a_book_there_is_not_replaced(screen):
    Path("week/a.cil").write_text("mine.")
    assert "exists already" in screen.type("load hexapawn.", "save_book 'a.cil', 1.")
    assert Path("week/a.cil").read_text() == "mine."


def test_names_are_completed_from_there(screen):
    Path("zebra_outside.cil").touch()
    Path("week/zebra_inside.cil").touch()
    assert screen.session.completions("load zebra_") == ["zebra_inside"]
