"""Writes a clause's body: one stretch of code up to each call, and a continuation for the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any, Protocol

from cilog.engine.compiler.code import Code, Shape, build, dereferenced, match, packed, stored
from cilog.engine.compiler.inline import INLINE, is_test, location, write_inline
from cilog.engine.compiler.steps import CallTerm, Commit, Delegate, Invoke, Negate, Rule, Site, Step
from cilog.engine.delay import is_local
from cilog.terms.model import CONS, Term, Var, make_list, new_var, split_list
from cilog.terms.walk import occurrences, variables

# The continuation for an unusual call of arg/3 repeats the rest of its stretch, so that is short.
MAX_INLINE_ARGS = 4


class Output:
    """A term that the clause has yet to give its caller, and the local that holds its destination.

    Nobody reads a destination before the clause has succeeded, so it can be filled at any time.
    """

    def __init__(self, term: Term, destination: str) -> None:
        self.term = term
        self.destination = destination


class Resumption:
    """Where a body goes on after a call, and what its frame holds besides `k` and `d`."""

    def __init__(
        self,
        rule: Rule,
        start: int,
        kept: tuple[Var, ...],
        received: tuple[Var, ...],
        pending: tuple[Term, ...],
    ) -> None:
        self.rule = rule
        self.start = start
        self.kept = kept
        self.received = received  # outputs of the call: the frame holds their destinations
        self.pending = pending  # likewise


class Emitter(Protocol):
    """How the function being written reaches other functions."""

    is_coroutining: bool

    def continuation(self, resumption: Resumption) -> str:
        """Return the name of the function that goes on from there."""

    def call(self, code: Code, step: Invoke, outputs: frozenset[int], arguments: list[str]) -> None:
        """Write a call whose arguments end with `d` and the continuation."""


class Body:
    """Writes the steps of a rule from `position` on, up to and including the next call."""

    def __init__(self, code: Code, rule: Rule, position: int, pending: list[Output]) -> None:
        self.code = code
        if not rule.is_cilog:
            code.unify, code.checked = "prolog_unify", "prolog_checked"
        code.keeps_names = rule.is_quoted
        self.rule = rule
        self.position = position
        self.pending = pending
        self._args = 0  # calls of arg/3 in this stretch

    @classmethod
    def resumed(cls, code: Code, resumption: Resumption) -> Body:
        """Begin a continuation by unpacking its frame."""
        kept = [code.define(variable) for variable in resumption.kept]
        received = [code.define(variable) for variable in resumption.received]
        pending = [Output(term, code.temporary("o")) for term in resumption.pending]
        names = ["_", "k", "d", *kept, *received, *(output.destination for output in pending)]
        code.line(f"{', '.join(names)} = frame")
        code.extend(f"{local} = {local}[1]" for local in received)
        return cls(code, resumption.rule, resumption.start, pending)

    @property
    def next_step(self) -> Step | None:
        steps = self.rule.steps
        return steps[self.position] if self.position < len(steps) else None

    def write_guard(self) -> None:
        """Write the inline steps that can run before the clause leaves its choicepoint."""
        while (step := self.next_step) and isinstance(step, INLINE):
            if isinstance(step, Commit) or (self.rule.barrier and not is_test(step)):
                return
            write_inline(self.code, step)
            self.position += 1

    def write_rest(self, emitter: Emitter) -> None:
        """Write the steps up to and including the next call. Coroutining code writes just one."""
        while (step := self.next_step) and isinstance(step, INLINE):
            self.position += 1
            if emitter.is_coroutining and isinstance(step, Commit) and step.ends_subsearch:
                return self._delegate(emitter, Delegate(step.arguments, "commit"))
            write_inline(self.code, step)
            if emitter.is_coroutining:
                return self.write_bounce(emitter)
        if step is None:
            return self.write_bounce(emitter)
        self.position += 1
        if isinstance(step, Invoke):
            return self._invoke(emitter, step)
        if isinstance(step, CallTerm):
            return self._call_term(emitter, step)
        if isinstance(step, Delegate) and _is_arg(step) and self._may_inline_arg(emitter):
            return self._arg(emitter, step)
        if isinstance(step, Delegate) and step.method == "clause":
            return self._clause(emitter, step)
        if isinstance(step, Delegate):
            return self._delegate(emitter, step)
        assert isinstance(step, Negate)
        return self._negate(emitter, step)

    def write_bounce(self, emitter: Emitter) -> None:
        """Return to the trampoline with whatever is left of the body."""
        self._store_outputs(self._is_complete if self.next_step else lambda _: True)
        self.code.line(f"return {self._continuation(emitter, {})}")

    def _invoke(self, emitter: Emitter, step: Invoke) -> None:
        outputs = self._outputs(step)
        self._call(emitter, step, outputs, *self._prepared(emitter, step, outputs))

    def _call_term(self, emitter: Emitter, step: CallTerm) -> None:
        outputs = {position: v for position, v in self._outputs(step).items() if position}
        arguments, continuation = self._prepared(emitter, step, outputs)
        code, where = self.code, location(self.code, step.site)
        if type(step.arguments[0]) is Var and not emitter.is_coroutining:
            arguments, continuation = (
                [stored(code, a) for a in arguments],
                stored(code, continuation),
            )
            goal, added = dereferenced(code, arguments[0]), [*arguments[1:], "d", continuation]
            cache, entry = code.constant(step.site.targets), "target.home[target.name]"
            with code.block(f"if type({goal}) is str and (target := {cache}.get({goal}))"):
                code.line(f"return (enter, {entry}, {packed(*added)})")
            key = f"({goal}[0], len({goal}))"
            with code.block(f"if type({goal}) is tuple and (target := {cache}.get({key}))"):
                code.line(f"return (enter, {entry}, {goal}[1:] + {packed(*added)})")
        code.line(
            f"return call({where}, {packed(*arguments)}, {tuple(outputs)}, d, {continuation})"
        )

    def _prepared(
        self, emitter: Emitter, step: Step, outputs: dict[int, Var]
    ) -> tuple[list[str], str]:
        """Return the expressions for a call's arguments, and for its continuation."""
        arguments = self._inputs(step, outputs)
        self._store_outputs(self._is_complete)
        received = {}
        for position, variable in outputs.items():
            arguments[position] = received[variable] = self._destination(variable)
        return arguments, self._continuation(emitter, received)

    def _delegate(self, emitter: Emitter, step: Delegate) -> None:
        arguments = [build(self.code, argument) for argument in step.arguments]
        if step.site and step.method == "solve":
            arguments = _solved(self.code, step.site, arguments)
        elif step.site:
            arguments = [location(self.code, step.site), packed(*arguments)]
        self._store_outputs(self._is_complete)
        continuation = self._continuation(emitter, {})
        self.code.line(f"return {step.method}({', '.join([*arguments, 'd', continuation])})")

    def _clause(self, emitter: Emitter, step: Delegate) -> None:
        assert step.site
        outputs = {position: v for position, v in self._outputs(step).items() if position}
        arguments, then = self._prepared(emitter, step, outputs)
        given = [location(self.code, step.site), *arguments, str(bool(outputs)), "d", then]
        self.code.line(f"return clause({', '.join(given)})")

    def _may_inline_arg(self, emitter: Emitter) -> bool:
        self._args += 1
        return self._args <= MAX_INLINE_ARGS and not emitter.is_coroutining

    def _arg(self, emitter: Emitter, step: Delegate) -> None:
        """Write arg/3, whose usual call has one solution, and needs no continuation."""
        assert step.site
        code, (number, compound, result) = self.code, step.arguments
        n, term = (dereferenced(code, build(code, one)) for one in (number, compound))
        term = stored(code, f"({CONS!r}, *{term}) if type({term}) is list else {term}")
        self._store_outputs(self._is_complete)
        known, pending = dict(code.locals), self.pending
        is_usual = f"type({n}) is int and type({term}) is tuple and 0 < {n} < len({term})"
        with code.block(f"if not ({is_usual})"):
            self._delegate(emitter, step)
        code.locals, self.pending = known, pending
        match(code, result, stored(code, f"{term}[{n}]"))
        self.write_rest(emitter)

    def _negate(self, emitter: Emitter, step: Negate) -> None:
        code = self.code
        # The inner goal's bindings are undone, so what the rest of the clause sees is made first.
        for variable in self._needed():
            if variable in step.site.variables:
                build(code, variable)
        awaited = [build(code, variable) for variable in step.arguments]
        self._store_outputs(self._is_complete)
        continuation = stored(code, self._continuation(emitter, {}))
        unknown = [v for v in awaited if code.shapes.get(v) not in (Shape.ATOMIC, Shape.INTEGER)]
        if unknown:
            ground = " and ".join(f"(type({v}) in ATOMIC or is_ground({v}))" for v in unknown)
            known = dict(code.locals)
            with code.block(f"if not ({ground})"):
                negated = build(code, step.site.goal[1])
                code.line(
                    f"return negate({location(code, step.site)}, ({negated},), d, {continuation})"
                )
            code.locals = known
        code.line(f"push((unrefuted, len(trail), run.cut_offs, {continuation}))")
        if emitter.is_coroutining:
            code.line("enter_subsearch(bindings)")
        outputs = self._outputs(step.inner)
        arguments = self._inputs(step.inner, outputs)
        self._call(emitter, step.inner, outputs, arguments, "(refuted, len(choicepoints) - 1)")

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
        self,
        emitter: Emitter,
        step: Invoke,
        outputs: dict[int, Var],
        arguments: list[str],
        then: str,
    ) -> None:
        opening = [step.opening] if step.opening else []
        positions = frozenset(position + len(opening) for position in outputs)
        emitter.call(self.code, step, positions, [*opening, *arguments, "d", then])

    def _is_complete(self, term: Term) -> bool:
        return all(variable in self.code.locals for variable in variables(term))

    def _store_outputs(self, is_due: Callable[[Term], bool]) -> None:
        due = dict.fromkeys(output for output in self.pending if is_due(output.term))
        for output in due:
            self.code.line(f"{output.destination}[1] = {build(self.code, output.term)}")
        self.pending = [output for output in self.pending if output not in due]

    def _destination(self, variable: Var) -> str:
        """Return where a call should store an output: if it can be, the caller's destination."""
        for output in self.pending:
            items, tail = split_list(output.term)
            if tail is variable and all(map(self._is_complete, items)):
                self.pending.remove(output)
                return self._list_with_hole(items, output.destination)
        return stored(self.code, "[None, None]")

    def _list_with_hole(self, items: list[Term], destination: str) -> str:
        if not items:
            return destination
        code = self.code
        last = stored(code, f"[{build(code, items[-1])}, None]")
        placeholder = new_var()
        code.locals[placeholder] = last
        code.line(f"{destination}[1] = {build(code, make_list(items[:-1], placeholder))}")
        return last

    def _needed(self) -> dict[Var, None]:
        """Return the variables that the rest of the clause uses, in a fixed order."""
        in_outputs = (v for output in self.pending for v in variables(output.term))
        return dict.fromkeys([*self.rule.live[self.position], *in_outputs])

    def _continuation(self, emitter: Emitter, destinations: dict[Var, str]) -> str:
        if self.next_step is None and not self.pending:
            return "k"
        needed = self._needed()
        kept = tuple(variable for variable in needed if variable in self.code.locals)
        received = tuple(variable for variable in needed if variable in destinations)
        pending = tuple(output.term for output in self.pending)
        name = emitter.continuation(Resumption(self.rule, self.position, kept, received, pending))
        return packed(
            name,
            "k",
            "d",
            *(self.code.locals[variable] for variable in kept),
            *(destinations[variable] for variable in received),
            *(output.destination for output in self.pending),
        )


def _solved(code: Code, site: Site, arguments: list[str]) -> list[str]:
    """Return what `solve` is given: the location, the builtin's inputs, and its outputs."""
    held = [stored(code, argument) for argument in arguments]
    inputs, outputs = (
        [held[p] for p in side] for side in (site.meaning.inputs, site.meaning.outputs)
    )
    return [location(code, site), packed(*inputs), packed(*outputs)]


def _is_arg(step: Delegate) -> bool:
    builtin: Any = step.method == "solve" and step.site and step.site.meaning
    return bool(builtin) and builtin.key == ("arg", 3) and not builtin.is_users
