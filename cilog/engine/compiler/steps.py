"""The intermediate form: procedures whose clause bodies are straight sequences of steps."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from cilog.engine.builtin import Builtin
from cilog.engine.goals import Goal
from cilog.engine.predicate import Predicate
from cilog.errors import Position
from cilog.terms.clause import Language
from cilog.terms.model import Key, Term, Var
from cilog.terms.walk import variables


class Definition(NamedTuple):
    """A clause that is yet to be lowered."""

    head: tuple[Term, ...]
    body: tuple[Goal | Step, ...]
    position: Position | None = None  # None for the library, whose lines would teach nothing
    barrier: Var | None = None  # is set when the clause begins, for a Commit to cut back to
    cut_to: Var | None = None  # the barrier of the written clause that a `!` here belongs to
    is_subsearch: bool = False  # it begins with a condition, or with the goal of a findall
    is_cilog: bool = False  # one of the user's CILog clauses, which keeps the occurs check
    is_quoted: bool = False  # it stands for a clause as a term, whose variables keep their names


class Procedure:
    """Clauses to compile together: a predicate's, or those of an auxiliary predicate."""

    def __init__(
        self, name: str, arity: int, definitions: Sequence[Definition], key: Key | None = None
    ) -> None:
        self.name = name
        self.arity = arity
        self.definitions = definitions
        self.key = key  # of the user's predicate that it stands for, if a call costs depth


class Site:
    """A goal as it is written, which is kept to report an error in it."""

    def __init__(
        self,
        goal: Term,
        position: Position | None,
        meaning: Any = None,
        language: Language | None = None,
    ) -> None:
        self.language = language  # None in the library
        self.goal = goal
        self.position = position
        self.meaning = meaning  # its builtin, predicate or handler
        self.variables = variables(goal)
        self.targets: dict[Any, Any] = {}  # the versions that a `call` here has led to, by functor


class Step:
    """One thing that a body does."""

    def __init__(self, *arguments: Term) -> None:
        self.arguments = arguments

    @cached_property
    def variables(self) -> list[Var]:
        return variables(("step", *self.arguments))


class Unify(Step):
    """`=`, inline."""


class Differ(Step):
    """`\\=`, inline."""

    def __init__(self, left: Term, right: Term, waits: bool = True) -> None:
        super().__init__(left, right)
        self.waits = waits


class Compute(Step):
    """A builtin with at most one solution, inline."""

    def __init__(self, arguments: Sequence[Term], site: Site) -> None:
        super().__init__(*arguments)
        self.site = site
        self.builtin: Builtin = site.meaning


class Commit(Step):
    """Cuts back to the barrier that is its argument."""

    def __init__(self, barrier: Term, ends_subsearch: bool = False) -> None:
        super().__init__(barrier)
        self.ends_subsearch = ends_subsearch


class Fetch(Step):
    """Reads some variables from the environment that is its argument."""

    def __init__(self, environment: Var, slots: dict[Var, int]) -> None:
        super().__init__(environment)
        self.slots = slots


class Invoke(Step):
    """A call of compiled clauses. `opening` is Python for one more argument, which goes first."""

    def __init__(
        self, arguments: Sequence[Term], callee: Predicate | Procedure, opening: str | None = None
    ) -> None:
        super().__init__(*arguments)
        self.callee = callee
        self.opening = opening


class CallTerm(Step):
    """`call`: the goal is the first argument, and the others are added to it."""

    def __init__(self, arguments: Sequence[Term], site: Site) -> None:
        super().__init__(*arguments)
        self.site = site


class Delegate(Step):
    """A call of the Machine's method of this name, with a location if there is a site."""

    def __init__(self, arguments: Sequence[Term], method: str, site: Site | None = None) -> None:
        super().__init__(*arguments)
        self.method = method
        self.site = site


class Negate(Step):
    """`~`. Its arguments are the variables that it waits for; with none, it runs at once."""

    def __init__(self, arguments: Sequence[Term], inner: Invoke, site: Site) -> None:
        super().__init__(*arguments)
        self.inner = inner
        self.site = site
        self.variables = site.variables


class Rule:
    """A lowered clause."""

    def __init__(
        self,
        head: tuple[Term, ...],
        steps: tuple[Step, ...],
        barrier: Var | None = None,
        is_subsearch: bool = False,
        is_cilog: bool = False,
        is_quoted: bool = False,
    ) -> None:
        self.head = head
        self.steps = steps
        self.barrier = barrier
        self.is_subsearch = is_subsearch
        self.is_cilog = is_cilog
        self.is_quoted = is_quoted

    @cached_property
    def live(self) -> list[tuple[Var, ...]]:
        """For each position in the body, the variables that the steps from there on need."""
        live: list[tuple[Var, ...]] = [()]
        for step in reversed(self.steps):
            fetched = step.slots if isinstance(step, Fetch) else ()
            later = (variable for variable in live[-1] if variable not in fetched)
            live.append(tuple(dict.fromkeys([*step.variables, *later])))
        return live[::-1]
