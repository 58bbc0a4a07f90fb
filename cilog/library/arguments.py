"""The signature of a builtin, and the readers that check and convert each kind of argument."""

import re
import sys
from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from cilog.engine.arithmetic import FUNCTIONS, Number, to_term
from cilog.errors import GoalError, LimitError, UnboundError
from cilog.syntax.printer import format_term
from cilog.terms.model import NIL, Float, Key, Term, Text, Var, make_list, split_list

MAX_TERM_LENGTH = 60  # in a message
MAX_ITEMS = 10_000_000
SURROGATES = range(0xD800, 0xE000)  # halves of characters, which cannot be written out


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

    @property
    def is_input(self) -> bool:
        return self.kind is not None if self.mode is Mode.EITHER else self.mode is not Mode.OUT

    @property
    def is_output(self) -> bool:
        return self.mode in (Mode.OUT, Mode.EITHER)

    def refuse(
        self, term: Term, wanted: str, repair: str | None = None, **expected: Term
    ) -> GoalError:
        """Return the error for a dereferenced term that is not what this argument must be."""
        return refusal(term, f"{self.predicate} needs {wanted} as {self.name}", repair, **expected)


def shown(term: Term) -> str:
    """Return a term as an error message names it."""
    return format_term(term, limit=MAX_TERM_LENGTH)


def refusal(
    term: Term, need: str, repair: str | None = None, *, of_type: Term = None, domain: Term = None
) -> GoalError:
    """Return the error for a dereferenced term that fails a need, as "f/1 needs a list".

    To `catch/3` it is a type error if `of_type` is given, and otherwise a domain error.
    """
    if type(term) is Var:
        return UnboundError(term, need, repair)
    formal = ("type_error", of_type) if of_type else ("domain_error", domain or "argument")
    return GoalError(f"{need}, but got {shown(term)}", repair, formal=(*formal, term))


def too_few(need: str) -> GoalError:
    """Return the error for a goal that has too few of its arguments to go on."""
    return GoalError(need, formal="instantiation_error")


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


def check_length(length: int, predicate: str) -> None:
    """Refuse to build a list or term that would fill the memory."""
    if length > MAX_ITEMS:
        raise LimitError(f"{predicate} would make over {MAX_ITEMS:,} items, which is the limit")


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
    raise parameter.refuse(term, "an integer", evaluate_first(term), of_type="integer")


def read_count(parameter: Parameter, term: Term) -> int:
    if type(term) is int and term >= 0:
        return term
    expected = {"domain": "not_less_than_zero"} if type(term) is int else {"of_type": "integer"}
    raise parameter.refuse(term, "an integer of 0 or more", evaluate_first(term), **expected)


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
    raise parameter.refuse(term, "a number", evaluate_first(term), of_type="number")


def read_atom(parameter: Parameter, term: Term) -> str:
    if type(term) is str:
        return term
    raise parameter.refuse(term, "an atom", of_type="atom")


def text_of(term: Term, predicate: str, role: str, of_type: str = "atomic") -> str:
    """Return the characters of an atom, a string or a number."""
    if type(term) is str:
        return term
    if type(term) is Text:
        return term.value
    if type(term) is int or type(term) is Float:
        return format_term(term)
    need = f"{predicate} needs an atom, a string or a number as {role}"
    raise refusal(term, need, of_type=of_type)


def character_of(term: Term, predicate: str) -> str:
    """Return the character that a one-letter atom or string, or a code, stands for."""
    if type(term) is str and len(term) == 1:
        return term
    if type(term) is Text and len(term.value) == 1:
        return term.value
    if type(term) is int and 0 <= term <= sys.maxunicode and term not in SURROGATES:
        return chr(term)
    need = f"{predicate} needs a single character, or the code of one"
    raise refusal(term, need, of_type="character_code" if type(term) is int else "character")


def spelled(letters: Term, predicate: str, role: str) -> str:
    """Return the text of a string, or of a list of characters or of codes."""
    if type(letters) is Text:
        return letters.value
    items = items_of(letters, predicate, role)
    return "".join([character_of(item, predicate) for item in items])


def any_text(term: Term, predicate: str, role: str) -> str:
    """Return the text of an atom, a string, a number, or a list of characters or of codes."""
    if type(term) is list or is_nil(term):
        return spelled(term, predicate, role)
    return text_of(term, predicate, role, "text")


def items_of(term: Term, predicate: str, role: str) -> list[Term]:
    """Return the dereferenced items of a list, which must be known to its end."""
    items, end = split_list(term)
    if is_nil(end):
        return items
    if items and type(end) is Var:
        raise refusal(end, f"{predicate} needs a list that is known to its end as {role}")
    repair = "After the | of a list comes another list, as in [a|[b]]." if items else None
    if type(end) is list:
        repair = "This list has no end, as it is its own tail."
    raise refusal(term, f"{predicate} needs a list as {role}", repair, of_type="list")


def read_compound(parameter: Parameter, term: Term) -> Term:
    if type(term) is tuple or type(term) is list:
        return term
    raise parameter.refuse(term, "a compound term such as f(a, b)", of_type="compound")


def read_bound(parameter: Parameter, term: Term) -> Term:
    if type(term) is Var:
        raise parameter.refuse(term, "a value")
    return term


Function: TypeAlias = Callable[..., Any]
Reader: TypeAlias = Callable[[Parameter, Term], Any]  # checks an argument, and gives its value

KINDS: dict[str, Reader | None] = {
    "term": None,
    "bound": read_bound,
    "int": read_integer,
    "count": read_count,
    "limit": read_limit,
    "number": read_number,
    "atom": read_atom,
    "text": lambda parameter, term: text_of(term, parameter.predicate, parameter.name),
    "anytext": lambda parameter, term: any_text(term, parameter.predicate, parameter.name),
    "character": lambda parameter, term: character_of(term, parameter.predicate),
    "compound": read_compound,
    "list": lambda parameter, term: items_of(term, parameter.predicate, parameter.name),
}
# The types that a kind's reader would return as they are, so that it need not be called.
PLAIN: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("term", "bound"), (tuple, str, int, list)),
    **dict.fromkeys(("int", "limit", "number"), (int,)),
    **dict.fromkeys(("atom", "text"), (str,)),
}
# A result of any other kind is a term already.
WRITERS: dict[str | None, Function] = {"number": to_term, "list": make_list, "string": Text}
