"""Runs the examples in the README and the manual, one page at a time, in an empty folder.

A `cilog` block is a transcript. A `python` block runs, as a doctest if it has `>>>`. Any other
block that opens with a comment holding only a file's name, such as `% family.cil`, is saved there.
"""

import doctest
import re
from pathlib import Path
from textwrap import dedent

import pytest
from transcripts import Screen

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"% (\w+\.(?:cil|pl))\n")


def blocks(page):
    return [(kind, dedent(text)) for kind, text in BLOCK.findall(page.read_text("utf-8"))]


PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if any(kind in ("cilog", "python") for kind, _ in blocks(page))
]


def run_python(text, names, page):
    if ">>>" not in text:
        exec(compile(text, page.name, "exec"), names)
        return
    test = doctest.DocTestParser().get_doctest(text, names, page.name, page.name, 0)
    report = []
    failed, _ = doctest.DocTestRunner(verbose=False).run(test, out=report.append, clear_globs=False)
    assert not failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen, names = Screen(), {"__name__": "example"}
    for kind, text in blocks(page):
        if kind == "cilog":
            screen.check(text)
        elif kind == "python":
            run_python(text, names, page)
        elif named := FILE_NAME.match(text):
            Path(named[1]).write_text(text, "utf-8")
