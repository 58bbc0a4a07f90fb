"""What can go wrong, and where in the user's text."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

MAX_EXCERPT_WIDTH = 100


class Source:
    """A named text whose lines end in a plain newline."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self.notes: list[Diagnostic] = []  # on how it was decoded

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def position(self, offset: int) -> Position:
        """Return the line and column of a character."""
        offset = min(offset, len(self.text))
        line = bisect_right(self._line_starts, offset)
        start, end = self._line_starts[line - 1 : line + 1]
        return Position(
            self.name, line, offset - start + 1, self.text[start : end - 1], self, offset
        )


@dataclass(frozen=True)
class Position:
    """A place in a file. Lines and columns count from 1; `text` is the whole line."""

    file: str
    line: int
    column: int
    text: str
    source: Source | None = field(default=None, compare=False, repr=False)
    offset: int = field(default=0, compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        """Return the line, cut to fit a screen, above a caret that marks the column."""
        start = max(0, self.column - MAX_EXCERPT_WIDTH * 3 // 4)
        if len(self.text) <= MAX_EXCERPT_WIDTH:
            start = 0
        end = start + MAX_EXCERPT_WIDTH
        before, after = "..." if start else "", "..." if end < len(self.text) else ""
        shown = "".join(c if c.isprintable() else " " for c in self.text[start:end])
        return f"    {before}{shown}{after}\n    {' ' * (len(before) + self.column - 1 - start)}^"


class Edit(NamedTuple):
    """Text to put in the place of a span of a source."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Diagnostic:
    """One error, warning or note: its cause, its place and a likely repair."""

    message: str
    position: Position | None = None
    repair: str | None = None
    severity: str = "error"
    edit: Edit | None = None  # the repair, if an editor can make it

    def __str__(self) -> str:
        place = f"{self.position}: " if self.position else ""
        lines = [f"{place}{self.severity}: {self.message}"]
        if self.position:
            lines.append(self.position.excerpt())
        if self.repair:
            lines.extend(f"  {line}" for line in self.repair.splitlines())
        return "\n".join(lines)


class CilogError(Exception):
    """The base of every error that a user's program or query can cause."""


class ProgramError(CilogError):
    """Text that cannot be read or accepted. It holds every error that was found."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class GoalError(CilogError):
    """A goal that can be neither proved nor refuted, such as `X is 1/0`.

    A builtin gives the cause and the repair. The engine adds the goal and its place, and makes
    from `formal`, which is ISO Prolog's term for the error, the `ball` that catch/3 is given.
    """

    is_catchable = True
    names_variables = False  # so it reads better from the interpreter, which keeps their names

    def __init__(self, message: str, repair: str | None = None, formal: Any = None) -> None:
        super().__init__(message)
        self.formal = formal
        self.ball: Any = None
        self.message = message
        self.repair = repair
        self.goal: Any = None
        self.position: Position | None = None

    def __str__(self) -> str:
        return str(Diagnostic(self.message, self.position, self.repair))


class UnboundError(GoalError):
    """A goal that needs the value of a variable that has none yet.

    `message` says what was needed, as in "arithmetic needs a number". The engine puts the
    variable's name in front.
    """

    def __init__(self, variable: object, message: str, repair: str | None = None) -> None:
        super().__init__(message, repair, "instantiation_error")
        self.variable = variable


class Thrown(GoalError):
    """An exception from throw/1. The ball must be a copy, which backtracking cannot change."""

    def __init__(self, ball: Any, message: str = "an exception was not caught") -> None:
        super().__init__(message)
        self.ball = ball


class LimitError(CilogError):
    """Work was stopped at a stated limit, so the query is neither true nor false."""


class Halt(LimitError):
    """The program called halt. That ends its run, and the command if there is one."""

    def __init__(self, status: int = 0) -> None:
        super().__init__("the program called halt")
        self.status = status
