"""Presses Ctrl-C at an exact point, so that a test is the same on every run."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Count:
    lines: int = 0
    place: str | None = None  # of the interrupt, if there was one


def _takes_interrupts(frame):
    """Say whether this is cilog's code, or code that it generated, below the prompt's own loop."""
    name = frame.f_globals.get("__name__") or "cilog"
    return name.startswith("cilog") and name != "cilog.session.loop"


@contextmanager
def interrupted_after(lines):
    """Raise KeyboardInterrupt in the body once it has run this many lines of cilog."""
    count = Count()

    def on_line(frame, event, _):
        if event == "line":
            count.lines += 1
            if count.lines > lines:
                count.place = f"{frame.f_code.co_filename}:{frame.f_lineno}"
                raise KeyboardInterrupt  # which also ends the tracing
        return on_line

    previous = sys.gettrace()
    sys.settrace(lambda frame, *_: on_line if _takes_interrupts(frame) else None)
    try:
        yield count
    finally:
        sys.settrace(previous)
