"""Drives a session as a terminal does. This is the only test module that knows its classes."""

import re
from difflib import unified_diff
from textwrap import dedent

from cilog.engine.run import PROGRESS_DISPLAY
from cilog.resources import folder
from cilog.session.help import ARTICLES
from cilog.session.messages import Kind, Message
from cilog.session.repl import Session
from cilog.standard import command_table, new_session

__all__ = ["ARTICLES", "Kind", "Message", "Session", "new_session"]

COMMANDS = command_table()
PROGRAMS = {
    path.stem: path
    for path in sorted(folder("programs").glob("*/*.*"))
    if path.parent.name != "lib"
}
TOP_PROMPT = "cilog: "
AFTER_NO = 'Type "explain." to see where it failed, or "whynot." to look for yourself.'


class Screen:
    """A session, and all that it has said. `watch` sees each message, and may press Ctrl-C."""

    def __init__(self):
        self.messages = []
        self.watch = lambda message: None
        self.session = new_session(self._receive)

    def _receive(self, message):
        self.watch(message)
        self.messages.append(message)

    def type(self, *lines):
        """Send lines, and return what a terminal would show in response."""
        start = len(self.messages)
        for line in lines:
            self.session.send(line)
        return self.shown(start)

    def shown(self, start=0):
        return "".join(
            message.text if message.kind is Kind.OUTPUT else f"{message.text}\n"
            for message in self.messages[start:]
        )

    def said(self, kind):
        return [message.text for message in self.messages if message.kind is kind]

    def scenes(self, query):
        """Return what a front end is given to draw, up to a query's first outcome."""
        start = len(self.messages)
        self.type(f"show {query}.")
        self.session.interrupt()
        return [message.scenes for message in self.messages[start:] if message.scenes][-1]

    def progress(self, text):
        """Return the progress that a front end is told of while some text runs."""
        seen = []
        token = PROGRESS_DISPLAY.set(seen.append)
        try:
            self.type(text)
        finally:
            PROGRESS_DISPLAY.reset(token)
        return seen

    def stop_at_output(self, stop):
        """Raise an exception the next time that a program writes."""

        def watch(message):
            if message.kind is Kind.OUTPUT:
                self.watch = lambda message: None
                raise stop

        self.watch = watch

    def check(self, transcript):
        """Type what follows each prompt in a transcript, and assert that the rest is as written.

        `...` stands for any text in a line, or by itself for any number of lines.
        """
        wanted = [line.rstrip() for line in transcript.strip("\n").rstrip().split("\n")]
        while wanted:
            typed, *wanted = wanted
            assert self._is_typed(typed), f"the prompt is {self.session.prompt!r}, not {typed!r}"
            shown = self.type(typed[len(self._prompt()) :]).splitlines()
            shown = [line.rstrip() for line in shown]
            ends = [n for n, line in enumerate(wanted) if self._is_typed(line)] + [len(wanted)]
            end = next((n for n in ends if _matches(wanted[:n], shown)), None)
            if end is None:
                difference = unified_diff(wanted[: ends[0]], shown, "wanted", "shown", lineterm="")
                raise AssertionError("\n".join([typed, *difference, self.session.prompt]))
            wanted = wanted[end:]

    def _prompt(self):
        return "" if self.session.pending else self.session.prompt

    def _is_typed(self, line):
        return f"{line} ".startswith(self._prompt())


def _matches(wanted, shown):
    if AFTER_NO not in wanted:  # the hint after every No may be left out
        shown = [line for line in shown if line != AFTER_NO]
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in wanted
    )
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in shown))


def check_transcript(transcript):
    """Run a transcript, which may be indented, in a new session. Return its screen."""
    screen = Screen()
    screen.check(dedent(transcript))
    return screen
