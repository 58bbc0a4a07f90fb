"""The command that shows a whole proof."""

from cilog.engine.outcomes import Answer
from cilog.explain.proof import proof_of
from cilog.explain.proof_text import tree_lines
from cilog.session import proving, statements
from cilog.session.command import Conversation, command
from cilog.session.consulting import next_outcome
from cilog.session.dialog import Dialog, Request, line


@command("proof [QUERY]")
def proof(conversation: Conversation, request: Request) -> Dialog[None]:
    """Show the first proof of a query as a tree, with the line of each clause.

    With no query, it takes the last one asked. After an answer, "proof." shows that
    answer's proof, and "how." walks through it a rule at a time.
    """
    goal = conversation.last_query
    if request.argument is not None:
        goal = conversation.last_query = statements.goal_of(request.statement)
    if goal is None:
        raise statements.refusal(request.typed, "no query has been asked", "Type: proof QUERY.")
    query = conversation.workspace.prover.query(goal)
    if outcome := (yield from next_outcome(conversation, query)):
        yield from proving.verdict(conversation.workspace, goal, outcome)
        if isinstance(outcome, Answer):
            yield line("\n".join(tree_lines(proof_of(query))))
