"""What the engines and the builtins ask of each other."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias, TypeVar

from cilog.terms.clause import Clause
from cilog.terms.model import Key, Term

if TYPE_CHECKING:
    from cilog.engine.database import Database
    from cilog.engine.query import Query

Observer: TypeAlias = Callable[[Any], None]  # of an algorithm's events
Result = TypeVar("Result")


class CutOff(Exception):
    """The depth bound cut off a builtin's call of the user's clauses, and so the builtin too."""


class Relation(Protocol):
    """A predicate for a native algorithm to call, with ground terms as its inputs.

    `read` is given the outputs of a proof, which last only until it returns: it must copy or freeze
    what it keeps. Any call may raise CutOff or GoalError, which a builtin lets pass.
    """

    key: Key
    is_users: bool  # and not the library's default

    def holds(self, *inputs: Term) -> bool: ...

    def first(self, read: Callable[..., Result], *inputs: Term) -> Result | None: ...

    def all(self, read: Callable[..., Result], *inputs: Term) -> list[Result]: ...


class Progress(NamedTuple):
    """How far a long task has come. `total` is the work known so far, so it may grow."""

    task: str
    done: int
    total: int


# A front end that can draw progress sets this around its work. None reports the end of a task.
PROGRESS_DISPLAY: ContextVar[Callable[[Progress | None], None]] = ContextVar("progress_display")


@dataclass
class Store:
    """What builtins keep between the queries of one knowledge base: one value of each class.

    Whoever keeps a value checks that it still fits the clauses in `database`.
    """

    database: "Database"
    kept: dict[type, Any] = field(default_factory=dict)


class Context(Protocol):
    """The running query, as a builtin sees it. A builtin has no other way to cause an effect."""

    @property
    def random(self) -> Random:
        """The source of random numbers, which gives the same ones when a query is replayed."""

    def write(self, text: str) -> None:
        """Show text to the user, once, however often the query is replayed."""

    def hint(self, text: str) -> None:
        """Make a remark that is no part of the result, once for the query."""

    def progress(self, progress: Progress | None) -> None:
        """Say how far a long task has come, or with None that it is over."""

    @property
    def store(self) -> Store:
        """Where to keep what is too costly to work out for each query."""

    def query(self, goal: Term) -> "Query":
        """Return a query of its own, for a builtin that needs what each answer assumes."""

    def relation(self, goal: Term, inputs: int, outputs: int) -> Relation | None:
        """Return the goal with inputs added, then up to two outputs; None if it is undefined."""

    @property
    def seed(self) -> int:
        """What `seed N.` must set for `random` to give these numbers again."""

    @property
    def observe(self) -> Observer | None:
        """Where to send an algorithm's events, if anyone is watching."""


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
    calls_clauses: bool = False  # it may, and so it may be cut off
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

# Defaults that exist only for a program which defines what they are made from.
DERIVED: dict[Key, Key] = {("neighbors", 2): ("move", 2)}


class Library(Protocol):
    """The predicates that exist before a user defines any, apart from the controls."""

    def find(self, key: Key) -> Builtin | Sequence[Clause] | None:
        """Return a definition, public or private."""

    def is_public(self, key: Key) -> bool:
        """Say whether users' programs can call this. Library clauses can call the rest too."""

    def public_keys(self) -> Iterable[Key]:
        """Return all that users' programs can call, the controls included."""
