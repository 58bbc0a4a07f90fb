"""Turns a file into text, whichever editor saved it."""

import re
import stat
from pathlib import Path

from cilog.errors import Diagnostic, ProgramError, Source
from cilog.syntax.decoding import decoded, evident_encoding

MAX_BYTES = 100_000_000
_DOCUMENTS = {
    b"%PDF-": "a PDF document",
    b"{\\rtf": "a rich text (RTF) document",
    b"PK\x03\x04": "a Word document or a zip archive",
}
_SAMPLE = 4096
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_SAVE_AS_TEXT = "Save the program as plain text, in UTF-8."


def read_source(path: Path, name: str) -> Source:
    """Return the text of a program's file. `name` is what messages call it."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise _error(f"{name} is a folder, not a program", "Name a file inside it.")
        if not stat.S_ISREG(status.st_mode):
            raise _error(f"{name} is a device or a pipe, not a file", _SAVE_AS_TEXT)
        _check_size(status.st_size, name)
        with path.open("rb") as file:
            data = file.read(status.st_size + 1)
    except FileNotFoundError:
        raise _error(f"there is no file {name}", "Check its name and its folder.") from None
    except OSError as error:
        raise _error(f"{name} cannot be read: {(error.strerror or str(error)).lower()}") from None
    except ValueError:
        raise _error(f"{name!r} cannot be the name of a file") from None
    return decode(data, name)


def decode(data: bytes, name: str) -> Source:
    """Return the text in UTF-8, UTF-16 or Windows-1252 bytes, with plain newlines."""
    _check_size(len(data), name)
    for opening, kind in _DOCUMENTS.items():
        if data.startswith(opening):
            raise _error(f"{name} is {kind}, not plain text", _SAVE_AS_TEXT)
    text, stray = _text_of(data, name)
    text = text.removesuffix("\x1a")  # some Windows tools end a file with Ctrl-Z
    sample = text[:_SAMPLE]
    if "\0" in text or len(_CONTROL.findall(sample)) > 2 + len(sample) // 50:
        raise _error(f"{name} is a binary file, not a program", _SAVE_AS_TEXT)
    source = Source(name, _plain_newlines(text))
    if stray is not None:
        message = "this file is not UTF-8, so it was read as Windows-1252 (Western European)"
        position = source.position(len(_plain_newlines(text[:stray])))
        repair = "If a letter here looks wrong, save the file as UTF-8."
        source.notes = [Diagnostic(message, position, repair, "note")]
    return source


def _text_of(data: bytes, name: str) -> tuple[str, int | None]:
    encoding = evident_encoding(data)
    try:
        return decoded(data, encoding)
    except UnicodeDecodeError as error:
        family = str(encoding)[:6].upper().rstrip("-")
        message = f"{name} starts as {family} text, but byte {error.start:,} is not {family}"
        raise _error(message, _SAVE_AS_TEXT) from None


def _plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        message = f"{name} is larger than {MAX_BYTES // 1_000_000} MB, the limit for one file"
        raise _error(message, "If it is a program, split it into smaller files.")


def _error(message: str, repair: str | None = None) -> ProgramError:
    return ProgramError(Diagnostic(message, repair=repair))
