"""Recognises the frontier of a search that is written as clauses, by what it does, not by name.

A frontier is a list of ground items in an argument of a recursive predicate, such that

- the first recursive call has lost exactly one of its items, and so have most of the others
  (or more than one, if the program prunes); and
- at some call it gets longer, or gains a path that extends the one it lost.

So it is not a visited list, which loses nothing; nor a list that is being walked, which gains
nothing; nor a board, which keeps its length. The first predicate called that has one is the search.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

from cilog.explain.replay import Call, Replay
from cilog.terms.frozen import Frozen, freeze, thaw
from cilog.terms.model import NIL, Key, Term, Var, deref, split_list
from cilog.terms.walk import is_cyclic, subterms

CALLS_SAMPLED = 24
ITEMS_SAMPLED = 5_000
MOST_WORK = 8_000_000  # rounds times the size of the latest
DEEPEST_PLACE = 3

Place: TypeAlias = tuple[int, ...]  # the argument numbers that lead to a part of a term


@dataclass(frozen=True)
class PathForm:
    """Where an item keeps its path, and at which end that grows."""

    place: Place
    newest_first: bool

    def nodes(self, item: Term) -> list[Term]:
        """Return an item's path with the newest node first; none if it is of another form."""
        nodes = list_at(item, self.place) or []
        return nodes if self.newest_first else nodes[::-1]


@dataclass(frozen=True)
class FrontierForm:
    """Where a program keeps its frontier. `path` is None if the items hold no paths."""

    key: Key
    place: Place
    path: PathForm | None


def find_frontier(replay: Replay) -> FrontierForm | None:
    """Return where the frontier is, if the calls so far show one."""
    for key, calls in replay.calls.items():
        sample = [(replay.previous(call), call) for call in calls[:CALLS_SAMPLED]]
        recursions = [(outer, call) for outer, call in sample if outer]
        if not recursions:
            continue
        if not replay.search.timeline.occurs_check and any(is_cyclic(c.term()) for _, c in sample):
            continue
        for place in list(_places_of_lists(recursions[0][0].term())):
            if form := _as_frontier(key, place, recursions):
                return form
    return None


def enough_rounds(replay: Replay, most: int) -> Callable[[], bool]:
    """Return a test of whether a replay holds as much of a search as is worth having."""
    form: FrontierForm | None = None

    def test() -> bool:
        nonlocal form
        form = form or find_frontier(replay)
        if form is None or form.key not in replay.calls:
            return False
        calls = replay.calls[form.key]
        # The plain engine walks the whole frontier in each round, for the occurs check.
        allowed = MOST_WORK // len(calls)
        is_heavy = next(islice(subterms(calls[-1].term()), allowed, None), None) is not None
        return len(calls) > most or is_heavy

    return test


def list_at(term: Term, place: Place) -> list[Term] | None:
    """Return the items of the list at a place. Its end may be open, as a difference list's is."""
    term = deref(term)
    for number in place:
        if type(term) is not tuple or len(term) <= number:
            return None
        term = deref(term[number])
    items, tail = split_list(term)
    return items if type(tail) is Var or (type(tail) is str and tail == NIL) else None


def _as_frontier(key: Key, place: Place, pairs: list[tuple[Call, Call]]) -> FrontierForm | None:
    losses: list[int] = []
    grows, path, seen = False, None, 0
    for outer, inner in pairs:
        before, after = _counted(outer, place), _counted(inner, place)
        if before is None or after is None:
            return None
        lost, gained = before - after, after - before
        if before and (lost or gained):  # an empty frontier may be filled for a new pass
            losses.append(lost.total())
            grows = grows or gained.total() > lost.total() > 0
        if lost and gained and path is None:
            path = _path_form(thaw(next(iter(lost))), thaw(next(iter(gained))))
        seen += before.total()
        if seen > ITEMS_SAMPLED or losses[:1] not in ([], [1]):
            break
    is_frontier = losses[:1] == [1] and 4 * losses.count(0) <= len(losses) and (grows or path)
    return FrontierForm(key, place, path) if is_frontier else None


def _counted(call: Call, place: Place) -> Counter[Frozen] | None:
    items = list_at(call.term(), place)
    counted = Counter(map(freeze, items or []))
    return None if items is None or None in counted else counted


def _path_form(item: Term, extension: Term) -> PathForm | None:
    for place in _places_of_lists(item):
        old, new = ([*map(freeze, list_at(term, place) or [])] for term in (item, extension))
        if old and old in (new[1:], new[:-1]):
            return PathForm(place, newest_first=old == new[1:])
    return None


def _places_of_lists(term: Term, place: Place = ()) -> Iterator[Place]:
    term = deref(term)
    if type(term) is list:
        yield place
    elif type(term) is tuple and len(place) < DEEPEST_PLACE:
        for number, argument in islice(enumerate(term), 1, None):
            yield from _places_of_lists(argument, (*place, number))
