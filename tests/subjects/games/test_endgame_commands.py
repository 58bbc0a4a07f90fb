"""How long a table lasts, and saving and reading it."""

import json
from hashlib import sha256
from pathlib import Path

import pytest
from transcripts import Kind, Screen

NIM = """
initial(nim(5, max)).
to_move(nim(_, Who), Who).
move(nim(N, Who), take(K), nim(M, Other)) <-
    findall(X, may_take(X), Ks) & maplist(allowed(N), [0]) & member(K, Ks) &
    K =< N & M is N - K & other(Who, Other).
allowed(_, _).
may_take(1). may_take(2).
other(max, min). other(min, max).
terminal(nim(0, max), -1). terminal(nim(0, min), 1).
"""
SAVE, LOAD = "save_endgame 'nim.table'.", "read_endgame 'nim.table'."


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def playing(rules=NIM):
    Path("game.cil").write_text(rules, "utf-8")
    screen = Screen()
    assert screen.session.load("game")
    return screen


def builds(screen):
    return bool(screen.progress("ask initial(S) & endgame_value(S, _, _)."))


def saved():
    playing().type("endgame.", SAVE)
    return Path("nim.table").read_bytes()


def test_progress_is_reported_and_then_ended():
    assert playing().progress("endgame.") == [("Endgame table", 0, 1), None]


@pytest.mark.parametrize(
    "change",
    ["tell max(a).", "tell take(3).", "tell allowed(1).", "load game.", "load alphabeta."],
)
def test_a_table_outlasts_what_is_not_a_rule(change):
    screen = playing()
    assert builds(screen)
    screen.type(change)
    assert not screen.said(Kind.ERROR)
    assert not builds(screen)


@pytest.mark.parametrize(
    "change",
    [
        "tell may_take(3).",
        "tell allowed(a, b).",
        "tell member(X, [X|_]).",
        "tell canonical(S, S).",
        "replace terminal(nim(0, _), 2).",
        "clear. load game.",
    ],
)
def test_a_table_goes_when_a_rule_changes(change):
    screen = playing()
    assert builds(screen)
    screen.type(change)
    assert builds(screen)


def test_a_table_is_read_for_the_same_rules_however_they_are_written():
    saved()
    summary = playing().type("endgame.")
    screen = playing("% Nim\nunrelated.\n" + NIM.replace("Who", "Player").replace(" & ", "\n  & "))
    assert screen.type(LOAD) == "Read 10 positions from nim.table.\n"
    assert not builds(screen)
    assert screen.type("endgame.") == summary


def test_every_kind_of_state_and_value_is_read_back():
    states = ["a", "1", "1.0", '"a"', "'é\\n'", "[a, f([1.5])]", "f(a)", "[]", "9" * 5000]
    states.append("f(1.5)")
    values = ["1", "-0.5", "1.0Inf", "9" * 5000, "2", "3", "4", "5", "6", "7"]
    rules = "endgame_position(S) <- terminal(S, _).\n"
    rules += "".join(f"terminal({s}, {v}).\n" for s, v in zip(states, values, strict=True))
    summary = playing(rules).type("endgame.", SAVE)
    assert b'[{"opens":2},"f",1.5]' in Path("nim.table").read_bytes()  # as version 1 has it
    screen = playing(rules)
    screen.type(LOAD)
    assert not screen.progress("ask forall(terminal(S, V), endgame_value(S, V, 0)).")
    assert screen.said(Kind.ANSWER)
    assert screen.type("endgame.", SAVE) == summary


def test_a_table_for_other_rules_is_refused():
    saved()
    assert "made for other rules" in playing(NIM + "may_take(3).").type(LOAD)


def test_a_later_version_is_refused():
    Path("nim.table").write_bytes(saved().replace(b"version 1", b"version 2"))
    assert "version 2" in playing().type(LOAD)


def test_any_cut_or_changed_byte_is_refused_and_loses_nothing():
    data, screen = saved(), playing()
    assert builds(screen)
    for place in range(len(data)):
        for bad in (data[:place], data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]):
            Path("nim.table").write_bytes(bad)
            assert screen.type(LOAD).startswith("error: nim.table is")
    assert not builds(screen)


@pytest.mark.parametrize("rows", [7, [[]], [["s", "me", 1, 0]], [[[[]], None, 1, 0]], [[1] * 4]])
def test_wrong_contents_under_a_right_checksum_are_refused(rows):
    mark, version, _, body = saved().split(b"\n", 3)
    body = json.dumps(json.loads(body) | {"rows": rows}).encode()
    checksum = sha256(body).hexdigest().encode()
    Path("nim.table").write_bytes(b"\n".join([mark, version, checksum, body]))
    assert "damaged" in playing().type(LOAD)


def test_saving_replaces_only_a_table():
    assert saved() == saved()
    assert "is not an endgame table" in playing().type("endgame.", "save_endgame 'game.cil'.")
    assert Path("game.cil").read_text("utf-8") == NIM
    assert sorted(path.name for path in Path().iterdir()) == ["game.cil", "nim.table"]


def test_a_program_cannot_save():
    screen = playing()
    Path("saver.cil").write_text(SAVE, "utf-8")
    screen.type("endgame.", "load saver.")
    assert not Path("nim.table").exists()
