"""The `@builtin` decorator, which turns a Python function into a documented predicate.

The signature says what the function is given and what it returns (the kinds are in KINDS):

    +Low:int      given, checked and converted; with no kind, any term but an unbound variable
    @Term, :Goal  given as it is, dereferenced
    -Sum:number   returned, and converted if it has a kind; a plain `?N` is the same
    ?N:int        given, as None if it is unbound, and returned as a term
    ?Term:term    given as it is, and returned

A function with nothing to return gives a bool. Otherwise it gives its one result, or a tuple of
several, or None to fail. A generator yields such a value for each solution; with `many=True` a
plain function returns an iterable of them, and a list of one leaves no choicepoint. If the first
parameter is named `context`, it receives the running query. The docstring is the help text, and
its example is run as a test. A family of one-line predicates is a table: see `Tests`.
"""

import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from operator import call
from typing import Any, NamedTuple, TypeAlias

from cilog.engine.arithmetic import FUNCTIONS, Number, to_term
from cilog.engine.builtin import Builtin
from cilog.engine.run import Context
from cilog.errors import GoalError, LimitError, UnboundError
from cilog.syntax.printer import format_term
from cilog.terms.clause import Language
from cilog.terms.model import NIL, Float, Key, Term, Text, Var, deref, make_list, split_list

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


@dataclass(frozen=True)
class DeclaredBuiltin:
    """A function and its signature."""

    signature: Signature
    function: Function
    text: str  # the help, with its example
    topic: str | None  # needed only in a module that serves several topics
    many: bool = False
    private: bool = False  # only library clauses can call it
    language: Language | None = None  # if it is the variant for callers in one language

    @cached_property
    def builtin(self) -> Builtin:
        """The predicate in the form that engines run."""
        parameters = self.signature.parameters
        inputs = tuple(i for i, parameter in enumerate(parameters) if parameter.is_input)
        outputs = tuple(i for i, parameter in enumerate(parameters) if parameter.is_output)
        pack = _packer([parameters[i] for i in outputs])
        finish = _each(pack) if self.many else pack
        run = _runner(self.function, [parameters[i] for i in inputs], finish)
        wants_context = _takes_context(self.function)
        return Builtin(self.signature.key, run, inputs, outputs, self.many, wants_context)


def builtin(
    signature: str,
    *,
    many: bool = False,
    private: bool = False,
    topic: str | None = None,
    language: Language | None = None,
) -> Callable[[Function], DeclaredBuiltin]:
    """Declare the decorated function as the predicate with this signature."""

    def declare(function: Function) -> DeclaredBuiltin:
        several = many or inspect.isgeneratorfunction(function)
        text = inspect.getdoc(function) or ""
        return DeclaredBuiltin(
            read_signature(signature), function, text, topic, several, private, language
        )

    return declare


def also(
    declared: DeclaredBuiltin, signature: str, function: Function | None = None
) -> DeclaredBuiltin:
    """Declare another predicate that shares a builtin's help, and by default its function."""
    return replace(
        declared, signature=read_signature(signature), function=function or declared.function
    )


# For each signature: a function that gives a bool, what it means, and a query with its reply.
Tests: TypeAlias = dict[str, tuple[Function, str, tuple[str, str]]]


def declare_tests(tests: Tests, topic: str | None = None) -> list[DeclaredBuiltin]:
    """Declare predicates that only succeed or fail."""
    return [
        DeclaredBuiltin(read_signature(form), test, f"{text}\n\ncilog: ask {goal}\n{reply}", topic)
        for form, (test, text, (goal, reply)) in tests.items()
    ]


def _reader(parameter: Parameter) -> Function:
    """Return the function from an argument to the value that the builtin is given."""
    read = KINDS[parameter.kind or ("bound" if parameter.mode is Mode.IN else "term")]
    if read is None:
        return deref
    optional = parameter.mode is Mode.EITHER

    def checked(term: Term) -> Any:
        if type(term) is Var:
            term = deref(term)
            if optional and type(term) is Var:
                return None
        return read(parameter, term)

    return checked


def _packer(outputs: list[Parameter]) -> Function:
    """Return the function from a result to a solution, or to None for a failure."""
    writers = [WRITERS.get(p.kind) if p.mode is Mode.OUT else None for p in outputs]
    if not writers:
        return lambda holds: () if holds else None
    if len(writers) == 1:
        if write := writers[0]:
            return lambda value: None if value is None else (write(value),)
        return lambda value: None if value is None else (value,)

    def pack(values: tuple[Any, ...] | None) -> tuple[Term, ...] | None:
        if values is None:
            return None
        return tuple(w(value) if w else value for w, value in zip(writers, values, strict=True))

    return pack if any(writers) else lambda values: values


def _each(pack: Function) -> Function:
    # A list stays a list, so that an engine can tell when it has reached the last solution.
    return lambda results: list(map(pack, results)) if type(results) is list else map(pack, results)


def _takes_context(function: Function) -> bool:
    code = function.__code__
    return code.co_varnames[: code.co_argcount][:1] == ("context",)


def _runner(function: Function, inputs: list[Parameter], finish: Function) -> Function:
    """Join the steps of a call. One and two inputs are spelled out, as they are the hot cases."""
    wants_context, readers = _takes_context(function), list(map(_reader, inputs))
    plain = [PLAIN.get(parameter.kind or "term", ()) for parameter in inputs]
    if len(inputs) == 1:
        (read,), (types,) = readers, plain

        def run_one(context: Context, a: Term) -> Any:
            a = a if type(a) in types else read(a)
            return finish(function(context, a) if wants_context else function(a))

        return run_one
    if len(inputs) == 2:
        (first, second), (first_types, second_types) = readers, plain

        def run_two(context: Context, a: Term, b: Term) -> Any:
            a = a if type(a) in first_types else first(a)
            b = b if type(b) in second_types else second(b)
            return finish(function(context, a, b) if wants_context else function(a, b))

        return run_two

    def run(context: Context, *arguments: Term) -> Any:
        values = map(call, readers, arguments)
        return finish(function(context, *values) if wants_context else function(*values))

    return run
