"""One run of a query, through which every effect goes, and the log that lets it be replayed.

A query has one live run. It is replayed along the same path to explain an answer, or to go on
after the user has ruled on an error, and `bound auto` may begin it again under a restriction.
The log sees to it that no effect happens twice.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cached_property, partial
from itertools import count
from random import Random
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from cilog.engine.bound import Bound, DepthBound
from cilog.engine.builtin import Relation
from cilog.engine.database import Database, Savepoint
from cilog.engine.outcomes import BoundReached
from cilog.engine.streams import Capture, Place, column_after
from cilog.errors import GoalError, LimitError
from cilog.terms.clause import Language
from cilog.terms.model import Key, Term
from cilog.terms.unify import Bindings
from cilog.terms.walk import variant_key

MAX_LOG_ENTRIES = 100_000
PYTHON_CALL_WORK = 50  # steps of the trampoline that take about as long

Observer: TypeAlias = Callable[[Any], None]  # of an algorithm's events
Value = TypeVar("Value")


class Progress(NamedTuple):
    """How far a long task has come. `total` is the work known so far, so it may grow."""

    task: str
    done: int
    total: int


# A front end that can draw progress sets this around its work. None reports the end of a task.
PROGRESS_DISPLAY: ContextVar[Callable[[Progress | None], None]] = ContextVar("progress_display")


class NeedsInput(GoalError):
    """A goal cannot go on until the user replies. The run is suspended, and can be resumed."""

    is_catchable = False


class NeedsCopy(LimitError):
    """A run that must leave no trace is about to change the user's database."""

    def __init__(self) -> None:
        super().__init__("this cannot be explained, as it would change the database")


class NeedsMutableTerms(LimitError):
    """A run whose terms cannot change has reached a goal that changes one, or would explain it."""

    def __init__(self) -> None:
        super().__init__("this cannot be explained, as it changes a term in place")


class LineWanted(NeedsInput):
    """A program is reading, and the dialog that runs it is to ask the user for a line."""

    def __init__(self) -> None:
        super().__init__("the program is waiting for a line of input")


class AtBound(GoalError):
    """A search that stops at each cut-off has reached one."""

    is_catchable = False

    def __init__(self) -> None:
        super().__init__("the depth bound was reached")


class SubjectState(dict[str, Any]):
    """What subjects keep in the engine, by name. A name that was never set holds `()`."""

    def __missing__(self, name: str) -> tuple[()]:
        return ()


class Store:
    """Caches that outlast a query. Whoever keeps one checks that it still fits the database."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.kept: dict[type, Any] = {}


class Listener(NamedTuple):
    """Is told what a query has to say while it runs. The default hears nothing."""

    write: Callable[[str], None] = lambda text: None
    undefined: Callable[[Key], None] = lambda key: None
    hint: Callable[[str], None] = lambda text: None
    still_searching: Callable[[BoundReached], None] = lambda recursion: None
    set_aside: Callable[[BoundReached], None] = lambda recursion: None
    write_error: Callable[[str], None] = lambda text: None  # what is written to user_error


class Shown:
    """Things of one kind that the user has seen, such as output or answers."""

    def __init__(self) -> None:
        self.common = 0  # how many of them every run begins with
        self.others: Counter[Hashable] = Counter()
        self.is_complete = True


class Recording:
    """The results of one call of a Python function, as far as any run has wanted them."""

    def __init__(self, source: Iterator[Any]) -> None:
        self.source = source
        self.results: list[Any] = []
        self.error: GoalError | None = None


class ReplayLog:
    """All that a query has shown or been told, over all its runs."""

    def __init__(
        self,
        listener: Listener,
        store: Store,
        state: SubjectState,
        setting: Bound,
        seed: int,
        on_random: Callable[[], None],
        start_query: Callable[[Term], Any],
    ) -> None:
        self.listener = listener
        self.store = store
        self.state = state  # a copy of the prover's, made when the query began
        self.setting = setting
        self.seed = seed
        self.on_random = on_random
        self.start_query = start_query
        self.outer: Run | None = None  # if a builtin started this query
        self.inner_ending: BoundReached | None = None  # of a query that a builtin started
        self.output = Shown()
        self.answers = Shown()
        self.calls: dict[Hashable, Recording] = {}
        self.call_results = 0
        self.is_sandboxed = False  # its changes go to a copy of the database
        self.savepoint: Savepoint | None = None  # from before the first change, while there are few
        self.changes = 0
        self.remarks: set[Hashable] = set()  # each is made once
        self.overrides: dict[Hashable, bool] = {}  # for goals that gave an error
        # For `where`: whether each goal at the bound succeeded, and whether to stop at the next.
        self.at_bound: list[bool] = []
        self.stops_at_bound = False
        self.avoids_direct_code = False  # since a run changed the clauses under it
        self.has_mutable_terms = False  # since a run reached setarg/3

    @property
    def can_replay(self) -> bool:
        return self.call_results <= MAX_LOG_ENTRIES and self.changes <= MAX_LOG_ENTRIES

    @property
    def is_complete(self) -> bool:
        """Whether another live run could tell what has been done already."""
        return self.can_replay and self.output.is_complete and self.answers.is_complete

    def is_first(self, remark: Hashable) -> bool:
        """Say whether a remark has yet to be made, and note that it now is."""
        is_new = remark not in self.remarks
        self.remarks.add(remark)
        return is_new


class Options(NamedTuple):
    """The settings under which one query is proved."""

    database: Database
    language: Language  # of the query itself
    occurs_check: bool | None  # None leaves it to the language of each clause


class Caller(Protocol):
    """What proves the goals that a native algorithm calls."""

    def relation(
        self, goal: Term, inputs: int, outputs: int, in_library: bool = False, depth: int = 0
    ) -> Relation | None: ...

    def begin_coroutining(self) -> None: ...

    def running(self) -> AbstractContextManager[None]: ...


class Run:
    """The running query, as a builtin or a handler sees it. It is their only way to an effect."""

    def __init__(
        self,
        log: ReplayLog,
        bound: DepthBound,
        options: Options,
        new_caller: Callable[[Run], Caller],
        is_silent: bool,
    ) -> None:
        self.log = log
        self.bound = bound
        self.database = database = options.database
        # Library code has the meaning of Prolog once the program or the query is in Prolog.
        self.language = (
            options.language if options.language is Language.PROLOG else database.language
        )
        self.query_language = options.language
        is_flagged = options.database.flags.get("occurs_check", "false") != "false"
        self._occurs_check = is_flagged or options.occurs_check
        self.bindings = Bindings(self.checks_occurs(self.language))  # of the engine that is running
        self.seed = log.seed  # what `seed N.` must set for `random` to give these numbers again
        # If the user forced a goal's result, use a private cache.
        is_private = log.overrides or log.at_bound or database is not log.store.database
        self.store = Store(database) if is_private else log.store
        self.observe: Observer | None = None  # is sent the events of native algorithms
        self.cut_offs = 0  # branches left unexplored, so that failure no longer means false
        self.cut_off_call: Term = None  # the latest that a native algorithm made
        self.nesting = 0  # calls from native algorithms that are under way
        self.has_called_back = False  # a builtin has called clauses, which no tracer sees
        self.column = 0  # of the user's output
        self.place: Place | None = None  # in the input, once it has read any
        self.is_silent = is_silent
        self.kept: dict[type, Any] = {}  # by builtins, for as long as this run lasts
        self.proof_state: Callable[[], Any] | None = None  # gives the interpreter's, if it runs
        self.muted = False  # while a strategy goes over steps that it has taken before
        self._new_caller = new_caller
        self._seen: Counter[Hashable] = Counter()  # of what the log holds
        self._goals_at_bound = 0

    def checks_occurs(self, language: Language) -> bool:
        """Say whether a clause in this language unifies with the occurs check."""
        return language is Language.CILOG if self._occurs_check is None else self._occurs_check

    @cached_property
    def caller(self) -> Caller:
        return self._new_caller(self)

    def relation(self, goal: Term, inputs: int, outputs: int) -> Relation | None:
        """Return the goal with inputs added, then up to two outputs; None if it is undefined."""
        self.has_called_back = True
        return self.caller.relation(goal, inputs, outputs)

    def query(self, goal: Term) -> Any:
        """Return a Query of its own, for a builtin that needs what each answer assumes."""
        inner, self.has_called_back = self.log.start_query(goal), True
        inner.log.overrides, inner.log.outer = self.log.overrides, self
        if self.database is not self.log.store.database:
            inner.use(self.database)
        inner.log.listener = Listener(self.write, self.undefined, self.hint)
        return inner

    @property
    def random(self) -> Random:
        """The source of random numbers, which gives the same ones when a query is replayed."""
        self.bound.inputs += 1
        return self._random

    @cached_property
    def _random(self) -> Random:
        self.log.on_random()
        return Random(self.seed)

    def write(self, text: str) -> None:
        """Send text to the current output: the user's, unless it is being captured."""
        if capture := self.bindings.state.get(Capture):
            self.bound.effects += 1
            capture.write(text)
        else:
            self.write_to_user(text)

    def write_to_user(self, text: str) -> None:
        """Show a program's output."""
        self.bound.effects += 1
        self.column = column_after(self.column, text)
        self.show(text, self.log.listener.write)

    def write_error(self, text: str) -> None:
        """Show text apart from the program's output, where a front end can."""
        self.bound.effects += 1
        self.show(text, self.log.listener.write_error)

    def show(self, text: str, display: Callable[[str], None]) -> None:
        """Display text, unless an earlier run has."""
        if not (self.muted or self.is_silent) and self.is_new(self.log.output, lambda: text):
            display(text)

    def is_new(self, shown: Shown, key_of: Callable[[], Hashable]) -> bool:
        """Say whether no earlier run has shown something. A live run is taken to show it now."""
        if not self.bound.has_passed:
            self._seen[shown] += 1
            is_new = self._seen[shown] > shown.common
            shown.common += is_new and not self.is_silent
            return is_new
        if not shown.is_complete:
            return True
        key = key_of()
        self._seen[shown, key] += 1
        is_new = self._seen[shown, key] > shown.others[key]
        if is_new and not self.is_silent:
            shown.others[key] += 1
            shown.is_complete = len(shown.others) <= MAX_LOG_ENTRIES
        return is_new

    def call_once(self, key: Hashable, start: Callable[[], Iterator[Value]]) -> Iterator[Value]:
        """Yield the results of a call that may have effects, from the log if it was made before."""
        self.bound.effects += 1
        self.bound.work += PYTHON_CALL_WORK
        log = self.log
        if log.outer:
            start = partial(log.outer.call_once, key, start)
        if not log.can_replay:
            yield from start()
            return
        self._seen[key] += 1
        if (call := log.calls.get((key, self._seen[key]))) is None:
            call = log.calls[key, self._seen[key]] = Recording(start())
        for number in count():
            if number == len(call.results) and not call.error:
                log.call_results += 1
                try:
                    call.results.append(next(call.source))
                except StopIteration:
                    return
                except GoalError as error:
                    call.error = error
            if call.error and number == len(call.results):
                raise call.error
            yield call.results[number]
            if not log.can_replay and number + 1 == len(call.results):
                yield from call.source
                return

    def changing(self) -> Database:
        """Return the database, to a builtin that is about to change it."""
        log, database, bound = self.log, self.database, self.bound
        if database is log.store.database and (self.is_silent or log.is_sandboxed):
            raise NeedsCopy
        bound.inputs += 1
        bound.effects += 1
        if not self.is_silent:
            log.changes += 1
            if log.changes == 1:
                log.savepoint = database.savepoint()
            elif log.changes > MAX_LOG_ENTRIES:
                log.savepoint = None
        return log.outer.changing() if log.outer else database

    def hint(self, text: str) -> None:
        """Make a remark that is no part of the result, once for the query."""
        if not self.is_silent and self.log.is_first(text):
            self.log.listener.hint(text)

    def undefined(self, key: Key) -> None:
        """Warn, once for the query, of a predicate that has no definition."""
        if not self.is_silent and self.log.is_first(key):
            self.log.listener.undefined(key)

    def progress(self, progress: Progress | None) -> None:
        """Say how far a long task has come, or with None that it is over."""
        if display := PROGRESS_DISPLAY.get(None):
            display(progress)

    def override(self, error: GoalError) -> bool:
        """Say whether the user chose to let this goal succeed; raise the error if not yet asked."""
        log = self.log
        if isinstance(error, AtBound):
            self._goals_at_bound += 1
            if self._goals_at_bound <= len(log.at_bound):
                return log.at_bound[self._goals_at_bound - 1]
            if not log.stops_at_bound:
                return False
        elif log.overrides and (key := variant_key(error.goal)) in log.overrides:
            return log.overrides[key]
        raise error


Context: TypeAlias = Run  # what builtins call it


def too_long_to_replay(purpose: str) -> LimitError:
    return LimitError(
        f"{purpose}, as that means replaying the query, which has had over "
        f"{MAX_LOG_ENTRIES:,} effects"
    )
