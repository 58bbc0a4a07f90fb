"""What the commands share as processes: exit statuses and the standard streams."""

import io
import os
import sys
from enum import IntEnum
from typing import TextIO

MEGABYTE = 2**20


class Status(IntEnum):
    SUCCESS = 0
    FAILURE = 1  # the answer is no, or a check failed
    ERROR = 2
    STOPPED = 3


def standard_streams() -> tuple[TextIO, TextIO]:
    """Return standard output and error, set to escape what their encoding cannot hold."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Python leaves a stream None if the process was started without it.
    return sys.stdout or io.StringIO(), sys.stderr or io.StringIO()


def discard(stream: TextIO) -> None:
    """Redirect a broken stream to nowhere, as Python flushes it at exit and would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
