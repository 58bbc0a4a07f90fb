"""The side of clausal, a Prolog hosted in Python with C extensions. It needs Python 3.13."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from threading import Event, Thread

from benchmarks import swi
from benchmarks.comparison import AtLeast, Setting

LOAD_CAP = 10  # seconds of CPU time
PROOF_CAP = 4


class SlowLoadError(Exception):
    """A program that was still loading at the cap, so nothing is known about its proof."""


def translate(program: str, delay: bool) -> str:
    """Return the Prolog that SWI-Prolog is given, with no operator to declare for dif/2."""
    return swi.translate(
        re.sub(r"(\w+) \\= (\w+)", r"dif(\1,\2)", program) if delay else program, delay=False
    )


def proof_seconds(program: Path, setting: Setting) -> float | None:
    """Return the best CPU time for proving `bench`, or None if clausal is not installed."""
    if not find_spec("clausal"):
        return None
    # The process prints the time of each stage that it finishes: the load, then the proofs.
    stages = setting.run(sys.executable, "-m", __name__, program, setting.runs).split()
    if not stages:
        raise SlowLoadError(f"load > {LOAD_CAP} s")
    return min(map(float, stages[1:]), default=AtLeast(PROOF_CAP))


@contextmanager
def _capped(seconds: float) -> Iterator[None]:
    """End the process once the block has used so much CPU time."""
    deadline = time.process_time() + seconds
    finished = Event()

    def watch() -> None:
        while not finished.wait(0.1):
            if time.process_time() > deadline:
                os._exit(0)

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


@contextmanager
def _timed() -> Iterator[None]:
    start = time.process_time()
    yield
    print(time.process_time() - start, flush=True)


def _prove(program: Path, runs: int) -> None:
    clausal = import_module("clausal")  # lets Python import a .clausal file
    sys.path.insert(0, str(program.parent))
    with _capped(LOAD_CAP), _timed():
        module = import_module(program.stem)
    with _capped(PROOF_CAP):
        for _ in range(runs):
            with _timed():
                if clausal.once("bench", module) is None:
                    sys.exit("wrong result in clausal")


if __name__ == "__main__":
    _prove(Path(sys.argv[1]), int(sys.argv[2]))
