"""The user's clauses and declarations, and what each predicate name means."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias

from cilog.engine.predicate import Predicate
from cilog.engine.protocol import CONTROLS, DERIVED, Builtin, Control, Library
from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import Key, key_of

Entry: TypeAlias = Clause | Declaration
Meaning: TypeAlias = Predicate | Builtin | Control | None

# Past this many clauses, compiled code reads a predicate's index and holds no copy of the clauses.
MOST_INLINE_CLAUSES = 48


class Database:
    """Clauses are the source of truth: compiled code is a cache, valid for one `version`."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.entries: list[Entry] = []  # in the order given
        self.predicates: dict[Key, Predicate] = {}
        self.functions: dict[Key, Builtin] = {}  # the user's predicates in Python
        self.version = 0
        self.declared: set[str] = set()  # the kinds of declaration in use
        self._library_predicates: dict[Key, Predicate] = {}

    @property
    def state(self) -> tuple[int, int]:
        """A value that differs after any change."""
        return self.version, len(self.entries)

    def meaning(self, key: Key, in_library: bool = False) -> Meaning:
        """Return what a goal with this name and arity runs; None if it is undefined."""
        if not in_library:
            own = self.predicates.get(key) or self.functions.get(key)
            if own or not self.library.is_public(key):
                return own
            if key in DERIVED and self.meaning(DERIVED[key]) is None:
                return None
        if known := CONTROLS.get(key) or self._library_predicates.get(key):
            return known
        found = self.library.find(key)
        if found is None or isinstance(found, Builtin):
            return found
        return self._library_predicates.setdefault(key, Predicate(key, found, in_library=True))

    def add(self, entries: Iterable[Entry]) -> None:
        """Append clauses and declarations."""
        for entry in entries:
            key = key_of(entry.head if isinstance(entry, Clause) else entry.pattern)
            predicate = self.predicates.get(key)
            if predicate is None:
                predicate = self.predicates[key] = Predicate(key)
            self.entries.append(entry)
            if isinstance(entry, Clause):
                self.version += len(predicate.clauses) <= MOST_INLINE_CLAUSES
                predicate.add(entry)
            else:
                self.version += 1
                predicate.declarations.append(entry)
                self.declared.add(entry.kind)

    def remove(self, unwanted: Callable[[Entry], bool]) -> list[Entry]:
        """Remove the entries that pass a test, and return them."""
        removed = list(filter(unwanted, self.entries))
        if removed:
            gone = set(removed)
            self._rebuild([entry for entry in self.entries if entry not in gone])
        return removed

    def define(self, function: Builtin) -> None:
        """Add a predicate that is written in Python."""
        self.functions[function.key] = replace(function, is_users=True)
        self.version += 1

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Undo every change to clauses and declarations if the block ends in an exception."""
        # `entries` is only ever extended or replaced, so its length marks a state.
        entries, count = self.entries, len(self.entries)
        try:
            yield
        except BaseException:
            self._rebuild(entries[:count])
            raise

    def _rebuild(self, entries: list[Entry]) -> None:
        self.version += 1
        self.entries, self.predicates, self.declared = [], {}, set()
        self.add(entries)
