"""Lengths, positions and totals of lists."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import count

from cilog.engine.arithmetic import Number, evaluate
from cilog.library.arguments import check_length, is_nil, read_count, refusal
from cilog.library.declare import builtin
from cilog.terms.clause import Language
from cilog.terms.model import NIL, Term, Var, deref, make_list, new_var, split_list


def _extended(items: list[Term], length: int, tail: Term, predicate: str) -> Term:
    """Return a list that starts with these items, and has new variables up to a length."""
    check_length(length, predicate)
    return make_list(items + [new_var() for _ in range(length - len(items))], tail)


@builtin("length(?List:term, ?Length:int)", many=True)
def length(term: Term, wanted: int | None) -> Iterable[tuple[Term, int]]:
    """List has Length items. Given only Length, it makes a list of new variables.

    cilog: ask length([a, b], N) & length(L, N).
    Answer: length([a, b], 2) & length([_A, _B], 2).
    """
    return _lengths(term, wanted)


def _lengths(term: Term, wanted: int | Var | None) -> Iterable[tuple[Term, int]]:
    items, end = split_list(term)
    if is_nil(end):
        return [(term, len(items))]
    if type(end) is not Var:
        raise refusal(term, "length/2 needs a list as List", of_type="list")
    if wanted is end:
        return []  # no number is a list
    if not isinstance(wanted, int):
        return ((_extended(items, n, NIL, "length/2"), n) for n in count(len(items)))
    return [(_extended(items, wanted, NIL, "length/2"), wanted)] if wanted >= len(items) else []


@builtin("length(?List:term, ?Length:term)", many=True, language=Language.PROLOG)
def prolog_length(term: Term, wanted: Term) -> Iterable[tuple[Term, int]]:
    """A negative length is an error."""
    if type(wanted) is not Var:
        wanted = read_count(length.signature.parameters[1], wanted)
    return _lengths(term, wanted)


_Nth = tuple[int, Term, Term]  # an index, the list, and the item there


@builtin("nth0(?Index:int, ?List:term, ?Item)", many=True)
def nth0(index: int | None, term: Term) -> Iterable[_Nth]:
    """Item is at place Index of List, counting from 0.

    cilog: ask nth0(1, [a, b, c], X).
    Answer: nth0(1, [a, b, c], b).
    """
    return _every_nth(term, 0) if index is None else _nth(term, 0, index)


@builtin("nth1(?Index:int, ?List:term, ?Item)", many=True)
def nth1(index: int | None, term: Term) -> Iterable[_Nth]:
    """Item is at place Index of List, counting from 1.

    cilog: ask nth1(I, [a, b, a], a).
    Answer: nth1(1, [a, b, a], a).
    Answer: nth1(3, [a, b, a], a).
    """
    return _every_nth(term, 1) if index is None else _nth(term, 1, index)


def _nth(term: Term, first: int, index: int) -> list[_Nth]:
    """Return the one solution at an index, if there is one. A partial list grows to reach it."""
    if index < first:
        return []
    cell, steps = term, index - first
    while steps and type(cell) is list:
        cell, steps = cell[1], steps - 1
        if type(cell) is Var:
            cell = deref(cell)
    if type(cell) is list:
        return [(index, term, cell[0])]
    if type(cell) is not Var:
        return []
    item = new_var()
    longer = _extended(split_list(term)[0], index - first, [item, new_var()], f"nth{first}/3")
    return [(index, longer, item)]


def _every_nth(term: Term, first: int) -> Iterator[_Nth]:
    cell, index = term, first
    while type(cell) is list:
        yield index, term, cell[0]
        cell, index = deref(cell[1]), index + 1
    if type(cell) is Var:
        for beyond in count(index):
            yield from _nth(term, first, beyond)


def _combined(function: str, items: list[Term]) -> Number:
    """Return the value of the items joined by an arithmetic function."""
    return evaluate(reduce(lambda so_far, item: (function, so_far, item), items))


def _are_integers(items: list[Term]) -> bool:
    return set(map(type, items)) <= {int}


@builtin("sum_list(+Numbers:list, -Sum:number)")
def sum_list(items: list[Term]) -> Number:
    """Sum is the total of Numbers.

    cilog: ask sum_list([1, 2, 3.5], S).
    Answer: sum_list([1, 2, 3.5], 6.5).
    """
    return sum(items) if _are_integers(items) else _combined("+", items)


@builtin("min_list(+Numbers:list, -Least:number)")
def min_list(items: list[Term]) -> Number | None:
    """Least is the smallest of Numbers. It fails for the empty list.

    cilog: ask min_list([3, 1, 2], X).
    Answer: min_list([3, 1, 2], 1).
    """
    return min(items, default=None) if _are_integers(items) else _combined("min", items)


@builtin("max_list(+Numbers:list, -Greatest:number)")
def max_list(items: list[Term]) -> Number | None:
    """Greatest is the largest of Numbers. It fails for the empty list.

    cilog: ask max_list([3, 1, 2], X).
    Answer: max_list([3, 1, 2], 3).
    """
    return max(items, default=None) if _are_integers(items) else _combined("max", items)
