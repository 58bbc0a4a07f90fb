"""Lets a query be run again without the user noticing.

A query is run again to go deeper, to go on after a reply, and to explain an answer. So neither
engine ever has to pause for the user, or to record anything that only an explanation needs.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from random import Random
from typing import TYPE_CHECKING, Protocol

from cilog.engine.askables import Replies
from cilog.engine.outcomes import Call
from cilog.engine.protocol import PROGRESS_DISPLAY, Observer, Progress, Relation, Store
from cilog.errors import GoalError
from cilog.subjects.abduction.assumptions import Assumptions, Nogood
from cilog.subjects.probability.choices import Choices
from cilog.terms.model import Key, Term
from cilog.terms.walk import variant_key

if TYPE_CHECKING:
    from cilog.engine.query import Query


@dataclass
class Journal:
    """All that a query has shown or been told, over all its attempts."""

    write: Callable[[str], None]
    warn_undefined: Callable[[Key], None]
    hint: Callable[[str], None]
    replies: Replies
    seed: int
    on_random: Callable[[], None]
    store: Store
    nogoods: Sequence[Nogood]
    start_query: Callable[[Term], Query]
    choices: Choices = field(default_factory=Choices)
    shown: array[int] = field(default_factory=lambda: array("q"))  # hashes of the texts written
    undefined: set[Key] = field(default_factory=set)
    decisions: dict[Hashable, bool] = field(default_factory=dict)  # for goals that gave an error
    # For `where`: whether each goal at the bound succeeded, and whether to stop at the next.
    rulings: list[bool] = field(default_factory=list)
    stops_at_bound: bool = False
    hints: set[str] = field(default_factory=set)
    loop: tuple[Call, ...] = ()  # one that was found in a call from a native algorithm


class AtBound(GoalError):
    """A search that stops at each cut-off has reached one."""

    def __init__(self) -> None:
        super().__init__("the depth bound was reached")


class Relations(Protocol):
    def relation(self, goal: Term, inputs: int, outputs: int) -> Relation | None: ...

    def refutations(self, negated: Term, assumed: Assumptions) -> Iterator[Assumptions]: ...


class Attempt:
    """One run of a query. It is the Context that builtins are given."""

    def __init__(
        self,
        journal: Journal,
        callbacks: Callable[[Attempt], Relations],
        provisional: bool = False,
        silent: bool = False,
    ) -> None:
        self.journal = journal
        self.seed = journal.seed
        # What rests on the user's rulings for one query must not be kept for the next.
        is_ruled = journal.decisions or journal.rulings
        self.store = Store(journal.store.database) if is_ruled else journal.store
        self.observe: Observer | None = None
        self.cut_offs = 0
        self._callbacks = cache(partial(callbacks, self))
        # If a deeper attempt may follow, what is written after a cut-off may never have happened.
        self._provisional = provisional
        self._silent = silent
        self.has_kept_silent = False  # whether it had anything to show, and did not
        self._held: list[str] = []
        self._repeated = 0
        self._ruled = 0
        self.muted = False  # while a strategy goes over steps that it has taken before

    @cached_property
    def random(self) -> Random:
        self.journal.on_random()
        return Random(self.journal.seed)

    def write(self, text: str) -> None:
        if not self.muted and self._may_speak():
            self._held.append(text)
            if not (self._provisional and self.cut_offs):
                self.flush()

    def hint(self, text: str) -> None:
        if text not in self.journal.hints and self._may_speak():
            self.journal.hints.add(text)
            self.journal.hint(text)

    def progress(self, progress: Progress | None) -> None:
        if display := PROGRESS_DISPLAY.get(None):
            display(progress)

    def relation(self, goal: Term, inputs: int, outputs: int) -> Relation | None:
        return self._callbacks().relation(goal, inputs, outputs)

    def refutations(self, negated: Term, assumed: Assumptions) -> Iterator[Assumptions]:
        """Yield the ways to settle probabilistic choices so that a goal has no proof."""
        return self._callbacks().refutations(negated, assumed)

    def query(self, goal: Term) -> Query:
        inner = self.journal.start_query(goal)
        inner.journal.decisions = self.journal.decisions
        inner.journal.write, inner.journal.warn_undefined = self.write, self.undefined
        return inner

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

    def ruling(self) -> bool | None:
        """Say whether the next goal at the bound is to succeed; None if the user must be asked."""
        self._ruled += 1
        if self._ruled <= len(self.journal.rulings):
            return self.journal.rulings[self._ruled - 1]
        return None if self.journal.stops_at_bound else False

    def undefined(self, key: Key) -> None:
        """Warn, once for the query, of a predicate that has no definition."""
        if key not in self.journal.undefined and self._may_speak():
            self.journal.undefined.add(key)
            self.journal.warn_undefined(key)

    def decision(self, error: GoalError) -> bool:
        """Say whether the user chose to let this goal succeed; raise the error if not yet asked."""
        if isinstance(error, AtBound):
            raise error
        decided = self.journal.decisions.get(variant_key(error.goal))
        if decided is None:
            raise error
        return decided

    def _may_speak(self) -> bool:
        self.has_kept_silent = self._silent
        return not self._silent
