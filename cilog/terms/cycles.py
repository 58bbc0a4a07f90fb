"""Lets a walk end on a cyclic term, which `X = f(X)` makes when the occurs check is off.

To remember every structure would slow all walks for the sake of a rare one. So a walk counts down
some fuel, and remembers only the structure at which that runs out. An endless walk must sooner or
later run out at a structure that it remembers.
"""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

from cilog.errors import GoalError
from cilog.terms.model import Term, deref

MANY_CONNECTIVES = 10_000
FUEL = 160
SPREAD = 97  # refills vary by this much, so that they do not keep in step with a cycle


def is_cyclic(term: Term) -> bool:
    """Say whether a term contains itself."""
    return any(cycle_entries(term))


def cycle_entries(term: Term) -> Iterator[Term]:
    """Yield each structure of a term that is found inside itself, one for every cycle at least."""
    is_open: dict[int, bool] = {}
    pending: list[Any] = [term]
    while pending:
        part = deref(pending.pop())
        if part is None:  # all the parts of the structure beneath it have been seen
            is_open[pending.pop()] = False
        elif type(part) is tuple or type(part) is list:
            if id(part) not in is_open:
                is_open[id(part)] = True
                pending += (id(part), None, *part)
            elif is_open[id(part)]:
                yield part


def steps_over(goal: Term) -> Iterator[None]:
    """Yield for each step of a loop over a goal's connectives, which must not go on for ever."""
    yield from repeat(None, MANY_CONNECTIVES)
    if is_cyclic(goal):
        formal = ("representation_error", "acyclic_term")
        raise GoalError("this goal contains itself, so it has no end", formal=formal)
    yield from repeat(None)


def refill(whole: Term, part: Term, met: set[int]) -> int:
    """Return more fuel for a walk over one term: none if it is cyclic, and -1 if it is not."""
    if type(part) is not tuple and type(part) is not list:
        return 1
    if id(part) in met:
        return 0 if is_cyclic(whole) else -1
    met.add(id(part))
    return FUEL + len(met) % SPREAD


def refill_pair(left: Term, right: Term, met: set[Any]) -> int:
    """Return more fuel for a walk over two terms, or -1 if it has been inside this pair before.

    Such a pair can be skipped. After the first of them, every pair is remembered.
    """
    if type(left) is not tuple and type(left) is not list:
        return 0
    if (pair := (id(left), id(right))) in met:
        met.add(None)
        return -1
    met.add(pair)
    return 0 if None in met else FUEL + len(met) % SPREAD
