"""The errors for a game that an algorithm cannot search."""

from cilog.errors import GoalError, LimitError
from cilog.subjects.games.problem import Game, Move, State

MOST_PLIES = 250_000


def unexpected_chance(game: Game, state: State, algorithm: str) -> GoalError:
    return GoalError(
        f"{algorithm} cannot value {game.describe(state)}, where chance is to move",
        "Use expectiminimax, which weighs each outcome by its probability.",
    )


def repetition(game: Game, state: State, has_depth: bool) -> GoalError:
    repair = "Limit the search with the option depth(N), or solve the game with endgame tables."
    if has_depth:
        repair = "Chance alone leads back to it, which takes up no depth. Leave that outcome out."
    message = f"the game can come back to {game.describe(state)}, so the search would never end"
    return GoalError(message, repair)


def endless_line() -> LimitError:
    return LimitError(
        f"the game search gave up on a line of play {MOST_PLIES:,} plies long, which is the limit. "
        "If the game can go on for ever, use the option depth(N)"
    )


def out_of_bounds(game: Game, state: State, value: float, low: float, high: float) -> GoalError:
    return GoalError(
        f"{game.describe(state)} has the value {value}, which is outside bounds({low}, {high})",
        "Widen the bounds. Pruning is right only if they hold every value and estimate.",
    )


def illegal_book_move(game: Game, state: State, move: Move) -> GoalError:
    return GoalError(
        f"the book gives {game.describe(move)} for {game.describe(state)}, "
        "which is not a legal move there",
        "Correct the book, or build it again from these rules.",
    )
