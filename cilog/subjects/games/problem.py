"""A two-player zero-sum game, the settings and scores of a search, and its errors.

A game may have chance or hidden information. Values are max's. The default settings give the
textbook algorithm.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from math import fsum, inf
from typing import Any, NamedTuple, TypeAlias

from cilog.errors import GoalError, LimitError

State: TypeAlias = Any  # any hashable value but None
Move: TypeAlias = Any  # likewise
Distribution: TypeAlias = Sequence[tuple[float, State]]  # probabilities above 0 that sum to 1

Priority: TypeAlias = Callable[[State, Move], float]

# A value and a pace, compared in that order; max wants both high. The pace is 0 unless quick wins
# are preferred. Then a win (a value above 0) that is n plies off has the pace -n, and a loss +n.
# It counts from the node itself, so it holds in every transposition.
Score: TypeAlias = tuple[float, float]
WORST: Score = (-inf, -inf)
BEST: Score = (inf, inf)

MAX_PLIES = 250_000


class Player(Enum):
    """Whose turn it is. Turns need not alternate."""

    MAX = "max"
    MIN = "min"
    CHANCE = "chance"


def _missing(state: State) -> Any:
    raise NotImplementedError(f"the game leaves out a rule that {state!r} needs")


@dataclass(frozen=True)
class Game:
    """The rules. A search asks `terminal` first, and the rest only if that gives None.

    `moves` gives one or more pairs of a move and the next state. `deals` and `sample_deal` take a
    player's view. `known` gives a state's exact value and the plies left with best play, if it
    can, and `book` the move to make at the root. `describe` words a state or move for an error.
    """

    to_move: Callable[[State], Player]
    moves: Callable[[State], Sequence[tuple[Move, State]]]
    terminal: Callable[[State], float | None]
    evaluate: Callable[[State], float] = _missing
    outcomes: Callable[[State], Distribution] = _missing
    deals: Callable[[Hashable], Distribution] = _missing
    sample_deal: Callable[[Hashable], State] | None = None
    known: Callable[[State], tuple[float, int] | None] | None = None
    book: Callable[[State], Move | None] | None = None
    describe: Callable[[Hashable], str] = repr


class Decision(NamedTuple):
    """The value of a state, and its principal variation as far as the search can tell.

    The line is empty where nobody has a choice, and stops at a chance node.
    """

    value: float
    line: tuple[Move, ...]


class Algorithm(Enum):
    MINIMAX = "minimax"
    ALPHABETA = "alphabeta"
    EXPECTIMINIMAX = "expectiminimax"
    WEIGHTED_MINIMAX = "weighted_minimax"
    MONTE_CARLO_MINIMAX = "monte_carlo_minimax"
    MCTS = "mcts"


class CutRule(Enum):
    """When alpha-beta makes a cutoff."""

    NONE = "none"
    EQUAL = "equal"  # once alpha >= beta
    STRICT = "strict"  # once alpha > beta


@dataclass(frozen=True)
class Settings:
    """An algorithm and its options. A ply is a player's move: chance takes up no depth."""

    algorithm: Algorithm
    samples: int = 1  # of deals, children or playouts
    samples_children: bool = False
    depth: int | None = None
    seconds: float | None = None  # deepen, or play out, for this long
    prune: CutRule | None = None  # None leaves it to the algorithm
    bounds: tuple[float, float] | None = None  # on every value, so that chance nodes can cut
    by_evaluation: bool = False  # try first the move whose result looks best
    priority: Priority | None = None  # or the move that this ranks highest
    history: bool = False
    table: bool = False
    quickest: bool = False
    max_nodes: int | None = None
    max_seconds: float | None = None

    @property
    def pruning(self) -> CutRule:
        if self.prune is not None:
            return self.prune
        prunes = self.algorithm is Algorithm.ALPHABETA or self.bounds is not None
        return CutRule.EQUAL if prunes else CutRule.NONE

    @property
    def allows_chance(self) -> bool:
        return self.algorithm not in (Algorithm.MINIMAX, Algorithm.ALPHABETA)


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


def repetition(game: Game, state: State, has_depth: bool) -> GoalError:
    repair = "Limit the search with the option depth(N), or solve the game with endgame tables."
    if has_depth:
        repair = "Chance alone leads back to it, which takes up no depth. Leave that outcome out."
    message = f"the game can come back to {game.describe(state)}, so the search would never end"
    return GoalError(message, repair)


def endless_line() -> LimitError:
    return LimitError(
        f"the game search gave up on a line of play {MAX_PLIES:,} plies long, which is the limit. "
        "If the game can go on for ever, use the option depth(N)"
    )
