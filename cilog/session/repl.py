"""A session: lines go in, messages come out. Every front end drives this one class."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from cilog.errors import Diagnostic, GoalError, LimitError, ProgramError, Source
from cilog.session.command import SessionState, run_command
from cilog.session.commands import load_file
from cilog.session.dialog import Dialog, Prompt, Request, diagnosed, hint, next_prompt
from cilog.session.directives import is_loading
from cilog.session.messages import Kind, Message, described, released
from cilog.session.workspace import Workspace
from cilog.syntax import parser
from cilog.syntax.operators import Operators, operators_in_use
from cilog.syntax.statements import Statement

TOP_PROMPT = "cilog: "
BANNER = (
    "CILog, a logic language for teaching AI, after David Poole's.\n"
    'Type "help." for the commands, "load psearch." for a first program, or "quit." to leave.'
)
NEEDS_NO_PERIOD = r"ok|more|quit|exit|help([ \t]+\w+(/\d+)?)?"
INPUT = "<input>"  # what errors call typed text


# Makes a session's state, given where output, warnings and messages are to go.
Start: TypeAlias = Callable[
    [Callable[[str], None], Callable[[Diagnostic], None], Callable[[Message], None]], SessionState
]


class Session:
    """One user's knowledge base, and their dialog with it."""

    banner = BANNER
    top_prompt = TOP_PROMPT
    is_prolog = False

    def __init__(
        self, start: Start, emit: Callable[[Message], None], record: Callable[[str], None]
    ) -> None:
        """`record` is given each statement that a new session would need, to catch up."""
        self._emit = emit
        self.state = start(self._write, lambda found: self.say(diagnosed(found)), self.say)
        self.workspace, self.recent = self.state.workspace, self.state.recent
        prover = self.workspace.prover
        prover.listener = prover.listener._replace(write_error=self._write)
        self.state.is_prolog_prompt = self.is_prolog
        self._log = StatementLog(self.workspace, record)
        self._unfinished = ""
        self._dialog: Dialog[None] | None = None
        self._question: Prompt | None = None
        self._mid_line = False  # a program's output has not ended its line

    @property
    def prompt(self) -> str:
        """The prompt that is now waiting."""
        return self._question.text if self._question else self.top_prompt

    @property
    def choices(self) -> tuple[str, ...]:
        """The replies that the waiting prompt offers."""
        return self._question.choices if self._question else ()

    @property
    def pending(self) -> bool:
        """Whether half a statement has been sent."""
        return bool(self._unfinished)

    @property
    def _wants_line(self) -> bool:
        return self._question is not None and self._question.takes_line

    @property
    def offers_more(self) -> bool:
        """Whether a single key can be the reply, as `;` is to an answer in Prolog."""
        return False

    @property
    def finished(self) -> bool:
        return self.state.finished

    def send(self, line: str) -> None:
        """Take a line, or several, and run each statement that it completes."""
        with self._surviving_interrupts():
            for number, text in enumerate(self._statements_in(line)):
                if number:
                    self.say(Message(Kind.PROMPT, self.prompt))
                if text is not None:
                    self._take(text)

    def needs_more(self, text: str) -> bool:
        """Say whether this text would leave a statement unfinished."""
        if self._wants_line:
            return False
        complete, rest = self._split(f"{self._unfinished}{text}\n")
        # After a statement has run, any word might be the reply to a prompt that it opens.
        return bool(rest) and not self._stands_alone(rest, bool(complete or self._question))

    def completions(self, text_before_cursor: str) -> list[str]:
        """Return the words that the last word of some text could become."""
        from cilog.session.help import completions

        typed = self._unfinished + text_before_cursor
        return completions(self.state, typed, self.choices)

    def load(self, name: str) -> bool:
        """Load a program as `load` does, and say whether that worked."""
        with self._surviving_interrupts(), self._reporting_errors():
            self._end_dialog()
            load_file(self.state, name)
            return True
        return False

    def interrupt(self) -> None:
        """Drop any half-typed text and any dialog."""
        self._unfinished = ""
        self._end_dialog()

    def close(self) -> None:
        """Take the end of input. A program that is reading is given it first, but only once."""
        if self._dialog and self._wants_line and self.workspace.prover.keyboard.lines[-1:] != [""]:
            with self._surviving_interrupts(), self._reporting_errors():
                self._resume(self._dialog, None)
            return
        if self._unfinished:
            self._read(self._unfinished)
        self.interrupt()
        self.state.finished = True

    def say(self, message: Message) -> None:
        """Emit a message, on a line of its own."""
        self.end_line()
        self._emit(message)

    def end_line(self) -> None:
        """Finish the line, if a program's output has left one open."""
        if self._mid_line:
            self._write("\n")

    def _statements_in(self, text: str) -> Iterator[str | None]:
        """Yield each statement when its turn comes, then None if half of one is left over."""
        complete: list[str] = []
        for line in re.split(r"\r\n?|\n", text):
            if self._wants_line:
                yield line
                continue
            # A line that was copied from a transcript starts with the prompt.
            typed = self._unfinished + line if self._unfinished else line.removeprefix(TOP_PROMPT)
            complete, rest = self._split(f"{typed}\n")
            self._unfinished = ""
            for statement in complete:
                # A lone period is left over from a word that did not need it.
                if statement.strip() != "." and not self.finished:
                    yield statement
            if self.finished:
                return
            if self._stands_alone(rest, self._question is not None):
                yield f"{rest.partition('%')[0].strip()}."
            else:
                self._unfinished = rest
        if complete and self._unfinished:
            yield None

    def _split(self, text: str) -> tuple[list[str], str]:
        return parser.split_statements(text)

    def _read(self, text: str) -> list[Statement]:
        """Return the statements in typed text, and report its errors. `?-` starts Prolog text."""
        source = Source(INPUT, text.rstrip())
        if text.startswith("?-"):
            return self._read_prolog(source)
        written = self._read_with(source, operators_in_use())
        takes_terms = self._question is not None and self._question.takes_terms
        return [
            one.with_term(("?-", one.term)) if _consults(one) and not takes_terms else one
            for one in written
        ]

    def _read_prolog(self, source: Source) -> list[Statement]:
        return self._read_with(source, self.workspace.database.operators)

    def _read_with(self, source: Source, operators: Operators) -> list[Statement]:
        double_quotes = self.workspace.database.double_quotes
        written, errors = parser.read_program(source, operators, double_quotes)
        self.workspace.report_all(errors)
        return written

    def _stands_alone(self, text: str, is_reply: bool) -> bool:
        """Say whether text with no period is a whole statement all the same."""
        text = re.sub("%.*", "", text).strip()
        if re.fullmatch(NEEDS_NO_PERIOD, text):
            return True
        if text.replace(" ", "") in (choice.replace(" ", "") for choice in self.choices):
            return True
        command = self.state.commands.get(text)
        is_word = re.fullmatch(r"\w+", text) is not None
        return is_reply and is_word and not (command and command.takes_argument)

    def _is_choice(self, word: str | None) -> bool:
        return self._question is not None and word in self._question.choices

    def _is_reply(self, request: Request) -> bool:
        if self._is_choice(request.choice) or request.word not in self.state.commands:
            return True
        is_term = request.typed.command is None and request.word not in ("quit", "exit")
        return is_term and self._question is not None and self._question.takes_terms

    def _take(self, text: str) -> None:
        if self._dialog and self._wants_line:
            with self._log.running(text, True, self._log.is_keeping), self._reporting_errors():
                self._resume(self._dialog, text)
            return
        for request in map(Request.of, self._read(text)):
            dialog = self._dialog if self._is_reply(request) else None
            command = None if dialog else self.state.commands.get(request.word or "")
            is_lasting = command is not None and command.is_lasting
            with self._log.running(text, bool(dialog), is_lasting), self._reporting_errors():
                if dialog:
                    self._resume(dialog, request)
                else:
                    self._end_dialog()
                    self._resume(run_command(self.state, request), None)

    def _resume(self, dialog: Dialog[None], reply: Request | str | None) -> None:
        """Run a dialog to its next prompt, or to its end."""
        self._dialog = self._question = None
        if question := next_prompt(dialog, reply, self.say):
            self._dialog, self._question = dialog, question

    def _end_dialog(self) -> None:
        dialog, self._dialog, self._question = self._dialog, None, None
        if dialog:
            dialog.close()

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except ProgramError as error:
            self.workspace.report_all(error.diagnostics)
        except (GoalError, LimitError) as error:
            self.say(Message(Kind.ERROR, described(error)))

    @contextmanager
    def _surviving_interrupts(self) -> Iterator[None]:
        try:
            with self.workspace.database.in_use():
                yield
        except (KeyboardInterrupt, MemoryError) as stop:
            cause = released(stop)
            self.interrupt()
            self.say(hint(f"{cause}. The knowledge base is kept."))
        self.end_line()

    def _write(self, text: str) -> None:
        if text:
            self._mid_line = not text.endswith("\n")
            self._emit(Message(Kind.OUTPUT, text))


def _consults(typed: Statement) -> bool:
    return typed.command is None and is_loading(typed.term)


class StatementLog:
    """Gives `keep` the statements that would bring a new session to the state of this one."""

    def __init__(self, workspace: Workspace, keep: Callable[[str], None]) -> None:
        self._workspace = workspace
        self._keep = keep
        self._exchange: list[str] = []  # the last command and its replies, if not yet kept
        self.is_keeping = False  # the last command was kept, so it will need its input again

    @contextmanager
    def running(self, text: str, is_reply: bool, is_lasting: bool) -> Iterator[None]:
        """Watch one statement run. One that is interrupted is not kept."""
        database, prover = self._workspace.database, self._workspace.prover
        before, observations = database.generation, prover.state["observations"]
        yield
        self._exchange = [*self._exchange, text] if is_reply else [text]
        self.is_keeping &= is_reply
        has_observed = prover.state["observations"] is not observations
        if is_lasting or database.generation != before or has_observed:
            for statement in self._exchange:  # as a change can depend on the replies too
                self._keep(statement)
            self._exchange, self.is_keeping = [], True
