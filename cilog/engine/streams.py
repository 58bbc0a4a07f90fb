"""What a program has captured of its own output, and the lines that it has been given to read."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from cilog.errors import LimitError

MAX_CAPTURED = 10_000_000  # characters
TAB_WIDTH = 8


def column_after(column: int, text: str) -> int:
    """Return the column that is reached by writing a text from another."""
    _, newline, last = text.rpartition("\n")
    if newline:
        column = 0
    if "\t" not in last:
        return column + len(last)
    offset = column % TAB_WIDTH
    return column - offset + len((" " * offset + last).expandtabs(TAB_WIDTH))


class Capture:
    """Output that is kept rather than shown. The current one is in the bindings' state, so that
    failure or an exception ends it. What it holds is not undone by backtracking.
    """

    def __init__(self, outer: Capture | None) -> None:
        self.outer = outer
        self.depth: int = outer.depth + 1 if outer else 1
        self.parts: list[str] = []
        self.column = 0
        self._size = 0

    def write(self, text: str) -> None:
        self._size += len(text)
        if self._size > MAX_CAPTURED:
            raise LimitError(f"over {MAX_CAPTURED:,} characters were captured, which is the limit")
        self.parts.append(text)
        self.column = column_after(self.column, text)


class Place(NamedTuple):
    """A place in the input. Both numbers count from 0."""

    line: int = 0
    column: int = 0


class Keyboard:
    """All the input that programs have had. It is kept, so that a replay reads the same."""

    def __init__(self) -> None:
        # It waits for a line, and raises EOFError after the last.
        self.source: Callable[[], str] | None = None
        self.lines: list[str] = []  # each with its newline; Ctrl-D is an empty one
        self.unread = Place()
        self.last_start = Place()  # of the latest query that read anything

    def start(self) -> Place:
        """Return where a new query begins: past the end of a line that has been read."""
        line, column = self.unread
        is_spent = column and self.lines[line][column:].isspace()
        return Place(line + 1) if is_spent else self.unread


class Input:
    """One query's use of the keyboard."""

    def __init__(self, keyboard: Keyboard, start: Place, is_rereading: bool = False) -> None:
        self.keyboard = keyboard
        self.start = start
        self.can_ask = False  # a dialog is running the query, and will ask the user for a line
        self.is_rereading = is_rereading  # it only explains a query, and gets what that read
