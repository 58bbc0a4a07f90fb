"""What a search stops to ask the user: askable goals, errors in goals, and goals at the bound."""

import time

from cilog.engine.askables import Question, Reply, Value
from cilog.engine.journal import AtBound
from cilog.engine.outcomes import Outcome
from cilog.engine.query import Query
from cilog.errors import GoalError, LimitError
from cilog.explain.why import why_dialog
from cilog.session import wording
from cilog.session.command import Conversation
from cilog.session.dialog import Dialog, Leave, Prompt, Request, line, table, unknown_reply
from cilog.session.messages import Kind, Message
from cilog.syntax.printer import format_term
from cilog.terms.walk import is_ground

RULING_HELP = (
    ("fail.", "take this goal to be false, and go on"),
    ("succeed.", "take it to be true, and go on"),
    ("why.", "show the rule that needs this goal"),
    ("ok.", "give up the query"),
)
ERROR_PROMPT = Prompt("     [fail,succeed,why,ok,help]: ", ("fail", "succeed", "why", "ok", "help"))
WHERE_PROMPT = Prompt(
    "     [fail,succeed,proceed,why,ok,help]: ", (*ERROR_PROMPT.choices, "proceed")
)
WHERE_HELP = (
    ("fail.", "leave this goal cut off, and go on to the next"),
    ("proceed.", "do the same, and stop no more"),
    *RULING_HELP[1:],
)
QUESTION_REPLIES = ("unknown", "why", "help", "fail", "prompt")
QUESTION_HELP = (
    ("unknown.", "you do not know, so the goal's own clauses are tried"),
    ("why.", "show the rule that needs the reply"),
    ("fail.", "take the goal to be false for this query only"),
    ("prompt.", "give up the query"),
    ("", 'Replies are remembered until you type "clear asked."'),
)


def next_outcome(conversation: Conversation, query: Query) -> Dialog[Outcome | None]:
    """Search on, consulting the user when need be. None means that the query was given up."""
    seconds = 0.0
    while True:
        started = time.process_time()
        try:
            outcome = query.next()
        except GoalError as error:
            seconds += time.process_time() - started
            if not (yield from _consult(conversation, query, error)):
                return None
        except LimitError as error:
            yield Message(Kind.ERROR, described(error))
            return None
        else:
            seconds += time.process_time() - started
            if conversation.reports_runtime:
                yield line(f" Runtime since last report: {seconds:.3f} secs.")
            return outcome


def described(error: GoalError | LimitError) -> str:
    """Return the words for an error that ended a search."""
    return f"stopped: {error}" if isinstance(error, LimitError) else str(error)


def _consult(conversation: Conversation, query: Query, error: GoalError) -> Dialog[bool]:
    """Settle what stopped a query, and say whether it is to go on."""
    if isinstance(error, Question):
        return (yield from _ask(conversation, query, error))
    goal = format_term(error.goal, limit=wording.LONGEST_GOAL)
    if isinstance(error, AtBound):
        heading = f"  Depth-bound reached. Current subgoal: {goal}."
        prompt, advice = WHERE_PROMPT, table(WHERE_HELP)
    else:
        yield Message(Kind.ERROR, str(error))
        heading = f"  Error in built-in predicate: {goal}."
        prompt, advice = ERROR_PROMPT, table(RULING_HELP)
    while True:
        yield line(heading)
        reply = yield prompt
        if reply.choice not in prompt.choices:
            yield unknown_reply(reply)
        elif reply.choice == "help":
            yield advice
        elif reply.choice == "why":
            if (yield from why_dialog(conversation, query)) is Leave.PROMPT:
                return False
        elif reply.choice == "ok":
            return False
        else:
            query.journal.stops_at_bound &= reply.choice != "proceed"
            query.decide(error, succeed=reply.choice == "succeed")
            return True


def _ask(conversation: Conversation, query: Query, question: Question) -> Dialog[bool]:
    if question.wants_value:
        text = f"{question.text} [value,unknown,why,help]: "
        prompt = Prompt(text, QUESTION_REPLIES, takes_terms=True)
        advice = ("21.", "the value: a number, a word or any term without variables")
    else:
        text = f"{question.text} [yes,no,unknown,why,help]: "
        prompt = Prompt(text, ("yes", "no", *QUESTION_REPLIES))
        advice = ("yes. no.", "say whether the goal is true")
    while True:
        reply = yield prompt
        if reply.choice == "why":
            if (yield from why_dialog(conversation, query)) is Leave.PROMPT:
                return False
        elif reply.choice == "help":
            yield table((advice, *QUESTION_HELP))
        elif reply.choice == "prompt":
            return False
        elif reply.choice == "fail":
            query.decide(question, succeed=False)
            return True
        elif given := _as_reply(reply, question):
            query.journal.replies.remember(question, given)
            return True
        else:
            yield line(f'   Unknown response "{reply}". For help type "help.".')


def _as_reply(reply: Request, question: Question) -> Reply | Value | None:
    if reply.choice == "unknown" or (reply.choice in ("yes", "no") and not question.wants_value):
        return Reply(reply.choice)
    term = reply.typed.term
    is_value = question.wants_value and reply.typed.command is None and is_ground(term)
    return Value(term) if is_value else None


def released(stop: BaseException) -> str:
    """Free what a search held when Ctrl-C or a lack of memory stopped it, and say which it was."""
    stop.__traceback__ = None  # it holds the frames of the search, and so all its memory
    return "Out of memory" if isinstance(stop, MemoryError) else "Stopped"
