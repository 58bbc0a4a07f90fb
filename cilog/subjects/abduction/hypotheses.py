"""Says whether a goal can be assumed, and what stands in the way if it cannot."""

from collections.abc import Iterable, Iterator, Sequence

from cilog.engine.journal import Journal
from cilog.engine.predicate import Predicate
from cilog.explain.mismatch import shown
from cilog.session.subject import Hypotheses
from cilog.subjects.abduction.assumptions import (
    NOTHING,
    Assumptions,
    Supposition,
    suppositions,
)
from cilog.terms.model import Term, deref, has_functor, is_callable, key_of, make_list
from cilog.terms.unify import Bindings
from cilog.terms.walk import identical, is_ground


def broken_nogood(assumed: Sequence[Term], journal: Journal) -> str | None:
    """Name a nogood that some assumptions include, if they include one."""
    broken = (nogood for nogood in journal.nogoods if nogood.is_among(assumed))
    return next((f"{shown(make_list(nogood.terms))} is a nogood" for nogood in broken), None)


def ways_to_assume(
    goal: Term, predicate: Predicate, assumed: Assumptions, journal: Journal
) -> Iterator[tuple[str, str | None]]:
    """Yield each instance of a goal that is declared, with any obstacle to assuming it."""
    for way in suppositions(predicate, goal, assumed, journal.choices):
        bindings = Bindings()
        if bindings.unify(goal, way.instance):
            found = shown(goal), _obstacle(way, assumed, journal)
            bindings.undo(0)
        else:
            bindings.undo(0)
            found = shown(goal), f"{shown(way.instance)} is assumed, and there is only one value"
        yield found


def extended(
    assumed: Assumptions, terms: Iterable[Term], journal: Journal
) -> tuple[Assumptions, str | None]:
    """Add what an answer assumes, and say what forbids that, if anything does."""
    result: Assumptions | None = assumed
    for term in terms:
        result = result and result.including(_supposition(term, journal), ())
    if result is None:
        return assumed, f"{shown(make_list(assumed.terms))} rules that out"
    return result, broken_nogood(result.terms, journal)


def _supposition(term: Term, journal: Journal) -> Supposition:
    is_negated = has_functor(term, "~", 1)
    atom = deref(term[1]) if is_negated else term
    predicates = journal.store.database.predicates
    if is_callable(atom) and is_ground(atom) and (predicate := predicates.get(key_of(atom))):
        for choice, place in journal.choices.matching(predicate, atom):
            allowed = {*range(len(choice.outcomes))} - {place} if is_negated else {place}
            return Supposition(term, (choice, frozenset(allowed)))
    return Supposition(term)


def _obstacle(way: Supposition, assumed: Assumptions, journal: Journal) -> str | None:
    if together := assumed.including(way, ()):
        return broken_nogood(together.terms, journal)
    outcomes = way.outcome[0].outcomes if way.outcome else ()
    for term in assumed.terms:
        if identical(term, ("~", way.instance)) or any(identical(term, o) for o in outcomes):
            return f"{shown(term)} is assumed"
    return "its probability is 0"


HYPOTHESES = Hypotheses(NOTHING, ways_to_assume, extended, broken_nogood)
