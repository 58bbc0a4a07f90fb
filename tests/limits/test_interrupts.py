"""Ctrl-C at any moment leaves a working prompt and a whole knowledge base."""

import math
import os
from random import Random

import pytest
from interrupts import interrupted_after
from sweeps import slow
from transcripts import Screen

POINTS = int(os.environ.get("CILOG_FUZZ_SEEDS", 25))
FIRST = """
edge(a, b). edge(b, c). edge(c, d).
path(X, X, [X]).
path(X, Z, [X|P]) <- edge(X, Y) & path(Y, Z, P).
prob rain : 0.25.
wet <- rain.
"""
SECOND = "edge(d, e). edge(a, e). far(X) <- path(a, X, [_, _, _|_]). assumable dry."
ROUTES = "ask findall(P, path(a, _, P), Ps) & length(Ps, N)."
WORK = {
    "load": "load second.",
    "reload": "reload.",
    "tell": "tell edge(d, f).",
    "replace": "replace edge(a, z).",
    "clear": "clear edge(b, _).",
    "compile and search": ROUTES,
    "proof": "proof path(a, d, P).",
    "explain": "explain path(d, a, P).",
    "predict": "predict wet.",
}


def started(is_compiled):
    screen = Screen()
    screen.type("load first.", ROUTES if is_compiled else "")
    screen.session.interrupt()
    return screen


def state(screen):
    return screen.type("listing. assumables. probs.", ROUTES, "ok.", "predict wet.", "ok.")


@pytest.mark.parametrize("points", [6, slow(POINTS)])
@pytest.mark.parametrize("name", WORK)
def test_interrupted_work_is_done_wholly_or_not_at_all(name, points, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "first.cil").write_text(FIRST)
    (tmp_path / "second.cil").write_text(SECOND)
    work, is_compiled = WORK[name], WORK[name] != ROUTES
    before = state(started(is_compiled))
    for _ in range(2):  # the first time includes imports
        screen = started(is_compiled)
        with interrupted_after(math.inf) as whole:
            screen.type(work)
    screen.session.interrupt()
    after = state(screen)
    broken = []
    for point in Random(0).sample(range(whole.lines), min(points, whole.lines)):
        screen = started(is_compiled)
        with interrupted_after(point) as count:
            screen.type(work)
        screen.session.interrupt()
        if state(screen) not in (before, after):
            broken.append(count.place)
    assert not broken, sorted(set(broken))
