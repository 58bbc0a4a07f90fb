"""The kinds of argument that a signature can name, and how each passes between term and Python."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cilog.engine.arithmetic import FUNCTIONS, Number, to_term
from cilog.errors import LimitError
from cilog.library.signature import Parameter, refusal
from cilog.syntax.printer import format_term
from cilog.terms.model import NIL, Float, Term, Text, Var, make_list, split_list

MOST_ITEMS = 10_000_000


def check_length(length: int, predicate: str) -> None:
    """Refuse to build a list or term that would fill the memory."""
    if length > MOST_ITEMS:
        raise LimitError(f"{predicate} would make over {MOST_ITEMS:,} items, which is the limit")


def is_nil(term: Term) -> bool:
    """Say whether a dereferenced term is the empty list."""
    return type(term) is str and term == NIL


def is_arithmetic(term: Term) -> bool:
    """Say whether a dereferenced term is an expression such as `1+2`."""
    return type(term) is tuple and (term[0], len(term) - 1) in FUNCTIONS


def evaluate_first(term: Term) -> str | None:
    """Return the repair for an expression that stands where a number must, or else None."""
    if is_arithmetic(term):
        return "Only `is` and the comparisons do arithmetic. Compute this first, with `is`."
    return None


def read_integer(parameter: Parameter, term: Term) -> int:
    if type(term) is int:
        return term
    raise parameter.refuse(term, "an integer", evaluate_first(term))


def read_count(parameter: Parameter, term: Term) -> int:
    if type(term) is int and term >= 0:
        return term
    raise parameter.refuse(term, "an integer of 0 or more", evaluate_first(term))


def read_limit(parameter: Parameter, term: Term) -> Number:
    """Read an integer, or `inf` for no limit."""
    if type(term) is str and term in ("inf", "infinite"):
        return float("inf")
    if type(term) is Float and term.value == float("inf"):
        return term.value
    return read_integer(parameter, term)


def read_number(parameter: Parameter, term: Term) -> Number:
    if type(term) is Float:
        return term.value
    if type(term) is int:
        return term
    raise parameter.refuse(term, "a number", evaluate_first(term))


def read_atom(parameter: Parameter, term: Term) -> str:
    if type(term) is str:
        return term
    raise parameter.refuse(term, "an atom")


def text_of(term: Term, predicate: str, role: str) -> str:
    """Return the characters of an atom, a string or a number."""
    if type(term) is str:
        return term
    if type(term) is Text:
        return term.value
    if type(term) is int or type(term) is Float:
        return format_term(term)
    raise refusal(term, f"{predicate} needs an atom, a string or a number as {role}")


def items_of(term: Term, predicate: str, role: str) -> list[Term]:
    """Return the dereferenced items of a list, which must be known to its end."""
    items, end = split_list(term)
    if is_nil(end):
        return items
    if items and type(end) is Var:
        raise refusal(end, f"{predicate} needs a list that is known to its end as {role}")
    repair = "After the | of a list comes another list, as in [a|[b]]." if items else None
    raise refusal(term, f"{predicate} needs a list as {role}", repair)


def read_compound(parameter: Parameter, term: Term) -> Term:
    if type(term) is tuple or type(term) is list:
        return term
    raise parameter.refuse(term, "a compound term such as f(a, b)")


def read_bound(parameter: Parameter, term: Term) -> Term:
    if type(term) is Var:
        raise parameter.refuse(term, "a value")
    return term


class Kind(NamedTuple):
    """`read` checks a dereferenced argument and gives its value; `write` makes a result a term."""

    read: Callable[[Parameter, Term], Any] | None = None
    write: Callable[[Any], Term] | None = None


KINDS = {
    "term": Kind(),
    "bound": Kind(read_bound),
    "int": Kind(read_integer),
    "count": Kind(read_count),
    "limit": Kind(read_limit),
    "number": Kind(read_number, to_term),
    "atom": Kind(read_atom),
    "text": Kind(lambda parameter, term: text_of(term, parameter.predicate, parameter.name)),
    "compound": Kind(read_compound),
    "list": Kind(
        lambda parameter, term: items_of(term, parameter.predicate, parameter.name), make_list
    ),
}
