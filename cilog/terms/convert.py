"""Terms as Python values, and back."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from numbers import Integral, Real
from typing import Any, TypeAlias

from cilog.terms.model import (
    CONS,
    NIL,
    Float,
    Term,
    Text,
    Var,
    deref,
    make_compound,
    make_list,
    name_of,
    new_var,
    split_list,
)


class _Bracket(Enum):
    COMPOUND = "Compound("
    END = ")"
    LIST = "["
    END_OF_LIST = "]"


_OPENING = (_Bracket.COMPOUND, _Bracket.LIST)
_CLOSING = (_Bracket.END, _Bracket.END_OF_LIST)


@dataclass(frozen=True, init=False, eq=False)
class Compound:
    """A term such as `arc(a, b)`, which Python writes `Compound("arc", "a", "b")`."""

    name: str
    args: tuple[Any, ...]

    def __init__(self, name: str, /, *args: object) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a Compound's name is a str, not {type(name).__name__}")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "args", args)

    def __repr__(self) -> str:
        pieces: list[str] = []
        previous = None
        for part in self._parts():
            if pieces and not (previous in _OPENING or part in _CLOSING):
                pieces.append(", ")
            pieces.append(part.value if type(part) is _Bracket else repr(part))
            previous = part
        return "".join(pieces)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Compound):
            return NotImplemented
        return list(self._parts()) == list(other._parts())

    def __hash__(self) -> int:
        return hash(tuple(self._parts()))

    def _parts(self) -> Iterator[object]:
        """Yield the brackets and leaves from left to right, however deep the nesting."""
        waiting: list[object] = [self]
        while waiting:
            part = waiting.pop()
            if isinstance(part, Compound):
                waiting += (_Bracket.END, *reversed(part.args), part.name, _Bracket.COMPOUND)
            elif type(part) is list:
                waiting += (_Bracket.END_OF_LIST, *reversed(part), _Bracket.LIST)
            else:
                yield part


@dataclass(frozen=True)
class Variable:
    """A variable with no value. Within one answer, equal names mean the same variable."""

    name: str


# A node's children, and how to build its translation from theirs.
Split: TypeAlias = tuple[Sequence[Any], Callable[[list[Any]], Any]]


def to_python(term: Term, variables: dict[Var, Variable] | None = None) -> Any:
    """Return the Python value of a term. Calls that share `variables` name variables alike."""
    known = {} if variables is None else variables
    taken = {variable.name for variable in known.values()}

    def leaf(part: Term) -> Any:
        part = deref(part)
        if type(part) is Var:
            if part not in known:
                known[part] = Variable(_unused_name(part, taken))
            return known[part]
        if type(part) is Float:
            return part.value
        return [] if part == NIL else part

    return _translate(term, _split_term, leaf)


def from_python(value: object, variables: dict[str, Var] | None = None) -> Term:
    """Return the term for a Python value. Text becomes an atom, and is never parsed."""
    known = {} if variables is None else variables

    def leaf(part: object) -> Term:
        if isinstance(part, Variable):
            if part.name == "_":
                return new_var("_")
            return known.setdefault(part.name, new_var(part.name))
        return _constant(part)

    return _translate(value, _split_value, leaf)


def _translate(root: Any, split: Callable[[Any], Split | None], leaf: Callable[[Any], Any]) -> Any:
    """Rebuild a tree from its leaves up, on a stack of our own."""
    stack: list[Any] = []
    inside: set[int] = set()
    children, done = iter((root,)), []
    while True:
        for child in children:
            parts = split(child)
            if parts is None:
                done.append(leaf(child))
                continue
            if id(child) in inside:
                raise ValueError("a value that contains itself cannot be converted")
            inside.add(id(child))
            stack.append((child, parts[1], children, done))
            children, done = iter(parts[0]), []
            break
        else:
            if not stack:
                return done[0]
            node, build, children, siblings = stack.pop()
            inside.remove(id(node))
            siblings.append(build(done))
            done = siblings


def _split_term(term: Term) -> Split | None:
    term = deref(term)
    if type(term) is tuple:
        return term[1:], lambda arguments: Compound(term[0], *arguments)
    if type(term) is list:
        items, tail = split_list(term)
        if type(tail) is str and tail == NIL:
            return items, list
        return [*items, tail], _open_list
    return None


def _open_list(parts: list[Any]) -> Any:
    whole = parts.pop()
    for item in reversed(parts):
        whole = Compound(CONS, item, whole)
    return whole


def _split_value(value: object) -> Split | None:
    if isinstance(value, Compound):
        return value.args, lambda arguments: make_compound(str(value.name), arguments)
    if isinstance(value, list | tuple | range):
        return value, make_list
    return None


def _constant(value: object) -> Term:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return str.__str__(value)  # a plain str, even for a subclass
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        if math.isnan(value):
            raise ValueError("nan cannot be a term, as it does not equal itself")
        return Float(float(value))
    if isinstance(value, Text):
        return value
    raise TypeError(
        f"a {type(value).__name__} cannot be a term; "
        "use a str, int, float, bool, list, tuple, Compound, Text or Variable"
    )


def _unused_name(variable: Var, taken: set[str]) -> str:
    name, number = name_of(variable) or "_", len(taken)
    while name == "_" or name in taken:
        number += 1
        name = f"_{number}"
    taken.add(name)
    return name
