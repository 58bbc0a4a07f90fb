"""The knowledge base's endgame table and opening book: looking up, saving and reading.

A table's file has four lines: MAGIC, the version, the SHA-256 of the last line, and JSON.
"""

import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from cilog import saving
from cilog.engine.run import Context, Progress, Store
from cilog.errors import Diagnostic, GoalError, LimitError, ProgramError
from cilog.library.arguments import shown
from cilog.library.dependencies import Rules, rules_behind
from cilog.library.options import Options
from cilog.subjects.games.endgame import MAX_POSITIONS, EndgameTable, Entry, extend
from cilog.subjects.games.problem import Game, Move, Player, State
from cilog.subjects.games.program import GROUND, program_game
from cilog.syntax.operators import using_operators
from cilog.syntax.printer import format_clause
from cilog.terms.clause import Clause
from cilog.terms.frozen import Opening, freeze, is_flat, opening, thaw
from cilog.terms.model import ATOMIC, Float, Term, Text

RULES = (("to_move", 2), ("move", 3), ("terminal", 2), ("canonical", 2), ("endgame_position", 1))

MAX_CACHED_STATES = 2**18  # with their representatives

MAGIC = b"cilog endgame table\n"
VERSION = 1
MAX_BYTES = 500_000_000
MAX_DECIMAL_BITS = 64  # JSON readers refuse or round much wider integers
BUILD_AGAIN = 'Build the table with "endgame." and save it again.'


@dataclass
class CachedTable:
    """A table, and the rules that it was made for."""

    rules: Rules
    checked_at: int  # the generation of the database when they were last compared
    entries: EndgameTable = field(default_factory=dict)
    has_declared: bool = False  # it covers all of endgame_position/1


def cached_table(store: Store) -> CachedTable:
    """Return the table for the present rules, which is empty if they have changed."""
    kept: CachedTable | None = store.kept.get(CachedTable)
    state = store.database.generation
    if kept is None or kept.checked_at != state:
        rules = rules_behind(RULES, store.database)
        if kept is None or kept.rules != rules:
            kept = store.kept[CachedTable] = CachedTable(rules, state)
        kept.checked_at = state
    return kept


class Endgames:
    """Looks positions up, and first adds to the table any that it lacks."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._cached = cached_table(context.store)
        if self._cached.rules.asks_user:  # whose replies may have changed
            self._cached.entries, self._cached.has_declared = {}, False
        self.table = self._cached.entries
        self._canonical = _canonical(context)

    def entry(self, state: State) -> Entry:
        """Return a state's entry."""
        if self._canonical(state) not in self.table:
            self._cover([state])
        return self.table[self._canonical(state)]

    def known(self, state: State) -> tuple[float, int] | None:
        """Return a state's value and plies, if the table has them already."""
        entry = self.table.get(self._canonical(state))
        return None if entry is None else (entry.value, entry.plies)

    def cover_endgame(self, start: State | None = None) -> None:
        """Cover `endgame_position/1`, or without it a search's start, or else `initial/1`."""
        if self._context.relation("endgame_position", 0, 1) is None:
            self._cover(self._states_of("initial") if start is None else [start])
        elif not self._cached.has_declared:
            self._cover(self._states_of("endgame_position"))
            self._cached.has_declared = True

    def _states_of(self, name: str) -> list[State]:
        states: list[State] = []

        def read(term: Term) -> None:
            if len(states) == MAX_POSITIONS:
                raise LimitError(f"{name}/1 has over {MAX_POSITIONS:,} answers, the limit")
            states.append(_ground(f"{name}/1", term))

        if relation := self._context.relation(name, 0, 1):
            relation.all(read)
        if not states:
            raise GoalError(
                f"an endgame table needs a position to start from, and {name}/1 gives none",
                'Give endgame_position(State) or initial(State), or type "load king_rook."',
            )
        return states

    def _cover(self, starts: list[State]) -> None:
        def report(explored: int, found: int) -> None:
            self._context.progress(Progress("Endgame table", explored, found))

        try:
            extend(self.table, program_game(self._context), starts, self._canonical, report)
        finally:
            self._context.progress(None)


def with_tables(context: Context, game: Game, start: State, options: Options) -> Game:
    """Return the game with the look-ups that the options `book` and `endgame` ask for."""
    if options.get("book"):
        game = replace(game, book=_book(context))
    if options.get("endgame"):
        endgames = Endgames(context)
        endgames.cover_endgame(start)
        game = replace(game, known=endgames.known)
    return game


def _book(context: Context) -> Callable[[State], Move | None]:
    relation = context.relation("book_move", 1, 1)
    if relation is None:
        raise GoalError(
            "the option book needs book_move/2, and the program has none",
            'Write facts book_move(State, Move), or make some: see "help book."',
        )
    return lambda state: relation.first(partial(_ground, "book_move/2"), thaw(state))


def _canonical(context: Context) -> Callable[[State], State]:
    """Return `canonical/2` as a function. A state for which it fails stands for itself."""
    relation = context.relation("canonical", 1, 1)
    if relation is None:
        return lambda state: state

    @lru_cache(MAX_CACHED_STATES)
    def canonical(state: State) -> State:
        found = relation.first(partial(_ground, "canonical/2"), thaw(state))
        return state if found is None else found

    return canonical


def _ground(source: str, term: Term) -> State:
    frozen = freeze(term)
    if frozen is None:
        raise GoalError(f"{source} gives {shown(term)}, which has a variable in it", GROUND)
    return frozen


def save_table(store: Store, name: str, folder: Path) -> int:
    """Write the table, over nothing but an earlier table. Return its number of positions."""
    kept = _identifiable(store)
    if not kept.entries:
        raise _refusal("there is no endgame table for these rules yet", 'Type "endgame." first.')
    rows = [
        [_encode_state(state), turn and turn.value, _encode_number(value), plies]
        for state, (turn, value, plies) in kept.entries.items()
    ]
    whole = {"rules": kept.rules.fingerprint, "has_declared": kept.has_declared, "rows": rows}
    body = json.dumps(whole, separators=(",", ":")).encode() + b"\n"
    data = MAGIC + f"version {VERSION}\n{sha256(body).hexdigest()}\n".encode() + body
    if len(data) > MAX_BYTES:
        raise _too_large(name)
    with _reporting(name, "written"):
        path = Path(os.path.realpath(folder / name))
        if path.exists() and not _is_table(path):
            raise _refusal(f"{name} exists and is not an endgame table", "Choose another name.")
        saving.save(path, data)
    return len(rows)


def load_table(store: Store, name: str, folder: Path) -> int:
    """Put a saved table in place of the present one. Return its number of positions."""
    kept, body = _identifiable(store), _checked_body(name, folder)
    try:
        whole = json.loads(body)
        rules, has_declared = whole["rules"], whole["has_declared"]
        entries = _decode_table(whole["rows"])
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
    with using_operators(lambda: None):  # the file is CILog, which knows no program's operators
        return "\n".join(format_clause(Clause(fact)) for fact in facts)


def save_book(facts: Iterable[Term], name: str, folder: Path) -> None:
    """Write facts as a new program."""
    text = f"% An opening book, for a search with the option book.\n\n{book_text(facts)}\n"
    check_is_new(name, folder)
    with _reporting(name, "written"):
        saving.save(folder / name, text.encode())


def _identifiable(store: Store) -> CachedTable:
    kept = cached_table(store)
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
        if path.stat().st_size > MAX_BYTES:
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
        return file.read(len(MAGIC)) == MAGIC


def _decode_table(rows: list[Any]) -> EndgameTable:
    table: EndgameTable = {}
    turns = {"max": Player.MAX, "min": Player.MIN, None: None}
    for state, turn, value, plies in rows:
        number = _decode_part(value) if type(value) is dict else value
        if type(number) not in (int, float) or number != number or type(plies) is not int:
            raise ValueError("not a result")
        table[_decode_state(state)] = Entry(turns[turn], number, plies)
    if len(table) > MAX_POSITIONS:
        raise ValueError("too many positions")
    return table


def _encode_state(state: State) -> Any:
    """In a file, only a compound of atoms and integers goes without its opening."""
    if type(state) is not tuple:
        return _encode_part(state)
    if is_flat(state) and not ATOMIC.issuperset(map(type, state)):
        state = (opening(len(state)), *state)
    return list(map(_encode_part, state))


def _decode_state(encoded: Any) -> State:
    if type(encoded) is not list:
        return _decode_part(encoded)
    parts = tuple(map(_decode_part, encoded))
    return parts[1:] if parts[:1] == (opening(len(parts) - 1),) else parts


def _encode_number(number: float) -> Any:
    if type(number) is int and number.bit_length() > MAX_DECIMAL_BITS:
        return {"integer": hex(number)}
    return number


def _encode_part(part: Any) -> Any:
    """Return a part of a frozen term as a value that JSON keeps exactly."""
    if type(part) is Float:
        return part.value
    if type(part) is Text:
        return {"text": part.value}
    return {"opens": part.size} if type(part) is Opening else _encode_number(part)


def _decode_part(encoded: Any) -> Any:
    match encoded:
        case str() | int():
            return encoded
        case float():
            return Float(encoded)
        case {"text": str(text)}:
            return Text(text)
        case {"opens": int(size)}:
            return opening(size)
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
    return _refusal(f"{name} is over {MAX_BYTES // 1_000_000} MB, the limit for a table's file")


def _refusal(message: str, repair: str | None = None) -> ProgramError:
    return ProgramError(Diagnostic(message, repair=repair))
