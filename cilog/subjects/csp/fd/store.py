"""The constraint store: each variable's domain, its propagators, and the propagation loop.

All that lasts goes through `Bindings.assign`, so backtracking undoes it. The queues are empty
between goals. A variable with one value left is bound to it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from cilog.subjects.csp.fd.changes import NOT_AN_INTEGER, Change, Choice, Operand, Wipeout
from cilog.subjects.csp.fd.domains import (
    INTEGERS,
    Bound,
    Domain,
    clamped,
    contains,
    domain_term,
    intersection,
    is_finite,
    read_domain,
    without,
)
from cilog.terms.model import Term, Var, deref, new_var
from cilog.terms.unify import Bindings, Suspension

# Bounds can creep for ever, as in `X #> Y, Y #> X, X #> 0`. So a wide domain wakes its propagators
# only so often in one propagation, and an infinite one only so often at all. That loses no
# soundness, as a binding always wakes them.
WIDE = 100_000
MAX_WIDE_NARROWINGS = 50
MAX_INFINITE_NARROWINGS = 8
MAX_CREEPING_BITS = 10_000

_DOMAIN, _BOUNDS = Change.DOMAIN, Change.BOUNDS  # looking a member up in its class is slow


class Propagator:
    """Removes values that are in no solution of one relation.

    Once all its operands are bound, `run` must raise Wipeout unless the relation holds.
    """

    __slots__ = ("constraint", "operands")
    constraint: Constraint
    operands: Sequence[Operand]
    wakes_on = Change.DOMAIN
    is_costly = False  # so it waits until the others have reached their fixed point

    def run(self, store: Store) -> None:
        raise NotImplementedError

    def is_entailed(self, store: Store) -> bool:
        """Say whether the domains leave no way to break the relation. False is always safe."""
        return all(type(deref(operand)) is int for operand in self.operands)


class Constraint(Suspension):
    """A goal as the program wrote it, which is how answers and explanations show it."""

    __slots__ = ("goal", "impose", "propagators", "store")

    def __init__(self, store: Store, goal: Term, impose: Callable[[Store, Term], None]) -> None:
        self.store, self.goal, self.impose = store, goal, impose
        self.propagators: list[Propagator] = []  # complete before any branch can share it

    def residual(self, bindings: Bindings) -> Term | None:
        store = self.store
        later = store.successors.get(self)
        for propagator in [*self.propagators, *_linked(later)] if later else self.propagators:
            if propagator not in store.retired and not propagator.is_entailed(store):
                return self.goal
        return None

    def repost(self, bindings: Bindings, goal: Term) -> bool:
        return store_of(bindings).post(goal, self.impose)


class _Declared(Suspension):
    """Shows the domain of one of the program's variables."""

    __slots__ = ("store", "variable")

    def __init__(self, store: Store, variable: Var) -> None:
        self.store, self.variable = store, variable

    def residual(self, bindings: Bindings) -> Term | None:
        store, variable = self.store, deref(self.variable)
        if type(variable) is not Var or store.origins[variable] is not self.variable:
            return None
        domain = store.domains[variable]
        if domain == INTEGERS and any(p.constraint.residual(bindings) for p in store.on(variable)):
            return None
        return ("in", variable, domain_term(domain))

    def repost(self, bindings: Bindings, goal: Term) -> bool:
        return store_of(bindings).post(goal, impose_domain)


def impose_domain(store: Store, goal: Term) -> None:
    """Impose `Variable in Domain`."""
    store.narrow(store.declared(goal[1]), read_domain(goal[2]))


class Observer(Protocol):
    """Is told of each propagation as it runs. The bindings' state holds it, under this class."""

    def began(self, store: Store, cause: Constraint | Choice) -> None: ...

    def narrowed(self, store: Store, variable: Var, old: Domain, new: Domain) -> None: ...

    def ended(self, store: Store, wipeout: Wipeout | None) -> None: ...

    def tied(self, store: Store, selection: str, best: list[Var]) -> None:
        """Labelling likes these variables equally, and will choose the first."""

    def labelled(self, store: Store, is_solved: bool, cost: int | None = None) -> None:
        """Labelling has run out of choices, or has a solution: with a cost, the best so far."""


class Store(Suspension):
    """The constraints of one search. It watches every variable that has a domain."""

    is_attribute = True

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self.observer: Observer | None = None
        self.remark: Callable[[str], None] = lambda text: None
        self.domains: dict[Var, Domain] = {}
        # The program's variable that each stands for. An auxiliary variable has none.
        self.origins: dict[Var, Var] = {}
        # These hold linked lists `(newest, older)` of propagators.
        self.successors: dict[Constraint, Any] = {}  # that were added after it was posted
        self._subscribers: tuple[dict[Var, Any], ...] = ({}, {}, {})
        self._infinite_narrowings: dict[Var, int] = {}
        self.retired: dict[Propagator, bool] = {}
        # The rest lasts for one propagation.
        self.active: Constraint | None = None  # whose propagator is running
        self._posting: Constraint | None = None
        self._is_propagating = False
        self._bound_queue: deque[Any] = deque()  # of the subscribers to values, which go first
        self._queues: tuple[deque[Propagator], ...] = (deque(), deque())  # cheap, then costly
        self._queued: set[Propagator] = set()
        self._narrowings: dict[Var, int] = {}

    def domain(self, operand: Operand) -> Domain:
        while type(operand) is Var:
            if operand.ref is None:
                return self.domains.get(operand, INTEGERS)
            operand = operand.ref
        return (operand, operand + 1)

    def on(self, variable: Var) -> Iterable[Propagator]:
        """Yield the propagators that an unbound variable can still wake."""
        for subscribers in self._subscribers:
            yield from (p for p in _linked(subscribers.get(variable)) if p not in self.retired)

    # Entry points. Each propagates, and says whether the constraints may still hold.

    def post(self, goal: Term, impose: Callable[..., None], *parsed: Any) -> bool:
        """Add a constraint, which `impose` turns into domains and propagators."""
        self._posting = constraint = Constraint(self, goal, impose)
        try:
            holds = self.settle(constraint, impose, self, goal, *parsed)
        finally:
            self._posting = None
        if holds and constraint.propagators:
            self.bindings.post(constraint)
        return holds

    def attach(self, constraint: Constraint, add: Callable[..., None], *parsed: Any) -> None:
        """Post a constraint that has nothing to propagate yet, when nothing observes the store."""
        self.active = self._posting = constraint
        add(self, *parsed)
        self._posting = None
        self.bindings.post(constraint)

    def wake(self, bindings: Bindings, variable: Var) -> bool:
        value = deref(variable)
        if type(value) is Var and value not in self.domains:
            self._hand_over(variable, value, self.domains[variable])
        elif self._is_propagating:
            self._bound(variable, value)
        else:
            return self.settle(Choice(variable, "=", value, "unify"), self._bound, variable, value)
        return True

    def rerun(self, propagator: Propagator) -> bool:
        """Run a propagator again, after a change to something other than a domain."""
        if self._is_propagating:
            self._enqueue(propagator)
            return True
        return self.settle(propagator.constraint, self._enqueue, propagator)

    def settle(self, cause: Constraint | Choice, change: Callable[..., None], *given: Any) -> bool:
        """Make a change, then run propagators until none has more to remove."""
        (cheap, costly), queued, retired = self._queues, self._queued, self.retired
        bound = self._bound_queue
        self.active = cause if type(cause) is Constraint else None
        self.observer = self.bindings.state.get(Observer)
        if self.observer:
            self.observer.began(self, cause)
        self._is_propagating = True
        failure = None
        try:
            change(*given)
            while True:
                if bound:
                    link = bound.popleft()
                    while link:
                        propagator, link = link
                        self.active = propagator.constraint
                        propagator.run(self)
                elif not (queue := cheap or costly):
                    break
                elif (propagator := queue.popleft()) in queued:
                    queued.remove(propagator)
                    if propagator not in retired:
                        self.active = propagator.constraint
                        propagator.run(self)
        except Wipeout as wipeout:
            failure = wipeout.with_traceback(None)
        finally:
            self._is_propagating = False
            if bound or cheap or costly or self._narrowings:
                for transient in (bound, cheap, costly, queued, self._narrowings):
                    transient.clear()
        if self.observer:
            self.observer.ended(self, failure)
        return failure is None

    # For use during a propagation.

    def declared(self, operand: Operand, domain: Domain = INTEGERS) -> Operand:
        """Dereference one of the program's operands, and give it a domain if it has none."""
        operand = deref(operand)
        if type(operand) is Var and operand not in self.origins:
            if operand not in self.domains:
                self._give_domain(operand, domain)
            self.bindings.assign(self.origins, operand, operand)
            self.bindings.post(_Declared(self, operand))
        return operand

    def auxiliary(self, domain: Domain = INTEGERS) -> Var:
        """Return a variable for the value of a subexpression."""
        self._give_domain(variable := new_var(), domain)
        return variable

    def add(
        self, propagator: Propagator, triggers: Iterable[Operand] | None = None, runs: bool = True
    ) -> None:
        """Run a propagator now, and whenever one of `triggers`, or else its operands, changes."""
        assert self.active
        assign, subscribers = self.bindings.assign, self._subscribers[propagator.wakes_on]
        propagator.constraint = constraint = self.active
        if constraint is self._posting:
            constraint.propagators.append(propagator)
        else:
            assign(self.successors, constraint, (propagator, self.successors.get(constraint)))
        for operand in propagator.operands if triggers is None else triggers:
            while type(operand) is Var:
                if operand.ref is None:
                    assign(subscribers, operand, (propagator, subscribers.get(operand)))
                    break
                operand = operand.ref
        if runs:
            self._enqueue(propagator)

    def retire(self, propagator: Propagator) -> None:
        """Stop running a propagator that can remove nothing more. It must not wake on VALUE."""
        self.bindings.assign(self.retired, propagator, True)

    def rest(self, propagator: Propagator) -> None:
        """Note that a propagator is at its fixed point, so its own changes need not wake it."""
        self._queued.discard(propagator)

    def equate(self, left: Operand, right: Operand) -> None:
        if not self.bindings.unify(left, right):
            raise Wipeout

    def narrow(self, operand: Operand, allowed: Domain) -> None:
        old = self.domain(operand)
        if old is not allowed and (new := intersection(old, allowed)) != old:
            self.shrink(operand, old, new)

    def clamp(self, operand: Operand, low: Bound, high: Bound) -> None:
        old = self.domain(operand)
        if low > old[0] or high < old[-1] - 1:
            self.shrink(operand, old, clamped(old, low, high))

    def exclude(self, operand: Operand, value: int) -> None:
        old = self.domain(operand)
        if (new := without(old, value)) is not old:
            self.shrink(operand, old, new)

    def _enqueue(self, propagator: Propagator) -> None:
        if propagator not in self._queued:
            self._queued.add(propagator)
            self._queues[propagator.is_costly].append(propagator)

    def _give_domain(self, variable: Var, domain: Domain) -> None:
        self.bindings.assign(self.domains, variable, domain)
        self.bindings.watch(variable, self)

    def shrink(self, variable: Operand, old: Domain, new: Domain) -> None:
        """Replace an operand's domain by a smaller one."""
        if not new:
            raise Wipeout(variable)
        while variable.ref is not None:
            variable = variable.ref
        if (width := new[-1] - new[0]) == 1:
            variable.ref = new[0]
            self.bindings.trail.append(variable)
            if not self.bindings.wake(variable):
                raise Wipeout
            return
        self.bindings.assign(self.domains, variable, new)
        if self.observer:
            self.observer.narrowed(self, variable, old, new)
        if width >= WIDE and self._is_creeping(variable, new):
            return
        if link := self._subscribers[_DOMAIN].get(variable):
            self._schedule(link)
        if (link := self._subscribers[_BOUNDS].get(variable)) and (
            new[0] != old[0] or new[-1] != old[-1]
        ):
            self._schedule(link)

    def _is_creeping(self, variable: Var, domain: Domain) -> bool:
        count = self._narrowings[variable] = self._narrowings.get(variable, 0) + 1
        if is_finite(domain):
            return count > MAX_WIDE_NARROWINGS
        total = self._infinite_narrowings.get(variable, 0) + 1
        self.bindings.assign(self._infinite_narrowings, variable, total)
        is_huge = any(type(end) is int and end.bit_length() > MAX_CREEPING_BITS for end in domain)
        return total > MAX_INFINITE_NARROWINGS or (is_huge and count > 1)

    def _schedule(self, link: Any) -> None:
        queued, queues = self._queued, self._queues
        while link:
            propagator, link = link
            if propagator not in queued:
                queued.add(propagator)
                queues[propagator.is_costly].append(propagator)

    def _schedule_all(self, variable: Var) -> None:
        on_domain, on_bounds, on_value = self._subscribers
        if link := on_value.get(variable):
            self._bound_queue.append(link)
        if link := on_domain.get(variable):
            self._schedule(link)
        if link := on_bounds.get(variable):
            self._schedule(link)

    def _bound(self, variable: Var, value: Term) -> None:
        """Follow the binding of a variable that has a domain."""
        domain = self.domains[variable]
        if type(value) is Var:
            self._hand_over(variable, value, self.domains[value])
            self._schedule_all(value)
            self.narrow(value, domain)
        elif type(value) is int and contains(domain, value):
            if self.observer:
                self.observer.narrowed(self, variable, domain, (value, value + 1))
            self._schedule_all(variable)
        else:
            if type(value) is not int:  # an error would be false if a later argument clashes too
                self.remark(NOT_AN_INTEGER)
            raise Wipeout(variable)

    def _hand_over(self, variable: Var, heir: Var, domain: Domain) -> None:
        """Give a variable's propagators to the one that it is now bound to."""
        assign = self.bindings.assign
        if heir not in self.domains:
            self._give_domain(heir, domain)
        if variable in self.origins and heir not in self.origins:
            assign(self.origins, heir, self.origins[variable])
        for subscribers in self._subscribers:
            if link := subscribers.get(variable):
                for propagator in _linked(subscribers.get(heir)):
                    link = (propagator, link)
                assign(subscribers, heir, link)


def _linked(link: Any) -> Iterable[Propagator]:
    while link:
        propagator, link = link
        yield propagator


def store_of(bindings: Bindings) -> Store:
    """Return the store of a search, which is made at its first constraint."""
    store: Store | None = bindings.state.get(Store)
    if store is None:
        bindings.assign(bindings.state, Store, store := Store(bindings))
    return store
