"""Lets a native algorithm, such as `search/3`, call the user's clauses on the same machine."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cilog.engine.builtin import CutOff
from cilog.engine.compiler.direct.runtime import BAILS
from cilog.engine.compiler.emit import Version
from cilog.engine.compiler.shapes import CONNECTIVES, Shape, shape_of
from cilog.engine.delay import enter_subsearch
from cilog.engine.gates import DirectTrampoline
from cilog.engine.trampoline import DONE
from cilog.terms.model import Term, arguments_of, key_of, make_compound, new_var
from cilog.terms.walk import copy

CALLS_PER_CHECK = 64  # of whether direct code is due
WORK_PER_CALL = 32  # as far as that question goes


class _OnDemand(dict[bool, Any]):
    def __init__(self, make: Callable[[bool], Any]) -> None:
        self._make = make

    def __missing__(self, key: bool) -> Any:
        self[key] = self._make(key)
        return self[key]


class Callback:
    """One predicate, called with up to two last arguments as outputs. It is a `Relation`."""

    def __init__(
        self,
        machine: DirectTrampoline,
        goal: Term,
        inputs: int,
        outputs: int,
        in_library: bool,
        depth: int,
    ) -> None:
        assert outputs <= 2
        name, arity = key_of(goal)
        self.key = key = (name, arity + inputs + outputs)
        self.is_users = (
            key in machine.run.database.predicates or key in machine.run.database.functions
        )
        self._machine = machine
        self._in_library = in_library
        self._shape: Shape = (key,)
        self._given = arguments_of(goal)
        connectives = CONNECTIVES if in_library else machine.linker.connectives
        if key in connectives and arity == 2:
            self._shape, self._given = shape_of(goal, connectives)
        self._outputs = outputs
        self._depth = depth
        self._function: Any = None
        self._calls = 0
        # Direct code, by whether its inputs are flat, and the state of the clauses that it fits.
        self._first: Any = None
        self._each: Any = None
        self._plan: Any = None
        self._generation = -1
        self._linker, self._database = machine.linker, machine.run.database

    def holds(self, *inputs: Term) -> bool:
        if self._linker.machine is self._machine and self._generation == self._database.generation:
            try:
                if len(inputs) == 2:  # a binary constraint, which costs less than `*` does
                    return self._first[False](inputs[0], inputs[1], self._depth) is not None
                return self._first[False](*inputs, self._depth) is not None
            except BAILS as error:
                self._close(error)
        return bool(self._solve(inputs, None, None))

    def first(self, read: Callable[..., Any], *inputs: Term) -> Any:
        if self._linker.machine is self._machine and self._generation == self._database.generation:
            try:
                answer, count = self._first[False](*inputs, self._depth), self._outputs
                if answer is None:
                    return None
                return read(answer) if count == 1 else read(*answer) if count else read()
            except BAILS as error:
                self._close(error)
        return self._solve(inputs, read, None)

    def all(self, read: Callable[..., Any], *inputs: Term) -> Any:
        if self._linker.machine is self._machine and self._generation == self._database.generation:
            found: list[Any] = []
            try:
                for answer in self._each[False][0](*inputs, self._depth):
                    found.append(read(answer[0]) if self._outputs == 1 else read(*answer[:-1]))
                return found
            except BAILS as error:
                self._close(error)
            known = list(reversed(found))  # which are not read again
            return self._solve(inputs, lambda *given: known.pop() if known else read(*given), [])
        return self._solve(inputs, read, [])

    def _close(self, error: BaseException) -> None:
        self._machine.close(self._plan, error)
        self._generation = -1

    def _look_for_direct_code(self) -> None:
        self._machine.open_gates(self._calls * WORK_PER_CALL)
        if plan := self._linker.open_plan(self._entry()):
            self._first = _OnDemand(lambda is_flat: self._direct(is_flat, False)[0])
            self._each = _OnDemand(lambda is_flat: self._direct(is_flat, True))
            self._plan, self._generation = plan, self._database.generation

    def _direct(self, is_flat: bool, is_generator: bool) -> tuple[Any, bool, bool]:
        """Return direct code, and whether its outputs are sure to be flat, and to be ground."""
        from cilog.engine.compiler.direct.kinds import Kind, join  # a short query never needs it

        given, caution = self._given, self._linker.caution(self._plan)
        caution = caution._replace(is_exhaustive=True) if is_generator else caution
        kind = Kind.FLAT if is_flat and not given else Kind.GROUND
        kind = kind if self._machine.has_no_var(*given) else Kind.ANY
        function, kinds = self._linker.direct.function(self._plan, kind, is_generator, caution)
        widest = join(Kind.FLAT, *kinds) & Kind.ANY
        function = partial(function, *given) if given else function
        return function, widest <= Kind.FLAT, widest <= Kind.GROUND

    def _solve(self, inputs: Sequence[Term], read: Any, found: list[Any] | None) -> Any:
        """Return the first solution, or all of them in `found`, by general code."""
        machine = self._machine
        if machine.linker.machine is not machine:
            with machine.running():
                return self._solve(inputs, read, found)
        if self._calls % CALLS_PER_CHECK == 0:
            self._look_for_direct_code()
        self._calls += 1
        choicepoints, trail, run = machine.choicepoints, machine.bindings.trail, machine.run
        barrier, mark, cut_offs = len(choicepoints), len(trail), run.cut_offs
        function, depth, count = self._function, self._depth, self._outputs
        one, two = [None, None], [None, None]
        run.nesting += 1
        try:
            if function is None or machine.is_coroutining:
                function = self._prepared()
            # The usual calls are spelled out, as `*` would cost more than most rules do.
            if len(inputs) != 1:
                k = function(*inputs, *(one, two)[:count], depth, DONE)
            elif count == 1:
                k = function(inputs[0], one, depth, DONE)
            elif count == 2:
                k = function(inputs[0], one, two, depth, DONE)
            else:
                k = function(inputs[0], depth, DONE)
            while (k is DONE and not machine.is_coroutining) or (
                (k or len(choicepoints) > barrier) and machine.proves(k, barrier)
            ):
                if read is None:
                    run.cut_offs = cut_offs  # a proof settles the matter
                    return True
                value = read(one[1]) if count == 1 else read(one[1], two[1]) if count else read()
                if found is not None:
                    found.append(value)
                elif run.cut_offs == cut_offs:
                    return value
                else:
                    break
                k = None
            if run.cut_offs != cut_offs:
                arguments = (*self._given, *inputs, *(new_var() for _ in range(count)))
                run.cut_off_call = copy(make_compound(self.key[0], arguments))
                raise CutOff
            return found
        finally:
            run.nesting -= 1
            if len(choicepoints) > barrier:
                del choicepoints[barrier:]
            while len(trail) > mark:
                trail.pop().ref = None

    def _prepared(self) -> Any:
        enter_subsearch(self._machine.bindings)
        function = self._entry().compiled()
        self._function = partial(function, *self._given) if self._given else function
        return self._function

    def _entry(self) -> Version:
        machine, arity = self._machine, self.key[1]
        outputs = tuple(range(arity - self._outputs, arity))
        return machine.linker.entry(
            self._shape, outputs, machine.is_coroutining, machine.run.language, self._in_library
        )
