"""Runs compiled code: the choicepoint stack, the driver loop, and what the code calls on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from cilog.engine.assumptions import NOTHING, Assumptions
from cilog.engine.blame import blame, not_callable
from cilog.engine.compiled.declared import assume_each, enter, prove_declared
from cilog.engine.compiled.program import Program
from cilog.engine.goals import collected, is_conditional
from cilog.engine.journal import Attempt
from cilog.engine.negation import awaited_variable, floundered, opened
from cilog.engine.protocol import Control, CutOff
from cilog.errors import GoalError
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
from cilog.terms.unify import Bindings, Undo
from cilog.terms.walk import copy

Frame: TypeAlias = Any  # a continuation or choicepoint; as a result, None for failure
Place: TypeAlias = tuple[Any, ...]  # a Site, then the values of its variables

# The methods that generated code calls by name.
_METHODS = """as_cell as_compound compute solve call declared undefined negate refuted unrefuted
    open_scope commit otherwise collect collected wake hide_negations settle_negations""".split()  # noqa: SIM905

DONE = ("done",)  # the continuation of a call from a native algorithm
_UNPROVABLE = (Control.UNPROVABLE.value, 1)


class NegationMustWait(Exception):
    """Code that never looks for a woken `~` has met one that must wait: run careful code."""


class _Stop(Exception):
    """Leaves the driver loop, which then needs no test of its own."""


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


class Machine:
    """The state of one depth-first search over compiled code."""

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
        self.negations: tuple[Waiting, ...] = ()
        self.assumed = NOTHING
        self.makes_choices = program.makes_choices
        self._globals = {
            "attempt": attempt,
            "cut_off": cut_off or attempt.cut_off,
            "choices": self.choices,
            "push": self.choices.append,
            "trail": bindings.trail,
            "unify": bindings.unify,
            "differ": bindings.differ,
            "undo": bindings.undo,
            **{name: getattr(self, name) for name in _METHODS},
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

    def settled(self, frame: Frame) -> Frame:
        return self.settle_negations(0, frame[1])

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
