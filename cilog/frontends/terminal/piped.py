"""Input that comes with no line editor: from a pipe, a file or a very plain terminal."""

import codecs
import io
import re
from collections import deque

from cilog.frontends.terminal.console import Console
from cilog.session.messages import Kind, Message
from cilog.session.repl import Session
from cilog.syntax.files import evident_encoding

ENOUGH_TO_TELL = 4  # bytes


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
        return _repaired(self._lines.popleft())

    def _read_text(self) -> str:
        data = self._read_bytes()
        if self._decoder is None:
            while len(data) < ENOUGH_TO_TELL and not (self._ended or data.endswith((b"\n", b"\r"))):
                data += self._read_bytes()
            self._decoder = _decoder_for(data)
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


def _decoder_for(start: bytes) -> codecs.IncrementalDecoder:
    encoding = evident_encoding(start)
    if encoding and not encoding.startswith("utf-8"):
        return codecs.getincrementaldecoder(encoding)("replace")
    return codecs.getincrementaldecoder("utf-8")("surrogateescape")


def _repaired(line: str) -> str:
    """Drop a byte order mark, and read as Windows-1252 a line that was not UTF-8."""
    line = line.removeprefix("\ufeff")
    if re.search("[\udc80-\udcff]", line):
        return line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    return line


class PipedPrompt:
    """Writes each prompt to standard output and reads the reply, which it does not echo."""

    def __init__(self, session: Session, console: Console, stream: io.BufferedIOBase) -> None:
        self._session = session
        self._console = console
        self._reader = LineReader(stream)

    def read(self) -> str:
        """Return the next line. Raise EOFError at the end, and KeyboardInterrupt at Ctrl-C."""
        if not self._session.pending:
            self._console.show(Message(Kind.PROMPT, self._session.prompt))
        try:
            return self._reader.read_line()
        except (EOFError, KeyboardInterrupt):
            self._console.show_line("")
            raise
