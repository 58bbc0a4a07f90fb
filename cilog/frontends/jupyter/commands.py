"""Runs a cell's commands and shows their output. Only a prompt for a person uses the input box."""

import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from html import escape

from IPython.display import display

from cilog.errors import Diagnostic, GoalError, LimitError, Source
from cilog.explain.ask import BOUND_PROMPT, ERROR_PROMPT, answer_query
from cilog.session import statements
from cilog.session.command import SessionState, run_command
from cilog.session.dialog import Dialog, Prompt, Request, diagnosed, hint, line, next_prompt
from cilog.session.messages import Kind, Message, described
from cilog.syntax import parser
from cilog.syntax.operators import operators_in_use
from cilog.syntax.statements import Statement
from cilog.terms.walk import is_ground

FRAME_STYLE = "width:100%;height:640px;border:1px solid #888;resize:vertical;background:white"


class CellOutput:
    """The area below the running cell."""

    def __init__(self) -> None:
        self._mid_line = False  # a program's output has not ended its line
        self._held: list[Message] | None = None

    def say(self, message: Message) -> None:
        if self._held is not None:
            self._held.append(message)
        elif message.kind is Kind.OUTPUT:
            self._mid_line = not message.text.endswith("\n")
            sys.stdout.write(message.text)
        else:
            self.end_line()
            _show(message)

    def write(self, text: str) -> None:
        if text:
            self.say(Message(Kind.OUTPUT, text))

    def report(self, diagnostic: Diagnostic) -> None:
        self.say(diagnosed(diagnostic))

    def end_line(self) -> None:
        if self._mid_line:
            self.write("\n")

    @contextmanager
    def held(self) -> Iterator[list[Message]]:
        """Collect messages instead of showing them."""
        self._held = []
        try:
            yield self._held
        finally:
            self._held = None


def _show(message: Message) -> None:
    if message.scenes:
        display(_picture(message), raw=True)
    elif message.kind in (Kind.ERROR, Kind.WARNING):
        sys.stdout.flush()  # the two streams reach the notebook separately
        print(message.text, file=sys.stderr, flush=True)
    else:
        print(message.text)


def _picture(message: Message) -> dict[str, str]:
    """Return some steps in each form that a viewer might be able to show."""
    from cilog.pictures.formats import html, svg

    page, still = html(list(message.scenes)), svg(message.scenes[-1])
    image = f"data:image/svg+xml;base64,{b64encode(still.encode()).decode()}"
    # A viewer that strips frames still prefers HTML to SVG, so the HTML holds the still as well.
    framed = (
        f'<iframe sandbox="allow-scripts" title="Steps" style="{FRAME_STYLE}"'
        f' srcdoc="{escape(page)}"></iframe>'
        "<details><summary>The last step, as a still</summary>"
        f'<img alt="The last step" style="max-width:100%" src="{image}"></details>'
    )
    return {"text/html": framed, "image/svg+xml": still, "text/plain": message.text}


MAX_ANSWERS = 10
LEAVING = ("quit", "exit")
HOW_TO_SEE_MORE = 'To see more, start the cell with "%%cilog --answers {}".'
AFTER_CUT_OFF = 'To search deeper, put a larger "bound N." before the query.'
NO_INPUT_BOX = """\
error: this needs a reply, and there is no input box here:
    {}
  Run the cell yourself in Jupyter. Or give facts in the place of askable goals,
  and use proof and explain in the place of how and whynot."""


class NoInputBox(Exception):
    """A prompt needs a person's reply, and the front end has no way to ask for one."""


class Commands:
    """The commands of one cell."""

    def __init__(self, state: SessionState, output: CellOutput, max_answers: int | None) -> None:
        self._state = state
        self._output = output
        self._max_answers = max_answers

    def run(self, statement: Statement) -> None:
        """Run a command to its end. Raise ProgramError if it is wrongly written."""
        request, prover = Request.of(statement), self._state.workspace.prover
        if request.choice in LEAVING:
            self._output.say(hint(f"{request} does nothing in a notebook."))
            return
        observations = prover.state["observations"]
        try:
            with closing(self._dialog(request)) as dialog:
                self._drive(dialog, request)
        except (GoalError, LimitError) as error:
            self._output.say(Message(Kind.ERROR, described(error)))
        except BaseException:
            prover.state["observations"] = observations  # the instance on offer was never accepted
            raise

    def _dialog(self, request: Request) -> Dialog[None]:
        if request.word != "how":
            return run_command(self._state, request)
        goal = self._state.last_query
        if request.argument is not None:
            goal = statements.goal_of(request.statement)
        if goal is None:
            raise statements.refusal(request.typed, "no query has been asked", "Write: how QUERY.")
        return answer_query(self._state, goal)

    def _drive(self, dialog: Dialog[None], request: Request) -> None:
        limit = self._max_answers or (1 if request.word == "show" else MAX_ANSWERS)
        answers = 0
        reply: Request | str | None = None
        while prompt := next_prompt(dialog, reply, self._output.say):
            if prompt.takes_line:
                reply = self._typed(prompt)
                continue
            answers += "more" in prompt.choices
            word = self._own_reply(prompt, request, answers)
            if word == "more" and answers == limit:
                if request.word != "show":
                    self._say_if_more(dialog, limit)
                return
            reply = _reply(word) if word else self._users_reply(prompt)
            if reply.choice in LEAVING and reply.choice not in prompt.choices:
                return

    def _own_reply(self, prompt: Prompt, request: Request, answers: int) -> str | None:
        """Return the reply to a prompt, or None if that is for the user to give."""
        if request.word == "how":
            return "how" if answers == 1 and "more" in prompt.choices else None
        if prompt is BOUND_PROMPT:
            self._output.say(hint(AFTER_CUT_OFF))
            return "ok"
        if prompt is ERROR_PROMPT:
            return "ok"
        if "more" not in prompt.choices:
            return None
        is_one_instance = request.argument is not None and is_ground(request.argument)
        if request.word in ("observe", "predict") and is_one_instance:
            return "ok"
        return "more" if request.word in ("ask", "?-", "show", "predict") else None

    def _say_if_more(self, dialog: Dialog[None], shown: int) -> None:
        """Look for one more answer, without showing it or asking the user anything."""
        with self._output.held() as unseen:
            prompt = next_prompt(dialog, _reply("more"), self._output.say)
        advice = HOW_TO_SEE_MORE.format(2 * shown)
        if any(message.kind is Kind.ANSWER for message in unseen):
            self._output.say(line(f"There are more answers. {advice}"))
        elif prompt or any(message.kind is Kind.ERROR for message in unseen):
            self._output.say(line(f"There may be more answers. {advice}"))
        else:
            for message in unseen:
                self._output.say(message)

    def _typed(self, prompt: Prompt) -> str:
        self._output.end_line()
        try:
            return input(prompt.text)
        except (EOFError, NotImplementedError):  # Jupyter raises the second
            raise NoInputBox(NO_INPUT_BOX.format(prompt.text.strip())) from None

    def _users_reply(self, prompt: Prompt) -> Request:
        while True:
            text = self._typed(prompt).strip()
            ending = "\n." if parser.split_statements(f"{text}\n")[1] else ""
            written, errors = parser.read_program(
                Source("<input>", text + ending), operators_in_use()
            )
            if len(written) == 1 and not errors:
                return Request.of(written[0])
            for error in errors:
                self._output.report(error)
            self._output.say(hint('Type one reply, or "quit" to leave this dialog.'))


def _reply(word: str) -> Request:
    return Request.of(parser.read_term(word))
