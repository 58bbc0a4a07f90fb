"""A dialog is a generator: it yields messages and prompts, and is sent each prompt's reply."""

from collections.abc import Callable, Generator, Iterable
from enum import Enum
from typing import Any, NamedTuple, TypeAlias, TypeVar

from cilog.errors import Diagnostic
from cilog.session.messages import Kind, Message
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.model import Term


class Prompt(NamedTuple):
    """A question. Anything but one of its choices that is a command ends the dialog, and runs."""

    text: str
    choices: tuple[str, ...]
    takes_terms: bool = False  # any term is a reply, even `clear.`
    takes_line: bool = False  # the reply is the next line, as it was typed; None at Ctrl-D


class Leave(Enum):
    """How the user left a dialog that another one opened."""

    UP = "up"  # to the one that opened it
    OK = "ok"  # to the answer or question where they began
    RETRY = "retry"  # for the query's next answer
    PROMPT = "prompt"  # giving the query up


class Request:
    """What the user typed: a command or a reply. `ok.`, `ask p.` and `ask(p).` all have a word."""

    def __init__(self, word: str | None, argument: Term | None, typed: Statement) -> None:
        self.word = word
        self.argument = argument
        self.typed = typed

    @classmethod
    def of(cls, typed: Statement) -> "Request":
        term = typed.term
        if typed.command is not None:
            return cls(typed.command, term, typed)
        if type(term) is str:
            return cls(term, None, typed)
        if type(term) is tuple and len(term) == 2:
            return cls(term[0], term[1], typed)
        return cls(None, None, typed)

    @property
    def choice(self) -> str | None:
        """The word, if it stands alone."""
        return self.word if self.argument is None else None

    @property
    def number(self) -> int | None:
        """The integer, if that is all there is."""
        return self.typed.term if self.word is None and type(self.typed.term) is int else None

    @property
    def statement(self) -> Statement:
        """The word as a command, and the argument as its term."""
        return self.typed.as_command(self.word, self.argument)

    def __str__(self) -> str:
        term = format_term(self.typed.term, limit=80)
        return f"{self.typed.command} {term}" if self.typed.command else term


Result = TypeVar("Result")
# A prompt is sent a Request, or a line. A message is sent nothing.
Dialog: TypeAlias = Generator[Message | Prompt, Any, Result]

_KINDS = {"error": Kind.ERROR, "warning": Kind.WARNING}


def next_prompt(
    dialog: Dialog[None], reply: Request | str | None, say: Callable[[Message], None]
) -> Prompt | None:
    """Send a reply, say what follows, and return the next prompt; None if the dialog ends."""
    try:
        step = dialog.send(reply)
        while isinstance(step, Message):
            say(step)
            step = next(dialog)
    except StopIteration:
        return None
    return step


def line(text: str) -> Message:
    """Return a line of the dialog."""
    return Message(Kind.LINE, text)


def hint(text: str) -> Message:
    """Return a remark that is no part of the result."""
    return Message(Kind.HINT, text)


def diagnosed(diagnostic: Diagnostic) -> Message:
    """Return an error, warning or note as a message of that kind."""
    return Message(_KINDS.get(diagnostic.severity, Kind.HINT), str(diagnostic))


def unknown_reply(reply: Request) -> Message:
    """Return the response to a reply that a prompt does not offer."""
    return line(f'Unknown command: {reply}. Type "help." for help.')


def table(rows: Iterable[tuple[str, str]]) -> Message:
    """Return indented rows of two columns."""
    rows = list(rows)
    width = max((len(left) for left, _ in rows), default=0)
    return line("\n".join(f"  {left:{width}}  {right}".rstrip() for left, right in rows))
