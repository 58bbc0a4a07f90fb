"""The usual cases of the builtins that take apart, build and compare terms, for compiled code.

Each is given None for an argument that is blank. It returns the builtin's one solution, or
None to leave the call to the builtin itself, which deals with failures and errors.
"""

from collections.abc import Callable, Container
from typing import Any

from cilog.engine.builtin import Builtin
from cilog.terms.model import ATOMIC, CONS, NIL, Key, Term, Var, deref, make_list, split_list
from cilog.terms.order import compare

MAX_ARGUMENTS = 64


def _functor(term: Term, name: Term, arity: Term) -> Any:
    if type(term) is Var:
        term = deref(term)
    if type(term) is tuple:
        return term, term[0], len(term) - 1
    if type(term) is list:
        return term, CONS, 2
    if type(term) in ATOMIC:
        return term, term, 0
    is_wanted = (term is None or type(term) is Var) and type(name) is str and type(arity) is int
    if is_wanted and name not in (CONS, NIL) and 0 < arity <= MAX_ARGUMENTS:
        parts = [name]
        for _ in range(arity):  # `new_var` would double the cost
            parts.append(variable := Var())
            variable.ref = None
        return tuple(parts), name, arity
    return None


def _univ(term: Term, parts: Term) -> Any:
    if type(term) is Var:
        term = deref(term)
    if parts is None and (type(term) is tuple or type(term) is list):
        return term, make_list(term) if type(term) is tuple else [CONS, make_list(term)]
    items, rest = [], parts
    while type(rest) is list:
        item, rest = rest
        items.append(item)
    is_wanted = term is None and rest == NIL and 1 < len(items) <= MAX_ARGUMENTS
    if is_wanted and type(items[0]) is str and items[0] not in (CONS, NIL):
        return tuple(items), parts
    return None


def _arg(n: Term, term: Term) -> Any:
    return (n, term[n]) if type(n) is int and type(term) is tuple and 0 < n < len(term) else None


def _compare(order: Term, left: Term, right: Term) -> Any:
    if order is None and type(left) is type(right) and type(left) in ATOMIC:
        return ("<",) if left < right else (">",) if left > right else ("=",)
    return ("<=>"[compare(left, right) + 1],) if order is None else None


_SHORTCUTS: dict[Key, Callable[..., Any]] = {
    ("functor", 3): _functor,
    ("=..", 2): _univ,
    ("arg", 3): _arg,
    ("compare", 3): _compare,
}


def is_blank(builtin: Builtin, position: int, term: Term, new: Container[Var]) -> bool:
    """Say whether an argument is a new variable, or for `=..` a list of them."""
    items, tail = split_list(term) if (builtin.key, position) == (("=..", 2), 1) else ([], term)
    parts = items if items and type(tail) is str and tail == NIL else [*items, tail]
    return all(type(part) is Var and part in new for part in parts)


def shortcut(builtin: Builtin) -> Callable[..., Any] | None:
    return None if builtin.is_users else _SHORTCUTS.get(builtin.key)
