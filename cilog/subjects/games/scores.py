"""What a search works out for a node.

A score is a value and a pace, compared in that order, and max wants both high. The pace is 0
unless quick wins are preferred. Then a win (a value above 0) that is n plies off has the pace -n,
and a loss has +n. It counts from the node itself, so it holds wherever that state turns up.
"""

from collections.abc import Iterable
from math import fsum, inf
from typing import TypeAlias

from cilog.errors import GoalError
from cilog.subjects.games.events import Bound
from cilog.subjects.games.problem import Move

Score: TypeAlias = tuple[float, float]
Line: TypeAlias = "tuple[Move, Line] | None"  # linked, so that a node shares its child's
Result: TypeAlias = tuple[Score, Bound, Line]

WORST: Score = (-inf, -inf)
BEST: Score = (inf, inf)


def delayed(score: Score, plies: int) -> Score:
    """Return the score of the same result this many plies further off. Order is preserved."""
    value, pace = score
    if value > 0:
        return value, pace - plies
    return (value, pace + plies) if value < 0 else score


def expectation(weighted: Iterable[tuple[float, Score]]) -> Score:
    """Return the sum of some scores, each times its probability."""
    try:
        terms = [(weight * value, weight * pace) for weight, (value, pace) in weighted]
        if len(terms) == 1:
            return terms[0]
        return fsum(value for value, _ in terms), fsum(pace for _, pace in terms)
    except (OverflowError, ValueError):
        raise too_large_to_average() from None


def too_large_to_average() -> GoalError:
    repair = "Give a win and a loss finite values, such as 100 and -100."
    return GoalError("the game's values are too large to average", repair)


def moves_of(line: Line) -> tuple[Move, ...]:
    moves = []
    while line is not None:
        move, line = line
        moves.append(move)
    return tuple(moves)
