"""Follows a search on the interpreter, and reports each call and what becomes of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice
from typing import TypeAlias

from cilog.engine.derivation import History, Inference, Moment, Rule, State, Subgoal
from cilog.engine.goals import And, Cut, IfThenElse, MetaCall, Or
from cilog.engine.interpreter import Interpreter
from cilog.engine.query import Query
from cilog.engine.strategies import DepthFirst, Tracer
from cilog.session.command import SessionState
from cilog.session.dialog import line
from cilog.session.messages import listed
from cilog.syntax.printer import format_term
from cilog.terms.model import Key, deref, is_callable, key_of

Chosen: TypeAlias = frozenset[str | Key]  # names and predicates to show; all if it is empty

MAX_INDENT = 20
MAX_NAMED_CLAUSES = 3
MAX_TRACED_LENGTH = 120  # characters
_SHOWN = (("once", 1), ("true", 0))  # other control constructs are seen only through their parts


class Port(Enum):
    """What happens to a goal."""

    CALL = "Call"
    EXIT = "Exit"
    ASSUME = "Assume"  # it exits without a proof
    REDO = "Redo"
    FAIL = "Fail"
    WAIT = "Wait"  # a `~` whose variables have no values yet
    CUT = "Cut"
    EXCEPTION = "Exception"  # a ball was thrown inside it, and is caught outside
    CUT_OFF = "Cut off"  # it has no further proof within the bound, but may have beyond it


def print_trace(session: SessionState, query: Query, chosen: Chosen) -> None:
    """Have a query print its trace as it runs. A run that begins again repeats no line."""
    restriction = query.restriction

    def start(search: Interpreter) -> None:
        nonlocal restriction
        if query.restriction != restriction and (restriction := query.restriction).fault:
            session.say(line(f"The search goes on at depth-bound {restriction.depth:,}."))
        search.tracer = _Ports(search, chosen, lambda text: session.say(line(text)))

    query.on_start = start


@dataclass(eq=False, slots=True)
class _Box:
    """One call of a goal, from its start until backtracking leaves it."""

    goal: Subgoal
    after: Inference | None  # the step before it, which tells it from other calls of this goal
    moment: Moment
    parent: _Box | None
    depth: int
    is_shown: bool
    cut_offs: int
    has_waited: bool = False
    has_exited: bool = False
    tried: list[Inference] = field(default_factory=list)


class _Ports(Tracer):
    """Byrd's box model. Only a depth-first search backtracks, so only it has redos."""

    def __init__(self, search: Interpreter, chosen: Chosen, say: Callable[[str], None]) -> None:
        self._search = search
        self._chosen = chosen
        self._depth_first = search.strategy is DepthFirst
        self._say = say
        self._cut_offs = 0  # before the present step
        self._is_unwinding = False
        self._branch: list[_Box] = []  # in the order called
        self._calls: dict[tuple[Subgoal, Inference | None], _Box] = {}
        self._boxes: dict[Inference, _Box] = {}

    def selected(self, state: State | None) -> None:
        self._cut_offs = self._search.run.cut_offs
        if state is None:
            self._back_to(None)
        else:
            self._arrive(state)

    def called(self, state: State) -> None:
        if not state.more:
            self._new_box(state.resolvent[0], _latest(state.history), state.moment)

    def expanded(self, state: State, children: list[State]) -> None:
        if state.more:
            return
        box = self._calls[state.resolvent[0], _latest(state.history)]
        if children and children[0].history is state.history and not children[0].more:
            box.has_exited = True
            self._emit(Port.WAIT, box, state.moment)
            self._exit_above(box, state.moment)
        elif not (self._depth_first or children or self._searches_within(box.goal)):
            is_cut_off = self._search.run.cut_offs > self._cut_offs
            self._emit(Port.CUT_OFF if is_cut_off else Port.FAIL, box, box.moment)

    def pruned(self, state: State, removed: list[State]) -> None:
        box = self._calls.get((state.resolvent[0], _latest(state.history)))
        if not isinstance(state.resolvent[0].node, Cut):
            self._is_unwinding = True
        elif box and self._shows(box.goal):
            self._say_at(box, f"{Port.CUT.value}: removes {_described(removed)}")

    def _new_box(self, goal: Subgoal, after: Inference | None, moment: Moment) -> _Box:
        parent = self._boxes.get(goal.parent)
        depth = parent.depth + parent.is_shown if parent else 0
        is_shown = self._shows(goal) and not isinstance(goal.node, Cut)
        box = _Box(goal, after, moment, parent, depth, is_shown, self._cut_offs)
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
                port = Port.CUT_OFF if self._cut_offs > box.cut_offs else Port.FAIL
                self._emit(Port.EXCEPTION if self._is_unwinding else port, box, box.moment)
            self._calls.pop((box.goal, box.after), None)
            for inference in box.tried:
                del self._boxes[inference]
        self._is_unwinding = False

    def _redo(self, box: _Box) -> None:
        reopened = [box]
        while (outer := reopened[-1]).parent and outer.parent.has_exited and not outer.has_waited:
            reopened.append(outer.parent)
        for outer in reversed(reopened):
            if outer.has_exited:
                outer.has_exited, outer.cut_offs = False, self._cut_offs
            self._emit(Port.REDO, outer, outer.moment)

    def _shows(self, goal: Subgoal) -> bool:
        if goal.in_library or not is_callable(term := deref(goal.term)):
            return False
        if isinstance(goal.node, And | Or | IfThenElse | MetaCall) and key_of(term) not in _SHOWN:
            return False
        return not self._chosen or not self._chosen.isdisjoint([key_of(term), key_of(term)[0]])

    def _searches_within(self, goal: Subgoal) -> bool:
        outer = self._search.searches[-1].outer
        return len(self._search.searches) > 1 and outer.resolvent[0] is goal

    def _emit(self, port: Port, box: _Box, moment: Moment) -> None:
        if box.is_shown and not self._search.run.muted:
            timeline = moment.timeline
            now = timeline.now
            timeline.move_to(moment)
            goal = format_term(box.goal.term, limit=MAX_TRACED_LENGTH)
            timeline.move_to(now)
            self._say_at(box, f"{port.value}: {goal}")

    def _say_at(self, box: _Box, text: str) -> None:
        indent = "  " * (1 + min(box.depth, MAX_INDENT))
        depth = f"[{box.depth}] " if box.depth > MAX_INDENT else ""
        self._search.run.show(f"{indent}{depth}{text}", self._say)


def _described(removed: list[State]) -> str:
    ends = (state.history[0] for state in removed if not state.more)
    clauses = (end.clause for end in ends if end.rule is Rule.CLAUSE and end.clause.origin.file)
    parts = [
        f"the clause on line {one.position.line}" for one in islice(clauses, MAX_NAMED_CLAUSES)
    ]
    if len(parts) < len(removed):
        parts.append("other choices" if parts else "the choices made before it")
    return listed(parts) or "nothing"


def _latest(history: History) -> Inference | None:
    return history[0] if history else None
