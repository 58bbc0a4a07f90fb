"""What a proof may assume, and the nogoods that forbid some assumptions together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import prod

from cilog.engine.builtin import Alternative
from cilog.engine.outcomes import Hypotheses
from cilog.engine.predicate import Predicate
from cilog.engine.run import Run
from cilog.errors import LimitError
from cilog.terms.model import Term, Var, deref, has_functor
from cilog.terms.unify import Bindings, unifiable
from cilog.terms.walk import copy, identical, is_ground, variables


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
class Choice:
    """Assumables of which exactly one is true, each with its probability."""

    outcomes: tuple[Term, ...]  # for `prob a:P`, they are `a` and `~a`
    weights: tuple[Decimal, ...]  # they sum to 1


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """One way to take a goal as true without proof, once it is unified with `instance`."""

    instance: Term
    outcome: tuple[Choice, frozenset[int]] | None = None


@dataclass(frozen=True, eq=False)
class Assumptions:
    """What one branch of a search has assumed. It never changes, so branches can share it."""

    atoms: tuple[Term, ...] = ()
    outcomes: tuple[tuple[Choice, frozenset[int]], ...] = ()
    nogoods: Sequence[Nogood] = ()

    @property
    def terms(self) -> list[Term]:
        return [*self.atoms, *(term for made in self.outcomes for term in _terms_of(*made))]

    @property
    def probability(self) -> float:
        """The probability that the choices have these outcomes."""
        shares = (sum(choice.weights[n] for n in sorted(left)) for choice, left in self.outcomes)
        return float(prod(shares))

    def including(self, hypothesis: Hypothesis) -> Assumptions | None:
        """Return these assumptions and one more, or None if they cannot all be true."""
        if hypothesis.outcome:
            return self.restricted([hypothesis.outcome])
        if any(identical(atom, hypothesis.instance) for atom in self.atoms):
            return self
        more = replace(self, atoms=(*self.atoms, hypothesis.instance))
        return more if more.is_consistent() else None

    def restricted(self, world: Iterable[tuple[Choice, frozenset[int]]]) -> Assumptions | None:
        """Return these assumptions with some choices narrowed, or None if that is impossible."""
        outcomes = dict(self.outcomes)
        for choice, allowed in world:
            outcomes[choice] = allowed & outcomes.get(choice, allowed)
            if not any(choice.weights[outcome] for outcome in outcomes[choice]):
                return None
        more = replace(self, outcomes=tuple(outcomes.items()))
        return more if more.is_consistent() else None

    def is_consistent(self) -> bool:
        terms = self.terms if self.nogoods else []
        return not any(nogood.is_among(terms) for nogood in self.nogoods)

    def added_to(self, others: Assumptions | None) -> Assumptions:
        result = (others or Assumptions(nogoods=self.nogoods)).restricted(self.outcomes)
        for atom in self.atoms:
            result = result and result.including(Hypothesis(atom))
        if result is None:
            raise LimitError(
                "the solutions of a findall or bagof need assumptions that cannot all be true; "
                "ask for them one at a time"
            )
        return result

    def since(self, earlier: Assumptions | None) -> Assumptions:
        atoms = self.atoms[len(earlier.atoms) if earlier else 0 :]
        return replace(self, atoms=copy(("atoms", *atoms))[1:])


def assumed_in(run: Run) -> Assumptions:
    """Return what the present branch of a run has assumed."""
    return run.bindings.state.get(Hypotheses) or Assumptions(nogoods=run.log.state["nogoods"])


def assume_each(run: Run, goal: Term, hypotheses: Iterable[Hypothesis]) -> Iterator[Alternative]:
    """Assume a goal in each consistent way, and then leave it to be proved."""
    bindings, before = run.bindings, assumed_in(run)
    for hypothesis in list(hypotheses):
        mark = len(bindings.trail)
        if bindings.unify(goal, hypothesis.instance) and (after := before.including(hypothesis)):
            bindings.assign(bindings.state, Hypotheses, after)
            yield Alternative.ASSUMED
        bindings.undo(mark)
    yield Alternative.PASS


def _terms_of(choice: Choice, allowed: frozenset[int]) -> list[Term]:
    """Return the atoms, or negated atoms, that say a choice has one of these outcomes."""
    if len(allowed) == 1:
        return [choice.outcomes[min(allowed)]]
    return [("~", atom) for n, atom in enumerate(choice.outcomes) if n not in allowed]


def assumables(predicate: Predicate, goal: Term, assumed: Assumptions) -> Iterator[Hypothesis]:
    """Yield each way in which a predicate's declarations let a goal be assumed."""
    for declaration in predicate.declarations:
        if declaration.kind == "assumable" and unifiable(declaration.pattern, goal):
            yield Hypothesis(copy(declaration.pattern))
        elif declaration.kind == "arbitrary" and unifiable(declaration.pattern, goal):
            yield Hypothesis(_only_value(copy(declaration.pattern), goal, assumed))


def _only_value(pattern: Term, goal: Term, assumed: Assumptions) -> Term:
    """Return the `f=V` that was assumed before, or else the pattern, which takes any value."""
    subject = copy(pattern[1])
    Bindings().unify(subject, copy(goal[1]))
    if not variables(subject):
        for atom in map(deref, assumed.atoms):
            if has_functor(atom, "=", 2) and identical(atom[1], subject):
                return atom
    return pattern
