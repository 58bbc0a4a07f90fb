"""Copies a term together with the constraints that wait on its variables."""

from typing import Any, TypeAlias

from cilog.terms.model import Term, Var
from cilog.terms.unify import Bindings, Suspension
from cilog.terms.walk import copy, variables

Residual: TypeAlias = tuple[Suspension, Term]  # a suspension, and the goal that it stands for


def residuals_on(bindings: Bindings, term: Term, since: Any = None) -> list[Residual]:
    """Return the undecided goals that are linked to a term by variables, oldest first.

    Those in an earlier `bindings.suspensions` are left out, unless the term has attributes.
    """
    reached = variables(term) if bindings.watched else []
    if not reached:
        return []
    if any(one.is_attribute for v in reached for one in bindings.watched.get(v, ())):
        since = None
    residuals: list[Residual] = []
    scopes: list[list[Var]] = []
    uses: dict[Var, list[int]] = {}
    posted = bindings.suspensions
    while posted is not since:
        suspension, posted = posted
        if (goal := suspension.residual(bindings)) is not None:
            scopes.append(variables(goal))
            for variable in scopes[-1]:
                uses.setdefault(variable, []).append(len(residuals))
            residuals.append((suspension, goal))
    linked: set[int] = set()
    for variable in reached:
        for number in uses.pop(variable, ()):
            if number not in linked:
                linked.add(number)
                reached += scopes[number]
    return [residuals[number] for number in sorted(linked, reverse=True)]


def copy_with_residuals(
    bindings: Bindings, term: Term, since: Any = None
) -> tuple[Term, list[Residual]]:
    """Return a copy of a term, and its residual goals on the copy's variables."""
    renaming: dict[Var, Term] = {}
    copied, residuals = copy(term, renaming), residuals_on(bindings, term, since)
    return copied, [(suspension, copy(goal, renaming)) for suspension, goal in residuals]


def copy_with_attributes(bindings: Bindings, term: Term) -> Term | None:
    """Return a copy whose variables are constrained as the term's are, or None if that fails."""
    if not bindings.watched:
        return copy(term)
    copied, residuals = copy_with_residuals(bindings, term, bindings.suspensions)
    return copied if all(one.repost(bindings, goal) for one, goal in residuals) else None
