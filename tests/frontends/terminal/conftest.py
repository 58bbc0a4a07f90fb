import os
import subprocess
import sys
from contextlib import chdir

import pytest
from commands import run_cilog

PROGRAM = """
colour(red). colour(green). colour(blue).
spin <- between(1, 1000000000000, N) & N < 0.
grow(L) <- grow([x, x, x, x | L]).
natural(0).
natural(N) <- natural(M) & N is M + 1.
"""


class Command:
    """Runs `cilog` in a folder that holds example.cil, and is also the home folder."""

    def __init__(self, folder):
        self.folder = folder
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "PYTHONUNBUFFERED")
        }
        self.environment = inherited | {"HOME": str(folder), "PYTHONIOENCODING": "utf-8"}

    def start(self, *arguments, **options):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "cilog", *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **streams | options)

    def __call__(self, *arguments, typed=""):
        with chdir(self.folder):
            done = run_cilog(*arguments, typed=typed)
        assert "internal error" not in done.stdout + done.stderr
        return done.returncode, done.stdout, done.stderr

    def process(self, *arguments, typed="", **options):
        """Run it as a process of its own, for what depends on the environment or the streams."""
        with self.start(*arguments, **options) as process:
            try:
                streams = process.communicate(typed.encode(), timeout=60)
            finally:
                process.kill()
        out, err = ((data or b"").decode().replace("\r\n", "\n") for data in streams)
        assert "Traceback" not in out + err
        assert "internal error" not in out + err
        return process.returncode, out, err


@pytest.fixture
def cilog(tmp_path):
    (tmp_path / "example.cil").write_text(PROGRAM)
    return Command(tmp_path)
