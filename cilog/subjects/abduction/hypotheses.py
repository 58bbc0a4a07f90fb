"""Says whether a goal can be assumed, and what stands in the way if it cannot."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from cilog.engine.predicate import Predicate
from cilog.engine.run import ReplayLog
from cilog.explain.mismatch import shown
from cilog.subjects.abduction.assumptions import (
    Assumptions,
    Hypothesis,
    assumables,
)
from cilog.terms.model import Term, deref, has_functor, is_callable, key_of, make_list
from cilog.terms.unify import Bindings
from cilog.terms.walk import identical, is_ground

# Gives the outcomes of probabilistic choices that a goal matches.
Outcomes: TypeAlias = Callable[[ReplayLog, Predicate, Term], Iterable[Hypothesis]]


def broken_nogood(assumed: Sequence[Term], log: ReplayLog) -> str | None:
    """Name a nogood that some assumptions include, if they include one."""
    broken = (nogood for nogood in log.state["nogoods"] if nogood.is_among(assumed))
    return next((f"{shown(make_list(nogood.terms))} is a nogood" for nogood in broken), None)


def ways_to_assume(
    outcomes: Outcomes, goal: Term, predicate: Predicate, before: Assumptions | None, log: ReplayLog
) -> Iterator[tuple[str, str | None]]:
    """Yield each instance of a goal that is declared, with any obstacle to assuming it."""
    assumed = replace(before or Assumptions(), nogoods=())
    for way in [*assumables(predicate, goal, assumed), *outcomes(log, predicate, goal)]:
        bindings = Bindings()
        if bindings.unify(goal, way.instance):
            found = shown(goal), _obstacle(way, assumed, log)
            bindings.undo(0)
        else:
            bindings.undo(0)
            found = shown(goal), f"{shown(way.instance)} is assumed, and there is only one value"
        yield found


def extended(
    outcomes: Outcomes, before: Assumptions | None, terms: Iterable[Term], log: ReplayLog
) -> tuple[Assumptions, str | None]:
    """Add what an answer assumes, and say what forbids that, if anything does."""
    assumed = before or Assumptions()
    result: Assumptions | None = assumed
    for term in terms:
        result = result and result.including(_hypothesis(outcomes, term, log))
    if result is None:
        return assumed, f"{shown(make_list(assumed.terms))} rules that out"
    return result, broken_nogood(result.terms, log)


def _hypothesis(outcomes: Outcomes, term: Term, log: ReplayLog) -> Hypothesis:
    is_negated = has_functor(term, "~", 1)
    atom = deref(term[1]) if is_negated else term
    predicates = log.store.database.predicates
    if is_callable(atom) and is_ground(atom) and (predicate := predicates.get(key_of(atom))):
        for choice, places in (
            way.outcome for way in outcomes(log, predicate, atom) if way.outcome
        ):
            allowed = {*range(len(choice.outcomes))} - places if is_negated else places
            return Hypothesis(term, (choice, frozenset(allowed)))
    return Hypothesis(term)


def _obstacle(way: Hypothesis, assumed: Assumptions, log: ReplayLog) -> str | None:
    if together := assumed.including(way):
        return broken_nogood(together.terms, log)
    outcomes = way.outcome[0].outcomes if way.outcome else ()
    for term in assumed.terms:
        if identical(term, ("~", way.instance)) or any(identical(term, o) for o in outcomes):
            return f"{shown(term)} is assumed"
    return "its probability is 0"
