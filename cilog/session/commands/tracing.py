"""The trace: a line for each call that a query makes, and for what becomes of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cilog.api import wording
from cilog.api.statements import refusal
from cilog.engine.query import Query
from cilog.engine.stepping.frontier import DepthFirst
from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, line
from cilog.syntax.printer import format_term
from cilog.syntax.quoting import format_atom
from cilog.terms.model import Key, Term, has_functor, operands

if TYPE_CHECKING:
    from cilog.explain.trace import Chosen, Deepened, Event

DEEPEST_INDENT = 20
LONGEST_GOAL = 120  # characters


@command("trace [on|off|NAME]")
def trace(conversation: Conversation, request: Request) -> Dialog[None]:
    """Show each call, exit, redo and failure of the queries that follow.

    "trace on." shows every predicate, and "trace off." none. To see only some, name them:
        trace choose/3, psearch.
    """
    argument = request.argument
    if type(argument) is str and argument in ("on", "off"):
        conversation.traced = frozenset() if argument == "on" else None
    elif argument is not None:
        named = [_predicate(part, request) for part in operands(argument, ",")]
        conversation.traced = frozenset(named)
        workspace = conversation.workspace
        keys = [*workspace.own_keys(), *workspace.library.public_keys()]
        known = {*keys, *(name for name, _ in keys)}
        for unknown in (one for one in named if one not in known):
            yield line(f"Nothing defines {_written(unknown)} yet.")
    yield line(_setting(conversation.traced))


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


def _predicate(term: Term, request: Request) -> str | Key:
    if type(term) is str:
        return term
    if has_functor(term, "/", 2) and type(term[1]) is str and type(term[2]) is int:
        return (term[1], term[2])
    raise refusal(
        request.typed,
        "trace takes on, off, or the names of predicates",
        "For example: trace choose/3, psearch.",
    )


def _setting(traced: Chosen | None) -> str:
    if traced is None:
        return "Tracing is off."
    return f"Tracing {wording.listed(sorted(map(_written, traced))) or 'every predicate'}."


def _written(predicate: str | Key) -> str:
    return format_atom(predicate) if isinstance(predicate, str) else wording.format_key(predicate)
