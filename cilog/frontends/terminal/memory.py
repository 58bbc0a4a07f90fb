"""How much memory this process uses, and how much it may."""

import os
import sys
from contextlib import suppress
from pathlib import Path

MEGABYTE = 2**20
MOST_MEMORY = 4096 * MEGABYTE
SHARE_OF_MACHINE = 0.5
SHARE_OF_QUOTA = 0.75  # the rest is room to stop in
CONTAINER_QUOTAS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_limit() -> int:
    """Return the bytes at which work is stopped."""
    limits = [MOST_MEMORY, _installed() * SHARE_OF_MACHINE]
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
