"""A database with the settings under which its queries are proved."""

from enum import Enum

from cilog.engine.askables import Replies
from cilog.engine.bound import AUTO, Bound
from cilog.engine.compiler.linker import Linker
from cilog.engine.database import Database
from cilog.engine.query import Query
from cilog.engine.run import Listener, Options, ReplayLog, Store, SubjectState
from cilog.engine.strategies import DepthFirst, Strategy
from cilog.engine.streams import Input, Keyboard
from cilog.terms.clause import Language
from cilog.terms.model import Term

DEFAULT_SEED = 0


class _Setting(Enum):
    CURRENT = "current"


class Prover:
    """Starts queries, and holds what they share."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.bound: Bound = AUTO
        self.occurs_check: bool | None = None  # None: on for CILog, and off for Prolog
        self.strategy: Strategy = DepthFirst
        self.listener = Listener()
        self.store = Store(database)
        self.replies = Replies()
        self.keyboard = Keyboard()
        # A subject replaces its value rather than changing it, so that a copy is a snapshot.
        self.state = SubjectState()
        self._seed = DEFAULT_SEED
        self._linker = Linker(database)

    def seed(self, seed: int) -> None:
        """Set the next query's seed. Each query that draws a random number adds one to it."""
        self._seed = seed

    def query(
        self,
        goal: Term,
        bound: Bound | _Setting = _Setting.CURRENT,
        language: Language = Language.CILOG,
    ) -> Query:
        """Return a query, which does no work until it is asked for an outcome."""
        chosen, seed = self.bound if isinstance(bound, _Setting) else bound, self._seed

        def on_random() -> None:
            self._seed += self._seed == seed

        def start_query(inner: Term) -> Query:
            return self.query(inner, chosen, language)

        state = SubjectState(self.state, replies=self.replies)
        state["input"] = Input(self.keyboard, self.keyboard.start())
        log = ReplayLog(self.listener, self.store, state, chosen, seed, on_random, start_query)
        return Query(
            goal,
            Options(self.database, language, self.occurs_check),
            self._linker,
            self.strategy,
            log,
        )

    def quiet_query(
        self,
        goal: Term,
        bound: Bound | _Setting = _Setting.CURRENT,
        language: Language = Language.CILOG,
    ) -> Query:
        """Return a query that shows no output or remark, and leaves the database as it is."""
        query = self.query(goal, bound, language)
        query.log.listener, query.log.is_sandboxed = Listener(), True
        query.log.state["input"] = Input(self.keyboard, self.keyboard.last_start, is_rereading=True)
        return query
