"""What the engines and the builtins ask of each other."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from random import Random
from typing import Any, Protocol

from cilog.terms.clause import Clause
from cilog.terms.model import Key


class Context(Protocol):
    """The running query, as a builtin sees it. A builtin has no other way to cause an effect."""

    @property
    def random(self) -> Random:
        """The source of random numbers, which gives the same ones when a query is replayed."""

    def write(self, text: str) -> None:
        """Show text to the user, once, however often the query is replayed."""


@dataclass(frozen=True, eq=False)
class Builtin:
    """A predicate written in Python. It binds nothing itself, so any engine can run it.

    `run(context, *arguments)` is given the arguments at the positions `inputs`, which may be
    bound variables. A solution is a tuple of terms, which the engine unifies with the arguments at
    the positions `outputs`. A position may be in both. With `many`, `run` returns an iterable of
    solutions; otherwise one solution or None. It raises GoalError for a goal it cannot decide.
    """

    key: Key
    run: Callable[..., Any]
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    many: bool = False
    is_users: bool = False  # set by the Database: its name says nothing of what it does


class Control(Enum):
    """The goals that each engine proves for itself, because they steer the search."""

    AND = "&"
    OR = ";"
    IF = "->"
    NOT = "~"
    UNPROVABLE = "unprovable"  # `~` that never waits; only library code can name it
    TRUE = "true"
    CALL = "call"
    ONCE = "once"
    FINDALL = "findall"
    UNIFY = "="
    DIFFER = "\\="


MOST_CALL_ARGUMENTS = 8

CONTROLS: dict[Key, Control] = {
    ("&", 2): Control.AND,
    (";", 2): Control.OR,
    ("->", 2): Control.IF,
    ("~", 1): Control.NOT,
    ("unprovable", 1): Control.UNPROVABLE,
    ("true", 0): Control.TRUE,
    ("once", 1): Control.ONCE,
    ("findall", 3): Control.FINDALL,
    ("=", 2): Control.UNIFY,
    ("\\=", 2): Control.DIFFER,
    **{("call", arity): Control.CALL for arity in range(1, MOST_CALL_ARGUMENTS + 1)},
}

# The original CILog's builtins. A user's clauses replace any other.
PROTECTED: frozenset[Key] = frozenset(
    [("true", 0), ("call", 1), ("number", 1), ("~", 1), ("&", 2)]
    + [(name, 2) for name in ("\\=", "is", "<", ">", "=<", ">=", "=\\=")]
)


class Library(Protocol):
    """The predicates that exist before a user defines any, apart from the controls."""

    def find(self, key: Key) -> Builtin | Sequence[Clause] | None:
        """Return a definition, public or private."""

    def is_public(self, key: Key) -> bool:
        """Say whether users' programs can call this. Library clauses can call the rest too."""

    def public_keys(self) -> Iterable[Key]:
        """Return all that users' programs can call, the controls included."""
