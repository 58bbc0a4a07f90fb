"""Presses Ctrl-C at an exact point, so that a test is the same on every run."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass

LINES_BEFORE_REPEAT = 100_000  # Python drops an interrupt that lands in a finalizer


@dataclass
class Count:
    lines: int = 0
    place: str | None = None  # of the interrupt, if there was one


def _takes_interrupts(frame):
    """Say whether this is cilog's code, or code that it generated, below the prompt's own loop."""
    name = frame.f_globals.get("__name__") or "cilog"
    return name.startswith("cilog") and name != "cilog.session.repl"


@contextmanager
def interrupted_after(lines):
    """Raise KeyboardInterrupt in the body once it has run this many lines of cilog."""
    count, due = Count(), lines

    def on_call(frame, *_):
        return on_line if _takes_interrupts(frame) else None

    def on_line(frame, event, _):
        nonlocal due
        if event == "line":
            count.lines += 1
            if count.lines > due:
                count.place = f"{frame.f_code.co_filename}:{frame.f_lineno}"
                due += LINES_BEFORE_REPEAT
                # Raising ends the tracing, so the next call starts it again.
                sys.setprofile(lambda *_: sys.gettrace() or sys.settrace(on_call))
                raise KeyboardInterrupt
        return on_line

    tracer, profiler = sys.gettrace(), sys.getprofile()
    sys.settrace(on_call)
    try:
        yield count
    finally:
        sys.setprofile(profiler)
        sys.settrace(tracer)
