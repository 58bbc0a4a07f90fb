"""What a name can mean besides clauses: a builtin, a control construct or a handler."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any, NamedTuple, Protocol, TypeVar

from cilog.terms.clause import Clause, Language
from cilog.terms.model import Key, Term

Result = TypeVar("Result")


class Builtin:
    """A predicate written in Python, which either engine can run.

    `run(context, *arguments)` is given the arguments at the positions `inputs`, which may be
    bound variables. A solution is a tuple of terms, which the engine unifies with the arguments at
    the positions `outputs`. A position may be in both. With `many`, `run` returns an iterable of
    solutions; otherwise one solution or None. It raises GoalError for a goal it cannot decide.
    """

    def __init__(
        self,
        key: Key,
        run: Callable[..., Any],
        inputs: tuple[int, ...],
        outputs: tuple[int, ...],
        many: bool = False,
        uses_context: bool = False,
    ) -> None:
        self.key = key
        self.run = run
        self.inputs = inputs
        self.outputs = outputs
        self.many = many
        self.uses_context = uses_context  # so it may have an effect, or call clauses and be cut off
        self.is_users = False  # set by the Database: its name says nothing of what it does


class CutOff(Exception):
    """The depth bound cut off a builtin's call of the user's clauses, and so the builtin too."""


class Relation(Protocol):
    """A predicate for a native algorithm to call. Its inputs hold no Var, not even a bound one.

    `read` is given the outputs of a proof, which last only until it returns: it must copy or freeze
    what it keeps. Any call may raise CutOff or GoalError, which a builtin lets pass.
    """

    key: Key
    is_users: bool  # and not the library's default

    def holds(self, *inputs: Term) -> bool: ...

    def first(self, read: Callable[..., Result], *inputs: Term) -> Result | None: ...

    def all(self, read: Callable[..., Result], *inputs: Term) -> list[Result]: ...


class Alternative(Enum):
    """What a handler yields: why the goal holds, or that the search is to go on without it."""

    ASSUMED = "assumed"
    TOLD = "told"
    NEGATION = "negation"
    PASS = "pass"  # to the next handler, and after the last to the clauses; always yielded last


class Rewrite(NamedTuple):
    """What a handler yields, and yields alone, to have a goal of the library proved instead."""

    goal: Term


class Handler(NamedTuple):
    """Gives some kinds of declaration their meaning. This is how a subject extends the engine.

    `prove(context, predicate, goal)` is a generator of Alternatives. Before each it makes that
    alternative's changes to `context.bindings`, which backtracking undoes before the next. It may
    raise a Question only before the first. While one of these kinds is declared, `negate(context,
    goal)` proves every `~goal` in the same way.
    """

    kinds: tuple[str, ...]
    prove: Callable[..., Iterable[Alternative | Rewrite]]
    negate: Callable[..., Iterable[Alternative]] | None = None


class Control(Enum):
    """The goals that steer the search, which become the inner nodes of a goal tree."""

    AND = "&"
    OR = ";"
    IF = "->"
    NOT = "~"
    UNPROVABLE = "unprovable"  # `\+`: a `~` that never waits
    TRUE = "true"
    CALL = "call"
    ONCE = "once"
    FINDALL = "findall"
    UNIFY = "="
    DIFFER = "\\="
    CUT = "!"
    CATCH = "catch"
    SOFT_IF = "*->"
    MODULE = ":"
    CLAUSES = "by_clauses"  # a call that passes over the handlers; only library code can name it


MAX_CALL_ARGUMENTS = 11

CONTROLS: dict[Key, Control] = {
    ("&", 2): Control.AND,
    (";", 2): Control.OR,
    ("->", 2): Control.IF,
    ("~", 1): Control.NOT,
    ("unprovable", 1): Control.UNPROVABLE,
    ("true", 0): Control.TRUE,
    (",", 2): Control.AND,
    ("|", 2): Control.OR,
    ("*->", 2): Control.SOFT_IF,
    ("\\+", 1): Control.UNPROVABLE,
    ("!", 0): Control.CUT,
    ("catch", 3): Control.CATCH,
    (":", 2): Control.MODULE,
    ("by_clauses", 1): Control.CLAUSES,
    ("once", 1): Control.ONCE,
    ("findall", 3): Control.FINDALL,
    ("=", 2): Control.UNIFY,
    ("\\=", 2): Control.DIFFER,
    **{("call", arity): Control.CALL for arity in range(1, MAX_CALL_ARGUMENTS + 1)},
}

PRIVATE_CONTROLS = (("unprovable", 1), ("by_clauses", 1))

# The original CILog's builtins. A user's clauses replace any other.
PROTECTED: frozenset[Key] = frozenset(
    [("true", 0), ("call", 1), ("number", 1), ("~", 1), ("&", 2)]
    + [(name, 2) for name in ("\\=", "is", "<", ">", "=<", ">=", "=\\=")]
)


class Library(Protocol):
    """What exists before a user defines anything, apart from the control constructs."""

    handlers: Sequence[Handler]  # in the order in which they are tried
    derived: dict[Key, Key]  # defaults that exist only if the program defines this other key

    def find(
        self, key: Key, language: Language, imported: frozenset[str]
    ) -> Builtin | Sequence[Clause] | None:
        """Return a definition, public or private, given the libraries that were imported."""

    def is_public(self, key: Key, language: Language, imported: frozenset[str]) -> bool:
        """Say whether users' programs can call this. Library clauses can call the rest too."""

    def is_system(self, key: Key) -> bool:
        """Say whether this is one of Prolog's own predicates, which a program cannot change."""

    def public_keys(self) -> Iterable[Key]:
        """Return all that users' programs can call, the control constructs included."""
