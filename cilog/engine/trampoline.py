"""Runs compiled code: the trampoline, the choicepoint stack, and the calls of builtins.

A continuation is a tuple `(function, *what it needs)`. The trampoline calls its function, which
returns the next continuation, or None to fail. A choicepoint is a continuation whose second item
is the length of the trail. So the search takes no room on Python's stack, however deep it goes.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from operator import length_hint
from typing import Any, TypeAlias

from cilog.engine.blame import blame
from cilog.engine.builtin import CutOff
from cilog.engine.compiler.linker import Linker
from cilog.engine.run import NeedsInput, Run
from cilog.errors import GoalError
from cilog.terms.clause import Language
from cilog.terms.model import Key, Term, Var, deref, has_functor, new_var
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy

Frame: TypeAlias = Any  # a continuation or choicepoint; as a result, None for failure
Location: TypeAlias = tuple[Any, ...]  # a Site, then the values of its variables

DONE = ("done",)  # the continuation of the query, or of a call from a native algorithm
SLICE = 2048  # steps between two reports of work
MAX_NEEDLESS_TRAIL = 50_000
WORK_BEFORE_DIRECT_CODE: float = SLICE  # a shorter query is not worth the analysis
PREDICATES_PER_WAIT = 16  # a larger program waits that long again for each so many
MAX_RECURSION_LIMIT = 5_000  # if the host has set a higher one, nested generators could crash it


class Restart(Exception):
    """A run that has yet to show anything is to begin again, with its gates open.

    Otherwise the clauses that it is in the middle of would stay on general code to the end.
    """


def enter(frame: Frame) -> Frame:
    """The continuation `(enter, function, arguments)`."""
    return frame[1](*frame[2])


class Trampoline:
    """The state of one depth-first search. Generated code reads it from the linker's registers."""

    # The methods that generated code calls by name.
    METHODS: tuple[str, ...] = ("as_cell", "as_compound", "compute", "solve", "deeper")

    def __init__(self, linker: Linker, run: Run) -> None:
        self.linker = linker
        self.run = run
        self.bindings = bindings = Bindings(run.checks_occurs(run.language))
        self.choicepoints: list[Frame] = []
        # A step is a bounce of the trampoline or a round of a compiled loop: both draw on this.
        self.ticks: Iterator[None] = repeat(None, SLICE)
        self.is_coroutining = False  # set once a goal has been delayed
        self.suspended: Frame = None  # where to go on, once the user has replied
        self.closed: frozenset[Any] | None = None  # the plans that have bailed out; None for all
        self.may_restart = False
        needs_check = run.checks_occurs(Language.CILOG) and not bindings.occurs_check
        self._registers = {
            "run": run,
            "enter": enter,
            "small": None,
            "choicepoints": self.choicepoints,
            "push": self.choicepoints.append,
            "bindings": bindings,
            "trail": bindings.trail,
            "watched": bindings.watched,
            "unify": self._unify_with_check if needs_check else bindings.unify,
            "prolog_unify": bindings.unify,
            "checked": needs_check or bindings.occurs_check,
            "prolog_checked": bindings.occurs_check,
            "occurs": bindings.occurs,
            "wake": bindings.wake,
            "clashes": bindings.clashes,
            "differ": bindings.differ,
            "undo": bindings.undo,
            **{name: getattr(self, name) for name in self.METHODS},
        }

    @contextmanager
    def running(self) -> Iterator[None]:
        """Load the registers for a while. Queries can interleave and nest."""
        linker, previous, bindings = self.linker, self.linker.machine, self.run.bindings
        self._load()
        self.run.bindings = self.bindings
        try:
            yield
        finally:
            self.run.bindings, linker.machine = bindings, None
            if previous:
                previous._load()
            else:
                linker.registers.update(dict.fromkeys(self._registers))

    def _load(self) -> None:
        self.linker.machine = self
        self.linker.registers.update(self._registers, ticks=self.ticks, limit=self.run.bound.limit)
        self.open_gates(self.run.bound.work)

    def open_gates(self, work: float) -> None:
        """Let calls reach direct code, if there has been enough work."""
        waits = 1 + len(self.run.database.predicates) // PREDICATES_PER_WAIT
        is_due = self.closed is None and work >= WORK_BEFORE_DIRECT_CODE * waits
        is_due = is_due and not self.run.log.avoids_direct_code
        if is_due and sys.getrecursionlimit() <= MAX_RECURSION_LIMIT:
            self.closed = frozenset()
        self.linker.admit(self.closed)

    def proves(self, k: Frame, barrier: int) -> bool:
        """Run until DONE is reached, and say so, or until only `barrier` choicepoints are left."""
        choicepoints, trail = self.choicepoints, self.bindings.trail
        while True:
            is_coroutining = self.is_coroutining
            try:
                for _ in self.ticks:
                    if k is None:
                        if len(choicepoints) == barrier:
                            return False
                        k = choicepoints.pop()
                        mark = k[1]
                        while len(trail) > mark:
                            trail.pop().ref = None
                    if is_coroutining:
                        if (k := self._coroutine(k)) is True:
                            return True
                    elif k is DONE:
                        return True
                    else:
                        k = k[0](k)
            except GoalError as error:
                if not self._unwinds(error, barrier):
                    raise
                k = None
            # A loop that binds variables and leaves no choice would otherwise keep them for ever.
            is_needed = choicepoints or self.run.nesting or self.run.bound.is_sampling
            if not is_needed and len(trail) > MAX_NEEDLESS_TRAIL:
                trail.clear()
            self.next_slice()

    def _unwinds(self, error: GoalError, barrier: int) -> bool:
        """Leave the choicepoint of a catch/3 on top, if one above the barrier takes an error."""
        raise NotImplementedError

    def _unify_with_check(self, left: Term, right: Term, may_cycle: bool = True) -> bool:
        """Unify for a CILog clause, in a program that also has Prolog."""
        self.bindings.occurs_check = True
        try:
            return self.bindings.unify(left, right, may_cycle)
        finally:
            self.bindings.occurs_check = False

    def _coroutine(self, k: Frame) -> Frame:
        """Take a step when goals may have been woken. Return True if that ends the proof."""
        raise NotImplementedError

    def next_slice(self) -> None:
        """Report the work of a slice, unless a nested trampoline has begun the next."""
        if length_hint(self.ticks):
            return
        bound, registers = self.run.bound, self.linker.registers
        self.ticks = registers["ticks"] = repeat(None, SLICE)
        bound.worked(SLICE)
        registers["limit"] = bound.limit
        if self.closed is None:
            called = self.linker.linked
            self.open_gates(bound.work)
            if self.may_restart and self.closed is not None and self._would_gain_by_restart(called):
                raise Restart

    def _would_gain_by_restart(self, called: Iterable[Any]) -> bool:
        run, plans = self.run, map(self.linker.open_plan, called)
        if run.bound.effects or run.bound.inputs or run.has_called_back or run.observe:
            return False
        # A recursion soon comes to its own gate.
        return any(plan and plan.outweighs_gate and not plan.is_recursive for plan in plans)

    def deeper(self, d: int, key: Key, *arguments: Term) -> int | None:
        """Return the depth at which a call past `limit` goes on, or None if it is cut off."""
        bound = self.run.bound
        try:
            allowed = bound.enter(d, key, arguments, self.bindings)
        finally:
            self.linker.registers["limit"] = bound.limit
        if allowed is None:
            self.run.cut_offs += 1
        return allowed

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
        return term if has_functor(term, name, arity) else None

    # Builtins.

    def compute(self, location: Location, *inputs: Term) -> Any:
        """Return the solution of a builtin that has at most one, or None."""
        builtin = location[0].meaning
        try:
            return builtin.run(self.run, *inputs)
        except CutOff:
            self.run.cut_offs += 1
            return None
        except GoalError as error:
            return [new_var() for _ in builtin.outputs] if self.override(error, location) else None

    def solve(
        self, location: Location, inputs: Sequence[Term], targets: Sequence[Term], d: int, k: Frame
    ) -> Frame:
        """Go on with each solution of a builtin in turn."""
        try:
            solutions = location[0].meaning.run(self.run, *inputs)
        except (CutOff, GoalError) as error:
            retry = (enter, self.solve, (location, inputs, targets, d, k))
            return k if self.survives(error, location, retry) else None
        if (type(solutions) is list or type(solutions) is tuple) and len(solutions) < 2:
            if not solutions:
                return None
            return k if not targets or self._unify_all(targets, solutions[0]) else None
        mark = len(self.bindings.trail)
        return self._next_solution(
            (self._next_solution, mark, iter(solutions), targets, location, k)
        )

    def _unify_all(self, targets: Sequence[Term], solution: Sequence[Term]) -> bool:
        if len(targets) == 1:  # the usual case, in which `map` would double the cost
            return self.bindings.unify(targets[0], solution[0])
        return all(map(self.bindings.unify, targets, solution))

    def _next_solution(self, frame: Frame) -> Frame:
        _, mark, solutions, targets, location, k = frame
        bindings = self.bindings
        try:
            for solution in solutions:
                if not targets or self._unify_all(targets, solution):
                    self.choicepoints.append(frame)
                    return k
                bindings.undo(mark)
        except (CutOff, GoalError) as error:
            return k if self.survives(error, location) else None
        return None

    def survives(self, error: CutOff | GoalError, location: Location, retry: Frame = None) -> bool:
        """Say whether a goal succeeds in spite of what it raised, or raise that again.

        If the goal itself needs input, the machine is suspended, and will go on with `retry`.
        """
        if isinstance(error, CutOff):
            self.run.cut_offs += 1
            return False
        if isinstance(error, NeedsInput) and error.goal is None and not self.run.nesting:
            self.suspended = retry
        succeeds = self.override(error, location)
        self.suspended = None
        return succeeds

    def override(self, error: GoalError, location: Location) -> bool:
        """Return what the user chose for a goal that gave an error, or raise the error."""
        site, *values = location
        pairs = zip(site.variables, values, strict=True)
        goal = copy(site.goal, {variable: value for variable, value in pairs if value is not None})
        return self.run.override(blame(error, goal, site.goal, goal, site.position))
