"""The compiled engine and the plain one give the same answers in the same order."""

import os
from collections import Counter

import pytest
from random_programs import Writer, goal_of, prover_for

from cilog.engine import query as queries
from cilog.engine.outcomes import Answer, Exhausted, StepLimit
from cilog.errors import GoalError
from cilog.terms.walk import copy, variables, variant_key

PROGRAMS = int(os.environ.get("CILOG_RANDOM_PROGRAMS", "400"))
BATCHES = 4
MOST_ANSWERS = 12


def form(goal, waiting, assumed):
    return variant_key(("answer", goal, *waiting)), set(map(variant_key, assumed))


def plain_outcomes(query):
    """Return the outcomes. An error counts as one, after which the goal that gave it fails."""
    errors = []
    while True:
        search, outcomes = query.stepping(), []
        try:
            while len(outcomes) < MOST_ANSWERS and (solution := search.next(1500)):
                values = dict(zip(variables(query.goal), solution.values, strict=True))
                outcomes.append(form(copy(query.goal, values), solution.waiting, solution.assumed))
        except GoalError as error:
            errors.append(variant_key(error.goal))
            query.decide(error, succeed=False)
            if len(errors) > 5:
                raise StepLimit from error
            continue
        if len(outcomes) < MOST_ANSWERS:
            outcomes.append("cut off" if search.attempt.cut_offs else "exhausted")
        return outcomes, errors


def compiled_outcomes(query):
    outcomes, errors = [], []
    while len(outcomes) < MOST_ANSWERS:
        try:
            outcome = query.next()
        except GoalError as error:
            errors.append(variant_key(error.goal))
            query.decide(error, succeed=False)
            continue
        if not isinstance(outcome, Answer):
            outcomes.append("exhausted" if isinstance(outcome, Exhausted) else "cut off")
            break
        outcomes.append(form(outcome.goal, outcome.waiting, outcome.assuming))
    return outcomes, errors


@pytest.mark.parametrize("batch", range(BATCHES))
def test_engines_agree_on_random_programs(batch):
    seen = Counter()
    for seed in range(batch, PROGRAMS, BATCHES):
        writer = Writer(seed)
        program = writer.program()
        prover = prover_for(program)
        for bound in (1, 2, 3, 4):
            text = writer.query()
            try:
                expected = plain_outcomes(prover.query(goal_of(text), bound))
            except StepLimit:
                continue
            found = compiled_outcomes(prover.query(goal_of(text), bound))
            assert found == expected, f"seed {seed}, bound {bound}: {text}\n{program}"
            seen.update(o if isinstance(o, str) else "answer" for o in expected[0])
            seen["error"] += len(expected[1])
    assert min(seen[kind] for kind in ("answer", "cut off", "exhausted", "error")) > 10


def test_bound_auto_gives_each_proof_once_whenever_its_scout_steps_in(monkeypatch):
    monkeypatch.setattr(queries, "SLICE", 2)
    # The first search is cut off in `deep`, with many choices open, before it reaches the goal.
    prefix = (
        "down(0). down(N) <- N>0 & M is N-1 & down(M).\n"
        "deep <- between(1, 40, N) & down(40) & N = 1.\n"
    )
    answered = 0
    for seed in range(PROGRAMS // 2):
        writer = Writer(seed)
        prover = prover_for(prefix + writer.program())
        goal = writer.query()
        try:
            expected, errors = plain_outcomes(prover.query(goal_of(goal), 5))
        except StepLimit:
            continue
        if expected[-1] == "exhausted" and not errors:
            found, _ = compiled_outcomes(prover.query(goal_of(f"deep & {goal}")))
            same, _ = compiled_outcomes(prover.query(goal_of(f"deep & {goal}"), 50))
            assert found == same and len(found) == len(expected), f"seed {seed}: {goal}"
            answered += len(found) > 1
    assert answered > 10
