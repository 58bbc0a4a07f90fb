"""What a proof may assume, and the nogoods that forbid some assumptions together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import prod

from cilog.engine.predicate import Predicate
from cilog.errors import LimitError
from cilog.subjects.probability.choices import Choice, Choices
from cilog.terms.model import Term, Var, deref, has_functor
from cilog.terms.unify import Bindings, unifiable
from cilog.terms.walk import copy, identical, is_ground, variables

ASSUMING = frozenset(("assumable", "arbitrary", "prob"))  # kinds of declaration


@dataclass(frozen=True, eq=False)
class Nogood:
    """Assumptions that prove `false` together, provided that some `\\=` goals hold."""

    terms: tuple[Term, ...]
    provided: tuple[Term, ...] = ()

    def is_among(self, assumed: Sequence[Term]) -> bool:
        """Say whether these assumptions hold an instance of it, whatever their variables become."""
        whole = ("nogood", *self.terms, *self.provided)
        if is_ground(whole):
            return all(any(identical(term, other) for other in assumed) for term in self.terms)
        pending: list[tuple[int, dict[Var, Term]]] = [(0, {})]
        while pending:
            index, values = pending.pop()
            if index < len(self.terms):
                matches = (_matched(self.terms[index], other, values) for other in assumed)
                pending += ((index + 1, match) for match in matches if match is not None)
            elif not any(unifiable(*copy(goal, dict(values))[1:]) for goal in self.provided):
                return True
        return False


def _matched(pattern: Term, term: Term, values: dict[Var, Term]) -> dict[Var, Term] | None:
    """Extend the values of a pattern's variables so that it becomes a term, if any can."""
    values, pairs = dict(values), [(pattern, term)]
    while pairs:
        pattern, term = map(deref, pairs.pop())
        if type(pattern) is Var:
            if not identical(values.setdefault(pattern, term), term):
                return None
        elif type(pattern) in (tuple, list) and type(term) is type(pattern):
            if len(pattern) != len(term):
                return None
            pairs += zip(pattern, term, strict=True)
        elif not identical(pattern, term):
            return None
    return values


@dataclass(frozen=True, eq=False)
class Supposition:
    """One way to take a goal as true without proof, once it is unified with `instance`."""

    instance: Term
    outcome: tuple[Choice, frozenset[int]] | None = None


@dataclass(frozen=True, eq=False)
class Assumptions:
    """What one branch of a search has assumed. It never changes, so branches can share it."""

    atoms: tuple[Term, ...] = ()
    outcomes: tuple[tuple[Choice, frozenset[int]], ...] = ()

    @property
    def terms(self) -> list[Term]:
        return [*self.atoms, *(term for made in self.outcomes for term in _terms_of(*made))]

    @property
    def probability(self) -> float:
        """The probability that the choices have these outcomes."""
        shares = (sum(choice.weights[n] for n in sorted(left)) for choice, left in self.outcomes)
        return float(prod(shares))

    def including(self, supposed: Supposition, nogoods: Sequence[Nogood]) -> Assumptions | None:
        """Return these assumptions and one more, or None if they cannot all be true."""
        if supposed.outcome:
            return self.restricted([supposed.outcome], nogoods)
        if any(identical(atom, supposed.instance) for atom in self.atoms):
            return self
        return Assumptions((*self.atoms, supposed.instance), self.outcomes).unless(nogoods)

    def restricted(
        self, world: Iterable[tuple[Choice, frozenset[int]]], nogoods: Sequence[Nogood]
    ) -> Assumptions | None:
        """Return these assumptions with some choices narrowed, or None if that is impossible."""
        outcomes = dict(self.outcomes)
        for choice, allowed in world:
            outcomes[choice] = allowed & outcomes.get(choice, allowed)
            if not any(choice.weights[outcome] for outcome in outcomes[choice]):
                return None
        return Assumptions(self.atoms, tuple(outcomes.items())).unless(nogoods)

    def unless(self, nogoods: Sequence[Nogood]) -> Assumptions | None:
        terms = self.terms if nogoods else []
        return None if any(nogood.is_among(terms) for nogood in nogoods) else self

    def joined(self, others: Iterable[Assumptions], nogoods: Sequence[Nogood]) -> Assumptions:
        """Return all that the solutions of a `findall` assume."""
        result: Assumptions | None = self
        for other in others:
            result = result and result.restricted(other.outcomes, nogoods)
            for atom in other.atoms:
                result = result and result.including(Supposition(atom), nogoods)
        if result is None:
            raise LimitError(
                "the solutions of a findall or bagof need assumptions that cannot all be true; "
                "ask for them one at a time"
            )
        return result

    def since(self, earlier: Assumptions) -> Assumptions:
        """Return a lasting copy of what these add to earlier assumptions."""
        return Assumptions(copy(("atoms", *self.atoms[len(earlier.atoms) :]))[1:], self.outcomes)


NOTHING = Assumptions()


def _terms_of(choice: Choice, allowed: frozenset[int]) -> list[Term]:
    """Return the atoms, or negated atoms, that say a choice has one of these outcomes."""
    if len(allowed) == 1:
        return [choice.outcomes[min(allowed)]]
    return [("~", atom) for n, atom in enumerate(choice.outcomes) if n not in allowed]


def suppositions(
    predicate: Predicate, goal: Term, assumed: Assumptions, choices: Choices
) -> Iterator[Supposition]:
    """Yield each way in which a predicate's declarations let a goal be assumed."""
    for declaration in predicate.declarations:
        if declaration.kind == "assumable" and unifiable(declaration.pattern, goal):
            yield Supposition(copy(declaration.pattern))
        elif declaration.kind == "arbitrary" and unifiable(declaration.pattern, goal):
            yield Supposition(_only_value(copy(declaration.pattern), goal, assumed))
    for choice, outcome in choices.matching(predicate, goal):
        yield Supposition(choice.outcomes[outcome], (choice, frozenset([outcome])))


def _only_value(pattern: Term, goal: Term, assumed: Assumptions) -> Term:
    """Return the `f=V` that was assumed before, or else the pattern, which takes any value."""
    subject = copy(pattern[1])
    Bindings().unify(subject, copy(goal[1]))
    if not variables(subject):
        for atom in map(deref, assumed.atoms):
            if has_functor(atom, "=", 2) and identical(atom[1], subject):
                return atom
    return pattern
