"""What can happen to a constrained variable: it is narrowed, chosen, or left with no value."""

from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

from cilog.terms.model import Term, Var

Operand: TypeAlias = Any  # an integer or a variable, which may be bound


class Wipeout(Exception):
    """The constraints cannot all hold. Any argument is an operand that has no value left."""

    @property
    def variable(self) -> Var | None:
        return representative(self.args[0]) if self.args and type(self.args[0]) is Var else None


def representative(variable: Var) -> Var:
    """Follow bindings to the variable that holds the domain, though it may have a value by now."""
    while type(variable.ref) is Var:
        variable = variable.ref
    return variable


NOT_AN_INTEGER = (
    "A variable with a finite-domain constraint met a term that is not an integer. That fails "
    "here, and is a type error in SWI-Prolog. Number the values, as in red = 1 and green = 2."
)


class Change(IntEnum):
    """What can happen to a variable. Each is also a case of those before it."""

    DOMAIN = 0
    BOUNDS = 1
    VALUE = 2  # it is bound, to an integer or to another constrained variable


class Choice(NamedTuple):
    """A branch of labelling, or a binding that unification made."""

    variable: Var
    relation: str
    value: Term
    verb: str = "choose"  # as a picture introduces it

    @property
    def goal(self) -> Term:
        return (self.relation, self.variable, self.value)
