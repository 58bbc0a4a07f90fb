"""`--ask` and `--predict`: the status and the JSON that a script gets."""

import json

import pytest

PROGRAM = "p(1). p(2). n(z). n(s(X)) <- n(X). bound 3."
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


@pytest.mark.parametrize(("query", "most", "status", "count", "ending"), CASES)
def test_status_and_answers(command, query, most, status, count, ending):
    flags = ["--ask", query, *(["--max", str(most)] if most else ["--all"])]
    found, out, _ = command(*flags, program=PROGRAM)
    assert (found, out.count("Answer: ")) == (status, count)
    found, out, _ = command(*flags, "--json", program=PROGRAM)
    document = json.loads(out)
    assert (found, len(document["answers"]), document["ending"]) == (status, count, ending)


def test_json_holds_output_and_survives_an_interrupt(command):
    query = "write(hi) & (X = [a] ; between(1, 1000000000000, _N) & _N < 0)"
    status, out, _ = command("--ask", query, "--all", "--json", "--timeout", "0.5")
    document = json.loads(out)
    assert status == 3
    assert (document["version"], document["ending"], document["output"]) == (1, "stopped", "hi")
    assert [answer["values"]["X"] for answer in document["answers"]] == ["[a]"]


def test_a_probability_too_small_for_a_float_is_not_blamed_on_a_setting(command):
    _, out, err = command("--predict", "a & b", program="prob a : 1.0e-200. prob b : 1.0e-200.")
    assert "too small to write" in out + err
