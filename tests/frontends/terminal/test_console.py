"""The progress line, and the watchdog's limits."""

import io
import signal
import time

import pytest
from transcripts import Kind, Message

from cilog.frontends.streams import Console
from cilog.frontends.terminal import watchdog
from cilog.frontends.terminal.watchdog import MEGABYTE, memory_in_use


class Screen(io.StringIO):
    def isatty(self):
        return True

    def lines(self):
        shown = []
        for line in self.getvalue().split("\n"):
            visible = ""
            for part in line.split("\r"):
                visible = part + visible[len(part) :]
            shown.append(visible.rstrip())
        return shown


def test_progress_is_erased_before_any_output():
    screen = Screen()
    console = Console(screen, screen)
    console.draw_progress("Working for a long time")
    console.draw_progress("Working")
    assert screen.lines() == ["Working"]
    console.show_line("No.")
    assert screen.lines() == ["No.", ""]


def test_progress_never_covers_a_line_that_a_program_is_writing():
    screen = Screen()
    console = Console(screen, screen)
    console.show(Message(Kind.OUTPUT, "so far"))
    console.draw_progress("Working")
    console.erase_progress()
    assert screen.lines() == ["so far"]


def test_progress_is_for_terminals_only():
    log = io.StringIO()
    Console(Screen(), log).draw_progress("Working")
    assert log.getvalue() == ""


def test_the_watcher_stops_work_at_the_memory_limit_and_says_why(monkeypatch):
    monkeypatch.setattr(watchdog, "memory_limit", lambda: MEGABYTE)
    log, handler, before = io.StringIO(), signal.getsignal(signal.SIGINT), memory_in_use()
    with pytest.raises(KeyboardInterrupt), watchdog.Watchdog(Console(log, log), 30).watching():
        held = []
        while memory_in_use() < before + 2 * watchdog.MIN_HEADROOM:
            held.append(b"x" * MEGABYTE)
        while True:
            time.sleep(0.01)
    assert "memory limit of 1 MB" in log.getvalue()
    assert signal.getsignal(signal.SIGINT) is handler
