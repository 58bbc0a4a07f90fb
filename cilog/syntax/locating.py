"""Finds where a goal is written inside a Prolog clause. Clauses keep only where they begin."""

from cilog.errors import Position, Source
from cilog.syntax.grammar import Token
from cilog.syntax.printer import format_term
from cilog.syntax.prolog_lexer import scan_clause
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var, has_functor

_NECKS = (":-", "-->")


def _words(text: str, offset: int = 0) -> list[Token]:
    """Return a clause's tokens, less the brackets, which can be written in several ways."""
    return [token for token in scan_clause(text, offset)[0] if token.text not in ("(", ")")]


def _places(source: Source, offset: int, goal: Term) -> list[Position]:
    tokens, wanted = _words(source.text, offset), [one.text for one in _words(format_term(goal))]
    texts = [token.text for token in tokens]
    body = next((n for n, text in enumerate(texts) if text in _NECKS), len(texts))
    starts = (n for n in range(body, len(texts)) if texts[n : n + len(wanted)] == wanted)
    return [source.position(tokens[start].start) for start in starts]


def goal_position(clause: Position, goal: Term) -> Position:
    """Return the one place where the Prolog clause at a position spells a goal, or its start."""
    places = _places(clause.source, clause.offset, goal) if clause.source else []
    if (
        not places and has_functor(goal, "call", 1) and type(goal[1]) is Var
    ):  # a variable as a goal is stored so
        return goal_position(clause, goal[1])
    return places[0] if len(places) == 1 else clause


def cut_position(clause: Clause, ordinal: int) -> Position | None:
    """Return the place of one of the cuts in a clause's body, counted from 0."""
    places = _places(clause.source, clause.offset, "!") if clause.source else []
    return places[ordinal] if ordinal < len(places) else clause.position
