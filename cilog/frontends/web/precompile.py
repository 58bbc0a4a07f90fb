"""Runs as a site is built, on Pyodide's version of Python, in a copy of the site's packages."""

import py_compile
import sys
from pathlib import Path

from cilog.frontends.web.driver import Driver
from cilog.frontends.web.third_party import PYTHON_VERSION

# What this uses is shipped compiled. Any other module is compiled in the browser, if it is needed.
FIRST_VISIT = """\
load shortcut. ask psearch([[a]], Path). how. ok. ok.
show psearch([[a]], Path). ok.
ask is_goal(a). explain. whynot. ok.
?- member(X, [1]), Y is X + 1. ok."""


def precompile(root: str) -> None:
    """Leave bytecode and the parsers' tables in the `__pycache__` folders."""
    if sys.version_info[:2] != PYTHON_VERSION:
        raise SystemExit("Pyodide could not use this Python's bytecode")
    Path(root, "cilog", "syntax", "__pycache__").mkdir(exist_ok=True)  # for the tables
    driver = Driver(lambda event: None)
    driver.send(FIRST_VISIT)
    driver.consult("problems", "first.pl", "p(X).")
    for module in [*sys.modules.values()]:
        if (path := Path(getattr(module, "__file__", None) or "")).is_relative_to(root):
            py_compile.compile(
                str(path),
                dfile=path.relative_to(root).as_posix(),
                doraise=True,
                # Unpacking changes the source's date, and nothing changes its text.
                invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
            )
