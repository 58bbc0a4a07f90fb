"""The interpreter: SLD resolution over the goal tree, one step at a time, keeping the proof.

A State is a node of the SLD tree. A step takes one from the frontier, selects the first goal of
its resolvent, and adds a child for each way to resolve that goal. A `~`, a condition and a
`findall` are each decided by a sub-search, which has a frontier of its own.

The compiled engine must agree with this one, and every explanation comes from watching it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

from cilog.engine import delay
from cilog.engine.blame import blame, not_callable
from cilog.engine.builtin import Alternative, Builtin, CutOff, Rewrite
from cilog.engine.derivation import (
    Inference,
    Renaming,
    Rule,
    State,
    Subgoal,
    Timeline,
    ancestors,
    pushed,
)
from cilog.engine.goals import (
    And,
    Call,
    Differ,
    Findall,
    Goal,
    IfThenElse,
    Not,
    Or,
    Scope,
    Unify,
    body_of,
    call_arguments,
    extended,
    goal_tree,
)
from cilog.engine.mutable import MutableTimeline
from cilog.engine.outcomes import Solutions, StepLimit
from cilog.engine.predicate import Predicate
from cilog.engine.run import AtBound, Run
from cilog.engine.strategies import DepthFirst, Strategy, Subsearch, Tracer, postponed
from cilog.errors import GoalError
from cilog.terms.clause import Clause
from cilog.terms.model import Term, arguments_of, deref, is_callable, key_of, operands
from cilog.terms.walk import copy, variables

STEP_WORK = 40  # steps of the trampoline that one step here is counted as


class Interpreter:
    """Finds the proofs of a goal one at a time, in the order that a strategy gives."""

    is_suspended = False  # after an error, it must be replayed

    def __init__(self, run: Run, goal: Term, strategy: Strategy = DepthFirst) -> None:
        self.run = run
        self.database = run.database
        timeline = MutableTimeline if run.log.has_mutable_terms else Timeline
        self.bindings = run.bindings = timeline(run.bindings.occurs_check)
        self.strategy = strategy
        self.tracer = Tracer()
        self.steps = 0
        renaming: Renaming = {}
        scope = Scope(self.database, language=run.query_language)
        body = [term for part in operands(goal, "&") for term in operands(part, ",")]
        query = Clause("yes", tuple(body), language=scope.language)
        self.root = Inference(None, Rule.QUERY, self.bindings.now, 0, renaming, query)
        self.root.needs(goal_tree(term, scope) for term in query.body)
        self.values = [copy(variable, renaming) for variable in variables(goal)]
        self.state: State = State(pushed(self.root.subgoals, None), self.bindings.now)
        run.proof_state = lambda: self.state
        self.searches = [Subsearch(None, strategy(), self.state, 0)]  # the innermost is last
        self.searches[0].frontier.add([self.state])

    def next(self, max_steps: int | None = None) -> bool:
        """Go on to the next solution, which is then `state`, and say whether there is one."""
        for _ in count() if max_steps is None else range(max_steps):
            self.steps += 1
            self.run.bound.worked(STEP_WORK)
            search = self.searches[-1]
            state = search.frontier.select()
            try:
                if state is not None:
                    if self._step(search, state):
                        return True
                elif search.node:
                    self._close(self._exhausted(search))
                else:
                    self.tracer.selected(None)
                    return False
            except GoalError as error:
                if self.strategy is DepthFirst or not postponed(error, self.state, self.searches):
                    raise
        raise StepLimit

    def run_through(self, max_steps: int | None = None) -> None:
        """Search on, past any solutions, for the sake of what happens on the way."""
        with suppress(StepLimit):
            while self.next(max_steps and max_steps - self.steps):
                pass

    def _step(self, search: Subsearch, state: State) -> bool:
        """Explore one node, and say whether it is a solution of the query."""
        self.state = state
        self.bindings.move_to(state.moment)
        self.run.muted = state.repeated or search.muted
        self.tracer.selected(state)
        if not state.more and (woken := delay.take_woken(self.bindings)):
            resolvent, moment = (self._woken(woken, state), state.resolvent), self.bindings.branch()
            self.state = state = state._replace(resolvent=resolvent, moment=moment)
            self.bindings.move_to(moment)
            children = self._children(state)
            self.tracer.woken(state, children)
            search.frontier.add(children)
        elif state.resolvent:
            self.tracer.called(state)
            children = self._children(state)
            self.tracer.expanded(state, children)
            search.frontier.add(children)
        elif all(map(self._may_flounder, state.delayed)):
            if search.node is None:
                return True
            self._solved(search, state)
        return False

    def _woken(self, woken: delay.DelayedGoal | delay.FrozenGoal, state: State) -> Subgoal:
        """Return the subgoal for a woken goal. A frozen one stands where the binding was made."""
        if isinstance(woken, delay.DelayedGoal):
            origin: Subgoal = woken.origin
            return origin
        binder = state.history[0].goal
        node = goal_tree(woken.goal, Scope(self.database, in_library=True))
        return Subgoal(node, woken.goal, binder.parent, binder.index)

    def _children(self, state: State) -> list[State]:
        """Resolve the first goal of a state in every way."""
        if state.more:
            return self._next_child(state, state.more)
        goal: Subgoal = state.resolvent[0]
        term = deref(goal.term)
        match node := goal.node:
            case Call(Builtin() as builtin):
                return self._next_child(state, self._by_builtin(state, builtin, term))
            case Call(Predicate() as predicate) if predicate.has_handlers:
                if predicate.is_declared("deterministic", term):
                    return self._first_proof_only(state, predicate, term)
                return self._next_child(state, self._by_handlers(state, predicate, term))
            case Call(Predicate() | None as meaning):
                return self._by_clauses(state, meaning, term)
            case And():
                return self._resolved(
                    state, Rule.CONTROL if node.parts else Rule.BUILTIN, node.parts
                )
            case Or():
                return [
                    s for part in node.parts for s in self._resolved(state, Rule.CONTROL, [part])
                ]
            case Unify():
                return self._resolved_if(self.bindings.unify(term[1], term[2]), state)
            case Differ():
                differ = self.bindings.differ if node.waits else self.bindings.clashes
                return self._resolved_if(differ(term[1], term[2]), state)
            case Not() if node.waits and delay.awaited_variable(term[1]):
                delay.delay(self.bindings, delay.DelayedGoal(term[1], goal))
                return [state._replace(resolvent=state.resolvent[1], moment=self.bindings.branch())]
            case Not() if node.handler and node.handler.negate:
                ways = node.handler.negate(self.run, term[1])
                return self._next_child(state, (self._resolved(state, Rule(w.value)) for w in ways))
            case Not() if node.waits:
                inner = goal_tree(delay.opened(term[1]), node.scope)
                return self._open(state, Rule.NEGATION, [inner], is_instance=True)
            case Not():
                return self._open(state, Rule.NEGATION, node.parts)
            case IfThenElse():
                return self._open(state, Rule.CONTROL, node.parts[:2])
            case Findall():
                return self._open(state, Rule.FINDALL, node.parts)
        return self._by_calling(state, node, term)

    def _by_calling(self, state: State, node: Goal, term: Term) -> list[State]:
        called, *added = map(deref, call_arguments(term))
        if not is_callable(called):
            return self._after_error(state, not_callable(called))
        language = self.run.language if node.scope.in_library else node.scope.language
        try:
            inner = goal_tree(extended(called, added), Scope(self.database, language=language))
        except GoalError as error:
            return self._after_error(state, error)
        return self._resolved(state, Rule.CONTROL, [inner], is_instance=True)

    def _by_clauses(self, state: State, predicate: Predicate | None, term: Term) -> list[State]:
        depth: int | None = state.resolvent[0].parent.depth
        if not (predicate and predicate.in_library):
            depth = self._entered(state.resolvent[0].parent.depth, term)
        if depth is None:
            self.tracer.cut_off(state)
            children = self._after_error(state, AtBound())
            self.run.cut_offs += not children
            return children
        if predicate is None:
            return self._undefined(state, term)
        rule, children = Rule.LIBRARY if predicate.in_library else Rule.CLAUSE, []
        for clause in predicate.candidates(arguments_of(term)):
            renaming: Renaming = {}
            if self.bindings.match(clause.head, term, renaming):
                inference = Inference(
                    state.resolvent[0], rule, state.moment, depth, renaming, clause
                )
                inference.needs(body_of(clause, predicate, self.database))
                children.append(self._child(state, inference))
            self.bindings.undo(0)
        return children

    def _undefined(self, state: State, term: Term) -> list[State]:
        self.run.undefined(key_of(term))
        return []

    def _entered(self, depth: int, term: Term) -> int | None:
        """Return the depth of a call's subgoals, or None if the call is cut off."""
        bound = self.run.bound
        if depth < bound.limit:
            return depth + 1
        allowed = bound.enter(depth, key_of(term), arguments_of(term), self.bindings)
        return None if allowed is None else allowed + 1

    def _child(self, state: State, inference: Inference) -> State:
        """Return the state in which an inference's subgoals replace the first goal."""
        resolvent = pushed(inference.subgoals, state.resolvent[1])
        return State(resolvent, self.bindings.branch(), (inference, state.history), state.steps + 1)

    def _resolved(
        self, state: State, rule: Rule, nodes: Sequence[Goal] = (), is_instance: bool = False
    ) -> list[State]:
        """Return the child for a step that uses no clause, under the bindings just made."""
        goal = state.resolvent[0]
        renaming = None if is_instance else goal.parent.renaming
        inference = Inference(goal, rule, state.moment, goal.parent.depth, renaming)
        inference.barrier = goal.parent.barrier
        return [self._child(state, inference.needs(nodes))]

    def _resolved_if(self, holds: bool, state: State, rule: Rule = Rule.BUILTIN) -> list[State]:
        children = self._resolved(state, rule) if holds else []
        self.bindings.undo(0)
        return children

    # Builtins and handlers give their children lazily, as there may be no end to them.

    def _next_child(self, state: State, source: Iterator[list[State]]) -> list[State]:
        """Return the next children from a source, then a state that stands for the others."""
        try:
            children = next(source, None)
        except CutOff:
            self.run.cut_offs += 1
            return []
        except GoalError as error:
            return self._after_error(state, error)
        others = (
            [] if children is None or isinstance(children, _Last) else [state._replace(more=source)]
        )
        return [one._replace(steps=state.steps + 1) for one in (*(children or ()), *others)]

    def _by_builtin(self, state: State, builtin: Builtin, term: Term) -> Iterator[list[State]]:
        arguments = arguments_of(term)
        result = builtin.run(self.run, *[arguments[position] for position in builtin.inputs])
        targets = [arguments[position] for position in builtin.outputs]
        for solution in result if builtin.many else [result]:
            holds = solution is not None and all(map(self.bindings.unify, targets, solution))
            children = self._resolved_if(holds, state)
            yield children if builtin.many else _Last(children)

    def _by_handlers(self, state: State, predicate: Predicate, term: Term) -> Iterator[list[State]]:
        for handler in self.database.handlers(predicate):
            for alternative in handler.prove(self.run, predicate, term):
                if alternative is Alternative.PASS:
                    break
                if isinstance(alternative, Rewrite):
                    node = goal_tree(alternative.goal, Scope(self.database, in_library=True))
                    yield _Last(self._resolved(state, Rule.TABLED, [node], is_instance=True))
                else:
                    yield self._resolved(state, Rule(alternative.value))
            else:
                return
        if predicate.clauses or not self.database.handlers(predicate):
            yield _Last(self._by_clauses(state, predicate, term))

    # Sub-searches. One that was cut off decides nothing, unless it proved a negated goal.

    def _open(
        self, outer: State, rule: Rule, nodes: Sequence[Goal], is_instance: bool = False
    ) -> list[State]:
        """Begin to search for the first of some nodes, on behalf of the first goal of `outer`."""
        search = self._new_search(outer)
        (start,) = self._resolved(outer, rule, nodes, is_instance)
        first, *search.then = start.history[0].subgoals
        search.frontier.add([start._replace(resolvent=(first, None))])
        return []

    def _first_proof_only(self, outer: State, predicate: Predicate, term: Term) -> list[State]:
        search = self._new_search(outer)
        alone = outer._replace(resolvent=(outer.resolvent[0], None), moment=self.bindings.branch())
        self.bindings.move_to(alone.moment)
        search.frontier.add(self._next_child(alone, self._by_handlers(alone, predicate, term)))
        self.bindings.move_to(outer.moment)
        return []

    def _new_search(self, outer: State) -> Subsearch:
        node = outer.resolvent[0].node
        # Only `~` may use another strategy: the others depend on which proof comes first.
        frontier = self.strategy() if isinstance(node, Not) else DepthFirst()
        solutions = Solutions(self.bindings) if isinstance(node, Findall) else None
        search = Subsearch(node, frontier, outer, self.run.cut_offs, self.run.muted, solutions)
        self.searches.append(search)
        delay.enter_subsearch(self.bindings)
        return search

    def _close(self, states: list[State]) -> None:
        self.tracer.closed(self.searches.pop(), states)
        self.searches[-1].frontier.add(states)

    def _solved(self, search: Subsearch, state: State) -> None:
        goal, rest = search.outer.resolvent
        if isinstance(search.node, Not):
            self.run.cut_offs = search.cut_offs
            self._close([])
        elif search.solutions:
            search.solutions.add(deref(goal.term)[1])
            search.proofs.append(state)
        elif isinstance(search.node, IfThenElse) and self.run.cut_offs != search.cut_offs:
            self._close([])  # this may not be the first proof, which is the only one that counts
        else:
            delay.leave_subsearch(self.bindings)
            resolvent = pushed(search.then, rest)
            self._close([state._replace(resolvent=resolvent, moment=self.bindings.branch())])

    def _exhausted(self, search: Subsearch) -> list[State]:
        """Return what follows from a sub-search that has no more proofs."""
        outer, node = search.outer, search.node
        if search.error:
            error, self.state = search.error
            raise error
        if self.run.cut_offs != search.cut_offs:
            return []
        self.bindings.move_to(outer.moment)
        if isinstance(node, Not):
            return self._resolved(outer, Rule.NEGATION)
        if search.solutions:
            holds = search.solutions.finish(deref(outer.resolvent[0].term)[3])
            states = self._resolved_if(holds, outer, Rule.FINDALL)
            for state in states:
                state.history[0].solutions = tuple(search.proofs)
            return states
        return (
            self._resolved(outer, Rule.CONTROL, node.parts[2:]) if node and node.parts[2:] else []
        )

    # Errors. The user may override one, and let its goal succeed or fail.

    def _may_flounder(self, goal: Subgoal) -> bool:
        self.state = self.state._replace(resolvent=(goal, None))
        return self._is_overridden(goal, delay.floundered(deref(goal.term)[1]))

    def _after_error(self, state: State, error: GoalError) -> list[State]:
        self.bindings.undo(0)
        holds = self._is_overridden(state.resolvent[0], error)
        return self._resolved_if(holds, state, Rule.OVERRIDDEN)

    def _is_overridden(self, goal: Subgoal, error: GoalError) -> bool:
        term = deref(goal.term)
        caller = next(g for g in ancestors(goal) if g.parent.clause and not g.in_library)
        clause = caller.parent.clause
        if clause and (self.run.log.stops_at_bound or not isinstance(error, AtBound)):
            term = term if is_callable(term) else ("call", term)
            blame(error, term, clause.body[caller.index], caller.term, clause.position)
        return self.run.override(error)


class _Last(list[State]):
    """Children after which their source has no others."""
