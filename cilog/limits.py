"""Limits of time and memory, for the command, the grader and the Python API alike.

A second thread polls them, so the engine never has to. psutil is imported at its first use, as it
is slow to import, and a browser has none.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path

from cilog.errors import LimitError

MEGABYTE = 2**20
POLL_SECONDS = 0.05
POLLS_PER_INTERRUPT = 40  # Python drops an interrupt that lands in a finalizer, so it is repeated
MAX_MEMORY = 4096 * MEGABYTE
SHARE_OF_MACHINE = 0.5
SHARE_OF_QUOTA = 0.75  # the rest is room to stop in
CONTAINER_QUOTAS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_in_use() -> int:
    """Return the bytes that this process holds."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def memory_limit() -> int:
    """Return the bytes that a process should hold at most on this machine."""
    import psutil

    limits = [MAX_MEMORY, psutil.virtual_memory().total * SHARE_OF_MACHINE]
    return int(min(limits + [quota * SHARE_OF_QUOTA for quota in quotas()]))


def quotas() -> list[int]:
    """Return the limits on memory, in bytes, that a container or `ulimit` has set."""
    found: list[int] = []
    if sys.platform != "win32":
        import resource

        found = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
        for path in CONTAINER_QUOTAS:
            with suppress(OSError, ValueError):  # absent, or the word "max"
                found.append(int(Path(path).read_bytes()))
    return [quota for quota in found if quota > 0]


class Resource(Enum):
    TIME = "time"
    MEMORY = "memory"


class Allowance:
    """What a stretch of work may use. Past that, it calls `stop`, and again if need be."""

    def __init__(
        self, stop: Callable[[], None], seconds: float | None = None, max_memory: int | None = None
    ) -> None:
        self.stop = stop
        self.seconds = seconds
        self.max_memory = max_memory  # bytes, for the whole process
        self.started = time.monotonic()
        self.passed: Resource | None = None
        self._polls_past = 0

    def poll(self) -> None:
        if self.passed is None:
            if self.seconds is not None and time.monotonic() - self.started >= self.seconds:
                self.passed = Resource.TIME
            elif self.max_memory is not None and memory_in_use() > self.max_memory:
                self.passed = Resource.MEMORY
        if self.passed:
            if self._polls_past % POLLS_PER_INTERRUPT == 0:
                self.stop()
            self._polls_past += 1


class Poller:
    """A thread that calls a function every so often. Once that is replaced, it is not called."""

    def __init__(self) -> None:
        self._poll: Callable[[], None] | None = None
        self._lock = threading.Lock()
        self._is_running = False

    def switch_to(self, poll: Callable[[], None] | None) -> None:
        with self._lock:
            self._poll = poll
            if poll and not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, name="limits", daemon=True).start()

    def _run(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            # If memory runs out, the main thread finds out too, and reports it.
            with suppress(MemoryError), self._lock:
                if self._poll is None:
                    self._is_running = False
                    return
                self._poll()


class _Overrun(KeyboardInterrupt):
    """Unwinds a search as Ctrl-C does, so that no program can catch it."""


@contextmanager
def limited(seconds: float | None, megabytes: float | None) -> Iterator[None]:
    """Raise LimitError if the body takes longer, or makes the process grow by more. Any thread."""
    import ctypes

    def stop() -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Overrun))

    thread, poller = ctypes.c_ulong(threading.get_ident()), Poller()
    most = None if megabytes is None else memory_in_use() + int(megabytes * MEGABYTE)
    allowance = Allowance(stop, seconds, most)
    try:
        try:
            poller.switch_to(allowance.poll)
            yield
        finally:
            poller.switch_to(None)
            # One that is on its way arrives here. Taking it back would leave Python 3.11 looking
            # for it for ever, which hangs a debugger.
            time.sleep(0)
    except _Overrun:
        poller.switch_to(None)
        is_time = allowance.passed is Resource.TIME
        limit = f"time limit of {seconds:g} s" if is_time else f"memory limit of {megabytes:g} MB"
        raise LimitError(f"the {limit} was reached") from None
