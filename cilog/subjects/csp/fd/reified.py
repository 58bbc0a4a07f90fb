"""Reification: propagators that tie a variable to whether a constraint holds."""

from cilog.subjects.csp.fd.changes import Operand, Wipeout
from cilog.subjects.csp.fd.domains import Domain, complement, intersection
from cilog.subjects.csp.fd.linear import Relation, Sum, impose_linear, truth
from cilog.subjects.csp.fd.store import Propagator, Store
from cilog.terms.model import Term, Var, deref
from cilog.terms.unify import Bindings, Suspension


class ReifiedLinear(Propagator):
    """`flag` is 1 if `total RELATION 0` holds, and 0 if not."""

    __slots__ = ("flag", "relation", "total")

    def __init__(self, flag: Var, total: Sum, relation: Relation) -> None:
        self.flag, self.total, self.relation = flag, total, relation
        self.operands = (flag, *total.terms)

    def run(self, store: Store) -> None:
        flag, total, relation = deref(self.flag), self.total, self.relation
        if type(flag) is int:
            store.retire(self)
            impose_linear(store, *((total, relation) if flag else opposite(total, relation)))
        elif (holds := truth(store, total, relation)) is not None:
            store.retire(self)
            store.equate(flag, int(holds))


def opposite(total: Sum, relation: Relation) -> tuple[Sum, Relation]:
    """Return the linear constraint that holds exactly when this one does not."""
    if relation is Relation.AT_MOST:
        return total.scaled(-1, 1), relation
    return total, Relation.UNEQUAL if relation is Relation.EQUAL else Relation.EQUAL


class ReifiedMembership(Propagator):
    """`flag` is 1 if an operand is in a domain, and 0 if not."""

    __slots__ = ("sides",)

    def __init__(self, flag: Var, operand: Operand, domain: Domain) -> None:
        self.operands, self.sides = (flag, operand), (complement(domain), domain)

    def run(self, store: Store) -> None:
        flag, operand = self.operands
        for value, side in enumerate(self.sides):
            if not intersection(store.domain(operand), side):
                store.exclude(flag, value)
        if type(flag := deref(flag)) is int:
            store.retire(self)
            store.narrow(operand, self.sides[flag])


class Ordering(Propagator):
    """`order` is `<`, `=` or `>`, as a difference is negative, zero or positive."""

    __slots__ = ("meanings", "order")

    def __init__(self, order: Term, difference: Sum) -> None:
        self.order, self.operands = order, tuple(difference.terms)
        self.meanings = {
            "<": (difference.scaled(1, 1), Relation.AT_MOST),
            "=": (difference, Relation.EQUAL),
            ">": (difference.scaled(-1, 1), Relation.AT_MOST),
        }

    def run(self, store: Store) -> None:
        order = deref(self.order)
        if type(order) is Var:
            for name, meaning in self.meanings.items():
                if truth(store, *meaning):
                    store.equate(order, name)
        elif type(order) is str and order in self.meanings:
            store.retire(self)
            impose_linear(store, *self.meanings[order])
        else:
            raise Wipeout


class AwaitedOrder(Suspension):
    """Watches the order of an Ordering, which is not an integer and so has no domain."""

    __slots__ = ("ordering",)

    def __init__(self, ordering: Ordering) -> None:
        self.ordering = ordering

    def wake(self, bindings: Bindings, variable: Var) -> bool:
        if type(order := deref(variable)) is Var:
            bindings.watch(order, self)
            return True
        return self.ordering.constraint.store.rerun(self.ordering)
