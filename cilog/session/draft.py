"""The order of clauses while a load rearranges it."""

from collections.abc import Callable
from operator import is_

from cilog.engine.database import Database, Entry


class Place:
    """Where a file's next clause goes: just before this mark."""


class Draft:
    """A database's entries with marks among them, so that a file can be replaced in place."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._items: list[Entry | Place] = list(database.entries)
        self._changed = False

    def entries(self) -> list[Entry]:
        return [item for item in self._items if not isinstance(item, Place)]

    def vacate(self, unwanted: Callable[[Entry], bool], outer: Place | None = None) -> Place:
        """Remove some entries and mark where they began; with none, mark `outer` or the end."""
        items, place = self._items, Place()
        fallback = items.index(outer) if outer else len(items)
        at = next(
            (i for i, item in enumerate(items) if not isinstance(item, Place) and unwanted(item)),
            None,
        )
        if at is None:
            items.insert(fallback, place)
            return place
        # Entries right after the outer file's mark came from inside that file, and stay inside it.
        if at > fallback and all(isinstance(item, Place) for item in items[fallback:at]):
            at = fallback
        items.insert(at, place)
        self.remove(unwanted)
        return place

    def remove(self, unwanted: Callable[[Entry], bool]) -> list[Entry]:
        """Remove the entries that pass a test, and return them."""
        removed = list(filter(unwanted, self.entries()))
        if removed:
            gone = set(removed)
            self._items = [item for item in self._items if item not in gone]
            self._changed = True
        return removed

    def insert(self, entries: list[Entry], place: Place) -> None:
        if entries:
            at = self._items.index(place)
            self._items[at:at] = entries
            self._changed = True

    def catch_up(self) -> None:
        """Take in what was done to the database, keeping each mark before its next entry."""
        held = self._database.entries
        remaining = set(held)
        marks_before: dict[Entry, list[Place]] = {}
        marks: list[Place] = []
        for item in self._items:
            if isinstance(item, Place):
                marks.append(item)
            elif marks and item in remaining:
                marks_before[item], marks = marks, []
        self._items = []
        for entry in held:
            self._items += [*marks_before.get(entry, ()), entry]
        self._items += marks

    def publish(self) -> None:
        """Make the database hold this draft. Appending keeps its indexes and compiled code."""
        if not self._changed:
            return
        wanted, held = self.entries(), self._database.entries
        if len(held) > len(wanted) or not all(map(is_, held, wanted)):
            self._database.remove(lambda entry: True)
        self._database.add(wanted[len(self._database.entries) :])
        self._changed = False
