"""The command that chooses which predicates are traced."""

from cilog.session import wording
from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, line
from cilog.session.statements import refusal
from cilog.syntax.literals import format_atom
from cilog.terms.model import Key, Term, has_functor, operands


@command("trace [on|off|NAME]", is_lasting=True)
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


def _setting(traced: frozenset[str | Key] | None) -> str:
    if traced is None:
        return "Tracing is off."
    return f"Tracing {wording.listed(sorted(map(_written, traced))) or 'every predicate'}."


def _written(predicate: str | Key) -> str:
    return format_atom(predicate) if isinstance(predicate, str) else wording.format_key(predicate)
