"""What follows from a choice: plain checking, forward checking or arc consistency.

`start` and `follow` raise Contradiction if no solution is left.
"""

from collections.abc import Iterable
from math import prod

from cilog.subjects.csp.distinct import Distinct, by_counting, by_matching
from cilog.subjects.csp.domains import Domains
from cilog.subjects.csp.nary import Nary
from cilog.subjects.csp.problem import Inference

MOST_TUPLES = 1_000
NOTHING_KNOWN = (-1, 0)


class Checking:
    """Removes no values: tests each constraint once its variables are assigned."""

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
        """Draw the consequences of the choice just made for a variable."""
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
            places = [place for place, v in enumerate(nary.scope) if not assigned[v]]
            if len(places) == 1:
                self._check_forward(nary, places[0])

    def _revise_neighbors(self, sources: Iterable[int]) -> None:
        """Revise the arcs from these variables, and keep a lone value from those that differ."""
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

    def _check_forward(self, nary: Nary, place: int) -> None:
        self.checks += 1
        before = [self.domains.current[variable] for variable in nary.scope]
        kept = nary.allowed(place, before)
        if kept != before[place]:
            self.domains.narrow(nary.scope[place], kept, nary.constraint)


class ArcConsistency(ForwardChecking):
    """Checks forward, then goes on in rounds until every value has support in each constraint.

    Unless it `is_thorough`, it spares the work that seldom pays during a search. A constraint on
    several variables waits until it has at most MOST_TUPLES tuples left or one open variable, and
    all-different uses matching only at the start.
    """

    def __init__(self, domains: Domains, is_thorough: bool) -> None:
        super().__init__(domains)
        self._is_thorough = is_thorough
        self._narrow_distinct = by_matching
        self._wide: list[dict[Distinct | Nary, None]] = [
            dict.fromkeys([*(d for d in distincts if len(d.scope) > 2), *naries])
            for distincts, naries in zip(self.network.distinct, self.network.nary, strict=True)
        ]

    def start(self) -> None:
        super().start()
        self.domains.changed = dict.fromkeys(range(len(self.domains.current)))
        self._settle({})
        if not self._is_thorough:
            self._narrow_distinct = by_counting

    def is_open(self, variable: int) -> bool:
        return self.domains.current[variable].bit_count() > 1

    def follow(self, variable: int) -> None:
        super().follow(variable)
        self._settle(dict(self._wide[variable]))

    def _settle(self, waiting: dict[Distinct | Nary, None]) -> None:
        """Run rounds until nothing changes. The costly constraints wait for the cheap ones."""
        wide = self._wide
        while True:
            if changed := self.domains.begin_round(Inference.ARC_CONSISTENCY):
                self._revise_neighbors(changed)
                for variable in changed:
                    waiting.update(wide[variable])
            elif waiting:
                self._revise_wide(waiting)
                waiting = {}
            else:
                return

    def _revise_wide(self, constraints: Iterable[Distinct | Nary]) -> None:
        current = self.domains.current
        for wide in constraints:
            before = [current[variable] for variable in wide.scope]
            if isinstance(wide, Distinct):
                after = self._narrow_distinct(before)
            elif self._is_thorough or _is_small(before):
                after = wide.supported(before)
            else:
                continue
            self.checks += 1
            if after is None:
                raise self.domains.violated(wide.constraint)
            if after != before:
                for variable, domain, kept in zip(wide.scope, before, after, strict=True):
                    if kept != domain:
                        self.domains.narrow(variable, kept, wide.constraint)


def _is_small(domains: list[int]) -> bool:
    sizes = list(map(int.bit_count, domains))
    return prod(sizes) <= max(MOST_TUPLES, *sizes)


def inference_for(level: Inference, domains: Domains, is_thorough: bool = False) -> Checking:
    if level is Inference.ARC_CONSISTENCY:
        return ArcConsistency(domains, is_thorough)
    return ForwardChecking(domains) if level is Inference.FORWARD_CHECKING else Checking(domains)
