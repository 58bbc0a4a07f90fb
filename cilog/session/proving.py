"""The dialogs of a query: its answers, the depth bound, and errors in goals."""

import time
from collections.abc import Iterator

from cilog.api import advice, wording
from cilog.api.workspace import Workspace
from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.engine.query import Query
from cilog.errors import GoalError, LimitError
from cilog.session.command import Conversation
from cilog.session.dialog import Dialog, Prompt, diagnosed, line, table, unknown_reply
from cilog.session.messages import Kind, Message
from cilog.syntax.printer import format_term
from cilog.terms.model import Term

ANSWER_PROMPT = Prompt("  [ok,more,how,help]: ", ("ok", "more", "how", "help"))
ANSWER_HELP = (
    ("more.", "look for another answer"),
    ("ok.", "go back to the cilog prompt; typing any command does so too"),
)
BOUND_PROMPT = Prompt("     [New-depth-bound,where,ok,help]: ", ("none", "where", "ok", "help"))
BOUND_HELP = (
    ("100.", "start the query again at this depth bound; any number will do"),
    ("none.", "start it again with no bound; Ctrl-C stops it"),
    ("ok.", "give up: the search was cut off, so this does not mean No"),
)
ERROR_PROMPT = Prompt("     [fail,succeed,why,ok,help]: ", ("fail", "succeed", "why", "ok", "help"))
ERROR_HELP = (
    ("fail.", "take this goal to be false, and go on"),
    ("succeed.", "take it to be true, and go on"),
    ("ok.", "give up the query"),
)


def answer_query(conversation: Conversation, goal: Term) -> Dialog[None]:
    """Offer a query's answers one by one, and say how the search ended."""
    workspace = conversation.workspace
    query: Query | None = workspace.prover.query(goal)
    answered = False
    while query is not None:
        outcome = yield from _next_outcome(conversation, query)
        if outcome is None:
            return
        if isinstance(outcome, Answer):
            answered = True
            if not (yield from _wants_more(outcome)):
                return
        elif isinstance(outcome, BoundReached):
            yield from likely_causes(workspace, goal)
            query, answered = (yield from _deeper_query(workspace, goal, outcome)), False
        elif answered:
            yield line("No more answers.")
            return
        else:
            yield from verdict(workspace, goal, outcome)
            return


def first_answer(workspace: Workspace, goal: Term) -> Iterator[Message]:
    """Give a query's first answer or its verdict, and ask nothing."""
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


def described(error: GoalError | LimitError) -> str:
    """Return the words for an error that ended a search."""
    return f"stopped: {error}" if isinstance(error, LimitError) else str(error)


def _next_outcome(conversation: Conversation, query: Query) -> Dialog[Outcome | None]:
    """Search on, consulting the user about errors. None means that the query was given up."""
    seconds = 0.0
    while True:
        started = time.process_time()
        try:
            outcome = query.next()
        except LimitError as error:
            yield Message(Kind.ERROR, described(error))
            return None
        except GoalError as error:
            seconds += time.process_time() - started
            succeed = yield from _ruling_on(error)
            if succeed is None:
                return None
            query.decide(error, succeed)
        else:
            seconds += time.process_time() - started
            if conversation.reports_runtime:
                yield line(f" Runtime since last report: {seconds:.3f} secs.")
            return outcome


def _wants_more(answer: Answer) -> Dialog[bool]:
    shown = Message(Kind.ANSWER, "\n".join(wording.answer_lines(answer)))
    while True:
        yield shown
        reply = yield ANSWER_PROMPT
        if reply.choice in ("ok", "more"):
            return bool(reply.choice == "more")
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
        yield table(BOUND_HELP) if reply.choice == "help" else unknown_reply(reply)


def _ruling_on(error: GoalError) -> Dialog[bool | None]:
    """Ask whether a goal that cannot be decided is to succeed. None gives up the query."""
    yield Message(Kind.ERROR, str(error))
    goal = format_term(error.goal, limit=wording.LONGEST_GOAL)
    while True:
        yield line(f"  Error in built-in predicate: {goal}.")
        reply = yield ERROR_PROMPT
        if reply.choice == "ok":
            return None
        if reply.choice in ("fail", "succeed"):
            return bool(reply.choice == "succeed")
        yield table(ERROR_HELP) if reply.choice == "help" else unknown_reply(reply)
