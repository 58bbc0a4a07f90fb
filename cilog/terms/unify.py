"""Unification, the trail that undoes it, and `\\=` goals that wait for it."""

from collections.abc import Callable
from typing import Any, TypeAlias

from cilog.terms.model import Term, Var, deref
from cilog.terms.walk import occurs

Pair: TypeAlias = tuple[Term, Term]


class Undo:
    """A trail entry that runs an action. Unwinding clears `ref`, so it can pass for a variable."""

    __slots__ = ("action",)

    def __init__(self, action: Callable[[], object]) -> None:
        self.action = action

    def __setattr__(self, name: str, value: object) -> None:
        if name == "ref":
            self.action()
        else:
            super().__setattr__(name, value)


class Bindings:
    """The bindings that one search has made, newest last."""

    def __init__(self, occurs_check: bool = True) -> None:
        self.occurs_check = occurs_check
        self.trail: list[Any] = []
        # Every `\=` that had to wait, oldest first, and those that each variable would wake.
        self.differences: list[Pair] = []
        self.watched: dict[Var, list[Pair]] = {}

    def undo(self, mark: int) -> None:
        """Take back all that happened since the trail had this length."""
        trail = self.trail
        while len(trail) > mark:
            trail.pop().ref = None

    def unify(self, left: Term, right: Term, may_cycle: bool = True) -> bool:
        """Make two terms the same. After a failure the caller must undo.

        No cycle can form if one side is ground; `may_cycle=False` then saves the occurs check.
        """
        pending: Any = None  # a linked list of the pairs still to unify
        while True:
            while type(left) is Var and left.ref is not None:
                left = left.ref
            while type(right) is Var and right.ref is not None:
                right = right.ref
            kind = type(left)
            if left is right:
                pass
            elif type(right) is Var:
                if not self._bind(right, left, may_cycle):
                    return False
            elif kind is Var:
                if not self._bind(left, right, may_cycle):
                    return False
            elif kind is not type(right):
                return False
            elif kind is list:
                (first, left), (second, right) = left, right
                if first is not second:
                    pending = (left, right, pending)
                    left, right = first, second
                continue
            elif kind is tuple:
                index = len(left)
                if index != len(right) or left[0] != right[0]:
                    return False
                while index := index - 1:
                    first, second = left[index], right[index]
                    if first is not second:
                        if type(first) is str and type(second) is str and first != second:
                            return False
                        pending = (first, second, pending)
            elif left != right:
                return False
            if pending is None:
                return True
            left, right, pending = pending

    def _bind(self, variable: Var, value: Term, may_cycle: bool) -> bool:
        if (
            may_cycle
            and (type(value) is tuple or type(value) is list)
            and self.occurs_check
            and occurs(variable, value)
        ):
            return False
        variable.ref = value
        self.trail.append(variable)
        return not self.watched or variable not in self.watched or self.wake(variable)

    def unifier(self, left: Term, right: Term) -> list[Pair] | None:
        """Return the bindings that would unify two terms, or None, and bind nothing."""
        trial = Bindings(self.occurs_check)
        unified = trial.unify(left, right)
        needed = [(variable, variable.ref) for variable in trial.trail]
        trial.undo(0)
        return needed if unified else None

    def differ(self, left: Term, right: Term) -> bool:
        """Prove `left \\= right`: fail if they are identical, and wait if it is too soon to say."""
        pair = (left, right)
        watched = len(self.trail)
        if not self._watch(pair):
            return False
        if len(self.trail) > watched:
            self.differences.append(pair)
            self.trail.append(Undo(self.differences.pop))
        return True

    def wake(self, variable: Var) -> bool:
        """Look again at each `\\=` that waited for a variable which is now bound."""
        return all(map(self._watch, self.watched[variable]))

    def _watch(self, pair: Pair) -> bool:
        left, right = deref(pair[0]), deref(pair[1])
        if left is right:
            return False
        if type(left) is not Var and type(right) is not Var:
            if type(left) is not tuple and type(left) is not list:
                return bool(left != right)
            needed = self.unifier(left, right)
            if not needed:
                return needed is None
            # The sides cannot become identical until this one pair does.
            left, right = needed[0]
        for side in (left, right):
            if type(side) is Var:
                self._wait_on(side, pair)
        return True

    def _wait_on(self, variable: Var, pair: Pair) -> None:
        if variable in self.watched:
            self.watched[variable].append(pair)
            self.trail.append(Undo(self.watched[variable].pop))
        else:
            self.watched[variable] = [pair]
            self.trail.append(Undo(lambda: self.watched.pop(variable)))

    def undecided(self, start: int = 0) -> list[Term]:
        """Return the `\\=` goals that still wait, leaving out the first `start` ever made."""
        return [("\\=", *pair) for pair in self.differences[start:] if self.unifier(*pair)]


def unifiable(left: Term, right: Term) -> bool:
    """Say whether two terms could be unified, and bind nothing."""
    return Bindings().unifier(left, right) is not None
