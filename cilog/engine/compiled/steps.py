"""The few kinds of step that a clause body is lowered to before code is written for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cilog.engine.database import MOST_INLINE_CLAUSES
from cilog.engine.predicate import Predicate
from cilog.engine.protocol import Builtin
from cilog.errors import Position
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var
from cilog.terms.walk import variables

MOST_INLINE_ROWS = 6


@dataclass(frozen=True, eq=False)
class Procedure:
    """Clauses to compile: a predicate's, or those that stand for a `;`, `->` or the like."""

    name: str
    arity: int
    clauses: Sequence[Clause]
    in_library: bool
    costs_depth: bool = False
    predicate: Predicate | None = None  # its own, if it is not a stand-in or a copy

    @cached_property
    def is_table(self) -> bool:
        """Say whether the clauses are better looked up in an index than compiled together."""
        if self.predicate is None or len(self.clauses) <= MOST_INLINE_ROWS:
            return False
        return len(self.clauses) > MOST_INLINE_CLAUSES or all(c.is_row for c in self.clauses)


@dataclass(frozen=True, eq=False)
class Site:
    """A goal as it is written, which is kept to report an error in it."""

    goal: Term
    position: Position | None
    builtin: Builtin | None = None

    @cached_property
    def variables(self) -> list[Var]:
        return variables(self.goal)


@dataclass(frozen=True, eq=False)
class Step:
    arguments: tuple[Term, ...]

    @cached_property
    def variables(self) -> list[Var]:
        return variables(("step", *self.arguments))


class Unify(Step):
    """`=`, done in place."""


class Differ(Step):
    """`\\=`, done in place."""


class Neck(Step):
    """Once the tests before it have passed, no later clause is tried."""


@dataclass(frozen=True, eq=False)
class Compute(Step):
    """A builtin with at most one solution, done in place."""

    site: Site
    builtin: Builtin


@dataclass(frozen=True, eq=False)
class Invoke(Step):
    """A call of compiled clauses. With `scoped`, a new Scope goes before the arguments."""

    procedure: Procedure
    scoped: bool = False


@dataclass(frozen=True, eq=False)
class CallTerm(Step):
    """`call`: the goal is the first argument, and the others are added to it."""

    site: Site


@dataclass(frozen=True, eq=False)
class Delegate(Step):
    """A call of the Machine's method of this name, with a place if there is a site."""

    method: str
    site: Site | None = None


@dataclass(frozen=True, eq=False)
class Negate(Step):
    """`~`. Its arguments are the variables that it waits for; with none, it runs at once."""

    inner: Invoke
    site: Site

    @cached_property
    def variables(self) -> list[Var]:
        return self.site.variables


@dataclass(frozen=True, eq=False)
class Rule:
    """A lowered clause."""

    head: tuple[Term, ...]
    steps: tuple[Step, ...]


IN_PLACE = (Unify, Differ, Compute)
