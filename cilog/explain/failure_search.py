"""Watches a search that fails, and picks the dead end that got furthest.

In one use of a clause, the last goal reached is the one that never held, so dead ends under
earlier goals were only backtracking. Between clauses, or between the values that a goal was tried
with, an undefined predicate comes first, then the longest partial proof, then the earliest.
"""

from collections import Counter
from dataclasses import dataclass

from cilog.engine.stepping.search import Purpose, Scope, SteppingSearch
from cilog.engine.stepping.state import Goal, Inference, Rule, State, ancestors
from cilog.engine.stepping.timeline import Moment
from cilog.terms.model import Key, deref, has_functor, is_callable, key_of


@dataclass(frozen=True, eq=False, slots=True)
class DeadEnd:
    """A goal that no step could be taken from."""

    goal: Goal
    moment: Moment  # when it was called
    state: State
    rank: tuple[bool, int, int]
    inner: Scope | None = None  # the search that decided a `~` or a `findall`
    proof: State | None = None  # of a negated goal
    counterexample: Moment | None = None  # when a `~` inside a library goal met its proof


class DeadEnds:
    """Observes a search from its start."""

    def __init__(self, search: SteppingSearch) -> None:
        self.search = search
        self.all: list[DeadEnd] = []
        self.calls: Counter[Key] = Counter()
        self.matched: set[Key] = set()  # the predicates that some call got a step further with
        # For each inference, parents first: the last subgoal with a dead end, and the best of them.
        self._best: dict[Inference, tuple[int, DeadEnd] | None] = {}
        self._openers: list[State] = []  # of the inner searches that began in their turn
        self._empty: set[tuple[Goal, Moment]] = set()  # calls of findall that needed a solution
        search.observe, search.on_close = self._expanded, self._closed

    def furthest(self) -> DeadEnd | None:
        """Return the dead end that best accounts for the failure of the whole query."""
        for inference in reversed(self._best):
            best, goal = self._best[inference], inference.goal
            if best and goal and not self._is_only_a_test(inference, best[0]):
                end = best[1]
                if end.goal.in_library and not goal.in_library:
                    found = end.proof.moment if end.proof else None
                    end = DeadEnd(goal, inference.moment, end.state, end.rank, counterexample=found)
                self._offer(goal.parent, goal.index, end)
        best = self._best.get(self.search.root)
        return best[1] if best else None

    def _is_only_a_test(self, inference: Inference, index: int) -> bool:
        """Say whether a subgoal can fail without its parent failing."""
        if inference.rule is Rule.CONTROL and inference.goal and len(inference.subgoals) == 2:
            self.search.timeline.move_to(inference.moment)
            return index == 0 and has_functor(deref(inference.goal.term), ";", 2)
        if inference.rule is Rule.FINDALL:
            return (inference.goal, inference.moment) not in self._empty
        return inference.rule is Rule.NEGATION

    def _expanded(self, state: State, children: list[State]) -> None:
        goal = state.agenda[0]
        term = deref(goal.term)
        key = key_of(term) if is_callable(term) else ("call", 1)
        scope = self.search.scope
        opens = scope.outer is state and scope.purpose is not Purpose.QUERY
        if opens:
            self._openers.append(state)
        goes_on = opens or bool(children)
        if not goal.in_library and not state.repeated:
            self.calls[key] += 1
            if goes_on:
                self.matched.add(key)
        if not goes_on:
            is_undefined = self.search.database.meaning(key, goal.in_library) is None
            self._add(goal, DeadEnd(goal, state.moment, state, self._rank(state, is_undefined)))

    def _closed(self, scope: Scope, states: list[State]) -> None:
        outer = scope.outer
        has_waited = not self._openers or self._openers[-1] is not outer
        if not has_waited:
            self._openers.pop()
        if states or scope.purpose is Purpose.CONDITION:
            return
        goal, rest = outer.agenda
        if scope.purpose is Purpose.FINDALL and not scope.items:
            self._empty.add((goal, outer.moment))
        proof = self.search.state if scope.purpose is Purpose.NEGATION else None
        end = DeadEnd(goal, outer.moment, outer, self._rank(outer, False), scope, proof)
        # A `~` that waited has got as far as the goal that was next when it woke.
        self._add(rest[0] if has_waited and rest else goal, end)
        if has_waited and not rest and self.search.scope.purpose is Purpose.QUERY:
            self._offer(self.search.root, len(self.search.root.subgoals), end)

    def _rank(self, state: State, is_undefined: bool) -> tuple[bool, int, int]:
        return is_undefined, state.steps, -len(self.all)

    def _add(self, reached: Goal, end: DeadEnd) -> None:
        self.all.append(end)
        unseen = []
        for goal in ancestors(reached):
            if goal.parent in self._best:
                break
            unseen.append(goal.parent)
        self._best.update(dict.fromkeys(reversed(unseen)))
        self._offer(reached.parent, reached.index, end)

    def _offer(self, inference: Inference, index: int, end: DeadEnd) -> None:
        best = self._best[inference]
        if best is None or (index, end.rank) > (best[0], best[1].rank):
            self._best[inference] = index, end
