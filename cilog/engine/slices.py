"""Lists as slices of arrays, which is what a predicate shaped like `append/3` returns.

A slice that ends where its array does is extended in place, as in Go. So a queue that is appended
to costs constant time for each item, where cells would all be copied. A slice lives only in a local
of direct code, or in a call that the depth bound has sampled. It becomes cells, at most once,
before it goes inside a term or to other code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from cilog.terms.model import NIL, Term, make_list

MIN_ITEMS = 6  # a shorter list is quicker as cells
MAX_UNCHARGED = 32  # items, too few to be worth the call that counts them
MAX_OPENED = 3  # items in a row, after which the list is taken to be on its way through a loop


class Slice:
    """The list of `items[start:end]` and then `tail`. It is never empty."""

    __slots__ = ("cells", "end", "first", "items", "opened", "start", "tail")
    items: list[Term]  # shared with other slices, so it only grows
    start: int
    end: int
    tail: Term
    opened: int  # how many items have been taken from the front since it was appended to
    first: Any  # its first item and the rest, once that has been wanted
    cells: Term  # likewise


def joined(front: Term, back: Term, most: float, charge: Callable[[int], None]) -> Term:
    """Return two lists as one; None unless the first is plainly a list of under `most` items.

    Items that it has to go through are charged as work, by which an endless search is noticed.
    """
    if type(front) is Slice:
        items, start, free = front.items, front.start, front.end
        if free < len(items) or 2 * start > free:
            items, start, free = items[start:free], 0, 0
        elif front.cells:
            free = start
        front = front.tail
    elif front == NIL:
        return back if most > 0 else None
    else:
        items, start, free = [], 0, 0
    while type(front) is list:
        item, front = front
        items.append(item)
    end = len(items)
    if front != NIL or end - start >= most:
        return None
    if end - start < MIN_ITEMS:
        while end > start:
            end -= 1
            back = [items[end], back]
        return back
    if end - free > MAX_UNCHARGED:
        charge(end - free)
    made = Slice()  # an `__init__` would add a quarter to the cost
    made.items, made.start, made.end = items, start, end
    made.tail, made.opened = back, 0
    made.first = made.cells = None
    return made


def opened(whole: Slice) -> Any:
    """Return the first item of a slice and the rest, which may be a slice too."""
    if whole.first is None:
        if whole.opened == MAX_OPENED or whole.start + 1 == whole.end:
            return cells(whole)
        rest = Slice()
        rest.items, rest.start, rest.end = whole.items, whole.start + 1, whole.end
        rest.tail, rest.opened = whole.tail, whole.opened + 1
        rest.first = rest.cells = None
        whole.first = [whole.items[whole.start], rest]
    return whole.first


def cells(value: Any) -> Term:
    """Return a value as a term."""
    if type(value) is not Slice:
        return value
    if value.cells is None:
        value.cells = make_list(value.items[value.start : value.end], value.tail)
    return value.cells


def shortened(value: Any, most: int) -> Term:
    """Return a value as a term, of which only the first `most` parts need be right."""
    if type(value) is not Slice:
        return value
    return make_list(value.items[value.start : min(value.end, value.start + most)], value.tail)


def as_read(value: Any) -> Any:
    """Return the first cell of a slice, if one has been made."""
    return (value.cells or value.first or value) if type(value) is Slice else value


def with_cells(function: Callable[..., Any], outputs: int, is_generator: bool) -> Any:
    """Return a function that gives terms, in place of one whose outputs may be slices."""

    def each(*arguments: Any) -> Iterator[Any]:
        return (tuple(map(cells, answer)) for answer in function(*arguments))

    def first(*arguments: Any) -> Any:
        answer = function(*arguments)
        return cells(answer) if outputs == 1 else answer and tuple(map(cells, answer))

    return each if is_generator else first
