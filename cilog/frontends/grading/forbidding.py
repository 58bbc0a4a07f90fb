"""`forbid`: puts a trap in the place of a predicate, so that no way of calling it is overlooked.

The checks' own calls go to the real predicate, under an alias. It is made from the checks' text, so
that a student cannot guess it, and reports do not show it.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn
from zlib import crc32

from cilog.engine.builtin import Builtin, Library
from cilog.engine.database import Database
from cilog.errors import GoalError
from cilog.library.database import most_general
from cilog.session.messages import format_key
from cilog.session.renaming import NewNames, renamed_entry, renamed_goal
from cilog.syntax.printer import format_term
from cilog.terms.clause import Clause, Language
from cilog.terms.model import Key, Term, arguments_of, make_compound

ALIASES = "aliases"  # the database's setting that holds them


class Forbidden(GoalError):
    """A submission has reached a predicate that the checks forbid."""

    is_catchable = False


def forbid(keys: Sequence[Key], database: Database, checks: Path) -> None:
    """Trap these predicates for the clauses that are still to come, unless those define them."""
    if not keys:
        return
    secret = f"{crc32(checks.read_bytes()):08x}"
    aliases = database.settings[ALIASES] = {key: f"{secret} {key[0]}" for key in keys}
    database.library = _WithAliases(database.library, aliases)
    database.arrange([renamed_entry(entry, aliases) for entry in database.entries])
    for key in keys:
        database.define(_trap(key))


def allowed(goal: Term, database: Database) -> Term:
    """Return a goal of the checks in a form that springs no trap."""
    aliases = database.settings.get(ALIASES)
    return renamed_goal(goal, aliases) if aliases else goal


def unaliased(text: str, database: Database) -> str:
    """Return an account with the names that the checks wrote."""
    for (name, _), alias in database.settings.get(ALIASES, {}).items():
        text = text.replace(format_term(alias), format_term(name))
    return text


def _trap(key: Key) -> Builtin:
    def spring(*_: object) -> NoReturn:
        message = f"{format_key(key)} is forbidden in this assignment"
        raise Forbidden(message, "Do its work with clauses of your own.")

    return Builtin(key, spring, (), (), uses_context=True)


class _WithAliases:
    """A library in which each alias has one clause, which calls the real predicate."""

    def __init__(self, library: Library, aliases: NewNames) -> None:
        self._library = library
        self.handlers, self.derived = library.handlers, library.derived
        self._real = {(alias, key[1]): key for key, alias in aliases.items()}
        self._clauses: dict[tuple[Key, Language], list[Clause]] = {}

    def find(
        self, key: Key, language: Language, imported: frozenset[str]
    ) -> Builtin | Sequence[Clause] | None:
        if key not in self._real:
            return self._library.find(key, language, imported)
        goal = most_general(self._real[key])
        clause = Clause(make_compound(key[0], arguments_of(goal)), (goal,), language=language)
        return self._clauses.setdefault((key, language), [clause])

    def is_public(self, key: Key, language: Language, imported: frozenset[str]) -> bool:
        return self._library.is_public(self._real.get(key, key), language, imported)

    def is_system(self, key: Key) -> bool:
        return self._library.is_system(key)

    def public_keys(self) -> Iterable[Key]:
        return self._library.public_keys()
