"""Bindings for a search that can leave a branch and come back to it."""

from __future__ import annotations

from dataclasses import dataclass

from cilog.terms.model import Term, Var
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy


@dataclass(frozen=True, eq=False, slots=True)
class Moment:
    """The bindings in force at some point of a branch: its parent's, and a few more."""

    timeline: Timeline
    parent: Moment | None
    bound: list[tuple[Var, Term]]
    height: int

    def snapshot(self, term: Term, renaming: dict[Var, Term] | None = None) -> Term:
        """Return a copy of a term as it stands at this moment."""
        previous = self.timeline.now
        self.timeline.move_to(self)
        copied = copy(term, renaming)
        self.timeline.move_to(previous)
        return copied


class Timeline(Bindings):
    """A tree of moments, of which one at a time is written into the variables."""

    def __init__(self, occurs_check: bool) -> None:
        super().__init__(occurs_check)
        self.now = Moment(self, None, [], 0)

    def branch(self) -> Moment:
        """Return a moment for the bindings made since `now`, and take them back."""
        if not self.trail:
            return self.now
        bound = [(variable, variable.ref) for variable in self.trail if type(variable) is Var]
        self.undo(0)
        return Moment(self, self.now, bound, self.now.height + 1)

    def move_to(self, target: Moment) -> None:
        """Undo back to the common ancestor, then redo down to the target."""
        self.undo(0)
        leaving, entering, path = self.now, target, []
        while leaving is not entering:
            if leaving.height >= entering.height:
                for variable, _ in leaving.bound:
                    variable.ref = None
                leaving = leaving.parent or leaving
            else:
                path.append(entering)
                entering = entering.parent or entering
        for moment in reversed(path):
            for variable, value in moment.bound:
                variable.ref = value
        self.now = target

    def match(self, pattern: Term, term: Term, renaming: dict[Var, Term]) -> bool:
        """Unify a clause's head, renamed, with a goal.

        A variable's first occurrence just takes its value, with no walk for the occurs check.
        """
        pairs = [(pattern, term)]
        while pairs:
            pattern, term = pairs.pop()
            while type(term) is Var and term.ref is not None:
                term = term.ref
            if type(pattern) is Var:
                if not self.unify(term, renaming.setdefault(pattern, term)):
                    return False
            elif type(pattern) is not tuple and type(pattern) is not list:
                if not self.unify(term, pattern):
                    return False
            elif type(term) is Var:
                if not self.unify(term, copy(pattern, renaming)):
                    return False
            elif type(term) is type(pattern) and len(term) == len(pattern):
                pairs += zip(reversed(pattern), reversed(term), strict=True)
            else:
                return False
        return True
