"""Unification by rewriting a list of equations, as it is done by hand.

The engine's unification binds variables in place and keeps no equations, so it has no such steps
to show. Tests hold the two to the same results.
"""

from collections.abc import Iterator
from enum import Enum
from itertools import islice
from typing import NamedTuple, TypeAlias

from cilog.errors import LimitError
from cilog.terms.model import CONS, Term, Var
from cilog.terms.walk import identical, substitute, subterms, variables

MAX_SYMBOLS = 200_000  # in all the steps

Equation: TypeAlias = tuple[Term, Term]
Substitution: TypeAlias = tuple[tuple[Var, Term], ...]  # no variable of it occurs in a value


class Action(Enum):
    """What is done with an equation."""

    DELETE = "delete"
    DECOMPOSE = "decompose"
    BIND = "bind"
    CLASH = "clash"
    OCCURS = "occurs check"


class Rewrite(NamedTuple):
    """The first equation is taken, which leaves these equations and this substitution."""

    equation: Equation  # if a side is a variable, the left one is
    action: Action
    equations: tuple[Equation, ...]
    substitution: Substitution

    @property
    def is_failure(self) -> bool:
        return self.action in (Action.CLASH, Action.OCCURS)


class Unification(NamedTuple):
    left: Term
    right: Term
    steps: list[Rewrite]

    @property
    def unifier(self) -> Substitution | None:
        """The most general unifier, if there is one."""
        last = self.steps[-1]
        return None if last.is_failure else last.substitution


def unification(left: Term, right: Term) -> Unification:
    """Unify two terms, always with the occurs check, and bind no variable of theirs."""
    steps, room = [], MAX_SYMBOLS
    for step in _rewrites(left, right):
        steps.append(step)
        sides = (side for pair in step.equations + step.substitution for side in pair)
        room -= size_of(("step", *sides), room)
        if room < 0:
            raise LimitError(f"the working has over {MAX_SYMBOLS:,} symbols, which is the limit")
    return Unification(left, right, steps)


def size_of(term: Term, most: int) -> int:
    """Count a term's symbols, but stop once past `most`, as it may be vast or cyclic."""
    return sum(1 for _ in islice(subterms(term), most + 1))


def functor_of(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """Return the name and the arguments of a term that is not a variable."""
    if type(term) is list:
        return CONS, tuple(term)
    return (term[0], term[1:]) if type(term) is tuple else (term, ())


def _rewrites(left: Term, right: Term) -> Iterator[Rewrite]:
    equations: tuple[Equation, ...] = ((left, right),)
    substitution: Substitution = ()
    while equations:
        (left, right), equations = equations[0], equations[1:]
        if type(right) is Var and type(left) is not Var:
            left, right = right, left
        action = _action(left, right)
        if action is Action.DECOMPOSE:
            equations = (*zip(functor_of(left)[1], functor_of(right)[1], strict=True), *equations)
        elif action is Action.BIND:
            value = {left: right}
            equations = tuple((substitute(a, value), substitute(b, value)) for a, b in equations)
            substitution = (*((v, substitute(t, value)) for v, t in substitution), (left, right))
        yield (step := Rewrite((left, right), action, equations, substitution))
        if step.is_failure:
            return


def _action(left: Term, right: Term) -> Action:
    if identical(left, right):
        return Action.DELETE
    if type(left) is Var:
        return Action.OCCURS if left in variables(right) else Action.BIND
    (name, arguments), (other, others) = functor_of(left), functor_of(right)
    return Action.DECOMPOSE if name == other and len(arguments) == len(others) else Action.CLASH
