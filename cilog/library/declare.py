"""The `@builtin` decorator, which turns a Python function into a documented predicate.

The signature says what the function is given and what it returns (kinds are in `kinds.py`):

    +Low:int      given, checked and converted; with no kind, any term but an unbound variable
    @Term, :Goal  given as it is, dereferenced
    -Sum:number   returned, and converted if it has a kind; a plain `?N` is the same
    ?N:int        given, as None if it is unbound, and returned as a term
    ?Term:term    given as it is, and returned

A function with nothing to return gives a bool. Otherwise it gives its one result, or a tuple of
several, or None to fail. A generator yields such a value for each solution; with `many=True` a
plain function returns an iterable of them, and a list of one leaves no choice behind. If the first
parameter is named `context`, it receives the running query. The docstring is the help text, and
its example is run as a test.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import call
from typing import Any, TypeAlias

from cilog.engine.protocol import Builtin, Context
from cilog.library.kinds import KINDS
from cilog.library.signature import Mode, Parameter, Signature, read_signature
from cilog.terms.model import Term, Var, deref

Function: TypeAlias = Callable[..., Any]


@dataclass(frozen=True)
class DeclaredBuiltin:
    """A function and its signature. The library takes its topic from the module that holds it."""

    signature: Signature
    function: Function
    many: bool
    private: bool  # only library clauses can call it

    @property
    def text(self) -> str:
        """The help text, with its example."""
        return inspect.getdoc(self.function) or ""

    @cached_property
    def builtin(self) -> Builtin:
        """The predicate in the form that engines run."""
        parameters = self.signature.parameters
        inputs = tuple(i for i, parameter in enumerate(parameters) if _is_input(parameter))
        outputs = tuple(i for i, parameter in enumerate(parameters) if _is_output(parameter))
        pack = _packer([parameters[i] for i in outputs])
        finish = _each(pack) if self.many else pack
        run = _runner(self.function, [_reader(parameters[i]) for i in inputs], finish)
        return Builtin(
            self.signature.key, run, inputs, outputs, self.many, _takes_context(self.function)
        )


def builtin(
    signature: str, *, many: bool = False, private: bool = False
) -> Callable[[Function], DeclaredBuiltin]:
    """Declare the decorated function as the predicate with this signature."""

    def declare(function: Function) -> DeclaredBuiltin:
        several = many or inspect.isgeneratorfunction(function)
        return DeclaredBuiltin(read_signature(signature), function, several, private)

    return declare


def _is_input(parameter: Parameter) -> bool:
    if parameter.mode is Mode.EITHER:
        return parameter.kind is not None
    return parameter.mode is not Mode.OUT


def _is_output(parameter: Parameter) -> bool:
    return parameter.mode in (Mode.OUT, Mode.EITHER)


def _reader(parameter: Parameter) -> Function:
    """Return the function from an argument to the value that the builtin is given."""
    read = KINDS[parameter.kind or ("bound" if parameter.mode is Mode.IN else "term")].read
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
    writers = [KINDS[p.kind].write if p.kind and p.mode is Mode.OUT else None for p in outputs]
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


def _runner(function: Function, readers: list[Function], finish: Function) -> Function:
    """Join the steps of a call. One and two inputs are spelled out, as they are the hot cases."""
    wants_context = _takes_context(function)
    if len(readers) == 1:
        (read,) = readers
        if wants_context:
            return lambda context, a: finish(function(context, read(a)))
        return lambda context, a: finish(function(read(a)))
    if len(readers) == 2:
        first, second = readers
        if wants_context:
            return lambda context, a, b: finish(function(context, first(a), second(b)))
        return lambda context, a, b: finish(function(first(a), second(b)))

    def run(context: Context, *arguments: Term) -> Any:
        values = map(call, readers, arguments)
        return finish(function(context, *values) if wants_context else function(*values))

    return run
