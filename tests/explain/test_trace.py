"""The trace follows the box model, and repeats no line when a query is run again."""

import pytest
from random_programs import Writer, goal_of, prover_for
from transcripts import Screen

from cilog.engine.outcomes import Answer, StepLimit
from cilog.engine.stepping.frontier import STRATEGIES
from cilog.errors import GoalError
from cilog.explain.trace import Port, follow

PROGRAM = ("tell e(a,b).", "tell e(a,c).", "tell g(c).", "tell p(X) <- e(a,X) & g(X).")


def traced(*lines):
    shown = Screen().type(*lines).splitlines()
    return [line.strip() for line in shown if line.strip().partition(":")[0] in set(PORTS)]


PORTS = [port.value for port in Port]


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


def test_going_deeper_resumes_at_the_cut_off():
    shown = Screen().type(
        "tell d(0).", "tell d(N) <- N > 0 & M is N-1 & d(M).", "trace d.", "ask d(40)."
    )
    before, after = shown.split("Going deeper")
    assert "Cut off: d(40)" in before
    assert "Fail" not in before
    assert all(shown.count(f"Call: d({n})") == 1 for n in range(41))
    assert "Exit: d(40)" in after


@pytest.mark.parametrize("name", ["breadth_first", "iterative_deepening"])
def test_other_strategies_show_each_call_once(name):
    lines = traced(*PROGRAM, f"strategy {name}.", "trace g, p.", "ask p(X).")
    assert sorted(lines) == sorted(traced(*PROGRAM, "trace g, p.", "ask p(X)."))


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_goal_exits_for_each_answer_of_random_programs(name):
    checked = 0
    for seed in range(150):
        writer = Writer(seed)
        prover = prover_for(writer.program() + f"top <- {writer.query()}.")
        prover.strategy = STRATEGIES[name]
        query, events, answers = prover.query(goal_of("top"), 3), [], 0
        follow(query, frozenset(), name == "depth_first", events.append)
        try:
            query.stepping().run_through(300)
            while answers < 5 and len(events) < 300 and isinstance(query.next(), Answer):
                answers += 1
        except (GoalError, StepLimit):
            continue
        assert sum(e.port is Port.EXIT and e.depth == 0 for e in events) >= answers, seed
        checked += bool(answers)
    assert checked > 20
