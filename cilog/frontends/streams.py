"""A process's standard streams: messages and the progress line out, lines in, and exit statuses."""

import codecs
import io
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Callable
from enum import IntEnum
from errno import EINVAL, EPIPE
from typing import TextIO

from cilog.session.messages import Kind, Message
from cilog.syntax.decoding import ENOUGH_TO_TELL, finished_line, stream_decoder


class Status(IntEnum):
    SUCCESS = 0
    FAILURE = 1  # the answer is no, or a check failed
    ERROR = 2
    STOPPED = 3


def standard_streams() -> tuple[TextIO, TextIO]:
    """Return standard output and error, set to escape what their encoding cannot hold."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives redirected output a code page, in which most letters would be lost.
            encoding = "utf-8" if stream.encoding.startswith("cp") else stream.encoding
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # Python leaves a stream None if the process was started without it.
    return sys.stdout or io.StringIO(), sys.stderr or io.StringIO()


def discard(stream: TextIO) -> None:
    """Redirect a broken stream to nowhere, as Python flushes it at exit and would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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

    def write_error(self, text: str) -> None:
        """Write what a program sends to standard error."""
        with self._lock:
            self.erase_progress()
            self._send(self.errors, text)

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


class LineReader:
    """Decodes a byte stream line by line, and never waits for more than the line it returns."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self._decoder: codecs.IncrementalDecoder | None = None
        self._lines: deque[str] = deque()
        self._unfinished: list[str] = []
        self._after_return = False
        self._ended = False

    def read_line(self) -> str:
        """Return the next line without its end. Raise EOFError after the last."""
        while not self._lines:
            if self._ended:
                raise EOFError
            self._split(self._read_text())
        return finished_line(self._lines.popleft())

    def _read_text(self) -> str:
        data = self._read_bytes()
        if self._decoder is None:
            while len(data) < ENOUGH_TO_TELL and not (self._ended or data.endswith((b"\n", b"\r"))):
                data += self._read_bytes()
            self._decoder = stream_decoder(data)
        return self._decoder.decode(data, final=self._ended)

    def _read_bytes(self) -> bytes:
        try:
            data = self._stream.read1()
        except OSError:  # the terminal has gone, or the input is not open for reading
            data = b""
        self._ended = not data
        return data

    def _split(self, text: str) -> None:
        if text:
            rest_of_line_end = self._after_return and text.startswith("\n")
            self._after_return = text.endswith("\r")
            *whole, rest = re.split(r"\r\n?|\n", text[1:] if rest_of_line_end else text)
            for line in whole:
                self._finish(line)
            self._unfinished.append(rest)
        if self._ended and any(self._unfinished):
            self._finish("")

    def _finish(self, last_part: str) -> None:
        self._lines.append("".join(self._unfinished) + last_part)
        self._unfinished.clear()
