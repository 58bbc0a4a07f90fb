"""A query's answers, from compiled code."""

from cilog.engine.compiled.machine import Frame, Machine
from cilog.engine.compiled.program import Program
from cilog.engine.journal import Attempt
from cilog.engine.outcomes import Solution
from cilog.terms.model import Term
from cilog.terms.walk import variables


class CompiledSearch:
    """Finds the proofs of a goal one at a time, depth first."""

    def __init__(
        self, program: Program, goal: Term, bound: int | None, attempt: Attempt, occurs_check: bool
    ) -> None:
        self._machine = Machine(program, attempt, occurs_check)
        asked = variables(goal)
        self._function = program.query(goal, asked)
        self._destinations = [[None, None] for _ in asked]
        self._depth = -1 if bound is None else bound  # counting down from -1 never reaches 0
        self._started = False

    def next(self) -> Solution | None:
        """Return the next solution, which is only valid until the one after is asked for."""
        machine = self._machine
        start = None if self._started else (self._start,)
        self._started = True
        with machine.active():
            if not machine.run(start):
                return None
        values = [destination[1] for destination in self._destinations]
        return Solution(values, machine.bindings.undecided())

    def __del__(self) -> None:
        # Choicepoints refer back to the machine, so they would otherwise wait for the collector.
        self._machine.choices.clear()
        self._machine.bindings.trail.clear()

    def _start(self, _: Frame) -> Frame:
        return self._function(*self._destinations, self._depth, (_finish, self._machine))


def _finish(frame: Frame) -> Frame:
    machine = frame[1]
    return machine.settle_negations(0, (machine.stop,))
