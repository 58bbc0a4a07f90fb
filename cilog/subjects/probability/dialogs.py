"""The dialogs of `predict` and `observe`."""

from collections.abc import Sequence

from cilog.session.command import Conversation
from cilog.session.consulting import next_outcome
from cilog.session.dialog import Dialog, Leave, Prompt, hint, line, table, unknown_reply
from cilog.session.messages import Kind, Message
from cilog.subjects.probability import predictions
from cilog.subjects.probability.predicting import Prediction
from cilog.subjects.probability.worlds import explanations_dialog, worlds_dialog
from cilog.terms.model import Term, conjunction
from cilog.terms.walk import variant_key

NO_MORE = "No (more) answers."
PROMPT = Prompt(
    "  [ok,more,explanations,worlds,help]: ", ("ok", "more", "explanations", "worlds", "help")
)
HELP = (
    ("more.", "go on to the next instance of the query"),
    ("explanations.", "list what each proof of it and of the observations assumes"),
    ("worlds.", "list disjoint cases in which it and the observations are true"),
    ("ok.", "go back to the cilog prompt; typing any command does so too"),
)


def predict_dialog(conversation: Conversation, goal: Term) -> Dialog[None]:
    """Offer the probability of each instance of a query."""
    given = conversation.workspace.prover.observations
    if found := (yield from predicted(conversation, goal, given)):
        for prediction in found:
            if not (yield from _wants_more(conversation, prediction, given)):
                return
        yield line(NO_MORE)


def observe_dialog(conversation: Conversation, goal: Term) -> Dialog[None]:
    """Offer each possible instance of a query, and record the one that the user stops at."""
    prover = conversation.workspace.prover
    given = prover.observations
    if not (found := (yield from predicted(conversation, goal, given))):
        return
    for prediction in predictions.observable(goal, found):
        # It is recorded before the prompt, because any command typed there accepts it.
        prover.observations = (*given, predictions.observation_of(prediction))
        if not (yield from _wants_more(conversation, prediction, given)):
            return
    yield line(NO_MORE)
    if len(found) > 1 or variant_key(found[0].goal) != variant_key(goal):
        prover.observations = given
        yield hint('No instance was accepted with "ok.", so nothing was observed.')


def predicted(
    conversation: Conversation, goal: Term, given: Sequence[Term]
) -> Dialog[list[Prediction]]:
    """Return a query's predictions, or none if it was given up."""
    query = conversation.workspace.prover.predict(goal, given)
    first = yield from next_outcome(conversation, query)
    if not isinstance(first, Prediction):
        return []
    return [first, *predictions.all_predictions(query.next)]  # the first did all the proving


def _wants_more(
    conversation: Conversation, prediction: Prediction, given: Sequence[Term]
) -> Dialog[bool]:
    while True:
        yield Message(Kind.ANSWER, "\n".join(predictions.prediction_lines(prediction)))
        if prediction.low != prediction.high:
            yield hint(predictions.why_inexact(conversation.workspace.prover, prediction.high))
        reply = yield PROMPT
        if reply.choice in ("ok", "more"):
            return bool(reply.choice == "more")
        if reply.choice == "explanations":
            whole = conjunction([*given, predictions.observation_of(prediction)])
            if (yield from explanations_dialog(conversation, whole)) is Leave.PROMPT:
                return False
        elif reply.choice == "worlds":
            yield from worlds_dialog(prediction)
        else:
            yield table(HELP) if reply.choice == "help" else unknown_reply(reply)
