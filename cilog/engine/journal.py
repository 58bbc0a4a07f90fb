"""Lets a query be run again without the user noticing.

A query is run again to go deeper, to go on after a reply, and to explain an answer. So neither
engine ever has to pause for the user, or to record anything that only an explanation needs.
"""

from array import array
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from cilog.errors import GoalError
from cilog.terms.model import Key
from cilog.terms.walk import variant_key


@dataclass
class Journal:
    """All that a query has shown or been told, over all its attempts."""

    write: Callable[[str], None]
    warn_undefined: Callable[[Key], None]
    hint: Callable[[str], None]
    seed: int
    on_random: Callable[[], None]
    shown: "array[int]" = field(default_factory=lambda: array("q"))  # hashes of the texts written
    undefined: set[Key] = field(default_factory=set)
    decisions: dict[Hashable, bool] = field(default_factory=dict)  # for goals that gave an error


class Attempt:
    """One run of a query. It is the Context that builtins are given."""

    def __init__(self, journal: Journal, provisional: bool = False, silent: bool = False) -> None:
        self.journal = journal
        self.cut_offs = 0
        # If a deeper attempt may follow, what is written after a cut-off may never have happened.
        self._provisional = provisional
        self._silent = silent
        self._held: list[str] = []
        self._repeated = 0

    @cached_property
    def random(self) -> Random:
        self.journal.on_random()
        return Random(self.journal.seed)

    def write(self, text: str) -> None:
        if not self._silent:
            self._held.append(text)
            if not (self._provisional and self.cut_offs):
                self.flush()

    def flush(self) -> None:
        """Show the text held back, less what an earlier attempt showed."""
        held, self._held = self._held, []
        shown = self.journal.shown
        for text in held:
            if self._repeated == len(shown) or shown[self._repeated] != hash(text):
                shown.insert(self._repeated, hash(text))
                self.journal.write(text)
            self._repeated += 1

    def cut_off(self) -> None:
        """Note that a branch was left unexplored, so that failure no longer means false."""
        self.cut_offs += 1

    def undefined(self, key: Key) -> None:
        """Warn, once for the query, of a predicate that has no definition."""
        if key not in self.journal.undefined and not self._silent:
            self.journal.undefined.add(key)
            self.journal.warn_undefined(key)

    def decision(self, error: GoalError) -> bool:
        """Say whether the user chose to let this goal succeed; raise the error if not yet asked."""
        decided = self.journal.decisions.get(variant_key(error.goal))
        if decided is None:
            raise error
        return decided
