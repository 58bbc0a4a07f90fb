"""Constraint propagation: plain checking, forward checking and arc consistency.

Forward checking is Haralick and Elliott's (1980). Arc consistency is AC-3 (Mackworth, 1977) with a
queue of variables, generalised to any arity, and maintained after each choice (MAC). A trail undoes
the changes on backtracking. `start` and `follow` raise Contradiction if no solution is left.
"""

from collections.abc import Iterable
from math import prod

from cilog.subjects.csp.network import AllDifferent, Nary, Network, by_counting, by_matching
from cilog.subjects.csp.problem import (
    Constraint,
    Inference,
    Observer,
    Removed,
    RoundBegan,
    Violated,
    WipedOut,
)

MAX_TUPLES = 1_000
NOTHING_KNOWN = (-1, 0)


class Contradiction(Exception):
    """No solution has the choices made so far."""


class Domains:
    """`current` has each variable's bitset, and `changed` the variables narrowed in this round."""

    def __init__(self, network: Network, observe: Observer | None) -> None:
        self.network = network
        self.observe = observe
        self.current = list(network.domains)
        self.assigned = [False] * len(self.current)
        self.trail: list[tuple[int, int]] = []  # a variable, and the domain that it had
        self.changed: dict[int, None] = {}
        self._rounds = 0
        self._unannounced: Inference | None = None

    def assign(self, variable: int, value: int) -> None:
        self.trail.append((variable, self.current[variable]))
        self.current[variable] = 1 << value
        self.assigned[variable] = True
        self._rounds = 0

    def unassign(self, variable: int, mark: int) -> None:
        """Undo an assignment that was made when the trail had the length `mark`."""
        current, trail = self.current, self.trail
        for changed, domain in reversed(trail[mark:]):
            current[changed] = domain
        del trail[mark:]
        self.assigned[variable] = False

    def begin_round(self, level: Inference) -> dict[int, None]:
        """Return the variables that the last round narrowed."""
        self._unannounced = level
        changed, self.changed = self.changed, {}
        return changed

    def narrow(self, variable: int, kept: int, constraint: Constraint) -> None:
        """Prune a domain, and raise Contradiction on a wipe-out."""
        if self.observe:
            self._report(self.observe, variable, kept, constraint)
        if not kept:
            raise Contradiction
        self.trail.append((variable, self.current[variable]))
        self.current[variable] = kept
        self.changed[variable] = None

    def violated(self, constraint: Constraint) -> Contradiction:
        if self.observe:
            self.observe(Violated(constraint))
        return Contradiction()

    def lacks_value(self, variable: int) -> Contradiction:
        if self.observe:
            self.observe(WipedOut(self.network.variables[variable], None))
        return Contradiction()

    def _report(self, observe: Observer, variable: int, kept: int, constraint: Constraint) -> None:
        if self._unannounced:
            self._rounds += 1
            observe(RoundBegan(self._rounds, self._unannounced))
            self._unannounced = None
        network = self.network
        removed = network.named(network.in_order(variable, self.current[variable] & ~kept))
        observe(Removed(network.variables[variable], removed, constraint))
        if not kept:
            observe(WipedOut(network.variables[variable], constraint))


class Checking:
    """Plain backtracking: prunes nothing, and tests a constraint once its scope is assigned."""

    def __init__(self, domains: Domains) -> None:
        self.domains = domains
        self.network = domains.network
        self.checks = 0  # how often a constraint was tested, or used to narrow domains
        self._unary: dict[int, list[Nary]] = {}
        for unary in self.network.unary:
            self._unary.setdefault(unary.scope[0], []).append(unary)

    def start(self) -> None:
        """Do what can be done before any choice."""
        if 0 in self.domains.current:
            raise self.domains.lacks_value(self.domains.current.index(0))
        for constraint in self.network.constant:
            self.checks += 1
            if not constraint.relation.holds():
                raise self.domains.violated(constraint)

    def is_open(self, variable: int) -> bool:
        """Say whether a variable still needs a choice."""
        return not self.domains.assigned[variable]

    def follow(self, variable: int) -> None:
        """Propagate the assignment just made to a variable."""
        current, assigned = self.domains.current, self.domains.assigned
        value = current[variable]
        for target, supports, constraint in self.network.arcs[variable]:
            if assigned[target]:
                self.checks += 1
                if not supports.supported(value, current[target]):
                    raise self.domains.violated(constraint)
        for distinct in self.network.distinct[variable]:
            if others := [current[v] for v in distinct.scope if assigned[v] and v != variable]:
                self.checks += 1
                if value in others:
                    raise self.domains.violated(distinct.constraint)
        for nary in (*self._unary.get(variable, ()), *self.network.nary[variable]):
            if all(assigned[v] for v in nary.scope):
                self.checks += 1
                if not nary.allowed(len(nary.scope) - 1, [current[v] for v in nary.scope]):
                    raise self.domains.violated(nary.constraint)


class ForwardChecking(Checking):
    """Removes the values that conflict with the variables assigned."""

    def start(self) -> None:
        super().start()
        self.domains.begin_round(Inference.FORWARD_CHECKING)
        for unary in self.network.unary:
            self._check_forward(unary, 0)

    def follow(self, variable: int) -> None:
        self.domains.begin_round(Inference.FORWARD_CHECKING)
        self._revise_neighbors([variable])
        assigned = self.domains.assigned
        for nary in self.network.nary[variable]:
            indexes = [index for index, v in enumerate(nary.scope) if not assigned[v]]
            if len(indexes) == 1:
                self._check_forward(nary, indexes[0])

    def _revise_neighbors(self, sources: Iterable[int]) -> None:
        """Revise the arcs from these variables, and apply all-different to singletons."""
        current, assigned, narrow = self.domains.current, self.domains.assigned, self.domains.narrow
        arcs, distincts = self.network.arcs, self.network.distinct
        checks = 0
        try:
            for variable in sources:
                source = current[variable]
                for target, supports, constraint in arcs[variable]:
                    if assigned[target]:
                        continue
                    checks += 1
                    domain = current[target]
                    if domain & supports.known.get(source, NOTHING_KNOWN)[0]:
                        kept = supports.supported(source, domain)
                        if kept != domain:
                            narrow(target, kept, constraint)
                if source & (source - 1):
                    continue
                for distinct in distincts[variable]:
                    checks += 1
                    for target in distinct.scope:
                        if current[target] & source and target != variable:
                            narrow(target, current[target] ^ source, distinct.constraint)
        finally:
            self.checks += checks

    def _check_forward(self, nary: Nary, index: int) -> None:
        self.checks += 1
        before = [self.domains.current[variable] for variable in nary.scope]
        kept = nary.allowed(index, before)
        if kept != before[index]:
            self.domains.narrow(nary.scope[index], kept, nary.constraint)


class ArcConsistency(ForwardChecking):
    """Checks forward, then goes on in rounds until every value has support in each constraint.

    It spares the work that seldom pays during a search. A constraint on several variables waits
    until it has at most MAX_TUPLES tuples left or one open variable, and all-different uses
    matching only at the start.
    """

    def __init__(self, domains: Domains) -> None:
        super().__init__(domains)
        self._narrow_distinct = by_matching
        self._nonbinary: list[dict[AllDifferent | Nary, None]] = [
            dict.fromkeys([*(d for d in distincts if len(d.scope) > 2), *naries])
            for distincts, naries in zip(self.network.distinct, self.network.nary, strict=True)
        ]

    def start(self) -> None:
        super().start()
        self.domains.changed = dict.fromkeys(range(len(self.domains.current)))
        self._propagate({})
        self._narrow_distinct = by_counting

    def is_open(self, variable: int) -> bool:
        return self.domains.current[variable].bit_count() > 1

    def follow(self, variable: int) -> None:
        super().follow(variable)
        self._propagate(dict(self._nonbinary[variable]))

    def _propagate(self, queue: dict[AllDifferent | Nary, None]) -> None:
        """Run rounds to a fixed point. The nonbinary constraints wait for the binary ones."""
        nonbinary = self._nonbinary
        while True:
            if changed := self.domains.begin_round(Inference.ARC_CONSISTENCY):
                self._revise_neighbors(changed)
                for variable in changed:
                    queue.update(nonbinary[variable])
            elif queue:
                self._revise_nonbinary(queue)
                queue = {}
            else:
                return

    def _revise_nonbinary(self, constraints: Iterable[AllDifferent | Nary]) -> None:
        current = self.domains.current
        for each in constraints:
            before = [current[variable] for variable in each.scope]
            if isinstance(each, AllDifferent):
                after = self._narrow_distinct(before)
            elif _is_small(before):
                after = each.supported(before)
            else:
                continue
            self.checks += 1
            if after is None:
                raise self.domains.violated(each.constraint)
            if after != before:
                for variable, domain, kept in zip(each.scope, before, after, strict=True):
                    if kept != domain:
                        self.domains.narrow(variable, kept, each.constraint)


def _is_small(domains: list[int]) -> bool:
    sizes = list(map(int.bit_count, domains))
    return prod(sizes) <= max(MAX_TUPLES, *sizes)


def inference_for(level: Inference, domains: Domains) -> Checking:
    if level is Inference.ARC_CONSISTENCY:
        return ArcConsistency(domains)
    return ForwardChecking(domains) if level is Inference.FORWARD_CHECKING else Checking(domains)
