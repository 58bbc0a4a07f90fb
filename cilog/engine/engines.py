"""Starts a search on one engine or the other."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from cilog.engine.compiled.program import Program
from cilog.engine.compiled.search import CompiledSearch
from cilog.engine.database import Database
from cilog.engine.journal import Attempt
from cilog.engine.stepping.frontier import Strategy
from cilog.engine.stepping.search import SteppingSearch
from cilog.terms.model import Term

Search: TypeAlias = CompiledSearch | SteppingSearch


@dataclass
class Engines:
    """The database and the settings of one query."""

    database: Database
    program: Callable[[bool], Program]
    occurs_check: bool
    strategy: Strategy
    careful: bool = False  # set once a `~` has had to wait

    def compiled(self, goal: Term, bound: int | None, attempt: Attempt) -> CompiledSearch:
        program = self.program(self.careful)
        return CompiledSearch(program, goal, bound, attempt, self.occurs_check)

    def stepping(self, goal: Term, bound: int | None, attempt: Attempt) -> SteppingSearch:
        return SteppingSearch(self.database, goal, bound, attempt, self.occurs_check, self.strategy)
