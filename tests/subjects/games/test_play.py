"""`play`, driven as a user would drive it."""

import re

import pytest
from sweeps import slow
from transcripts import TOP_PROMPT, Kind, Screen

from cilog.subjects.games.play import LoadedGame, Opponent
from cilog.subjects.games.problem import Player


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Return a function that loads some rules, which start at s, into a new session."""
    monkeypatch.chdir(tmp_path)

    def loaded(rules):
        (tmp_path / "mine.cil").write_text(f"initial(s). {rules}")
        screen = Screen()
        screen.type("load mine.")
        return screen

    return loaded


def play_out(screen):
    while screen.session.prompt != TOP_PROMPT:
        screen.type("1")
    assert not screen.said(Kind.ERROR)
    return screen.shown()


@pytest.mark.parametrize(
    ("name", "side", "worst"),
    [slow("tictactoe", Player.MIN, 0), ("tictactoe", Player.MAX, 0), ("hexapawn", Player.MAX, 10)],
)
def test_no_way_of_playing_does_better_against_the_computer_than_theory(name, side, worst):
    screen = Screen()
    screen.type(f"load {name}.")
    rules = LoadedGame(screen.session.workspace)
    computer, states, values = Opponent(rules), {rules.initial()}, set()
    while states:
        following = set()
        for state in states:
            if (value := rules.game.terminal(state)) is not None:
                values.add(value if side is Player.MAX else -value)
            elif rules.game.to_move(state) is side:
                following.add(computer.choose(state, rules.moves(state)).next)
            else:
                following |= {move.next for move in rules.moves(state)}
        states = following
    assert min(values) == worst


def test_an_illegal_move_asks_again_and_undo_goes_back():
    screen = Screen()
    opening = screen.type("play hexapawn.")
    for wrong in ("a1-a3.", "0", "4", "X.", "clear.", "p."):
        assert "is not a legal move" in screen.type(wrong)
    assert "no move to take back" in screen.type("undo")
    by_number = screen.type("2")
    assert opening.endswith(screen.type("undo"))
    assert screen.type("b1-b2.") == by_number


def test_a_legal_move_needs_no_period():
    screen = Screen()
    move = re.search(r"1\) (.*?)  2\)", screen.type("play hexapawn."))[1]
    assert not move.isidentifier()
    assert "I play" in screen.type(move)


def test_dice_follow_the_seed_and_a_race_is_never_drawn():
    def race(seed):
        screen = Screen()
        screen.type(f"seed {seed}.", "play bear_off.")
        return play_out(screen)

    games = [race(seed) for seed in range(6)]
    assert games[0] == race(0)
    assert {re.search(r"(You|I) win", shown)[1] for shown in games} == {"You", "I"}


def test_undo_does_not_roll_again():
    screen = Screen()
    screen.type(
        "load bear_off.", "replace initial(race(white, unrolled, [6,6,6,6,6], [6,6,6,6,6]))."
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cilog.subjects.games.play.EFFORT", 1000)
        screen.type("play.")
        first = screen.type("1")
        screen.type("undo")
        assert screen.type("1") == first


@pytest.mark.parametrize("estimate", ["", "evaluate(_, 0)."])
def test_a_game_too_big_to_solve_is_still_played(game, monkeypatch, estimate):
    monkeypatch.setattr("cilog.subjects.games.play.EFFORT", 3000)
    screen = game(
        "to_move(s, max). to_move(n(_, P), P). move(s, go, n(40, min)). "
        "move(n(N, P), take(K), n(M, Q)) <- between(1, 3, K) & M is N - K & M >= 0 & "
        "(P = max -> Q = min ; Q = max). terminal(n(0, max), -1). terminal(n(0, min), 1). "
        + estimate
    )
    screen.type("play.")
    assert " win. " in play_out(screen)


def test_the_endgame_table_mates():
    screen = Screen()
    screen.type("load king_rook.", "replace size(4).", "play black.")
    assert "I win" in play_out(screen)


def squares_by_label(shown):
    """Return the first board in some output, as {column label + row label: square}."""
    columns, *rows = (
        line.split() for line in re.search(r"(?m)^ +a b.*\n( +\d.*\n)+", shown)[0].splitlines()
    )
    return {
        column + label: square
        for label, *row in rows
        for column, square in zip(columns, row, strict=True)
    }


@pytest.mark.parametrize(
    ("setup", "pieces"),
    [
        ("load othello.", {"d4": "W", "e4": "B", "d5": "B", "e5": "W"}),
        (
            "load hexapawn. replace board_size(10, 2).",
            {"a1": "W", "b1": "W", "a10": "B", "b10": "B"},
        ),
        (
            "load king_rook. replace size(4). replace initial(krk(white, a1, b1, c3)).",
            {"a1": "K", "b1": "R", "c3": "k"},
        ),
    ],
)
def test_labels_name_the_squares_as_the_moves_do(setup, pieces):
    squares = squares_by_label(Screen().type(setup, "play."))
    assert {name: square for name, square in squares.items() if square != "."} == pieces
