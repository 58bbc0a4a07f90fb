"""Answers one query with no dialog, for scripts."""

import re
from dataclasses import dataclass, field
from enum import Enum

from cilog.api import statements
from cilog.engine.outcomes import Answer, BoundReached
from cilog.errors import GoalError, LimitError, ProgramError
from cilog.session import proving
from cilog.session.consulting import described
from cilog.session.dialog import line
from cilog.session.loop import Session
from cilog.session.messages import Kind, Message
from cilog.syntax import parser
from cilog.syntax.printer import format_term
from cilog.terms.model import Var

JSON_VERSION = 1


class Ending(Enum):
    """How the search ended, by its name in JSON."""

    ENOUGH = "enough"  # it found as many answers as were asked for
    EXHAUSTED = "exhausted"  # no other answer exists
    CUT_OFF = "cut_off"  # by the depth bound
    STOPPED = "stopped"  # by another limit, or by the user
    ERROR = "error"


@dataclass
class Run:
    """One query, and what it has given so far."""

    session: Session
    as_json: bool
    count: int = 0
    answers: list[dict[str, object]] = field(default_factory=list)  # kept only for JSON
    message: str | None = None

    def search(self, text: str, most: int | None) -> Ending:
        workspace = self.session.workspace
        goal = statements.goal_of(parser.read_term(_without_ask(text), "<query>"))
        query = workspace.prover.query(goal)
        while most is None or self.count < most:
            outcome = query.next()
            is_cut_off = isinstance(outcome, BoundReached)
            if isinstance(outcome, Answer) or is_cut_off or not self.count:
                for message in proving.verdict(workspace, goal, outcome):
                    self._show(message)
            if not isinstance(outcome, Answer):
                return Ending.CUT_OFF if is_cut_off else Ending.EXHAUSTED
            self.count += 1
            if self.as_json:
                self.answers.append(_as_data(outcome))
        return Ending.ENOUGH

    def give_up(self, ending: Ending, message: str) -> Ending:
        self.message = message
        self.session.say(Message(Kind.ERROR, message))
        return ending

    def status(self, ending: Ending) -> int:
        if ending is Ending.ERROR:
            return 2
        if ending in (Ending.CUT_OFF, Ending.STOPPED):
            return 3
        return 0 if self.count else 1

    def _show(self, message: Message) -> None:
        if not self.as_json or message.kind is Kind.HINT:
            self.session.say(message)
        elif message.kind is Kind.LINE:
            self.message = message.text


def run_query(session: Session, text: str, most: int | None, as_json: bool) -> int:
    """Show up to `most` answers. Return the status: 0 an answer, 1 no, 2 an error, 3 a limit."""
    run, output = Run(session, as_json), list[str]()
    prover = session.workspace.prover
    write = prover.write
    if as_json:
        prover.write = output.append
    try:
        ending = _ending(run, text, most)
    finally:
        prover.write = write
    if as_json:
        import json

        document = {
            "version": JSON_VERSION,
            "query": text,
            "answers": run.answers,
            "ending": ending.value,
            "message": run.message,
            "output": "".join(output),
        }
        session.say(line(json.dumps(document, indent=2)))
    session.end_line()
    return run.status(ending)


def _ending(run: Run, text: str, most: int | None) -> Ending:
    try:
        return run.search(text, most)
    except (ProgramError, GoalError) as error:
        return run.give_up(Ending.ERROR, str(error))
    except LimitError as error:
        return run.give_up(Ending.STOPPED, described(error))
    except KeyboardInterrupt:
        cause = "Stopped"
    except MemoryError:
        cause = "Out of memory"
    # Out here the search's frames have been let go, and with them its memory.
    return run.give_up(Ending.STOPPED, f"{cause} before the search was complete.")


def _without_ask(text: str) -> str:
    """Drop an `ask` that was copied along with the query."""
    return re.sub(r"^\s*ask\s+(?=[\w~(\['])", "", text)


def _as_data(answer: Answer) -> dict[str, object]:
    names: dict[Var, str] = {}
    return {
        "text": format_term(answer.goal, names),
        "values": {name: format_term(term, names) for name, term in answer.values.items()},
        "waiting": [format_term(goal, names) for goal in answer.waiting],
    }
