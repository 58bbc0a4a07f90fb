"""What direct code calls."""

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
__all__ += [
    "Backtrack",
    "boxed",
    "divide",
    "finite",
    "integer",
    "multiply",
    "not_integers",
    "unboxed",
]

REPEATS_BEFORE_MEASURING = 3
MAX_SMALL = 200  # parts of a term
_SHORT = range(16)  # the items of a list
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


class Comparer:
    """Compares terms with no Var, by Python's own `==` if one of them is known to be small.

    That is far quicker, but on large terms it could overflow a stack, or be deaf to Ctrl-C.
    A compound or a short list of constants is quick to recognise. Any other term is measured once
    it has come several times in a row, as in a search of a list. The latest that was found to be
    small is in the register `small`, so that code need not call here for it again.
    """

    def __init__(self, registers: dict[str, Any]) -> None:
        self._registers = registers
        self._left: Term = None
        self._right: Term = None
        self._repeats = 0

    def equal(self, left: Term, right: Term) -> Any:
        if type(left) is tuple:
            for part in left:
                if type(part) not in ATOMIC:
                    break
            else:
                self._registers["small"] = left
                return left == right
        elif type(left) is list and _is_short_and_flat(left):
            self._registers["small"] = left
            return left == right
        if right is self._registers["small"]:
            return left == right
        if left is not self._left and right is not self._right:
            self._left, self._right, self._repeats = left, right, 0
        elif self._repeats < REPEATS_BEFORE_MEASURING:
            self._repeats += 1
            again = left if left is self._left else right
            if self._repeats == REPEATS_BEFORE_MEASURING and _is_small(again):
                self._registers["small"] = again
        return same(left, right)


def _is_short_and_flat(items: Term) -> bool:
    for _ in _SHORT:
        item, items = items
        if type(item) not in ATOMIC:
            return False
        if type(items) is not list:
            return type(items) is str
    return False


def _is_small(term: Term) -> bool:
    parts = [term]
    for part in islice(parts, MAX_SMALL):
        if type(part) is list or type(part) is tuple:
            parts += part
    return len(parts) <= MAX_SMALL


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
