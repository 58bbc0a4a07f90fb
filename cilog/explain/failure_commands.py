"""Commands that say why a query has no answer."""

from cilog.engine.outcomes import BoundReached
from cilog.session import statements, wording
from cilog.session.command import Conversation, command
from cilog.session.consulting import next_outcome
from cilog.session.dialog import Dialog, Request, line
from cilog.terms.model import Term


@command("explain [QUERY]")
def explain(conversation: Conversation, request: Request) -> Dialog[None]:
    """Say why a query fails; alone, the last query.

    It names the goal that got furthest, the clause that it is in, and what did not match.
    To choose for yourself which rules to look into, use whynot.
    """
    from cilog.explain.failure import account_lines, account_of
    from cilog.explain.whynot import quiet_query

    workspace = conversation.workspace
    query = quiet_query(conversation, _query_of(conversation, request), workspace.prover.bound)
    if outcome := (yield from next_outcome(conversation, query)):
        lines = account_lines(account_of(query, outcome, workspace.suggestion))
        if isinstance(outcome, BoundReached):
            lines += wording.cut_off_lines(outcome)[1:]
        yield line("\n".join(lines))


@command("whynot [QUERY]")
def whynot(conversation: Conversation, request: Request) -> Dialog[None]:
    """Step through the rules for a query that fails; alone, the last query.

    Reply "yes." to a rule that should have worked, and "no." to pass it by.
    "up." goes back a rule, and "ok." leaves.
    """
    from cilog.explain.whynot import whynot_dialog

    goal = _query_of(conversation, request)
    yield from whynot_dialog(conversation, goal, conversation.workspace.prover.bound)


def _query_of(conversation: Conversation, request: Request) -> Term:
    if request.argument is not None:
        return statements.goal_of(request.statement)
    if conversation.last_query is None:
        raise statements.refusal(
            request.typed,
            "no query has been asked yet",
            f"Ask one first, or name it: {request.word} parent(X, bob).",
        )
    return conversation.last_query
