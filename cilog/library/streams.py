"""The streams that a program can name: the user's three, and output that is being captured."""

from collections.abc import Callable
from typing import NamedTuple

from cilog.engine.run import Context
from cilog.engine.streams import Capture
from cilog.errors import GoalError
from cilog.library.arguments import refusal
from cilog.library.declare import also, builtin
from cilog.library.unsupported import unsupported
from cilog.terms.model import NIL, Term, Text, Var, deref, has_functor, make_list
from cilog.terms.walk import identical

INPUTS = ("user_input", "current_input", "user")
OUTPUTS = ("user_output", "current_output", "user_error", "user")
NO_FILES = "A program has no files. The streams are user_input, user_output and user_error."


class Output(NamedTuple):
    """Somewhere to write, and the column that it is at."""

    write: Callable[[str], None]
    column: int


def output_of(context: Context, stream: Term, predicate: str) -> Output:
    """Return what a dereferenced term names as a stream for output."""
    capture: Capture | None = context.bindings.state.get(Capture)
    if type(stream) is str and stream in OUTPUTS:
        if stream == "user_error":
            return Output(context.write_error, 0)
        if stream == "current_output" and capture:
            return Output(context.write, capture.column)
        return Output(context.write_to_user, context.column)
    while capture:
        if identical(stream, ("$stream", capture.depth)):
            return Output(capture.write, capture.column)
        capture = capture.outer
    raise _no_stream(stream, "output", predicate)


def check_input(stream: Term, predicate: str) -> None:
    """Refuse a dereferenced term that does not name the stream for input."""
    if type(stream) is not str or stream not in INPUTS:
        raise _no_stream(stream, "input", predicate)


def _no_stream(stream: Term, direction: str, predicate: str) -> GoalError:
    need = f"{predicate} needs a stream for {direction}"
    if type(stream) is Var:
        return refusal(stream, need)
    error = refusal(stream, need, NO_FILES, domain="stream_or_alias")
    if type(stream) is str and stream in (*INPUTS, *OUTPUTS):
        error.formal = ("permission_error", direction, "stream", stream)
    elif type(stream) is str or has_functor(stream, "$stream", 1):
        error.formal = ("existence_error", "stream", stream)
    return error


def is_sink(term: Term) -> bool:
    """Say whether a term asks for output as text, as `atom(A)` does."""
    if type(term) is not tuple:
        return False
    return len(term) <= {"atom": 2, "string": 2, "codes": 3, "chars": 3}.get(term[0], 0)


def filled(sink: Term, text: str) -> Term:
    """Return the instance of a sink that holds a text."""
    name, _, *tail = sink
    if name in ("atom", "string"):
        return (name, text if name == "atom" else Text(text))
    items = text if name == "chars" else list(map(ord, text))
    return (name, make_list(items, tail[0] if tail else NIL), *tail)


def send(context: Context, target: Term, produce: Callable[[Output], None], predicate: str) -> Term:
    """Have output produced for a stream or a sink, and return the term that stands for it."""
    if is_sink(target):
        capture = Capture(None)
        produce(Output(capture.write, 0))
        return filled(target, "".join(capture.parts))
    _check_target(target, predicate)
    produce(output_of(context, target, predicate))
    return target


def _check_target(target: Term, predicate: str) -> None:
    if type(target) is tuple and not is_sink(target) and target[0] != "$stream":
        need = f"{predicate} needs a stream, or atom(A), string(S), codes(L) or chars(L)"
        raise refusal(target, need, of_type="output")


@builtin("begin_capture(@Sink)", private=True)
def begin_capture(context: Context, sink: Term) -> bool:
    """Keeps what is written from now on, until `end_capture` or backtracking."""
    send(context, sink, lambda output: None, "with_output_to/2")
    state = context.bindings.state
    context.bindings.assign(state, Capture, Capture(state.get(Capture)))
    return True


@builtin("end_capture(?Sink:term)", private=True)
def end_capture(context: Context, sink: Term) -> Term:
    """Sink is given what was written since `begin_capture`."""
    state = context.bindings.state
    capture: Capture = state[Capture]
    context.bindings.assign(state, Capture, capture.outer)
    text = "".join(capture.parts)
    return send(context, sink, lambda output: output.write(text), "with_output_to/2")


@builtin("current_output(?Stream:term)")
def current_output(context: Context, stream: Term) -> Term:
    """Stream is where output goes, or where input comes from.

    cilog: ask current_output(Out) & current_input(In).
    Answer: current_output(user_output) & current_input(user_input).
    """
    _check_stream(stream, "current_output/1")
    capture = context.bindings.state.get(Capture)
    return ("$stream", capture.depth) if capture else "user_output"


def _current_input(stream: Term) -> Term:
    _check_stream(stream, "current_input/1")
    return "user_input"


def _check_stream(stream: Term, predicate: str) -> None:
    is_named = type(stream) is str and stream in (*INPUTS, *OUTPUTS)
    if not (is_named or type(stream) is Var or has_functor(deref(stream), "$stream", 1)):
        raise _no_stream(stream, "input or output", predicate)


current_input = also(current_output, "current_input(?Stream:term)", _current_input)


@builtin("set_input(@Stream)")
def set_input(stream: Term) -> bool:
    """Stream is the current input, or output, already. A program has no others to change to.

    cilog: ask set_input(user_input) & set_output(user_output).
    Answer: set_input(user_input) & set_output(user_output).
    """
    check_input(stream, "set_input/1")
    return True


def _set_output(context: Context, stream: Term) -> bool:
    output_of(context, stream, "set_output/1")
    if not identical(stream, current_output.function(context, "user_output")):
        raise GoalError(
            "set_output/1 cannot change where output goes",
            "Name the stream, as in format(user_error, ...), or use with_output_to/2.",
            ("permission_error", "output", "stream", stream),
        )
    return True


set_output = also(set_input, "set_output(@Stream)", _set_output)


@builtin("refused(+Name:atom, +Arity:int)", private=True)
def refused(name: str, arity: int) -> bool:
    """Raises the error for a predicate that would reach a file."""
    return bool(unsupported((name, arity)).run())
