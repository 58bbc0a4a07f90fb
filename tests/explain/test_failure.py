"""The one-shot account of a failure, on the mistakes that students make."""

import re

import pytest
from transcripts import Screen

PROGRAM = r"""
par(tom,bob). par(bob,ann). par(bob,pat). par(alice,tom).
gp(X,Z) <- par(X,Y) & par(Y,Z).
anc(X,Y) <- par(X,Y).
anc(X,Y) <- par(X,Z) & anc(Z,Y).
kid(X) <- par(X).
len([_|T],N) <- len(T,M) & N is M+1.
size([],0).
size([_|T],N) <- size(T,M) & N = M+1.
fact(0,1).
fact(N,F) <- N>1 & M is N-1 & fact(M,G) & F is N*G.
down(0).
down(N) <- N>0 & M = N-1 & down(M).
a. b. h <- a & ~b.
loop <- loop.
easy <- fact(9,_).
easy.
late <- easy & par(ann,_).
"""


@pytest.fixture
def screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bugs.cil").write_text(PROGRAM)
    screen = Screen()
    screen.type("load bugs.")
    return screen


CASES = [
    ("gp(alise,Z)", "Is one of alise and alice a misspelling"),
    ("anc(alice,anne)", "No clause mentions anne. Did you mean ann?"),
    ("par(bob,tom)", "Are arguments 1 and 2 swapped?"),
    ("kid(X)", "par/1 has no clauses.\n  Did you mean par/2?"),
    ("len([a,b],N)", "len/2 calls it again: it needs a base case"),
    ("size([a,b],2)", "0+1+1 was never worked out"),
    ("down(2)", "2-1-1 was never worked out"),
    ("fact(3,F)", "fact(1, G) could not use: fact(0, 1).  (bugs.cil:10)"),
    ("size(a,N)", "size/2 needs a list here and got a"),
    ("par([tom],X)", "[tom] is a list of one item"),
    ("h", "Before it, a holds.\n  ~b fails because b is a fact."),
    ("~par(X,_) & par(alice,X)", "~par(tom, _) fails because par(tom, bob) is a fact"),
    ("~anc(alice,ann)", "follows from par(alice, tom) & anc(tom, ann)"),
    (r"X \= tom & par(X,bob)", r"the waiting X\=tom"),
    ("X = 2 & X/4 > 1", "It comes to 0.5>1, which is false."),
    ("findall(X,par(bob,X),[ann])", "It finds [ann, pat], not [ann]."),
    ("bagof(X,par(bob,X),[ann])", "Its goal has proofs, but they do not give [ann]."),
    ("bagof(X,par(ann,X),L)", "furthest is par(ann, X)"),
    ("setof(X,gp(X,f(Y)),L)", "setof fails if its goal has no proof, where findall would give []."),
    ("findall(X,par(ann,X),L) & L=[_]", "furthest is []=[_]"),
    ("forall(par(bob,X),X=ann)", "par(bob, pat) holds, but pat=ann does not."),
    ("late", "furthest is par(ann, _)"),
    ("~fact(9,_) & 1>2", "furthest is 1>2"),
    ("(fact(9,_) -> true ; 1>2)", "furthest is 1>2"),
    ("maplist(par(bob),[ann,tom])", "furthest is par(bob, tom)"),
    ("gp(tom,X)", "gp(tom, ann) is true"),
    ("loop", "loop is not known to be false"),
    ("~loop", "~loop is not known to be false"),
]


@pytest.mark.parametrize(("query", "words"), CASES)
def test_names_the_mistake(screen, query, words):
    assert words in screen.type(f"explain {query}.")


@pytest.mark.parametrize("strategy", ["depth_first", "breadth_first", "iterative_deepening"])
def test_the_account_is_the_same_under_any_strategy(screen, strategy):
    said = screen.type(f"strategy {strategy}.", "explain gp(tom, joe).")
    assert "gp(tom, joe) is false." in said
    assert "furthest is par(bob, joe)" in said
    assert "(bugs.cil:3)" in said
    assert "Argument 2 does not match" in said


def test_psearch_needs_a_list():
    screen = Screen()
    screen.type("load psearch.", "ask psearch(a,X).")
    said = screen.type("explain.")
    assert "choose/3 needs a list here and got a" in said
    assert "Did you mean [[a]]" in said


def test_deep_chain_is_shortened(screen):
    said = screen.type("explain fact(3000, F).")
    left_out = int(re.search(r"([\d,]+) more", said)[1].replace(",", ""))
    assert len(re.findall(r"(?m)^    fact\(\d+, ", said)) + left_out == 3000, said


def test_says_when_the_replay_is_partial(screen):
    said = screen.type("explain between(1, 200000, X) & X<0.")
    assert re.search(r"the first [\d,]+ steps", said)


def test_uses_replies_and_repeats_no_output(screen):
    screen.type("askable wet.", "tell slip <- write(hello) & wet.", "ask slip.", "no.")
    said = screen.type("explain.")
    assert "You told me it is false." in said
    assert said.startswith("slip is false.")


def test_needs_a_query():
    assert "no query has been asked yet" in Screen().type("explain.")


def test_says_when_the_user_decided_a_goal(screen):
    assert "you told me to let fail" in screen.type("explain ~par(X,Y).", "fail.")
