"""Commands that compute probabilities, and keep the observations that they are given."""

from cilog.engine.arithmetic import evaluate
from cilog.engine.prover import Prover
from cilog.session import statements
from cilog.session.clause_commands import declaration_listing
from cilog.session.command import SessionState, command, setting, telling
from cilog.session.dialog import Dialog, Request, line
from cilog.subjects.probability import predictions
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.model import Float, conjunction

NO_OBSERVATIONS = "There are no observations."


@command("predict QUERY")
def predict(state: SessionState, request: Request) -> Dialog[None]:
    """Find the probability of a query, given the observations.

    There is one answer for each instance of the query. If some proofs were cut off, the
    answer is an interval [low,high] that holds the true value. For example:
        prob rain : 0.3.
        predict ~rain.
    """
    from cilog.subjects.probability.dialogs import predict_dialog

    return predict_dialog(state, statements.goal_of(request.statement))


@command("observe QUERY")
def observe(state: SessionState, request: Request) -> Dialog[None]:
    """Take a query to be true in later predictions.

    It shows how likely the query was. If that has variables, "more." goes through its
    instances, and the one that you stop at is recorded. "ask" ignores observations.
    """
    from cilog.subjects.probability.dialogs import observe_dialog

    return observe_dialog(state, statements.goal_of(request.statement))


@command("unobserve [all]", is_lasting=True)
def unobserve(state: SessionState, request: Request) -> Dialog[None]:
    """Take back the latest observation, or all of them."""
    prover = state.workspace.prover
    if type(request.argument) is str and request.argument == "all":
        prover.state["observations"] = ()
    elif request.argument is not None:
        raise statements.refusal(
            request.typed,
            "unobserve takes back the latest observation, or all of them",
            'Type "unobserve." or "unobserve all."',
        )
    elif prover.state["observations"]:
        prover.state["observations"] = prover.state["observations"][:-1]
    else:
        yield line("No observations to undo.")


@command("observations")
def observations(state: SessionState, request: Request) -> Dialog[None]:
    """List what has been observed, oldest first."""
    observed = enumerate(state.workspace.prover.state["observations"], 1)
    yield line("\n".join(f"{n}: {format_term(goal)}" for n, goal in observed) or NO_OBSERVATIONS)


@command("explanations")
def explanations(state: SessionState, request: Request) -> Dialog[None]:
    """List what each proof of the observations assumes.

    Explanations can overlap, so their probabilities need not add up to that of the
    observations. Those of "worlds." do.
    """
    from cilog.subjects.probability.dialogs import explanations_dialog

    if observed := state.workspace.prover.state["observations"]:
        yield from explanations_dialog(state, conjunction(observed))
    else:
        yield line(NO_OBSERVATIONS)


@command("worlds")
def worlds(state: SessionState, request: Request) -> Dialog[None]:
    """List disjoint cases in which the observations are true."""
    from cilog.subjects.probability.dialogs import predicted, worlds_dialog

    if observed := state.workspace.prover.state["observations"]:
        for prediction in (yield from predicted(state, "true", observed)):
            yield from worlds_dialog(prediction)
    else:
        yield line(NO_OBSERVATIONS)


def _threshold_of(statement: Statement) -> float:
    """Return the probability below which a statement lets proofs be dropped."""
    term = statement.term
    if type(term) in (int, Float) and 0 <= (value := evaluate(term)) <= 1:
        return float(value)
    raise statements.refusal(
        statement,
        "the threshold must be a probability from 0 to 1",
        "For example: prob_threshold 0.0001.",
    )


@setting("prob_threshold [P]", "threshold", _threshold_of, of_subject=True)
def prob_threshold(prover: Prover) -> str:
    """Show or set how unlikely a proof must be for predict to drop it.

    Dropping proofs turns a probability into an interval. Until you set a threshold, it is
    used only for a query whose proofs seem to go on for ever.
    """
    shown = predictions.format_probability(predictions.threshold_in_use(prover))
    return f"Probability threshold is {shown}"


prob = telling(
    "prob GOAL:P",
    """Declare a chance event, or alternatives of which one is true.

    For example:
        prob rain:0.3.
        prob spin(T)=red:2, spin(T)=blue:1.
        prob flip(Coin, P):P.
    """,
)


probs = declaration_listing("probs", "prob")
