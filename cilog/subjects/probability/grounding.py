"""Turns a goal into its answers, each with a formula for the worlds in which it holds."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import NamedTuple

from cilog.engine.blame import blame
from cilog.engine.bound import AUTO, AutoBound, Looping, Restriction
from cilog.engine.builtin import CutOff
from cilog.engine.database import Database
from cilog.engine.delay import awaited_variable, opened
from cilog.engine.goals import And, Call, IfThenElse, MetaCall, Not, Or, Scope, extended, goal_tree
from cilog.engine.predicate import Predicate
from cilog.engine.run import Run
from cilog.errors import GoalError, LimitError
from cilog.subjects.probability.choices import ChoiceReached, choices_in
from cilog.subjects.probability.formulas import (
    TRUE,
    Formula,
    all_of,
    any_of,
    negation_of,
    outcome_of,
)
from cilog.subjects.probability.tables import CUT_OFF, Result, Tables, Task, finish, merged, union
from cilog.syntax.printer import format_term
from cilog.terms.model import Key, Term, arguments_of, deref, has_functor, is_callable, key_of
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, is_ground, subterms, variant_key

DEFAULT_THRESHOLD = 1e-6
MAX_PROOF_DEPTH = 3_000  # unless the depth bound says otherwise
MAX_SUBGOALS = 200_000


class Place(NamedTuple):
    """Where in a proof a goal stands."""

    depth: int  # what is left of the bound
    likelihood: float  # roughly, of all that was proved on the way here
    in_library: bool = False


class _TooLarge(Exception):
    """Without a threshold, the proofs seem to go on for ever."""


def ground(goals: Sequence[Term], run: Run, threshold: float | None) -> list[Result]:
    """Return each goal's result. With no threshold set, the default is used only if it must be."""
    outer = run.bound
    if run.log.setting is AUTO:  # a certain goal that loops is tabled here instead
        run.bound = AutoBound(Restriction.of(AUTO), run.database)
        run.bound.refuses_loops = True
    with run.caller.running():
        try:
            if threshold is None:
                with suppress(_TooLarge):
                    return _Grounder(run, None).results(goals)
                threshold = DEFAULT_THRESHOLD
            return _Grounder(run, threshold).results(goals)
        finally:
            run.bound = outer


class _Grounder:
    def __init__(self, run: Run, threshold: float | None) -> None:
        self.run = run
        self.database = run.database
        self.threshold = threshold
        self.bound = run.log.setting if isinstance(run.log.setting, int) else None
        self.tables = Tables()
        self.choices = choices_in(run.log)
        # The predicates to solve here, and not on the compiled engine. More are found by trying.
        self.uncertain = self.choices.uncertain
        if not self.uncertain:
            self.uncertain.update((key, False) for key in _reaching_choices(self.database))

    def results(self, goals: Sequence[Term]) -> list[Result]:
        depth = MAX_PROOF_DEPTH if self.run.log.setting is AUTO else self.bound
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
        node = goal_tree(goal, Scope(self.database, place.in_library))
        parts, key = [part.term for part in node.parts], key_of(goal)
        match node:
            case And():
                return (yield self._body(goal, parts, place))
            case Not():
                return (yield self._negation(goal, place))
            case Or():
                results = []
                for part in parts:
                    results.append((yield self._body(goal, [part], place)))
                return union(results)
            case MetaCall() if is_callable(called := deref(goal[1])):
                inner = extended(called, goal[2:])
                return (yield self._body(goal, [inner], place._replace(in_library=False)))
        meaning = node.meaning if isinstance(node, Call) else None
        if (key, place.in_library) not in self.uncertain:
            try:
                return self._certain(goal, place)
            except (ChoiceReached, Looping) as reason:
                if isinstance(meaning, Predicate):
                    self.uncertain.add((key, place.in_library))
                elif isinstance(node, IfThenElse) and is_ground(parts[0]):
                    return (yield self._body(goal, [_as_cases(*parts)], place))
                elif isinstance(reason, Looping):
                    return CUT_OFF
                else:
                    raise
        assert isinstance(meaning, Predicate)
        return (yield self._tabled(goal, meaning, place))

    def _certain(self, goal: Term, place: Place) -> Result:
        """Prove a goal on the compiled engine, which stops if it reaches a choice."""
        depth = 0 if self.bound is None else self.bound - place.depth
        relation = self.run.caller.relation(goal, 0, 0, place.in_library, depth)
        if relation is None:
            if place.depth:
                self.run.undefined(key_of(goal))
            return Result() if place.depth else CUT_OFF
        answers, bindings = [], self.run.bindings
        older = bindings.suspensions

        def keep() -> None:
            waiting = [("goal", _kept(one), 0) for one in bindings.residual_goals(older)]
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
        is_too_large = self.tables.calls > MAX_SUBGOALS or (not place.depth and self.bound is None)
        if is_too_large and self.threshold is None:
            raise _TooLarge
        if is_too_large or (predicate.clauses and place.likelihood < (self.threshold or 0)):
            return CUT_OFF
        key = (variant_key(goal), place.in_library, None if self.bound is None else place.depth)
        return (yield self.tables.result_of(key, lambda: self._clauses(goal, predicate, place)))

    def _clauses(self, goal: Term, predicate: Predicate, place: Place) -> Task:
        results = [self._chosen(goal, predicate)]
        if any(predicate.is_declared(kind, goal) for kind in ("askable", "assumable")):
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
            found = list(self.choices.matching(predicate, goal))
        except GoalError as error:
            succeeds = self.run.override(blame(error, goal, goal, goal, None))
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


def _kept(residual: Term) -> Term:
    """Return a residual goal in the form that waits here. Only a disequality has one."""
    if residual[0] in ("\\=", "dif"):
        return ("\\=", *residual[1:])
    raise LimitError(
        f"a probability cannot depend on {format_term(residual, limit=200)}, which is undecided; "
        "put it, and the goals that decide it, in a predicate that uses no probability"
    )


def _waits(goal: Term) -> bool:
    if has_functor(goal, "\\=", 2):
        return bool(Bindings().unifier(goal[1], goal[2]))
    return has_functor(goal, "~", 1) and awaited_variable(goal[1]) is not None


def _as_cases(condition: Term, then: Term = "true", otherwise: Term = None) -> Term:
    """Rewrite a conditional by cases. Its condition is ground, and so has no first answer."""
    case = ("&", condition, then)
    return case if otherwise is None else (";", case, ("&", ("~", condition), otherwise))
