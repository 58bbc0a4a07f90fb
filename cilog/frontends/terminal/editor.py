"""The prompt at a terminal: editing over several lines, history and completion."""

import os
import re
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.shortcuts import CompleteStyle

from cilog.frontends.terminal.console import Console
from cilog.frontends.terminal.highlight import STYLE, CilogLexer, write_coloured
from cilog.frontends.terminal.history import open_history
from cilog.session.loop import Session

CONTINUATION = "...: "
UNFINISHED = "End with a period, or press Ctrl-C."
INDENT = "    "
SHORT_REPLY = re.compile(r"\s*\w*\s*\.?\s*")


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
            if self._session.needs_more(buffer.text):
                buffer.newline(copy_margin=False)
            else:
                event.app.exit(result=buffer.text)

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
