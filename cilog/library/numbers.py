"""Arithmetic, comparison of numbers, and counting."""

from collections.abc import Iterable, Sequence
from itertools import count

from cilog.engine.arithmetic import Number, evaluate
from cilog.engine.protocol import Context
from cilog.library.declare import builtin
from cilog.library.kinds import check_length
from cilog.terms.model import Term


@builtin("-Value:number is @Expression")
def value_is(context: Context, expression: Term) -> Number:
    """Value is the number that Expression works out to. Its variables must have values by now.

    cilog: ask X is 9/2 & Y is 9//2 & Z is 2**100.
    Answer: 4.5 is 9/2 & 4 is 9//2 & 1267650600228229401496703205376 is 2**100.
    """
    return evaluate(expression, context)


@builtin("@Left < @Right")
def less(context: Context, left: Term, right: Term) -> bool:
    """The value of Left is less than the value of Right.

    cilog: ask 1+1 < 3.
    Answer: 1+1<3.
    """
    return evaluate(left, context) < evaluate(right, context)


@builtin("@Left > @Right")
def greater(context: Context, left: Term, right: Term) -> bool:
    """The value of Left is greater than the value of Right.

    cilog: ask pi > 3.
    Answer: pi>3.
    """
    return evaluate(left, context) > evaluate(right, context)


@builtin("@Left =< @Right")
def at_most(context: Context, left: Term, right: Term) -> bool:
    """The value of Left is at most the value of Right. It is never written `<=`.

    cilog: ask 2*2 =< 4.
    Answer: 2*2=<4.
    """
    return evaluate(left, context) <= evaluate(right, context)


@builtin("@Left >= @Right")
def at_least(context: Context, left: Term, right: Term) -> bool:
    """The value of Left is at least the value of Right.

    cilog: ask 3 >= 2+2.
    No.
    """
    return evaluate(left, context) >= evaluate(right, context)


@builtin("@Left =:= @Right")
def equal(context: Context, left: Term, right: Term) -> bool:
    """Left and Right have the same value.

    cilog: ask 2+2 =:= 4.0.
    Answer: 2+2=:=4.0.
    """
    return evaluate(left, context) == evaluate(right, context)


@builtin("@Left =\\= @Right")
def unequal(context: Context, left: Term, right: Term) -> bool:
    r"""Left and Right have different values.

    cilog: ask 2+2 =\= 5.
    Answer: 2+2=\=5.
    """
    return evaluate(left, context) != evaluate(right, context)


@builtin("between(+Low:int, +High:limit, ?N:int)", many=True)
def between(low: int, high: Number, n: int | None) -> Iterable[int]:
    """N is an integer from Low to High. High can be `inf`.

    cilog: ask between(1, 2, N).
    Answer: between(1, 2, 1).
    Answer: between(1, 2, 2).
    """
    if n is not None:
        return [n] if low <= n <= high else []
    return range(low, high + 1) if isinstance(high, int) else count(low)


@builtin("numlist(+Low:int, +High:int, -List:list)")
def numlist(low: int, high: int) -> Sequence[int] | None:
    """List is the integers from Low to High. It fails if High is less than Low.

    cilog: ask numlist(1, 4, L).
    Answer: numlist(1, 4, [1, 2, 3, 4]).
    """
    check_length(high - low + 1, "numlist/3")
    return range(low, high + 1) if low <= high else None
