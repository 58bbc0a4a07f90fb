"""Saves endgame tables and opening books, and reads tables again.

A table's file has four lines: MARK, the version, the SHA-256 of the last line, and JSON.
"""

import json
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cilog.engine.protocol import Store
from cilog.errors import Diagnostic, ProgramError
from cilog.subjects.games.endgame import MOST_POSITIONS, Entry, Table
from cilog.subjects.games.endgame_table import KeptTable, kept_table
from cilog.subjects.games.problem import Player, State
from cilog.syntax.printer import format_clause
from cilog.terms.clause import Clause
from cilog.terms.model import Float, Term, Text

MARK = b"cilog endgame table\n"
VERSION = 1
MOST_BYTES = 500_000_000
WIDEST_DECIMAL = 64  # bits; JSON readers refuse or round much wider integers
BUILD_AGAIN = 'Build the table with "endgame." and save it again.'


def save_table(store: Store, name: str, folder: Path) -> int:
    """Write the table, over nothing but an earlier table. Return its number of positions."""
    kept = _identifiable(store)
    if not kept.entries:
        raise _refusal("there is no endgame table for these rules yet", 'Type "endgame." first.')
    rows = [
        [_plain_state(state), turn and turn.value, _plain_number(value), plies]
        for state, (turn, value, plies) in kept.entries.items()
    ]
    whole = {"rules": kept.rules.fingerprint, "has_declared": kept.has_declared, "rows": rows}
    body = json.dumps(whole, separators=(",", ":")).encode() + b"\n"
    data = MARK + f"version {VERSION}\n{sha256(body).hexdigest()}\n".encode() + body
    if len(data) > MOST_BYTES:
        raise _too_large(name)
    with _reporting(name, "written"):
        path = Path(os.path.realpath(folder / name))
        if path.exists() and not _is_table(path):
            raise _refusal(f"{name} exists and is not an endgame table", "Choose another name.")
        _write_atomically(path, data)
    return len(rows)


def load_table(store: Store, name: str, folder: Path) -> int:
    """Put a saved table in place of the present one. Return its number of positions."""
    kept, body = _identifiable(store), _checked_body(name, folder)
    try:
        whole = json.loads(body)
        rules, has_declared, entries = whole["rules"], whole["has_declared"], _table(whole["rows"])
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise _damaged(name) from None
    if rules != kept.rules.fingerprint:
        repair = f"Load the game that it was made for, unchanged.\nOr else: {BUILD_AGAIN}"
        raise _refusal(f"{name} was made for other rules", repair)
    kept.entries, kept.has_declared = entries, has_declared is True
    return len(entries)


def check_is_new(name: str, folder: Path) -> None:
    """Refuse a name that is taken. A book is a program, which its owner may have edited."""
    if os.path.lexists(folder / name):
        raise _refusal(f"{name} exists already", "Choose another name, or remove that file first.")


def book_text(facts: Iterable[Term]) -> str:
    """Return facts as a program has them."""
    return "\n".join(format_clause(Clause(fact)) for fact in facts)


def save_book(facts: Iterable[Term], name: str, folder: Path) -> None:
    """Write facts as a new program."""
    text = f"% An opening book, for a search with the option book.\n\n{book_text(facts)}\n"
    check_is_new(name, folder)
    with _reporting(name, "written"):
        _write_atomically(folder / name, text.encode())


def _identifiable(store: Store) -> KeptTable:
    kept = kept_table(store)
    if kept.rules.functions or kept.rules.asks_user:
        raise _refusal(
            "these rules depend on an askable goal or on Python, so no saved table can be trusted",
            "Write them as clauses alone.",
        )
    return kept


def _checked_body(name: str, folder: Path) -> bytes:
    with _reporting(name, "read"):
        path = folder / name
        if not _is_table(path):
            raise _refusal(f"{name} is not an endgame table", "save_endgame writes one.")
        if path.stat().st_size > MOST_BYTES:
            raise _too_large(name)
        lines = path.read_bytes().split(b"\n", 3)
    if len(lines) < 4:
        raise _damaged(name)
    _, version, checksum, body = lines
    number = version.removeprefix(b"version ")
    if not number.isdigit() or len(number) > 9:
        raise _damaged(name)
    if int(number) != VERSION:
        message = f"{name} is a table of version {int(number)}, and this cilog reads {VERSION}"
        raise _refusal(message, f"Use the cilog that saved it.\nOr else: {BUILD_AGAIN}")
    if checksum != sha256(body).hexdigest().encode():
        raise _damaged(name)
    return body


def _is_table(path: Path) -> bool:
    if not stat.S_ISREG(path.stat().st_mode):
        return False
    with path.open("rb") as file:
        return file.read(len(MARK)) == MARK


def _write_atomically(path: Path, data: bytes) -> None:
    with TemporaryDirectory(dir=path.parent, prefix=".cilog") as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def _table(rows: list[Any]) -> Table:
    table: Table = {}
    turns = {"max": Player.MAX, "min": Player.MIN, None: None}
    for state, turn, value, plies in rows:
        number = _part(value) if type(value) is dict else value
        if type(number) not in (int, float) or number != number or type(plies) is not int:
            raise ValueError("not a result")
        parts = tuple(map(_part, state)) if type(state) is list else _part(state)
        table[parts] = Entry(turns[turn], number, plies)
    if len(table) > MOST_POSITIONS:
        raise ValueError("too many positions")
    return table


def _plain_state(state: State) -> Any:
    return list(map(_plain_part, state)) if type(state) is tuple else _plain_part(state)


def _plain_number(number: float) -> Any:
    if type(number) is int and number.bit_length() > WIDEST_DECIMAL:
        return {"integer": hex(number)}
    return number


def _plain_part(part: Any) -> Any:
    """Return a part of a frozen term as a value that JSON keeps exactly."""
    if type(part) is Float:
        return part.value
    if type(part) is Text:
        return {"text": part.value}
    return {"opens": part[0]} if type(part) is tuple else _plain_number(part)


def _part(plain: Any) -> Any:
    match plain:
        case str() | int():
            return plain
        case float():
            return Float(plain)
        case {"text": str(text)}:
            return Text(text)
        case {"opens": int(size)}:
            return (size,)
        case {"integer": str(digits)}:
            return int(digits, 16)
    raise ValueError("not part of a term")


@contextmanager
def _reporting(name: str, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise _refusal(f"{name} cannot be {verb}: {cause}", "Check its name and folder.") from None
    except ValueError:
        raise _refusal(f"{name!r} cannot be the name of a file") from None


def _damaged(name: str) -> ProgramError:
    return _refusal(f"{name} is damaged or cut short", BUILD_AGAIN)


def _too_large(name: str) -> ProgramError:
    return _refusal(f"{name} is over {MOST_BYTES // 1_000_000} MB, the limit for a table's file")


def _refusal(message: str, repair: str | None = None) -> ProgramError:
    return ProgramError(Diagnostic(message, repair=repair))
