"""Runs compiled code: the choicepoint stack, the loop, and the calls of builtins."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from cilog.engine.blame import blame
from cilog.engine.compiled.program import Program
from cilog.engine.journal import Attempt
from cilog.engine.protocol import CutOff
from cilog.errors import GoalError
from cilog.terms.model import (
    Term,
    Var,
    deref,
    new_var,
)
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy

Frame: TypeAlias = Any  # a continuation or choicepoint; as a result, None for failure
Place: TypeAlias = tuple[Any, ...]  # a Site, then the values of its variables

DONE = ("done",)  # the continuation of a call from a native algorithm


class _Stop(Exception):
    """Leaves the driver loop, which then needs no test of its own."""


class Driver:
    """The state of one depth-first search over compiled code."""

    # The methods that generated code calls by name.
    METHODS: tuple[str, ...] = ("as_cell", "as_compound", "compute", "solve")

    def __init__(
        self,
        program: Program,
        attempt: Attempt,
        occurs_check: bool,
        cut_off: Callable[[], None] | None = None,
    ) -> None:
        self.program = program
        self.attempt = attempt
        self.bindings = bindings = Bindings(occurs_check)
        self.choices: list[Frame] = []
        self.is_busy = lambda: False  # whether a native algorithm is in the middle of a call
        self.makes_choices = program.makes_choices
        self._globals = {
            "attempt": attempt,
            "cut_off": cut_off or attempt.cut_off,
            "choices": self.choices,
            "push": self.choices.append,
            "trail": bindings.trail,
            "watched": bindings.watched,
            "unify": bindings.unify,
            "differ": bindings.differ,
            "undo": bindings.undo,
            **{name: getattr(self, name) for name in self.METHODS},
        }

    def install(self) -> None:
        """Point the program's globals at this machine."""
        self.program.namespace.update(self._globals)
        self.program.owner = self

    @contextmanager
    def active(self) -> Iterator[None]:
        """Install this machine for a while. Queries can interleave and nest."""
        previous = self.program.owner
        self.install()
        try:
            yield
        finally:
            self.program.owner = previous
            self.program.namespace.update(
                previous._globals if previous else dict.fromkeys(self._globals)
            )

    def run(self, k: Frame, steps: Iterable[object]) -> Frame:
        """Take steps until a `stop` is reached, giving True, or no choice is left, giving False.

        If the steps run out first, return the continuation to go on from.
        """
        choices, trail = self.choices, self.bindings.trail
        try:
            for _ in steps:
                if k is None:
                    if not choices:
                        return False
                    k = choices.pop()
                    mark = k[1]
                    while len(trail) > mark:
                        trail.pop().ref = None
                k = k[0](k)
        except _Stop:
            return True
        return k

    def proves(self, k: Frame, floor: int) -> bool:
        """Run until DONE is reached, and say so, or until only `floor` choices are left."""
        choices, trail = self.choices, self.bindings.trail
        while k is not DONE:
            if k is None:
                if len(choices) == floor:
                    return False
                k = choices.pop()
                mark = k[1]
                while len(trail) > mark:
                    trail.pop().ref = None
            k = k[0](k)
        return True

    def stop(self, _: Frame) -> Frame:
        raise _Stop

    # Matching a structure against what is not plainly one.

    def as_cell(self, term: Term) -> Term:
        term = deref(term)
        if type(term) is Var:
            cell = [new_var(), new_var()]
            return cell if self.bindings.unify(term, cell, False) else None
        return term if type(term) is list else None

    def as_compound(self, term: Term, name: str, arity: int) -> Term:
        term = deref(term)
        if type(term) is Var:
            compound = (name, *[new_var() for _ in range(arity)])
            return compound if self.bindings.unify(term, compound, False) else None
        return term if type(term) is tuple else None

    # Builtins.

    def compute(self, place: Place, *inputs: Term) -> Any:
        builtin = place[0].builtin
        try:
            return builtin.run(self.attempt, *inputs)
        except CutOff:
            self.attempt.cut_off()
            return None
        except GoalError as error:
            return [new_var() for _ in builtin.outputs] if self.decide(error, place) else None

    def solve(self, place: Place, arguments: Sequence[Term], d: int, k: Frame) -> Frame:
        builtin = place[0].builtin
        try:
            solutions = builtin.run(self.attempt, *[arguments[p] for p in builtin.inputs])
        except CutOff:
            self.attempt.cut_off()
            return None
        except GoalError as error:
            return k if self.decide(error, place) else None
        targets = [arguments[position] for position in builtin.outputs]
        if type(solutions) in (list, tuple) and len(solutions) == 1:
            return k if all(map(self.bindings.unify, targets, solutions[0])) else None
        mark = len(self.bindings.trail)
        return self._next_solution((self._next_solution, mark, iter(solutions), targets, place, k))

    def _next_solution(self, frame: Frame) -> Frame:
        _, mark, solutions, targets, place, k = frame
        bindings = self.bindings
        try:
            for solution in solutions:
                if all(map(bindings.unify, targets, solution)):
                    self.choices.append(frame)
                    return k
                bindings.undo(mark)
        except CutOff:
            self.attempt.cut_off()
        except GoalError as error:
            return k if self.decide(error, place) else None
        return None

    def decide(self, error: GoalError, place: Place) -> bool:
        site, *values = place
        known = {
            v: value for v, value in zip(site.variables, values, strict=True) if value is not None
        }
        goal = copy(site.goal, known)
        return self.attempt.decision(blame(error, goal, site.goal, goal, site.position))
