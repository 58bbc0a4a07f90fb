import json

import pytest
from transcripts import Screen

from cilog.frontends.terminal.batch import run_prediction, run_query
from cilog.session.messages import Kind

CASES = [
    ("p(X)", 1, 0, 1, "enough"),
    ("ask p(X).", None, 0, 2, "exhausted"),
    ("p(X)", 5, 0, 2, "exhausted"),
    ("p(3)", 1, 1, 0, "exhausted"),
    ("p(", 1, 2, 0, "error"),
    ("p(X) & _ is 1/(2-X)", None, 2, 1, "error"),
    ("n(X)", 3, 0, 3, "enough"),
    ("n(X)", None, 3, 3, "cut_off"),
    ("n(s(s(s(z))))", 1, 3, 0, "cut_off"),
]


@pytest.fixture
def screen():
    screen = Screen()
    screen.type("tell p(1). tell p(2). tell n(z). tell n(s(X)) <- n(X). bound 3.")
    screen.messages.clear()
    return screen


@pytest.mark.parametrize(("query", "most", "status", "count", "ending"), CASES)
def test_status_and_answers(screen, query, most, status, count, ending):
    assert run_query(screen.session, query, most, as_json=False) == status
    assert len(screen.said(Kind.ANSWER)) == count
    screen.messages.clear()
    assert run_query(screen.session, query, most, as_json=True) == status
    [document] = map(json.loads, screen.said(Kind.LINE))
    assert (len(document["answers"]), document["ending"]) == (count, ending)
    assert not screen.said(Kind.ANSWER)


def test_json_holds_output_and_survives_an_interrupt(screen):
    def interrupt(key):
        raise KeyboardInterrupt

    screen.session.workspace.prover.undefined = interrupt
    assert run_query(screen.session, "write(hi) & (X = [a] ; missing)", None, as_json=True) == 3
    [document] = map(json.loads, screen.said(Kind.LINE))
    assert (document["version"], document["ending"], document["output"]) == (1, "stopped", "hi")
    assert [answer["values"] for answer in document["answers"]] == [{"X": "[a]"}]
    assert not screen.said(Kind.OUTPUT)


def test_a_probability_too_small_for_a_float_is_not_blamed_on_a_setting():
    screen = Screen()
    screen.type("prob a : 1.0e-200.", "prob b : 1.0e-200.")
    run_prediction(screen.session, "a & b", [], None, as_json=False)
    assert "too small to write" in screen.shown()
