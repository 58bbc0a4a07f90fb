"""One step of resolution: the children of a state."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cilog.engine.askables import Reply, Value, question_about
from cilog.engine.blame import blame, not_callable
from cilog.engine.database import Database
from cilog.engine.goals import is_declared, needs_clauses
from cilog.engine.journal import AtBound, Attempt
from cilog.engine.predicate import Predicate
from cilog.engine.protocol import Builtin, Control, CutOff
from cilog.engine.stepping.state import Goal, Inference, Rule, State, ancestors
from cilog.engine.stepping.timeline import Timeline
from cilog.errors import GoalError
from cilog.subjects.abduction.assumptions import suppositions
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var, arguments_of, deref, is_callable, key_of
from cilog.terms.walk import copy


class Resolver:
    """Expands the first goal of a state. The timeline must be at that state's moment."""

    def __init__(
        self,
        database: Database,
        attempt: Attempt,
        timeline: Timeline,
    ) -> None:
        self.database = database
        self.attempt = attempt
        self.timeline = timeline
        self.on_cut_off: Callable[[State], None] = lambda state: None

    def proved(
        self,
        state: State,
        rule: Rule,
        subgoals: Sequence[Term] = (),
        clause: Clause | None = None,
        in_library: bool | None = None,
    ) -> list[State]:
        """Return the child in which subgoals replace the first goal, under the bindings just made.

        There is none if those bindings break a waiting `\\=`.
        """
        goal, agenda = state.agenda
        differences = self._still_waiting(state.differences)
        moment = self.timeline.branch()
        if differences is None:
            return []
        depth = goal.depth - (clause is not None and not in_library)
        in_library = goal.in_library if in_library is None else in_library
        inference = Inference(goal, rule, state.moment, clause)
        inference.subgoals = tuple(
            Goal(term, inference, index, depth, in_library) for index, term in enumerate(subgoals)
        )
        for subgoal in reversed(inference.subgoals):
            agenda = (subgoal, agenda)
        history = (inference, state.history)
        return [
            State(
                agenda,
                moment,
                history,
                differences,
                state.negations,
                state.steps + 1,
                state.assumed,
            )
        ]

    def _still_waiting(self, differences: tuple[Term, ...]) -> tuple[Term, ...] | None:
        if not differences or not self.timeline.trail:
            return differences
        unifiers = [self.timeline.unifier(left, right) for _, left, right in differences]
        if any(unifier == [] for unifier in unifiers):
            return None
        return tuple(goal for goal, unifier in zip(differences, unifiers, strict=True) if unifier)

    def by_clauses(self, state: State, predicate: Predicate | None) -> list[State]:
        goal = state.agenda[0]
        term = deref(goal.term)
        if goal.depth == 0 and not (predicate and predicate.in_library):
            self.on_cut_off(state)
            ruling = self.attempt.ruling()
            if ruling or (ruling is None and self.decide(goal, AtBound())):
                return self.proved(state, Rule.DECIDED)
            self.attempt.cut_off()
            return []
        if predicate is None:
            self.attempt.undefined(key_of(term))
            return []
        children = []
        for clause in predicate.candidates(arguments_of(term)):
            children += self.by_clause(state, clause, predicate.in_library)
        return children

    def by_clause(self, state: State, clause: Clause, in_library: bool) -> list[State]:
        renaming: dict[Var, Term] = {}
        if not self.timeline.match(clause.head, state.agenda[0].term, renaming):
            self.timeline.undo(0)
            return []
        body = [copy(subgoal, renaming) for subgoal in clause.body]
        return self.proved(
            state, Rule.LIBRARY if in_library else Rule.CLAUSE, body, clause, in_library
        )

    def by_declarations(self, state: State, predicate: Predicate) -> list[State]:
        """Try to assume the goal, then to ask about it, then its clauses."""
        term, journal = deref(state.agenda[0].term), self.attempt.journal
        try:
            ways = list(suppositions(predicate, term, state.assumed, journal.choices))
        except GoalError as error:
            return self.after_error(state, error)
        children = []
        for way in ways:
            unified = self.timeline.unify(term, way.instance)
            if assumed := unified and state.assumed.including(way, journal.nogoods):
                children += self.proved(state._replace(assumed=assumed), Rule.ASSUMED)
            self.timeline.undo(0)
        told = self._by_asking(state) if is_declared("askable", predicate, term) else None
        if told is None and needs_clauses(predicate):
            told = self.by_clauses(state, predicate)
        return children + (told or [])

    def by_refuting(self, state: State, negated: Term) -> list[State]:
        """Prove a `~` in a program with probabilistic choices, whose outcomes it may assume."""
        try:
            ways = state.more or self.attempt.refutations(negated, state.assumed)
            assumed = next(ways, None)
        except GoalError as error:
            return self.after_error(state, error)
        if assumed is None:
            return []
        rule = Rule.ASSUMED if assumed.outcomes else Rule.NEGATION
        others = state._replace(more=ways, steps=state.steps + 1)
        return [*self.proved(state._replace(assumed=assumed), rule), others]

    def _by_asking(self, state: State) -> list[State] | None:
        """Return the children that the user's reply gives, or None if the reply is `unknown`."""
        term = deref(state.agenda[0].term)
        reply = self.attempt.journal.replies.recall(term)
        if reply is None:
            return self.after_error(state, question_about(term))
        if isinstance(reply, Value):
            return self.by_unifying(state, term[2], reply.term, Rule.TOLD)
        if reply is Reply.UNKNOWN:
            return None
        return self.proved(state, Rule.TOLD) if reply is Reply.YES else []

    def by_builtin(self, state: State, builtin: Builtin) -> list[State]:
        """Return the child for the next solution, then a state that stands for the others."""
        arguments = arguments_of(deref(state.agenda[0].term))
        try:
            solutions = state.more or self._solutions(builtin, arguments)
            solution = next(solutions, None)
        except CutOff:
            self.attempt.cut_off()
            return []
        except GoalError as error:
            return self.after_error(state, error)
        if solution is None:
            return []
        targets = [arguments[position] for position in builtin.outputs]
        children = self.by_unifying(state, ("all", *targets), ("all", *solution))
        if builtin.many:
            children.append(state._replace(more=solutions, steps=state.steps + 1))
        return children

    def _solutions(self, builtin: Builtin, arguments: Sequence[Term]) -> Iterator[Any]:
        result = builtin.run(self.attempt, *[arguments[position] for position in builtin.inputs])
        return iter(result if builtin.many else [result])

    def by_unifying(
        self, state: State, left: Term, right: Term, rule: Rule = Rule.BUILTIN
    ) -> list[State]:
        if self.timeline.unify(left, right):
            return self.proved(state, rule)
        self.timeline.undo(0)
        return []

    def by_control(self, state: State, control: Control) -> list[State]:
        """Expand a control that needs no search of its own."""
        term = deref(state.agenda[0].term)
        arguments = arguments_of(term)
        match control:
            case Control.AND:
                return self.proved(state, Rule.CONTROL, arguments)
            case Control.OR:
                return [s for side in arguments for s in self.proved(state, Rule.CONTROL, [side])]
            case Control.UNIFY:
                return self.by_unifying(state, *arguments)
            case Control.DIFFER:
                unifier = self.timeline.unifier(*arguments)
                if unifier:
                    state = state._replace(differences=(*state.differences, term))
                return [] if unifier == [] else self.proved(state, Rule.BUILTIN)
            case Control.CALL:
                called = deref(arguments[0])
                if not is_callable(called):
                    return self.after_error(state, not_callable(called))
                parts = (*arguments_of(called), *arguments[1:])
                goal = (key_of(called)[0], *parts) if parts else called
                return self.proved(state, Rule.CONTROL, [goal], in_library=False)
            case _:
                return self.proved(state, Rule.BUILTIN)

    def after_error(self, state: State, error: GoalError) -> list[State]:
        succeeds = self.decide(state.agenda[0], error)
        return self.proved(state, Rule.DECIDED) if succeeds else []

    def decide(self, goal: Goal, error: GoalError) -> bool:
        """Return what the user chose for a goal that gave an error, or raise the error."""
        term = deref(goal.term)
        term = term if is_callable(term) else ("call", term)
        for caller in ancestors(goal):
            clause = caller.parent.clause
            if clause and not caller.in_library:
                blame(error, term, clause.body[caller.index], caller.term, clause.position)
                break
        return self.attempt.decision(error)
