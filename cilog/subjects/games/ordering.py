"""The order in which a node's moves are tried. Good moves first means more cuts."""

from collections import Counter
from collections.abc import Sequence
from math import inf

from cilog.subjects.games.problem import Game, Move, Player, State
from cilog.subjects.games.settings import Settings


class MoveOrder:
    """Ranks by the move that was best here before, then by priority, then by history.

    Moves that tie stay in the game's order.
    """

    def __init__(self, game: Game, settings: Settings) -> None:
        self._game = game
        self._settings = settings
        self._history: Counter[tuple[Player, Move]] = Counter()

    def arrange(
        self, state: State, player: Player, moves: Sequence[tuple[Move, State]], first: Move | None
    ) -> Sequence[tuple[Move, State]]:
        """Return the moves, likeliest first."""
        settings = self._settings
        sign = 1 if player is Player.MAX else -1

        def rank(choice: tuple[Move, State]) -> tuple[bool, float, float]:
            move, following = choice
            priority: float = 0
            if settings.by_evaluation:
                priority = sign * self._estimate(following)
            elif settings.priority:
                priority = settings.priority(state, move)
            return move == first, priority, self._history.get((player, move), 0)

        return sorted(moves, key=rank, reverse=True) if len(moves) > 1 else moves

    def credit(self, player: Player, move: Move, depth: float) -> None:
        """Note that a move was best or caused a cut. The deeper the search, the more it counts."""
        if self._settings.history:
            self._history[player, move] += 1 if depth == inf else int(depth) ** 2

    def _estimate(self, state: State) -> float:
        value = self._game.terminal(state)
        return self._game.evaluate(state) if value is None else value
