"""The dialogs of a query: its answers, and the depth bound."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TypeAlias

from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.engine.query import Query
from cilog.errors import GoalError, LimitError
from cilog.explain.how import how_dialog
from cilog.explain.proof import proof_of
from cilog.explain.proof_text import tree_lines
from cilog.explain.tracing import attach_trace
from cilog.session import advice, wording
from cilog.session.command import Conversation
from cilog.session.consulting import described, next_outcome
from cilog.session.dialog import Dialog, Leave, Prompt, diagnosed, hint, line, table, unknown_reply
from cilog.session.messages import Kind, Message
from cilog.session.workspace import Workspace
from cilog.terms.model import Term

AFTER_NO = 'Type "explain." to see where it failed, or "whynot." to look for yourself.'
ANSWER_PROMPT = Prompt("  [ok,more,how,help]: ", ("ok", "more", "how", "proof", "help"))
ASSUMING_PROMPT = Prompt("  [more,ok,how,help]: ", ANSWER_PROMPT.choices)
ANSWER_HELP = (
    ("more.", "look for another answer"),
    ("how.", "walk through the proof of this answer, a rule at a time"),
    ("proof.", "show the whole proof as a tree"),
    ("ok.", "go back to the cilog prompt; typing any command does so too"),
)
BOUND_PROMPT = Prompt("     [New-depth-bound,where,ok,help]: ", ("none", "where", "ok", "help"))
BOUND_HELP = (
    ("100.", "start the query again at this depth bound; any number will do"),
    ("none.", "start it again with no bound; Ctrl-C stops it"),
    ("where.", "start it again, and stop at each goal that is cut off"),
    ("ok.", "give up: the search was cut off, so this does not mean No"),
)


Advance: TypeAlias = Callable[[], Dialog[Outcome | None]]  # goes on to a query's next outcome


def _traced(conversation: Conversation, query: Query) -> Advance:
    attach_trace(conversation, query)
    return partial(next_outcome, conversation, query)


def answer_query(
    conversation: Conversation,
    goal: Term,
    begin: Callable[[Conversation, Query], Advance] = _traced,
) -> Dialog[None]:
    """Offer a query's answers one by one, and say how the search ended."""
    workspace = conversation.workspace
    query: Query | None = workspace.prover.query(goal)
    conversation.last_query = goal
    workspace.nogoods.advise(goal)
    while query is not None:
        advance, answered = begin(conversation, query), False
        while isinstance(outcome := (yield from advance()), Answer):
            answered = True
            if not (yield from _wants_more(conversation, query, outcome)):
                return
        query = None
        if isinstance(outcome, BoundReached):
            yield from likely_causes(workspace, goal)
            query = yield from _deeper_query(workspace, goal, outcome)
        elif outcome and answered:
            yield line("No more answers.")
        elif outcome:
            yield from verdict(workspace, goal, outcome)
            yield hint(AFTER_NO)


def first_answer(workspace: Workspace, goal: Term) -> Iterator[Message]:
    """Give a query's first answer or its verdict, and ask nothing."""
    workspace.nogoods.advise(goal)
    try:
        outcome = workspace.prover.query(goal).next()
    except (GoalError, LimitError) as error:
        yield Message(Kind.ERROR, described(error))
    else:
        yield from verdict(workspace, goal, outcome)


def verdict(workspace: Workspace, goal: Term, outcome: Outcome) -> Iterator[Message]:
    """Say what a search came to, as if it were the first outcome."""
    lines = wording.first_outcome_lines(goal, outcome)
    if isinstance(outcome, Answer):
        yield Message(Kind.ANSWER, "\n".join(lines))
    else:
        yield line("\n".join(lines))
        yield from likely_causes(workspace, goal)


def likely_causes(workspace: Workspace, goal: Term) -> Iterator[Message]:
    """Point out what in the clauses may have made a query fail."""
    if note := advice.unevaluated_arithmetic(goal, workspace.database):
        yield diagnosed(note)


def _wants_more(conversation: Conversation, query: Query, answer: Answer) -> Dialog[bool]:
    shown = Message(Kind.ANSWER, "\n".join(wording.answer_lines(answer)))
    proof = cache(lambda: proof_of(query))
    while True:
        yield shown
        reply = yield ASSUMING_PROMPT if answer.assuming else ANSWER_PROMPT
        if reply.choice in ("ok", "more"):
            return bool(reply.choice == "more")
        if reply.choice == "how":
            left = yield from how_dialog(conversation, proof())
            if left in (Leave.RETRY, Leave.PROMPT):
                return left is Leave.RETRY
        elif reply.choice == "proof":
            yield line("\n".join(tree_lines(proof())))
        else:
            yield table(ANSWER_HELP) if reply.choice == "help" else unknown_reply(reply)


def _deeper_query(workspace: Workspace, goal: Term, reached: BoundReached) -> Dialog[Query | None]:
    """Offer to start again at another bound, which applies to this query alone."""
    while True:
        yield line("\n".join(wording.cut_off_lines(reached)))
        reply = yield BOUND_PROMPT
        if reply.choice == "ok":
            return None
        if reply.choice == "none" or (reply.number is not None and reply.number >= 0):
            return workspace.prover.query(goal, bound=reply.number)
        if reply.choice == "where":
            query = workspace.prover.query(goal, bound=reached.bound)
            query.journal.stops_at_bound = True
            return query
        yield table(BOUND_HELP) if reply.choice == "help" else unknown_reply(reply)
