"""Random choices. They come from the query's own source, so a seed makes them repeatable."""

from cilog.engine.protocol import Context
from cilog.library.declare import builtin
from cilog.terms.model import Term


@builtin("random(-X:number)")
def random_float(context: Context) -> float:
    """X is a random float from 0 up to 1. The same `seed` always gives the same choices.

    cilog: ask forall(random(X), X < 1).
    Answer: forall(random(X), X<1).
    """
    return context.random.random()


@builtin("random_between(+Low:int, +High:int, -N)")
def random_between(context: Context, low: int, high: int) -> int | None:
    """N is one random integer from Low to High. It fails if High is less than Low.

    cilog: ask random_between(1, 6, Die).
    Answer: random_between(1, 6, 4).
    """
    return context.random.randint(low, high) if low <= high else None


@builtin("random_member(-Item, +List:list)")
def random_member(context: Context, items: list[Term]) -> Term | None:
    """Item is one random item of List. It fails for the empty list.

    cilog: ask random_member(Side, [heads, tails]).
    Answer: random_member(tails, [heads, tails]).
    """
    return context.random.choice(items) if items else None


@builtin("random_permutation(+List:list, -Shuffled:list)")
def random_permutation(context: Context, items: list[Term]) -> list[Term]:
    """Shuffled has the items of List in one random order.

    cilog: ask random_permutation([a, b, c], L).
    Answer: random_permutation([a, b, c], [a, c, b]).
    """
    context.random.shuffle(items)
    return items
