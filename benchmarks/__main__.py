"""Measure cilog beside other systems, in one run, and check every result."""

import os
import platform
import sys
from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from benchmarks import (
    bound,
    clpfd,
    csp,
    dynamic,
    endgame,
    games,
    growth,
    loading,
    resolution,
    search,
    startup,
    suites,
    swi,
    telling,
)
from benchmarks.comparison import Setting, report

# To add a comparison, write a module that defines one, and list it here.
COMPARISONS = (
    resolution.COMPARISON,
    suites.COURSE,
    suites.PROLOG,
    bound.COMPARISON,
    growth.COMPARISON,
    dynamic.COMPARISON,
    startup.COMPARISON,
    loading.COMPARISON,
    telling.COMPARISON,
    search.COMPARISON,
    games.COMPARISON,
    endgame.COMPARISON,
    csp.COMPARISON,
    clpfd.COMPARISON,
)

# Each peer's module, and its name as a package.
PEERS = {
    "clausal": "clausal (needs Python 3.13)",
    "simpleai": "simpleai",
    "easyAI": "easyAI",
    "constraint": "python-constraint2",
}


def advice() -> list[str]:
    """Return how to install the systems that are missing."""
    lines = []
    if not which("swipl"):
        lines.append("To measure SWI-Prolog, install it so that `swipl` is on the PATH.")
    if missing := [name for module, name in PEERS.items() if not find_spec(module)]:
        lines.append(f"To measure {', '.join(missing)}, run: pip install -e '.[bench]'")
    return lines


def main() -> int:
    """Print a table for each comparison. Return 1 if any case gave no right result in time."""
    names = [c.name for c in COMPARISONS] + [case for c in COMPARISONS for case in c.cases]
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"run only these, out of: {', '.join(names)}")
    add("--runs", type=int, default=5, help="take the best of so many, unless slow (default: 5)")
    add("--cap", type=float, default=60, help="seconds that a process may take (default: 60)")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in names]:
        parser.error(f"there is no benchmark {unknown[0]}. Choose from: {', '.join(names)}")
    if options.runs < 1:
        parser.error("--runs must be 1 or more")

    python = f"{platform.python_implementation()} {platform.python_version()}"
    print(f"{python}; {swi.version()}; {platform.system()}, {os.cpu_count()} cores")
    for line in advice():
        print(line)
    with TemporaryDirectory() as folder:
        setting = Setting(Path(folder), options.runs, options.cap)
        failures = sum(report(c, c.chosen(options.names), setting) for c in COMPARISONS)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
