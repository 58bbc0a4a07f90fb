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


def test_deep_chain_is_shortened(screen):
    said = screen.type("explain fact(3000, F).")
    left_out = int(re.search(r"([\d,]+) more", said)[1].replace(",", ""))
    assert len(re.findall(r"(?m)^    fact\(\d+, ", said)) + left_out == 3000, said


@pytest.mark.thorough
def test_says_when_the_replay_is_partial(screen):
    said = screen.type("explain between(1, 200000, X) & X<0.")
    assert re.search(r"the first [\d,]+ steps", said)
