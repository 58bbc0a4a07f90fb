"""Writes the Python functions for one procedure under one pattern of outputs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from cilog.engine.compiled.body import Body, Output, Resumption
from cilog.engine.compiled.building import match
from cilog.engine.compiled.code import Code, packed
from cilog.engine.compiled.selection import (
    Case,
    Screen,
    cases_for,
    examined,
    lookahead,
    screens_for,
)
from cilog.engine.compiled.steps import Invoke, Neck, Procedure, Rule
from cilog.terms.model import Var

# A loop that binds variables and leaves no choice would otherwise keep them all for ever.
LONGEST_NEEDLESS_TRAIL = 50_000


@dataclass(frozen=True, eq=False)
class Version:
    """A procedure with a pattern of outputs, and the name of its function.

    A function calls only those of a higher `level` directly, so Python's stack stays short.
    """

    procedure: Procedure
    outputs: frozenset[int]
    name: str
    level: int

    @property
    def inputs(self) -> list[int]:
        return [p for p in range(self.procedure.arity) if p not in self.outputs]

    @property
    def parameters(self) -> list[str]:
        return [*(f"a{position}" for position in range(self.procedure.arity)), "d", "k"]


class Names(Protocol):
    """The globals of the generated code."""

    def constant(self, value: object) -> str: ...

    def version(self, procedure: Procedure, outputs: frozenset[int], level: int) -> Version: ...

    def jump(self, arity: int) -> str:
        """Return the name of the continuation `(jump, function, *arguments)`."""


class Functions:
    """Writes a version's entry, its retries after backtracking, and its continuations."""

    def __init__(self, version: Version, rules: Sequence[Rule], names: Names, prefix: str) -> None:
        self.version = version
        self.rules = rules
        self.names = names
        self.prefix = prefix
        self.code = Code(names.constant)
        self._continuations: dict[tuple[Rule, int], str] = {}
        self._unwritten: list[tuple[str, Resumption]] = []
        self._in_entry = False  # only there can Python's stack be deep
        self._can_loop = False

    def entry(self, general: str) -> str:
        """Return the source of the entry, which leaves unusual calls to the `general` function."""
        code, version = self.code, self.version
        cases = cases_for(self.rules, version.inputs)
        screens = [screens_for(code, self.rules, version.inputs, case) for case in cases]
        retries = [f"{self.prefix}_retry{number}" for number in range(len(cases))]
        self._in_entry = True
        with code.block(f"def {version.name}({', '.join(version.parameters)})"):  # noqa: SIM117
            with code.block("while True"):
                if version.procedure.costs_depth:
                    code.line("if not d: return cut_off()")
                for case, screened, retry in zip(cases, screens, retries, strict=True):
                    self._case(case, screened, retry)
                if cases[0]:
                    self._unusual_call(cases[0], general)
        self._in_entry = False
        for case, screened, retry in zip(cases, screens, retries, strict=True):
            if any(line.count(f"push(({retry},") for line in code.lines):
                self._retry(retry, case, screened[1:])
        return self._finish()

    def general(self) -> str:
        """Return the source of a retry that assumes nothing, and can start at any clause."""
        self._retry(self.prefix, {}, screens_for(self.code, self.rules, self.version.inputs, {}))
        return self._finish()

    def _case(self, case: Case, screens: Sequence[Screen], retry: str) -> None:
        test = " and ".join(shape.value.format(f"a{p}") for p, shape in case.items())
        with self.code.block(test and f"if {test}"):
            if self.version.procedure.costs_depth:
                self.code.line("d -= 1")
            if len(screens) > 1:
                self._dereference(case)
            self._clauses(case, screens, retry, resuming=False)

    def _unusual_call(self, case: Case, general: str) -> None:
        code = self.code
        for position in case:
            with code.block(f"if type(a{position}) is Var and a{position}.ref is not None"):
                code.line(f"a{position} = deref(a{position})")
                code.line("continue")
        if self.version.procedure.costs_depth:
            code.line("d -= 1")
        code.line(f"return {packed(general, '0', '0', *self.version.parameters)}")

    def _retry(self, name: str, case: Case, screens: Sequence[Screen]) -> None:
        self.code.line("")
        with self.code.block(f"def {name}(frame)"):
            self.code.line(f"_, _, start, {', '.join(self.version.parameters)} = frame")
            if name == self.prefix:
                self._dereference(case)
            self._clauses(case, screens, name, resuming=True)

    def _dereference(self, case: Case) -> None:
        for position in examined(self.rules, self.version.inputs):
            if position not in case:
                self.code.line(f"if type(a{position}) is Var: a{position} = deref(a{position})")

    def _clauses(self, case: Case, screens: Sequence[Screen], retry: str, resuming: bool) -> None:
        for index, screen in enumerate(screens):
            later = screens[index + 1 :]
            tests = screen.exact + screen.rough * bool(later)
            if resuming and later:
                tests.insert(0, f"start <= {screen.number}")
            with self.code.block(f"if {' and '.join(tests)}" if tests else None):
                falls_through = self._clause(screen, case, later, retry)
            if not tests and not falls_through:
                return
        self.code.line("return None")

    def _clause(self, screen: Screen, case: Case, later: Sequence[Screen], retry: str) -> bool:
        """Write a clause, and say whether an early failure can reach the code after it."""
        code = Code(self.names.constant, failure="break" if later else "return None")
        code.arguments = self.version.parameters
        code.shapes = {f"a{position}": shape for position, shape in case.items()}
        body = self._head(code, screen)
        body.write_tests()
        falls_through = bool(later) and code.may_fail
        marked = bool(later) and code.may_bind
        if not isinstance(body.next_step, Neck):
            self._choicepoint(code, screen, lookahead(screen, later, case), retry)
        code.failure = "return None"
        self._can_loop = self._in_entry and not falls_through
        body.write_rest(self)
        if marked:
            self.code.line("mark = len(trail)")
        with self.code.block("while True" if falls_through else None):
            self.code.extend(code.lines)
        if marked:
            self.code.line("if len(trail) > mark: undo(mark)")
        return falls_through

    def _head(self, code: Code, screen: Screen) -> Body:
        head = screen.rule.head
        # Plain variables go first: they then name their arguments, whose shapes may be known.
        for position in sorted(self.version.inputs, key=lambda p: type(head[p]) is not Var):
            settled = position in screen.settled
            if not settled or type(head[position]) in (list, tuple):
                match(code, head[position], f"a{position}", functor_known=settled)
        owed = [Output(head[position], f"a{position}") for position in sorted(self.version.outputs)]
        return Body(code, screen.rule, int(screen.guard_settled), owed)

    def _choicepoint(self, code: Code, screen: Screen, test: str | None, retry: str) -> None:
        if test is not None:
            mark = "mark" if code.may_bind else "len(trail)"
            choicepoint = packed(retry, mark, str(screen.number + 1), *self.version.parameters)
            code.line(f"if {test}: push({choicepoint})" if test else f"push({choicepoint})")

    def continuation(self, resumption: Resumption) -> str:
        key = (resumption.rule, resumption.start)
        if key not in self._continuations:
            self._continuations[key] = f"{self.prefix}_then{len(self._continuations)}"
            self._unwritten.append((self._continuations[key], resumption))
        return self._continuations[key]

    def call(self, code: Code, step: Invoke, outputs: frozenset[int], arguments: list[str]) -> None:
        callee = self.names.version(step.procedure, outputs, self.version.level + 1)
        if callee is self.version and self._can_loop:
            self._loop(code, arguments)
        elif not self._in_entry or callee.level > self.version.level or _is_leaf(step.procedure):
            code.line(f"return {callee.name}({', '.join(arguments)})")
        else:
            code.line(f"return {packed(self.names.jump(len(arguments)), callee.name, *arguments)}")

    def _loop(self, code: Code, arguments: list[str]) -> None:
        if code.may_bind:
            code.line(f"if not choices and len(trail) > {LONGEST_NEEDLESS_TRAIL}: trail.clear()")
        pairs = zip(self.version.parameters, arguments, strict=True)
        changes = [(name, value) for name, value in pairs if name != value]
        if changes:
            names, values = zip(*changes, strict=True)
            code.line(f"{', '.join(names)} = {', '.join(values)}")
        code.line("continue")

    def _finish(self) -> str:
        self._can_loop = False
        while self._unwritten:
            name, resumption = self._unwritten.pop(0)
            code = Code(self.names.constant)
            with code.block(f"def {name}(frame)"):
                Body.resumed(code, resumption).write_rest(self)
            self.code.extend(["", *code.lines])
        return "\n".join(self.code.lines)


def _is_leaf(procedure: Procedure) -> bool:
    """Say whether a procedure's entry calls nothing that could call back."""
    return procedure.is_table or not any(clause.body for clause in procedure.clauses)
