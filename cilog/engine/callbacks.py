"""Lets a native algorithm, such as `search/3`, call the user's clauses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from cilog.engine.compiled.driver import DONE, Frame
from cilog.engine.compiled.machine import Machine, NegationMustWait
from cilog.engine.engines import FIRST_BOUND, LAST_BOUND, Engines
from cilog.engine.journal import Attempt
from cilog.engine.protocol import CutOff
from cilog.errors import LimitError
from cilog.subjects.abduction.assumptions import Assumptions
from cilog.terms.model import Key, Term, arguments_of, key_of, make_compound, new_var

# Native algorithms that call each other through clauses do so on Python's stack.
DEEPEST_NESTING = 40


class _FirstCutOff(Exception):
    """Under `bound auto`, a call was cut off at the first bound."""


class Looping(Exception):
    """A call runs into a loop."""


class Callbacks:
    """A machine apart from the query's own, so that either engine can use it."""

    def __init__(self, engines: Engines, bound: int | None, attempt: Attempt) -> None:
        self.engines = replace(engines, careful=False)
        self.attempt = attempt
        self.depth = FIRST_BOUND if engines.is_auto else -1 if bound is None else bound
        self.bound = bound
        self._refuses_loops = False
        self.nesting = 0
        self._may_deepen = engines.is_auto
        self.machine = self._new_machine()

    def relation(
        self, goal: Term, inputs: int, outputs: int, in_library: bool = False
    ) -> Relation | None:
        if self.nesting >= DEEPEST_NESTING:
            raise LimitError(f"native algorithms call each other over {DEEPEST_NESTING} deep")
        name, arity = key_of(goal)
        key = (name, arity + inputs + outputs)
        if self.engines.database.meaning(key, in_library) is None:
            return None
        return Relation(self, key, arguments_of(goal), outputs, in_library)

    def refutations(self, negated: Term, assumed: Assumptions) -> Iterator[Assumptions]:
        from cilog.subjects.probability.refuting import refutations  # which calls back in turn

        return refutations(negated, assumed, self)

    def watch_for_loops(self) -> None:
        """Have the next call go deeper as `bound auto` does, but raise Looping at a loop."""
        self.depth, self._may_deepen, self._refuses_loops = FIRST_BOUND, True, True

    def take_care(self) -> None:
        """Go on with code that lets a `~` wait."""
        self.engines.careful = True
        self.machine = self._new_machine()

    def go_deeper(self, goal: Term) -> None:
        """Raise the bound, as `bound auto` does, unless this goal loops."""
        journal = self.attempt.journal
        loop = self.engines.loop_in(goal, FIRST_BOUND, journal)
        if loop and self._refuses_loops:
            raise Looping
        self._may_deepen = False
        if loop:
            journal.loop = loop
        else:
            self.depth = LAST_BOUND

    def _new_machine(self) -> Machine:
        program = self.engines.program(self.engines.careful, True)
        machine = Machine(program, self.attempt, self.engines.occurs_check, self._cut_off)
        machine.choices.append(None)  # a floor, which keeps the trail from being cleared
        machine.is_busy = lambda: self.nesting > 0
        return machine

    def _cut_off(self) -> None:
        if self._may_deepen:
            raise _FirstCutOff
        self.attempt.cut_off()


class Relation:
    """One predicate, called with up to two last arguments as outputs. See `protocol.Relation`."""

    def __init__(
        self, owner: Callbacks, key: Key, given: Sequence[Term], outputs: int, in_library: bool
    ) -> None:
        assert outputs <= 2
        self.key = key
        database = owner.engines.database
        self.is_users = key in database.predicates or key in database.functions
        self._owner = owner
        self._in_library = in_library
        self._given = tuple(given)
        self._outputs = range(key[1] - outputs, key[1])
        self._machine: Machine | None = None
        self._function: Any = None
        self._done: Frame = DONE
        self._output_count = outputs

    def holds(self, *inputs: Term) -> bool:
        return bool(self._solve(inputs, None, None))

    def first(self, read: Callable[..., Any], *inputs: Term) -> Any:
        return self._solve(inputs, read, None)

    def all(self, read: Callable[..., Any], *inputs: Term) -> Any:
        return self._solve(inputs, read, [])

    def _solve(self, inputs: Sequence[Term], read: Any, found: list[Any] | None) -> Any:
        """Return the first solution, or all of them in `found`. This is the hot path."""
        owner = self._owner
        machine = owner.machine
        if machine is not self._machine or machine.program.owner is not machine:
            return self._solve_after_setting_up(inputs, read, found)
        choices, trail, attempt = machine.choices, machine.bindings.trail, owner.attempt
        floor, mark, cut_offs = len(choices), len(trail), attempt.cut_offs
        function, depth, count = self._function, owner.depth, self._output_count
        one, two = [None, None], [None, None]
        owner.nesting += 1
        try:
            # The usual calls are spelled out, as `*` would cost more than most rules do.
            if len(inputs) != 1:
                k = function(*inputs, *(one, two)[:count], depth, self._done)
            elif count == 1:
                k = function(inputs[0], one, depth, self._done)
            elif count == 2:
                k = function(inputs[0], one, two, depth, self._done)
            else:
                k = function(inputs[0], depth, self._done)
            while k is DONE or ((k or len(choices) > floor) and machine.proves(k, floor)):
                if read is None:
                    attempt.cut_offs = cut_offs  # a proof settles the matter
                    return True
                value = read(one[1]) if count == 1 else read(one[1], two[1]) if count else read()
                if found is not None:
                    found.append(value)
                elif attempt.cut_offs == cut_offs:
                    return value
                else:
                    break
                k = None
            if attempt.cut_offs != cut_offs:
                raise CutOff
            return found
        except NegationMustWait:
            owner.take_care()
        except _FirstCutOff:
            arguments = (*self._given, *inputs, *(new_var() for _ in self._outputs))
            owner.go_deeper(make_compound(self.key[0], arguments))
        finally:
            owner.nesting -= 1
            if len(choices) > floor:
                del choices[floor:]
            while len(trail) > mark:
                trail.pop().ref = None
        return self._solve(inputs, read, None if found is None else [])

    def _solve_after_setting_up(
        self, inputs: Sequence[Term], read: Any, found: list[Any] | None
    ) -> Any:
        owner = self._owner
        machine = owner.machine
        program, previous = machine.program, machine.program.owner
        machine.install()
        if machine is not self._machine:
            function = program.entry(self.key, tuple(self._outputs), self._in_library, at_once=True)
            self._function = partial(function, *self._given) if self._given else function
            self._done = (machine.settled, DONE) if program.careful else DONE
            self._machine = machine
        try:
            return self._solve(inputs, read, found)
        finally:
            if previous is not None and previous is not machine and previous.is_busy():
                previous.install()
