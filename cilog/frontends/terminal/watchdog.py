"""Enforces the limits of time and memory from a second thread, so the engine never has to poll."""

import _thread
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

from cilog.engine.run import PROGRESS_DISPLAY, Progress
from cilog.frontends.streams import MEGABYTE, Console
from cilog.session.messages import Kind, Message

MAX_MEMORY = 4096 * MEGABYTE
SHARE_OF_MACHINE = 0.5
SHARE_OF_QUOTA = 0.75  # the rest is room to stop in
CONTAINER_QUOTAS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_limit() -> int:
    """Return the bytes at which work is stopped."""
    limits = [MAX_MEMORY, _installed() * SHARE_OF_MACHINE]
    limits += [quota * SHARE_OF_QUOTA for quota in _quotas()]
    return int(min(limit for limit in limits if limit > 0))


if sys.platform == "win32":
    import ctypes

    class _Counters(ctypes.Structure):
        """Windows' PROCESS_MEMORY_COUNTERS."""

        _fields_ = (
            ("size", ctypes.c_uint32),
            ("page_faults", ctypes.c_uint32),
            ("peak_working_set", ctypes.c_size_t),
            ("working_set", ctypes.c_size_t),
            ("others", ctypes.c_size_t * 6),
        )

    def memory_in_use() -> int:
        """Return the bytes that this process holds."""
        this_process, counters = ctypes.c_void_p(-1), _Counters()
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(
            this_process, ctypes.byref(counters), ctypes.sizeof(counters)
        )
        return int(counters.working_set)

    def _installed() -> int:
        kilobytes = ctypes.c_uint64()
        ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes))
        return kilobytes.value * 1024

    def _quotas() -> list[int]:
        return []

else:
    import resource

    def memory_in_use() -> int:
        """Return the bytes that this process holds, or its peak where the system tells no more."""
        try:
            return int(Path("/proc/self/statm").read_bytes().split()[1]) * resource.getpagesize()
        except OSError:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            return peak if sys.platform == "darwin" else peak * 1024

    def _installed() -> int:
        try:
            return os.sysconf("SC_PHYS_PAGES") * resource.getpagesize()
        except (OSError, ValueError):
            return 0

    def _quotas() -> list[int]:
        quotas = [resource.getrlimit(r)[0] for r in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
        for path in CONTAINER_QUOTAS:
            with suppress(OSError, ValueError):  # absent, or the word "max"
                quotas.append(int(Path(path).read_bytes()))
        return quotas


POLL_SECONDS = 0.05
SECONDS_BEFORE_PROGRESS = 1.5
POLLS_PER_INTERRUPT = 40  # Python drops an interrupt that lands in a finalizer, so it is repeated
MIN_HEADROOM = 32 * MEGABYTE
BAR_WIDTH = 20
OUT_OF_TIME = "The time limit of {:g} s was reached. A larger --timeout allows more."
OUT_OF_MEMORY = """The memory limit of {:,} MB was reached.
  Look for a recursion that never ends, or a list that grows for ever."""


@dataclass
class Work:
    """One stretch of work, and what has stopped it, if anything."""

    started: float
    max_memory: int
    interrupted: bool = False
    limit_passed: str | None = None  # the message that says which
    polls_past_limit: int = 0
    progress: Progress | None = None

    def note(self, progress: Progress | None) -> None:
        self.progress = progress


class Watchdog:
    """Draws the progress line, and interrupts the main thread at the limits of time and memory."""

    def __init__(self, console: Console, timeout: float | None) -> None:
        self._console = console
        self._timeout = timeout
        self._memory_limit = memory_limit()
        self._work: Work | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    @contextmanager
    def watching(self) -> Iterator[Work]:
        """Watch the body, which gets KeyboardInterrupt at a limit. Then say which limit it was."""
        # Memory that an earlier query took may not have gone back to the system.
        work = Work(time.monotonic(), max(self._memory_limit, memory_in_use() + MIN_HEADROOM))

        def interrupt(number: int, frame: FrameType | None) -> None:
            work.interrupted = True
            if work.limit_passed is None:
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
            if work.limit_passed:
                self._console.show(Message(Kind.ERROR, work.limit_passed))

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
                work.started += time.monotonic() - began
            self._switch_to(work)

    def _switch_to(self, work: Work | None) -> None:
        with self._changed:
            self._work = work
            self._changed.notify()

    def _watch(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            # If memory runs out, the main thread finds out too, and reports it.
            with suppress(MemoryError), self._changed:
                if work := self._work:
                    self._poll(work)
                else:
                    self._changed.wait()

    def _poll(self, work: Work) -> None:
        seconds, memory = time.monotonic() - work.started, memory_in_use()
        if work.limit_passed is None:
            if self._timeout is not None and seconds >= self._timeout:
                work.limit_passed = OUT_OF_TIME.format(self._timeout)
            elif memory > work.max_memory:
                work.limit_passed = OUT_OF_MEMORY.format(self._memory_limit // MEGABYTE)
        if work.limit_passed:
            if work.polls_past_limit % POLLS_PER_INTERRUPT == 0:
                _thread.interrupt_main()
            work.polls_past_limit += 1
        elif seconds >= SECONDS_BEFORE_PROGRESS:
            progress = work.progress  # read once, as the main thread may end the task
            working = f"Working: {seconds:.0f} s, {memory // MEGABYTE:,} MB"
            text = f"{_bar(progress)}, {seconds:.0f} s" if progress else working
            self._console.draw_progress(f"{text}. Ctrl-C stops it.")


def _bar(progress: Progress) -> str:
    filled = "#" * (BAR_WIDTH * progress.done // max(progress.total, 1))
    return f"{progress.task} [{filled:{BAR_WIDTH}}] {progress.done:,} of {progress.total:,}"
