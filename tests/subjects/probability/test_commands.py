"""Probabilities at the prompt and in scripts."""

import json
import re
from decimal import Decimal
from random import Random

import pytest
from sweeps import slow
from transcripts import Kind, Screen

from cilog.frontends.terminal.cli import parse_options
from cilog.subjects.probability.predictions import format_bounds

DIE = "prob die(1):1, die(2):1, die(3):2. prob a:0.1. prob b:0.2. tell p <- a. tell p <- b."
ENDLESS = (
    "prob h(T):0.5. tell w(T) <- h(T). tell w(T) <- ~h(T) & U is T+1 & ~w(U). "
    "tell first(T, T) <- h(T). tell first(T, N) <- ~h(T) & U is T+1 & first(U, N)."
)


def screen_with(commands):
    screen = Screen()
    screen.type(commands)
    assert not screen.said(Kind.ERROR)
    return screen


def listed_probabilities(text):
    return [float(number) for number in re.findall(r"Prob=(\S+)", text)]


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [(0.0, 0.0, "0"), (0.1 + 0.2, 0.1 + 0.2, "0.3"), (1e-30, 1e-30, "1.0e-30"), (0, 1, "[0,1.0]")],
)
def test_numbers_print_without_noise(low, high, text):
    assert format_bounds(low, high) == text


def test_intervals_are_rounded_outwards():
    random = Random(1)
    for _ in range(300):
        low = random.random() * 10 ** -random.randrange(20)
        high = low * (1 + 10 ** -random.randrange(1, 16))
        least, most = map(Decimal, format_bounds(low, high).strip("[]").split(","))
        assert least <= Decimal(repr(low)) < Decimal(repr(high)) <= most


def test_long_lists_come_in_pages_that_lose_nothing():
    screen = screen_with("prob c(N):0.1. tell any <- between(1, 30, N) & c(N). observe any. ok.")
    for command, total in (("worlds.", 1 - 0.9**30), ("explanations.", 3)):
        first, second = screen.type(command), screen.type("more.")
        assert f"more {command}" in first
        assert len(listed_probabilities(first)) == 20
        assert sum(listed_probabilities(first + second)) == pytest.approx(total)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [slow("", "1.0e-6"), ("bound 6.", "depth-bound 6"), ("prob_threshold 0.01.", "threshold 0.01")],
)
def test_an_interval_holds_the_truth_and_names_its_cause(setting, cause):
    shown = screen_with(f"{ENDLESS} {setting}").type("predict w(1).")
    low, high = map(float, re.search(r"=\[(.*),(.*)\]", shown).groups())
    assert low < 2 / 3 < high
    assert cause in shown


@pytest.mark.parametrize(
    ("query", "observed", "most", "status", "ending", "probabilities"),
    [
        ("die(N)", [], 1, 0, "enough", [0.25]),
        ("predict die(N).", ["~die(1)", "~die(2)"], None, 0, "exhausted", [0, 0, 1]),
        ("a & ~a", [], 2, 0, "exhausted", [0]),
        ("w(1)", [], 1, 3, "cut_off", [None]),
        ("a", ["a", "~a"], 1, 2, "error", []),
        ("a", ["die(N)"], 1, 2, "error", []),
        ("a(", [], 1, 2, "error", []),
    ],
)
def test_scripts_get_a_status_and_json(
    command, query, observed, most, status, ending, probabilities
):
    flags = ["--max", str(most)] if most else ["--all"]
    flags += [f"--observe={goal}" for goal in observed]
    found, out, _ = command(
        "--predict", query, "--json", *flags, program=f"{DIE} {ENDLESS} bound 8."
    )
    assert found == status
    document = json.loads(out)
    assert document["ending"] == ending
    assert [answer["probability"] for answer in document["answers"]] == probabilities


def test_json_answers_say_what_they_assume(command):
    answers = json.loads(command("--ask", "p", "--all", "--json", program=DIE)[1])["answers"]
    assert [answer["assuming"] for answer in answers] == [["a"], ["b"]]


@pytest.mark.parametrize("flags", ["--observe a", "--predict a --ask a", "--predict a --show"])
def test_flags_that_do_not_go_together_are_refused(flags):
    with pytest.raises(SystemExit, match="2"):
        parse_options(flags.split())


def test_a_chain_with_no_shallow_proof_is_explained():
    screen = screen_with("load hidden_markov. observe twenty_days.")
    assert len(listed_probabilities(screen.type("explanations."))) == 20
