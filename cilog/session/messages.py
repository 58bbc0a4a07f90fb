"""What a session says, in the words that the prompt, scripts and Python all share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from cilog.engine.outcomes import Answer
from cilog.errors import GoalError, LimitError, Position
from cilog.syntax.literals import format_atom
from cilog.syntax.operators import SYMBOL_CHARACTERS
from cilog.syntax.printer import format_term
from cilog.terms.model import Key, Term, Var, make_list

if TYPE_CHECKING:
    from cilog.pictures.scene import Board, Scene

MAX_GOAL_LENGTH = 200  # characters, in a report about a goal; an answer is never shortened


class Kind(Enum):
    LINE = "line"  # part of the dialog
    ANSWER = "answer"  # a line that a front end may want to stand out
    STEPS = "steps"  # lines that a front end may let the user go through a page at a time
    OUTPUT = "output"  # what a program wrote; it ends a line only if it says so
    PROMPT = "prompt"  # a prompt that was answered by text typed ahead of it
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class ProofRow(NamedTuple):
    """One goal of a proof, what justifies it, and where that clause is."""

    level: int
    goal: str
    note: str
    position: Position | None = None


class GamePosition(NamedTuple):
    """A board, and for each legal move the reply that makes it and the board that it leaves."""

    board: Board
    is_labelled: bool  # its first row and column are not squares
    moves: dict[str, Board]


class Message(NamedTuple):
    """Some text. Apart from OUTPUT and PROMPT, it is whole lines without the last newline."""

    kind: Kind
    text: str
    pages: tuple[str, ...] = ()  # of STEPS: the same text, a step at a time
    scenes: tuple[Scene, ...] = ()  # of STEPS: the run so far, for a front end that draws
    proof: tuple[ProofRow, ...] = ()  # what the text shows, in preorder
    position: Callable[[], GamePosition] | None = None  # likewise; worked out only if it is wanted

    @classmethod
    def of_steps(cls, pages: Sequence[str], scenes: Sequence[Scene] = ()) -> Message:
        return cls(Kind.STEPS, "\n".join(pages), tuple(pages), tuple(scenes))


def format_key(key: Key) -> str:
    """Return `name/arity`."""
    return f"{format_atom(key[0])}/{key[1]}"


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """Return `a`, `a and b` or `a, b and c`."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(text: str) -> str:
    """Add a period, after a space if it would otherwise read back as part of a symbol."""
    return f"{text} ." if text[-1] in SYMBOL_CHARACTERS else f"{text}."


def answer_lines(answer: Answer) -> list[str]:
    """Return the `Answer:` line, what it assumes, and a line for each residual disequality."""
    names: dict[Var, str] = {}
    lines = [sentence(f"Answer: {format_term(answer.goal, names)}")]
    if answer.assuming:
        lines.append(f"Assuming: {format_term(make_list(answer.assuming), names)}.")
    return lines + provided_lines(answer.waiting, names)


def refuted(goal: Term) -> str:
    """Return the verdict on a query that is false."""
    return f"No. {format_term(goal)} doesn't follow from the knowledge base."


def provided_lines(goals: Sequence[Term], names: dict[Var, str]) -> list[str]:
    """Return a line for each `\\=` goal that something depends on."""
    return [sentence(f"  provided {format_term(goal, names)}") for goal in goals]


def described(error: GoalError | LimitError) -> str:
    """Return the words for an error that ended a search."""
    return f"stopped: {error}" if isinstance(error, LimitError) else str(error)


def released(stop: BaseException) -> str:
    """Free what a search held when Ctrl-C or a lack of memory stopped it, and say which it was."""
    stop.__traceback__ = None  # it holds the frames of the search, and so all its memory
    return "Out of memory" if isinstance(stop, MemoryError) else "Stopped"
