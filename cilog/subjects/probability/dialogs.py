"""The dialogs of `predict` and `observe`, with their explanations and worlds."""

from collections.abc import Callable, Sequence
from itertools import islice

from cilog.engine.interpreter import Interpreter
from cilog.engine.outcomes import Answer, BoundReached
from cilog.explain.ask import next_outcome
from cilog.explain.how import how_dialog, number_in
from cilog.explain.proof import proof_in
from cilog.session.command import SessionState
from cilog.session.dialog import Dialog, Leave, Prompt, hint, line, table, unknown_reply
from cilog.session.loops import cut_off_lines
from cilog.session.messages import Kind, Message
from cilog.subjects.probability import predictions
from cilog.subjects.probability.predicting import Prediction
from cilog.subjects.probability.predictions import format_probability
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, conjunction, make_list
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
PAGE = 20
WORLDS_PROMPT = Prompt("  [ok,more,help]: ", ("ok", "more", "help"))
EXPLANATIONS_PROMPT = Prompt("  [ok,more,how i,help]: ", ("ok", "more", "how", "help"))
PAGE_HELP = (("more.", f"list the next {PAGE}"), ("ok.", "stop looking at this list"))
HOW_HELP = ("how 0.", "walk through the proof behind the explanation with this number")


def predict_dialog(state: SessionState, goal: Term) -> Dialog[None]:
    """Offer the probability of each instance of a query."""
    given = state.workspace.prover.state["observations"]
    if found := (yield from predicted(state, goal, given)):
        for prediction in found:
            if not (yield from _wants_more(state, prediction, given)):
                return
        yield line(NO_MORE)


def observe_dialog(state: SessionState, goal: Term) -> Dialog[None]:
    """Offer each possible instance of a query, and record the one that the user stops at."""
    prover = state.workspace.prover
    given = prover.state["observations"]
    if not (found := (yield from predicted(state, goal, given))):
        return
    for prediction in predictions.observable(goal, found):
        # It is recorded before the prompt, because any command typed there accepts it.
        prover.state["observations"] = (*given, predictions.observation_of(prediction))
        if not (yield from _wants_more(state, prediction, given)):
            return
    yield line(NO_MORE)
    if len(found) > 1 or variant_key(found[0].goal) != variant_key(goal):
        prover.state["observations"] = given
        yield hint('No instance was accepted with "ok.", so nothing was observed.')


def predicted(state: SessionState, goal: Term, given: Sequence[Term]) -> Dialog[list[Prediction]]:
    """Return a query's predictions, or none if it was given up."""
    query = predictions.predict(state.workspace.prover, goal, given)
    first = yield from next_outcome(state, query)
    if not isinstance(first, Prediction):
        return []
    return [first, *predictions.all_predictions(query.next)]  # the first did all the proving


def _wants_more(state: SessionState, prediction: Prediction, given: Sequence[Term]) -> Dialog[bool]:
    while True:
        yield Message(Kind.ANSWER, "\n".join(predictions.prediction_lines(prediction)))
        if prediction.low != prediction.high:
            yield hint(predictions.why_inexact(state.workspace.prover, prediction.high))
        reply = yield PROMPT
        if reply.choice in ("ok", "more"):
            return bool(reply.choice == "more")
        if reply.choice == "explanations":
            whole = conjunction([*given, predictions.observation_of(prediction)])
            if (yield from explanations_dialog(state, whole)) is Leave.PROMPT:
                return False
        elif reply.choice == "worlds":
            yield from worlds_dialog(prediction)
        else:
            yield table(HELP) if reply.choice == "help" else unknown_reply(reply)


def worlds_dialog(prediction: Prediction) -> Dialog[None]:
    """List disjoint cases in which an instance and the observations are true."""
    rows = (_row(number, *case) for number, case in enumerate(prediction.worlds()))
    page = list(islice(rows, PAGE))
    if not page:
        yield line("  No world was found in which this is true.")
    while page:
        yield from page
        if page := list(islice(rows, PAGE)):
            yield line("  There are more worlds.")
            while (reply := (yield WORLDS_PROMPT)).choice not in ("ok", "more"):
                yield table(PAGE_HELP) if reply.choice == "help" else unknown_reply(reply)
            if reply.choice == "ok":
                return


def explanations_dialog(state: SessionState, goal: Term) -> Dialog[Leave]:
    """List what each proof of a goal assumes, and let the user look into those proofs."""
    explanations = _Explanations(state, goal)
    yield from explanations.next_page()
    while replays := explanations.replays:
        reply = yield EXPLANATIONS_PROMPT
        number = number_in(reply)
        if reply.choice == "ok":
            break
        if reply.choice == "more" and explanations.ended:
            yield line("  No more explanations were found.")
            break
        if reply.choice == "more":
            yield from explanations.next_page()
        elif number is not None and 0 <= number < len(replays):
            if (yield from how_dialog(state, proof_in(replays[number]()))) is Leave.PROMPT:
                return Leave.PROMPT
        elif number is not None or reply.choice == "how":
            yield line(f'Type "how i." with a number in range: [0,{len(replays) - 1}].')
        else:
            yield table((HOW_HELP, *PAGE_HELP)) if reply.choice == "help" else unknown_reply(reply)
    return Leave.UP


class _Explanations:
    """The search for a goal's proofs, with a way back to each one that has been listed."""

    def __init__(self, state: SessionState, goal: Term) -> None:
        self.replays: list[Callable[[], Interpreter]] = []
        self.ended = False
        self._state = state
        self._searches: list[Interpreter] = []
        self._query = state.workspace.prover.query(goal)
        self._query.on_start = self._searches.append

    def next_page(self) -> Dialog[None]:
        for _ in range(PAGE):
            outcome = yield from next_outcome(self._state, self._query)
            if not isinstance(outcome, Answer):
                self.ended = True
                if isinstance(outcome, BoundReached):
                    yield line("\n".join(cut_off_lines(outcome)))
                elif outcome and not self.replays:
                    yield line("  There are no explanations.")
                return
            assumed = self._searches[-1].state.assumed
            yield _row(len(self.replays), outcome.assuming, assumed.probability if assumed else 1)
            self.replays.append(self._query.replay())
        yield line("  There may be more explanations.")


def _row(number: int, terms: Sequence[Term], probability: float) -> Message:
    shown = format_term(make_list(terms))
    return line(f"  {number}: {shown}  Prob={format_probability(probability)}")
