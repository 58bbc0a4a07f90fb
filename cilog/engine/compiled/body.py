"""Writes a clause's body: one stretch of code up to each call, and a continuation for the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from cilog.engine.compiled.building import build, stored
from cilog.engine.compiled.code import Code, Shape, packed
from cilog.engine.compiled.in_place import place, write_in_place
from cilog.engine.compiled.steps import (
    IN_PLACE,
    CallTerm,
    Delegate,
    Invoke,
    Neck,
    Negate,
    Rule,
    Step,
)
from cilog.engine.negation import is_local
from cilog.terms.model import Term, Var, make_list, new_var, split_list
from cilog.terms.walk import occurrences, variables


@dataclass(frozen=True, eq=False)
class Output:
    """A term that the clause owes its caller, and the local that holds its destination.

    Nobody reads a destination before the clause has succeeded, so it can be filled at any time.
    """

    term: Term
    destination: str


@dataclass(frozen=True, eq=False)
class Resumption:
    """Where a body goes on after a call, and what its frame holds besides `k` and `d`."""

    rule: Rule
    start: int
    kept: tuple[Var, ...]
    received: tuple[Var, ...]  # outputs of the call: the frame holds their destinations
    owed: tuple[Term, ...]  # likewise


class Linker(Protocol):
    """How the function being written reaches other functions."""

    def continuation(self, resumption: Resumption) -> str:
        """Return the name of the function that goes on from there."""

    def call(self, code: Code, step: Invoke, outputs: frozenset[int], arguments: list[str]) -> None:
        """Write a call whose arguments end with `d` and the continuation."""


class Body:
    """Writes the steps of a rule from `position` on, up to and including the next call."""

    def __init__(self, code: Code, rule: Rule, position: int, owed: list[Output]) -> None:
        self.code = code
        self.rule = rule
        self.position = position
        self.owed = owed

    @classmethod
    def resumed(cls, code: Code, resumption: Resumption) -> Body:
        """Begin a continuation by unpacking its frame."""
        kept = [code.define(variable) for variable in resumption.kept]
        received = [code.define(variable) for variable in resumption.received]
        owed = [Output(term, code.temporary("o")) for term in resumption.owed]
        names = ["_", "k", "d", *kept, *received, *(output.destination for output in owed)]
        code.line(f"{', '.join(names)} = frame")
        code.extend(f"{local} = {local}[1]" for local in received)
        return cls(code, resumption.rule, resumption.start, owed)

    @property
    def next_step(self) -> Step | None:
        steps = self.rule.steps
        return steps[self.position] if self.position < len(steps) else None

    def write_tests(self) -> None:
        """Write the steps that come before the next call or neck."""
        while isinstance(step := self.next_step, IN_PLACE):
            write_in_place(self.code, step)
            self.position += 1

    def write_rest(self, linker: Linker) -> None:
        self.write_tests()
        if isinstance(self.next_step, Neck):
            self.position += 1
            self.write_tests()
        step = self.next_step
        self.position += 1
        if isinstance(step, Invoke):
            self._invoke(linker, step)
        elif isinstance(step, CallTerm):
            self._call_term(linker, step)
        elif isinstance(step, Delegate):
            self._delegate(linker, step)
        elif isinstance(step, Negate):
            self._negate(linker, step)
        else:
            self._pay(lambda _: True)
            self.code.line("return k")

    def _invoke(self, linker: Linker, step: Invoke) -> None:
        outputs = self._outputs(step)
        self._call(linker, step, outputs, *self._prepared(linker, step, outputs))

    def _call_term(self, linker: Linker, step: CallTerm) -> None:
        outputs = {position: v for position, v in self._outputs(step).items() if position}
        arguments, continuation = self._prepared(linker, step, outputs)
        where = place(self.code, step.site)
        self.code.line(
            f"return call({where}, {packed(*arguments)}, {tuple(outputs)}, d, {continuation})"
        )

    def _prepared(
        self, linker: Linker, step: Step, outputs: dict[int, Var]
    ) -> tuple[list[str], str]:
        """Return the expressions for a call's arguments, and for its continuation."""
        arguments = self._inputs(step, outputs)
        self._pay(self._is_complete)
        received = {}
        for position, variable in outputs.items():
            arguments[position] = received[variable] = self._destination(variable)
        return arguments, self._continuation(linker, received)

    def _delegate(self, linker: Linker, step: Delegate) -> None:
        arguments = [build(self.code, argument) for argument in step.arguments]
        if step.site:
            arguments = [place(self.code, step.site), packed(*arguments)]
        self._pay(self._is_complete)
        continuation = self._continuation(linker, {})
        self.code.line(f"return {step.method}({', '.join([*arguments, 'd', continuation])})")

    def _negate(self, linker: Linker, step: Negate) -> None:
        code = self.code
        # The inner goal's bindings are undone, so what the rest of the clause sees is made first.
        for variable in self._needed():
            if variable in step.site.variables:
                build(code, variable)
        awaited = [build(code, variable) for variable in step.arguments]
        self._pay(self._is_complete)
        continuation = stored(code, self._continuation(linker, {}))
        unknown = [v for v in awaited if code.shapes.get(v) not in (Shape.ATOMIC, Shape.INTEGER)]
        if unknown:
            ground = " and ".join(f"(type({v}) in ATOMIC or is_ground({v}))" for v in unknown)
            known = dict(code.locals)
            with code.block(f"if not ({ground})"):
                negated = build(code, step.site.goal[1])
                code.line(
                    f"return negate({place(code, step.site)}, ({negated},), d, {continuation})"
                )
            code.locals = known
        code.line(f"push((unrefuted, len(trail), attempt.cut_offs, {continuation}))")
        outputs = self._outputs(step.inner)
        arguments = self._inputs(step.inner, outputs)
        self._call(linker, step.inner, outputs, arguments, "(refuted, len(choices) - 1)")

    def _outputs(self, step: Step) -> dict[int, Var]:
        uses = Counter(occurrences(("call", *step.arguments)))
        return {
            position: term
            for position, term in enumerate(step.arguments)
            if type(term) is Var
            and term not in self.code.locals
            and uses[term] == 1
            and not is_local(term)
        }

    def _inputs(self, step: Step, outputs: dict[int, Var]) -> list[str]:
        return [
            "[None, None]" if position in outputs else build(self.code, term)
            for position, term in enumerate(step.arguments)
        ]

    def _call(
        self, linker: Linker, step: Invoke, outputs: dict[int, Var], arguments: list[str], then: str
    ) -> None:
        scope = ["open_scope()"] if step.scoped else []
        positions = frozenset(position + len(scope) for position in outputs)
        linker.call(self.code, step, positions, [*scope, *arguments, "d", then])

    def _is_complete(self, term: Term) -> bool:
        return all(variable in self.code.locals for variable in variables(term))

    def _pay(self, is_due: Callable[[Term], bool]) -> None:
        for output in [output for output in self.owed if is_due(output.term)]:
            self.code.line(f"{output.destination}[1] = {build(self.code, output.term)}")
            self.owed.remove(output)

    def _destination(self, variable: Var) -> str:
        """Return where a call should store an output: if it can, right where it is owed."""
        for output in self.owed:
            items, tail = split_list(output.term)
            if tail is variable and all(map(self._is_complete, items)):
                self.owed.remove(output)
                return self._list_with_hole(items, output.destination)
        return stored(self.code, "[None, None]")

    def _list_with_hole(self, items: list[Term], destination: str) -> str:
        if not items:
            return destination
        code = self.code
        last = stored(code, f"[{build(code, items[-1])}, None]")
        stand_in = new_var()
        code.locals[stand_in] = last
        code.line(f"{destination}[1] = {build(code, make_list(items[:-1], stand_in))}")
        return last

    def _needed(self) -> dict[Var, None]:
        """Return the variables that the rest of the clause uses, in a fixed order."""
        later = [v for step in self.rule.steps[self.position :] for v in step.variables]
        return dict.fromkeys(later + [v for output in self.owed for v in variables(output.term)])

    def _continuation(self, linker: Linker, destinations: dict[Var, str]) -> str:
        if self.next_step is None and not self.owed:
            return "k"
        needed = self._needed()
        kept = tuple(variable for variable in needed if variable in self.code.locals)
        received = tuple(variable for variable in needed if variable in destinations)
        owed = tuple(output.term for output in self.owed)
        name = linker.continuation(Resumption(self.rule, self.position, kept, received, owed))
        return packed(
            name,
            "k",
            "d",
            *(self.code.locals[variable] for variable in kept),
            *(destinations[variable] for variable in received),
            *(output.destination for output in self.owed),
        )
