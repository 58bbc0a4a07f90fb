"""Opening books: consulting facts, and building them by search."""

from pathlib import Path

import pytest
from transcripts import Screen

from cilog.errors import LimitError
from cilog.subjects.games.endgame import opening_positions
from cilog.subjects.games.problem import Game, Player

GAME = """
initial(s). to_move(s, max). to_move(a, min). to_move(b, min).
move(s, left, a). move(s, right, b).
move(a, left, 1). move(a, right, 5). move(b, left, 4). move(b, right, 3).
terminal(N, N) <- number(N).
"""
BOOK = "book_move(s, right).\nbook_move(a, left).\nbook_move(b, right).\n"


@pytest.fixture
def screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.cil").write_text(GAME, "utf-8")
    screen = Screen()
    assert screen.session.load("game")
    return screen


def test_a_saved_book_loads_and_replaces_no_file(screen):
    assert "3 positions" in screen.type("save_book 'opening.cil', 2.")
    assert Path("opening.cil").read_text("utf-8").endswith(BOOK)
    assert "book_move(b, right)" in screen.type("load opening.", "ask book_move(b, M).")
    assert "exists already" in screen.type("save_book 'game.cil', 2.")
    assert Path("game.cil").read_text("utf-8") == GAME


def test_chance_has_no_book_move_and_a_position_comes_once():
    game = Game(
        lambda n: Player.CHANCE if n == 0 else Player.MAX,
        lambda n: [("back", 0), ("on", n + 1)],
        lambda n: None,
        outcomes=lambda n: [(0.5, 1), (0.5, 2)],
    )
    assert opening_positions(game, 0, 3) == [1, 2, 3]
    with pytest.raises(LimitError, match="opening book"):
        opening_positions(game, 0, 100, limit=10)
