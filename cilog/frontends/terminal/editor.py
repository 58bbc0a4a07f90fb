"""All that uses prompt_toolkit: the line editor, its history and colours, and `show`'s pager."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.application import Application, get_app
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.data_structures import Point
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.formatted_text import FormattedText, StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.shortcuts import CompleteStyle
from prompt_toolkit.styles import Style

from cilog.frontends.streams import Console
from cilog.session.messages import Kind
from cilog.session.repl import Session
from cilog.syntax.lexer import end_of_comment

CONTINUATION = "...: "
UNFINISHED = "End with a period, or press Ctrl-C."
INDENT = "    "
SHORT_REPLY = re.compile(r"\s*[\w;]*\s*\.?\s*")


class LineEditor:
    """Reads whole statements from the keyboard."""

    def __init__(self, session: Session, console: Console) -> None:
        self._session = session
        self._console = console
        self._top_prompt = session.prompt
        coloured = not os.environ.get("NO_COLOR")
        if coloured:
            console.write = write_coloured
        self._editor: PromptSession[str] = PromptSession(
            multiline=True,
            prompt_continuation=lambda width, *_: CONTINUATION.rjust(width),
            rprompt=self._reminder,
            key_bindings=self._key_bindings(),
            history=open_history(),
            completer=SessionCompleter(session),
            complete_while_typing=False,
            complete_style=CompleteStyle.READLINE_LIKE,
            enable_suspend=True,
            lexer=CilogLexer() if coloured else None,
            style=STYLE if coloured else None,
            color_depth=None if coloured else ColorDepth.MONOCHROME,
        )

    def read(self) -> str:
        """Return what was typed. Raise EOFError at Ctrl-D, and KeyboardInterrupt at Ctrl-C."""
        self._console.finish_line()
        text = self._editor.prompt(self._session.prompt)
        self._remember(text)
        return text

    def _remember(self, text: str) -> None:
        """Add to the history, but not `ok` or `more`: Up should bring back the query."""
        is_reply = self._session.prompt != self._top_prompt and SHORT_REPLY.fullmatch(text)
        history, text = self._editor.history, text.strip()
        if text and not is_reply and history.get_strings()[-1:] != [text]:
            history.append_string(text)

    def _reminder(self) -> str:
        text = self._editor.default_buffer.text
        waiting = text.endswith("\n") and self._session.needs_more(text)
        return UNFINISHED if waiting else ""

    def _key_bindings(self) -> KeyBindings:
        keys = KeyBindings()

        @Condition
        def in_margin() -> bool:
            return not self._editor.default_buffer.document.current_line_before_cursor.strip()

        @Condition
        def has_text() -> bool:
            return bool(self._editor.default_buffer.text)

        @keys.add("enter", filter=~is_searching)
        def send_or_continue(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            if self._session.offers_more and not buffer.text:
                buffer.insert_text(".")
            if self._session.needs_more(buffer.text):
                buffer.newline(copy_margin=False)
            else:
                event.app.exit(result=buffer.text)

        @keys.add(";", filter=Condition(lambda: self._session.offers_more) & ~has_text)
        @keys.add(" ", filter=Condition(lambda: self._session.offers_more) & ~has_text)
        def next_answer(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text(";")
            event.app.exit(result=";")

        @keys.add("escape", "enter", filter=~is_searching)
        def break_line(event: KeyPressEvent) -> None:
            event.current_buffer.newline(copy_margin=False)

        @keys.add("tab", filter=in_margin & has_text)
        def indent(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text(INDENT)

        return keys


class SessionCompleter(Completer):
    """Offers the session's commands, predicates and program names."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for word in self._session.completions(typed):
            overlap = max(n for n in range(len(word) + 1) if typed.endswith(word[:n]))
            yield Completion(word, start_position=-overlap)


FILE_NAME = ".cilog_history"
HEADER = "# cilog history, version 1\n"
MAX_RECALLED = 1000


def open_history() -> History:
    """Return the history kept in the home folder, or one for this run if there is no home."""
    try:
        return SavedHistory(Path.home() / FILE_NAME)
    except RuntimeError:
        return InMemoryHistory()


class SavedHistory(FileHistory):
    """History in a file. If the file cannot be used, it still lasts for this run."""

    def load_history_strings(self) -> Iterable[str]:
        try:
            return list(islice(super().load_history_strings(), MAX_RECALLED))
        except OSError:
            return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            path = Path(os.fsdecode(self.filename))
            if not path.exists():
                path.touch(mode=0o600)
                path.write_text(HEADER, encoding="utf-8")
            super().store_string(string)


# The terminal's own named colours, which suit its background, light or dark.
STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "command": "ansiblue bold",
        "variable": "ansicyan",
        "number": "ansimagenta",
        "quoted": "ansigreen",
        "connective": "bold",
        "comment": "ansibrightblack",
        "answer": "ansigreen",
        "error": "ansired",
        "warning": "ansiyellow",
        "hint": "ansicyan",
    }
)
COLOURED_KINDS = (Kind.ANSWER, Kind.ERROR, Kind.WARNING, Kind.HINT)

TOKEN = re.compile(
    r"""
      (?P<comment>    %.* | /\* )
    | (?P<number>     0'(?:\\.|''|.) | \d\w* (?:\.\d\w*)? )
    | (?P<quoted>     '(?:\\.|[^'\\\n])*'? | "(?:\\.|[^"\\\n])*"? )
    | (?P<word>       \w+ )
    | (?P<connective> <- | [&~] )
    | (?P<end>        (?<![.=]) \. (?=\s|%|\Z) )
    | (?P<space>      \s+ )
    | (?P<other>      . )
    """,
    re.VERBOSE,
)


def tokens(text: str) -> Iterator[tuple[str, str]]:
    """Yield each token with its style. This is lexical, as half-typed text does not parse."""
    offset, starts_statement = 0, True
    while match := TOKEN.match(text, offset):
        style, end = match.lastgroup or "other", match.end()
        if match[0] == "/*":
            end = end_of_comment(text, offset) or len(text)
        elif style == "word" and (text[offset].isupper() or text[offset] == "_"):
            style = "variable"
        elif style == "word" and starts_statement and not text.startswith("(", end):
            style = "command"
        yield style, text[offset:end]
        if style not in ("space", "comment"):
            starts_statement = style == "end"
        offset = end


class CilogLexer(Lexer):
    """Gives prompt_toolkit the styles of each line."""

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        lines = list(split_lines([(f"class:{s}", text) for s, text in tokens(document.text)]))
        return lambda number: lines[number] if number < len(lines) else []


def write_coloured(stream: TextIO, text: str, kind: Kind) -> None:
    """Write a message; on a terminal, its first line gets the colour of its kind."""
    if kind in COLOURED_KINDS and stream.isatty():
        first, newline, rest = text.partition("\n")
        coloured = FormattedText([(f"class:{kind.value}", first)])
        print_formatted_text(coloured, end="", file=stream, style=STYLE)
        text = newline + rest
    stream.write(text)


STEPPER_KEYS = "Space next, b back, a all, q skip"


class Stepper:
    """Shows the steps so far above a line of help, and leaves the screen as it found it."""

    def __init__(self, pages: Sequence[str]) -> None:
        self._pages = pages
        self._shown = 1

    def run(self) -> int:
        """Take keys until the user has done, and return how many steps they want to keep."""
        steps = FormattedTextControl(self._text, get_cursor_position=self._end, show_cursor=False)
        status = FormattedTextControl(self._status)
        windows = [
            Window(steps, wrap_lines=True, dont_extend_height=True),
            Window(status, height=1, style="reverse", dont_extend_width=True),
        ]
        application: Application[int] = Application(
            Layout(HSplit(windows)), key_bindings=self._key_bindings(), erase_when_done=True
        )
        try:
            return application.run(handle_sigint=False)
        except EOFError:
            return len(self._pages)

    def _text(self) -> str:
        first = max(0, self._shown - get_app().output.get_size().rows)
        return "\n".join(self._pages[first : self._shown])

    def _end(self) -> Point:
        """The window scrolls to keep its cursor in view."""
        lines = self._text().split("\n")
        return Point(x=max(0, len(lines[-1]) - 1), y=len(lines) - 1)

    def _status(self) -> str:
        return f" {self._shown} of {len(self._pages)}: {STEPPER_KEYS} "

    def _key_bindings(self) -> KeyBindings:
        keys = KeyBindings()

        def forwards(event: KeyPressEvent) -> None:
            if self._shown == len(self._pages):
                event.app.exit(result=self._shown)
            else:
                self._shown += 1

        def backwards(event: KeyPressEvent) -> None:
            self._shown = max(1, self._shown - 1)

        def everything(event: KeyPressEvent) -> None:
            event.app.exit(result=len(self._pages))

        def skip(event: KeyPressEvent) -> None:
            event.app.exit(result=self._shown)

        def type_on(event: KeyPressEvent) -> None:
            """Someone who goes straight on to type `ok.` gets every step, and loses no key."""
            everything(event)
            event.app.key_processor.feed_multiple(event.key_sequence, first=True)

        actions = {
            forwards: (" ", "enter", "c-j", "right", "down"),
            backwards: ("b", "backspace", "left", "up"),
            everything: ("a", "end"),
            skip: ("q", "c-c", "c-d"),
            type_on: ("<any>", "<bracketed-paste>"),
        }
        for action, names in actions.items():
            for name in names:
                keys.add(name)(action)
        return keys
