"""A query's search on compiled code."""

from cilog.engine.machine import Machine
from cilog.engine.trampoline import DONE, Frame
from cilog.terms.model import Term, Var
from cilog.terms.walk import variables


def _begin(frame: Frame) -> Frame:
    _, version, arguments = frame
    return version.home[version.name](*arguments, 0, DONE)


class CompiledSearch:
    """Finds the proofs of a goal one at a time, depth first."""

    def __init__(self, machine: Machine, goal: Term) -> None:
        self.run = machine.run
        self.bindings = machine.bindings
        self._machine = machine
        self._destinations = [[None, None] for _ in variables(goal)]
        version, given = machine.linker.query(goal, self.run.query_language)
        places = iter(self._destinations)
        arguments = [next(places) if type(term) is Var else term for term in given]
        machine.suspended = (_begin, version, arguments)

    @property
    def is_suspended(self) -> bool:
        """Whether it can go on after the exception that `next` raised."""
        return self._machine.suspended is not None

    @property
    def has_choicepoints(self) -> bool:
        return bool(self._machine.choicepoints)

    @property
    def values(self) -> list[Term]:
        """Those of the goal's variables in the latest solution."""
        return [destination[1] for destination in self._destinations]

    def choose_code(self, opens_gates: bool) -> None:
        """Use direct code from the start, or else raise Restart if that would have been better."""
        self._machine.may_restart = not opens_gates
        self._machine.closed = frozenset() if opens_gates else None

    def next(self) -> bool:
        """Go on to the next solution, and say whether there is one."""
        machine = self._machine
        with machine.running():
            start, machine.suspended = machine.suspended, None
            try:
                return machine.proves(start, 0)
            finally:
                machine.may_restart = False

    def __del__(self) -> None:
        # Choicepoints refer back to the machine, so they would otherwise wait for the collector.
        self._machine.choicepoints.clear()
        self.bindings.trail.clear()
