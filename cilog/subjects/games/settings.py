"""Which game algorithm to run, and how. The defaults give the textbook algorithm."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from cilog.subjects.games.problem import Move, State

Priority: TypeAlias = Callable[[State, Move], float]


class Algorithm(Enum):
    MINIMAX = "minimax"
    ALPHABETA = "alphabeta"
    EXPECTIMINIMAX = "expectiminimax"
    WEIGHTED_MINIMAX = "weighted_minimax"
    MONTE_CARLO_MINIMAX = "monte_carlo_minimax"
    MCTS = "mcts"


class Prune(Enum):
    """When the rest of a node's moves are cut."""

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
    prune: Prune | None = None  # None leaves it to the algorithm
    bounds: tuple[float, float] | None = None  # on every value, so that chance nodes can cut
    by_evaluation: bool = False  # try first the move whose result looks best
    priority: Priority | None = None  # or the move that this ranks highest
    history: bool = False
    table: bool = False
    quickest: bool = False
    max_nodes: int | None = None
    max_seconds: float | None = None

    @property
    def pruning(self) -> Prune:
        if self.prune is not None:
            return self.prune
        prunes = self.algorithm is Algorithm.ALPHABETA or self.bounds is not None
        return Prune.EQUAL if prunes else Prune.NONE

    @property
    def allows_chance(self) -> bool:
        return self.algorithm not in (Algorithm.MINIMAX, Algorithm.ALPHABETA)
