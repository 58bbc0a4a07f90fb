"""The user's clauses and declarations, and what each predicate name means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from typing import Any, NamedTuple, Protocol, TypeAlias

from cilog.engine.builtin import CONTROLS, Builtin, Control, Handler, Library
from cilog.engine.predicate import Predicate
from cilog.errors import LimitError
from cilog.syntax.operators import PROLOG_OPERATORS, Operators, using_operators
from cilog.terms.clause import Clause, Declaration, Language
from cilog.terms.model import Key, Term, key_of

Entry: TypeAlias = Clause | Declaration
Meaning: TypeAlias = Predicate | Builtin | Control | None
# A link `[old ranks, next link]` of the undo log. It lives only while someone holds an earlier one.
Link: TypeAlias = list[Any]

MAX_ASSERTED = 2_000_000
NEGATION = ("~", 1)
DYNAMIC = "dynamic"  # the kind of declaration


class Savepoint(NamedTuple):
    """A state to which a database can be rolled back."""

    link: Link
    settings: dict[Hashable, Any]


class Dependent(Protocol):
    """Whatever keeps work that rests on the meaning of some names."""

    def reset(self) -> None: ...


def entry_key(entry: Entry) -> Key:
    """Return the predicate that a clause or declaration belongs to."""
    return key_of(entry.head if isinstance(entry, Clause) else entry.pattern)


class Database:
    """A change resets the code of one predicate and of its callers, and no other."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.predicates: dict[Key, Predicate] = {}  # those that have a clause or a declaration
        self.functions: dict[Key, Builtin] = {}  # the user's predicates in Python
        self.declared: Counter[str] = Counter()  # the declarations of each kind
        self.linker: Any = None  # there can be only one, as a predicate holds its own code
        self.generation = 0  # rises at each change
        # Flags, operators, global variables and the like. A value is replaced, never modified.
        self.settings: dict[Hashable, Any] = {"flags": {}, "imported": frozenset()}
        self._link: Link = [None, None]  # stands for the present state
        self._prolog_clauses = 0
        self._ranks: dict[Entry, int] = {}  # every entry, and its place in the order
        self._next_rank = count(1)
        self._known: dict[Key | Clause, Predicate] = {}  # the library's by their first clauses
        self._dependents: dict[Key, dict[Dependent, None]] = {}

    def __contains__(self, entry: Entry) -> bool:
        return entry in self._ranks

    @property
    def entries(self) -> list[Entry]:
        """A new list of all the clauses and declarations, in order."""
        return sorted(self._ranks, key=self._ranks.__getitem__)

    @property
    def language(self) -> Language:
        """Prolog once any clause is. Library code then calls goals with Prolog's meaning."""
        return Language.PROLOG if self._prolog_clauses else Language.CILOG

    @property
    def flags(self) -> Mapping[str, Term]:
        """The Prolog flags that have been set."""
        flags: Mapping[str, Term] = self.settings["flags"]
        return flags

    def set_flag(self, name: str, value: Term) -> None:
        self.settings["flags"] = {**self.flags, name: value}

    @property
    def operators(self) -> Operators:
        """The table with which Prolog text is read and written."""
        operators: Operators = self.settings.get("operators", PROLOG_OPERATORS)
        return operators

    @operators.setter
    def operators(self, operators: Operators) -> None:
        self.settings["operators"] = operators

    @property
    def double_quotes(self) -> str:
        """What Prolog text in double quotes is read as."""
        return str(self.flags.get("double_quotes", "string"))

    def reset_settings(self) -> None:
        """Give the flags, operators and the like the values that a new database has."""
        self.roll_back(Savepoint(self._link, Database(self.library).settings))

    def in_use(self) -> AbstractContextManager[None]:
        """Have terms shown with this database's operators, once it has any."""
        return using_operators(lambda: self.settings.get("operators"))

    @property
    def imported(self) -> frozenset[str]:
        """The libraries that exist only for a program that asks for them."""
        imported: frozenset[str] = self.settings["imported"]
        return imported

    def import_library(self, name: str) -> None:
        if name not in self.imported:
            self.settings["imported"] = self.imported | {name}
            self._reset_all()

    def meaning(
        self,
        key: Key,
        in_library: bool = False,
        dependent: Dependent | None = None,
        language: Language | None = None,
    ) -> Meaning:
        """Return what a goal runs; None if it is undefined. A change will reset the dependent."""
        if dependent and (not in_library or key == NEGATION):
            self._dependents.setdefault(key, {})[dependent] = None
        language = language or self.language
        if not in_library:
            own = self.predicates.get(key) or self.functions.get(key)
            if own or not self.library.is_public(key, language, self.imported):
                return own
            source = self.library.derived.get(key)
            if source and self.meaning(source, False, dependent, Language.CILOG) is None:
                return None
        found = CONTROLS.get(key) or self.library.find(key, language, self.imported)
        if found is None or isinstance(found, Builtin | Control):
            return found
        if found[0] not in self._known:
            predicate = Predicate(key, {clause: n for n, clause in enumerate(found)}, True)
            predicate.fill(list(found))
            self._known[found[0]] = predicate
        return self._known[found[0]]

    def is_prolog(self, key: Key) -> bool:
        """Say whether the user's first clause for a predicate is in Prolog."""
        first = next(iter(self.predicates[key].clauses), None) if key in self.predicates else None
        return first is not None and first.language is Language.PROLOG

    def handlers(self, predicate: Predicate) -> list[Handler]:
        """Return the handlers that a predicate's declarations call for, in order."""
        kinds = {declaration.kind for declaration in predicate.declarations}
        return [handler for handler in self.library.handlers if kinds.intersection(handler.kinds)]

    @property
    def negation_handler(self) -> Handler | None:
        """The handler that proves every `~`, if a declaration calls for one."""
        negating = (handler for handler in self.library.handlers if handler.negate)
        return next((h for h in negating if any(self.declared[kind] for kind in h.kinds)), None)

    def define(self, function: Builtin) -> None:
        """Add a predicate that is written in Python."""
        function.is_users = True
        self.functions[function.key] = function
        self.generation += 1
        self._reset(function.key)

    def add(self, entries: Sequence[Entry]) -> None:
        """Put new clauses and declarations after the others."""
        self._log(dict.fromkeys(entries))
        self._prolog_clauses += _count_prolog(entries)
        for key, group in _by_predicate(entries).items():
            with self._changing(key) as predicate:
                for entry in group:
                    if isinstance(entry, Clause):
                        predicate.add(entry)
                    else:
                        predicate.declarations = [*predicate.declarations, entry]
        self._ranks.update(zip(entries, self._next_rank, strict=False))

    def discard(self, entries: Collection[Entry], successor: Clause | None = None) -> None:
        """Remove some entries, in a time that does not depend on how many others remain.

        A successor takes the place of the first. It must be the only clause of its predicate.
        """
        self._log(ranks := {entry: self._ranks[entry] for entry in entries})
        self._prolog_clauses -= _count_prolog(entries)
        for key, group in _by_predicate(entries).items():
            with self._changing(key) as predicate:
                for entry in group:
                    del self._ranks[entry]
                    if isinstance(entry, Clause):
                        predicate.remove(entry)
                    else:
                        kept = [one for one in predicate.declarations if one is not entry]
                        predicate.declarations = kept
        if successor:
            self.add([successor])
            self._ranks[successor] = min(ranks.values(), default=self._ranks[successor])

    def insert(self, predicate: Predicate, clause: Clause, first: bool) -> None:
        """Add a clause to a dynamic predicate, whose code stays valid."""
        if len(self._ranks) >= MAX_ASSERTED:
            raise LimitError(
                f"the database has reached {MAX_ASSERTED:,} clauses, which is the limit"
            )
        self._log({clause: None})
        self._prolog_clauses += clause.language is Language.PROLOG
        self._ranks[clause] = -next(self._next_rank) if first else next(self._next_rank)
        predicate.add(clause, first)

    def delete(self, predicate: Predicate, clause: Clause) -> bool:
        """Remove a clause if it is still there. Return True, as retract/1 holds either way."""
        if clause not in self._ranks:
            return True
        if predicate.is_dynamic:
            self._log({clause: self._ranks[clause]})
            self._prolog_clauses -= clause.language is Language.PROLOG
            del self._ranks[clause]
            predicate.remove(clause)
        else:
            self.discard([clause])
        return True

    def arrange(self, entries: Sequence[Entry]) -> None:
        """Hold just these entries, in this order. A predicate that is the same keeps its code."""
        self._log(dict.fromkeys(entries) | self._ranks)
        self._prolog_clauses = _count_prolog(entries)
        self._ranks.clear()
        self._ranks.update(zip(entries, self._next_rank, strict=False))
        groups = _by_predicate(entries)
        for key in [*groups, *(key for key in self.predicates if key not in groups)]:
            clauses = [entry for entry in groups.get(key, ()) if isinstance(entry, Clause)]
            declarations = [one for one in groups.get(key, ()) if isinstance(one, Declaration)]
            old = self.predicates.get(key)
            if not old or list(old.clauses) != clauses or old.declarations != declarations:
                with self._changing(key) as predicate:
                    predicate.fill(clauses)
                    predicate.declarations = declarations
                    predicate.reset()
        in_order = {key: self.predicates[key] for key in groups}
        self.predicates.clear()
        self.predicates.update(in_order)

    def savepoint(self) -> Savepoint:
        return Savepoint(self._link, dict(self.settings))

    def entries_at(self, savepoint: Savepoint) -> list[Entry]:
        """Return the entries as they were when a savepoint was taken."""
        earliest: dict[Entry, int | None] = {}
        link = savepoint.link
        while link is not self._link:
            changed, link = link
            earliest.update((e, rank) for e, rank in changed.items() if e not in earliest)
        ranks = {e: rank for e, rank in (self._ranks | earliest).items() if rank is not None}
        return sorted(ranks, key=ranks.__getitem__)

    def copy_at(self, savepoint: Savepoint) -> Database:
        """Return another database, which holds what this one held when a savepoint was taken."""
        copy = Database(self.library)
        copy.functions, copy.settings = dict(self.functions), dict(savepoint.settings)
        copy.add(self.entries_at(savepoint))
        return copy

    def roll_back(self, savepoint: Savepoint) -> None:
        """Undo every change since a savepoint was taken."""
        imported, self.settings = self.imported, dict(savepoint.settings)
        if imported != self.imported:
            self._reset_all()
        if savepoint.link is not self._link:
            entries = self.entries_at(savepoint)
            for key in list(self.predicates):  # an interrupt may have left one half changed
                with self._changing(key) as predicate:
                    predicate.fill([])
                    predicate.declarations = []
            self.arrange(entries)
            self.declared = Counter(e.kind for e in entries if isinstance(e, Declaration))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Roll back if the block ends in an exception."""
        savepoint = self.savepoint()
        try:
            yield
        except BaseException:
            self.roll_back(savepoint)
            raise

    def _log(self, old_ranks: dict[Entry, Any]) -> None:
        if old_ranks:
            self._link[:] = old_ranks, (link := [None, None])
            self._link = link
            self.generation += 1

    @contextmanager
    def _changing(self, key: Key) -> Iterator[Predicate]:
        predicate = self._known.get(key) or Predicate(key, self._ranks)
        self._known[key] = predicate
        was_table, declarations = predicate.is_table, predicate.declarations
        yield predicate
        if predicate.clauses or predicate.declarations:
            self.predicates[key] = predicate
        else:
            self.predicates.pop(key, None)
        if declarations != predicate.declarations:
            kinds = {declaration.kind for declaration in predicate.declarations}
            predicate.is_dynamic, predicate.has_handlers = DYNAMIC in kinds, bool(kinds - {DYNAMIC})
            negation = self.negation_handler
            self.declared += Counter(one.kind for one in predicate.declarations)
            self.declared -= Counter(one.kind for one in declarations)
            if negation is not self.negation_handler:
                self._reset(NEGATION)
        elif was_table and predicate.is_table and not predicate.is_copied:
            return
        predicate.reset()
        self._reset(key)

    def _reset(self, key: Key) -> None:
        for dependent in self._dependents.pop(key, ()):
            dependent.reset()

    def _reset_all(self) -> None:
        for key in list(self._dependents):
            self._reset(key)


def _count_prolog(entries: Iterable[Entry]) -> int:
    return sum(isinstance(one, Clause) and one.language is Language.PROLOG for one in entries)


def _by_predicate(entries: Iterable[Entry]) -> dict[Key, list[Entry]]:
    groups: dict[Key, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry_key(entry), []).append(entry)
    return groups
