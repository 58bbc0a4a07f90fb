"""What direct code calls."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from math import isfinite
from typing import Any, NamedTuple, NoReturn

from cilog.engine.arithmetic import FUNCTIONS, Number
from cilog.engine.slices import cells
from cilog.errors import GoalError
from cilog.terms.model import ATOMIC, NIL, Float, Term, Var, deref
from cilog.terms.walk import copy

__all__ = ["BAILS", "Bail", "bail", "collect", "driven", "has_several", "same", "sole", "value"]
__all__ += ["Backtrack", "boxed", "divide", "equal", "finite", "integer", "multiply", "unboxed"]
__all__ += ["not_integers"]

# In a browser, the host's stack overflows before Python would raise RecursionError.
CAN_RECURSE = sys.platform != "emscripten"
MAX_BOUND_VARIABLES = 100_000  # in terms that are compared; with more, they may be cyclic
MAX_SUSPENDED = 100_000  # generators, each of which is larger than a choicepoint


class Bail(Exception):
    """Direct code has met something that only general code deals with."""


class Backtrack(Bail):
    """Another answer is wanted of a call that optimistic code proved just once."""


# What has a call redone. General code then meets any error itself, and reports it.
BAILS = (Bail, GoalError, ArithmeticError, RecursionError, TypeError, ValueError)


class Caution(NamedTuple):
    """The speculations that some code does without."""

    is_exhaustive: bool = False  # it can give more answers than the first
    takes_floats: bool = False


SPECULATIONS = (Backtrack, TypeError)  # what each of them raises when it turns out wrong


class NoContext:
    """What a builtin is given as its context, so that it can have no effect."""

    def __getattr__(self, name: str) -> NoReturn:
        raise Bail


def bail() -> NoReturn:
    raise Bail


def value(variable: Var) -> Term:
    """Return what a variable is bound to."""
    term = variable.ref
    while type(term) is Var:
        term = term.ref
    if term is None:
        raise Bail
    return term


def same(left: Term, right: Term) -> bool:
    """Say whether two terms are the same. Bail out if that rests on an unbound variable."""
    pending: Any = None  # a linked list of the pairs still to compare
    allowance = MAX_BOUND_VARIABLES
    while True:
        while type(left) is list and type(right) is list and left is not right:
            (first, left), (second, right) = left, right
            if first is not second:
                if type(first) not in ATOMIC or type(second) not in ATOMIC:
                    pending = (left, right, pending)
                    left, right = first, second
                elif first != second:
                    return False
        if left is right:
            pass
        elif type(left) is Var or type(right) is Var:
            left, right, allowance = deref(left), deref(right), allowance - 1
            if not allowance or (left is not right and Var in (type(left), type(right))):
                raise Bail
            continue
        elif type(left) is not type(right):
            return False
        elif type(left) is tuple:
            if len(left) != len(right):
                return False
            for first, second in zip(left, right):  # noqa: B905 (`strict` is slow)
                if first is not second:
                    if type(first) not in ATOMIC or type(second) not in ATOMIC:
                        pending = (first, second, pending)
                    elif first != second:
                        return False
        elif left != right:
            return False
        if pending is None:
            return True
        left, right, pending = pending


def equal(left: Term, right: Term) -> bool:
    """The same, for terms with no Var. Python's own test is far quicker, if they are not deep."""
    try:
        return left == right if CAN_RECURSE else same(left, right)
    except RecursionError:
        return same(left, right)


def not_integers() -> NoReturn:
    raise TypeError


def integer(term: Term) -> int:
    return term if type(term) is int else not_integers()


def unboxed(term: Term) -> Number:
    if type(term) is Var:
        term = value(term)
    if type(term) is Float:
        return term.value
    return term if type(term) is int else bail()


def finite(number: Number) -> Number:
    """Bail out at a float that general code may report as an overflow, or as undefined."""
    return number if type(number) is int or isfinite(number) else bail()


def boxed(number: Number) -> Term:
    return number if type(number) is int else Float(number) if isfinite(number) else bail()


multiply, divide = FUNCTIONS["*", 2].compute, FUNCTIONS["/", 2].compute


def sole(solutions: Iterable[Any]) -> Any:
    """Return the solution of a builtin that was expected to have one at most, or None."""
    found = solutions if type(solutions) is list else list(islice(solutions, 2))
    if len(found) > 1:
        raise Bail
    return found[0] if found else None


def has_several(solutions: Any) -> bool:
    """Say whether a builtin may have more than one solution."""
    return type(solutions) not in (list, tuple) or len(solutions) > 1


def driven(first: Iterator[Any]) -> Iterator[Any]:
    """Yield the answers of a generator that hands over its last calls as `[generator, more]`."""
    stack = [first]
    while stack:
        for answer in stack[-1]:
            if type(answer) is tuple:
                yield answer if len(stack) == 1 else (*answer[:-1], True)
                continue
            if not answer[1]:
                stack.pop()
            elif len(stack) > MAX_SUSPENDED:
                raise Bail
            stack.append(answer[0])
            break
        else:
            stack.pop()


def collect(answers: Iterable[tuple[Term, bool]], most: int, is_lasting: bool) -> Term:
    """Return the list of a generator's outputs. They are copied if it may reuse their cells."""
    root: Term = [None, NIL]
    last = root
    for item, _ in answers:
        last[1] = last = [item if is_lasting or type(item) in ATOMIC else copy(cells(item)), NIL]
        if (most := most - 1) < 0:
            raise Bail
    return root[1]
