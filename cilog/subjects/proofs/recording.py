"""Watches the interpreter, and keeps the states that a textbook would draw.

A predicate of the library counts as one step, as a builtin does, and regrouping a conjunction as
none. So several of the interpreter's states may belong to one visit.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from cilog.engine.derivation import Inference, Rule, State, Subgoal
from cilog.engine.goals import (
    And,
    Call,
    Catch,
    Cut,
    Findall,
    IfThenElse,
    MetaCall,
    Not,
    Or,
    SoftCut,
)
from cilog.engine.interpreter import Interpreter
from cilog.engine.strategies import DepthFirst, Subsearch, Tracer
from cilog.explain.replay import MAX_INFERENCES
from cilog.pictures.scene import RecordFull
from cilog.terms.clause import Clause
from cilog.terms.model import Var, deref, has_functor


class Reason(Enum):
    """Why one resolvent follows from another."""

    CLAUSE = "clause"
    BUILTIN = "built-in"
    CUT = "cut"
    ALTERNATIVE = "one side of ;"
    SOFT_CUT = "one side of *->"
    CALL = "call"
    CAUGHT = "the exception is caught"
    TABLED = "from its table"
    THEN = "the condition holds"
    ELSE = "the condition fails"
    FIRST_PROOF = "first proof only"
    NEGATION = "negation as failure"
    DELAYED = "delayed until ground"
    FINDALL = "all solutions"
    ASSUMED = "assumed"
    TOLD = "the user's reply"
    OVERRIDDEN = "let succeed"


class Ending(Enum):
    """Why a branch goes no further."""

    SUCCESS = "success"
    FAILURE = "dead end"
    PRUNED = "removed by the cut"
    CUT_OFF = "cut off by the depth bound"
    UNNEEDED = "not needed"  # its sub-tree had been decided
    UNEXPLORED = "not explored"  # the search was stopped first
    ERROR = "error"
    THROWN = "throws an exception"
    ABANDONED = "removed by an exception"


class Cause(NamedTuple):
    reason: Reason
    inference: Inference | None = None
    number: int = 0  # of the clause in its predicate, from 1


@dataclass(eq=False, slots=True)
class Visit:
    """A node of the tree. It copies nothing: its state can bring its bindings back."""

    state: State
    search: Subsearch
    parent: Visit | None = None
    cause: Cause | None = None
    children: list[Visit] = field(default_factory=list)
    subtree: Visit | None = None
    ending: Ending | None = None  # of what follows any children
    is_reached: bool = False
    pending: int = 0  # its states on the frontier, and its sub-search while that is open


class _Place(NamedTuple):
    """Where a state belongs. It holds the state, so that no `id` in its key is used again."""

    state: State
    search: Subsearch
    visit: Visit
    cause: Cause | None = None  # of the step that is under way, if the state is inside one


class Recording(Tracer):
    """Watches a depth-first search, and raises RecordFull when it has seen as much as it may."""

    def __init__(self, interpreter: Interpreter, max_visits: int) -> None:
        self.interpreter = interpreter
        self.root = Visit(interpreter.state, interpreter.searches[0], pending=1)
        self.visits = 1
        self._max_visits = max_visits
        self._place = _Place(interpreter.state, self.root.search, self.root)
        self._places = {_key(interpreter.state): self._place}
        self._openers: dict[Subsearch, _Place] = {}
        self._closed: set[Subsearch] = set()
        self._in_library: dict[Inference, bool] = {}
        self._numbers: dict[Clause, int] = {}
        self._cut_offs = 0  # before the present step

    @property
    def current(self) -> Visit:
        """The node that the search is at."""
        return self._place.visit

    def ending_of(self, visit: Visit) -> Ending | None:
        """Return how a node ends, as far as the search has come; None if its children say all."""
        if visit.ending or not visit.pending:
            return visit.ending or (None if visit.children else Ending.FAILURE)
        frontier = visit.search.frontier
        assert isinstance(frontier, DepthFirst)
        if not visit.is_reached and not any(state is visit.state for state in frontier.stack):
            # The interpreter withholds a clause if an earlier one's cut may lie past the bound.
            is_clause = visit.cause and visit.cause.reason is Reason.CLAUSE
            return Ending.CUT_OFF if is_clause else Ending.UNNEEDED
        return Ending.UNNEEDED if visit.search in self._closed else Ending.UNEXPLORED

    def selected(self, state: State | None) -> None:
        if state is None:
            self._closed.add(self.root.search)
            return
        self._cut_offs = self.interpreter.run.cut_offs
        place = self._place = self._places.get(_key(state)) or self._started(state)
        place.visit.is_reached = True
        if self.visits >= self._max_visits or self.interpreter.steps > MAX_INFERENCES:
            raise RecordFull
        if place.search is place.visit.search:
            place.visit.pending -= 1
            if state.is_solution and (not state.assumed or state.assumed.is_consistent()):
                place.visit.ending = Ending.SUCCESS

    def expanded(self, state: State, children: list[State]) -> None:
        place, innermost = self._place, self.interpreter.searches[-1]
        if innermost is not place.search:
            self._openers[innermost] = place
            place.visit.pending += place.search is place.visit.search
        elif self.interpreter.run.cut_offs > self._cut_offs or (_is_cut(state) and not children):
            self._end(place, Ending.CUT_OFF)
        for child in children:
            self._add(place, child, place.cause or self._cause(state, child))

    def woken(self, state: State, children: list[State]) -> None:
        self._places[_key(state)] = self._place._replace(state=state)
        self.expanded(state, children)

    def caught(self, state: State, children: list[State]) -> None:
        place = self._places[_key(state)]
        if self.current is not place.visit:
            self.current.ending = Ending.THROWN
        for search in [one for one in self._openers if one not in self.interpreter.searches]:
            opener = self._openers.pop(search)
            self._closed.add(search)
            opener.visit.pending -= opener.search is opener.visit.search
            if opener.visit is not place.visit:
                opener.visit.ending = Ending.THROWN
        if not children:
            self._end(place, Ending.CUT_OFF)
        for child in children:
            self._add(place, child, place.cause or Cause(Reason.CAUGHT))

    def closed(self, search: Subsearch, states: list[State]) -> None:
        place = self._place = self._openers.pop(search)
        self._closed.add(search)
        place.visit.pending -= place.search is place.visit.search
        if not states and self.interpreter.run.cut_offs != search.cut_offs:
            self._end(place, Ending.CUT_OFF)
        for state in states:
            is_negation = isinstance(search.node, Not) and self._shows(place, search)
            cause = Cause(_conclusion(search, state))
            self._add(place, state, cause if is_negation else place.cause or cause)

    def pruned(self, state: State, removed: list[State]) -> None:
        for other in removed:
            place = self._places.get(_key(other))
            if place and place.search is place.visit.search:
                place.visit.pending -= 1
                if place.visit is not self.current:  # or else the library pruned its own search
                    place.visit.ending = Ending.PRUNED if _is_cut(state) else Ending.ABANDONED

    def _end(self, place: _Place, ending: Ending) -> None:
        if place.search is place.visit.search:
            place.visit.ending = ending

    def _started(self, state: State) -> _Place:
        """Place a state with which the innermost sub-search was opened."""
        search = self.interpreter.searches[-1]
        opener = self._openers[search]
        if not self._shows(opener, search):
            return self._keep(_Place(state, search, opener.visit, opener.cause))
        if not isinstance(search.node, Call):
            opener.visit.subtree = Visit(state, search)
            self.visits += 1
            self._in_library[state.resolvent[0].parent] = False
            return self._keep(_Place(state, search, opener.visit.subtree))
        # A deterministic goal's search opens with that goal already resolved.
        alone = search.outer._replace(resolvent=(search.outer.resolvent[0], None))
        root = opener.visit.subtree = opener.visit.subtree or Visit(alone, search)
        return self._add(_Place(alone, search, root), state, self._cause(alone, state))

    def _shows(self, opener: _Place, search: Subsearch) -> bool:
        """Say whether a sub-search has a sub-tree: the user wrote its goal, or wrote `not`."""
        if opener.search is not opener.visit.search:
            return False
        entered = opener.cause and opener.cause.inference
        return not opener.cause or bool(
            entered and entered.goal and has_functor(deref(entered.goal.term), "not", 1)
        )

    def _add(self, parent: _Place, state: State, cause: Cause | None) -> _Place:
        visit, is_hidden = parent.visit, parent.search is not parent.visit.search
        if cause is None or is_hidden or (state.resolvent and self._is_inside(state.resolvent[0])):
            return self._keep(_Place(state, parent.search, visit, cause))
        visit.children.append(child := Visit(state, parent.search, visit, cause))
        self.visits += 1
        return self._keep(_Place(state, parent.search, child))

    def _keep(self, place: _Place) -> _Place:
        self._places[_key(place.state)] = place
        place.visit.pending += place.search is place.visit.search
        return place

    def _cause(self, state: State, child: State) -> Cause | None:
        """Return the step from a state to its child, or None if the resolvent reads the same."""
        goal = state.resolvent[0]
        if child.more:
            return None
        if child.history is state.history:
            return Cause(Reason.DELAYED)
        inference = child.history[0]
        if inference.rule is Rule.CLAUSE and inference.clause:
            return Cause(Reason.CLAUSE, inference, self._number(inference.clause))
        if inference.rule in _REASONS:
            return Cause(_REASONS[inference.rule], inference)
        match goal.node:
            case And() if goal.node.parts:
                return None
            case MetaCall():
                return None if type(goal.node.term) is Var else Cause(Reason.CALL)
            case Catch():
                return Cause(Reason.CALL)
            case Cut():
                return Cause(Reason.CUT)
            case SoftCut():
                return Cause(Reason.SOFT_CUT)
            case Or():
                return Cause(Reason.ALTERNATIVE)
        return Cause(Reason.BUILTIN, inference)

    def _number(self, clause: Clause) -> int:
        if clause not in self._numbers:
            clauses = self.interpreter.database.predicates[clause.key].clauses
            self._numbers |= {one: number for number, one in enumerate(clauses, 1)}
        return self._numbers[clause]

    def _is_inside(self, goal: Subgoal) -> bool:
        """Say whether a goal is part of the proof of a library predicate, or of a tabled one."""
        inference, unknown = goal.parent, []
        while inference not in self._in_library:
            if inference.rule in (Rule.LIBRARY, Rule.TABLED) or not inference.goal:
                self._in_library[inference] = inference.rule is not Rule.QUERY
            else:
                unknown.append(inference)
                inference = inference.goal.parent
        self._in_library |= dict.fromkeys(unknown, self._in_library[inference])
        return self._in_library[inference]


_REASONS = {
    Rule.NEGATION: Reason.NEGATION,
    Rule.ASSUMED: Reason.ASSUMED,
    Rule.TABLED: Reason.TABLED,
    Rule.TOLD: Reason.TOLD,
    Rule.OVERRIDDEN: Reason.OVERRIDDEN,
}


def _conclusion(search: Subsearch, state: State) -> Reason:
    match search.node:
        case Not():
            return Reason.NEGATION
        case Findall():
            return Reason.FINDALL
        case IfThenElse():
            is_else = state.history[0].goal is search.outer.resolvent[0]
            return Reason.ELSE if is_else else Reason.THEN
    return Reason.FIRST_PROOF


def _is_cut(state: State) -> bool:
    return isinstance(state.resolvent[0].node, Cut)


def _key(state: State) -> Hashable:
    """Return what a state shares with the copy that stands for a builtin's other solutions."""
    return id(state.resolvent), id(state.moment), id(state.history)
