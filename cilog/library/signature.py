"""Signatures such as `between(+Low:int, +High:int, ?N)`: a name, and what each argument is for."""

import re
from enum import Enum
from typing import NamedTuple

from cilog.errors import GoalError, UnboundError
from cilog.syntax.printer import format_term
from cilog.terms.model import Key, Term, Var

LONGEST_TERM_SHOWN = 60


class Mode(Enum):
    IN = "+"  # must have a value
    OUT = "-"  # a result
    EITHER = "?"
    INSPECTED = "@"  # any term, which is looked at and never bound
    GOAL = ":"


class Parameter(NamedTuple):
    """One argument of a predicate."""

    predicate: str
    mode: Mode
    name: str
    kind: str | None

    def refuse(self, term: Term, wanted: str, repair: str | None = None) -> GoalError:
        """Return the error for a dereferenced term that is not what this argument must be."""
        return refusal(term, f"{self.predicate} needs {wanted} as {self.name}", repair)


def shown(term: Term) -> str:
    """Return a term as an error message names it."""
    return format_term(term, limit=LONGEST_TERM_SHOWN)


def refusal(term: Term, need: str, repair: str | None = None) -> GoalError:
    """Return the error for a dereferenced term that fails a need, as "f/1 needs a list"."""
    if type(term) is Var:
        return UnboundError(term, need, repair)
    return GoalError(f"{need}, but got {shown(term)}", repair)


class Signature(NamedTuple):
    """A predicate's name and parameters, and its `text` as users see it, without the kinds."""

    key: Key
    parameters: tuple[Parameter, ...]
    text: str


_PARAMETER = re.compile(r"([-+?@:])([A-Z]\w*)(?::(\w+))?")


def read_signature(text: str) -> Signature:
    """Read `name`, `name(+A, -B)`, `+A operator -B` or `operator +A`."""
    found = _PARAMETER.findall(text)
    name = _PARAMETER.sub("", text).partition("(")[0].strip()
    if not name or " " in name or ("(" in text and text.count(",") + 1 != len(found)):
        raise ValueError(f"not a signature: {text}")
    predicate = f"{name}/{len(found)}"
    parameters = [
        Parameter(predicate, Mode(mode), word, kind or None) for mode, word, kind in found
    ]
    return Signature((name, len(found)), tuple(parameters), _PARAMETER.sub(r"\1\2", text))
