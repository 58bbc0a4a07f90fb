"""What a game search tells its observer. An event holds a change, never a copy of the tree.

A search sends `Started`, then its trees, and last `Decided`. `IterationBegan` comes before each
pass of iterative deepening, and `DealBegan` before the tree of each deal. A tree is sent depth
first, and its events nest like brackets, each being about the innermost node that is still open:

    Entered         opens a node, as a child of the open one
    Expanded        says whose turn it is there; a leaf has none
    Improved        the child just closed is the best so far
    Tied            it is exactly as good as the best, which is kept
    Cutoff          the remaining children are not tried
    Valued          closes the node

A pass that runs out of time ends with `IterationAbandoned`, and leaves its nodes open. `Weighed`
follows the last deal. Monte Carlo tree search sends no trees, but a `PlayedOut` for each playout
and then `Weighed`. The states and moves of `best_move/5` are frozen terms: see
`cilog.terms.frozen.thaw`.
"""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from cilog.subjects.games.problem import Game, Move, Player, State


class BoundType(Enum):
    """Whether a node's value is exact, a lower bound or an upper bound, as a view words it."""

    EXACT = ""
    AT_LEAST = "at least "
    AT_MOST = "at most "


class ValueSource(Enum):
    """Where a node's value came from."""

    TERMINAL = auto()
    EVALUATION = auto()  # at the depth limit
    CHILDREN = auto()
    TABLE = auto()  # the transposition table
    KNOWN = auto()  # exact knowledge, such as an endgame table


class Started(NamedTuple):
    """A search begins from a state or a view. Alpha and beta mean nothing unless it `prunes`."""

    algorithm: str
    state: State
    prunes: bool


class IterationBegan(NamedTuple):
    """Iterative deepening starts again from the root, to this depth."""

    depth: int


class IterationAbandoned(NamedTuple):
    """Time ran out in the pass to this depth, so the pass before it decides."""

    depth: int


class DealBegan(NamedTuple):
    """The next tree is that of one deal. A sampled deal's probability is its share of the draws."""

    state: State
    probability: float


class Branch(NamedTuple):
    """The way to a state: a move, or an outcome with a probability. The root has neither."""

    state: State
    move: Move | None = None
    probability: float | None = None


def branches_of(game: Game, state: State, player: Player) -> list[Branch]:
    """Return the ways out of a state in which this player is to move."""
    if player is Player.CHANCE:
        return [Branch(child, None, chance) for chance, child in game.outcomes(state)]
    return [Branch(child, move) for move, child in game.moves(state)]


class Entered(NamedTuple):
    """A node is visited, with this alpha-beta window."""

    branch: Branch
    alpha: float
    beta: float


class Expanded(NamedTuple):
    """The open node's children will be tried."""

    player: Player


class Improved(NamedTuple):
    """The open node has a new best move, and this is its window now."""

    move: Move
    value: float
    alpha: float
    beta: float


class Tied(NamedTuple):
    """A move of the open node has the same exact value as the one that is kept as best."""

    move: Move
    best: Move
    rule: str = "earliest"  # a search in clauses may keep the latest


class Cutoff(NamedTuple):
    """These children of the open node, one or more, cannot matter and are not tried."""

    branches: tuple[Branch, ...]


class Valued(NamedTuple):
    """The open node is finished, and gives this value to its parent."""

    value: float
    bound: BoundType
    source: ValueSource


class PlayedOut(NamedTuple):
    """A playout selected these branches of the tree, and its simulation gave this value."""

    branches: tuple[Branch, ...]
    value: float


class Average(NamedTuple):
    """A move's mean value, over the deals or else over so many playouts."""

    move: Move
    value: float
    playouts: int | None = None


class Weighed(NamedTuple):
    """The player at the root chooses among these moves: the first, if some are `tied` as best."""

    player: Player
    averages: tuple[Average, ...]
    tied: tuple[Move, ...] = ()


class Decided(NamedTuple):
    """The search is over. The line starts with the best move, if there is a choice."""

    value: float
    line: tuple[Move, ...]
    from_book: bool = False


Event: TypeAlias = (
    Started
    | IterationBegan
    | IterationAbandoned
    | DealBegan
    | Entered
    | Expanded
    | Improved
    | Tied
    | Cutoff
    | Valued
    | PlayedOut
    | Weighed
    | Decided
)
