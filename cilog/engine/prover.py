"""A database with the settings under which its queries are proved."""

from collections.abc import Callable, Sequence
from enum import Enum

from cilog.engine.askables import Replies
from cilog.engine.compiled.program import Program
from cilog.engine.database import Database
from cilog.engine.engines import Engines
from cilog.engine.journal import Journal
from cilog.engine.predicate import Predicate
from cilog.engine.protocol import Store
from cilog.engine.query import AUTO, Bound, Query
from cilog.engine.stepping.frontier import DepthFirst, Strategy
from cilog.subjects.abduction.assumptions import Nogood
from cilog.terms.model import Key, Term

__all__ = ["AUTO", "Bound", "Prover", "Query"]

DEFAULT_SEED = 0
# Every query leaves a little code behind, so a program is begun afresh once it has this many names.
MOST_NAMES = 200_000


class _Setting(Enum):
    CURRENT = "current"


class Prover:
    """Starts queries, and keeps the compiled code that they share."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.bound: Bound = AUTO
        self.occurs_check = True
        self.strategy: Strategy = DepthFirst
        self.replies = Replies()
        self.store = Store(database)
        self.nogoods: tuple[Nogood, ...] = ()
        self.observations: tuple[Term, ...] = ()
        self.threshold: float | None = None  # None uses the default, and only if it must
        self.write: Callable[[str], None] = lambda text: None
        self.undefined: Callable[[Key], None] = lambda key: None
        self.hint: Callable[[str], None] = lambda text: None
        self._seed = DEFAULT_SEED
        self._programs: dict[tuple[bool, bool], Program] = {}

    def seed(self, seed: int) -> None:
        """Set the next query's seed. Each query that draws a random number adds one to it."""
        self._seed = seed

    def query(self, goal: Term, bound: Bound | _Setting = _Setting.CURRENT) -> Query:
        """Return a query, which does no work until it is asked for an outcome."""
        chosen = self.bound if isinstance(bound, _Setting) else bound
        return Query(goal, chosen, self._engines(chosen), self._journal(chosen))

    def predict(self, goal: Term, observations: Sequence[Term] | None = None) -> Query:
        """Return a query whose answers are Predictions, given these observations or else ours."""
        from cilog.subjects.probability.predicting import Predicting

        given = self.observations if observations is None else observations
        engines = self._engines(self.bound)
        return Predicting(
            goal, self.bound, engines, self._journal(self.bound), given, self.threshold
        )

    def _engines(self, bound: Bound) -> Engines:
        is_auto = bound is AUTO
        return Engines(self.database, self._program, self.occurs_check, self.strategy, is_auto)

    def _journal(self, bound: Bound) -> Journal:
        seed = self._seed

        def on_random() -> None:
            self._seed += self._seed == seed

        return Journal(
            write=self.write,
            warn_undefined=self.undefined,
            hint=self.hint,
            replies=self.replies,
            seed=seed,
            on_random=on_random,
            store=self.store,
            nogoods=self.nogoods,
            start_query=lambda goal: self.query(goal, bound),
        )

    def compiled_source(self, key: Key) -> str:
        """Return the Python for a predicate whose last argument is an output; "" if it has none."""
        predicate = self.database.meaning(key)
        if not isinstance(predicate, Predicate):
            return ""
        program = Program(self.database, careful=False)
        outputs = frozenset([key[1] - 1] if key[1] > 1 else [])
        return program.source(program.version(program.procedure(predicate), outputs))

    def _program(self, careful: bool, for_callbacks: bool) -> Program:
        program = self._programs.get((careful, for_callbacks))
        if (
            program is None
            or program.database_version != self.database.version
            or len(program.namespace) > MOST_NAMES
        ):
            program = self._programs[careful, for_callbacks] = Program(
                self.database, careful, for_callbacks
            )
        return program
