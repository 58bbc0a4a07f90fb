"""The files of an exam. Nothing is written until every variant has been made."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from cilog import saving
from cilog.exams.documents import Document
from cilog.exams.question import Block, Heading, refusal
from cilog.exams.variants import Variant

KEY_VERSION = 1


def sheet_files(number: int, sheet: Sequence[Variant], form: type[Document]) -> dict[str, bytes]:
    """Return one variant's files by their names. Of several questions, each has a sub-folder."""
    files: dict[str, bytes] = {}
    asked: list[Block] = []
    worked: list[Block] = []
    for place, (kind, question, problem) in enumerate(sheet, 1):
        prefix = f"q{place}/" * (len(sheet) > 1)
        heading = [Heading(f"Question {place}: {kind.title}")] if prefix else []
        asked += [*heading, *question.asked]
        worked += [*heading, *question.worked]
        key = {"version": KEY_VERSION, "kind": kind.name}
        key |= {"query": question.query, "answer": question.answer}
        if question.trace is not None:
            key["trace"] = f"[{', '.join(question.trace)}]"
        text = json.dumps(key | question.results, indent=2) + "\n"
        files |= {prefix + name: content for name, content in problem.items()}
        files[f"{prefix}key.json"] = text.encode()
    title = f"{sheet[0].kind.title}, variant {number}" if len(sheet) == 1 else f"Variant {number}"
    texts = form("question").files(title, asked) | form("key").files(f"Key: {title}", worked)
    files |= {name: text.encode() for name, text in texts.items()}
    return {f"{number}/{name}": content for name, content in files.items()}


def check_unused(folder: Path) -> None:
    """Raise ProgramError unless there is nothing here that an exam could replace."""
    try:
        is_used = folder.is_symlink() or folder.exists()
        is_used = is_used and (not folder.is_dir() or any(folder.iterdir()))
    except (OSError, ValueError) as error:
        raise _unwritable(folder, error) from None
    if is_used:
        repair = "Choose a new or an empty folder for --out, or remove this one first."
        raise refusal(f"{folder} already exists, and an exam replaces nothing", repair)


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all the files, or leave none."""
    check_unused(folder)
    made: list[Path] = []
    try:
        for top in dict.fromkeys(name.partition("/")[0] for name in files):
            (folder / top).mkdir(parents=True)
            made.append(folder / top)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            saving.save(folder / name, content)
    except BaseException as error:
        for path in made:
            shutil.rmtree(path, ignore_errors=True)
        if isinstance(error, OSError | ValueError):
            raise _unwritable(folder, error) from None
        raise


def _unwritable(folder: Path, error: Exception) -> Exception:
    reason = str(getattr(error, "strerror", None) or error).lower()
    return refusal(f"{folder} cannot be written: {reason}", "Choose another folder for --out.")
