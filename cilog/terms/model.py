"""How terms are represented.

    atom        str                     compound    tuple (name, *arguments)
    integer     int, never bool         list cell   list [head, tail]
    float       Float                   variable    Var
    string      Text

Python's `==`, `hash` and `repr` recurse on tuples and lists, and fail on deep ones. For a
compound term, use `cilog.terms.walk`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

# Terms are told apart by `type(term) is`, the fastest test, which a union would not narrow well.
Term: TypeAlias = Any
Key: TypeAlias = tuple[str, int]  # a predicate's name and arity

NIL = "[]"
CONS = "[|]"
ATOMIC = frozenset((str, int))  # the types of atoms and integers, which `==` compares quickly


class Var:
    """A logic variable; `ref` is its value, or None.

    There is no `__init__`, as compiled code makes millions of these. Only `ref` is always set.
    """

    __slots__ = ("local", "name", "ref", "serial")
    ref: Term
    name: str  # as the user wrote it
    local: bool  # belongs to the `~` that it is written in
    serial: int  # its place in the order of terms


@dataclass(frozen=True, slots=True)
class Float:
    """A float, boxed because Python takes 1.0 to equal 1."""

    value: float


@dataclass(frozen=True, slots=True)
class Text:
    """A string in double quotes, which is not the atom of the same letters."""

    value: str


def new_var(name: str | None = None) -> Var:
    """Return an unbound variable."""
    variable = Var()
    variable.ref = None
    if name is not None:
        variable.name = name
    return variable


def name_of(variable: Var) -> str | None:
    """Return the name that the user gave a variable, if any."""
    return getattr(variable, "name", None)


def deref(term: Term) -> Term:
    """Follow bindings to a non-variable or an unbound variable."""
    while type(term) is Var:
        value = term.ref
        if value is None:
            break
        term = value
    return term


def make_list(items: Sequence[Term], tail: Term = NIL) -> Term:
    """Return the list term of these items."""
    for item in reversed(items):
        tail = [item, tail]
    return tail


def split_list(term: Term) -> tuple[list[Term], Term]:
    """Return a list's items and what it ends in: NIL if it is a proper list.

    A cyclic list ends in one of its own cells, which Brent's algorithm finds.
    """
    items: list[Term] = []
    landmark, reach = None, 0
    while True:
        while type(term) is list:
            item, term = term
            items.append(item)
        if type(term) is not Var or type(term := deref(term)) is not list or term is landmark:
            return list(map(deref, items)) if Var in map(type, items) else items, term
        if len(items) > reach:
            landmark, reach = term, 2 * len(items)


def make_compound(name: str, arguments: Iterable[Term]) -> Term:
    """Return name(arguments): an atom if there are none, a list cell for `'[|]'/2`."""
    term = (name, *arguments)
    if len(term) == 3 and name == CONS:
        return [term[1], term[2]]
    return term if len(term) > 1 else name


def is_callable(term: Term) -> bool:
    """Say whether a dereferenced term can be a goal."""
    return type(term) is tuple or (type(term) is str and term != NIL)


def key_of(goal: Term) -> Key:
    """Return the name and arity of a dereferenced atom or compound."""
    return (goal, 0) if type(goal) is str else (goal[0], len(goal) - 1)


def arguments_of(goal: Term) -> tuple[Term, ...]:
    """Return the arguments of a dereferenced atom or compound."""
    return () if type(goal) is str else goal[1:]


def has_functor(term: Term, name: str, arity: int) -> bool:
    """Say whether a dereferenced term is a compound with this name and arity."""
    return type(term) is tuple and term[0] == name and len(term) == arity + 1


def operands(term: Term, operator: str) -> list[Term]:
    """Flatten a chain of one binary operator: `a & b & c` gives a, b and c."""
    found, pending = [], [term]
    while pending:
        term = deref(pending.pop())
        if has_functor(term, operator, 2):
            pending += (term[2], term[1])
        else:
            found.append(term)
    return found


def conjunction(goals: Sequence[Term], operator: str = "&") -> Term:
    """Join goals with `&`, or Prolog's `,`; none give `true`."""
    joined = goals[-1] if goals else "true"
    for goal in reversed(goals[:-1]):
        joined = (operator, goal, joined)
    return joined
