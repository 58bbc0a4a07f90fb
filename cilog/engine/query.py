"""One query: its answers in order, from one live run.

A correct program is run once. Only a recursion that `bound auto` has found at fault is searched
in another way, and a silent run, the scout, first finds out whether that is worth doing.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeAlias
from weakref import proxy

from cilog.engine.bound import (
    AUTO,
    LOOP_BOUND,
    WORK_BEFORE_SETTING_ASIDE,
    WORK_FOR_DEEPER_SEARCH,
    AutoBound,
    DepthBound,
    Fault,
    Rerun,
    Restriction,
)
from cilog.engine.collector import collector_paused
from cilog.engine.compiled import CompiledSearch
from cilog.engine.compiler.linker import Linker
from cilog.engine.database import Database
from cilog.engine.machine import Machine
from cilog.engine.outcomes import Answer, BoundReached, Exhausted, Hypotheses, Outcome, StepLimit
from cilog.engine.run import (
    AtBound,
    NeedsCopy,
    NeedsInput,
    NeedsMutableTerms,
    Observer,
    Options,
    ReplayLog,
    Run,
    too_long_to_replay,
)
from cilog.engine.strategies import DepthFirst, Strategy
from cilog.engine.trampoline import Restart
from cilog.errors import CilogError, GoalError, LimitError
from cilog.terms.clause import Language, mark_locals
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import Term, Var, deref, make_list, name_of, new_var, split_list
from cilog.terms.order import sort_terms
from cilog.terms.walk import copy, unrolled, variables, variant_key

if TYPE_CHECKING:
    from cilog.engine.interpreter import Interpreter

    Search: TypeAlias = CompiledSearch | Interpreter

MAX_STEPS_TO_LOCATE = 20_000
SCOUTS_SHARE = 8  # it may take one part in this many of the work that a growing branch has
WORK_BEFORE_GROWTH_NOTICE = 4 * WORK_BEFORE_SETTING_ASIDE


def _interpreter(run: Run, goal: Term, strategy: Strategy = DepthFirst) -> Interpreter:
    """Most queries run only on compiled code, so the interpreter is imported on first use."""
    from cilog.engine.pruning import PrologInterpreter

    return PrologInterpreter(run, goal, strategy)


class Query:
    """The outcomes of a goal. After an exception, `next` resumes the run, or else replays it."""

    def __init__(
        self, goal: Term, options: Options, linker: Linker, strategy: Strategy, log: ReplayLog
    ) -> None:
        self.goal = copy(goal)
        mark_locals(self.goal)
        self.options = options
        self.log = log
        # If set, the live run is on the interpreter, which is handed to this first.
        self.on_start: Callable[[Interpreter], None] | None = None
        # If set, it gives the live run an observer for the events of native algorithms.
        self.new_observer: Callable[[], Observer] | None = None
        self.restriction = Restriction.of(log.setting)
        self.linker = linker
        self.strategy = strategy
        self._live: Search | None = None
        self._solutions = 0  # that the live run has found
        self._has_answered = False
        self._opens_gates = False  # from the start of a run
        self._may_set_aside = True
        self._can_roll_back = True
        self._generation = 0  # of the database, when the live run last stopped
        self._ending: Outcome | None = None

    def next(self) -> Outcome:
        """Return the next answer, or how the search ended."""
        if self.log.changes and self._generation != self.options.database.generation:
            self._can_roll_back = False  # as that would undo someone else's changes too
        with collector_paused():
            while not self._ending:
                try:
                    if answer := self._advance():
                        return answer
                except Rerun as rerun:
                    self.restriction, self._live = rerun.restriction, None
                except Restart:
                    self._opens_gates, self._live = True, None
                except NeedsMutableTerms:
                    self.log.has_mutable_terms, self._live = True, None
                except NeedsCopy:
                    database = self.options.database
                    self.use(database.copy_at(database.savepoint()))
                    self._live = None
                except BaseException:
                    if self._live and not self._live.is_suspended:
                        self.restriction, self._live = self._live.run.bound.restriction, None
                    raise
                finally:
                    self._generation = self.options.database.generation
        return self._ending

    @property
    def has_alternatives(self) -> bool:
        """False if the latest answer is known to be the last, as it left no choicepoint."""
        live = self._live
        return (
            not isinstance(live, CompiledSearch) or live.has_choicepoints or live.run.cut_offs > 0
        )

    def use(self, database: Database) -> None:
        """Go on with a copy of the database."""
        self.options = self.options._replace(database=database)
        self.linker = database.linker or Linker(database)

    def override(self, error: GoalError, succeed: bool) -> None:
        """Let the goal that gave an error succeed, or fail, for the rest of this query."""
        if isinstance(error, AtBound):
            self.log.at_bound.append(succeed)
        else:
            self.log.overrides[variant_key(error.goal)] = succeed

    def new_run(self, bound: DepthBound | None = None, is_silent: bool = True) -> Run:
        """Return a context in which builtins can be run, and the user's clauses called."""
        if bound is None and self.log.setting is AUTO:
            bound = AutoBound(self.restriction, self.linker.database)
            bound.can_rerun = lambda: False
        bound = bound or DepthBound(self.restriction)
        return Run(self.log, bound, self.options, partial(Machine, self.linker), is_silent)

    def interpreter(self, restriction: Restriction | None = None) -> Interpreter:
        """Return a silent replay of this query from its start."""
        if not self.log.can_replay:
            raise too_long_to_replay("this cannot be explained")
        return self._replica(self.goal, restriction or self.restriction, self.strategy)

    def _replica(self, goal: Term, restriction: Restriction, strategy: Strategy) -> Interpreter:
        """Return a silent interpreter. One that may change the database has a copy, as it was."""
        options, linker, log = self.options, self.linker, self.log
        if log.savepoint or Language.PROLOG in (options.language, options.database.language):
            database = options.database.copy_at(log.savepoint or options.database.savepoint())
            options, linker = options._replace(database=database), Linker(database)
        run = Run(log, DepthBound(restriction), options, partial(Machine, linker), is_silent=True)
        return _interpreter(run, goal, strategy)

    def replay(self) -> Callable[[], Interpreter]:
        """Return a function that replays the query up to what is now its latest answer."""
        restriction, solutions = self.restriction, self._solutions
        database = self.linker.database
        generation = database.generation

        def run() -> Interpreter:
            if self.log.has_mutable_terms:  # each step would show a term's last value
                raise NeedsMutableTerms
            if database.generation != generation and not self.log.savepoint:
                raise LimitError("this answer cannot be explained, as the clauses have changed")
            search = self.interpreter(restriction)
            with collector_paused():
                if not all(search.next() for _ in range(solutions)):
                    raise LimitError("this answer cannot be explained, as it did not come again")
            return search

        return run

    def stopped(self) -> Interpreter:
        """Return a replay that has met the error or question which this query last raised."""
        search = self.interpreter()
        with collector_paused():
            try:
                search.run_through()
            except GoalError:
                return search
        raise LimitError("this goal cannot be explained, as it did not come again")

    def _advance(self) -> Answer | None:
        search = self._live = self._live or self._start()
        run = search.run
        try:
            is_solved = search.next()
        except GoalError as error:
            self.restriction = run.bound.restriction
            raise self._located(error) from error.__cause__
        self.restriction = run.bound.restriction
        if not is_solved:
            self._ending, self._live = self._end(run), None
            return None
        self._solutions += 1
        answer = self._new_answer(search)
        if answer and run.cut_offs and self.restriction.fault in (Fault.GROWTH, Fault.RUNAWAY):
            self._remark(self.log.listener.set_aside, self.restriction)
        self._has_answered |= bool(answer)
        return answer

    def _start(self) -> Search:
        log, self._solutions = self.log, 0
        if not self._can_rerun():
            raise too_long_to_replay("this query cannot go on")
        if log.savepoint:
            self.options.database.roll_back(log.savepoint)
            log.savepoint, log.changes = None, 0
        bound = DepthBound(self.restriction)
        if self.log.setting is AUTO:
            bound = auto = AutoBound(self.restriction, self.linker.database)
            # The run holds these, and must not keep the query and all its memory alive.
            query = proxy(self)
            auto.can_rerun = lambda: query._can_rerun()
            auto.is_endless = lambda goal, is_idle: query._is_endless(goal, is_idle)
            auto.on_growth = lambda restriction, work: query._try_setting_aside(restriction, work)
            auto.on_long_loop = lambda loop: query._remark(log.listener.still_searching, loop)
        run = self.new_run(bound, is_silent=False)
        run.observe = self.new_observer() if self.new_observer else None
        search = self._search(run, is_watched=bool(self.on_start))
        if isinstance(search, CompiledSearch):
            search.choose_code(self._opens_gates and not log.avoids_direct_code)
        elif self.on_start:
            self.on_start(search)
        return search

    def _can_rerun(self) -> bool:
        return self.log.is_complete and self._can_roll_back

    def _is_endless(self, goal: Term, is_idle: bool) -> bool:
        from cilog.engine.loops import LONG_LOOP_BOUND, is_endless

        search = _interpreter(self.new_run(DepthBound(Restriction(LONG_LOOP_BOUND))), goal)
        return is_endless(search, is_idle)

    def _search(self, run: Run, is_watched: bool = False) -> Search:
        strategy = self.strategy
        log = self.log
        needs_interpreter = log.stops_at_bound or log.at_bound or log.has_mutable_terms
        if is_watched or strategy is not DepthFirst or needs_interpreter or log.state["binds_late"]:
            return _interpreter(run, self.goal, strategy)
        assert isinstance(run.caller, Machine)
        return CompiledSearch(run.caller, self.goal)

    def _end(self, run: Run) -> Outcome:
        if not run.cut_offs:
            return Exhausted()
        if self.restriction.fault and self._can_rerun():
            if self.restriction.fault is Fault.GROWTH:
                self._may_set_aside = False
                raise Rerun(Restriction.of(AUTO))  # the branch that was set aside goes on
            if (
                not (self._has_answered or self.log.changes)
                and self.restriction.depth == LOOP_BOUND
            ):
                self._try_deeper()
        if self.log.inner_ending and not self.restriction.fault:
            return self.log.inner_ending
        return self._reached(self.restriction)

    def _try_setting_aside(self, restriction: Restriction, work: int) -> None:
        # Prolog's own search comes first. A scout would also see the database as it is by now.
        is_prolog = restriction.culprit and self.options.database.is_prolog(restriction.culprit)
        if self._may_set_aside and not is_prolog and not self.log.changes:
            self._scout(restriction, work // SCOUTS_SHARE)
        if work > WORK_BEFORE_GROWTH_NOTICE:
            self._remark(self.log.listener.still_searching, restriction)

    def _try_deeper(self) -> None:
        restriction, work = self.restriction, WORK_FOR_DEEPER_SEARCH
        while work > 0 and restriction.depth < WORK_FOR_DEEPER_SEARCH:
            restriction = restriction._replace(depth=2 * restriction.depth)
            work = self._scout(restriction, work)

    def _scout(self, restriction: Restriction, work: int) -> int:
        """Raise Rerun if a restriction leads to a new answer, a question or a No.

        Otherwise return how much of the work is left.
        """
        while True:
            bound = AutoBound(restriction, self.linker.database)
            bound.max_work = work
            search = self._search(self.new_run(bound))
            try:
                while (is_solved := search.next()) and not self._new_answer(search):
                    pass
                if not is_solved and search.run.cut_offs:
                    return work - bound.work
            except Rerun as rerun:  # another recursion is at fault too
                restriction = restriction._replace(predicates=rerun.restriction.predicates)
                work -= bound.work
                continue
            except (NeedsInput, NeedsCopy, NeedsMutableTerms):
                pass
            except (StepLimit, CilogError):
                return 0
            if not self.log.is_complete:
                return 0
            raise Rerun(restriction._replace(predicates=bound.restriction.predicates))

    def _remark(self, tell: Callable[[BoundReached], None], restriction: Restriction) -> None:
        if self.log.is_first((tell, restriction.culprit)):
            tell(self._reached(restriction))

    def _reached(self, restriction: Restriction) -> BoundReached:
        from cilog.engine.loops import bound_reached

        def replay(goal: Term, shallow: Restriction) -> Interpreter:
            search = self._replica(goal, shallow, DepthFirst)
            if not self.log.can_replay:
                search.run.bound.max_work = 0
            return search

        return bound_reached(restriction, self.linker.database, self.goal, replay)

    def _located(self, error: GoalError) -> GoalError:
        """Find the user's line behind an error in the library or in a goal that `call` reached."""
        is_placed = error.position or error.__cause__ or isinstance(error, NeedsInput)
        if (error.names_variables or not is_placed) and isinstance(self._live, CompiledSearch):
            try:
                with suppress(LimitError):
                    self.interpreter().run_through(MAX_STEPS_TO_LOCATE)
            except GoalError as again:
                if variant_key(again.goal) == variant_key(error.goal):
                    return again
        return error

    def _new_answer(self, search: Search) -> Answer | None:
        """Return the answer for a solution, unless an earlier run has given it."""
        search.run.bound.answered()
        assumed: Hypotheses | None = search.bindings.state.get(Hypotheses)
        if assumed and not assumed.is_consistent():
            return None
        waiting, assumptions = search.bindings.residual_goals(), assumed.terms if assumed else []
        whole = ("answer", *search.values, *waiting, make_list(assumptions))
        if not search.run.checks_occurs(search.run.language) and is_cyclic(whole):
            if search.run.language is not Language.PROLOG:
                raise LimitError(
                    "the answer is a term that contains itself, which cannot be shown; "
                    '"occurs_check on." refuses such terms'
                )
            finite, equations = unrolled(whole)
            whole = (*finite[:-1], *equations, finite[-1])
        asked = variables(self.goal)
        renaming: dict[Var, Term] = {}
        # A variable that is still free keeps the first name that the query gave it.
        free = {v: w for v, w in zip(asked, map(deref, whole[1:]), strict=False) if type(w) is Var}
        for variable in sorted(free, key=lambda variable: name_of(variable) == "_"):
            name = name_of(variable)
            renaming.setdefault(free[variable], new_var(None if name == "_" else name))
        _, *copies, assuming = copy(whole, renaming)
        values = dict(zip(asked, copies, strict=False))
        named = {name: values[v] for v in asked if (name := name_of(v)) and name != "_"}
        in_order = tuple(sort_terms(split_list(assuming)[0], unique=True))
        answer = Answer(copy(self.goal, values), named, tuple(copies[len(asked) :]), in_order)
        is_new = search.run.is_new(self.log.answers, answer.variant_key)
        return answer if is_new else None
