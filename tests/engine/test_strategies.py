"""Every strategy finds the same proofs, and the complete ones get past left recursion."""

from collections import Counter

import pytest
from random_programs import Writer, goal_of, prover_for
from transcripts import Screen

from cilog.engine.outcomes import Answer, StepLimit
from cilog.engine.stepping.frontier import STRATEGIES, BestFirst, DepthFirst, IterativeDeepening
from cilog.errors import GoalError
from cilog.syntax.printer import format_term
from cilog.terms.walk import variant_key

ALL = {**STRATEGIES, "best_first": lambda: BestFirst(lambda state: state.steps * 7 % 5)}
LEFT = "r(X,Y) <- r(X,Z) & e(Z,Y). r(X,Y) <- e(X,Y). e(a,b). e(b,c). e(a,c)."


def multiset(prover, goal, strategy, most_steps):
    prover.strategy = strategy
    # A `~` may stop at the first proof of an endless tree. The bound makes every tree finite.
    search, found = prover.query(goal, 3).stepping(), Counter()
    while solution := search.next(max(0, most_steps - search.steps)):
        found[variant_key(("answer", *solution.values, *solution.waiting))] += 1
    return found


def answers(query, most=100):
    found = []
    while len(found) < most and isinstance(outcome := query.next(), Answer):
        found.append(format_term(outcome.goal))
    return found


def test_strategies_agree_on_random_programs_that_end():
    with_answers = 0
    for seed in range(400):
        writer = Writer(seed)
        prover, goal = prover_for(writer.program()), goal_of(writer.query())
        try:
            expected = multiset(prover, goal, DepthFirst, 150)
        except (StepLimit, GoalError):
            continue
        with_answers += bool(expected)
        for name, strategy in ALL.items():
            assert multiset(prover, goal, strategy, 30_000) == expected, (seed, name)
    assert with_answers > 40


@pytest.mark.parametrize("name", ["breadth_first", "iterative_deepening"])
def test_left_recursion_gives_each_proof_once(name):
    prover = prover_for(LEFT)
    prover.strategy = ALL[name]
    assert answers(prover.query(goal_of("r(a,b)"), None), 1) == ["r(a, b)"]
    search, found = prover.query(goal_of("r(a,Y)"), None).stepping(), []
    with pytest.raises(StepLimit):
        while solution := search.next(3000):
            found.append(format_term(solution.values[0]))
    assert sorted(found) == ["b", "c", "c"]


@pytest.mark.parametrize("name", ALL)
def test_negation_difference_and_findall(name):
    prover = prover_for(
        "c(a). c(b). c(d). w(a). f(X,L) <- ~w(X) & X \\= d & c(X) & findall(Y,c(Y),L)."
    )
    prover.strategy = ALL[name]
    assert answers(prover.query(goal_of("f(X,L)"))) == ["f(b, [a, b, d])"]


def test_iterative_deepening_repeats_no_output():
    prover = prover_for(
        "p <- member(X,[a,b]) & write(X) & ~(write(n) & 1>2) & once(write(o) & true) & q. q."
    )
    prover.strategy, written = IterativeDeepening, []
    prover.write = written.append
    assert answers(prover.query(goal_of("p"))) == ["p", "p"]
    assert sorted(written) == sorted("abnnoo")


def test_a_file_sets_the_strategy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "left.cil").write_text(f"strategy breadth_first.\nbound none.\n{LEFT}")
    screen = Screen()
    assert "Answer: r(a, b)." in screen.type("load left.", "ask r(a,b).")
    assert "Python" in screen.type("strategy best_first.")
    assert screen.type("strategy.") == "The strategy is breadth_first.\n"
