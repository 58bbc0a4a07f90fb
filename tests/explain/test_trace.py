"""The trace follows the box model, and repeats no line when a query is run again."""

from itertools import count
from pathlib import Path

import pytest
from queries import TooLong
from random_programs import Writer
from sweeps import slow
from transcripts import Screen

PORTS = {"Call", "Exit", "Redo", "Fail", "Cut off", "Wait", "Assume"}
PROGRAM = ("tell e(a,b).", "tell e(a,c).", "tell g(c).", "tell p(X) <- e(a,X) & g(X).")


def traced(*lines):
    shown = Screen().type(*lines).splitlines()
    return [line.strip() for line in shown if line.strip().partition(":")[0] in PORTS]


def test_only_chosen_predicates_are_shown():
    assert traced(*PROGRAM, "trace g/1, p.", "ask p(X).") == [
        *("Call: p(X)", "Call: g(b)", "Fail: g(b)", "Call: g(c)", "Exit: g(c)", "Exit: p(c)")
    ]
    assert not traced(*PROGRAM, "trace on.", "trace off.", "ask p(X).")


def test_library_internals_are_hidden_but_not_the_goals_it_is_given():
    lines = traced(*PROGRAM, "trace on.", "ask setof(X, e(a,X), L).")
    assert {line.split()[1].partition("(")[0] for line in lines} == {"setof", "e"}


def test_a_question_or_an_error_repeats_no_line():
    lines = traced("askable a.", "tell p <- a & _X > 1.", "trace on.", "ask p.", "yes.", "fail.")
    assert " ".join(line.split()[0] for line in lines) == "Call: Call: Exit: Call: Fail: Fail:"


@pytest.mark.parametrize("name", ["breadth_first", "iterative_deepening"])
def test_other_strategies_show_each_call_once(name):
    lines = traced(*PROGRAM, f"strategy {name}.", "trace g, p.", "ask p(X).")
    assert sorted(lines) == sorted(traced(*PROGRAM, "trace g, p.", "ask p(X)."))


@pytest.mark.parametrize("name", ["depth_first", "breadth_first", "iterative_deepening"])
@pytest.mark.parametrize("seeds", [30, slow(150)])
def test_a_goal_exits_for_each_answer_of_random_programs(seeds, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    checked = 0
    for seed in range(seeds):
        writer, screen = Writer(seed), Screen()
        Path("random.cil").write_text(writer.program() + f"top <- {writer.query()}.")
        screen.type("load random.", "bound 3.", f"strategy {name}.", "trace on.")
        screen.watch = stop_after(100)
        try:
            screen.type("ask top.")
            for _ in range(4):
                if "more" in screen.session.prompt:
                    screen.type("more.")
        except TooLong:
            continue
        answers = screen.shown().count("Answer: top")
        assert screen.shown().count("Exit: top") >= answers, seed
        checked += bool(answers)
    assert checked > seeds * 2 // 15


def stop_after(limit):
    messages = count()

    def watch(message):
        if next(messages) > limit:
            raise TooLong

    return watch
