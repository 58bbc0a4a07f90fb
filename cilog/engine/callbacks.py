"""Lets a native algorithm, such as `search/3`, call the user's clauses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from cilog.engine.compiled.machine import DONE, Frame, Machine, NegationMustWait
from cilog.engine.engines import FIRST_BOUND, LAST_BOUND, Engines
from cilog.engine.journal import Attempt
from cilog.engine.protocol import CutOff
from cilog.errors import LimitError
from cilog.terms.model import Key, Term, arguments_of, key_of, new_var

# Native algorithms that call each other through clauses do so on Python's stack.
DEEPEST_NESTING = 40


class _FirstCutOff(Exception):
    """Under `bound auto`, a call was cut off at the first bound."""


class Callbacks:
    """A machine apart from the query's own, so that either engine can use it."""

    def __init__(self, engines: Engines, bound: int | None, attempt: Attempt) -> None:
        self.engines = replace(engines, careful=False)
        self.attempt = attempt
        self.depth = FIRST_BOUND if engines.is_auto else -1 if bound is None else bound
        self.nesting = 0
        self._may_deepen = engines.is_auto
        self.machine = self._new_machine()

    def relation(self, goal: Term, inputs: int, outputs: int) -> Relation | None:
        name, arity = key_of(goal)
        key = (name, arity + inputs + outputs)
        if self.engines.database.meaning(key) is None:
            return None
        return Relation(self, key, arguments_of(goal), outputs)

    def take_care(self) -> None:
        """Go on with code that lets a `~` wait."""
        self.engines.careful = True
        self.machine = self._new_machine()

    def go_deeper(self, goal: Term) -> None:
        """Raise the bound, as `bound auto` does, unless this goal loops."""
        self._may_deepen = False
        journal = self.attempt.journal
        if loop := self.engines.loop_in(goal, FIRST_BOUND, journal):
            journal.loop = loop
        else:
            self.depth = LAST_BOUND

    def _new_machine(self) -> Machine:
        program = self.engines.program(self.engines.careful, True)
        return Machine(program, self.attempt, self.engines.occurs_check, self._cut_off)

    def _cut_off(self) -> None:
        if self._may_deepen:
            raise _FirstCutOff
        self.attempt.cut_off()


class Relation:
    """One predicate, called with its last arguments as outputs. See `protocol.Relation`."""

    def __init__(self, owner: Callbacks, key: Key, given: Sequence[Term], outputs: int) -> None:
        self.key = key
        database = owner.engines.database
        self.is_users = key in database.predicates or key in database.functions
        self._owner = owner
        self._given = tuple(given)
        self._outputs = range(key[1] - outputs, key[1])
        self._machine: Machine | None = None
        self._function: Any = None
        self._done: Frame = DONE

    def holds(self, *inputs: Term) -> bool:
        return bool(self._solve(inputs, None, False))

    def first(self, read: Callable[..., Any], *inputs: Term) -> Any:
        found = self._solve(inputs, read, False)
        return found[0] if found else None

    def all(self, read: Callable[..., Any], *inputs: Term) -> list[Any]:
        return self._solve(inputs, read, True)

    def _solve(self, inputs: Sequence[Term], read: Any, wants_all: bool) -> list[Any]:
        owner = self._owner
        machine, attempt = owner.machine, owner.attempt
        if machine is not self._machine or machine.program.owner is not machine:
            return self._solve_after_setting_up(inputs, read, wants_all)
        if owner.nesting == DEEPEST_NESTING:
            raise LimitError(f"native algorithms call each other over {DEEPEST_NESTING} deep")
        choices, trail = machine.choices, machine.bindings.trail
        height, mark, cut_offs = len(choices), len(trail), attempt.cut_offs
        cells = [[None, None]] if len(self._outputs) == 1 else [[None, None] for _ in self._outputs]
        found = []
        choices.append(None)  # a floor, which also keeps the trail from being cleared
        owner.nesting += 1
        try:
            k = self._function(*self._given, *inputs, *cells, owner.depth, self._done)
            while machine.proves(k, height + 1):
                if read is None:
                    attempt.cut_offs = cut_offs  # a proof settles the matter
                    return [True]
                found.append(read(cells[0][1]) if len(cells) == 1 else read(*[c[1] for c in cells]))
                if not wants_all:
                    break
                k = None
            if attempt.cut_offs != cut_offs:
                raise CutOff
            return found
        except NegationMustWait:
            owner.take_care()
        except _FirstCutOff:
            free = [new_var() for _ in self._outputs]
            owner.go_deeper(
                (self.key[0], *self._given, *inputs, *free) if self.key[1] else self.key[0]
            )
        finally:
            owner.nesting -= 1
            del choices[height:]
            while len(trail) > mark:
                trail.pop().ref = None
        return self._solve(inputs, read, wants_all)

    def _solve_after_setting_up(
        self, inputs: Sequence[Term], read: Any, wants_all: bool
    ) -> list[Any]:
        machine = self._owner.machine
        program, previous = machine.program, machine.program.owner
        machine.install()
        if machine is not self._machine:
            self._machine = machine
            self._function = program.entry(self.key, tuple(self._outputs), at_once=True)
            self._done = (machine.settled, DONE) if program.careful else DONE
        try:
            return self._solve(inputs, read, wants_all)
        finally:
            if previous is not None and previous is not machine and previous.choices:
                previous.install()  # it is in the middle of a call
