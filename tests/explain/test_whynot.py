"""The whynot dialog."""

import pytest
from transcripts import Screen

PROGRAM = r"""
pet(rex). pet(tom). barks(rex).
noisy(X) <- barks(X).
shy(X) <- ~noisy(X) & pet(X) & barks(X).
other(X) <- X \= rex & barks(X).
two <- barks(tom).
two <- pet(kiwi).
top <- two.
loop <- loop.
askable wet.
slip <- wet & pet(kiwi).
"""


@pytest.fixture
def screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.cil").write_text(PROGRAM)
    screen = Screen()
    screen.type("load pets.")
    return screen


def test_nests_deeper_than_the_python_stack(screen):
    screen.type("whynot loop.", *["yes."] * 1500)
    assert screen.type("up.") == "  loop <- loop.\n"
    assert (screen.type("ok."), screen.session.prompt) == ("", "cilog: ")
