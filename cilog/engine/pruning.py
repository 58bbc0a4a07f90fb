"""What Prolog adds to the interpreter: cut, soft cut and exceptions.

Each removes states from the frontier, so each needs that to be a stack. Under another strategy, a
goal that may prune is proved by a depth-first sub-search.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from cilog.engine import delay
from cilog.engine.blame import not_callable, unknown_predicate
from cilog.engine.derivation import Inference, Rule, State, Subgoal, ancestors
from cilog.engine.goals import (
    And,
    ByClauses,
    Call,
    Catch,
    Cut,
    Goal,
    IfThenElse,
    MetaCall,
    Not,
    Or,
    SoftCut,
    body_of,
    goal_tree,
    has_cut,
)
from cilog.engine.interpreter import Interpreter
from cilog.engine.predicate import Predicate
from cilog.engine.run import Run
from cilog.engine.strategies import DepthFirst, Strategy, Subsearch
from cilog.errors import GoalError
from cilog.terms.model import Term, Var, deref, is_callable, key_of
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy


@dataclass(eq=False)
class Barrier:
    """How a frontier stood when a goal was called."""

    search: Subsearch
    height: int
    cut_offs: int  # when the clause, or the goal, began


class PrologInterpreter(Interpreter):
    """The whole language."""

    def __init__(self, run: Run, goal: Term, strategy: Strategy = DepthFirst) -> None:
        super().__init__(run, goal, strategy)
        # Each is asked, when an inference is first reached, whether it is to be taken.
        self._guards: dict[Inference, Callable[[], bool]] = {}
        self._catches: dict[Inference, tuple[Barrier, State]] = {}
        self._soft_cuts: set[Inference] = set()  # whose conditions have no proof yet
        if has_cut([subgoal.node for subgoal in self.root.subgoals]):
            self.searches[0].frontier = DepthFirst()
            self.root.barrier = self._barrier()
            self.searches[0].frontier.add([self.state])

    def _step(self, search: Subsearch, state: State) -> bool:
        guard = self._guards.pop(state.history[0], None) if state.history else None
        if guard and not guard():
            return False
        try:
            return super()._step(search, state)
        except GoalError as error:
            if not (error.is_catchable and self._caught(error.ball)):
                raise
        return False

    def _children(self, state: State) -> list[State]:
        goal: Subgoal = state.resolvent[0]
        node, term = goal.node, deref(goal.term)
        own = isinstance(node, Call) and self.database.predicates.get(key_of(term))
        if isinstance(node, Call) and own and own is not node.meaning and not node.scope.in_library:
            node = goal.node = goal_tree(node.term, node.scope)  # it has since been asserted
        if goal.index == 1:
            self._soft_cuts.discard(goal.parent)
        self.bindings.occurs_check = self._checks_occurs(node)
        if not isinstance(self.searches[-1].frontier, DepthFirst) and self._may_prune(node):
            return self._depth_first(state)
        match node:
            case Cut():
                return self._cut(state)
            case SoftCut():
                return self._soft_cut(state, node)
            case Catch():
                barrier = self._barrier()
                (child,) = self._resolved(state, Rule.CONTROL, [_opaque(node.parts[0])])
                self._catches[child.history[0]] = barrier, state
                return [child]
            case ByClauses():
                called = deref(term[1])
                return self._by_clauses(state, self.database.predicates.get(key_of(called)), called)
        return super()._children(state)

    def _checks_occurs(self, node: Goal) -> bool:
        scope, language = node.scope, self.run.language
        if not isinstance(node, Call):
            language = language if scope.in_library else scope.language
        elif isinstance(node.meaning, Predicate) and not node.meaning.in_library:
            language = next((clause.language for clause in node.meaning.clauses), language)
        return self.run.checks_occurs(language)

    def _by_calling(self, state: State, node: Goal, term: Term) -> list[State]:
        barrier = self._barrier()
        children = super()._by_calling(state, node, term)
        for inference in (child.history[0] for child in children if child.history[0].subgoals):
            called = inference.subgoals[0]
            if not _is_body(called.node):
                return self._after_error(state, not_callable(called.term))
            if has_cut([called.node]) and not isinstance(barrier.search.frontier, DepthFirst):
                return self._depth_first(state)
            inference.barrier = barrier
        return children

    def _by_clauses(self, state: State, predicate: Predicate | None, term: Term) -> list[State]:
        children, earlier = super()._by_clauses(state, predicate, term), None
        for inference in (child.history[0] for child in children):
            if has_cut([subgoal.node for subgoal in inference.subgoals]):
                inference.barrier = self._barrier()
            if earlier or inference.barrier:
                self._guards[inference] = partial(self._begins, inference, earlier)
            earlier = inference.barrier if inference.clause else None
        return children

    def _begins(self, inference: Inference, earlier: Barrier | None) -> bool:
        """Begin a clause, unless a branch that was cut off might have reached an earlier cut."""
        if earlier and earlier.cut_offs != self.run.cut_offs:
            self._remove(earlier)
            return False
        if inference.barrier:
            inference.barrier.cut_offs = self.run.cut_offs
        return True

    def _cut(self, state: State) -> list[State]:
        barrier, search = state.resolvent[0].parent.barrier, self.searches[-1]
        if barrier is None or barrier.search is not search:  # it is local to a sub-search
            barrier = Barrier(search, 0, search.cut_offs)
        self.tracer.pruned(state, self._remove(barrier))
        # After a cut-off, this may not be the first cut that an unbounded search would reach.
        return self._resolved_if(barrier.cut_offs == self.run.cut_offs, state)

    def _soft_cut(self, state: State, node: Goal) -> list[State]:
        condition, then, *otherwise = node.parts
        children = self._resolved(state, Rule.CONTROL, [_opaque(condition), then])
        if otherwise:
            first, cut_offs = children[0].history[0], self.run.cut_offs
            self._soft_cuts.add(first)
            children += self._resolved(state, Rule.CONTROL, otherwise)
            self._guards[children[1].history[0]] = lambda: (
                first in self._soft_cuts and cut_offs == self.run.cut_offs
            )
        return children

    def _caught(self, ball: Term) -> bool:
        """Go on with the recovery of the innermost catch/3 that takes a ball, if there is one."""
        thrower = self.state
        for barrier, state in self._active_catches():
            self.bindings.move_to(state.moment)
            goal = state.resolvent[0]
            if self.bindings.unify(deref(goal.term)[2], copy(ball)):
                children = self._resolved(state, Rule.CONTROL, [_opaque(goal.node.parts[1])])
                del self.searches[self.searches.index(barrier.search) + 1 :]
                self.tracer.pruned(thrower, self._remove(barrier))
                children *= barrier.cut_offs == self.run.cut_offs
                self.tracer.caught(state, children)
                barrier.search.frontier.add(children)
                return True
        self.bindings.move_to(thrower.moment)
        return False

    def _active_catches(self) -> list[tuple[Barrier, State]]:
        goals = ancestors(self.state.resolvent[0]) if self._catches else ()
        found = (self._catches.get(goal.parent) for goal in goals)
        return [catch for catch in found if catch and catch[0].search in self.searches]

    def _undefined(self, state: State, term: Term) -> list[State]:
        error = unknown_predicate(key_of(term))
        catchers = (deref(catch.resolvent[0].term)[2] for _, catch in self._active_catches())
        is_error = self.database.flags.get("unknown") == "error"
        if is_error or any(unifiable(catcher, error.ball) for catcher in catchers):
            return self._after_error(state, error)
        return super()._undefined(state, term)

    def _barrier(self) -> Barrier:
        search = self.searches[-1]
        height = len(search.frontier.stack) if isinstance(search.frontier, DepthFirst) else 0
        return Barrier(search, height, self.run.cut_offs)

    def _remove(self, barrier: Barrier) -> list[State]:
        frontier = barrier.search.frontier
        assert isinstance(frontier, DepthFirst)
        removed = frontier.stack[barrier.height :]
        del frontier.stack[barrier.height :]
        return removed[::-1]

    def _may_prune(self, node: Goal) -> bool:
        if isinstance(node, Call) and isinstance(predicate := node.meaning, Predicate):
            rules = (clause for clause in predicate.clauses if clause.body)
            return any(has_cut(body_of(rule, predicate, self.database)) for rule in rules)
        return isinstance(node, SoftCut | Catch)

    def _new_search(self, outer: State) -> Subsearch:
        is_within_depth_first = isinstance(self.searches[-1].frontier, DepthFirst)
        search = super()._new_search(outer)
        if isinstance(search.node, Not) and (is_within_depth_first or has_cut(search.node.parts)):
            search.frontier = DepthFirst()
        return search

    def _depth_first(self, outer: State) -> list[State]:
        search = self._new_search(outer)
        search.frontier, search.keeps_all = DepthFirst(), True
        search.node = Goal(outer.resolvent[0].term, outer.resolvent[0].node.scope)
        alone = outer._replace(resolvent=(outer.resolvent[0], None), moment=self.bindings.branch())
        search.frontier.add([alone])
        return []

    def _solved(self, search: Subsearch, state: State) -> None:
        if not search.keeps_all:
            return super()._solved(search, state)
        delay.leave_subsearch(self.bindings)
        resolvent, moment = search.outer.resolvent[1], self.bindings.branch()
        return self.searches[-2].frontier.add([state._replace(resolvent=resolvent, moment=moment)])


def _opaque(node: Goal) -> Goal:
    """Return a goal whose cuts reach no further than itself."""
    return MetaCall(("call", node.term), node.scope) if has_cut([node]) else node


def _is_body(node: Goal) -> bool:
    """Say whether each part of a goal could be called."""
    pending = [node]
    for part in pending:
        if isinstance(part, And | Or | IfThenElse | SoftCut) and key_of(part.term)[1] == 2:
            pending += part.parts
        elif not is_callable(part.term) and type(part.term) is not Var:
            return False
    return True
