"""Commands that make declarations, and list them."""

from collections.abc import Iterator

from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request
from cilog.session.listing import entry_lines
from cilog.session.messages import Message
from cilog.session.workspace import Workspace
from cilog.terms.clause import Declaration


@command("deterministic GOAL")
def deterministic(conversation: Conversation, request: Request) -> None:
    """Keep only the first proof of each call that matches.

    For example:
        deterministic choose(_, _, _).
    """
    conversation.workspace.tell([request.statement])


@command("askable GOAL")
def askable(conversation: Conversation, request: Request) -> None:
    """Declare the goals that the user can be asked about.

    For example:
        askable lit(Light).
    """
    conversation.workspace.tell([request.statement])


@command("askables")
def askables(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the askable declarations."""
    yield from _declared(conversation.workspace, "askable")


@command("assumable GOAL")
def assumable(conversation: Conversation, request: Request) -> None:
    """Declare the goals that a proof can assume.

    For example:
        assumable ok(Switch), live(outside).
    """
    conversation.workspace.tell([request.statement])


@command("assumables")
def assumables(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the assumable declarations."""
    yield from _declared(conversation.workspace, "assumable")


@command("arbitrary GOAL")
def arbitrary(conversation: Conversation, request: Request) -> None:
    """Let a proof assume a value for something, but only one.

    For example:
        arbitrary colour(Thing)=Value.
    """
    conversation.workspace.tell([request.statement])


@command("arbitraries")
def arbitraries(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the arbitrary declarations."""
    yield from _declared(conversation.workspace, "arbitrary")


@command("prob GOAL:P")
def prob(conversation: Conversation, request: Request) -> None:
    """Declare a chance event, or alternatives of which one is true.

    For example:
        prob rain:0.3.
        prob spin(T)=red:2, spin(T)=blue:1.
        prob flip(Coin, P):P.
    """
    conversation.workspace.tell([request.statement])


@command("probs")
def probs(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the prob declarations."""
    yield from _declared(conversation.workspace, "prob")


def _declared(workspace: Workspace, kind: str) -> Iterator[Message]:
    entries = workspace.database.entries
    return entry_lines(one for one in entries if isinstance(one, Declaration) and one.kind == kind)
