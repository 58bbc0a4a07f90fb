"""Finds the clauses that a game depends on, to tell whether a table was made for them."""

from cilog.engine.database import Database
from cilog.library.dependencies import Rules, rules_behind

__all__ = ["Rules", "rules_of"]

RULES = (("to_move", 2), ("move", 3), ("terminal", 2), ("canonical", 2), ("endgame_position", 1))


def rules_of(database: Database) -> Rules:
    """Return what identifies the game that a program defines."""
    return rules_behind(RULES, database)
