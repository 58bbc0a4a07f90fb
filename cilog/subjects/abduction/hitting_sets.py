"""The minimal sets that share an item with each of some others."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import TypeAlias

from cilog.errors import LimitError

MAX_FRONTIER = 500_000

Items: TypeAlias = frozenset[int]


def minimal_hitting_sets(sets: Iterable[Items]) -> Iterator[tuple[int, ...]]:
    """Yield each one once, as a sorted tuple, smallest first.

    This is A* search. A node picks an item of the first set that is not yet hit, and bans the
    items before that one, so that no choice is reached twice.
    """
    ordered = sorted(sets, key=len)
    frontier: list[tuple[int, int, tuple[int, ...], Items]] = [(0, 0, (), frozenset())]
    while frontier:
        _, _, chosen, banned = heappop(frontier)
        missed = [items - banned for items in ordered if items.isdisjoint(chosen)]
        if not missed:
            yield chosen
            continue
        for item in sorted(missed[0]):
            longer = tuple(sorted((*chosen, item)))
            if _each_is_needed(frozenset(longer), ordered):
                left = _disjoint_count(items for items in missed if item not in items)
                heappush(frontier, (len(longer) + left, -len(longer), longer, banned))
            banned |= {item}
        if len(frontier) > MAX_FRONTIER:
            raise LimitError(f"there are more than {MAX_FRONTIER:,} partial diagnoses to try")


def _each_is_needed(chosen: Items, sets: Sequence[Items]) -> bool:
    """Say whether each chosen item is the only one in some set."""
    return len({hit for items in sets if len(hit := items & chosen) == 1}) == len(chosen)


def _disjoint_count(sets: Iterable[Items]) -> int:
    """Count some sets that share no item: each needs an item of its own."""
    count = 0
    used: set[int] = set()
    for items in sets:
        if used.isdisjoint(items):
            count += 1
            used |= items
    return count
