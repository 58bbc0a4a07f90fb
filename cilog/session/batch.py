"""Answers one query with no dialog, for scripts."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

from cilog.api import statements
from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.errors import GoalError, LimitError, ProgramError
from cilog.session import proving
from cilog.session.consulting import described
from cilog.session.dialog import line
from cilog.session.loop import Session
from cilog.session.messages import Kind, Message
from cilog.syntax import parser
from cilog.syntax.printer import format_term
from cilog.terms.model import Var

if TYPE_CHECKING:
    from cilog.api.showing import Showing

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
    shows_steps: bool = False
    count: int = 0
    answers: list[dict[str, object]] = field(default_factory=list)  # kept only for JSON
    steps: list[list[str]] = field(default_factory=list)  # likewise
    message: str | None = None
    showing: Showing | None = None

    def search(self, text: str, most: int | None) -> Ending:
        workspace = self.session.workspace
        goal = statements.goal_of(parser.read_term(_without_ask(text), "<query>"))
        query = workspace.prover.query(goal)
        if self.shows_steps:
            from cilog.api.showing import Showing

            self.showing = Showing(query)
        while most is None or self.count < most:
            outcome = (self.showing or query).next()
            self._show_steps(outcome)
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
        with suppress(KeyboardInterrupt, MemoryError):
            self._show_steps(None)
        self.session.say(Message(Kind.ERROR, message))
        return ending

    def status(self, ending: Ending) -> int:
        if ending is Ending.ERROR:
            return 2
        if ending in (Ending.CUT_OFF, Ending.STOPPED):
            return 3
        return 0 if self.count else 1

    def _show_steps(self, outcome: Outcome | None) -> None:
        pages = self.showing.new_pages(outcome) if self.showing else []
        if self.as_json:
            self.steps += [page.split("\n") for page in pages]
        elif pages:
            self.session.say(Message.of_steps(pages))

    def _show(self, message: Message) -> None:
        if not self.as_json or message.kind is Kind.HINT:
            self.session.say(message)
        elif message.kind is Kind.LINE:
            self.message = message.text


def run_query(
    session: Session, text: str, most: int | None, as_json: bool, shows_steps: bool = False
) -> int:
    """Show up to `most` answers. Return the status: 0 an answer, 1 no, 2 an error, 3 a limit."""
    run, output = Run(session, as_json, shows_steps), list[str]()
    prover = session.workspace.prover
    write = prover.write
    if as_json:
        prover.write = output.append
    try:
        ending = _ending(run, text, most)
    finally:
        prover.write = write
    if as_json:
        session.say(line(_document(run, text, ending, "".join(output))))
    session.end_line()
    return run.status(ending)


def unloaded_as_json(session: Session, text: str, errors: list[str], shows_steps: bool) -> str:
    """Return the document for a query that never ran. With no errors, the load was stopped."""
    message = "\n".join(errors) or "Stopped before the programs were loaded."
    run = Run(session, as_json=True, shows_steps=shows_steps, message=message)
    return _document(run, text, Ending.ERROR if errors else Ending.STOPPED, "")


def _document(run: Run, text: str, ending: Ending, output: str) -> str:
    import json

    document = {
        "version": JSON_VERSION,
        "query": text,
        "answers": run.answers,
        "ending": ending.value,
        "message": run.message,
        "output": output,
    }
    return json.dumps(document | ({"steps": run.steps} if run.shows_steps else {}), indent=2)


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
