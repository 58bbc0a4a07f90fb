"""The value of an arithmetic expression."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from cilog.engine.run import Context
from cilog.errors import GoalError, LimitError, UnboundError
from cilog.syntax.printer import format_term
from cilog.terms.model import NIL, Float, Key, Term, Text, Var, deref
from cilog.terms.walk import identical

Number: TypeAlias = int | float

MAX_DIGITS = 1_000_000
MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))


def to_term(number: Number) -> Term:
    """Return the term for a Python number."""
    return Float(number) if type(number) is float else number


def _check_size(bits: float) -> None:
    if bits > MAX_BITS:
        raise LimitError(
            f"arithmetic would give an integer of over {MAX_DIGITS:,} digits, which is the limit"
        )


def multiply(left: Number, right: Number) -> Number:
    """Return a product, or refuse one that is too large before computing it."""
    if type(left) is int and type(right) is int and left and right:
        _check_size(left.bit_length() + right.bit_length() - 1)
    return left * right


def _power(base: Number, exponent: Number) -> Number:
    if (type(exponent) is int and exponent == 0) or (type(base) is int and base == 1):
        return 1
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    if type(base) is int and type(exponent) is int:
        if base == -1:
            return -1 if exponent % 2 else 1
        if exponent > 0:
            _check_size(min(exponent, MAX_BITS + 1) * math.log2(abs(base) or 1))
            return int(base**exponent)
    return math.pow(base, exponent)


def _shift_left(number: int, places: int) -> int:
    if places < 0:
        return number >> -places
    if number == 0:
        return 0
    _check_size(number.bit_length() + places)
    return number << places


def _divide(left: Number, right: Number) -> Number:
    if type(left) is int and type(right) is int and left % right == 0:
        return left // right
    return left / right


def _quotient(left: int, right: int) -> int:
    """Divide, rounding towards zero where Python would round down."""
    size = abs(left) // abs(right)
    return size if (left < 0) == (right < 0) else -size


def _least_common_multiple(left: int, right: int) -> Number:
    return abs(multiply(left // (math.gcd(left, right) or 1), right))


def _round(number: Number) -> int:
    """Round halves away from zero, where Python would round them to even."""
    whole = math.trunc(number)
    if abs(number - whole) < 0.5:
        return whole
    return whole + 1 if number > 0 else whole - 1


def _sign(number: Number) -> Number:
    return type(number)((number > 0) - (number < 0))


def _highest_bit(number: int) -> int:
    if number <= 0:
        raise ValueError
    return number.bit_length() - 1


def _float_if_equal(choose: Callable[..., Number]) -> Callable[[Number, Number], Number]:
    return lambda a, b: a if a == b and type(a) is float else choose(b, a)


class Function(NamedTuple):
    """Something that arithmetic can compute. A random one is first given the source of chance."""

    name: str
    arity: int
    compute: Callable[..., Any]
    integers_only: bool = False
    is_random: bool = False


_FROM_MATH = "sqrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"

FUNCTIONS: dict[Key, Function] = {
    (function.name, function.arity): function
    for function in (
        Function("+", 2, operator.add),
        Function("-", 2, operator.sub),
        Function("*", 2, multiply),
        Function("/", 2, _divide),
        Function("**", 2, _power),
        Function("^", 2, _power),
        Function("-", 1, operator.neg),
        Function("+", 1, operator.pos),
        Function("abs", 1, abs),
        Function("sign", 1, _sign),
        Function("min", 2, _float_if_equal(min)),
        Function("max", 2, _float_if_equal(max)),
        Function("//", 2, _quotient, integers_only=True),
        Function("rem", 2, lambda a, b: a - b * _quotient(a, b), integers_only=True),
        Function("div", 2, operator.floordiv, integers_only=True),
        Function("mod", 2, operator.mod, integers_only=True),
        Function("gcd", 2, math.gcd, integers_only=True),
        Function("lcm", 2, _least_common_multiple, integers_only=True),
        Function("succ", 1, lambda n: n + 1, integers_only=True),
        Function("<<", 2, _shift_left, integers_only=True),
        Function(">>", 2, lambda n, places: _shift_left(n, -places), integers_only=True),
        Function("/\\", 2, operator.and_, integers_only=True),
        Function("\\/", 2, operator.or_, integers_only=True),
        Function("xor", 2, operator.xor, integers_only=True),
        Function("\\", 1, operator.invert, integers_only=True),
        Function("msb", 1, _highest_bit, integers_only=True),
        Function("float", 1, float),
        Function("integer", 1, _round),
        Function("round", 1, _round),
        Function("truncate", 1, math.trunc),
        Function("floor", 1, math.floor),
        Function("ceiling", 1, math.ceil),
        Function("float_integer_part", 1, lambda x: x if type(x) is int else math.modf(x)[1]),
        Function("float_fractional_part", 1, lambda x: 0 if type(x) is int else math.modf(x)[0]),
        Function("copysign", 2, math.copysign),
        *(Function(name, 1, getattr(math, name)) for name in _FROM_MATH.split()),
        Function("log", 2, lambda base, x: math.log(x, base)),
        Function("atan", 2, math.atan2),
        Function("atan2", 2, math.atan2),
        Function("pi", 0, lambda: math.pi),
        Function("e", 0, lambda: math.e),
        Function("inf", 0, lambda: math.inf),
        Function("epsilon", 0, lambda: math.ulp(1.0)),
        Function("random", 1, lambda r, n: r.randrange(n), integers_only=True, is_random=True),
        Function("random_float", 0, lambda r: r.random(), is_random=True),
    )
}


def evaluate(term: Term, context: Context | None = None) -> Number:
    """Return the value of an expression. Only the random functions need the context."""
    values: list[Any] = []
    pending = [term]
    while pending:
        term = pending.pop()
        if type(term) is Var:
            term = deref(term)
        kind = type(term)
        if kind is int:
            values.append(term)
        elif kind is Float:
            values.append(term.value)
        elif kind is Function:
            first = len(values) - term.arity
            values[first:] = (_apply(term, values[first:], context),)
        elif kind is tuple and (function := FUNCTIONS.get((term[0], len(term) - 1))):
            # The function waits beneath its arguments, so it comes up once they are values.
            pending.append(function)
            pending += term[:0:-1]
        elif kind is str and (function := FUNCTIONS.get((term, 0))):
            pending.append(function)
        else:
            values.append(_lone_item(term))
    value: Number = values[0]
    return value


def _apply(function: Function, arguments: list[Number], context: Context | None) -> Number:
    if function.integers_only and float in map(type, arguments):
        raise GoalError(
            f"{function.name} works on integers only, so {_call(function, arguments)} has no value",
            "Make an integer first, with round(X), truncate(X), floor(X) or ceiling(X).",
        )
    try:
        if not function.is_random:
            value: Number = function.compute(*arguments)
        elif context:
            value = function.compute(context.random, *arguments)
        else:
            raise GoalError(f"{function.name} cannot be used here", "Compute it first, with `is`.")
        if type(value) is float and not math.isfinite(value):
            _check_infinity(value, arguments)
    except ZeroDivisionError:
        raise GoalError(
            f"division by zero in {_call(function, arguments)}",
            "Test the divisor first, as in `D =\\= 0 & X is N/D`.",
        ) from None
    except OverflowError:
        raise GoalError(
            f"overflow in {_call(function, arguments)}: a float cannot go past about 1.8e308"
        ) from None
    except ValueError:
        raise GoalError(f"{_call(function, arguments)} is undefined") from None
    return value


def _check_infinity(value: float, arguments: list[Number]) -> None:
    """Let `inf` pass through a calculation, but never arise from finite numbers."""
    if math.isnan(value):
        raise ValueError
    if arguments and math.inf not in map(abs, arguments):
        raise OverflowError


def _lone_item(term: Term) -> Number:
    """Return the value of `"a"` or `[7]`, as Prolog does; any other term is an error."""
    if type(term) is Text and len(term.value) == 1:
        return ord(term.value)
    if type(term) is list and identical(term[1], NIL) and type(item := deref(term[0])) is int:
        return item
    raise _not_a_number(term)


def _not_a_number(term: Term) -> GoalError:
    if type(term) is Var:
        return UnboundError(term, "arithmetic needs a number")
    if type(term) is tuple:
        name, arity = term[0], len(term) - 1
        return GoalError(
            f"{_show(name)}/{arity} is not an arithmetic function, so {_show(term)} has no value",
            _near_functions(name)
            or "A predicate returns no value. Give it an argument for its result, call it "
            "first, and use that variable here.",
        )
    if type(term) is str and term != NIL:
        return GoalError(
            f"{_show(term)} is not a number",
            _near_functions(term)
            or "A variable starts with a capital letter. To compare terms that are not numbers, "
            "use = or \\=.",
        )
    return GoalError(f"{_show(term)} is not a number")


_OTHER_SPELLINGS = {"pow": "**", "power": "**", "ln": "log", "int": "truncate", "rdiv": "/"}


def _near_functions(name: str) -> str | None:
    from difflib import get_close_matches

    names = list(dict.fromkeys(known for known, _ in FUNCTIONS))
    meant = _OTHER_SPELLINGS.get(name, name)
    near = get_close_matches(meant, names, n=1, cutoff=0.7)
    found = [
        f"{known}/{arity}" if arity and known.isidentifier() else known
        for known, arity in FUNCTIONS
        if known in near
    ]
    return f"Did you mean {' or '.join(dict.fromkeys(found))}?" if found else None


def _call(function: Function, arguments: list[Number]) -> str:
    return _show((function.name, *map(to_term, arguments)))


def _show(term: Term) -> str:
    return format_term(term, limit=60)
