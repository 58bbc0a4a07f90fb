"""The dialogs of a query: its answers, the depth bound, askable goals and errors in goals."""

import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TypeAlias

from cilog.engine.askables import Question, Reply, Value
from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.engine.query import Query
from cilog.engine.run import AtBound, LineWanted
from cilog.errors import GoalError, Halt, LimitError
from cilog.session import advice
from cilog.session.command import Ask, SessionState, command
from cilog.session.dialog import (
    Dialog,
    Leave,
    Prompt,
    Request,
    diagnosed,
    hint,
    line,
    table,
    unknown_reply,
)
from cilog.session.loops import cut_off_lines, first_outcome_lines
from cilog.session.messages import MAX_GOAL_LENGTH, Kind, Message, answer_lines, described
from cilog.session.statements import goal_of
from cilog.session.workspace import Workspace
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.clause import Language
from cilog.terms.model import Key, Term
from cilog.terms.walk import is_ground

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
Begin: TypeAlias = Callable[[SessionState, Query], Advance]
OVERRIDE_HELP = (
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
    *OVERRIDE_HELP[1:],
)
INPUT_PROMPT = Prompt("|: ", (), takes_line=True)
QUESTION_REPLIES = ("unknown", "why", "help", "fail", "prompt")
QUESTION_HELP = (
    ("unknown.", "you do not know, so the goal's own clauses are tried"),
    ("why.", "show the rule that needs the reply"),
    ("fail.", "take the goal to be false for this query only"),
    ("prompt.", "give up the query"),
    ("", 'Replies are remembered until you type "clear asked."'),
)


def traced(
    state: SessionState, query: Query, wanted: frozenset[str | Key] | None = None
) -> Advance:
    """Return what goes on to a query's next outcome, with a trace if one is wanted or is on."""
    if (predicates := state.traced if wanted is None else wanted) is not None:
        from cilog.explain.trace import print_trace

        print_trace(state, query, predicates)
    return partial(next_outcome, state, query)


def answer_query(
    state: SessionState,
    goal: Term,
    begin: Begin = traced,
) -> Dialog[None]:
    """Offer a query's answers one by one, and say how the search ended."""
    workspace, language = state.workspace, state.language_of(goal)
    query: Query | None = state.query(goal)
    state.last_query = goal
    state.advise(goal)
    while query is not None:
        advance, answered = begin(state, query), False
        while isinstance(outcome := (yield from advance()), Answer):
            answered = True
            if not (yield from _wants_more(state, query, outcome)):
                return
        query = None
        if isinstance(outcome, BoundReached):
            yield from likely_causes(workspace, goal)
            query = yield from _deeper_query(workspace, goal, outcome, language)
        elif outcome and answered:
            yield line("No more answers.")
        elif outcome:
            yield from verdict(workspace, goal, outcome)
            yield hint(AFTER_NO)


def verdict(workspace: Workspace, goal: Term, outcome: Outcome) -> Iterator[Message]:
    """Say what a search came to, as if it were the first outcome."""
    lines = first_outcome_lines(goal, outcome)
    if isinstance(outcome, Answer):
        yield Message(Kind.ANSWER, "\n".join(lines))
    else:
        yield line("\n".join(lines))
        yield from likely_causes(workspace, goal)


def likely_causes(workspace: Workspace, goal: Term) -> Iterator[Message]:
    """Point out what in the clauses may have made a query fail."""
    if note := advice.unevaluated_arithmetic(goal, workspace.database):
        yield diagnosed(note)


def _wants_more(state: SessionState, query: Query, answer: Answer) -> Dialog[bool]:
    from cilog.explain.how import how_dialog
    from cilog.explain.proof import proof_of, tree_message

    shown = Message(Kind.ANSWER, "\n".join(answer_lines(answer)))
    proof = cache(lambda: proof_of(query))
    while True:
        yield shown
        reply = yield ASSUMING_PROMPT if answer.assuming else ANSWER_PROMPT
        if reply.choice in ("ok", "more"):
            return bool(reply.choice == "more")
        if reply.choice == "how":
            left = yield from how_dialog(state, proof())
            if left in (Leave.RETRY, Leave.PROMPT):
                return left is Leave.RETRY
        elif reply.choice == "proof":
            yield tree_message(proof())
        else:
            yield table(ANSWER_HELP) if reply.choice == "help" else unknown_reply(reply)


def _deeper_query(
    workspace: Workspace, goal: Term, reached: BoundReached, language: Language
) -> Dialog[Query | None]:
    """Offer to start again at another bound, which applies to this query alone."""
    while True:
        yield line("\n".join(cut_off_lines(reached)))
        reply = yield BOUND_PROMPT
        if reply.choice == "ok":
            return None
        if reply.choice == "none" or (reply.number is not None and reply.number >= 0):
            return workspace.prover.query(goal, reply.number, language)
        if reply.choice == "where":
            query = workspace.prover.query(goal, reached.bound, language)
            query.log.stops_at_bound = True
            return query
        yield table(BOUND_HELP) if reply.choice == "help" else unknown_reply(reply)


def _show_first_answer(state: SessionState, goal: Term) -> None:
    """Give a query's first answer or its verdict, and ask nothing."""
    state.advise(goal)
    try:
        outcome = state.workspace.prover.query(goal).next()
    except (GoalError, LimitError) as error:
        state.say(Message(Kind.ERROR, described(error)))
    else:
        for message in verdict(state.workspace, goal, outcome):
            state.say(message)


def _ask_in_file(state: SessionState, statement: Statement) -> Ask:
    answer = state.on_file_query or partial(_show_first_answer, state)
    return Ask(partial(answer, goal_of(statement)))


@command("ask QUERY", in_file=_ask_in_file)
def ask(state: SessionState, request: Request) -> Dialog[None]:
    """Find the answers to a query.

    Join goals with &, and negate one with ~. Words with a capital are variables.
    After an answer, "more." looks for another and "ok." stops. For example:
        ask parent(X, bob) & ~male(X).
    """
    return answer_query(state, goal_of(request.statement))


def next_outcome(state: SessionState, query: Query) -> Dialog[Outcome | None]:
    """Search on, asking the user when need be. None means that the query was given up."""
    seconds = 0.0
    query.log.state["input"].can_ask = True
    while True:
        started = time.process_time()
        try:
            outcome = query.next()
        except GoalError as error:
            seconds += time.process_time() - started
            if not (yield from settle(state, query, error)):
                return None
        except Halt as halt:
            state.exit_status = halt.status
            if not state.is_prolog_prompt:
                yield hint("The program called halt.")
            return None
        except LimitError as error:
            yield Message(Kind.ERROR, described(error))
            return None
        else:
            seconds += time.process_time() - started
            if state.reports_runtime:
                yield line(f" Runtime since last report: {seconds:.3f} secs.")
            return outcome


def settle(state: SessionState, query: Query, error: GoalError) -> Dialog[bool]:
    """Settle what stopped a query, and say whether it is to go on."""
    from cilog.explain.how import why_dialog

    if isinstance(error, LineWanted):
        typed = yield INPUT_PROMPT
        state.workspace.prover.keyboard.lines.append("" if typed is None else f"{typed}\n")
        return True
    if isinstance(error, Question):
        return (yield from _put_question(state, query, error))
    goal = format_term(error.goal, limit=MAX_GOAL_LENGTH)
    if isinstance(error, AtBound):
        heading = f"  Depth-bound reached. Current subgoal: {goal}."
        prompt, advice = WHERE_PROMPT, table(WHERE_HELP)
    else:
        if state.is_prolog_prompt:
            called = f"\n  The goal was: {goal}" if error.position and error.goal else ""
            yield Message(Kind.ERROR, f"{error}{called}")
            return False
        yield Message(Kind.ERROR, str(error))
        heading = f"  Error in built-in predicate: {goal}."
        prompt, advice = ERROR_PROMPT, table(OVERRIDE_HELP)
    while True:
        yield line(heading)
        reply = yield prompt
        if reply.choice not in prompt.choices:
            yield unknown_reply(reply)
        elif reply.choice == "help":
            yield advice
        elif reply.choice == "why":
            if (yield from why_dialog(state, query)) is Leave.PROMPT:
                return False
        elif reply.choice == "ok":
            return False
        else:
            query.log.stops_at_bound &= reply.choice != "proceed"
            query.override(error, succeed=reply.choice == "succeed")
            return True


def _put_question(state: SessionState, query: Query, question: Question) -> Dialog[bool]:
    from cilog.explain.how import why_dialog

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
            if (yield from why_dialog(state, query)) is Leave.PROMPT:
                return False
        elif reply.choice == "help":
            yield table((advice, *QUESTION_HELP))
        elif reply.choice == "prompt":
            return False
        elif reply.choice == "fail":
            query.override(question, succeed=False)
            return True
        elif given := _as_reply(reply, question):
            query.log.state["replies"].remember(question, given)
            return True
        else:
            yield line(f'   Unknown response "{reply}". For help type "help.".')


def _as_reply(reply: Request, question: Question) -> Reply | Value | None:
    if reply.choice == "unknown" or (reply.choice in ("yes", "no") and not question.wants_value):
        return Reply(reply.choice)
    term = reply.typed.term
    is_value = question.wants_value and reply.typed.command is None and is_ground(term)
    return Value(term) if is_value else None
