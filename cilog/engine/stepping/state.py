"""A point of the search: the goals left to prove, and how the others were proved."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from cilog.engine.stepping.timeline import Moment
from cilog.subjects.abduction.assumptions import NOTHING, Assumptions
from cilog.terms.clause import Clause
from cilog.terms.model import Term

# Linked lists `(first, rest)` ending in None, which branches share.
Agenda: TypeAlias = Any  # of Goals
History: TypeAlias = Any  # of Inferences, newest first


class Rule(Enum):
    """What justifies an inference."""

    QUERY = "query"
    CLAUSE = "clause"
    LIBRARY = "library"  # a clause of the library
    BUILTIN = "builtin"
    CONTROL = "control"  # `&`, `;`, `call` and the like: the goal holds if its parts do
    NEGATION = "negation"
    FINDALL = "findall"
    ASSUMED = "assumed"
    TOLD = "told"  # the user was asked
    DECIDED = "decided"  # the user let it succeed after an error or a cut-off


@dataclass(eq=False, slots=True)
class Goal:
    """One call in the proof tree."""

    term: Term
    parent: Inference
    index: int  # among its parent's subgoals
    depth: int  # what is left of the bound
    in_library: bool


@dataclass(eq=False, slots=True)
class Inference:
    """One way to prove a goal: by a rule, from subgoals."""

    goal: Goal | None  # None for the query
    rule: Rule
    moment: Moment  # when the goal was called
    clause: Clause | None = None
    subgoals: tuple[Goal, ...] = ()
    solutions: tuple[State, ...] = ()  # of a findall


class State(NamedTuple):
    """A node of the search tree. It is a solution when its agenda is empty."""

    agenda: Agenda
    moment: Moment
    history: History = None
    differences: tuple[Term, ...] = ()  # the `\\=` goals that wait
    negations: tuple[Goal, ...] = ()  # the `~` goals that wait
    steps: int = 0
    assumed: Assumptions = NOTHING
    more: Iterator[Any] | None = None  # further solutions of the first goal, a builtin
    repeated: bool = False  # the strategy has explored this state before


def ancestors(goal: Goal) -> Iterator[Goal]:
    """Yield a goal, the goal that it is meant to prove, and so on up to one of the query."""
    current: Goal | None = goal
    while current:
        yield current
        current = current.parent.goal
