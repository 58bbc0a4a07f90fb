"""Declarations, nogoods and the rest of AILog 2, as a user meets them."""

from pathlib import Path

import pytest
from transcripts import Screen, check_transcript


def told(*lines):
    screen = Screen()
    screen.type(*lines)
    return screen


def loaded(tmp_path, text):
    (tmp_path / "p.cil").write_text(text)
    return told(f"load '{tmp_path / 'p.cil'}'.")


def test_command_words_stay_facts_in_files(tmp_path):
    facts = "prob(heads).\nprob(a, 0.3).\narbitrary(x).\nallow(b).\ncd(c).\nnogoods.\nconflicts.\n"
    screen = loaded(tmp_path, facts + "prob(a:0.3).")
    assert screen.type("listing.") == facts + "prob a:0.3.\n"


@pytest.mark.parametrize("bad", ["a:2", "a: -0.1", "a:0, b:0", "a:P", "a", "a:x", "true:0.5"])
def test_bad_probability_is_refused_at_its_line(tmp_path, bad):
    screen = loaded(tmp_path, f"fine.\nprob {bad}.")
    assert "p.cil:2:1: error" in screen.shown()
    assert screen.type("listing.") == ""


@pytest.mark.parametrize("removal", ["clear b.", "replace b."])
def test_alternatives_go_together(removal):
    assert told("prob a:1, b:3.", "prob c:0.5.", removal).type("probs.") == "prob c:0.5.\n"


def test_nogoods_are_minimal_and_keep_their_conditions():
    check_transcript(r"""
        cilog: assumable at(_), lost.
        cilog: tell false <- at(X) & at(Y) & X \= Y.
        cilog: tell false <- at(X) & at(Y) & X \= Y & lost.
        cilog: tell false <- at(a) & at(b).
        cilog: create_nogoods.
        Nogoods recorded. Type "nogoods." to see them.
        cilog: nogoods.
        Nogood: [at(_A), at(_B)].
          provided _A\=_B.
        cilog: ask at(c) & at(d).
        No. at(c) & at(d) doesn't follow from the knowledge base.
        """)


def test_only_a_change_that_false_depends_on_dates_the_nogoods(tmp_path):
    screen = loaded(tmp_path, "assumable a, b. false <- p & a. p <- b. create_nogoods.")
    assert screen.type("nogoods.") == "Nogood: [a, b].\n"
    assert "out of date" not in screen.type("tell q <- p.", "ask a.", "ok.")
    assert "out of date" in screen.type("tell p.", "ask a.", "ok.")
    assert "out of date" not in screen.type("create_nogoods.", "ask b.", "ok.")
    assert "Nogood:" not in screen.type("clear.", "nogoods.")


def test_missing_nogoods_are_mentioned_once():
    screen = told("assumable a.", "tell false <- a.", "ask a.", "ask a.")
    assert screen.shown().count("create_nogoods") == 1


@pytest.mark.parametrize("typed", ["create_nogoods.", "diagnoses.", "ask minimal_conflict(C)."])
def test_a_cut_off_is_reported(typed):
    screen = told("assumable a.", "tell false <- p & a.", "tell p <- p.")
    assert "depth-bound" in screen.type(typed)


@pytest.mark.parametrize("query", ["at(a) & at(b)", "at(X) & at(Y) & X = a & Y = b"])
def test_explain_names_the_nogood(query):
    screen = told("assumable at(_).", "tell false <- at(a) & at(b).", "create_nogoods.")
    assert "[at(a), at(b)] is a nogood" in screen.type(f"explain {query}.")


def test_conflicts_ask_the_user():
    screen = told("assumable a.", "askable dark.", "tell false <- a & dark.")
    assert "minimal_conflict([a])" in screen.type("ask minimal_conflict(C).", "yes.")


def test_cd_moves_only_this_knowledge_base(tmp_path):
    (tmp_path / "mine.cil").write_text("here.")
    before = Path.cwd()
    assert told(f"cd '{tmp_path}'.", "load mine.").type("listing.") == "here.\n"
    assert Path.cwd() == before
    assert "no folder called" in Screen().type(f"cd '{tmp_path}/none'.")


def test_allow_reaches_nothing(tmp_path):
    screen = loaded(tmp_path, "allow length(_, _). allow shell(_).")
    assert "shell/1 is not built-in" in screen.shown() and "length/2" not in screen.shown()
    assert "No." in screen.type("ask shell(x).")
