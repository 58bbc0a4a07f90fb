"""Turns a goal into its answers, each with a formula for the worlds in which it holds."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from cilog.engine.blame import blame
from cilog.engine.callbacks import Callbacks, Looping
from cilog.engine.database import Database
from cilog.engine.goals import is_conditional, is_declared
from cilog.engine.negation import awaited_variable, opened
from cilog.engine.predicate import Predicate
from cilog.engine.protocol import Control, CutOff
from cilog.errors import GoalError
from cilog.subjects.probability.choices import ChoiceReached
from cilog.subjects.probability.formulas import (
    TRUE,
    Formula,
    all_of,
    any_of,
    negation_of,
    outcome_of,
)
from cilog.subjects.probability.tables import CUT_OFF, Result, Tables, Task, finish, merged, union
from cilog.terms.model import Key, Term, arguments_of, deref, has_functor, is_callable, key_of
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, is_ground, subterms, variant_key

DEFAULT_THRESHOLD = 1e-6
DEEPEST_PROOF = 3_000  # unless the depth bound says otherwise
MOST_SUBGOALS = 200_000


class Place(NamedTuple):
    """Where in a proof a goal stands."""

    depth: int  # what is left of the bound
    likelihood: float  # roughly, of all that was proved on the way here
    in_library: bool = False


class _TooLarge(Exception):
    """Without a threshold, the proofs seem to go on for ever."""


def ground(goals: Sequence[Term], callbacks: Callbacks, threshold: float | None) -> list[Result]:
    """Return each goal's result. With no threshold set, the default is used only if it must be."""
    if threshold is None:
        try:
            return _Grounder(callbacks, None).results(goals)
        except _TooLarge:
            threshold = DEFAULT_THRESHOLD
    return _Grounder(callbacks, threshold).results(goals)


class _Grounder:
    def __init__(self, callbacks: Callbacks, threshold: float | None) -> None:
        self.callbacks = Callbacks(callbacks.engines, callbacks.bound, callbacks.attempt)
        self.attempt = callbacks.attempt
        self.database = callbacks.engines.database
        self.threshold = threshold
        self.bound = None if callbacks.engines.is_auto else callbacks.bound
        self.tables = Tables()
        # The predicates to solve here, and not on the compiled engine. More are found by trying.
        self.uncertain = self.attempt.journal.choices.uncertain
        if not self.uncertain:
            self.uncertain.update((key, False) for key in _reaching_choices(self.database))

    def results(self, goals: Sequence[Term]) -> list[Result]:
        depth = DEEPEST_PROOF if self.callbacks.engines.is_auto else self.bound
        start = Place(-1 if depth is None else depth, 1)
        return [finish(self._body(goal, [goal], start)) for goal in goals]

    def _body(self, head: Term, goals: Sequence[Term], place: Place) -> Task:
        """Prove goals together. Proofs that leave the same still to do are merged at each step."""
        tagged = [("goal", goal, int(place.in_library)) for goal in goals]
        partial: Sequence[tuple[Term, Formula]] = [(copy(("answer", head, *tagged)), TRUE)]
        finished, unfinished = [], []
        while partial:
            following = []
            for term, formula in partial:
                index = next((n for n in range(2, len(term)) if not _waits(term[n][1])), None)
                if index is None:
                    finished.append((term, formula))
                    continue
                _, goal, in_library = term[index]
                here = Place(place.depth, place.likelihood * formula.likelihood, bool(in_library))
                result = yield self._goal(goal, here)
                unfinished.append(all_of(formula, result.unfinished))
                for answer, holds in result.answers:
                    _, instance, *waiting = copy(answer)
                    bindings = Bindings()
                    bindings.unify(goal, instance)
                    rest = copy((*term[:index], *waiting, *term[index + 1 :]))
                    bindings.undo(0)
                    following.append((rest, all_of(formula, holds)))
            partial = merged(following)
        return Result(merged(finished), any_of(unfinished))

    def _goal(self, goal: Term, place: Place) -> Task:
        if not is_callable(goal := deref(goal)):
            return self._certain(("call", goal), place)
        key, arguments = key_of(goal), arguments_of(goal)
        meaning = self.database.meaning(key, place.in_library)
        if meaning is Control.AND:
            return (yield self._body(goal, arguments, place))
        if meaning in (Control.NOT, Control.UNPROVABLE):
            return (yield self._negation(goal, place))
        if meaning is Control.OR and not is_conditional(goal[1], self.database, place.in_library):
            left = yield self._body(goal, arguments[:1], place)
            return union([left, (yield self._body(goal, arguments[1:], place))])
        if meaning is Control.CALL and is_callable(called := deref(arguments[0])):
            parts = (*arguments_of(called), *arguments[1:])
            inner = (key_of(called)[0], *parts) if parts else called
            return (yield self._body(goal, [inner], place._replace(in_library=False)))
        if (key, place.in_library) not in self.uncertain:
            try:
                return self._certain(goal, place)
            except (ChoiceReached, Looping) as reason:
                if isinstance(meaning, Predicate):
                    self.uncertain.add((key, place.in_library))
                elif cases := _as_cases(goal, meaning):
                    return (yield self._body(goal, [cases], place))
                elif isinstance(reason, Looping):
                    return CUT_OFF
                else:
                    raise
        assert isinstance(meaning, Predicate)
        return (yield self._tabled(goal, meaning, place))

    def _certain(self, goal: Term, place: Place) -> Result:
        """Prove a goal on the compiled engine, which stops if it reaches a choice."""
        relation = self.callbacks.relation(goal, 0, 0, place.in_library)
        if relation is None:
            if place.depth:
                self.attempt.undefined(key_of(goal))
            return Result() if place.depth else CUT_OFF
        if self.bound is None:
            self.callbacks.watch_for_loops()
        else:
            self.callbacks.depth = place.depth
        answers = []

        def keep() -> None:
            waiting = [("goal", one, 0) for one in self.callbacks.machine.bindings.undecided()]
            answers.append((copy(("answer", goal, *waiting)), TRUE))

        try:
            relation.all(keep)
        except CutOff:
            return Result(merged(answers), TRUE)
        return Result(merged(answers))

    def _negation(self, goal: Term, place: Place) -> Task:
        tables = self.tables
        outer, tables.oldest = tables.oldest, inf
        inner = opened(goal[1])
        result = yield self._body(inner, [inner], place)
        is_circular = tables.oldest != inf
        tables.oldest = min(outer, tables.oldest)
        if is_circular or any(still_waiting(answer) for answer, _ in result.answers):
            return CUT_OFF
        fails = negation_of(result.holds)
        holds = all_of(fails, negation_of(result.unfinished))
        return Result(merged([(copy(("answer", goal)), holds)]), all_of(fails, result.unfinished))

    def _tabled(self, goal: Term, predicate: Predicate, place: Place) -> Task:
        is_too_large = self.tables.calls > MOST_SUBGOALS or (not place.depth and self.bound is None)
        if is_too_large and self.threshold is None:
            raise _TooLarge
        if is_too_large or (predicate.clauses and place.likelihood < (self.threshold or 0)):
            return CUT_OFF
        key = (variant_key(goal), place.in_library, None if self.bound is None else place.depth)
        return (yield self.tables.result_of(key, lambda: self._clauses(goal, predicate, place)))

    def _clauses(self, goal: Term, predicate: Predicate, place: Place) -> Task:
        results = [self._chosen(goal, predicate)]
        if any(is_declared(kind, predicate, goal) for kind in ("askable", "assumable")):
            return self._certain(goal, place)
        if predicate.clauses and not place.depth and not predicate.in_library:
            return union([*results, CUT_OFF])
        inner = Place(
            place.depth - (not predicate.in_library), place.likelihood, predicate.in_library
        )
        for clause in predicate.candidates(arguments_of(goal)):
            _, head, *body = copy(("clause", clause.head, *clause.body))
            if Bindings().unify(head, copy(goal)):
                try:
                    results.append((yield self._body(head, body, inner)))
                except GoalError as error:
                    if not predicate.in_library:
                        error.position = error.position or clause.position
                    raise
        return union(results)

    def _chosen(self, goal: Term, predicate: Predicate) -> Result:
        try:
            found = list(self.attempt.journal.choices.matching(predicate, goal))
        except GoalError as error:
            succeeds = self.attempt.decision(blame(error, goal, goal, goal, None))
            return Result(((copy(("answer", goal)), TRUE),) if succeeds else ())
        return Result(merged((("answer", c.outcomes[n]), outcome_of(c, n)) for c, n in found))


def _reaching_choices(database: Database) -> set[Key]:
    """Return the predicates that have choices, or whose rules mention one that reaches a choice."""
    callers: dict[Key, set[Key]] = {}
    for key, predicate in database.predicates.items():
        for clause in predicate.clauses:
            for part in filter(
                is_callable, subterms(("body", *clause.body)) if clause.body else ()
            ):
                callers.setdefault(key_of(part), set()).add(key)
    found = [
        k for k, p in database.predicates.items() if any(d.kind == "prob" for d in p.declarations)
    ]
    reaching = set(found)
    for key in found:
        found += callers.get(key, reaching) - reaching
        reaching.update(callers.get(key, ()))
    return reaching


def still_waiting(answer: Term) -> list[Term]:
    """Return the `~` goals that an answer has left undecided."""
    return [goal for _, goal, _ in answer[2:] if has_functor(goal, "~", 1)]


def _waits(goal: Term) -> bool:
    if has_functor(goal, "\\=", 2):
        return bool(Bindings().unifier(goal[1], goal[2]))
    return has_functor(goal, "~", 1) and awaited_variable(goal[1]) is not None


def _as_cases(goal: Term, meaning: object) -> Term | None:
    """Rewrite a conditional by cases, if its condition is ground and so has no first answer."""
    if meaning in (Control.ONCE, Control.IF) and is_ground(goal[1]):
        return ("&", goal[1], goal[2] if meaning is Control.IF else "true")
    if meaning is Control.OR and is_ground(condition := deref(goal[1])[1]):
        then = ("&", condition, deref(goal[1])[2])
        return (";", then, ("&", ("~", condition), goal[2]))
    return None
