"""Runs the examples in the README and the manual, one page at a time, in an empty folder.

A `cilog` block is a transcript, exact but for a table's `ms` column. A `python` block runs, as a
doctest if it has `>>>`. A `console` block has `$ cilog` commands and their output, and each line of
an `sh` block is a `cilog` command that must succeed. Any other block that opens with a comment
holding only a file's name, such as `% family.cil`, is saved there. Links are checked too.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from commands import run_cilog
from transcripts import COMMANDS, Screen

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"% (\w+\.(?:cil|pl))\n")
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")
TIMED_TABLE = re.compile(r"^.*  ms\n(?:.*  [\d,]+\n)+", re.MULTILINE)


def blocks(page):
    return [(kind, dedent(text)) for kind, text in BLOCK.findall(page.read_text("utf-8"))]


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def links(page):
    return LINK.findall(re.sub(r"`[^`]*`", "", prose(page)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/**/*.md"))]
RUNNABLE = {"cilog", "python", "console", "sh"}
PAGES_WITH_EXAMPLES = [page for page in PAGES if RUNNABLE & {kind for kind, _ in blocks(page)}]


def without_times(text):
    return TIMED_TABLE.sub(lambda table: re.sub(r" +\S+\n", "\n", table[0]), text)


class UntimedScreen(Screen):
    def type(self, *lines):
        return without_times(super().type(*lines))


def run_command(line):
    program, *arguments = shlex.split(line)
    assert Path(program).name == "cilog", "indent other commands, rather than fence them"
    if arguments[:1] not in (["test"], ["playground"], ["exam"]):
        return run_cilog(*arguments)
    return subprocess.run(
        [sys.executable, "-m", "cilog", *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def run_console(text):
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        line, _, output = example.partition("\n")
        assert run_command(line).stdout == output


def run_script(text):
    for line in text.splitlines():
        result = run_command(line)
        assert result.returncode == 0, result.stderr


def run_python(text, names, page):
    if ">>>" not in text:
        exec(compile(text, page.name, "exec"), names)
        return
    test = doctest.DocTestParser().get_doctest(text, names, page.name, page.name, 0)
    report = []
    failed, _ = doctest.DocTestRunner(verbose=False).run(test, out=report.append, clear_globs=False)
    assert not failed, "".join(report)
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=name_of)
def test_examples_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen, names = UntimedScreen(), {"__name__": "example"}
    for kind, text in blocks(page):
        if kind == "cilog":
            screen.check(without_times(text))
        elif kind == "console":
            run_console(text)
        elif kind == "sh":
            run_script(text)
        elif kind == "python":
            run_python(text, names, page)
        elif named := FILE_NAME.match(text):
            Path(named[1]).write_text(text, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = {ROOT / path for path, _ in links(README)}
    assert set(ROOT.glob("docs/*.md")) <= listed


def test_no_transcript_is_in_a_block_that_is_not_run():
    # The examples of builtins are run from their declarations.
    for page in set(PAGES) - {ROOT / "docs" / "builtins.md"}:
        for kind, text in blocks(page):
            assert kind in RUNNABLE or not re.search(r"^(cilog:|\$) ", text, re.MULTILINE), page


def test_the_architecture_names_files_that_exist():
    paths = re.findall(r"`(\w+/[\w/.]*)`", prose(ROOT / "docs" / "architecture.md"))
    files = [path for path in paths if not re.search(r"/(\d+|N)$", path)]  # not search/3
    assert files
    for path in files:
        assert (ROOT / path).exists() or (ROOT / "cilog" / path).exists(), path


def test_the_manual_lists_every_command_that_a_file_may_hold():
    text = next(page for page in PAGES_WITH_EXAMPLES if page.name == "language.md").read_text(
        "utf-8"
    )
    listed = text.partition("A file may hold")[2].partition("They take effect")[0]
    assert set(re.findall(r"`(\w+)`", listed)) >= set(COMMANDS.directives())
