"""Writes the Python function for one variant of a plan.

A function returns the first answer, or None. A generator yields every answer, each with a flag
that says whether another may follow. Failure falls through to the next alternative.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from itertools import groupby
from typing import NamedTuple

from cilog.engine.compiler.code import IS_DEEP, Code, packed, stored
from cilog.engine.compiler.direct import plan as steps
from cilog.engine.compiler.direct.determinism import enumerates
from cilog.engine.compiler.direct.expressions import Expressions, Test
from cilog.engine.compiler.direct.kinds import Variant
from cilog.engine.compiler.direct.patterns import is_plain_output
from cilog.engine.compiler.direct.recursion import Loops, handed_over, kept_for, loops_of

TICK = "if next(ticks, True): tick()"
GIVE_UP = "return None"
MAX_UNCOUNTED = 16  # facts, a loop over which counts as one step


class Place(NamedTuple):
    """What surrounds some steps."""

    failure: str | None = GIVE_UP  # the statement that backtracks; with None they fall through
    more: tuple[str, ...] = ()  # if one of these is true, an alternative is left

    @property
    def flag(self) -> str:
        return "True" if "True" in self.more else " or ".join(self.more) or "False"


WANTS_MORE = Place("raise Backtrack", ("True",))


class Function:
    """Writes one function, and the one for its way back if it keeps a stack."""

    def __init__(
        self, variant: Variant, is_generator: bool, code: Code, name: Callable[[Variant, bool], str]
    ) -> None:
        self.plan = variant.plan
        self.is_generator = is_generator
        self.code = code
        self.name = name(variant, is_generator)
        self.python = Expressions(code, variant, name)
        self.loops = loops_of(variant, is_generator)
        self.parameters = [*map(self.python.term, self.plan.inputs), "d"]
        is_driven = is_generator and not variant.is_optimistic
        self.handed_over = handed_over(variant, self.loops) if is_driven else []
        self._is_going_back = False
        self._has_yielded = False

    def source(self) -> str:
        code, loops = self.code, self.loops
        name, listed = self.name, ", ".join(self.parameters)
        if self.handed_over:
            code.extend([f"def {name}({listed}): return driven({name}_steps({listed}))", ""])
        with code.block(f"def {name}{'_steps' * bool(self.handed_over)}({listed})"):
            if self.is_generator and self.python.variant.is_optimistic:
                self._first_answer_only()
            elif self.plan.is_recursive:
                code.extend(f"root{n} = hole{n} = [None, None]" for n in loops.holes)
                code.extend(["stack = []"] * bool(loops.stacked))
                with code.block("while True"):
                    with code.block("for _ in ticks"):
                        self._enter()
                    code.line("tick()")
            else:
                self._enter()
            if self.is_generator and not self._has_yielded:
                code.line("yield")  # never reached, but it makes this a generator
        if loops.stacked:
            self._way_back()
        return "\n".join(code.lines)

    def _first_answer_only(self) -> None:
        first = self.python.function(self.python.variant, False)
        outputs = [f"o{n}" for n in range(self.plan.outputs)]
        self.code.line(f"if (answer := {first}({', '.join(self.parameters)})) is None: return")
        self.code.extend([f"{', '.join(outputs)} = answer"] * bool(outputs))
        self.loops = Loops({}, {})
        self._succeed(outputs, WANTS_MORE)

    def _enter(self) -> None:
        code, plan = self.code, self.plan
        if plan.key:
            known = dict(code.locals)
            with code.block(f"if {IS_DEEP}"):
                self._to_cells(self.python.slices_inside(plan.arguments))
                arguments = [
                    "None" if is_plain_output(term, plan) else self.python.term(term)
                    for term in plan.arguments
                ]
                code.line(f"d = descend({', '.join(['d', repr(plan.key), *arguments])})")
            code.locals = known
            code.extend(["d += 1"] * steps.reads_depth(plan.body))
        code.extend(["is_cut = False"] * steps.has_soft_cut(plan.body))
        self._body(plan.body, Place())

    def _way_back(self) -> None:
        code, stacked = self.code, self.loops.stacked
        self._is_going_back = True
        code.line("")
        with code.block(f"def {self.name}_back(stack, result)"):
            with code.block("for frame in reversed(stack)"):
                for number, (call, rest) in enumerate(stacked.items(), 1):
                    with code.block(f"if frame[0] == {number}" if number < len(stacked) else None):
                        code.extend(
                            [f"{frame} = frame"] if (frame := self._frame(call, "_")) else []
                        )
                        if call.results:
                            code.line(f"{', '.join(self.python.results(call))} = result")
                        self._body(rest, Place())
            code.line("return result")

    def _frame(self, call: steps.Step, number: str) -> str:
        """Return the tuple that the stack keeps for a call; "" if it needs nothing."""
        rest = self.loops.stacked[call]
        items = [number] * (len(self.loops.stacked) > 1)
        items += ["d"] * steps.reads_depth(rest)
        items += map(self.python.term, kept_for(call, rest))
        return packed(*items) if len(items) > 1 or len(self.loops.stacked) > 1 else "".join(items)

    def _body(self, body: steps.Body, place: Place) -> None:
        with self.python.branch(), ExitStack() as blocks:
            for step, following in zip(body, body[1:], strict=False):
                self._to_cells(self.python.slices_read(step))
                if step in self.loops.last or step in self.loops.stacked:
                    return self._loop(step)
                if step in self.handed_over:
                    arguments = ", ".join([*map(self.python.term, step.terms), "d"])
                    return self._yield(f"[{self.name}_steps({arguments}), {place.flag}]", place)
                if steps.cuts(step):
                    place = Place()
                elif isinstance(step, steps.Commit):
                    self.code.line("is_cut = True")
                elif isinstance(step, steps.Descend):
                    self.code.line(f"if {IS_DEEP}: descend(d, {step.key!r})")
                elif isinstance(step, steps.Lookup):
                    place = self._lookup(step, place, blocks)
                elif isinstance(step, steps.Unpack) and step.name is not None:
                    self._match(step, place, blocks)
                elif enumerates(step) and not self._is_enough(step, following):
                    place = self._each(step, place, blocks)
                else:
                    self._test(self.python.test(step), place, blocks)
            return self._end(body[-1], place)

    def _to_cells(self, names: list[str]) -> None:
        self.code.extend(f"if type({name}) is Slice: {name} = cells({name})" for name in names)

    def _is_enough(self, step: steps.Step, following: steps.Step) -> bool:
        """Say whether only the first answer of a call can matter."""
        is_end = isinstance(following, steps.Succeed) and not self.is_generator
        return isinstance(step, steps.Call) and (is_end or steps.cuts(following))

    def _test(self, test: Test, place: Place, blocks: ExitStack) -> None:
        if test.condition and place.failure:
            self.code.line(f"if not ({test.condition}): {place.failure}")
        elif test.condition:
            blocks.enter_context(self.code.block(f"if {test.condition}"))
        if test.targets:
            self.code.line(f"{', '.join(test.targets)} = {test.source}")

    def _match(self, step: steps.Unpack, place: Place, blocks: ExitStack) -> None:
        code = self.code
        self._test(self.python.before_match(step), place, blocks)
        header = f"match {self.python.term(step.terms[0])}"
        case = f"case {packed(repr(step.name), *self.python.results(step))}"
        if place.failure:
            with code.block(header):
                code.extend([f"{case}: pass", f"case _: {place.failure}"])
        else:
            blocks.enter_context(code.block(header))
            blocks.enter_context(code.block(case))

    def _for(
        self, header: str, more: str, place: Place, blocks: ExitStack, is_counted: bool = True
    ) -> Place:
        if place.failure:
            blocks.callback(self.code.line, place.failure)
        blocks.enter_context(self.code.block(header))
        self.code.extend([TICK] * is_counted)
        return Place("continue", (*place.more, more))

    def _each(self, step: steps.Step, place: Place, blocks: ExitStack) -> Place:
        results = self.python.results(step)
        if isinstance(step, steps.Apply):
            solutions = self.code.temporary("solutions")
            self.code.line(f"{solutions} = {self.python.apply(step)}")
            header = f"for {packed(*results) if results else '_'} in {solutions}"
            return self._for(header, f"has_several({solutions})", place, blocks)
        assert isinstance(step, steps.Call)
        if self.python.variant.callees[step].is_optimistic:
            self._test(self.python.test(step), place, blocks)
            return WANTS_MORE
        more = self.code.temporary("more")
        answers = self.python.call(step, True)
        if not step.plan.is_linear:
            answers = stored(self.code, answers)
        # A recursive call counts its own work, but loops inside loops multiply.
        is_short = step.plan.answers and step.plan.answers.most <= MAX_UNCOUNTED
        self.code.extend([TICK] * bool(place.more and is_short))
        header = f"for {packed(*results, more)} in {answers}"
        place = self._for(header, more, place, blocks, bool(place.more and not is_short))
        if not step.plan.is_linear:  # or a whole tree of finished calls would stay suspended
            self.code.line(f"if not {more}: next({answers}, None)")
        return place

    def _lookup(self, step: steps.Lookup, place: Place, blocks: ExitStack) -> Place:
        self.code.line(f"rows = {self.python.rows(step)}")
        if step.unique is None:
            place = self._for("for row in rows", "len(rows) > 1", place, blocks)
        else:
            self._test(Test("rows", ("row,",), "rows"), place, blocks)  # a second raises ValueError
        self.code.line("if not row.is_row: raise Bail")  # a table can change under its code
        if step.results:
            self.code.line(f"_, {', '.join(self.python.results(step))} = row.head")
        return place

    def _loop(self, call: steps.Step) -> None:
        code, term = self.code, self.python.term
        if call in self.loops.stacked:
            number = list(self.loops.stacked).index(call) + 1
            code.line(f"stack.append({self._frame(call, str(number)) or None})")
        for n, items in enumerate(self.loops.last.get(call, ())):
            self._to_cells(self.python.slices_in(items))
            code.extend(f"hole{n}[1] = hole{n} = [{term(item)}, None]" for item in items)
        pairs = zip(self.parameters, map(term, call.terms), strict=False)
        if changes := [(name, value) for name, value in pairs if name != value]:
            names, values = zip(*changes, strict=True)
            code.line(f"{', '.join(names)} = {', '.join(values)}")
        code.line("continue")

    def _end(self, step: steps.Step, place: Place) -> None:
        if isinstance(step, steps.If):
            with (
                self.python.branch(),
                self.code.block(f"if {self.python.condition(step.condition)}"),
            ):
                self._body(step.then, place)
            for test in step.condition[:1]:
                self.python.note_made(test)
            with self.code.block(None if place.failure else "else"):
                self._body(step.otherwise, place)
        elif isinstance(step, steps.Succeed):
            self._to_cells(self.python.slices_read(step))
            self._to_cells(self.python.slices_in(step.terms[n] for n in self.loops.holes))
            self._succeed(list(map(self.python.term, step.terms)), place)
        elif not step.branches:
            self.code.line(place.failure or "pass")
        else:
            self.python.switch([branch[0] for branch in step.branches])
            for header, branches in groupby(step.branches[:-1], self.python.compound_case):
                with self.code.block(header):
                    for branch in branches:
                        self._alternative(branch)
            self._body(step.branches[-1], place)

    def _alternative(self, branch: steps.Body) -> None:
        """Write a branch whose failure falls through to the next."""
        has_soft_cut = steps.has_soft_cut(branch)
        self._body(branch, Place(None, ("not is_cut" if has_soft_cut else "True",)))
        self.code.extend([f"if is_cut: {GIVE_UP}"] * has_soft_cut)
        self.python.note_made(branch[0])

    def _succeed(self, outputs: list[str], place: Place) -> None:
        code = self.code
        for n in self.loops.holes:
            code.line(f"hole{n}[1] = {outputs[n]}")
            outputs[n] = f"root{n}[1]"
        answer = self.python.packed(outputs)
        if self.is_generator:
            self._yield(packed(*outputs, place.flag), place)
        elif self._is_going_back:
            code.extend([f"result = {answer}", "continue"])
        elif self.loops.stacked:
            code.line(f"return {self.name}_back(stack, {answer})")
        else:
            code.line(f"return {answer}")

    def _yield(self, answer: str, place: Place) -> None:
        self._has_yielded = True
        self.code.line(f"yield {answer}")
        self.code.extend([place.failure] if place.failure else [])
