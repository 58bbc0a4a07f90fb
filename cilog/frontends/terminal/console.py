"""Writes a session's messages, and the progress line, to standard output and standard error."""

import os
import threading
from collections.abc import Callable
from errno import EINVAL, EPIPE
from typing import TextIO

from cilog.frontends.process import Status, discard
from cilog.session.messages import Kind, Message

DIAGNOSTICS = (Kind.ERROR, Kind.WARNING, Kind.HINT)
UNFINISHED = (Kind.OUTPUT, Kind.PROMPT)
CLOSED_PIPE = (EPIPE, EINVAL)  # Windows reports the second
CTRL_C_ECHO = "^C"

Writer = Callable[[TextIO, str, Kind], None]


def write_plain(stream: TextIO, text: str, kind: Kind) -> None:
    """Write text as it is, whatever its kind."""
    stream.write(text)


class Console:
    """Two streams that stay in order, as each message is flushed. Any thread may use it."""

    def __init__(self, output: TextIO, errors: TextIO) -> None:
        self.output = output
        self.errors = errors
        self.write: Writer = write_plain
        self._terminals = [stream for stream in (output, errors) if stream.isatty()]
        self._lock = threading.RLock()
        self._mid_line = False  # the screen's cursor is after text that must stay
        self._to_erase = 0  # columns of the progress line

    def show(self, message: Message) -> None:
        """Write a message. If standard output takes no more, end the program."""
        stream = self.errors if message.kind in DIAGNOSTICS else self.output
        text = message.text if message.kind in UNFINISHED else message.text + "\n"
        with self._lock:
            self.erase_progress()
            self._send(stream, text, message.kind)
            if text and stream in self._terminals:
                self._mid_line = not text.endswith("\n")

    def show_line(self, text: str) -> None:
        """Write a line to standard output."""
        self.show(Message(Kind.LINE, text))

    def show_fault(self, fault: Exception) -> None:
        """Report an exception that nothing expected, in place of its traceback."""
        cause = f"{type(fault).__name__}: {str(fault)[:200]}".removesuffix(": ")
        advice = "This is a fault in cilog itself. Please report it, with what you typed."
        self.show(Message(Kind.ERROR, f"internal error: {cause}\n  {advice}"))

    def flush(self) -> None:
        """Send on whatever else was written to standard output."""
        self._send(self.output, "")

    def finish_line(self) -> None:
        """Move the screen's cursor to a fresh line, if it is not on one."""
        if self._mid_line:
            self.show_line("")

    def draw_progress(self, text: str) -> None:
        """Show a transient line, if there is a terminal and it would cover nothing."""
        with self._lock:
            if self.errors in self._terminals and not self._mid_line:
                # A line that wrapped could not be erased.
                text = text[: _columns(self.errors) - len(CTRL_C_ECHO) - 1]
                self._to_erase = max(self._to_erase, len(text))
                self._send(self.errors, "\r" + text.ljust(self._to_erase))

    def note_ctrl_c(self) -> None:
        """Have the terminal's echo of Ctrl-C erased along with the progress line."""
        if self.errors in self._terminals and not self._mid_line:
            self._to_erase += len(CTRL_C_ECHO)

    def erase_progress(self) -> None:
        """Remove the progress line, if it is there."""
        with self._lock:
            if self._to_erase:
                self._send(self.errors, f"\r{' ' * self._to_erase}\r")
                self._to_erase = 0

    def _send(self, stream: TextIO, text: str, kind: Kind = Kind.OUTPUT) -> None:
        try:
            self.write(stream, text, kind)
            stream.flush()
        except OSError as error:
            discard(stream)
            if stream is self.errors:
                return
            if error.errno in CLOSED_PIPE:
                raise SystemExit(Status.STOPPED) from None
            self.show(Message(Kind.ERROR, f"error: cannot write the output: {error.strerror}."))
            raise SystemExit(Status.ERROR) from None


def _columns(terminal: TextIO) -> int:
    try:
        return os.get_terminal_size(terminal.fileno()).columns or 80
    except OSError:
        return 80
