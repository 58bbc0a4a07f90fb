"""The trace: a line for each call that a query makes, and for what becomes of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cilog.engine.query import Query
from cilog.engine.stepping.frontier import DepthFirst
from cilog.session.command import Conversation
from cilog.session.dialog import line
from cilog.syntax.printer import format_term

if TYPE_CHECKING:
    from cilog.explain.trace import Deepened, Event

DEEPEST_INDENT = 20
LONGEST_GOAL = 120  # characters


def attach_trace(conversation: Conversation, query: Query) -> None:
    """Have a query print its trace as it runs, if tracing is on."""
    if conversation.traced is not None:
        from cilog.explain.trace import follow

        depth_first = conversation.workspace.prover.strategy is DepthFirst
        follow(query, conversation.traced, depth_first, lambda e: conversation.say(line(_text(e))))


def _text(event: Event | Deepened) -> str:
    from cilog.explain.trace import Deepened

    if isinstance(event, Deepened):
        return f"Going deeper, to bound {event.bound:,}, from the first cut-off."
    indent = "  " * (1 + min(event.depth, DEEPEST_INDENT))
    depth = f"[{event.depth}] " if event.depth > DEEPEST_INDENT else ""
    return f"{indent}{depth}{event.port.value}: {format_term(event.goal, limit=LONGEST_GOAL)}"
