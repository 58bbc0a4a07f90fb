"""One query: its answers in order, across as many attempts as that takes."""

from collections import Counter
from collections.abc import Callable, Hashable
from enum import Enum
from functools import cached_property
from typing import TypeAlias

from cilog.engine.collector import collector_paused
from cilog.engine.compiled.machine import NegationMustWait
from cilog.engine.engines import FIRST_BOUND, LAST_BOUND, Engines, Search
from cilog.engine.journal import AtBound, Journal
from cilog.engine.outcomes import (
    Answer,
    BoundReached,
    Call,
    Exhausted,
    Outcome,
    Solution,
    StepLimit,
)
from cilog.engine.protocol import Observer
from cilog.engine.scout import Scout
from cilog.engine.stepping.frontier import DepthFirst
from cilog.engine.stepping.search import SteppingSearch
from cilog.errors import GoalError, LimitError
from cilog.subjects.abduction.assumptions import ASSUMING
from cilog.terms.clause import mark_locals
from cilog.terms.model import Term, Var, deref, make_list, name_of, new_var, split_list
from cilog.terms.order import sort_terms
from cilog.terms.walk import copy, is_cyclic, variables, variant_key

MOST_STEPS_TO_LOCATE = 20_000
SLICE = 10_000  # steps of the first search between those of its scout
SCOUT_BOUND = 20_000  # low enough that a scout which enters a loop soon gives up
SLICES_BEFORE_HINT = 200


class _Auto(Enum):
    AUTO = "auto"


AUTO = _Auto.AUTO
Bound: TypeAlias = int | None | _Auto


class Query:
    """The outcomes of a goal. After an exception, `next` starts again and skips what it gave."""

    def __init__(self, goal: Term, bound: Bound, engines: Engines, journal: Journal) -> None:
        self.goal = copy(goal)
        mark_locals(self.goal)
        self.bound = FIRST_BOUND if bound is AUTO else bound
        self.journal = journal
        # If set, the query runs on the plain engine, and each attempt is handed to this first.
        self.on_start: Callable[[SteppingSearch], None] | None = None
        # If set, it gives each attempt an observer for the events of native algorithms.
        self.new_observer: Callable[[], Observer] | None = None
        self._engines = engines
        self._may_deepen = bound is AUTO
        self._attempt = engines.attempt(journal, self.bound)
        self._search: Search | None = None
        self._scout: Scout | None = None
        self._slices = 0
        self._found = 0  # by this attempt
        self._passed = 0  # by any attempt at this bound
        # A deeper search finds the answers from before the first cut-off first, and in order.
        # Those from after it may come anywhere, so they are recognised by their form.
        self._early = 0
        self._late: Counter[Hashable] = Counter()

    def next(self) -> Outcome:
        """Return the next answer, or how the search ended."""
        with collector_paused():
            try:
                outcome = None
                while outcome is None:
                    outcome = self._advance()
            except BaseException:
                self._search = self._scout = None
                raise
            finally:
                self._attempt.flush()
        return outcome

    def decide(self, error: GoalError, succeed: bool) -> None:
        """Let the goal that gave an error succeed, or fail, for the rest of this query."""
        if isinstance(error, AtBound):
            self.journal.rulings.append(succeed)
        else:
            self.journal.decisions[variant_key(error.goal)] = succeed

    def replay(self) -> Callable[[], SteppingSearch]:
        """Return a function that runs the plain engine up to what is now the latest answer."""
        bound, answers, engines = self.bound, self._passed, self._engines
        state = engines.database.state

        def run() -> SteppingSearch:
            if engines.database.state != state:
                raise LimitError("this answer cannot be explained, as the clauses have changed")
            search = engines.silent(self.goal, bound, self.journal)
            with collector_paused():
                if not all(search.next() for _ in range(answers)):
                    raise LimitError("this answer cannot be explained, as it did not come again")
            return search

        return run

    def stopped(self) -> SteppingSearch:
        """Return a run on the plain engine that has met the error which this query last raised."""
        search = self.stepping()
        with collector_paused():
            try:
                search.run_through(None)
            except GoalError:
                return search
        raise LimitError("this goal cannot be explained, as it did not come again")

    def stepping(self) -> SteppingSearch:
        """Return a silent run of this query, at its present bound, on the plain engine."""
        return self._engines.silent(self.goal, self.bound, self.journal)

    def _advance(self) -> Outcome | None:
        if self._search is None:
            self._attempt = self._engines.attempt(self.journal, self.bound, self._may_deepen)
            self._attempt.observe = self.new_observer() if self.new_observer else None
            self._found = 0
            start = self._engines.stepping if self._steps() else self._engines.compiled
            self._search = start(self.goal, self.bound, self._attempt)
            if self.on_start and isinstance(self._search, SteppingSearch):
                self.on_start(self._search)
        try:
            solution = self._search.next(SLICE if self._may_deepen else None)
        except StepLimit:
            return self._send_scout() if self._attempt.cut_offs and not self._steps() else None
        except NegationMustWait:
            self._engines.careful, self._search, self._scout = True, None, None
            return None
        except GoalError as error:
            raise self._located(error) from error.__cause__
        if solution is None:
            return self._ending()
        self._found += 1
        return self._unless_given(self._answer(solution)) if self._found > self._passed else None

    def _steps(self) -> bool:
        """Say whether this query needs what only the plain engine can do."""
        journal = self.journal
        if self.on_start or journal.stops_at_bound or journal.rulings:
            return True
        return self._engines.strategy is not DepthFirst

    def _located(self, error: GoalError) -> GoalError:
        """Find the user's line behind an error in the library or in a goal that `call` reached."""
        if error.position is None and error.__cause__ is None and not self._steps():
            try:
                self.stepping().run_through(MOST_STEPS_TO_LOCATE)
            except GoalError as again:
                if variant_key(again.goal) == variant_key(error.goal):
                    return again
        return error

    def _unless_given(self, answer: Answer) -> Answer | None:
        self._passed += 1
        is_early = self._may_deepen and not self._attempt.cut_offs
        self._early += is_early
        # What was assumed with a variable in it may since have become a nogood.
        if any(nogood.is_among(answer.assuming) for nogood in self.journal.nogoods):
            return None
        if is_early:
            return answer
        if self._may_deepen:
            self._late[answer.form()] += 1
        elif self._late and self._late[answer.form()]:
            self._late[answer.form()] -= 1
            return None
        return answer

    def _ending(self) -> Outcome | None:
        if not self._attempt.cut_offs:
            return Exhausted()
        if self._may_deepen and not self._loop:
            self._deepen()
            return None
        return BoundReached(self.bound or 0, self._loop if self._may_deepen else ())

    @cached_property
    def _loop(self) -> tuple[Call, ...]:
        return self.journal.loop or self._engines.loop_in(self.goal, self.bound, self.journal)

    def _deepen(self) -> None:
        self.bound, self._may_deepen = LAST_BOUND, False
        self._passed, self._search, self._scout = self._early, None, None

    def _send_scout(self) -> Answer | None:
        if self._engines.database.declared & ASSUMING:
            return None  # answers can then differ in what they assume
        if self._scout is None:
            attempt = self._engines.attempt(self.journal, SCOUT_BOUND, silent=True)
            search = self._engines.compiled(self.goal, SCOUT_BOUND, attempt)
            self._scout = Scout(search, attempt, self._answer)
        scout = self._scout
        if scout.clears_the_way(4 * SLICE, self._passed):
            self._deepen()
            if scout.first and not self._passed and not self.new_observer:
                self._attempt = scout.attempt  # what the first search held back never happened
                return self._unless_given(scout.first)
        elif scout.answers > self._passed:
            self._slices += 1
            if self._slices == SLICES_BEFORE_HINT:
                self._attempt.hint(
                    f"there is an answer deeper than {FIRST_BOUND}, but the search for shallow "
                    'ones comes first and may be long. To skip it, stop and type "bound none."'
                )
        return None

    def _answer(self, solution: Solution) -> Answer:
        whole = ("answer", *solution.values, *solution.waiting, make_list(solution.assumed))
        if not self._engines.occurs_check and is_cyclic(whole):
            raise LimitError(
                "the answer is a term that contains itself, which cannot be shown; "
                '"occurs_check on." refuses such terms'
            )
        asked = variables(self.goal)
        renaming: dict[Var, Term] = {}
        # A variable that is still free keeps the first name that the query gave it.
        for variable, value in zip(asked, map(deref, solution.values), strict=True):
            if type(value) is Var and name_of(variable) != "_":
                renaming.setdefault(value, new_var(name_of(variable)))
        _, *copies, assumed = copy(whole, renaming)
        values = dict(zip(asked, copies, strict=False))
        named = {name: values[v] for v in asked if (name := name_of(v)) and name != "_"}
        assuming = tuple(sort_terms(split_list(assumed)[0], unique=True))
        return Answer(copy(self.goal, values), named, tuple(copies[len(asked) :]), assuming)
