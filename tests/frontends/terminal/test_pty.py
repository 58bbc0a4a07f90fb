"""The whole command on a real terminal."""

import os
import re
import select
from contextlib import contextmanager

import pytest

termios = pytest.importorskip("termios", reason="needs a POSIX terminal")
fcntl = pytest.importorskip("fcntl")

COLOUR = re.compile(r"\x1b\[(\d+;)*[39][0-8]\b")


class Terminal:
    def __init__(self, device):
        self.device = device
        self.seen = ""
        self.checked = 0

    def expect(self, text):
        while (found := self.seen.find(text, self.checked)) < 0:
            assert select.select([self.device], [], [], 30)[0], f"no {text!r} in {self.seen!r}"
            self.seen += os.read(self.device, 65536).decode(errors="replace")
        self.checked = found + len(text)

    def type(self, keys):
        """Wait for the editor, which turns on bracketed paste as it starts, and press keys."""
        self.expect("\x1b[?2004h")
        os.write(self.device, keys.encode())


@contextmanager
def terminal_running(cilog, **environment):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    cilog.environment |= {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"} | environment
    process = cilog.start(
        "example",
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    try:
        terminal = Terminal(ours)
        yield terminal
        terminal.type("\x04")
        terminal.expect("\x1b[?2004l")
        assert process.wait(30) == 0
        assert "Traceback" not in terminal.seen
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
        process.wait()


def test_a_conversation_with_progress_and_ctrl_c(cilog):
    with terminal_running(cilog) as terminal:
        terminal.type("tell likes(ann,\rlogic).\r")
        terminal.type("ask spin.\r")
        terminal.expect("Working")
        os.write(terminal.device, b"\x03")
        terminal.type("ask half typed\x03")
        terminal.type("ask likes(ann, X).\r")
        terminal.expect("Answer: likes(ann, logic).")
        terminal.type("ok\r")
    assert COLOUR.search(terminal.seen)


def test_no_color(cilog):
    with terminal_running(cilog, NO_COLOR="1") as terminal:
        terminal.type("ask colour(X).\r")
        terminal.expect("Answer: colour(red).")
    assert not COLOUR.search(terminal.seen)
