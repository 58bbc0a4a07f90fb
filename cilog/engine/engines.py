"""Starts a search on one engine or the other."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from cilog.engine.compiled.program import Program
from cilog.engine.compiled.search import CompiledSearch
from cilog.engine.database import Database
from cilog.engine.journal import Attempt, Journal, Relations
from cilog.engine.outcomes import Call
from cilog.engine.stepping.frontier import DepthFirst, Strategy
from cilog.engine.stepping.loops import LoopFinder
from cilog.engine.stepping.search import SteppingSearch
from cilog.terms.model import Term

Search: TypeAlias = CompiledSearch | SteppingSearch

FIRST_BOUND = 30  # of `bound auto`: the original's default
LAST_BOUND = 5_000_000


@dataclass
class Engines:
    """The database and the settings of one query."""

    database: Database
    program: Callable[[bool, bool], Program]  # whether it is careful, and whether for callbacks
    occurs_check: bool
    strategy: Strategy
    is_auto: bool
    careful: bool = False  # set once a `~` has had to wait

    def attempt(
        self, journal: Journal, bound: int | None, provisional: bool = False, silent: bool = False
    ) -> Attempt:
        return Attempt(journal, partial(self._callbacks, bound), provisional, silent)

    def _callbacks(self, bound: int | None, attempt: Attempt) -> Relations:
        from cilog.engine.callbacks import Callbacks  # which starts searches of its own

        return Callbacks(self, bound, attempt)

    def silent(self, goal: Term, bound: int | None, journal: Journal) -> SteppingSearch:
        """Return a search on the plain engine that shows the user nothing."""
        return self.stepping(goal, bound, self.attempt(journal, bound, silent=True))

    def loop_in(self, goal: Term, bound: int | None, journal: Journal) -> tuple[Call, ...]:
        """Return the calls of a loop that a depth-first search for a goal runs into, if any."""
        return LoopFinder(replace(self, strategy=DepthFirst).silent(goal, bound, journal)).find()

    def compiled(self, goal: Term, bound: int | None, attempt: Attempt) -> CompiledSearch:
        program = self.program(self.careful, False)
        return CompiledSearch(program, goal, bound, attempt, self.occurs_check)

    def stepping(self, goal: Term, bound: int | None, attempt: Attempt) -> SteppingSearch:
        return SteppingSearch(self.database, goal, bound, attempt, self.occurs_check, self.strategy)
