"""Arithmetic, comparison of numbers, counting, and random choices."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count

from cilog.engine.arithmetic import Number, evaluate
from cilog.engine.run import Context
from cilog.library.arguments import check_length, refusal, too_few
from cilog.library.declare import Tests, builtin, declare_tests
from cilog.terms.model import Term, deref, has_functor

arithmetic = partial(builtin, topic="Arithmetic")


@arithmetic("-Value:number is @Expression")
def value_is(context: Context, expression: Term) -> Number:
    """Value is the number that Expression works out to. Its variables must have values by now.

    cilog: ask X is 9/2 & Y is 9//2 & Z is 2**100.
    Answer: 4.5 is 9/2 & 4 is 9//2 & 1267650600228229401496703205376 is 2**100.
    """
    return evaluate(expression, context)


def _comparing(holds: Callable[[Number, Number], bool]) -> Callable[[Context, Term, Term], bool]:
    return lambda context, left, right: holds(evaluate(left, context), evaluate(right, context))


COMPARISONS: Tests = {
    "@Left < @Right": (
        _comparing(operator.lt),
        "The value of Left is less than the value of Right.",
        ("1+1 < 3.", "Answer: 1+1<3."),
    ),
    "@Left > @Right": (
        _comparing(operator.gt),
        "The value of Left is greater than the value of Right.",
        ("pi > 3.", "Answer: pi>3."),
    ),
    "@Left =< @Right": (
        _comparing(operator.le),
        "The value of Left is at most the value of Right. It is never written `<=`.",
        ("2*2 =< 4.", "Answer: 2*2=<4."),
    ),
    "@Left >= @Right": (
        _comparing(operator.ge),
        "The value of Left is at least the value of Right.",
        ("3 >= 2+2.", "No."),
    ),
    "@Left =:= @Right": (
        _comparing(operator.eq),
        "Left and Right have the same value.",
        ("2+2 =:= 4.0.", "Answer: 2+2=:=4.0."),
    ),
    r"@Left =\= @Right": (
        _comparing(operator.ne),
        "Left and Right have different values.",
        (r"2+2 =\= 5.", r"Answer: 2+2=\=5."),
    ),
}
comparisons = declare_tests(COMPARISONS, "Arithmetic")


@arithmetic("between(+Low:int, +High:limit, ?N:int)", many=True)
def between(low: int, high: Number, n: int | None) -> Iterable[int]:
    """N is an integer from Low to High. High can be `inf`.

    cilog: ask between(1, 2, N).
    Answer: between(1, 2, 1).
    Answer: between(1, 2, 2).
    """
    if n is not None:
        return [n] if low <= n <= high else []
    return range(low, high + 1) if isinstance(high, int) else count(low)


@arithmetic("numlist(+Low:int, +High:int, -List:list)")
def numlist(low: int, high: int) -> Sequence[int] | None:
    """List is the integers from Low to High. It fails if High is less than Low.

    cilog: ask numlist(1, 4, L).
    Answer: numlist(1, 4, [1, 2, 3, 4]).
    """
    check_length(high - low + 1, "numlist/3")
    return range(low, high + 1) if low <= high else None


@arithmetic("succ(?N:count, ?Next:count)")
def succ(n: int | None, following: int | None) -> tuple[int, int] | None:
    """Next is N+1, and N is an integer of 0 or more. Either can be found from the other.

    cilog: ask succ(N, 4).
    Answer: succ(3, 4).
    """
    if n is not None:
        return n, n + 1
    if following is None:
        raise too_few("succ/2 needs at least one of its arguments")
    return (following - 1, following) if following else None


@arithmetic("plus(?X:int, ?Y:int, ?Sum:int)")
def plus(x: int | None, y: int | None, total: int | None) -> tuple[int, int, int]:
    """Sum is X+Y, for integers. Any one can be found from the other two.

    cilog: ask plus(2, Y, 5).
    Answer: plus(2, 3, 5).
    """
    if x is not None and y is not None:
        return x, y, x + y
    if total is not None and x is not None:
        return x, total - x, total
    if total is not None and y is not None:
        return total - y, y, total
    raise too_few("plus/3 needs at least two of its arguments")


@arithmetic("abs(+X:number, -Size:number)")
def size_of(number: Number) -> Number:
    """Size is X without its sign.

    cilog: ask abs(-2, Size).
    Answer: abs(-2, 2).
    """
    return abs(number)


@arithmetic("divmod(+Dividend:int, +Divisor:int, -Quotient, -Remainder)")
def divide(dividend: int, divisor: int) -> tuple[Number, Number]:
    """Quotient is `Dividend div Divisor`, and Remainder is `Dividend mod Divisor`.

    cilog: ask divmod(-7, 2, Q, R).
    Answer: divmod(-7, 2, -4, 1).
    """
    return evaluate(("div", dividend, divisor)), dividend % divisor


# These draw on the query's own generator, so a seed makes them repeatable.
random_choice = partial(builtin, topic="Random choices")


@random_choice("random(-X:number)")
def random_float(context: Context) -> float:
    """X is a random float from 0 up to 1. The same `seed` always gives the same choices.

    cilog: ask forall(random(X), X < 1).
    Answer: forall(random(X), X<1).
    """
    return context.random.random()


@random_choice("random_between(+Low:int, +High:int, -N)")
def random_between(context: Context, low: int, high: int) -> int | None:
    """N is one random integer from Low to High. It fails if High is less than Low.

    cilog: ask random_between(1, 6, Die).
    Answer: random_between(1, 6, 4).
    """
    return context.random.randint(low, high) if low <= high else None


@random_choice("random_member(-Item, +List:list)")
def random_member(context: Context, items: list[Term]) -> Term | None:
    """Item is one random item of List. It fails for the empty list.

    cilog: ask random_member(Side, [heads, tails]).
    Answer: random_member(tails, [heads, tails]).
    """
    return context.random.choice(items) if items else None


@random_choice("random_permutation(+List:list, -Shuffled:list)")
def random_permutation(context: Context, items: list[Term]) -> list[Term]:
    """Shuffled has the items of List in one random order.

    cilog: ask random_permutation([a, b, c], L).
    Answer: random_permutation([a, b, c], [a, c, b]).
    """
    context.random.shuffle(items)
    return items


@random_choice("set_random(+Option)")
def set_random(context: Context, option: Term) -> bool:
    """`seed(N)` fixes the choices in the rest of this query. The command `seed` does so for all.

    cilog: ask set_random(seed(7)) & random_between(1, 6, Die).
    Answer: set_random(seed(7)) & random_between(1, 6, 3).
    """
    if not has_functor(option, "seed", 1):
        raise refusal(option, "set_random/1 needs seed(N)", domain="random_option")
    if type(seed := deref(option[1])) is int:
        context.random.seed(seed)
    return True
