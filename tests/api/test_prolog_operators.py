"""Each knowledge base has its own operators, and a program's halt ends no Python program."""

import pytest

from cilog import KnowledgeBase, ProgramError


def test_two_knowledge_bases_do_not_share_operators(tmp_path):
    program = tmp_path / "likes.pl"
    program.write_text(":- op(700, xfx, likes).\nann likes tea.\n:- halt.\nnever.\n")
    first, second = KnowledgeBase(), KnowledgeBase()
    first.load(program)
    second.tell("likes(bo, rum).")
    theirs, ours = next(second.ask("likes(X, Y)")), next(first.ask("X likes Y, !"))
    assert (str(ours), str(theirs)) == ("ann likes tea, !", "likes(bo, rum)")
    assert "ann likes tea" in str(ours.proof())
    with pytest.raises(ProgramError):
        second.ask("X likes Y")
    assert not first.ask("current_predicate(never/0)")


def test_a_query_that_begins_as_prolog_has_its_meaning():
    kb = KnowledgeBase()
    assert kb.ask("X \\= a, X = b")
    assert not kb.ask("?- X \\= a, X = b.")
    assert [one["X"] for one in kb.ask("?- member(X, L), X > 1", L=[1, 2])] == [2]
