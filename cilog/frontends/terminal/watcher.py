"""Watches the engine from a second thread, so that the engine itself never has to poll."""

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import FrameType

from cilog.engine.protocol import PROGRESS_DISPLAY, Progress
from cilog.frontends.terminal.console import Console
from cilog.frontends.terminal.memory import MEGABYTE, memory_in_use, memory_limit
from cilog.session.messages import Kind, Message

SECONDS_PER_LOOK = 0.05
SECONDS_BEFORE_PROGRESS = 1.5
LOOKS_PER_INTERRUPT = 40  # Python drops an interrupt that lands in a finalizer, so it is repeated
LEAST_ROOM = 32 * MEGABYTE
BAR_WIDTH = 20


@dataclass
class Work:
    """One stretch of work, and what has stopped it, if anything."""

    started: float
    most_memory: int
    interrupted: bool = False
    limit_passed: Message | None = None
    looks_past_limit: int = 0
    progress: Progress | None = None

    def note(self, progress: Progress | None) -> None:
        self.progress = progress


class Watcher:
    """Draws the progress line, and interrupts the main thread at the limits of time and memory."""

    def __init__(self, console: Console, timeout: float | None) -> None:
        self._console = console
        self._timeout = timeout
        self._memory_limit = memory_limit()
        self._work: Work | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._watch, name="watcher", daemon=True).start()

    @contextmanager
    def watching(self) -> Iterator[Work]:
        """Watch the body, which gets KeyboardInterrupt at a limit. Then say which limit it was."""
        # Memory that an earlier query took may not have gone back to the system.
        work = Work(time.monotonic(), max(self._memory_limit, memory_in_use() + LEAST_ROOM))

        def interrupt(number: int, frame: FrameType | None) -> None:
            work.interrupted = True
            if work.limit_passed is None:
                self._console.note_ctrl_c()
            if self._work is work:
                raise KeyboardInterrupt

        previous = signal.signal(signal.SIGINT, interrupt)
        display = PROGRESS_DISPLAY.set(work.note)
        try:
            self._turn_to(work)
            yield work
        finally:
            self._work = None  # first, so that no interrupt cuts the rest short
            self._turn_to(None)
            signal.signal(signal.SIGINT, previous)
            PROGRESS_DISPLAY.reset(display)
            self._console.erase_progress()
            if work.limit_passed:
                self._console.show(work.limit_passed)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock and the progress line while the body waits for the user."""
        work, began = self._work, time.monotonic()
        self._turn_to(None)
        self._console.erase_progress()
        try:
            yield
        finally:
            if work:
                work.started += time.monotonic() - began
            self._turn_to(work)

    def _turn_to(self, work: Work | None) -> None:
        with self._changed:
            self._work = work
            self._changed.notify()

    def _watch(self) -> None:
        while True:
            time.sleep(SECONDS_PER_LOOK)
            # If memory runs out, the main thread finds out too, and reports it.
            with suppress(MemoryError), self._changed:
                if work := self._work:
                    self._look_at(work)
                else:
                    self._changed.wait()

    def _look_at(self, work: Work) -> None:
        seconds, memory = time.monotonic() - work.started, memory_in_use()
        if work.limit_passed is None:
            if self._timeout is not None and seconds >= self._timeout:
                work.limit_passed = _out_of_time(self._timeout)
            elif memory > work.most_memory:
                work.limit_passed = _out_of_memory(self._memory_limit)
        if work.limit_passed:
            if work.looks_past_limit % LOOKS_PER_INTERRUPT == 0:
                _thread.interrupt_main()
            work.looks_past_limit += 1
        elif seconds >= SECONDS_BEFORE_PROGRESS:
            progress = work.progress  # read once, as the main thread may end the task
            working = f"Working: {seconds:.0f} s, {memory // MEGABYTE:,} MB"
            text = f"{_bar(progress)}, {seconds:.0f} s" if progress else working
            self._console.draw_progress(f"{text}. Ctrl-C stops it.")


def _bar(progress: Progress) -> str:
    filled = "#" * (BAR_WIDTH * progress.done // max(progress.total, 1))
    return f"{progress.task} [{filled:{BAR_WIDTH}}] {progress.done:,} of {progress.total:,}"


def _out_of_time(seconds: float) -> Message:
    repair = "A larger --timeout allows more."
    return Message(Kind.ERROR, f"The time limit of {seconds:g} s was reached. {repair}")


def _out_of_memory(limit: int) -> Message:
    cause = f"The memory limit of {limit // MEGABYTE:,} MB was reached."
    repair = "Look for a recursion that never ends, or a list that grows for ever."
    return Message(Kind.ERROR, f"{cause}\n  {repair}")
