"""Runs a native algorithm only as far as a hand trace goes, and finds the first difference."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from cilog.engine.outcomes import BoundReached
from cilog.engine.query import Query
from cilog.engine.run import Listener
from cilog.errors import GoalError, LimitError, UnboundError
from cilog.explain.mismatch import shown
from cilog.session.messages import listed
from cilog.session.subject import Observed
from cilog.subjects.csp import problem as csp
from cilog.subjects.games import events as games
from cilog.subjects.marking.constraints import ConstraintTrace
from cilog.subjects.marking.games import GameTrace
from cilog.subjects.marking.search import SearchTrace
from cilog.subjects.marking.trace import Trace
from cilog.subjects.search import problem as search
from cilog.terms.model import Term
from cilog.terms.walk import copy, variables

StartQuery: TypeAlias = Callable[[Term], Query]

END = "end"
MAX_NAMED = 3
MAX_STEPS = 10_000  # of a trace whose length is wanted
_TRACES = {search.Started: SearchTrace, games.Started: GameTrace, csp.Started: ConstraintTrace}
_RANDOM = ("mcts", "monte_carlo_minimax")
_MARKABLE = "Give a call of search/3, game_value/4, best_move/5 or solve_csp/2."


class _Enough(Exception):
    """The run has gone as far as is needed."""


class _Reader:
    """Observes the first call of a native algorithm in a query."""

    def __init__(self, max_steps: int) -> None:
        self.trace: Trace | None = None
        self._call: object = None
        self._max_steps = max_steps

    def new_observer(self) -> Callable[[Observed], None]:
        self.trace = None  # a run that begins again sends its events again
        return self._observe

    def _observe(self, observed: Observed) -> None:
        if self.trace is None and type(observed.event) in _TRACES:
            _refuse_untraceable(observed.event)
            self._call, self.trace = observed.call, _TRACES[type(observed.event)](observed.event)
        elif self.trace and observed.call is self._call:
            self.trace.take(observed.event)
            if self.trace.is_over or len(self.trace.steps) > self._max_steps:
                raise _Enough


def _refuse_untraceable(started: object) -> None:
    if isinstance(started, csp.Started) and not started.searches:
        raise GoalError("propagation tries no assignments, so it has no trace to mark", _MARKABLE)
    is_local = (
        isinstance(started, csp.Started) and started.settings.method is csp.Method.MIN_CONFLICTS
    )
    if is_local or (isinstance(started, games.Started) and started.algorithm in _RANDOM):
        raise GoalError("this algorithm makes random choices, so it has no one trace", _MARKABLE)


def trace_of(start: StartQuery, goal: Term, max_steps: int) -> Trace:
    """Return the trace of a goal's first answer, or as much of it as has one step too many."""
    reader, query = _Reader(max_steps), start(copy(goal))
    query.new_observer, query.log.listener = reader.new_observer, Listener()
    with suppress(_Enough):
        if isinstance(query.next(), BoundReached):
            raise LimitError(
                f"{shown(goal)} was cut off by the depth bound, so it cannot be marked"
            )
    if reader.trace is None:
        raise GoalError(f"{shown(goal)} runs no native algorithm, so it has no trace", _MARKABLE)
    return reader.trace


@dataclass(frozen=True)
class Marked:
    """A hand trace, beside the algorithm's."""

    trace: Trace
    written: Sequence[Term]
    right: int  # steps before the first difference

    @property
    def is_correct(self) -> bool:
        trace = self.trace
        is_whole = trace.is_over and self.right >= len(trace.steps) - trace.last_is_optional
        return is_whole and self.right == len(self.written)

    @property
    def verdict(self) -> Term:
        if self.is_correct:
            return "correct"
        expected, got = ([*steps, END][self.right] for steps in (self.trace.steps, self.written))
        return ("wrong", self.right + 1, expected, got)

    @property
    def credit(self) -> float:
        """The share of the steps that come before the first mistake. An extra step is a mistake."""
        needed = len(self.trace.steps) - self.trace.last_is_optional
        return 1 if self.is_correct else min(self.right, needed) / max(needed, self.right + 1)


def marked(start: StartQuery, goal: Term, written: Sequence[Term], whole: bool = False) -> Marked:
    """Compare a hand trace with a goal's. Only with `whole` is its `credit` meaningful."""
    for variable in variables(("steps", *written))[:1]:
        repair = "Write names in lower case, or put them in quotes: 'S'."
        raise UnboundError(variable, "each step of a trace must be known", repair)
    trace = trace_of(start, goal, MAX_STEPS if whole else len(written))
    for step in written:
        if fault := trace.fault_in(step):
            raise GoalError(f"the step {shown(step)} {fault}", f"This trace is {trace.form}.")
    wrong = (number for number, step in enumerate(written) if not trace.matches(number, step))
    return Marked(trace, written, next(wrong, len(written)))


def report(start: StartQuery, goal: Term, result: Marked) -> Iterator[str]:
    """Yield the lines that explain a verdict."""
    if result.is_correct:
        yield "Correct."
        return
    got = result.written[result.right] if result.right < len(result.written) else None
    opening = f"Right through step {result.right}." if result.right else "Step 1 is wrong."
    yield f"{opening} {result.trace.reason(result.right, got)}"
    for group in result.trace.variants(goal) if result.written else ():
        if fitting := [words for words, other in group if _fits(start, other, result.written)]:
            yield f"The whole trace would be right {listed(fitting[:MAX_NAMED], 'or')}."
            return


def _fits(start: StartQuery, goal: Term, written: Sequence[Term]) -> bool:
    with suppress(GoalError, LimitError):  # the problem may not suit another algorithm
        return marked(start, goal, written).is_correct
    return False
