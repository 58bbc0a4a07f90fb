"""Runs a transcript, written as a terminal shows it, against a session."""

from difflib import unified_diff
from textwrap import dedent

from cilog.explain.ask import AFTER_NO
from cilog.session.messages import Kind
from cilog.standard import new_session


class Screen:
    """A session, and all that it has said."""

    def __init__(self):
        self.messages = []
        self.session = new_session(self.messages.append)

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

    def check(self, transcript):
        """Type what follows each prompt in a transcript, and assert that the rest is as written."""
        wanted = [line.rstrip() for line in transcript.strip("\n").rstrip().split("\n")]
        actual = []
        while len(actual) < len(wanted):
            line = wanted[len(actual)]
            prompt = "" if self.session.pending else self.session.prompt
            if not f"{line} ".startswith(prompt):
                actual.append(prompt.rstrip())
                break
            actual.append(line)
            for shown in self.type(line[len(prompt) :]).splitlines():
                # The hint after every No may be left out.
                if shown != AFTER_NO or wanted[len(actual) : len(actual) + 1] == [AFTER_NO]:
                    actual.append(shown.rstrip())
        if actual != wanted:
            difference = unified_diff(wanted, actual, "transcript", "session", lineterm="")
            raise AssertionError("\n".join(difference))


def check_transcript(transcript):
    """Run a transcript, which may be indented, in a new session. Return its screen."""
    screen = Screen()
    screen.check(dedent(transcript))
    return screen
