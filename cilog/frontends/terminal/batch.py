"""Answers one query with no dialog, for scripts."""

from __future__ import annotations

import re
from argparse import Namespace
from contextlib import nullcontext, suppress
from enum import Enum
from typing import TYPE_CHECKING

from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.errors import GoalError, Halt, LimitError, ProgramError
from cilog.explain.ask import verdict
from cilog.frontends.streams import Status
from cilog.session import statements
from cilog.session.dialog import hint, line
from cilog.session.messages import Kind, Message, described
from cilog.session.repl import Session
from cilog.syntax import parser
from cilog.syntax.operators import Operators, operators_in_use
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.clause import Language
from cilog.terms.model import Term, Var

if TYPE_CHECKING:
    from cilog.explain.show import ShownQuery
    from cilog.pictures.scene import Scene
    from cilog.subjects.probability.predicting import Prediction

JSON_VERSION = 1


class Ending(Enum):
    """How the search ended, by its name in JSON."""

    ENOUGH = "enough"  # it found as many answers as were asked for
    EXHAUSTED = "exhausted"  # no other answer exists
    CUT_OFF = "cut_off"  # by the depth bound, or so that a probability is only an interval
    STOPPED = "stopped"  # by another limit, or by the user
    ERROR = "error"


class Run:
    """One query, and what it has given so far."""

    def __init__(self, session: Session, options: Namespace, text: str) -> None:
        self.session = session
        self.options = options  # of the command line
        self.text = text
        self.count = 0
        self.answers: list[dict[str, object]] = []  # kept only for JSON
        self.steps: list[list[str]] = []  # likewise
        self.scenes: list[Scene] = []  # likewise
        self.message: str | None = None
        self.shown: ShownQuery | None = None

    def answer(self) -> int:
        """Show the answers or the probabilities, and return the exit status."""
        session, as_json, output = self.session, self.options.json, list[str]()
        capture = session.workspace.writing_to(output.append) if as_json else nullcontext()
        with capture, session.workspace.database.in_use():
            ending = self._ending()
        if as_json:
            session.say(line(self._document(ending, "".join(output))))
        session.end_line()
        if session.state.exit_status is not None:
            return session.state.exit_status
        if ending is Ending.ERROR:
            return Status.ERROR
        if ending in (Ending.CUT_OFF, Ending.STOPPED):
            return Status.STOPPED
        return Status.SUCCESS if self.count else Status.FAILURE

    def unloaded(self, errors: list[str]) -> str:
        """Return the document for a query that never ran. With no errors, the load was stopped."""
        self.message = "\n".join(errors) or "Stopped before the programs were loaded."
        return self._document(Ending.ERROR if errors else Ending.STOPPED, "")

    def _ending(self) -> Ending:
        most = None if self.options.all else self.options.max or 1
        try:
            return self._search(most) if self.options.predict is None else self._predict(most)
        except (ProgramError, GoalError) as error:
            return self._give_up(Ending.ERROR, str(error))
        except Halt as halt:
            self.session.state.exit_status, self.message = halt.status, str(halt)
            return Ending.STOPPED
        except LimitError as error:
            return self._give_up(Ending.STOPPED, described(error))
        except KeyboardInterrupt:
            cause = "Stopped"
        except MemoryError:
            cause = "Out of memory"
        # Out here the search's frames have been let go, and with them its memory.
        return self._give_up(Ending.STOPPED, f"{cause} before the search was complete.")

    def _search(self, most: int | None) -> Ending:
        workspace = self.session.workspace
        is_prolog = self.options.prolog or self.text.lstrip().startswith("?-")
        language = Language.PROLOG if is_prolog else Language.CILOG
        goal = self._prolog_goal() if is_prolog else self._goal(self.text, "ask")
        self.session.state.advise(goal)
        query = workspace.prover.query(goal, language=language)
        if self.options.show or self.options.pictures:  # pictures are made of the recent runs
            from cilog.explain.show import ShownQuery
            from cilog.subjects.proofs.watching import views

            self.shown = views(workspace.prover).get(self.options.view, ShownQuery)(
                query, self.session.state.subjects, self.session.recent.begin(workspace).update
            )
        while most is None or self.count < most:
            outcome = (self.shown or query).next()
            self._show_steps(outcome)
            is_cut_off = isinstance(outcome, BoundReached)
            if isinstance(outcome, Answer) or is_cut_off or not self.count:
                for message in verdict(workspace, goal, outcome):
                    self._show(message)
            if not isinstance(outcome, Answer):
                return Ending.CUT_OFF if is_cut_off else Ending.EXHAUSTED
            self.count += 1
            if self.options.json:
                self.answers.append(_as_data(outcome))
        return Ending.ENOUGH

    def _predict(self, most: int | None) -> Ending:
        from cilog.subjects.probability import predictions

        prover, goal = self.session.workspace.prover, self._goal(self.text, "predict")
        for seen in [self._goal(one, "observe") for one in self.options.observe]:
            instances = predictions.all_predictions(predictions.predict(prover, seen).next)
            predictions.observe_only_instance(prover, seen, instances)
        found = predictions.all_predictions(predictions.predict(prover, goal).next)
        for prediction in found[:most]:
            self.count += 1
            self._show(Message(Kind.ANSWER, "\n".join(predictions.prediction_lines(prediction))))
            if self.options.json:
                self.answers.append(_prediction_as_data(prediction))
        if highs := [one.high for one in found[:most] if one.low != one.high]:
            self.message = predictions.why_inexact(prover, max(highs))
            self._show(hint(self.message))
            return Ending.CUT_OFF
        return Ending.ENOUGH if self.count == most else Ending.EXHAUSTED

    def _give_up(self, ending: Ending, message: str) -> Ending:
        self.message = message
        with suppress(KeyboardInterrupt, MemoryError):
            self._show_steps(None)
        self.session.say(Message(Kind.ERROR, message))
        return ending

    def _document(self, ending: Ending, output: str) -> str:
        import json

        document: dict[str, object] = {
            "version": JSON_VERSION,
            "query": self.text,
            "answers": self.answers,
            "ending": ending.value,
            "message": self.message,
            "output": output,
        }
        if self.options.show:
            from cilog.pictures.traces import step_data

            with self.session.workspace.database.in_use():
                document |= {"steps": self.steps, "step_data": step_data(self.scenes)}
        return json.dumps(document, indent=2)

    def _show_steps(self, outcome: Outcome | None) -> None:
        pages = self.shown.new_pages(outcome) if self.shown else []
        if not self.options.show:
            return
        if self.options.json:
            self.steps += [page.split("\n") for page in pages]
            if self.shown and self.shown.latest:
                earlier = [] if self.shown.is_cumulative else self.scenes
                self.scenes = [*earlier, *self.shown.latest]
        elif pages and self.shown:
            self.session.say(Message.of_steps(pages, self.shown.latest))

    def _show(self, message: Message) -> None:
        if not self.options.json or message.kind is Kind.HINT:
            self.session.say(message)
        elif message.kind is Kind.LINE:
            self.message = message.text

    def _goal(self, text: str, command: str) -> Term:
        """Read a query, less the command word if that was copied along with it."""
        query = re.sub(rf"^\s*{command}\s+(?=[\w~(\['])", "", text)
        return statements.goal_of(self._read(query, operators_in_use()))

    def _prolog_goal(self) -> Term:
        return statements.prolog_goal_of(self._read(self.text, operators_in_use(is_prolog=True)))

    def _read(self, text: str, operators: Operators) -> Statement:
        double_quotes = self.session.workspace.database.double_quotes
        return parser.read_term(text, "<query>", operators, double_quotes)


def _as_data(answer: Answer) -> dict[str, object]:
    names: dict[Var, str] = {}
    return {
        "text": format_term(answer.goal, names),
        "values": {name: format_term(term, names) for name, term in answer.values.items()},
        "waiting": [format_term(goal, names) for goal in answer.waiting],
        "assuming": [format_term(goal, names) for goal in answer.assuming],
    }


def _prediction_as_data(prediction: Prediction) -> dict[str, object]:
    low, high = prediction.low, prediction.high
    return _as_data(prediction) | {
        "probability": low if low == high else None,
        "low": low,
        "high": high,
        "is_remainder": prediction.is_remainder,
    }
