"""`play`, driven as a user would drive it."""

import re

import pytest
from transcripts import TOP_PROMPT, Kind, Screen

from cilog.subjects.games.match import LoadedGame, Opponent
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
    [("tictactoe", Player.MIN, 0), ("tictactoe", Player.MAX, 0), ("hexapawn", Player.MAX, 10)],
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


@pytest.mark.parametrize(("value", "move"), [(1, "now"), (-1, "later")])
@pytest.mark.parametrize("order", [1, -1])
def test_it_wins_quickly_and_loses_slowly(game, value, move, order):
    moves = " ".join(["move(s, now, end).", "move(s, later, t)."][::order])
    screen = game(f"to_move(_, max). {moves} move(t, on, end). terminal(end, {value}).")
    assert f"I play {move}." in screen.type("play min.")


@pytest.mark.parametrize("side", ["second", "black", "max"])
def test_a_side_has_several_names(side):
    assert "You are black, and I am white.\nI play" in Screen().type(f"play hexapawn, {side}.")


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


def test_a_number_is_the_move_itself_where_moves_are_numbers():
    screen = Screen()
    screen.type("play tictactoe.", "5")
    assert "is not a legal move" in screen.type("5")
    assert screen.type("9").splitlines()[3].endswith("x")


@pytest.mark.parametrize("move", ["clear", "stop", "quit", "load", "show(x)"])
def test_a_move_may_be_a_command_word(game, move):
    screen = game(f"to_move(s, max). move(s, other, b). move(s, {move}, a). terminal(a, 1).")
    assert "You win" in screen.type("play.", f"{move}.")


def test_passes_and_repeated_turns(game):
    screen = game(
        "to_move(s, max). to_move(t, max). to_move(u, min). to_move(v, max). to_move(w, min). "
        "move(s, a, t). move(t, b, u). move(u, c, v). move(v, pass, w). move(w, d, end). "
        "terminal(end, 0)."
    )
    shown = screen.type("play.", "a", "b")
    assert shown.endswith("I play c.\nYou must pass.\nI play d.\n  end\nThe game is a draw.\n")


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
        patch.setattr("cilog.subjects.games.match.EFFORT", 1000)
        screen.type("play.")
        first = screen.type("1")
        screen.type("undo")
        assert screen.type("1") == first


@pytest.mark.parametrize("estimate", ["", "evaluate(_, 0)."])
def test_a_game_too_big_to_solve_is_still_played(game, monkeypatch, estimate):
    monkeypatch.setattr("cilog.subjects.games.match.EFFORT", 3000)
    screen = game(
        "to_move(s, max). to_move(n(_, P), P). move(s, go, n(40, min)). "
        "move(n(N, P), take(K), n(M, Q)) <- between(1, 3, K) & M is N - K & M >= 0 & "
        "(P = max -> Q = min ; Q = max). terminal(n(0, max), -1). terminal(n(0, min), 1). "
        + estimate
    )
    screen.type("play.")
    assert " win. " in play_out(screen)


def test_the_book_is_followed():
    screen = Screen()
    screen.type("load tictactoe.", "tell book_move(S, 8) <- initial(S).")
    assert "I play 8." in screen.type("play second.")


def test_the_endgame_table_mates():
    screen = Screen()
    screen.type("load king_rook.", "replace size(4).", "play black.")
    assert "I win" in play_out(screen)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("play.", "no game is loaded"),
        ("play whist.", "hidden information"),
        ("play hexapwn.", "Did you mean 'hexapawn'"),
        ("play hexapawn, red.", "there is no side red"),
    ],
)
def test_what_cannot_be_played_is_refused(command, words):
    screen = Screen()
    screen.type(command)
    assert words in screen.said(Kind.ERROR)[0]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("move(t, a, end).", "s has no moves"),
        ("move(s, pass, s).", "no choice for 1,000 moves"),
        ("move(S, M, N) <- move(S, M, N).", "depth bound"),
    ],
)
def test_faulty_rules_end_the_game_with_a_reason(game, rules, words):
    screen = game(f"to_move(_, max). terminal(end, 0). {rules}")
    screen.type("play.")
    assert words in screen.said(Kind.ERROR)[0]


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


@pytest.mark.parametrize("labels", ["[1, 2], [a, b, c]", "[1, 2, 3], [a]", "x, y", "_, _"])
def test_labels_that_do_not_fit_are_left_out(labels):
    shown = Screen().type("load hexapawn.", f"replace board_labels({labels}).", "play.")
    assert "black.\n  W W W\n  . . .\n  B B B\n" in shown
