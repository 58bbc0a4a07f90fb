"""Unification, the trail that undoes it, and the suspensions that wait for a binding."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from cilog.terms.cycles import FUEL, refill_pair
from cilog.terms.model import ATOMIC, Term, Var, deref
from cilog.terms.walk import unbound_in

Pair: TypeAlias = tuple[Term, Term]
MAX_GROUND_TERMS = 64
_STRUCTURES = frozenset((tuple, list))


class Assignment:
    """A trailed change to a dict, in which None stands for no entry.

    It passes for a variable on the trail: clearing `ref` undoes it, and setting `ref` redoes it.
    """

    __slots__ = ("key", "mapping", "new", "old")
    mapping: dict[Any, Any]
    key: object
    old: object
    new: object

    def _apply(self, redo: bool | None) -> None:
        if (value := self.new if redo else self.old) is None:
            self.mapping.pop(self.key, None)
        else:
            self.mapping[self.key] = value

    ref = property(lambda self: True, _apply)


class Suspension:
    """Something that waits for variables to be bound: a constraint or a delayed goal."""

    __slots__ = ()
    is_attribute = False  # of the variables that it watches: every copy of one is constrained too

    def wake(self, bindings: Bindings, variable: Var) -> bool:
        """React to a variable's binding. False makes the unification fail."""
        raise NotImplementedError

    def residual(self, bindings: Bindings) -> Term | None:
        """Return the goal that an answer still depends on, or None if it has been decided."""
        raise NotImplementedError

    def repost(self, bindings: Bindings, goal: Term) -> bool:
        """Make a copy of the residual goal wait in the same way. False if it cannot hold."""
        return True


class Bindings:
    """All that backtracking undoes in one search."""

    def __init__(self, occurs_check: bool = True) -> None:
        self.occurs_check = occurs_check
        self.trail: list[Any] = []  # of variables and Assignments, newest last
        # These change only through `assign`, and their values are never modified.
        self.watched: dict[Var, tuple[Suspension, ...]] = {}
        self.state: dict[object, Any] = {}
        # Words why a suspension last refused, given the goal that then failed. For `explain`.
        self.objection: Callable[[Term], str] | None = None
        self._ground: dict[int, Term] = {}  # large terms that these bindings make ground, by `id`

    def undo(self, mark: int) -> None:
        """Take back all that happened since the trail had this length."""
        trail = self.trail
        while len(trail) > mark:
            trail.pop().ref = None

    def assign(self, mapping: dict[Any, Any], key: object, value: object) -> None:
        """Set an entry of a dict, or with None remove it, until backtracking."""
        change = Assignment()  # an `__init__` would double the cost of this, the hottest call
        change.mapping = mapping
        change.key = key
        change.old = mapping.get(key)
        change.new = value
        self.trail.append(change)
        if value is None:
            mapping.pop(key, None)
        else:
            mapping[key] = value

    def mark(self) -> Any:
        """Return what `rewinding` needs to come back to this point."""
        return len(self.trail)

    def rewinding(self, marks: Iterable[Any]) -> Iterator[None]:
        """Yield with the variables as they were at each mark, latest first, then restore them."""
        unbound, end = [], len(self.trail)
        try:
            for mark in marks:
                for variable in self.trail[mark:end] if mark < end else ():
                    if type(variable) is Var:
                        unbound.append((variable, variable.ref))
                        variable.ref = None
                end = mark
                yield
        finally:
            for variable, value in unbound:
                variable.ref = value

    def unify(self, left: Term, right: Term, may_cycle: bool = True) -> bool:
        """Make two terms the same. After a failure the caller must undo.

        No cycle can form if one side is ground; `may_cycle=False` then saves the occurs check.
        """
        pending: Any = None  # a linked list of the pairs still to unify
        fuel = FUEL  # spent on bound variables, as every cycle goes through one
        met: set[Any] | None = None
        while True:
            while (kind := type(left)) is Var and left.ref is not None:
                left = left.ref
                fuel -= 1
            while (other := type(right)) is Var and right.ref is not None:
                right = right.ref
            if left is right:
                pass
            elif other is Var or kind is Var:
                if other is Var:
                    left, right, other = right, left, kind
                if self.occurs_check and may_cycle and other in _STRUCTURES:  # noqa: SIM102
                    if self.occurs(left, right):
                        return False
                left.ref = right
                self.trail.append(left)
                if self.watched and not self.wake(left):
                    return False
            elif kind is not other:
                return False
            elif (
                fuel < 0
                and kind in _STRUCTURES
                and (fuel := refill_pair(left, right, met := met or set())) < 0
            ):
                pass  # this pair is being unified already
            elif kind is list:
                (first, left), (second, right) = left, right
                if first is second:
                    continue
                if type(first) not in ATOMIC or type(second) not in ATOMIC:
                    pending = (left, right, pending)
                    left, right = first, second
                elif first != second:
                    return False
                continue
            elif kind is tuple:
                if left[0] != right[0] or (place := len(left)) != len(right):
                    return False
                # Most arguments are constants, which are quicker dealt with at once. `zip` is slow.
                while place := place - 1:
                    first, second = left[place], right[place]
                    if first is second:
                        continue
                    if type(first) not in ATOMIC or type(second) not in ATOMIC:
                        pending = (first, second, pending)
                    elif first != second:
                        return False
            elif left != right:
                return False
            if pending is None:
                return True
            left, right, pending = pending

    def occurs(self, variable: Var, value: Term) -> bool:
        """Say whether an unbound variable is in a term, or is that term."""
        while type(value) is Var and value.ref is not None:
            value = value.ref
        if type(value) not in _STRUCTURES:
            return value is variable
        unbound, was_long = unbound_in(value, self._ground)
        if was_long and not unbound:
            # Remembering this keeps the check from being quadratic on a term that keeps growing.
            while len(self._ground) >= MAX_GROUND_TERMS:
                del self._ground[next(iter(self._ground))]
            self.assign(self._ground, id(value), value)
        return variable in unbound

    def unifier(self, left: Term, right: Term) -> list[Pair] | None:
        """Return the bindings that would unify two terms, or None, and bind nothing."""
        trial = Bindings(self.occurs_check)
        unified = trial.unify(left, right)
        needed = [(variable, variable.ref) for variable in trial.trail if type(variable) is Var]
        trial.undo(0)
        return needed if unified else None

    def clashes(self, left: Term, right: Term) -> bool:
        """Say whether two terms cannot be unified now, and bind nothing."""
        mark = len(self.trail)
        unified = self.unify(left, right)
        self.undo(mark)
        return not unified

    def watch(self, variable: Var, suspension: Suspension) -> None:
        """Have a suspension woken when this unbound variable is bound."""
        self.assign(self.watched, variable, (*self.watched.get(variable, ()), suspension))

    def wake(self, variable: Var) -> bool:
        """Wake the suspensions of a variable that has just been bound."""
        for suspension in self.watched.get(variable, ()):  # noqa: SIM110 (`all` is slow)
            if not suspension.wake(self, variable):
                return False
        return True

    @property
    def suspensions(self) -> Any:
        """Those that were posted, as a linked list `(newest, older)` that ends in None."""
        return self.state.get(Suspension)

    def post(self, suspension: Suspension) -> None:
        """Note a suspension, so that answers show it for as long as it is undecided."""
        self.assign(self.state, Suspension, (suspension, self.state.get(Suspension)))

    def residual_goals(self, since: Any = None) -> list[Term]:
        """Return the undecided goals, oldest first, less those in an earlier `suspensions`."""
        goals, posted = [], self.suspensions
        while posted is not since:
            suspension, posted = posted
            goals.append(suspension.residual(self))
        return [goal for goal in reversed(goals) if goal is not None]

    def differ(self, left: Term, right: Term, kind: type[Disequality] | None = None) -> bool:
        """Prove `left \\= right`: fail if they are identical, and wait if it is too soon to say."""
        disequality, mark = (kind or Disequality)(left, right), len(self.trail)
        if not disequality.suspend(self):
            return False
        if len(self.trail) > mark:
            self.post(disequality)
        return True


class Disequality(Suspension):
    """The constraint that two terms never become identical."""

    __slots__ = ("left", "right")

    def __init__(self, left: Term, right: Term) -> None:
        self.left, self.right = left, right

    def wake(self, bindings: Bindings, variable: Var) -> bool:
        left, right = self.left, self.right
        if (left is variable or right is variable) and type(value := variable.ref) in ATOMIC:
            other = left if right is variable else right
            if type(other) is Var:
                other = other.ref
            # A side that is an unbound variable is watched already.
            if other is None or (type(other) in ATOMIC and other != value):
                return True
        return self.suspend(bindings)

    def suspend(self, bindings: Bindings) -> bool:
        """Watch a variable that keeps the sides apart for now. Fail if they are identical."""
        left, right = deref(self.left), deref(self.right)
        if left is right:
            return False
        if type(left) is not Var and type(right) is not Var:
            if type(left) is not tuple and type(left) is not list:
                return bool(left != right)
            needed = bindings.unifier(left, right)
            if not needed:
                return needed is None
            # The sides cannot become identical until this one pair does.
            left, right = needed[0]
        for side in (left, right):
            if type(side) is Var:
                bindings.watch(side, self)
        return True

    def residual(self, bindings: Bindings) -> Term | None:
        return ("\\=", self.left, self.right) if bindings.unifier(self.left, self.right) else None

    def repost(self, bindings: Bindings, goal: Term) -> bool:
        disequality = type(self)(goal[1], goal[2])
        bindings.post(disequality)
        return disequality.suspend(bindings)


def unifiable(left: Term, right: Term) -> bool:
    """Say whether two terms could be unified, and bind nothing."""
    return Bindings().unifier(left, right) is not None
