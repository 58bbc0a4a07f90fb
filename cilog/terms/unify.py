"""Unification, the trail that undoes it, and `\\=` goals that wait for it."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from cilog.terms.model import ATOMIC, Term, Var, deref
from cilog.terms.walk import unbound_in

Pair: TypeAlias = tuple[Term, Term]
MOST_GROUND_TERMS = 64
_STRUCTURES = frozenset((tuple, list))


class Undo:
    """A trail entry that runs an action. Unwinding clears `ref`, so it can pass for a variable."""

    __slots__ = ("action",)

    def __init__(self, action: Callable[[], object]) -> None:
        self.action = action

    ref = property(fset=lambda self, _: self.action())


class Bindings:
    """The bindings that one search has made, newest last."""

    def __init__(self, occurs_check: bool = True) -> None:
        self.occurs_check = occurs_check
        self.trail: list[Any] = []
        # Every `\=` that had to wait, oldest first, and those that each variable would wake.
        self.differences: list[Pair] = []
        self.watched: dict[Var, list[Pair]] = {}
        self._ground: dict[int, Term] = {}  # large terms that these bindings make ground, by `id`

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
            elif kind is Var or type(right) is Var:
                if type(right) is Var:
                    left, right = right, left
                if type(right) in _STRUCTURES and may_cycle and self._would_cycle(left, right):
                    return False
                left.ref = right
                self.trail.append(left)
                if self.watched and left in self.watched and not self._wake(left):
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
                if len(left) != len(right) or left[0] != right[0]:
                    return False
                # Most arguments are atoms or variables, which are quicker dealt with at once.
                for first, second in zip(left, right):  # noqa: B905 (`strict` is slow)
                    while type(first) is Var and first.ref is not None:
                        first = first.ref
                    while type(second) is Var and second.ref is not None:
                        second = second.ref
                    if first is second:
                        continue
                    if type(first) in ATOMIC and type(second) in ATOMIC:
                        if first != second:
                            return False
                    else:
                        pending = (first, second, pending)
            elif left != right:
                return False
            if pending is None:
                return True
            left, right, pending = pending

    def _would_cycle(self, variable: Var, value: Term) -> bool:
        if not self.occurs_check:
            return False
        unbound, was_long = unbound_in(value, self._ground)
        if was_long and not unbound:
            # Remembering this keeps the check from being quadratic on a term that keeps growing.
            if len(self._ground) == MOST_GROUND_TERMS:
                del self._ground[next(iter(self._ground))]
            self._ground[id(value)] = value
            self.trail.append(Undo(partial(self._ground.pop, id(value), None)))
        return variable in unbound

    def unifier(self, left: Term, right: Term) -> list[Pair] | None:
        """Return the bindings that would unify two terms, or None, and bind nothing."""
        trial = Bindings(self.occurs_check)
        unified = trial.unify(left, right)
        needed = [(variable, variable.ref) for variable in trial.trail if type(variable) is Var]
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

    def _wake(self, variable: Var) -> bool:
        """Look again at each `\\=` that waited for a variable which is now bound."""
        value = variable.ref
        for pair in self.watched[variable]:
            left, right = pair
            if type(value) in ATOMIC and (left is variable or right is variable):
                other = left if right is variable else right
                if type(other) is Var:
                    other = other.ref
                # A side that is an unbound variable is watched already.
                if other is None or (type(other) in ATOMIC and other != value):
                    continue
            if not self._watch(pair):
                return False
        return True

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
