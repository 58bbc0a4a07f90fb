"""The machine's side of direct code: its depth and work, its answers, and what a Bail leads to."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from operator import length_hint
from typing import Any, TypeAlias

from cilog.engine.bound import DEPTH_MASK, LOOP_BOUND, Rerun
from cilog.engine.compiler.direct.runtime import BAILS, SPECULATIONS, Bail, Comparer
from cilog.engine.trampoline import SLICE, Frame, Trampoline, enter
from cilog.terms.model import ATOMIC, Key, Term, Var, deref

# A version, its plan, and then the arguments of its general code, which end with `d` and `k`.
GateCall: TypeAlias = tuple[Any, ...]

PARTS_PER_CHECK = 64  # of terms, which a search for a Var may always look at
HEADROOM = 300  # frames of Python's stack that the depth bound may need
MAX_SUSPENDED = 1_000  # choicepoints under a generator, which is larger than one of them


class DirectTrampoline(Trampoline):
    """A trampoline whose calls can pass through gates to direct code."""

    METHODS = (
        *Trampoline.METHODS,
        "descend",
        "room",
        "charge",
        "tick",
        "equal",
        "is_found_ground",
        "first_answer",
        "redo",
        "with_outputs",
    )

    _parts_checked = 0

    @cached_property
    def equal(self) -> Callable[[Term, Term], Any]:
        return Comparer(self.linker.registers).equal

    def descend(self, d: int, key: Key, *arguments: Term) -> int:
        """Return the depth at which a call past `limit` goes on. General code counts a cut-off."""
        if d & DEPTH_MASK >= LOOP_BOUND:  # a shallower call is never examined
            _need_headroom()
        bound = self.run.bound
        try:
            allowed = bound.enter(d, key, arguments, self.bindings)
        finally:
            self.linker.registers["limit"] = bound.limit
        if allowed is None:
            raise Bail
        return allowed

    def room(self, d: int) -> int:
        """Return how many levels of an append a sample need not see, as they would fill it."""
        bound = self.run.bound
        return bound.restriction.deepest - (d & DEPTH_MASK) if bound.has_passed else 0

    def charge(self, steps: int) -> None:
        """Count many steps at once."""
        self.run.bound.work += max(steps - length_hint(self.ticks), 0)
        next(islice(self.ticks, steps, steps), None)

    def tick(self) -> None:
        _need_headroom()
        self.next_slice()

    def is_found_ground(self, *terms: Term) -> bool:
        """Check a gate's inputs, while there is work to pay for that. It is only a saving."""
        if self._parts_checked > self.run.bound.work + SLICE:
            return False
        self._parts_checked += PARTS_PER_CHECK  # so that a gate in a loop soon stops looking
        return self.has_no_var(*terms)

    def has_no_var(self, *terms: Term) -> bool:
        """Look for a Var: at a few parts, and over the whole query at one more for each step."""
        left = allowance = max(self.run.bound.work + SLICE - self._parts_checked, PARTS_PER_CHECK)
        parts = list(terms)
        for part in parts:
            while type(part) is list and left > 0:
                (item, part), left = part, left - 1
                if type(item) not in ATOMIC:
                    parts.append(item)
            if type(part) is Var or left <= 0:
                self._parts_checked += allowance - left
                return False
            if type(part) is tuple:
                parts += part[1:]
                left -= len(part)
        self._parts_checked += allowance - left
        return True

    def with_outputs(self, call: GateCall) -> Frame:
        """Call in the mode where the unbound arguments are outputs, if no other can share them."""
        version, _, *arguments, d, k = call
        given = {position: deref(arguments[position]) for position in version.inputs}
        free = {term: position for position, term in given.items() if type(term) is Var}
        outputs = version.outputs.union(free.values())
        other = self.linker.export(version.callee, outputs, self.is_coroutining)
        inputs = [given[position] for position in other.inputs]
        if self.bindings.watched or not (self.linker.open_plan(other) and self.has_no_var(*inputs)):
            return self.redo(Bail(), call)
        for position, term in given.items():
            arguments[position] = [term, None] if position in outputs else term
        k = (self._bind_outputs, [arguments[position] for position in free.values()], k)
        return (enter, other.home[other.name], (*arguments, d, k))

    def _bind_outputs(self, frame: Frame) -> Frame:
        return frame[2] if all(self.bindings.unify(*pair) for pair in frame[1]) else None

    def first_answer(self, answers: Iterator[Any], call: GateCall) -> Frame:
        if len(self.choicepoints) > MAX_SUSPENDED:
            return (enter, self.linker.general(call[0]), call[2:])
        return self._next_answer((None, None, answers, call, 0))

    def _next_answer(self, frame: Frame) -> Frame:
        _, _, answers, call, given = frame
        if call[1].is_stale and (log := self.run.log).changes and log.is_complete:
            # The query has changed a predicate that was not dynamic, and the generator has a copy.
            log.avoids_direct_code = True
            raise Rerun(self.run.bound.restriction)
        try:
            answer = next(answers, None)
        except BAILS as error:
            return self.redo(error, call, given)
        if answer is None:
            return None
        if answer[-1]:
            mark = len(self.bindings.trail)
            self.choicepoints.append((self._next_answer, mark, answers, call, given + 1))
        for position, output in zip(call[0].destinations, answer):  # noqa: B905
            call[position + 2][1] = output
        return call[-1]

    def redo(self, error: BaseException, call: GateCall, given: int = 0) -> Frame:
        """Make a call again in other code, and skip the answers that have been given."""
        version, plan, *arguments, k = call
        self.close(plan, error)
        version = self.linker.export(version.callee, version.outputs, self.is_coroutining)
        k = (self._skip, [given], k) if given else k
        is_direct = plan not in (self.closed or ())  # the gate now leads to more cautious code
        entry = version.home[version.name] if is_direct else self.linker.general(version)
        return (enter, entry, (*arguments, k))

    def close(self, plan: Any, error: BaseException) -> None:
        """Close the gates of all that were running, so that no retry repeats their work."""
        plans = [plan, *self.linker.direct.culprits(error)]
        closed, failure = self.closed or frozenset(), type(error)
        if failure in SPECULATIONS and (failure, plan) not in closed:
            plans = [(failure, one) for one in plans]  # only the code that speculates is closed
        self.closed = closed.union(plans)
        self.linker.admit(self.closed)

    def _skip(self, frame: Frame) -> Frame:
        _, left, k = frame
        left[0] -= 1
        return k if left[0] < 0 else None


def _need_headroom() -> None:
    """Bail out early, so that a RecursionError never comes in the middle of the bound's work."""
    try:
        sys._getframe(max(sys.getrecursionlimit() - HEADROOM, 0))
    except ValueError:
        return
    raise Bail
