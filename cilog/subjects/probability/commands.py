"""Commands that compute probabilities, and keep the observations that they are given."""

from cilog.session import statements
from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, line
from cilog.subjects.probability import predictions
from cilog.syntax.printer import format_term
from cilog.terms.model import conjunction

NO_OBSERVATIONS = "There are no observations."


@command("predict QUERY")
def predict(conversation: Conversation, request: Request) -> Dialog[None]:
    """Find the probability of a query, given the observations.

    There is one answer for each instance of the query. If some proofs were cut off, the
    answer is an interval [low,high] that holds the true value. For example:
        prob rain : 0.3.
        predict ~rain.
    """
    from cilog.subjects.probability.dialogs import predict_dialog

    return predict_dialog(conversation, statements.goal_of(request.statement))


@command("observe QUERY")
def observe(conversation: Conversation, request: Request) -> Dialog[None]:
    """Take a query to be true in later predictions.

    It shows how likely the query was. If that has variables, "more." goes through its
    instances, and the one that you stop at is recorded. "ask" ignores observations.
    """
    from cilog.subjects.probability.dialogs import observe_dialog

    return observe_dialog(conversation, statements.goal_of(request.statement))


@command("unobserve [all]", is_lasting=True)
def unobserve(conversation: Conversation, request: Request) -> Dialog[None]:
    """Take back the latest observation, or all of them."""
    prover = conversation.workspace.prover
    if type(request.argument) is str and request.argument == "all":
        prover.observations = ()
    elif request.argument is not None:
        raise statements.refusal(
            request.typed,
            "unobserve takes back the latest observation, or all of them",
            'Type "unobserve." or "unobserve all."',
        )
    elif prover.observations:
        prover.observations = prover.observations[:-1]
    else:
        yield line("No observations to undo.")


@command("observations")
def observations(conversation: Conversation, request: Request) -> Dialog[None]:
    """List what has been observed, oldest first."""
    observed = enumerate(conversation.workspace.prover.observations, 1)
    yield line("\n".join(f"{n}: {format_term(goal)}" for n, goal in observed) or NO_OBSERVATIONS)


@command("explanations")
def explanations(conversation: Conversation, request: Request) -> Dialog[None]:
    """List what each proof of the observations assumes.

    Explanations can overlap, so their probabilities need not add up to that of the
    observations. Those of "worlds." do.
    """
    from cilog.subjects.probability.worlds import explanations_dialog

    if observed := conversation.workspace.prover.observations:
        yield from explanations_dialog(conversation, conjunction(observed))
    else:
        yield line(NO_OBSERVATIONS)


@command("worlds")
def worlds(conversation: Conversation, request: Request) -> Dialog[None]:
    """List disjoint cases in which the observations are true."""
    from cilog.subjects.probability.dialogs import predicted
    from cilog.subjects.probability.worlds import worlds_dialog

    if observed := conversation.workspace.prover.observations:
        for prediction in (yield from predicted(conversation, "true", observed)):
            yield from worlds_dialog(prediction)
    else:
        yield line(NO_OBSERVATIONS)


@command("prob_threshold [P]", is_lasting=True)
def prob_threshold(conversation: Conversation, request: Request) -> Dialog[None]:
    """Show or set how unlikely a proof must be for predict to drop it.

    Dropping proofs turns a probability into an interval. Until you set a threshold, it is
    used only for a query whose proofs seem to go on for ever.
    """
    prover = conversation.workspace.prover
    if request.argument is not None:
        prover.threshold = statements.threshold_of(request.statement).value
    else:
        shown = predictions.format_probability(predictions.threshold_in_use(prover))
        yield line(f"Probability threshold is {shown}")
