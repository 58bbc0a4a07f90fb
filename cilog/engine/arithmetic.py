"""The value of an arithmetic expression."""

import math
import operator
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from cilog.engine.run import Context
from cilog.errors import GoalError, LimitError, UnboundError
from cilog.syntax.printer import format_term
from cilog.terms.cycles import FUEL, refill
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


def _checked(number: int) -> int:
    """An estimate in bits lets through an integer that is only just too large."""
    if number.bit_length() >= MAX_BITS and abs(number) >= 10**MAX_DIGITS:
        _check_size(math.inf)
    return number


def multiply(left: Number, right: Number) -> Number:
    """Return a product, or refuse one that is too large before computing it."""
    if type(left) is int and type(right) is int and left and right:
        _check_size(left.bit_length() + right.bit_length() - 1)
        return _checked(left * right)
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
            return _checked(base**exponent)
    return math.pow(base, exponent)


def _shift_left(number: int, places: int) -> int:
    if places < 0:
        return number >> -places
    if number == 0:
        return 0
    _check_size(number.bit_length() + places)
    return _checked(number << places)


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


class _TooSmall(ValueError):
    """An integer argument, and the name of the domain that it is not in."""


def _at_least(least: int, number: int) -> int:
    if number < least:
        raise _TooSmall(number, "not_less_than_one" if least else "not_less_than_zero")
    return number


def _whole(number: Number) -> int:
    """Return a number as a rational, of which there are only the integers."""
    if number % 1:
        raise GoalError("there are no rational numbers here", "Use a float, as in 1/3.")
    return int(number)


def _clock(read: Callable[[], Number]) -> Callable[[Context], Number]:
    """Return a function that reads a clock, and gives the same times when a query is replayed."""
    return lambda context: next(context.call_once(read, lambda: iter([read()])))


cpu_time, wall_time = _clock(time.process_time), _clock(time.time)


def _float_if_equal(choose: Callable[..., Number]) -> Callable[[Number, Number], Number]:
    return lambda a, b: a if a == b and type(a) is float else choose(b, a)


class Function(NamedTuple):
    """Something that arithmetic can compute. One with an effect is first given the context."""

    name: str
    arity: int
    compute: Callable[..., Any]
    integers_only: bool = False
    has_effect: bool = False


_FROM_MATH = """
    sqrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
    lgamma erf erfc trunc ceil
"""
_POLES = {"log": (0,), "log2": (0,), "log10": (0,), "atanh": (-1, 1)}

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
        Function("msb", 1, lambda n: _at_least(1, n).bit_length() - 1, integers_only=True),
        Function("lsb", 1, lambda n: (_at_least(1, n) & -n).bit_length() - 1, integers_only=True),
        Function("popcount", 1, lambda n: _at_least(0, n).bit_count(), integers_only=True),
        Function("getbit", 2, lambda n, i: _at_least(0, n) >> i & 1, integers_only=True),
        Function("powm", 3, pow, integers_only=True),
        Function("numerator", 1, int, integers_only=True),
        Function("denominator", 1, lambda n: 1, integers_only=True),
        Function("rational", 1, _whole),
        Function("rationalize", 1, _whole),
        Function("eval", 1, operator.pos),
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
        Function("cot", 1, lambda x: 1 / math.tan(x)),
        Function("acot", 1, lambda x: math.atan(1 / x) if x else math.pi / 2),
        Function("acoth", 1, lambda x: math.atanh(1 / x)),
        Function("nexttoward", 2, math.nextafter),
        Function("pi", 0, lambda: math.pi),
        Function("e", 0, lambda: math.e),
        Function("inf", 0, lambda: math.inf),
        Function("nan", 0, lambda: math.nan),
        Function("max_tagged_integer", 0, lambda: 2**60 - 1),
        Function("min_tagged_integer", 0, lambda: -(2**60)),
        Function("max_integer", 0, lambda: 2**63 - 1),
        Function("min_integer", 0, lambda: -(2**63)),
        Function("epsilon", 0, lambda: math.ulp(1.0)),
        Function("random", 1, lambda c, n: c.random.randrange(_at_least(1, n)), True, True),
        Function("random_float", 0, lambda c: c.random.random(), has_effect=True),
        Function("cputime", 0, cpu_time, has_effect=True),
        Function("realtime", 0, lambda c: int(wall_time(c)), has_effect=True),
    )
}


def evaluate(term: Term, context: Context | None = None) -> Number:
    """Return the value of an expression. Only chance and the clocks need the context."""
    values: list[Any] = []
    pending, whole, fuel = [term], term, FUEL
    met: set[int] | None = None
    while pending:
        term = pending.pop()
        if type(term) is Var:
            term = deref(term)
            if not (fuel := fuel - 1) and not (fuel := refill(whole, term, met := met or set())):
                raise GoalError(
                    f"{_show(whole)} contains itself, so it has no value",
                    "`N = N+1` makes such a term. Use a new variable, as in `M is N+1`.",
                    formal=("type_error", "expression", whole),
                )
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
            formal=("type_error", "integer", next(Float(x) for x in arguments if type(x) is float)),
        )
    try:
        if not function.has_effect:
            value: Number = function.compute(*arguments)
        elif context:
            value = function.compute(context, *arguments)
        else:
            raise GoalError(f"{function.name} cannot be used here", "Compute it first, with `is`.")
        if type(value) is float and not math.isfinite(value):
            _check_infinity(value, arguments)
    except ZeroDivisionError:
        raise GoalError(
            f"division by zero in {_call(function, arguments)}",
            "Test the divisor first, with a goal such as `D =\\= 0`.",
            formal=(
                "evaluation_error",
                "undefined" if _is_zero_by_zero(arguments) else "zero_divisor",
            ),
        ) from None
    except OverflowError:
        raise GoalError(
            f"overflow in {_call(function, arguments)}: a float cannot go past about 1.8e308",
            formal=("evaluation_error", "float_overflow"),
        ) from None
    except ValueError as error:
        cause = "float_overflow" if arguments[0] in _POLES.get(function.name, ()) else "undefined"
        formal: Term = ("evaluation_error", cause)
        if isinstance(error, _TooSmall):
            formal = ("domain_error", error.args[1], error.args[0])
        raise GoalError(f"{_call(function, arguments)} is undefined", formal=formal) from None
    return value


def _is_zero_by_zero(arguments: list[Number]) -> bool:
    return not any(arguments) and float in map(type, arguments)


def _check_infinity(value: float, arguments: list[Number]) -> None:
    """Let `inf` pass through a calculation, but never arise from finite numbers."""
    if arguments and math.isnan(value):
        raise ValueError
    if arguments and math.inf not in map(abs, arguments):
        raise OverflowError


def _lone_item(term: Term) -> Number:
    """Return the value of `"a"` or `[7]`, as Prolog does; any other term is an error."""
    if type(term) is Text and len(term.value) == 1:
        return ord(term.value)
    if type(term) is list and identical(term[1], NIL):
        if type(item := deref(term[0])) is int:
            return item
        if type(item) is str and len(item) == 1:
            return ord(item)
        if type(item) is Var:
            raise _not_a_number(item)
        raise GoalError(f"{_show(term)} is not a number", formal=("type_error", "character", item))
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
            formal=("type_error", "evaluable", ("/", name, arity)),
        )
    if type(term) is str and term != NIL:
        return GoalError(
            f"{_show(term)} is not a number",
            _near_functions(term, is_constant=True)
            or "A variable starts with a capital letter. To compare terms that are not numbers, "
            "use = or \\=.",
            formal=("type_error", "evaluable", ("/", term, 0)),
        )
    wanted = "evaluable" if type(term) is str else NIL
    return GoalError(f"{_show(term)} is not a number", formal=("type_error", wanted, term))


_OTHER_SPELLINGS = {"pow": "**", "power": "**", "ln": "log", "int": "truncate"}


def _near_functions(name: str, is_constant: bool = False) -> str | None:
    from difflib import get_close_matches

    if name == "rdiv":
        return "There are no rational numbers here. Did you mean /?"
    names = [known for known, arity in FUNCTIONS if known == name or not (is_constant and arity)]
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
