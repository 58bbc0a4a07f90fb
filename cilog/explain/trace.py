"""Follows a search on the interpreter, and reports each call and what becomes of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import TypeAlias

from cilog.engine.goals import is_declared
from cilog.engine.predicate import Predicate
from cilog.engine.protocol import Control
from cilog.engine.query import Query
from cilog.engine.stepping.frontier import DepthFirst
from cilog.engine.stepping.search import SteppingSearch
from cilog.engine.stepping.state import Goal, History, Inference, Rule, State
from cilog.engine.stepping.timeline import Moment
from cilog.session.command import SessionState
from cilog.session.dialog import line
from cilog.syntax.printer import format_term
from cilog.terms.model import Key, deref, is_callable, key_of

Chosen: TypeAlias = frozenset[str | Key]  # names and predicates to show; all if it is empty

MAX_INDENT = 20
MAX_TRACED_LENGTH = 120  # characters
_CONNECTIVES = (Control.AND, Control.OR, Control.IF, Control.CALL)
_INNER_SEARCHES = (Control.NOT, Control.UNPROVABLE, Control.ONCE, Control.FINDALL)


class Port(Enum):
    """What happens to a goal."""

    CALL = "Call"
    EXIT = "Exit"
    ASSUME = "Assume"  # it exits without a proof
    REDO = "Redo"
    FAIL = "Fail"
    WAIT = "Wait"  # a `~` whose variables have no values yet
    CUT_OFF = "Cut off"  # it has no further proof within the bound, but may have beyond it


@dataclass(frozen=True, eq=False)
class TraceEvent:
    """A goal at a port. Its depth counts the shown goals that it serves."""

    port: Port
    goal: str  # as it stood then, shortened
    depth: int


@dataclass(frozen=True)
class Deepened:
    """The search goes on at a greater bound, from where it was first cut off."""

    bound: int | None


def print_trace(session: SessionState, query: Query, chosen: Chosen) -> None:
    """Have a query print its trace as it runs."""
    depth_first = session.workspace.prover.strategy is DepthFirst
    follow(query, chosen, depth_first, lambda event: session.say(line(_text(event))))


def _text(event: TraceEvent | Deepened) -> str:
    if isinstance(event, Deepened):
        return f"Going deeper, to bound {event.bound:,}, from the first cut-off."
    indent = "  " * (1 + min(event.depth, MAX_INDENT))
    depth = f"[{event.depth}] " if event.depth > MAX_INDENT else ""
    return f"{indent}{depth}{event.port.value}: {event.goal}"


def follow(
    query: Query, chosen: Chosen, depth_first: bool, report: Callable[[TraceEvent | Deepened], None]
) -> None:
    """Report a query's events as it runs, each once, however many runs it takes."""
    bound, reported, before_cut_off = query.bound, 0, 0

    def start(search: SteppingSearch) -> None:
        nonlocal bound, reported
        if query.bound != bound:
            bound, reported = query.bound, before_cut_off
            report(Deepened(bound))
        count = 0

        def unless_reported(event: TraceEvent) -> None:
            nonlocal count, reported, before_cut_off
            count += 1
            if count > reported:
                reported = count
                if event.port is Port.CALL or not search.attempt.cut_offs:
                    before_cut_off += before_cut_off == count - 1
                report(event)

        _Tracer(search, chosen, depth_first, unless_reported).attach()

    query.on_start = start


@dataclass(eq=False, slots=True)
class _Box:
    """One call of a goal, from its start until backtracking leaves it."""

    goal: Goal
    after: Inference | None  # the step before it, which tells it from other calls of this goal
    moment: Moment
    parent: _Box | None
    depth: int
    is_shown: bool
    cut_offs: int
    has_waited: bool = False
    has_exited: bool = False
    tried: list[Inference] = field(default_factory=list)


class _Tracer:
    """The events of one run. Only a depth-first search backtracks, so only it has redos."""

    def __init__(
        self,
        search: SteppingSearch,
        chosen: Chosen,
        depth_first: bool,
        report: Callable[[TraceEvent], None],
    ) -> None:
        self._search = search
        self._chosen = chosen
        self._depth_first = depth_first
        self._report = report
        self._cut_offs = 0  # before the present step
        self._branch: list[_Box] = []  # in the order called
        self._calls: dict[tuple[Goal, Inference | None], _Box] = {}
        self._boxes: dict[Inference, _Box] = {}

    def attach(self) -> None:
        self._search.on_select = self._selected
        self._search.on_call = self._called
        self._search.observe = self._expanded

    def _selected(self, state: State | None) -> None:
        self._cut_offs = self._search.attempt.cut_offs
        if state is None:
            self._back_to(None)
        else:
            self._arrive(state)

    def _called(self, state: State) -> None:
        if not state.more:
            self._new_box(state.agenda[0], _latest(state.history), state.moment)

    def _expanded(self, state: State, children: list[State]) -> None:
        if state.more:
            return
        box = self._calls[state.agenda[0], _latest(state.history)]
        if children and len(children[0].negations) > len(state.negations):
            box.has_exited = True
            self._emit(Port.WAIT, box, state.moment)
            self._exit_above(box, state.moment)
        elif not (self._depth_first or children or self._searches_within(box.goal)):
            is_cut_off = self._search.attempt.cut_offs > self._cut_offs
            self._emit(Port.CUT_OFF if is_cut_off else Port.FAIL, box, box.moment)

    def _new_box(self, goal: Goal, after: Inference | None, moment: Moment) -> _Box:
        parent = self._boxes.get(goal.parent)
        depth = parent.depth + parent.is_shown if parent else 0
        box = _Box(goal, after, moment, parent, depth, self._shows(goal), self._cut_offs)
        self._calls[goal, after] = box
        if self._depth_first:
            self._branch.append(box)
        self._emit(Port.CALL, box, moment)
        return box

    def _arrive(self, state: State) -> None:
        """Report what the step that led to a state has done, unless that has been reported."""
        inference = _latest(state.history)
        if inference is None or inference.goal is None or inference in self._boxes:
            return
        after = _latest(state.history[1])
        box = self._calls.get((inference.goal, after))
        if box is None:
            box = self._new_box(inference.goal, after, inference.moment)
            box.has_waited = True
        is_inner = inference.rule in (Rule.NEGATION, Rule.FINDALL)
        if self._depth_first:
            self._back_to(box)
            if box.tried and not is_inner:
                self._redo(box)
        box.tried.append(inference)
        self._boxes[inference] = box
        if not inference.subgoals:
            box.has_exited = True
            port = Port.ASSUME if inference.rule is Rule.ASSUMED else Port.EXIT
            self._emit(port, box, state.moment)
            self._exit_above(box, state.moment)

    def _exit_above(self, box: _Box, moment: Moment) -> None:
        """Report the exit of each goal whose last subgoal this was."""
        while box.parent and not box.has_waited:
            inference = box.goal.parent
            is_inner = inference.rule in (Rule.NEGATION, Rule.FINDALL)
            if is_inner or box.goal is not inference.subgoals[-1]:
                return
            box = box.parent
            box.has_exited = True
            self._emit(Port.EXIT, box, moment)

    def _back_to(self, target: _Box | None) -> None:
        """Give up the calls made since one; those that were still unproved have failed."""
        while self._branch and self._branch[-1] is not target:
            box = self._branch.pop()
            if not box.has_exited:
                is_cut_off = self._cut_offs > box.cut_offs
                self._emit(Port.CUT_OFF if is_cut_off else Port.FAIL, box, box.moment)
            self._calls.pop((box.goal, box.after), None)
            for inference in box.tried:
                del self._boxes[inference]

    def _redo(self, box: _Box) -> None:
        reopened = [box]
        while (outer := reopened[-1]).parent and outer.parent.has_exited and not outer.has_waited:
            reopened.append(outer.parent)
        for outer in reversed(reopened):
            if outer.has_exited:
                outer.has_exited, outer.cut_offs = False, self._cut_offs
            self._emit(Port.REDO, outer, outer.moment)

    def _shows(self, goal: Goal) -> bool:
        if goal.in_library:
            return False
        term = deref(goal.term)
        if not is_callable(term) or self._search.database.meaning(key_of(term)) in _CONNECTIVES:
            return False
        return not self._chosen or not self._chosen.isdisjoint([key_of(term), key_of(term)[0]])

    def _searches_within(self, goal: Goal) -> bool:
        term = deref(goal.term)
        if not is_callable(term):
            return False
        meaning = self._search.database.meaning(key_of(term), goal.in_library)
        if isinstance(meaning, Predicate):
            return is_declared("deterministic", meaning, term)
        return meaning in _INNER_SEARCHES

    def _emit(self, port: Port, box: _Box, moment: Moment) -> None:
        if box.is_shown and not self._search.attempt.muted:
            timeline = self._search.timeline
            now = timeline.now
            timeline.move_to(moment)
            goal = format_term(box.goal.term, limit=MAX_TRACED_LENGTH)
            timeline.move_to(now)
            self._report(TraceEvent(port, goal, box.depth))


def _latest(history: History) -> Inference | None:
    return history[0] if history else None
