"""The `@builtin` decorator, which turns a Python function into a documented predicate.

The signature says what the function is given and what it returns (see `arguments.KINDS`):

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
from collections.abc import Callable
from functools import cached_property
from operator import call
from typing import Any, TypeAlias

from cilog.engine.builtin import Builtin
from cilog.engine.run import Context
from cilog.library.arguments import (
    KINDS,
    PLAIN,
    WRITERS,
    Function,
    Mode,
    Parameter,
    Signature,
    read_signature,
)
from cilog.terms.clause import Language
from cilog.terms.model import Term, Var, deref


class DeclaredBuiltin:
    """A function and its signature."""

    def __init__(
        self,
        signature: Signature,
        function: Function,
        text: str,
        topic: str | None,
        many: bool = False,
        private: bool = False,
        language: Language | None = None,
    ) -> None:
        self.signature = signature
        self.function = function
        self.text = text  # the help, with its example
        self.topic = topic  # needed only in a module that serves several topics
        self.many = many
        self.private = private  # only library clauses can call it
        self.language = language  # if it is the variant for callers in one language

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
    shared = declared.text, declared.topic, declared.many, declared.private, declared.language
    return DeclaredBuiltin(read_signature(signature), function or declared.function, *shared)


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
