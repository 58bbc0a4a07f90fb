"""`cilog examples`: copies the manual, its files and the example homework out of the package."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from cilog import resources, saving
from cilog.frontends.streams import Status, standard_streams

# The tutorial gives each of its programs in a block whose first line is the file's name.
_PROGRAM = re.compile(r"^```prolog\n(% (\w+\.cil)\n.*?)^```", re.MULTILINE | re.DOTALL)


def example_files() -> dict[Path, bytes]:
    """Return the content of each file, by its path in the new folder."""
    docs = resources.folder("docs")
    paths = sorted(path for path in docs.rglob("*") if path.is_file())
    programs = _PROGRAM.findall((docs / "tutorial.md").read_text(encoding="utf-8"))
    files = {path.relative_to(docs): path.read_bytes() for path in paths}
    return files | {Path(name): text.encode() for text, name in programs}


def main(arguments: Sequence[str]) -> int:
    """Run `cilog examples` with the arguments that follow those words."""
    parser = argparse.ArgumentParser(
        prog="cilog examples",
        description="Copy the tutorial and its files, the manual and the example homework.",
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default="cilog-examples", help="(default: %(default)s)"
    )
    folder, files = parser.parse_args(arguments).folder, example_files()
    standard_streams()
    try:
        if taken := next((folder / name for name in files if (folder / name).exists()), None):
            message = f"error: {taken} already exists, so nothing was copied"
            print(f"{message}\n  Name a new folder, as in: cilog examples week1", file=sys.stderr)
            return Status.ERROR
        for name, content in files.items():
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            saving.save(path, content)
            if content.startswith(b"#!"):
                path.chmod(0o755)
    except OSError as error:
        print(f"error: {error.filename}: {error.strerror}", file=sys.stderr)
        return Status.ERROR
    print(f"Copied {len(files)} files. Start with {folder / 'tutorial.md'}.")
    return Status.SUCCESS
