"""Opening books: a move for each position near the start of a game, worked out beforehand."""

from collections.abc import Callable

from cilog.subjects.games.problem import Game, Move, Player, State
from cilog.subjects.limits import Budget

MOST_POSITIONS = 10_000


def opening_positions(
    game: Game, start: State, plies: int, most: int = MOST_POSITIONS
) -> list[State]:
    """Return each position in which a player can have to make one of the first moves, once.

    The nearest come first. A turn of chance counts as a ply.
    """
    budget = Budget("the opening book", "positions", most)
    choices: list[State] = []
    seen, level = {start}, [start]
    while level and plies:
        plies -= 1
        following: list[State] = []
        for state in level:
            if game.terminal(state) is not None:
                continue
            budget.spend()
            is_chance = game.to_move(state) is Player.CHANCE
            if not is_chance:
                choices.append(state)
            if plies:
                rule: Callable[[State], Move] = game.outcomes if is_chance else game.moves
                following += (child for _, child in rule(state))
        level = [state for state in dict.fromkeys(following) if state not in seen]
        seen.update(level)
    return choices
