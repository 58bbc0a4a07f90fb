"""A game for two players, perhaps with chance or hidden information. Values are max's."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeAlias

State: TypeAlias = Any  # any hashable value but None
Move: TypeAlias = Any  # likewise
Lottery: TypeAlias = Sequence[tuple[float, State]]  # probabilities above 0 that sum to 1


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
    outcomes: Callable[[State], Lottery] = _missing
    deals: Callable[[Hashable], Lottery] = _missing
    sample_deal: Callable[[Hashable], State] | None = None
    known: Callable[[State], tuple[float, int] | None] | None = None
    book: Callable[[State], Move | None] | None = None
    describe: Callable[[Hashable], str] = repr


@dataclass(frozen=True, slots=True)
class Decision:
    """The value of a state, and the line of best play from it as far as the search can tell.

    The line is empty where nobody has a choice, and stops at a chance node.
    """

    value: float
    line: tuple[Move, ...]
