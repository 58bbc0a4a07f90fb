"""Predictions: their words, and how one of them becomes an observation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from math import nextafter
from typing import TYPE_CHECKING

from cilog.engine.bound import AUTO
from cilog.engine.outcomes import Outcome
from cilog.engine.prover import Prover
from cilog.engine.query import Query
from cilog.errors import Diagnostic, ProgramError
from cilog.session.messages import MAX_GOAL_LENGTH, listed, provided_lines
from cilog.syntax.printer import format_term
from cilog.terms.clause import mark_locals
from cilog.terms.model import Float, Term, Var, conjunction
from cilog.terms.walk import copy

if TYPE_CHECKING:
    from cilog.subjects.probability.predicting import Prediction

EXACT_DIGITS = 15  # as many as every float holds
INTERVAL_DIGITS = 10
MAX_INSTANCES_NAMED = 5


def format_probability(
    value: float, digits: int = EXACT_DIGITS, rounding: str = ROUND_HALF_EVEN
) -> str:
    """Return a probability with no digit that is only the noise of binary fractions."""
    rounded = Context(prec=digits, rounding=rounding).create_decimal(repr(value))
    return format_term(Float(float(rounded))) if value else "0"


def format_bounds(low: float, high: float) -> str:
    """Return a number if the bounds are equal, and otherwise an interval, rounded outwards."""
    if low == high:
        return format_probability(low)
    least = format_probability(low, INTERVAL_DIGITS, ROUND_FLOOR)
    return f"[{least},{format_probability(high, INTERVAL_DIGITS, ROUND_CEILING)}]"


def prediction_lines(prediction: Prediction) -> list[str]:
    """Return the `Answer:` line, then a line for each thing that qualifies it."""
    names: dict[Var, str] = {}
    bounds = format_bounds(prediction.low, prediction.high)
    lines = [f"Answer: P({format_term(prediction.goal, names)}|Obs)={bounds}."]
    lines += provided_lines(prediction.waiting, names)
    return lines + ["  for any instance that was not found."] * prediction.is_remainder


def threshold_in_use(prover: Prover) -> float:
    """Return the likelihood below which a proof may be dropped."""
    from cilog.subjects.probability.grounding import DEFAULT_THRESHOLD

    threshold: float | None = prover.state.get("threshold")
    return DEFAULT_THRESHOLD if threshold is None else threshold


def why_inexact(prover: Prover, high: float) -> str:
    """Say why a probability of at most `high` is known only as an interval."""
    if high <= nextafter(0, 1):
        return "This is an interval because the probability is too small to write as a float."
    causes = []
    if prover.bound is not AUTO and prover.bound is not None:
        causes.append(f"reached depth-bound {prover.bound}")
    threshold = prover.state.get("threshold")
    if threshold or (threshold is None and not causes):
        causes.append(f"fell below prob_threshold {format_probability(threshold_in_use(prover))}")
    if prover.bound is AUTO or prover.bound is None:
        causes.append("did not end, or depended on their own negation")
    return f"This is an interval because some proofs {listed(causes, 'or')}."


def observable(goal: Term, predictions: Iterable[Prediction]) -> list[Prediction]:
    """Return the instances that can be observed. Raise ProgramError if there are none."""
    if possible := [one for one in predictions if one.high and not one.is_remainder]:
        return possible
    shown = format_term(goal, limit=MAX_GOAL_LENGTH)
    raise ProgramError(
        Diagnostic(
            f"{shown} has probability 0, so it cannot be observed",
            repair="Nothing was recorded. Check it against the clauses and earlier observations.",
        )
    )


def observation_of(prediction: Prediction) -> Term:
    """Return the goal to record when a prediction's instance is observed."""
    goal = copy(conjunction([prediction.goal, *prediction.waiting]))
    mark_locals(goal)
    return goal


def observe_only_instance(
    prover: Prover, goal: Term, predictions: Sequence[Prediction]
) -> Prediction:
    """Record an observation with no dialog, which needs a goal with just one possible instance."""
    first, *others = possible = observable(goal, predictions)
    if others:
        named = [format_term(one.goal, limit=MAX_GOAL_LENGTH) for one in possible]
        shown = named[:MAX_INSTANCES_NAMED]
        shown += ["another"] * (len(named) > len(shown))
        raise ProgramError(
            Diagnostic(
                f"{format_term(goal, limit=MAX_GOAL_LENGTH)} has {len(named):,} possible instances",
                repair=f"Nothing was recorded. Observe {listed(shown, 'or')}.",
            )
        )
    prover.state["observations"] += (observation_of(first),)
    return first


def predict(prover: Prover, goal: Term, given: Sequence[Term] | None = None) -> Query:
    """Return a query whose answers are Predictions, given these observations or else the user's."""
    from cilog.subjects.probability.predicting import Predicting

    return Predicting(prover.query(goal), prover.state["observations"] if given is None else given)


def all_predictions(next_outcome: Callable[[], Outcome]) -> list[Prediction]:
    """Return every answer of a query that `predict` made."""
    from cilog.subjects.probability.predicting import Prediction

    found = []
    while isinstance(outcome := next_outcome(), Prediction):
        found.append(outcome)
    return found
