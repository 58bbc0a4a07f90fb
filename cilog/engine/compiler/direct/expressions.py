"""Writes each step that has at most one outcome as a Python test."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cilog.engine.arithmetic import FUNCTIONS, Function
from cilog.engine.bound import UNLIMITED
from cilog.engine.compiler.code import IS_DEEP, Code, Shape, build, packed
from cilog.engine.compiler.direct import plan as steps
from cilog.engine.compiler.direct.integers import checked_by_python
from cilog.engine.compiler.direct.kinds import Kind, Variant
from cilog.engine.compiler.direct.matching import MAX_PARTS, is_small_constant
from cilog.engine.compiler.direct.recursion import is_lasting
from cilog.engine.compiler.inline import (
    COMPARISONS,
    MAX_EXPRESSION,
    ORDERINGS,
    TYPE_TESTS,
    IntegerCode,
    ordering,
)
from cilog.engine.compiler.shortcuts import shortcut
from cilog.engine.outcomes import MAX_SOLUTIONS
from cilog.terms.model import ATOMIC, Float, Term, Var
from cilog.terms.walk import subterms, variables

REAL_OPERATIONS = {
    ("+", 2): "({} + {})",
    ("-", 2): "({} - {})",
    ("*", 2): "multiply({}, {})",
    ("/", 2): "divide({}, finite({}))",
    ("-", 1): "(-{})",
    ("abs", 1): "abs({})",
}


def _pure_function(term: Term) -> Function | None:
    function = FUNCTIONS.get((term[0], len(term) - 1))
    return None if function is None or function.has_effect else function


class Test(NamedTuple):
    """A condition ("" for none), after which `targets` are unpacked from `source`."""

    condition: str
    targets: tuple[str, ...] = ()
    source: str = ""


class Expressions:
    """The locals of one function, and the Python for its terms and tests."""

    def __init__(self, code: Code, variant: Variant, function: Callable[[Variant, bool], str]):
        self.code = code
        self.variant = variant
        self.function = function  # names a variant's code: for all its answers, or for the first
        self._dereferenced: set[Var] = set()
        self._functors: dict[Var, str] = {}  # locals that hold the name of a compound, or None
        code.max_nesting = MAX_PARTS + 1  # so that a term is always one expression
        code.locals = {local: f"a{n}" for n, local in enumerate(variant.plan.inputs)}
        self._assigned = set(code.locals.values())
        for local, kind in variant.locals.items():
            name = code.locals.get(local) or code.define(local)
            if kind is Kind.INTEGER:
                code.shapes[name] = Shape.INTEGER

    def term(self, term: Term) -> str:
        return "new_var()" if term is None else build(self.code, term)

    def slices_in(self, terms: Iterable[Term]) -> list[str]:
        """Return the locals in some terms that may hold slices."""
        inside = (local for local in variables(("terms", *terms)) if local in self.variant.locals)
        return [self.term(local) for local in inside if self.variant.may_be_slice(local)]

    def slices_inside(self, terms: Iterable[Term]) -> list[str]:
        """Return those that are parts of the terms, rather than handed on whole."""
        return self.slices_in(term for term in terms if type(term) is not Var)

    def slices_read(self, step: steps.Step) -> list[str]:
        """Return the locals that must become cells before a step."""
        if joins := self.variant.joins(step):
            front, back = (step.terms[place] for place in joins)
            return self.slices_in([back] if type(front) is Var else step.terms)
        if isinstance(step, steps.Call | steps.Succeed):
            return self.slices_inside(step.terms)
        is_blind = isinstance(step, steps.Same | steps.Different) and any(
            type(term) in ATOMIC for term in step.terms
        )
        return [] if is_blind or isinstance(step, steps.Unpack) else self.slices_in(step.terms)

    def results(self, step: steps.Step) -> tuple[str, ...]:
        """Return the locals that a step sets."""
        names = [self.code.locals[local] for local in step.results]
        if isinstance(step, steps.Unpack):  # a repeat must not undo the dereferencing of a part
            names = ["_" if name in self._assigned else name for name in names]
            self._assigned.update(names)
        return tuple(names)

    @contextmanager
    def branch(self) -> Iterator[None]:
        """Forget afterwards what the steps inside show of the locals."""
        locals_before = set(self._assigned), set(self._dereferenced)
        known_before = dict(self._functors), dict(self.code.shapes)
        yield
        self._assigned, self._dereferenced = locals_before
        self._functors, self.code.shapes = known_before

    def call(self, step: steps.Step, is_generator: bool) -> str:
        variant, arguments = self.variant.callees[step], list(map(self.term, step.terms))
        callee = self.function(variant, is_generator)
        if not (joins := self.variant.joins(step)):
            call = f"{callee}({', '.join([*arguments, 'd'])})"
            return self._looked_up(step, variant.plan, is_generator, call)
        # The clauses themselves are called if the depth bound must see any of their calls.
        front, back = (arguments[place] for place in joins)
        most = "limit - d if limit else room(d)" if variant.plan.key else str(UNLIMITED)
        arguments[joins[0]] = f"cells({front})"
        return f"(joined({front}, {back}, {most}, charge) or {callee}({', '.join(arguments)}, d))"

    def _looked_up(self, step: steps.Step, plan: steps.Plan, is_generator: bool, call: str) -> str:
        """Return a call's answers from a dict, if it has one, unless the call is an unusual one."""
        if not plan.answers or any(type(term) in (tuple, list) for term in step.terms):
            return call
        given = list(map(self.term, step.terms))
        tests = [f"not ({IS_DEEP})"] * bool(plan.key)
        tests += (f"type({self.term(t)}) in ATOMIC" for t in step.terms if not self._is_atomic(t))
        key = given[0] if len(given) == 1 else packed(*given)
        known = self.code.constant(plan.answers.each if is_generator else plan.answers.first)
        found = f"{known}.get({key}{', ()' * is_generator})"
        return f"({found} if {' and '.join(tests)} else {call})" if tests else found

    def apply(self, step: steps.Apply) -> str:
        run = self.code.constant(step.builtin.run)
        return f"{run}({', '.join(['no_context', *map(self.term, step.terms)])})"

    def rows(self, step: steps.Lookup) -> str:
        """Return an expression for the clauses that a lookup must try."""
        table, names = step.table, {p: self.term(local) for p, local in step.inputs.items()}
        known = "".join(f"{names.get(position)}, " for position in range(table.key[1]))
        candidates = f"{self.code.constant(table.candidates)}(({known}))"
        if step.unique is None and len(names) != 1:
            return candidates
        position = min(names) if step.unique is None else step.unique
        name, buckets = names[position], self.code.constant(table.index(position).buckets)
        if step.unique is not None:
            key = f"index_key(value({name}) if type({name}) is Var else {name})"
            candidates = f"bail() if None in {buckets} else {buckets}.get({key}, ())"
        is_plain = f"type({name}) in ATOMIC and None not in {buckets}"
        return f"{buckets}.get({name}, ()) if {is_plain} else {candidates}"

    def condition(self, body: steps.Body) -> str:
        """Return one expression for a sequence of tests."""
        parts: list[str] = []
        for step in body:
            parts += (f"({name} := cells({name})) is not None" for name in self.slices_read(step))
            condition, targets, source = self.test(step)
            parts += [condition] if condition else []
            if len(targets) == 1:
                parts.append(f"({targets[0]} := {source}) is not None")
            elif stores := [f"({t} := {source}[{n}])" for n, t in enumerate(targets) if t != "_"]:
                parts.append(f"[{', '.join(stores)}]")
        return " and ".join(parts) or "True"

    def test(self, step: steps.Step) -> Test:
        results = self.results(step)
        match step:
            case steps.Let():
                return Test("", results, self.term(step.terms[0]))
            case steps.Unpack():
                return self._unpack(step, results)
            case steps.Same():
                return Test(self._same(*step.terms))
            case steps.Different():
                return Test(f"not {self._same(*step.terms)}")
            case steps.Ground():
                return self._ground(step)
            case steps.Descend():
                return Test(f"(not ({IS_DEEP}) or descend(d, {step.key!r}) is not None)")
            case steps.Expect():
                return Test(f"({self._negation(step)} or bail())")
            case steps.Negation():
                return Test(self._negation(step))
            case steps.Compare() | steps.Evaluate():
                return self._arithmetic(step)
            case steps.Apply():
                return self._builtin(step)
            case steps.Collect():
                given = f"{self.call(step, True)}, {MAX_SOLUTIONS}"
                return Test(
                    "", results, f"collect({given}, {is_lasting(self.variant.callees[step])})"
                )
        if len(results) == 1:
            return Test(f"({results[0]} := {self.call(step, False)}) is not None")
        return Test(f"(answer := {self.call(step, False)})", results, "answer")

    def note_made(self, step: steps.Step) -> None:
        """Learn from a comparison that has been made, whichever way it went."""
        if isinstance(step, steps.Compare):
            self._arithmetic(step)

    def _negation(self, step: steps.Negation) -> str:
        with self.branch():
            return f"not ({self.condition(step.condition)})"

    def switch(self, firsts: list[steps.Step]) -> None:
        """Dereference a local, and read its functor, once for all the clauses that test it."""
        local: Term = next(iter(firsts[0].terms), None)
        tests = [step for step in firsts if isinstance(step, steps.Unpack | steps.Same)]
        tests = [step for step in tests if step.terms[0] is local]
        if len(tests) > 1:
            self.dereference(local)
        if sum(isinstance(step, steps.Unpack) and step.name is not None for step in tests) > 2:
            name, functor = self.term(local), self.code.temporary("functor")
            self.code.line(f"{functor} = {name}[0] if type({name}) is tuple else None")
            self._functors[local] = functor

    def compound_case(self, branch: steps.Body) -> str | None:
        """Return the header under which a constant skips at once the branches for compounds."""
        first = branch[0]
        is_compound = isinstance(first, steps.Unpack) and first.name is not None
        functor = self._functors.get(first.terms[0]) if is_compound else None
        return functor and f"if {functor} is not None"

    def dereference(self, local: Term) -> None:
        if self._may_be_variable(local):
            self.code.line("if type({0}) is Var: {0} = value({0})".format(self.term(local)))
            self._dereferenced.add(local)

    def before_match(self, step: steps.Unpack) -> Test:
        """Return what to test before a `match` statement takes a compound apart."""
        local = step.terms[0]
        if local in self._functors:
            return Test(f"{self._functors[local]} == {step.name!r}")
        if len(step.results) == 1:  # whose pattern a list cell could fit too
            return Test(self._is_type(local, "tuple"))
        self.dereference(local)
        return Test("")

    def _may_be_variable(self, term: Term) -> bool:
        is_local = type(term) is Var and term not in self._dereferenced
        return is_local and self.variant.kind(term) is Kind.ANY and not self._is_integer(term)

    def _is_type(self, local: Term, kind: str) -> str:
        name = self.term(local)
        if not self._may_be_variable(local):
            return f"type({name}) is {kind}"
        bound = f"type({name}) is Var and type({name} := value({name})) is {kind}"
        return f"(type({name}) is {kind} or {bound})"

    def _unpack(self, step: steps.Unpack, parts: tuple[str, ...]) -> Test:
        name = self.term(local := step.terms[0])
        if step.name is None and self.variant.may_be_slice(local):
            either = f"(type({name}) is Slice or {self._is_type(local, 'list')})"
            return Test(either, parts, f"(opened({name}) if type({name}) is Slice else {name})")
        if step.name is None:
            return Test(self._is_type(local, "list"), parts, name)
        functor = f"{name}[0] == {step.name!r} and len({name}) == {len(parts) + 1}"
        return Test(f"{self._is_type(local, 'tuple')} and {functor}", ("_", *parts), name)

    def _is_atomic(self, term: Term) -> bool:
        return self.variant.kind(term) <= Kind.ATOMIC or self._is_integer(term)

    def _is_integer(self, term: Term) -> bool:
        return type(term) is Var and self.term(term) in self.code.shapes

    def _same(self, left: Term, right: Term) -> str:
        # An input goes first: it is the likelier to come again, which `equal` gains by.
        is_input = type(left) is Var and right in self.variant.plan.inputs
        if self._is_atomic(left) or (is_input and not self._is_atomic(right)):
            left, right = right, left
        one, other = self.term(left), self.term(right)
        if self._is_atomic(right):
            if not self._may_be_variable(left):
                return f"({one} == {other})"
            return f"({one} == {other} or type({one}) is Var and value({one}) == {other})"
        kinds = [self.variant.kind(left), self.variant.kind(right)]
        function = "same" if Kind.ANY in kinds else "equal"
        is_small = Kind.FLAT in kinds or is_small_constant(left) or is_small_constant(right)
        if is_small and Kind.ANY not in kinds:
            return f"({one} == {other})"
        if type(left) is not Var or type(right) is not Var:
            return f"{function}({one}, {other})"
        # Python's `==` is safe if one side is atomic, and right if the other is no variable.
        is_safe = f"type({one}) in ATOMIC"
        if kinds[1] is Kind.ANY:
            is_safe += f" and type({other}) is not Var"
        elif function == "equal":
            is_safe += f" or {one} is small"
        return f"({one} == {other} if {is_safe} else {function}({one}, {other}))"

    def _ground(self, step: steps.Ground) -> Test:
        tests = [
            f"(type({name}) in ATOMIC or is_ground({name}) or bail())"
            for term in step.terms
            if self.variant.kind(term) is Kind.ANY and (name := self.term(term))
        ]
        return Test(" and ".join(tests))

    def _arithmetic(self, step: steps.Apply) -> Test:
        """Integers need only a guard, and floats are unboxed. The rest goes to the builtin."""
        is_speculative, shapes = not self.variant.takes_floats, self.code.shapes
        operands = variables(("operands", *step.terms))
        settled = [local for local in operands if not self._may_be_variable(local)]
        if is_speculative:
            checked = checked_by_python(step, self._is_integer).intersection(settled)
            shapes = shapes | dict.fromkeys(map(self.term, checked), Shape.INTEGER)
        integers = IntegerCode(self.code.locals, shapes, fixed=list(map(self.term, settled)))
        if isinstance(step, steps.Compare):
            quick = integers.comparison(step.builtin.key[0], *step.terms)
        else:
            quick = integers.expression(step.terms[0])
        if quick and is_speculative:
            self.code.shapes.update(dict.fromkeys(map(self.term, operands), Shape.INTEGER))
            slow = "not_integers()"
        else:
            ending = "[0]" if step.results else " is not None"
            slow = self._real(step) or self.apply(step) + ending
            slow = f"integer({slow})" if is_speculative and step.results else slow
        whole = f"{quick} if {integers.condition} else {slow}" if integers.condition else quick
        whole = f"({whole if quick else slow})"
        return Test("", self.results(step), whole) if step.results else Test(whole)

    def _real(self, step: steps.Apply) -> str | None:
        """Return Python for arithmetic on any numbers, if it calls only pure functions."""
        stack: list[str] = []
        parts = list(subterms(("sides", *step.terms)))[1:]
        if len(parts) > MAX_EXPRESSION or (step.results and len(parts) == 1):
            return None
        for part in reversed(parts):
            if type(part) is tuple and (form := REAL_OPERATIONS.get((part[0], len(part) - 1))):
                stack.append(form.format(*[stack.pop() for _ in part[1:]]))
            elif type(part) is tuple and (function := _pure_function(part)):
                check = "integer" if function.integers_only else "finite"
                operands = ", ".join(f"{check}({stack.pop()})" for _ in part[1:])
                stack.append(f"{self.code.constant(function.compute)}({operands})")
            elif type(part) is str and part in ("pi", "e"):
                stack.append(repr(FUNCTIONS[part, 0].compute()))
            elif type(part) is Var:
                stack.append(f"unboxed({self.term(part)})")
            elif type(part) is int or type(part) is Float:
                stack.append(self.code.literal(part.value if type(part) is Float else part))
            else:
                return None
        if step.results:
            return f"boxed({stack[0]})"
        return f"finite({stack[1]}) {COMPARISONS[step.builtin.key[0]]} finite({stack[0]})"

    def _builtin(self, step: steps.Apply) -> Test:
        name, arity = step.builtin.key
        solution = f"sole({self.apply(step)})" if step.builtin.many else self.apply(step)
        if quick := shortcut(step.builtin):
            given = ", ".join("None" if term is None else self.term(term) for term in step.terms)
            solution = f"{self.code.constant(quick)}({given}) or {solution}"
        if not step.results:
            test = f"{solution} is not None"
            if arity == 1 and name in TYPE_TESTS and type(local := step.terms[0]) is Var:
                inline = TYPE_TESTS[name].format(held := self.term(local))
                if self.variant.kind(local) is not Kind.ANY:
                    return Test(inline)
                return Test(f"({inline} if type({held}) is not Var else {test})")
            if arity == 2 and name in ORDERINGS and set(map(type, step.terms)) == {Var}:
                return Test(ordering(name, map(self.term, step.terms), test))
            return Test(test)
        if len(step.results) == 1:
            return Test(f"(answer := {solution})", self.results(step), "answer[0]")
        return Test(f"(answer := {solution})", self.results(step), "answer")

    def packed(self, terms: list[str]) -> str:
        """Return what a function gives for these outputs: never None, which is failure."""
        return "True" if not terms else terms[0] if len(terms) == 1 else packed(*terms)
