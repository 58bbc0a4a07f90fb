"""The domains as they are now, and the trail that takes changes back."""

from cilog.subjects.csp import events
from cilog.subjects.csp.network import Network
from cilog.subjects.csp.problem import Constraint, Inference


class Contradiction(Exception):
    """No solution has the choices made so far."""


class Domains:
    """`current` has each variable's bitset, and `changed` the variables narrowed in this round."""

    def __init__(self, network: Network, observe: events.Observer | None) -> None:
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
        """Take back a choice that was made when the trail had the length `mark`."""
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
        """Make a domain smaller, and raise Contradiction if that empties it."""
        if self.observe:
            self._report(self.observe, variable, kept, constraint)
        if not kept:
            raise Contradiction
        self.trail.append((variable, self.current[variable]))
        self.current[variable] = kept
        self.changed[variable] = None

    def violated(self, constraint: Constraint) -> Contradiction:
        if self.observe:
            self.observe(events.Violated(constraint))
        return Contradiction()

    def lacks_value(self, variable: int) -> Contradiction:
        if self.observe:
            self.observe(events.WipedOut(self.network.variables[variable], None))
        return Contradiction()

    def _report(
        self, observe: events.Observer, variable: int, kept: int, constraint: Constraint
    ) -> None:
        if self._unannounced:
            self._rounds += 1
            observe(events.RoundBegan(self._rounds, self._unannounced))
            self._unannounced = None
        network = self.network
        removed = network.named(network.in_order(variable, self.current[variable] & ~kept))
        observe(events.Removed(network.variables[variable], removed, constraint))
        if not kept:
            observe(events.WipedOut(network.variables[variable], constraint))
