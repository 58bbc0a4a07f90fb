"""SWI-Prolog's side, with its default flags. Each measurement is None if it is not installed."""

import subprocess
from pathlib import Path
from shutil import which

from benchmarks.comparison import LEAST_SECONDS, Setting

DRIVER = Path(__file__).parent / "timing.pl"


def version() -> str:
    """Return SWI-Prolog's name for itself."""
    if not which("swipl"):
        return "SWI-Prolog is not installed"
    return subprocess.check_output(["swipl", "--version"], text=True).strip()


def translate(program: str, delay: bool) -> str:
    """Return a workload as Prolog. Its `\\=` becomes the slower dif/2 only if it must wait."""
    prolog = program.replace("<-", ":-").replace("&", ",").replace("~", "\\+ ")
    return ":- op(700, xfx, dif).\n" + prolog.replace("\\=", " dif ") if delay else prolog


def proof_seconds(program: Path, setting: Setting) -> float | None:
    """Return the best CPU time for proving `bench`."""
    return _seconds(setting, "prove", program, setting.runs, LEAST_SECONDS)


def load_seconds(program: Path, goal: str, setting: Setting) -> float | None:
    """Return the CPU time for loading a program, after which `goal` must hold."""
    return _seconds(setting, "load", program, goal)


def _seconds(setting: Setting, *arguments: object) -> float | None:
    if not which("swipl"):
        return None
    return float(setting.run("swipl", "-q", "-f", "none", DRIVER, "--", *arguments))
