"""Lets a native algorithm, such as `search/3`, call the user's clauses on the same machine."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cilog.engine.builtin import CutOff
from cilog.engine.compiler.linker import CONNECTIVES, Shape
from cilog.engine.delay import enter_subsearch
from cilog.engine.trampoline import DONE, Trampoline
from cilog.terms.model import Term, arguments_of, key_of, make_compound, new_var
from cilog.terms.walk import copy


class Callback:
    """One predicate, called with up to two last arguments as outputs. It is a `Relation`."""

    def __init__(
        self,
        machine: Trampoline,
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
            self._shape, self._given = machine.linker.shape_of(goal, connectives)
        self._outputs = outputs
        self._depth = depth
        self._function: Any = None

    def holds(self, *inputs: Term) -> bool:
        return bool(self._solve(inputs, None, None))

    def first(self, read: Callable[..., Any], *inputs: Term) -> Any:
        return self._solve(inputs, read, None)

    def all(self, read: Callable[..., Any], *inputs: Term) -> Any:
        return self._solve(inputs, read, [])

    def _solve(self, inputs: Sequence[Term], read: Any, found: list[Any] | None) -> Any:
        """Return the first solution, or all of them in `found`. This is the hot path."""
        machine = self._machine
        if machine.linker.machine is not machine:
            with machine.running():
                return self._solve(inputs, read, found)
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
        machine, arity = self._machine, self.key[1]
        enter_subsearch(machine.bindings)
        outputs = tuple(range(arity - self._outputs, arity))
        entry = machine.linker.entry(
            self._shape, outputs, machine.is_coroutining, machine.run.language, self._in_library
        )
        function = entry.compiled()
        self._function = partial(function, *self._given) if self._given else function
        return self._function
