"""Every bundled program loads without complaint, and does what its opening comment shows."""

from itertools import dropwhile, permutations, takewhile

import pytest
from transcripts import PROGRAMS, Screen

from cilog import KnowledgeBase
from cilog.resources import folder


def opening_transcript(path):
    comment = takewhile(lambda line: line.startswith("%"), path.read_text("utf-8").splitlines())
    lines = dropwhile(lambda line: not line.startswith("cilog: "), (line[2:] for line in comment))
    return "\n".join(takewhile(str.strip, lines))


@pytest.mark.parametrize("name", PROGRAMS)
def test_program_does_what_its_opening_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen = Screen()
    assert screen.session.load(name)
    assert screen.shown() == f"CILOG theory {name} loaded.\n"
    transcript = opening_transcript(PROGRAMS[name])
    assert transcript, "a program opens with a query to try"
    screen.check(transcript)


def test_no_two_programs_share_a_name():
    paths = [path for path in folder("programs").glob("*/*.*") if path.parent.name != "lib"]
    assert len(paths) == len(PROGRAMS)


@pytest.mark.parametrize(("strategy", "least_bound"), [("bfs", 17), ("dfs", 10)])
def test_psearch_needs_the_same_depth_as_in_the_original(strategy, least_bound):
    screen = Screen()
    screen.type(f"load {strategy}.")
    query = "ask psearch([[a]], X)."
    assert "depth-bound" in screen.type(f"bound {least_bound - 1}.", query)
    assert "[j, e, b, a]" in screen.type(f"bound {least_bound}.", query)


@pytest.mark.parametrize(("strategy", "paths"), [("bfs", "gca gedba"), ("dfs", "gedba gca")])
def test_any_strategy_runs_with_any_problem_in_either_order(strategy, paths):
    for order in permutations([strategy, "shortcut"]):
        kb = KnowledgeBase()
        for name in ("psearch", *order):
            kb.load(name)
        assert ["".join(answer["P"]) for answer in kb.ask("psearch([[a]], P)")] == paths.split()
        assert not kb.ask("neighbors(f, _)")
