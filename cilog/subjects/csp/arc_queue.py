"""AC-3 with its queue of arcs (Mackworth, 1977), as it is worked by hand.

An arc is a variable and one of its constraints. The queue is first in, first out, and holds no arc
twice. Arcs that join it together are in the order of the constraints, and within a constraint in
the order of its variables. A search uses `inference.ArcConsistency` instead, which gives up some
pruning for speed.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from cilog.subjects.csp.inference import Contradiction, Domains, ForwardChecking
from cilog.subjects.csp.network import Supports, by_matching
from cilog.subjects.csp.problem import Arc, Constraint, QueueFilled, Revised, WipedOut


@dataclass(eq=False, slots=True)
class _Arc:
    variable: int
    constraint: Constraint
    supported: Callable[[], int]  # the variable's values that have support now
    number: int = 0  # its place in the first queue
    is_queued: bool = False


class _Filter:
    """Finds the supported values of all a constraint's variables at once, for its arcs to share."""

    def __init__(
        self, scope: list[int], narrow: Callable[[list[int]], list[int] | None], current: list[int]
    ) -> None:
        self._scope = scope
        self._narrow = narrow
        self._current = current
        self._supported: list[int] = []

    def supported(self, index: int) -> int:
        domains = [self._current[variable] for variable in self._scope]
        # Domains only shrink, so the last result holds until one loses a value that had support.
        pairs = zip(self._supported, domains, strict=False)
        if not self._supported or any(supported & ~domain for supported, domain in pairs):
            self._supported = self._narrow(domains) or [0] * len(domains)
        return self._supported[index]


class ArcQueue(ForwardChecking):
    """Checks forward, and then revises arcs until the queue is empty. It cannot backtrack."""

    def __init__(self, domains: Domains, constraints: Sequence[Constraint]) -> None:
        super().__init__(domains)
        network, self._queue = self.network, deque[_Arc]()
        self._arcs: list[_Arc] = []
        # For each variable, the arcs of each of its constraints.
        self._groups: list[list[list[_Arc]]] = [[] for _ in network.variables]
        found = {(arc.constraint, arc.variable): arc for arc in self._every_arc()}
        for constraint in constraints:
            scope = dict.fromkeys(network.variable_numbers[v] for v in constraint.variables)
            group = [found[constraint, v] for v in scope if (constraint, v) in found]
            for arc in group:
                arc.number = len(self._arcs)
                self._arcs.append(arc)
                self._groups[arc.variable].append(group)

    def start(self) -> None:
        super().start()
        self._run(self._arcs)

    def follow(self, variable: int) -> None:
        super().follow(variable)
        # Forward checking has revised the binary arcs that the choice itself affects.
        arcs = {arc for group in self._groups[variable] if len(group) > 2 for arc in group}
        arcs.update(arc for changed in self.domains.changed for arc in self._affected_by(changed))
        self._run(sorted(arcs, key=lambda arc: arc.number))

    def _run(self, arcs: Iterable[_Arc]) -> None:
        queue, current, observe = self._queue, self.domains.current, self.domains.observe
        if self._enqueue(arcs) and observe:
            observe(QueueFilled(self._named(queue)))
        while queue:
            arc = queue.popleft()
            arc.is_queued = False
            self.checks += 1
            kept = arc.supported()
            removed, current[arc.variable] = current[arc.variable] & ~kept, kept
            put_back = []
            if removed and kept:
                put_back = self._enqueue(self._affected_by(arc.variable, arc.constraint))
            if observe:
                values = self.network.named(self.network.in_order(arc.variable, removed))
                observe(Revised(self._named([arc])[0], values, self._named(put_back)))
            if not kept:
                if observe:
                    observe(WipedOut(self.network.variables[arc.variable], arc.constraint))
                raise Contradiction

    def _affected_by(self, variable: int, cause: Constraint | None = None) -> list[_Arc]:
        """Return the arcs that may have lost support when `cause` narrowed a variable."""
        groups = (group for group in self._groups[variable] if group[0].constraint is not cause)
        return [arc for group in groups for arc in group if arc.variable != variable]

    def _enqueue(self, arcs: Iterable[_Arc]) -> list[_Arc]:
        assigned = self.domains.assigned
        new = [arc for arc in arcs if not arc.is_queued and not assigned[arc.variable]]
        for arc in new:
            arc.is_queued = True
        self._queue += new
        return new

    def _every_arc(self) -> Iterable[_Arc]:
        network, current = self.network, self.domains.current

        def supported(supports: Supports, source: int, target: int) -> int:
            return supports.supported(current[source], current[target])

        for source, arcs in enumerate(network.arcs):
            for target, supports, constraint in arcs:
                yield _Arc(target, constraint, partial(supported, supports, source, target))
        distincts = dict.fromkeys(each for listed in network.distinct for each in listed)
        naries = dict.fromkeys(each for listed in network.nary for each in listed)
        for constraint, scope, narrow in (
            *((each.constraint, each.scope, by_matching) for each in distincts),
            *((each.constraint, each.scope, each.supported) for each in naries),
        ):
            shared = _Filter(scope, narrow, current)
            for index, variable in enumerate(scope):
                yield _Arc(variable, constraint, partial(shared.supported, index))

    def _named(self, arcs: Iterable[_Arc]) -> tuple[Arc, ...]:
        return tuple(Arc(self.network.variables[arc.variable], arc.constraint) for arc in arcs)
