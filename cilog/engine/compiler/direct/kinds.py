"""Groundness and integer analysis, by abstract interpretation for each call pattern.

What is known of a value decides which checks it needs: an integer needs no guard before
arithmetic, and a ground term needs no dereferencing, and no test before a `~`.
"""

from __future__ import annotations

from enum import IntEnum

from cilog.engine.compiler.direct.plan import (
    Apply,
    Call,
    Collect,
    Evaluate,
    Let,
    Lookup,
    Plan,
    Step,
    Succeed,
    steps_in,
)
from cilog.engine.compiler.inline import OPERATIONS
from cilog.terms.model import Term, Var
from cilog.terms.walk import subterms, variables

MAX_VARIANTS = 6  # of one plan; any other call assumes nothing
ALWAYS_INTEGER = ("//", "mod", "div", "rem", "/\\", "\\/", "xor", "<<", ">>")
INTEGER_RESULTS = {("between", 3): 0, ("length", 2): 1, ("nth0", 3): 0, ("nth1", 3): 0}


class Kind(IntEnum):
    """Each includes those before it."""

    INTEGER = 0
    ATOMIC = 1
    GROUND = 2  # with no Var in it, not even a bound one
    ANY = 3


class Variant:
    """A plan, for inputs of some kinds."""

    def __init__(self, plan: Plan, inputs: tuple[Kind, ...]) -> None:
        self.plan = plan
        self.inputs = inputs
        self.outputs = (Kind.INTEGER,) * plan.outputs  # these rise to a least fixpoint
        self.locals = dict(zip(plan.inputs, inputs, strict=True))
        self.callees: dict[Step, Variant] = {}
        self.callers: dict[Variant, None] = {}

    def kind(self, term: Term) -> Kind:
        if type(term) is Var:
            return self.locals[term]
        if type(term) is not tuple and type(term) is not list:
            return Kind.INTEGER if type(term) is int else Kind.ATOMIC
        return max([Kind.GROUND, *(self.locals[local] for local in variables(term))])


class Kinds:
    """The variants that have been analysed."""

    def __init__(self) -> None:
        self._variants: dict[Plan, dict[tuple[Kind, ...], Variant]] = {}
        self._pending: dict[Variant, None] = {}

    def variant(self, plan: Plan, inputs: tuple[Kind, ...]) -> Variant:
        """Return a variant, with it and all that it calls analysed."""
        wanted = self._requested(plan, inputs)
        while self._pending:
            # It stays in the queue until it is done, in case Ctrl-C comes first.
            variant = next(reversed(self._pending))
            before, waiting = variant.outputs, len(self._pending)
            self._interpret(variant)
            if variant.outputs != before:
                self._pending.update(variant.callers)
            elif len(self._pending) == waiting:
                del self._pending[variant]
        return wanted

    def _requested(self, plan: Plan, inputs: tuple[Kind, ...]) -> Variant:
        known = self._variants.setdefault(plan, {})
        if inputs not in known and len(known) >= MAX_VARIANTS:
            inputs = (Kind.ANY,) * len(inputs)
        if inputs not in known:
            self._pending[variant := Variant(plan, inputs)] = None
            known[inputs] = variant
        return known[inputs]

    def _interpret(self, variant: Variant) -> None:
        outputs = variant.outputs
        for step in steps_in(variant.plan.body):
            if isinstance(step, Succeed):
                outputs = tuple(map(max, outputs, map(variant.kind, step.terms)))
            elif step.results or isinstance(step, Call):
                variant.locals.update(zip(step.results, self._results(variant, step), strict=True))
        variant.outputs = outputs

    def _results(self, variant: Variant, step: Step) -> list[Kind]:
        if isinstance(step, Call):
            inputs = tuple(map(variant.kind, step.terms))
            if step.plan is variant.plan:  # widening lets a recursion stay in one function
                inputs = tuple(map(max, inputs, variant.inputs))
            callee = variant.callees[step] = self._requested(step.plan, inputs)
            callee.callers[variant] = None
            if isinstance(step, Collect):
                return [max(Kind.GROUND, *callee.outputs)]
            return list(callee.outputs)
        if isinstance(step, Evaluate):
            return [Kind.INTEGER if _is_integer(step.terms[0], variant) else Kind.ATOMIC]
        if isinstance(step, Apply):  # a builtin may make variables
            integer = INTEGER_RESULTS.get(step.builtin.key)
            return [Kind.INTEGER if n == integer else Kind.ANY for n in range(len(step.results))]
        if isinstance(step, Let):
            return [variant.kind(step.terms[0])]
        whole = Kind.GROUND if isinstance(step, Lookup) else variant.kind(step.terms[0])
        return [max(Kind.GROUND, whole)] * len(step.results)


def _is_integer(expression: Term, variant: Variant) -> bool:
    """Say whether an expression's value is an integer, if it has one."""
    stack: list[bool] = []
    for part in reversed(list(subterms(expression))):
        if type(part) is list:
            return False
        if type(part) is tuple:
            operands = [stack.pop() for _ in part[1:]]
            is_closed = (part[0], len(operands)) in OPERATIONS and all(operands)
            stack.append(is_closed or part[0] in ALWAYS_INTEGER)
        else:
            stack.append(variant.kind(part) is Kind.INTEGER)
    return stack[0]
