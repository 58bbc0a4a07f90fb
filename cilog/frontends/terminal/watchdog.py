"""Watches the command's work: draws the progress line, and stops it at a limit."""

import _thread
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType

from cilog.engine.run import PROGRESS_DISPLAY, Progress
from cilog.frontends.streams import Console
from cilog.limits import MEGABYTE, Allowance, Poller, Resource, memory_in_use, memory_limit, quotas
from cilog.session.messages import Kind, Message

SECONDS_UNWATCHED = 0.5  # so that a short query never pays for importing psutil
SECONDS_BEFORE_PROGRESS = 1.5
MIN_HEADROOM = 32 * MEGABYTE
ROOMY = 2048 * MEGABYTE
BAR_WIDTH = 20
OUT_OF_TIME = "The time limit of {:g} s was reached. A larger --timeout allows more."
OUT_OF_MEMORY = """The memory limit of {:,} MB was reached.
  Look for a recursion that never ends, or a list that grows for ever."""


class Work:
    """One stretch of work, and what has stopped it, if anything."""

    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self.interrupted = False
        self.progress: Progress | None = None

    def note(self, progress: Progress | None) -> None:
        self.progress = progress


class Watchdog:
    """Draws the progress line, and interrupts the main thread at the limits of time and memory."""

    def __init__(self, console: Console, timeout: float | None) -> None:
        self._console = console
        self._timeout = timeout
        self._work: Work | None = None
        self._poller = Poller()
        self._memory_limit = 0  # not yet known
        if timeout is not None or any(quota < ROOMY for quota in quotas()):
            self._memory_limit = memory_limit()  # now, as a busy thread would slow psutil's import

    @contextmanager
    def watching(self) -> Iterator[Work]:
        """Watch the body, which gets KeyboardInterrupt at a limit. Then say which limit it was."""
        work = Work(Allowance(_thread.interrupt_main, self._timeout))
        if self._memory_limit:
            # Memory that an earlier query took may not have gone back to the system.
            work.allowance.max_memory = max(self._memory_limit, memory_in_use() + MIN_HEADROOM)

        def interrupt(number: int, frame: FrameType | None) -> None:
            work.interrupted = True
            if work.allowance.passed is None:
                self._console.note_ctrl_c()
            if self._work is work:
                raise KeyboardInterrupt

        previous = signal.signal(signal.SIGINT, interrupt)
        display = PROGRESS_DISPLAY.set(work.note)
        try:
            self._switch_to(work)
            yield work
        finally:
            self._work = None  # first, so that no interrupt cuts the rest short
            self._switch_to(None)
            signal.signal(signal.SIGINT, previous)
            PROGRESS_DISPLAY.reset(display)
            self._console.erase_progress()
            if work.allowance.passed:
                self._console.show(Message(Kind.ERROR, self._reached(work.allowance.passed)))

    def _reached(self, resource: Resource) -> str:
        if resource is Resource.TIME:
            return OUT_OF_TIME.format(self._timeout)
        return OUT_OF_MEMORY.format(self._memory_limit // MEGABYTE)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock and the progress line while the body waits for the user."""
        work, began = self._work, time.monotonic()
        self._switch_to(None)
        self._console.erase_progress()
        try:
            yield
        finally:
            if work:
                work.allowance.started += time.monotonic() - began
            self._switch_to(work)

    def _switch_to(self, work: Work | None) -> None:
        self._work = work
        self._poller.switch_to(partial(self._poll, work) if work else None)

    def _poll(self, work: Work) -> None:
        allowance = work.allowance
        seconds = time.monotonic() - allowance.started
        if not self._memory_limit and seconds >= SECONDS_UNWATCHED:
            self._memory_limit = allowance.max_memory = memory_limit()
        allowance.poll()
        if not allowance.passed and seconds >= SECONDS_BEFORE_PROGRESS:
            progress = work.progress  # read once, as the main thread may end the task
            working = f"Working: {seconds:.0f} s, {memory_in_use() // MEGABYTE:,} MB"
            text = f"{_bar(progress)}, {seconds:.0f} s" if progress else working
            self._console.draw_progress(f"{text}. Ctrl-C stops it.")


def _bar(progress: Progress) -> str:
    filled = "#" * (BAR_WIDTH * progress.done // max(progress.total, 1))
    return f"{progress.task} [{filled:{BAR_WIDTH}}] {progress.done:,} of {progress.total:,}"
