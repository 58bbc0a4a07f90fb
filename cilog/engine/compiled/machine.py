"""The goals that steer a search over compiled code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cilog.engine.blame import not_callable
from cilog.engine.compiled.declared import assume_each, enter, prove_declared
from cilog.engine.compiled.driver import Driver, Frame, Place
from cilog.engine.goals import collected, is_conditional
from cilog.engine.negation import awaited_variable, floundered, opened
from cilog.engine.protocol import Control
from cilog.subjects.abduction.assumptions import NOTHING, Assumptions
from cilog.terms.model import (
    Term,
    Var,
    arguments_of,
    deref,
    is_callable,
    key_of,
    make_list,
    new_var,
)
from cilog.terms.unify import Undo

_UNPROVABLE = (Control.UNPROVABLE.value, 1)


class NegationMustWait(Exception):
    """Code that never looks for a woken `~` has met one that must wait: run careful code."""


class Waiting(NamedTuple):
    """A `~` that waits for a variable."""

    negated: Term
    variable: Var
    depth: int
    place: Place


@dataclass(slots=True)
class Scope:
    """How things stood when a condition or a `findall` began."""

    height: int
    cut_offs: int
    differences: int
    negations: tuple[Waiting, ...]
    assumed: Assumptions
    assumptions: list[Assumptions] = field(default_factory=list)  # of the solutions
    solutions: list[Term] = field(default_factory=list)
    restrictions: list[Term] = field(default_factory=list)


class Machine(Driver):
    """A driver that also proves `call`, conditions, `findall`, `~` and declared goals."""

    METHODS = (
        *Driver.METHODS,
        *("call", "declared", "undefined"),
        *("open_scope", "commit", "otherwise", "collect", "collected"),
        *("negate", "refuted", "unrefuted", "wake", "hide_negations", "settle_negations"),
    )

    # Each of these is replaced, never changed, and the trail puts the old value back.
    negations: tuple[Waiting, ...] = ()
    assumed = NOTHING

    # Goals that are only known when they are reached.

    def call(
        self, place: Place, arguments: Sequence[Term], outputs: tuple[int, ...], d: int, k: Frame
    ) -> Frame:
        """Call the first argument with the others added; some of those may be destinations."""
        goal, program = deref(arguments[0]), self.program
        if not is_callable(goal):
            for position in outputs:
                arguments[position][1] = new_var()
            return k if self.decide(not_callable(goal), place) else None
        name, arity = key_of(goal)
        parts = (*arguments_of(goal), *arguments[1:])
        key = (name, len(parts))
        if (
            key == (";", 2)
            and not outputs
            and program.database.meaning(key) is Control.OR
            and is_conditional(parts[0], program.database, in_library=False)
        ):
            return (enter, program.conditional(), (*deref(parts[0])[1:], parts[1], d, k))
        if outputs:
            outputs = tuple(arity + position - 1 for position in outputs)
        return (enter, program.entry(key, outputs), (*parts, d, k))

    def declared(self, place: Place, arguments: Sequence[Term], d: int, k: Frame) -> Frame:
        return prove_declared(self, place, arguments[0], d, k)

    def assume(self, assumed: Assumptions, k: Frame) -> Frame:
        previous, self.assumed = self.assumed, assumed
        self.bindings.trail.append(Undo(lambda: setattr(self, "assumed", previous)))
        return k

    def keep_first_proof(self, frame: Frame) -> Frame:
        _, scope, k = frame
        return self.settle_negations(0, (self._cut, scope, k))

    def _cut(self, frame: Frame) -> Frame:
        _, scope, k = frame
        del self.choices[scope.height :]
        self._set_negations(scope.negations)
        return k

    def undefined(self, place: Place, arguments: Sequence[Term], d: int, k: Frame) -> Frame:
        if d:
            self.attempt.undefined(key_of(place[0].goal))
        else:
            self.attempt.cut_off()

    # Conditions and findall. A search that was cut off decides neither.

    def open_scope(self) -> Scope:
        differences = len(self.bindings.differences)
        return Scope(
            len(self.choices), self.attempt.cut_offs, differences, self.negations, self.assumed
        )

    def commit(self, scope: Scope, d: int, k: Frame) -> Frame:
        # After a cut-off this may not be the first proof, which is the only one that counts.
        return self.otherwise(scope, d, self._cut((None, scope, k)))

    def otherwise(self, scope: Scope, d: int, k: Frame) -> Frame:
        return k if self.attempt.cut_offs == scope.cut_offs else None

    def collect(self, scope: Scope, template: Term, d: int, k: Frame) -> Frame:
        bindings = self.bindings
        restricted = len(bindings.differences) > scope.differences
        undecided = bindings.undecided(scope.differences) if restricted else ()
        item, waiting = collected(template, undecided, len(scope.solutions))
        scope.solutions.append(item)
        scope.restrictions += waiting
        if self.assumed is not scope.assumed:
            scope.assumptions.append(self.assumed.since(scope.assumed))

    def collected(self, scope: Scope, result: Term, d: int, k: Frame) -> Frame:
        if self.attempt.cut_offs != scope.cut_offs:
            return None
        if scope.assumptions:
            self.assume(self.assumed.joined(scope.assumptions, self.attempt.journal.nogoods), k)
        for _, left, right in scope.restrictions:
            self.bindings.differ(left, right)
        return k if self.bindings.unify(result, make_list(scope.solutions)) else None

    # Negation. Its choicepoint is `(unrefuted, mark, cut-offs so far, k)`.

    def refuted(self, frame: Frame) -> Frame:
        # A proof settles the matter, whatever was cut off on the way to it.
        self.attempt.cut_offs = self.choices[frame[1]][2]
        del self.choices[frame[1] :]

    def unrefuted(self, frame: Frame) -> Frame:
        return frame[3] if self.attempt.cut_offs == frame[2] else None

    def negate(self, place: Place, arguments: Sequence[Term], d: int, k: Frame) -> Frame:
        (negated,) = arguments
        variable = awaited_variable(negated)
        if variable is None and self.makes_choices:
            return assume_each(self, place, self.attempt.refutations(negated, self.assumed), k)
        if variable is None:
            return (
                enter,
                self.program.entry(_UNPROVABLE, in_library=True),
                (opened(negated), d, k),
            )
        if not self.program.careful:
            raise NegationMustWait
        self._set_negations((*self.negations, Waiting(negated, variable, d, place)))
        return k

    def wake(self, d: int, k: Frame) -> Frame:
        """Run each waiting `~` whose variables now have values, oldest first."""
        for waiting in self.negations:
            if waiting.variable.ref is not None and not awaited_variable(waiting.negated):
                self._set_negations(tuple(w for w in self.negations if w is not waiting))
                then = (enter, self.wake, (d, k))
                return self.negate(waiting.place, (waiting.negated,), waiting.depth, then)
        return k

    def hide_negations(self, d: int, k: Frame) -> Frame:
        self._set_negations(())
        return k

    def settle_negations(self, d: int, k: Frame) -> Frame:
        """End a proof. A `~` that still waits now would wait for ever."""
        return self.wake(d, (self._flounder, k)) if self.negations else k

    def settled(self, frame: Frame) -> Frame:
        return self.settle_negations(0, frame[1])

    def _flounder(self, frame: Frame) -> Frame:
        for waiting in self.negations:
            variable = awaited_variable(waiting.negated) or waiting.variable
            if not self.decide(floundered(variable), waiting.place):
                return None
        return frame[1]

    def _set_negations(self, negations: tuple[Waiting, ...]) -> None:
        previous, self.negations = self.negations, negations
        if previous is not negations:
            self.bindings.trail.append(Undo(lambda: setattr(self, "negations", previous)))
