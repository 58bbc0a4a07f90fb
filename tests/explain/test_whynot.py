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


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (["whynot 3<2."], "   3<2 is built-in and fails."),
        (["whynot member(c,[a])."], "member(c, [a]) is built-in and fails."),
        (["whynot call(pet,kiwi)."], "no applicable rule for pet(kiwi)."),
        (["whynot pets(rex)."], "Did you mean pet/1?"),
        (["whynot ~noisy(tom)."], "succeeds, as noisy(tom) finitely fails."),
        (["whynot ~barks(rex)."], "   barks(rex) is a fact"),
        (["whynot ~noisy(X)."], "cannot be decided, as X has no value."),
        (["whynot ~loop."], "~loop fails because of the depth-bound."),
        (["whynot loop & pet(rex)."], "The search for loop was cut off at depth-bound 30."),
        (["bound 1.", "whynot top.", "yes."], "two fails because of the depth-bound."),
        (["whynot shy(X).", "yes.", "yes."], "~noisy(rex) failed as noisy(rex) succeeded."),
        (["whynot other(X).", "yes.", "yes."], r"rex\=rex fails as they are identical."),
        (["whynot (two ; pet(kiwi)).", "no.", "yes."], "no applicable rule for pet(kiwi)."),
        (["whynot (pet(X) -> X=tom ; true)."], "rex=tom is built-in and fails."),
        (["whynot (two -> true ; 1>2).", "no.", "yes."], "1>2 is built-in and fails."),
        (["whynot bagof(X,Y^pet(f(X,Y)),L).", "yes."], "no applicable rule for pet(f(X, Y))."),
        (["whynot slip.", "yes.", "no."], "You told me wet is false."),
        (["whynot slip.", "yes.", "why.", "ok.", "yes."], "The proof for wet succeeded."),
        (["whynot noisy(X) & two.", "debug."], "1: barks(rex)"),
        (["whynot pet(X) & two.", "no."], "The proof for pet(tom) succeeded."),
        (["ask top.", "whynot."], "  top <- two."),
    ],
)
def test_verdicts(screen, typed, words):
    assert words in screen.type(*typed)


def test_no_never_returns_to_a_rule_that_was_left(screen):
    screen.check("""
cilog: whynot top.
  top <- two.
    Trace this rule? [yes,no,up,help]: yes.
  two <- barks(tom).
    Trace this rule? [yes,no,up,help]: no.
  two <- pet(kiwi).
    Trace this rule? [yes,no,up,help]: no.
  There is no applicable rule for two.
  top <- two.
    Trace this rule? [yes,no,up,help]: no.
  There is no applicable rule for top.
cilog: bound 5.
""")


@pytest.mark.parametrize("query", ["top", "pet(X) & two", "(two ; top)"])
@pytest.mark.parametrize("reply", ["help.", "perhaps.", "7."])
def test_other_replies_repeat_the_prompt_and_ok_leaves(screen, query, reply):
    display, prompt = screen.type(f"whynot {query}."), screen.session.prompt
    assert screen.type(reply).endswith(display)
    assert screen.session.prompt == prompt
    assert (screen.type("ok."), screen.session.prompt) == ("", "cilog: ")


def test_nests_deeper_than_the_python_stack(screen):
    screen.type("whynot loop.", *["yes."] * 1500)
    assert screen.type("up.") == "  loop <- loop.\n"
    assert (screen.type("ok."), screen.session.prompt) == ("", "cilog: ")
