"""The plain engine's loop. A `~`, a condition or a `findall` is a search inside the search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum

from cilog.engine.askables import Question
from cilog.engine.blame import not_callable
from cilog.engine.database import Database
from cilog.engine.goals import collected, is_conditional, is_declared
from cilog.engine.journal import AtBound, Attempt
from cilog.engine.negation import awaited_variable, floundered, opened
from cilog.engine.outcomes import Solution, StepLimit, allowance
from cilog.engine.predicate import Predicate
from cilog.engine.protocol import Builtin, Control
from cilog.engine.stepping.frontier import DepthFirst, Frontier
from cilog.engine.stepping.resolution import Resolver
from cilog.engine.stepping.state import Goal, Inference, Rule, State
from cilog.engine.stepping.timeline import Timeline
from cilog.errors import GoalError
from cilog.subjects.abduction.assumptions import Assumptions
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var, deref, is_callable, key_of, make_list, operands
from cilog.terms.walk import copy, variables


class Purpose(Enum):
    QUERY = "query"
    NEGATION = "negation"
    CONDITION = "condition"
    DETERMINISTIC = "deterministic"
    FINDALL = "findall"


@dataclass
class Scope:
    """A search under way, and the state of the outer search that waits for its result."""

    purpose: Purpose
    frontier: Frontier
    outer: State  # its first goal is the one that this search decides
    cut_offs: int
    muted: bool = False
    error: tuple[GoalError, State] | None = None  # put off, and where it arose
    then: Sequence[Goal] = ()
    otherwise: Term = None
    solutions: list[State] = field(default_factory=list)
    assumptions: list[Assumptions] = field(default_factory=list)
    items: list[Term] = field(default_factory=list)
    restrictions: list[Term] = field(default_factory=list)


class SteppingSearch:
    """Finds the proofs of a goal one at a time, in the order that a frontier gives."""

    def __init__(
        self,
        database: Database,
        goal: Term,
        bound: int | None,
        attempt: Attempt,
        occurs_check: bool,
        new_frontier: Callable[[], Frontier] = DepthFirst,
    ) -> None:
        self.database = database
        self.attempt = attempt
        self.timeline = Timeline(occurs_check)
        self.resolver = Resolver(database, attempt, self.timeline)
        # Told of each state taken from a frontier, and of None when the whole search is over.
        self.on_select: Callable[[State | None], None] = lambda state: None
        # Told of each state whose first goal is about to be tried.
        self.on_call: Callable[[State], None] = lambda state: None
        # Told of each state that is expanded, and its children, while the timeline is at the state.
        self.observe: Callable[[State, list[State]], None] | None = None
        # Told of each inner search that ends, and of the states that follow from it.
        self.on_close: Callable[[Scope, list[State]], None] = lambda scope, states: None
        self.steps = 0
        self._new_frontier = new_frontier
        renaming: dict[Var, Term] = {}
        written = tuple(operands(goal, "&"))
        self.root = Inference(None, Rule.QUERY, self.timeline.now, Clause("yes", written))
        depth = -1 if bound is None else bound
        self.root.subgoals = tuple(
            Goal(copy(term, renaming), self.root, index, depth, False)
            for index, term in enumerate(written)
        )
        self._asked = [renaming[variable] for variable in variables(goal)]
        self.state = State(_pushed(self.root.subgoals, None), self.timeline.now)
        self._scopes = [Scope(Purpose.QUERY, new_frontier(), self.state, 0)]
        self._scopes[0].frontier.add([self.state])

    @property
    def scope(self) -> Scope:
        """The innermost search that is under way."""
        return self._scopes[-1]

    def next(self, most_steps: int | None = None) -> Solution | None:
        """Return the next solution. `state` is then the one that holds its proof."""
        for _ in allowance(most_steps):
            self.steps += 1
            scope = self._scopes[-1]
            state = scope.frontier.select()
            if state is None and scope.purpose is Purpose.QUERY:
                self.on_select(None)
                return None
            try:
                if state is None:
                    self._close(self._exhausted(scope))
                elif self._explore(scope, state):
                    return Solution(self._asked, list(state.differences), state.assumed.terms)
            except GoalError as error:
                if not self._put_off(error):
                    raise
        raise StepLimit

    def _explore(self, scope: Scope, state: State) -> bool:
        """Take one step from a state, and say whether it is a solution of the query."""
        self.state = state
        self.timeline.move_to(state.moment)
        self.attempt.muted = state.repeated or scope.muted
        self.on_select(state)
        if state.negations and not state.more and self._wake(state):
            return False
        if state.agenda:
            self.on_call(state)
            children = self._expand(state)
            if self.observe:
                self.observe(state, children)
            scope.frontier.add(children)
        elif all(map(self._may_flounder, state.negations)):
            if scope.purpose is Purpose.QUERY:
                return True
            self._solved(scope, state)
        return False

    def _put_off(self, error: GoalError) -> bool:
        """Keep an error under a `~` until no proof has been found that would make it moot.

        Another strategy tries branches that a depth-first search would never have reached.
        """
        if self._new_frontier is DepthFirst or isinstance(error, Question | AtBound):
            return False
        if self.scope.error and self.scope.error[0] is error:
            self._scopes.pop()
        negations = [n for n, s in enumerate(self._scopes) if s.purpose is Purpose.NEGATION]
        if negations:
            del self._scopes[negations[-1] + 1 :]
            self.scope.error = self.scope.error or (error, self.state)
        return bool(negations)

    def run_through(self, most_steps: int | None) -> None:
        """Search on, past any solutions, for the sake of what happens on the way."""
        with suppress(StepLimit):
            while self.next(most_steps and max(0, most_steps - self.steps)):
                pass

    def _expand(self, state: State) -> list[State]:
        goal = state.agenda[0]
        term = deref(goal.term)
        if not is_callable(term):
            return self.resolver.after_error(state, not_callable(term))
        meaning = self.database.meaning(key_of(term), goal.in_library)
        if isinstance(meaning, Builtin):
            return self.resolver.by_builtin(state, meaning)
        if isinstance(meaning, Control):
            return self._control(state, meaning, term)
        if not isinstance(meaning, Predicate) or not meaning.declarations:
            return self.resolver.by_clauses(state, meaning)
        if not is_declared("deterministic", meaning, term):
            return self.resolver.by_declarations(state, meaning)
        scope = self._open(Purpose.DETERMINISTIC, state)
        alone = state._replace(agenda=(goal, None), negations=())
        scope.frontier.add(self.resolver.by_declarations(alone, meaning))
        return []

    def _control(self, state: State, control: Control, term: Term) -> list[State]:
        goal, rest = state.agenda
        match control:
            case Control.NOT if awaited_variable(term[1]):
                return [state._replace(agenda=rest, negations=(*state.negations, goal))]
            case Control.NOT if "prob" in self.database.declared:
                return self.resolver.by_refuting(state, term[1])
            case Control.NOT:
                self._search(Purpose.NEGATION, state, opened(term[1]))
            case Control.UNPROVABLE:
                self._search(Purpose.NEGATION, state, term[1])
            case Control.ONCE | Control.IF:
                self._search(Purpose.CONDITION, state, *term[1:])
            case Control.OR if is_conditional(term[1], self.database, goal.in_library):
                self._search(Purpose.CONDITION, state, *deref(term[1])[1:]).otherwise = term[2]
            case Control.FINDALL:
                self._search(Purpose.FINDALL, state, term[2])
            case _:
                return self.resolver.by_control(state, control)
        return []

    def _wake(self, state: State) -> bool:
        """Start the oldest waiting `~` whose variables now have values, if there is one."""
        for goal in state.negations:
            negated = deref(goal.term)[1]
            if not awaited_variable(negated):
                others = tuple(other for other in state.negations if other is not goal)
                woken = state._replace(agenda=(goal, state.agenda), negations=others)
                if "prob" in self.database.declared:
                    self.scope.frontier.add(self.resolver.by_refuting(woken, negated))
                else:
                    self._search(Purpose.NEGATION, woken, opened(negated))
                return True
        return False

    def _may_flounder(self, goal: Goal) -> bool:
        variable = awaited_variable(deref(goal.term)[1])
        self.state = self.state._replace(agenda=(goal, None))
        return variable is None or self.resolver.decide(goal, floundered(variable))

    def _open(self, purpose: Purpose, outer: State) -> Scope:
        # Only `~` may use another strategy: the others depend on which proof comes first.
        frontier = self._new_frontier() if purpose is Purpose.NEGATION else DepthFirst()
        self._scopes.append(
            Scope(purpose, frontier, outer, self.attempt.cut_offs, self.attempt.muted)
        )
        return self._scopes[-1]

    def _search(self, purpose: Purpose, outer: State, inner: Term, *then: Term) -> Scope:
        """Begin to search for `inner`, on behalf of the first goal of `outer`."""
        scope = self._open(purpose, outer)
        rule = {Purpose.NEGATION: Rule.NEGATION, Purpose.FINDALL: Rule.FINDALL}.get(purpose)
        (start,) = self.resolver.proved(outer, rule or Rule.CONTROL, [inner, *then])
        first, *scope.then = start.history[0].subgoals
        scope.frontier.add([start._replace(agenda=(first, None), negations=())])
        return scope

    def _close(self, states: list[State]) -> None:
        self.on_close(self._scopes.pop(), states)
        self._scopes[-1].frontier.add(states)

    def _solved(self, scope: Scope, state: State) -> None:
        outer = scope.outer
        if scope.purpose is Purpose.NEGATION:
            # A proof settles the matter, whatever was cut off on the way to it.
            self.attempt.cut_offs = scope.cut_offs
            self._close([])
        elif scope.purpose is Purpose.FINDALL:
            older = set(map(id, outer.differences))
            newer = [goal for goal in state.differences if id(goal) not in older]
            item, restrictions = collected(deref(outer.agenda[0].term)[1], newer, len(scope.items))
            scope.solutions.append(state)
            scope.items.append(item)
            scope.restrictions += restrictions
            scope.assumptions.append(state.assumed.since(outer.assumed))
        elif scope.purpose is Purpose.CONDITION and self.attempt.cut_offs != scope.cut_offs:
            self._close([])  # this may not be the first proof, which is the only one that counts
        else:
            agenda = _pushed(scope.then, outer.agenda[1])
            self._close([state._replace(agenda=agenda, negations=outer.negations)])

    def _exhausted(self, scope: Scope) -> list[State]:
        """Return what follows from a search that has no more proofs: nothing, if it was cut off."""
        outer = scope.outer
        if scope.error:
            error, self.state = scope.error
            raise error
        if self.attempt.cut_offs != scope.cut_offs:
            return []
        self.timeline.move_to(outer.moment)
        if scope.purpose is Purpose.NEGATION:
            return self.resolver.proved(outer, Rule.NEGATION)
        if scope.purpose is Purpose.FINDALL:
            assumed = outer.assumed.joined(scope.assumptions, self.attempt.journal.nogoods)
            differences = (*outer.differences, *scope.restrictions)
            outer = outer._replace(differences=differences, assumed=assumed)
            result = deref(outer.agenda[0].term)[3]
            states = self.resolver.by_unifying(outer, result, make_list(scope.items), Rule.FINDALL)
            for state in states:
                state.history[0].solutions = tuple(scope.solutions)
            return states
        if scope.otherwise is None:
            return []
        return self.resolver.proved(outer, Rule.CONTROL, [scope.otherwise])


def _pushed(goals: Sequence[Goal], agenda: object) -> object:
    for goal in reversed(goals):
        agenda = (goal, agenda)
    return agenda
