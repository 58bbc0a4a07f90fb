"""Makes a predicate of a user's Python function."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from cilog.engine.builtin import PROTECTED, Builtin
from cilog.engine.run import Context
from cilog.errors import GoalError, ProgramError, UnboundError
from cilog.session.messages import format_key
from cilog.syntax import parser
from cilog.terms.convert import from_python, to_python
from cilog.terms.model import Key, Term, arguments_of, has_functor, is_callable, key_of
from cilog.terms.walk import copy, is_ground, variables, variant_key

EXAMPLE = 'as in @kb.predicate("square(+N, -Square)")'


class Modes:
    """Which of a predicate's arguments its function is given, and which it returns."""

    def __init__(self, key: Key, inputs: tuple[int, ...], outputs: tuple[int, ...]) -> None:
        self.key = key
        self.inputs = inputs
        self.outputs = outputs


def read_modes(signature: str) -> Modes:
    """Return what a signature such as `square(+N, -Square)` says."""
    if not isinstance(signature, str):
        raise TypeError(f"predicate needs a signature, {EXAMPLE}")
    try:
        term = parser.read_term(signature, "<signature>").term
    except ProgramError as error:
        raise ValueError(f"{signature!r} is not a signature, {EXAMPLE}") from error
    arguments = arguments_of(term) if is_callable(term) else ()
    inputs, outputs = (
        tuple(position for position, mode in enumerate(arguments) if has_functor(mode, mark, 1))
        for mark in "+-"
    )
    if not is_callable(term) or len(inputs) + len(outputs) != len(arguments):
        raise ValueError(f"mark each argument with + if given or - if returned, {EXAMPLE}")
    if key_of(term) in PROTECTED:
        raise ValueError(f"{format_key(key_of(term))} is built-in. It cannot be redefined")
    return Modes(key_of(term), inputs, outputs)


def builtin_from(function: Callable[..., Any], modes: Modes) -> Builtin:
    """Return the predicate that calls a function. A generator gives a solution for each yield."""
    _check_parameters(function, modes)

    def run(context: Context, *arguments: Term) -> Any:
        start = partial(solutions, _values(arguments, modes))
        results = context.call_once((modes.key, variant_key(("call", *arguments))), start)
        fresh = (copy(("solution", *solution))[1:] for solution in results)
        return fresh if many else next(fresh, None)

    def solutions(values: list[Any]) -> Iterator[tuple[Term, ...]]:
        with _as_goal_error(modes):
            results = function(*values)
            if not many:
                results = [results] if (results is not None if modes.outputs else results) else []
            for result in results:
                yield _solution(result, modes)

    many = inspect.isgeneratorfunction(function)
    return Builtin(modes.key, run, modes.inputs, modes.outputs, many)


def _check_parameters(function: Callable[..., Any], modes: Modes) -> None:
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError("a predicate cannot be an async function")
    try:
        inspect.signature(function).bind(*modes.inputs)
    except ValueError:
        pass  # some functions written in C do not say what they take
    except TypeError:
        raise TypeError(
            f"the function for {format_key(modes.key)} must take one parameter for each "
            f"argument marked +, which makes {len(modes.inputs)}"
        ) from None


def _values(arguments: tuple[Term, ...], modes: Modes) -> list[Any]:
    for argument in arguments:
        if not is_ground(argument):
            needed = f"{format_key(modes.key)} needs a value for each argument marked +"
            raise UnboundError(variables(argument)[0], needed)
    return [to_python(argument) for argument in arguments]


def _solution(result: Any, modes: Modes) -> tuple[Term, ...]:
    count = len(modes.outputs)
    if count <= 1:
        return (from_python(result),) if count else ()
    if not isinstance(result, tuple | list) or len(result) != count:
        raise TypeError(f"it must give a tuple of {count} values, one for each argument marked -")
    shared: dict[str, Any] = {}
    return tuple(from_python(value, shared) for value in result)


@contextmanager
def _as_goal_error(modes: Modes) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        raise GoalError(
            f"the Python function for {format_key(modes.key)} raised {cause}"
        ) from error
