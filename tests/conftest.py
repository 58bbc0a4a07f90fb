"""Collects every transcript file, and runs the `cilog` command in this process.

README.md gives the format of a transcript.
"""

import re
from pathlib import Path

import pytest
from commands import run_cilog
from transcripts import Screen

PROGRAM_FILE = re.compile(r"^--- (\S+)\n(.*?)^---\n", re.MULTILINE | re.DOTALL)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Return a function from arguments and a program's text to the status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, program=None):
        if program is not None:
            Path("program.cil").write_text(program, "utf-8")
            arguments = ("program.cil", *arguments)
        done = run_cilog(*arguments)
        return done.returncode, done.stdout, done.stderr

    return run


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".txt":
        return TranscriptFile.from_parent(parent, path=file_path)
    return None


class TranscriptFile(pytest.File):
    def collect(self):
        text = re.sub(r"(?m)^#( .*)?\n", "", self.path.read_text("utf-8"))
        opening, *cases = re.split(r"(?m)^=== ", text)
        assert cases, "a case starts with `=== Title`"
        for case in cases:
            title, _, body = case.partition("\n")
            test = _test_of(f"{opening.rstrip()}\n{body}")
            if title.endswith("(thorough)"):
                test = pytest.mark.thorough(test)
            yield pytest.Function.from_parent(self, name=title, callobj=test)


def _test_of(text):
    def test(tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        screen, rest = Screen(), text
        while rest.strip():
            file = PROGRAM_FILE.search(rest)
            dialog, rest = (rest[: file.start()], rest[file.end() :]) if file else (rest, "")
            if dialog.strip():
                screen.check(dialog)
            if file:
                Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
                Path(file[1]).write_text(file[2], "utf-8")

    return test
