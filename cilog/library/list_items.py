"""Builtins on the items of a list, and the checks that the list library's clauses make."""

from itertools import groupby

from cilog.library.arguments import is_nil, items_of, refusal
from cilog.library.declare import builtin
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import Term, Var, deref, split_list
from cilog.terms.order import sort_keys, sort_terms


def _named(indicator: Term) -> str:
    return f"{indicator[1]}/{indicator[2]}"


@builtin("list_items(@Predicate, @List)", private=True)
def list_items(indicator: Term, term: Term) -> bool:
    """It is an error, in the predicate's name, unless List is a list that is known to its end."""
    if not is_nil(split_list(term)[1]):
        items_of(term, _named(indicator), "its argument")
    return True


@builtin("partial_list(@Predicate, @List)", private=True)
def partial_list(indicator: Term, term: Term) -> bool:
    """It is an error, in the predicate's name, unless List can still become a list."""
    if type(end := split_list(term)[1]) is not Var and not is_nil(end):
        items_of(term, _named(indicator), "its argument")
    return True


@builtin("proper_length(@List, -Length)")
def proper_length(term: Term) -> int | None:
    """List has Length items. It fails unless List is known to its end.

    cilog: ask proper_length([a, b], N).
    Answer: proper_length([a, b], 2).
    """
    items, end = split_list(term)
    return len(items) if is_nil(end) else None


@builtin("flatten(@Nested, -Flat:list)")
def flatten(term: Term) -> list[Term]:
    """Flat has everything in Nested, at any depth, that is not itself a list.

    cilog: ask flatten([a, [b, []], c], L).
    Answer: flatten([a, [b, []], c], [a, b, c]).
    """
    if is_cyclic(term):
        raise refusal(term, "flatten/2 needs a list that does not contain itself", of_type="list")
    flat: list[Term] = []
    pending = [term]
    while pending:
        if type(term := deref(pending.pop())) is list:
            pending += (term[1], term[0])
        elif not is_nil(term):
            flat.append(term)
    return flat


@builtin("list_to_set(+List:list, -Set:list)")
def list_to_set(items: list[Term]) -> list[Term]:
    """Set is List without any item that is identical to an earlier one.

    cilog: ask list_to_set([b, a, b], L).
    Answer: list_to_set([b, a, b], [b, a]).
    """
    return [items[place] for place in sorted(sort_terms(range(len(items)), items, unique=True))]


@builtin("is_set(@Term)")
def is_set(term: Term) -> bool:
    """Term is a list with no two identical items.

    cilog: ask is_set([a, b, a]).
    No.
    """
    items, end = split_list(term)
    return is_nil(end) and len(sort_terms(items, unique=True)) == len(items)


@builtin("clumped(+List:list, -Counts:list)")
def clumped(items: list[Term]) -> list[Term]:
    """Counts has Item-Count for each run of identical items in List.

    cilog: ask clumped([a, a, b], L).
    Answer: clumped([a, a, b], [a-2, b-1]).
    """
    runs = (list(run) for _, run in groupby(range(len(items)), sort_keys(items).__getitem__))
    return [("-", items[run[0]], len(run)) for run in runs]


@builtin("max_member(-Greatest, +List:list)")
def max_member(items: list[Term]) -> Term | None:
    """Greatest is the item of List that comes last in the standard order.

    cilog: ask max_member(X, [b, 1, a]).
    Answer: max_member(b, [b, 1, a]).
    """
    return items[max(range(len(items)), key=sort_keys(items).__getitem__)] if items else None


@builtin("min_member(-Least, +List:list)")
def min_member(items: list[Term]) -> Term | None:
    """Least is the item of List that comes first in the standard order.

    cilog: ask min_member(X, [b, 1, a]).
    Answer: min_member(1, [b, 1, a]).
    """
    return items[min(range(len(items)), key=sort_keys(items).__getitem__)] if items else None
