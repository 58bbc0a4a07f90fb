"""Writes the Python functions for one procedure in one mode."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from cilog.engine.compiler.body import Body, Output, Resumption
from cilog.engine.compiler.code import IS_DEEP, Code, dereference, match, packed
from cilog.engine.compiler.index import (
    Case,
    Selector,
    cases_for,
    examined,
    lookahead,
    selectors_for,
)
from cilog.engine.compiler.steps import Commit, Invoke, Procedure, Rule
from cilog.engine.predicate import Predicate
from cilog.terms.clause import Clause
from cilog.terms.model import Key, Var

TWIN = "_co"  # ends the name of a function's coroutining twin
MARK = "mark = len(trail)"


class Version:
    """A predicate or procedure in one mode. Its entry is `home[name]`, a stub until first called.

    A function calls only those of a higher `level` directly, so Python's stack stays short.
    """

    def __init__(
        self, callee: Predicate | Procedure, outputs: frozenset[int], is_coroutining: bool
    ) -> None:
        self.callee = callee
        self.outputs = outputs
        self.is_coroutining = is_coroutining
        self.name = ""
        self.level = 0
        self.home: dict[str, Any] = {}
        self.key: Key | None  # if a call costs depth
        if isinstance(callee, Predicate):
            arity, self.key = callee.key[1], None if callee.in_library else callee.key
        else:
            arity, self.key = callee.arity, callee.key
        self.inputs = [position for position in range(arity) if position not in outputs]
        self.destinations = sorted(outputs)
        self.parameters = [*(f"a{position}" for position in range(arity)), "d", "k"]
        self.general: Any = None  # a predicate's entry, once compiled; a gate may stand before it

    def compiled(self) -> Any:
        """Return the entry itself, and not a stub."""
        if build := getattr(self.home[self.name], "build", None):
            build()
        return self.home[self.name]


class Names(Protocol):
    """The globals of the generated code."""

    def constant(self, value: object) -> str: ...

    def version(
        self, callee: Predicate | Procedure, outputs: frozenset[int], of: Version
    ) -> Version:
        """Return a version for another one to call."""

    def jump(self, arity: int) -> str:
        """Return the name of the continuation `(jump, function, *arguments)`."""

    def defer(self, name: str, source: Callable[[], str]) -> None:
        """Define a function when it is first called."""

    def note_twin(self, name: str, source: Callable[[], str]) -> None:
        """Say how to write the twin of a continuation or a retry, should it be needed."""


class Functions:
    """Writes a version's entry, its retries after backtracking, and its continuations."""

    def __init__(self, version: Version, rules: Sequence[Rule], names: Names, prefix: str) -> None:
        self.version = version
        self.is_coroutining = version.is_coroutining
        self.rules = rules
        self.names = names
        self.prefix = prefix
        self.code = Code(names.constant)
        self._continuations: dict[tuple[Rule, int], str] = {}
        self._unwritten: list[tuple[str, Resumption]] = []
        self._retries: set[str] = set()  # that some choicepoint names
        self._cuts = any(rule.barrier for rule in rules)  # then a choicepoint holds a barrier
        self._in_entry = False  # only there can Python's stack be deep
        self._can_loop = False
        self._loops = False
        self._loop_binds = False
        self._is_marked = False  # `mark` holds the length of the trail between two clauses

    def entry(self, is_general: bool = False) -> str:
        """Return the source of an entry. The first leaves unusual calls to a general one."""
        code, version, parameters = self.code, self.version, self.version.parameters
        cases = [{}] if is_general else cases_for(self.rules, version.inputs)
        selectors = [selectors_for(code, self.rules, version.inputs, case) for case in cases]
        retries = [f"{self.prefix}_retry{number}" for number in range(len(cases))]
        self._in_entry = True
        with code.block(f"def {self.prefix}({', '.join(parameters)})"):
            with code.block("while True"):
                for case, selected, retry in zip(cases, selectors, retries, strict=True):
                    self._case(case, selected, retry)
                    if case is cases[0]:
                        self._bound_variables(case)
                if cases[0]:
                    self._unusual_call()
            if self._loops:  # then each round counts as a step, and the last of a slice bounces
                code.lines[1] = "    for _ in ticks:"
                self._hoist_mark()
                jump = self.names.jump(len(parameters))
                code.line(f"return {packed(jump, version.name, *parameters)}")
        self._in_entry = False
        for case, selected, retry in zip(cases, selectors, retries, strict=True):
            if retry in self._retries:
                self._retry(retry, case, selected[1:])
        return self._finish()

    def _hoist_mark(self) -> None:
        """Take the trail's length once, before the loop, if no round can change it."""
        header, *lines = self.code.lines
        others = [line for line in lines if line.strip() != MARK]
        if not self._loop_binds and len(others) < len(lines):
            self.code.lines = [header, f"    {MARK}", *others]

    def general(self) -> str:
        """Return the source of a retry that assumes nothing, and can start at any clause."""
        self._retry(self.prefix, {}, selectors_for(self.code, self.rules, self.version.inputs, {}))
        return self._finish()

    def resumed(self, resumption: Resumption) -> str:
        """Return the source of one continuation, and of those that follow it."""
        self._unwritten.append((self.prefix, resumption))
        return self._finish()

    def _case(self, case: Case, selectors: Sequence[Selector], retry: str) -> None:
        test = " and ".join(shape.value.format(f"a{p}") for p, shape in case.items())
        with self.code.block(test and f"if {test}"):
            write_depth_check(self.code, self.version)
            if len(selectors) > 1:
                self._dereference(case)
            self._clauses(case, selectors, retry, resuming=False)

    def _bound_variables(self, case: Case) -> None:
        for position in case:
            with self.code.block(f"if type(a{position}) is Var and a{position}.ref is not None"):
                self.code.extend([f"a{position} = a{position}.ref", "continue"])

    def _unusual_call(self) -> None:
        general = f"{self.prefix}_general"
        self.names.defer(general, lambda: self._other(general, self.version).entry(True))
        self.code.line(f"return {general}({', '.join(self.version.parameters)})")

    def _other(self, prefix: str, version: Version | None = None) -> Functions:
        """Return a writer of more functions for these rules: by default, of a coroutining twin."""
        if version is None:
            version, prefix = (
                Version(self.version.callee, self.version.outputs, True),
                prefix + TWIN,
            )
        return Functions(version, self.rules, self.names, prefix)

    def _retry(self, name: str, case: Case, selectors: Sequence[Selector]) -> None:
        if not self.is_coroutining:
            self.names.note_twin(name, lambda: self._other(name).general())
        self.code.line("")
        with self.code.block(f"def {name}(frame)"):
            held = ["_", "mark", "start", *["barrier"] * self._cuts, *self.version.parameters]
            self.code.line(f"{', '.join(held)} = frame")
            if self._cuts:  # a branch that was cut off might have reached the cut
                self.code.line("if barrier and run.cut_offs != barrier[1]: return None")
            if name == self.prefix:
                self._dereference(case)
            self._clauses(case, selectors, name, resuming=True)

    def _dereference(self, case: Case) -> None:
        for position in examined(self.rules, self.version.inputs):
            if position not in case:
                dereference(self.code, f"a{position}")

    def _clauses(
        self, case: Case, selectors: Sequence[Selector], retry: str, resuming: bool
    ) -> None:
        # A retry begins with the trail as its choicepoint found it, unless a goal has woken since.
        self._is_marked = resuming and not self.is_coroutining
        for index, selector in enumerate(selectors):
            later = selectors[index + 1 :]
            tests = selector.exact + selector.partial * bool(later)
            if resuming and later:
                tests.insert(0, f"start <= {selector.number}")
            with self.code.block(f"if {' and '.join(tests)}" if tests else None):
                was_marked = self._is_marked
                falls_through = self._clause(selector, case, later, retry)
                self._is_marked &= was_marked or not tests
            if not tests and not falls_through:
                return
        self.code.line("return None")

    def _clause(
        self, selector: Selector, case: Case, later: Sequence[Selector], retry: str
    ) -> bool:
        """Write a clause, and say whether an early failure can reach the code after it.

        The head and the guard come before the choicepoint, which is known as shallow backtracking.
        """
        code, rule = Code(self.names.constant, "break" if later else "return None"), selector.rule
        code.arguments = self.version.parameters
        code.shapes = {f"a{position}": shape for position, shape in case.items()}
        body = self._head(code, selector)
        if not self.is_coroutining:
            body.write_guard()
        falls_through = bool(later) and code.may_fail
        marked = bool(later) and code.may_bind
        step = None if self.is_coroutining else body.next_step
        is_neck_cut = isinstance(step, Commit) and step.arguments[0] is rule.barrier
        body.position += is_neck_cut
        if rule.barrier and rule.barrier in rule.live[body.position]:
            code.line(f"{code.define(rule.barrier)} = (len(choicepoints), run.cut_offs)")
        if not is_neck_cut:
            self._choicepoint(code, selector, lookahead(selector, later, case), retry)
        code.failure = "return None"
        self._can_loop = self._in_entry
        if self.is_coroutining:
            code.extend(["enter_subsearch(bindings)"] * rule.is_subsearch)
            body.write_bounce(self)
        else:
            body.write_rest(self)
        if marked and not self._is_marked:
            self.code.line(MARK)
            self._is_marked = True
        if falls_through and code.lines[-1] == "continue":  # which must reach the outer loop
            self.code.line("is_trying = True")
            with self.code.block("while is_trying"):
                self.code.extend([*code.lines[:-1], "is_trying = False"])
            self.code.line("else: continue")
        else:
            with self.code.block("while True" if falls_through else None):
                self.code.extend(code.lines)
        if marked:
            self.code.line("while len(trail) > mark: trail.pop().ref = None")
        return falls_through

    def _head(self, code: Code, selector: Selector) -> Body:
        head = selector.rule.head
        pending = [Output(head[p], f"a{p}") for p in sorted(self.version.outputs)]
        body = Body(code, selector.rule, int(selector.has_guard), pending)
        # Plain variables go first: they then name their arguments, whose shapes may be known.
        for position in sorted(self.version.inputs, key=lambda p: type(head[p]) is not Var):
            is_matched = position in selector.matched
            if not is_matched or type(head[position]) in (list, tuple):
                match(code, head[position], f"a{position}", functor_known=is_matched)
        return body

    def _choicepoint(self, code: Code, selector: Selector, test: str | None, retry: str) -> None:
        if test is not None:
            self._retries.add(retry)
            mark = "mark" if code.may_bind or self._is_marked else "len(trail)"
            barrier = code.locals[selector.rule.barrier] if selector.rule.barrier else "None"
            held = [str(selector.number + 1), *[barrier] * self._cuts, *self.version.parameters]
            frame = packed(retry, mark, *held)
            code.line(f"if {test}: push({frame})" if test else f"push({frame})")

    def continuation(self, resumption: Resumption) -> str:
        key = (resumption.rule, resumption.start)
        if key not in self._continuations:
            name = self._continuations[key] = f"{self.prefix}_then{len(self._continuations)}"
            self._unwritten.append((name, resumption))
            if not self.is_coroutining:
                self.names.note_twin(name, lambda: self._other(name).resumed(resumption))
        return self._continuations[key]

    def call(self, code: Code, step: Invoke, outputs: frozenset[int], arguments: list[str]) -> None:
        callee = self.names.version(step.callee, outputs, self.version)
        if callee is self.version and self._can_loop:
            self._loop(code, arguments)
        elif not self._in_entry or callee.level > self.version.level or _is_leaf(step.callee):
            code.line(f"return {callee.name}({', '.join(arguments)})")
        else:
            code.line(f"return {packed(self.names.jump(len(arguments)), callee.name, *arguments)}")

    def _loop(self, code: Code, arguments: list[str]) -> None:
        self._loops = True
        self._loop_binds |= code.may_bind
        pairs = zip(self.version.parameters, arguments, strict=True)
        changes = [(name, value) for name, value in pairs if name != value]
        if changes:
            names, values = zip(*changes, strict=True)
            code.line(f"{', '.join(names)} = {', '.join(values)}")
        code.line("continue")

    def _finish(self) -> str:
        self._can_loop = False
        for name, resumption in self._unwritten:  # which grows as they are written
            code = Code(self.names.constant)
            with code.block(f"def {name}(frame)"):
                Body.resumed(code, resumption).write_rest(self)
            self.code.extend(["", *code.lines])
        return "\n".join(self.code.lines)


def _is_leaf(callee: Predicate | Procedure) -> bool:
    """Say whether a callee's entry calls nothing that could call back."""
    if isinstance(callee, Procedure):
        return not any(definition.body for definition in callee.definitions)
    return callee.is_table or not any(clause.body for clause in callee.clauses)


def write_depth_check(code: Code, version: Version) -> None:
    """Show the call to the depth bound, if it is deep enough to be of interest."""
    if version.key:
        parameters = enumerate(version.parameters[:-2])
        arguments = [name if p not in version.outputs else "None" for p, name in parameters]
        call = f"deeper({', '.join(['d', repr(version.key), *arguments])})"
        code.line(f"if {IS_DEEP} and (d := {call}) is None: return None")
        code.line("d += 1")


def table_source(
    version: Version, predicate: Predicate, rule: Callable[[Clause, bool], object], names: Names
) -> str:
    """Return the functions for a predicate that is too large to compile clause by clause.

    They look its clauses up in its indexes. Ground facts are matched as rows; any other clause is
    compiled on its own when it is first reached.
    """
    code, inputs, parameters = Code(names.constant), version.inputs, version.parameters
    arity, listed = len(parameters) - 2, ", ".join(parameters)
    known = packed(*(f"a{p}" if p in inputs else "None" for p in range(arity)))
    with code.block(f"def {version.name}({listed})"):
        write_depth_check(code, version)
        for position in inputs:
            dereference(code, f"a{position}")
        if len(inputs) == 1:  # one row, found in the index itself, needs no matching
            value, buckets = f"a{inputs[0]}", code.constant(predicate.index(inputs[0]).buckets)
            with code.block(f"if type({value}) in ATOMIC and None not in {buckets}"):
                code.line(f"rows = {buckets}.get({value})")
                code.line("if rows is None: return None")
                with code.block("if type(rows) is tuple and len(rows) == 1 and rows[0].is_row"):
                    code.extend(f"a{p}[1] = rows[0].head[{p + 1}]" for p in sorted(version.outputs))
                    code.line("return k")
        with code.block("else" if len(inputs) == 1 else None):
            code.line(f"rows = {code.constant(predicate.candidates)}({known})")
        code.line("rows = iter(rows)")
        code.line(
            f"return {version.name}_rows((None, len(trail), next(rows, None), rows, {listed}))"
        )
    code.line("")
    choicepoint = f"({version.name}_rows, mark, following, rows, {listed})"
    with code.block(f"def {version.name}_rows(frame)"):
        code.line(f"_, mark, following, rows, {listed} = frame")
        with code.block("while following"):
            code.line("clause, following = following, next(rows, None)")
            with code.block("if not clause.is_row"):
                later = f"following and {choicepoint}"
                code.line(f"return try_rule({code.constant(rule)}, clause, {later}, {listed})")
            if arity:
                code.line(f"_, {', '.join(f'b{p}' for p in range(arity))} = clause.head")
            tests = [
                f"(a{p} == b{p} if type(a{p}) in ATOMIC else unify(a{p}, b{p}, False))"
                for p in inputs
            ]
            with code.block(f"if {' and '.join(tests)}" if tests else None):
                code.line(f"if following: push({choicepoint})")
                code.extend(f"a{p}[1] = b{p}" for p in sorted(version.outputs))
                code.line("return k")
            code.extend(["if len(trail) > mark: undo(mark)"] * bool(tests))
        code.line("return None")
    return "\n".join(code.lines)
