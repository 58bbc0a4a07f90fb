"""A query's answers, from compiled code."""

from cilog.engine.compiled.driver import Frame
from cilog.engine.compiled.machine import Machine
from cilog.engine.compiled.program import Program
from cilog.engine.journal import Attempt
from cilog.engine.outcomes import Solution, StepLimit, allowance
from cilog.terms.model import Term
from cilog.terms.walk import variables


class CompiledSearch:
    """Finds the proofs of a goal one at a time, depth first."""

    def __init__(
        self, program: Program, goal: Term, bound: int | None, attempt: Attempt, occurs_check: bool
    ) -> None:
        self._machine = Machine(program, attempt, occurs_check)
        asked = variables(goal)
        function = program.query(goal, asked)
        self._destinations = [[None, None] for _ in asked]
        depth = -1 if bound is None else bound  # counting down from -1 never reaches 0
        self._next: Frame = (_start, function, self._destinations, depth, self._machine)

    def next(self, most_steps: int | None = None) -> Solution | None:
        """Return the next solution, which is only valid until the one after is asked for.

        After StepLimit, another call goes on from where this one stopped.
        """
        machine, start, self._next = self._machine, self._next, None
        with machine.active():
            result = machine.run(start, allowance(most_steps))
        if result is False:
            return None
        if result is not True:
            self._next = result
            raise StepLimit
        values = [destination[1] for destination in self._destinations]
        return Solution(values, machine.bindings.undecided(), machine.assumed.terms)

    def __del__(self) -> None:
        # Choicepoints refer back to the machine, so they would otherwise wait for the collector.
        self._machine.choices.clear()
        self._machine.bindings.trail.clear()


def _start(frame: Frame) -> Frame:
    _, function, destinations, depth, machine = frame
    return function(*destinations, depth, (machine.settled, (machine.stop,)))
