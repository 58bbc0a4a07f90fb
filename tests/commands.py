"""Runs the `cilog` command in this process, which saves a test the start of Python."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from cilog.frontends.terminal.cli import main


def run_cilog(*arguments, typed=""):
    """Return what `subprocess.run` would, in the working folder and with pipes for streams."""
    given, out, err = (
        io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="\n")
        for data in (typed.encode(), b"", b"")
    )
    with patch.object(sys, "stdin", given), redirect_stdout(out), redirect_stderr(err):
        try:
            status = main(arguments)
        except SystemExit as refusal:  # from argparse
            status = refusal.code
    for stream in (out, err):
        stream.flush()
    texts = (stream.buffer.getvalue().decode() for stream in (out, err))
    return CompletedProcess(arguments, status, *texts)
