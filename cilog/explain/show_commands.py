"""The command that shows the steps of a query."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from cilog.engine.outcomes import Outcome
from cilog.engine.query import Query
from cilog.session import proving, statements
from cilog.session.command import Conversation, command
from cilog.session.consulting import next_outcome
from cilog.session.dialog import Dialog, Request
from cilog.session.messages import Kind, Message

if TYPE_CHECKING:
    from cilog.explain.showing import Showing


@command("show QUERY")
def show(conversation: Conversation, request: Request) -> Dialog[None]:
    """Ask a query, and show the steps that lead to each answer.

    For a search, native or in your own clauses, a step is the frontier and the path being
    considered. A query with no search in it shows its proof. For example:
        show psearch([[a]], Path).
    """
    return proving.answer_query(conversation, statements.goal_of(request.statement), _watched)


def _watched(conversation: Conversation, query: Query) -> proving.Advance:
    from cilog.explain.showing import Showing

    shown = conversation.gallery.begin(conversation.workspace)
    return partial(
        _shown_outcome, conversation, Showing(query, conversation.subjects, shown.update)
    )


def _shown_outcome(conversation: Conversation, showing: Showing) -> Dialog[Outcome | None]:
    """Search on and show the steps, even if the search is stopped: they tell why it was long."""
    from cilog.pictures.scene import RecordFull

    try:
        outcome = yield from _with_steps_before_errors(conversation, showing)
    except RecordFull:
        showing.stop_recording()
        return (yield from _shown_outcome(conversation, showing))
    except KeyboardInterrupt as stop:
        stop.__traceback__ = None  # it holds the frames of the search, and so all its memory
        yield from _steps(showing, None)
        raise
    if outcome:
        yield from _steps(showing, outcome)
    return outcome


def _with_steps_before_errors(
    conversation: Conversation, showing: Showing
) -> Dialog[Outcome | None]:
    dialog, reply = next_outcome(conversation, showing.query), None
    while True:
        try:
            said = dialog.send(reply)
        except StopIteration as end:
            outcome: Outcome | None = end.value
            return outcome
        if isinstance(said, Message) and said.kind is Kind.ERROR:
            yield from _steps(showing, None)
        reply = yield said


def _steps(showing: Showing, outcome: Outcome | None) -> Iterator[Message]:
    if pages := showing.new_pages(outcome):
        yield Message.of_steps(pages, showing.latest)
