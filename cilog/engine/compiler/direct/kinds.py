"""Groundness and integer analysis, by abstract interpretation for each call pattern.

What is known of a value decides which checks it needs: an integer needs no guard before
arithmetic, and a ground term needs no dereferencing, and no test before a `~`.
"""

from __future__ import annotations

from enum import IntEnum
from functools import reduce
from operator import or_

from cilog.engine.compiler.direct.appending import concatenation
from cilog.engine.compiler.direct.builtins import INTEGER_RESULTS, keeps_ground
from cilog.engine.compiler.direct.integers import is_integer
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
from cilog.engine.compiler.direct.runtime import Caution
from cilog.terms.model import Term, Var
from cilog.terms.walk import variables

MAX_VARIANTS = 6  # of one plan; later ones assume only groundness, and then nothing


class Kind(IntEnum):
    """Sets of values, as bits: `|` gives the least kind that includes two others."""

    INTEGER = 0
    ATOMIC = 1
    FLAT = 3  # atomic, or a compound of atomic arguments
    GROUND = 7  # with no Var in it, not even a bound one
    ANY = 15
    GROUND_OR_SLICE = GROUND | 16
    ANY_OR_SLICE = ANY | 16


def join(*kinds: Kind) -> Kind:
    return Kind(reduce(or_, kinds))


class Variant:
    """A plan, for inputs of some kinds."""

    def __init__(self, plan: Plan, inputs: tuple[Kind, ...], caution: Caution) -> None:
        self.plan = plan
        self.inputs = inputs
        # Whether it finds only its first answer, in the hope that no other will be wanted.
        self.is_optimistic = not (plan.is_linear or caution.is_exhaustive)
        self.takes_floats = caution.takes_floats
        self.outputs = (Kind.INTEGER,) * plan.outputs  # these rise to a least fixpoint
        self.locals = dict(zip(plan.inputs, inputs, strict=True))
        self.callees: dict[Step, Variant] = {}
        self.callers: dict[Variant, None] = {}

    def kind(self, term: Term) -> Kind:
        """Return the kind of a term, once any slice in it has become cells."""
        if type(term) is Var:
            return Kind(self.locals[term] & Kind.ANY)
        inside = max(map(self.kind, variables(term)), default=Kind.INTEGER)
        return _outer_kind(term) if inside <= Kind.ATOMIC else max(Kind.GROUND, inside)

    def passed(self, term: Term) -> Kind:
        """Return the kind of an argument or an output, which is handed on as it is."""
        return self.locals[term] if type(term) is Var else self.kind(term)

    def may_be_slice(self, term: Term) -> bool:
        return self.passed(term) > Kind.ANY

    def joins(self, step: Step) -> tuple[int, int] | None:
        """Return where a call has the two lists that it appends, if its result may be a slice."""
        if type(step) is Call and step.plan is not self.plan:
            return concatenation(step.plan)
        return None


class Kinds:
    """The variants that have been analysed."""

    def __init__(self, caution: Caution) -> None:
        self._caution = caution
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
            inputs = tuple(join(kind, Kind.GROUND) for kind in inputs)
        if inputs not in known and len(known) >= 2 * MAX_VARIANTS:
            inputs = tuple(join(kind, Kind.ANY) for kind in inputs)
        if inputs not in known:
            self._pending[variant := Variant(plan, inputs, self._caution)] = None
            known[inputs] = variant
        return known[inputs]

    def _interpret(self, variant: Variant) -> None:
        outputs = variant.outputs
        for step in steps_in(variant.plan.body):
            if isinstance(step, Succeed):
                outputs = tuple(map(join, outputs, map(variant.passed, step.terms)))
            elif step.results or isinstance(step, Call):
                variant.locals.update(zip(step.results, self._results(variant, step), strict=True))
        if answers := variant.plan.answers:
            outputs = tuple(join(*set(map(_outer_kind, column))) for column in answers.columns)
        variant.outputs = outputs

    def _results(self, variant: Variant, step: Step) -> list[Kind]:
        if isinstance(step, Call):
            return self._returned(variant, step)
        if isinstance(step, Evaluate):
            is_sure = is_integer(step.terms[0], lambda local: variant.kind(local) is Kind.INTEGER)
            return [Kind.INTEGER if is_sure or not variant.takes_floats else Kind.ATOMIC]
        if isinstance(step, Apply):
            given = (variant.kind(term) for term in step.terms if term is not None)
            other = join(Kind.GROUND, *given) if keeps_ground(step) else Kind.ANY
            integer = INTEGER_RESULTS.get(step.builtin.key)
            return [Kind.INTEGER if n == integer else other for n in range(len(step.results))]
        if isinstance(step, Let):
            return [Kind.ANY if step.terms[0] is None else variant.kind(step.terms[0])]
        if isinstance(step, Lookup):
            return [Kind.GROUND] * len(step.results)
        whole = variant.kind(local := step.terms[0])
        part = Kind.ATOMIC if whole <= Kind.FLAT else whole
        if variant.may_be_slice(local):
            return [*[part] * (len(step.results) - 1), variant.passed(local)]
        return [part] * len(step.results)

    def _returned(self, variant: Variant, call: Call) -> list[Kind]:
        joins = variant.joins(call)
        inputs = tuple(map(variant.kind if joins else variant.passed, call.terms))
        if call.plan is variant.plan:  # widening lets a recursion stay in one function
            inputs = tuple(map(join, inputs, variant.inputs))
        callee = variant.callees[call] = self._requested(call.plan, inputs)
        callee.callers[variant] = None
        if isinstance(call, Collect):
            return [Kind(join(Kind.GROUND, *callee.outputs) & Kind.ANY)]
        return [join(Kind.GROUND_OR_SLICE, *inputs)] if joins else list(callee.outputs)


def _outer_kind(term: Term) -> Kind:
    """Return the kind of a term whose locals, if it has any, are atomic."""
    if type(term) is tuple or type(term) is list:
        is_flat = type(term) is tuple and not any(type(part) in (tuple, list) for part in term)
        return Kind.FLAT if is_flat else Kind.GROUND
    return Kind.INTEGER if type(term) is int else Kind.ATOMIC
