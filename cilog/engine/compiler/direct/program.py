"""The direct code of one database: its plans, its functions, and the gates that lead to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from traceback import walk_tb
from typing import Any, TypeAlias

from cilog.engine import slices
from cilog.engine.compiler.code import Code, Globals, identifier, packed, stub
from cilog.engine.compiler.direct import runtime
from cilog.engine.compiler.direct.appending import concatenation
from cilog.engine.compiler.direct.closures import UNKNOWN_GOAL, Closures, called_positions
from cilog.engine.compiler.direct.determinism import analyse
from cilog.engine.compiler.direct.emit import Function
from cilog.engine.compiler.direct.facts import answers_of
from cilog.engine.compiler.direct.integers import makes_floats
from cilog.engine.compiler.direct.kinds import Kind, Kinds, Variant
from cilog.engine.compiler.direct.modes import Planner
from cilog.engine.compiler.direct.patterns import MAX_PATTERNS, moded, new_plan
from cilog.engine.compiler.direct.plan import (
    Compare,
    Descend,
    Evaluate,
    Ground,
    Plan,
    Refusal,
    has_soft_cut,
    steps_in,
)
from cilog.engine.compiler.direct.runtime import Caution
from cilog.engine.compiler.emit import Version
from cilog.engine.database import Database
from cilog.engine.predicate import Predicate, index_key
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, deref, is_callable, key_of, new_var
from cilog.terms.walk import variables, variant_key

Mode: TypeAlias = tuple[Predicate, Hashable, Closures]  # with the key of a call pattern

_RUNTIME = {
    **{name: getattr(runtime, name) for name in runtime.__all__},
    **{name: getattr(slices, name) for name in ("Slice", "cells", "joined", "opened")},
    **{"index_key": index_key, "new_var": new_var, "reversed": reversed},
    "no_context": runtime.NoContext(),
}


class Program:
    """Plans are made for all that a predicate can reach, and each is compiled at its first call."""

    def __init__(
        self, database: Database, registers: dict[str, Any], watch: Callable[[Predicate], object]
    ) -> None:
        self.language = database.language  # in which the library calls the user's goals
        self._database = database
        self._watch = watch  # asks that `survives` be called when a predicate is reset
        self._globals = Globals({"__builtins__": registers, **_RUNTIME})
        self._plans: dict[Mode, Plan] = {}
        self._unfolded: set[Predicate] = set()  # their clauses are in other predicates' plans
        self._kinds: dict[Caution, Kinds] = {}
        self._names: dict[tuple[Variant, bool], str] = {}
        self._owners: dict[str, tuple[Variant, bool]] = {}
        self._gates: dict[tuple[Version, Plan, Caution], Any] = {}

    def survives(self, changed: Predicate) -> bool:
        """Forget the refusals, and say whether no plan rests on a predicate that has changed."""
        self._plans = {mode: plan for mode, plan in self._plans.items() if not plan.refusal}
        if changed not in self._unfolded.union(predicate for predicate, _, _ in self._plans):
            return True
        for plan in self._plans.values():
            plan.is_stale = True
        return False

    def _note_unfolded(self, facts: Predicate) -> None:
        self._watch(facts)
        self._unfolded.add(facts)

    def plan(self, predicate: Any, outputs: frozenset[int], closures: Closures = ()) -> Plan:
        """Return the analysed plan for a mode."""
        return self.plan_for(predicate, moded(predicate, outputs), closures)

    def plan_for(self, predicate: Predicate, pattern: Term, closures: Closures = ()) -> Plan:
        """Return the analysed plan for a call pattern."""
        if known := self._plans.get((predicate, variant_key(pattern), closures)):
            return known
        made: dict[Mode, Plan] = {}  # kept aside in case of Ctrl-C
        unreached: set[Plan] = set()  # so far, only a clause that was refused calls them

        patterns: Counter[Predicate] = Counter()

        def plan_of(callee: Predicate, pattern: Term, closures: Closures) -> Plan:
            mode = (callee, variant_key(pattern), closures)
            if mode not in self._plans and mode not in made:
                patterns[callee] += bool(variables(pattern))
                if patterns[callee] > MAX_PATTERNS:
                    raise Refusal(f"it calls {callee.key[0]}/{callee.key[1]} in too many ways")
                self._watch(callee)
                made[mode] = new_plan(callee, pattern, closures)
                unreached.add(made[mode])
            return self._plans.get(mode) or made[mode]

        reached = [plan_of(predicate, pattern, closures)]
        unreached.clear()
        for plan in reached:
            try:
                if plan.predicate:
                    plan.body = Planner(plan, self._database, plan_of, self._note_unfolded).body()
                    plan.answers = answers_of(plan)
            except Refusal as refusal:
                plan.refusal = str(refusal)
            for callee in dict.fromkeys(call.plan for call in plan.calls):
                if callee in unreached or not callee.predicate:
                    unreached.discard(callee)
                    reached.append(callee)
        analyse(reached[::-1])
        self._plans.update((mode, plan) for mode, plan in made.items() if plan not in unreached)
        return reached[0]

    def function(self, plan: Plan, kind: Kind, is_generator: bool, caution: Caution) -> Any:
        """Return a plan's function itself, for inputs of one kind, and its outputs' kinds."""
        kinds = (kind,) * len(plan.inputs)
        variant = self._analysis(plan, caution).variant(plan, kinds)
        name = self._outermost(variant, is_generator)
        namespace = self._globals.namespace
        if build := getattr(namespace[name], "build", None):
            build()
        return namespace[name], variant.outputs

    def _analysis(self, plan: Plan, caution: Caution) -> Kinds:
        if makes_floats(plan):
            caution = caution._replace(takes_floats=True)
        return self._kinds.setdefault(caution, Kinds(caution))

    def _outermost(self, variant: Variant, is_generator: bool) -> str:
        """Return the name of a function for general code to call, whose outputs are terms."""
        name, namespace = self._name(variant, is_generator), self._globals.namespace
        if all(kind <= Kind.ANY for kind in variant.outputs):
            return name
        outer = slices.with_cells(namespace[name], len(variant.outputs), is_generator)
        return self._globals.constant(outer)

    def _name(self, variant: Variant, is_generator: bool) -> str:
        if (variant, is_generator) not in self._names:
            word = identifier(variant.plan.name)
            name = f"{word}_{'each' if is_generator else 'direct'}{len(self._owners)}"
            self._owners[name] = variant, is_generator
            stub(self._globals.namespace, name, lambda: self._globals.define(self._source(name)))
            self._names[variant, is_generator] = name
        return self._names[variant, is_generator]

    def _source(self, name: str) -> str:
        return Function(*self._owners[name], Code(self._globals.constant), self._name).source()

    def culprits(self, error: BaseException) -> Iterator[Plan]:
        """Yield the plans that were running when direct code bailed out."""
        for frame, _ in walk_tb(error.__traceback__):
            if owner := self._owners.get(
                frame.f_code.co_name.removesuffix("_steps").removesuffix("_back")
            ):
                yield owner[0].plan

    def gate(self, version: Version, plan: Plan, caution: Caution) -> Any:
        """Return a function that is called as a version's general code is, and runs its plan."""
        if (version, plan, caution) not in self._gates:
            name = f"{version.name}_gate"
            source = self._gate_source(name, version, plan, self._analysis(plan, caution))
            self._gates[version, plan, caution] = self._globals.define(source, name)
        return self._gates[version, plan, caution]

    def dispatcher(self, version: Version, choose: Callable[[Closures], Any]) -> Any:
        """Return an entry that picks another by the closures that it is given, if it takes any."""
        assert isinstance(version.callee, Predicate)
        if self.plan(version.callee, version.outputs).refusal != UNKNOWN_GOAL:
            return None
        positions = [p for p in called_positions(version.callee) if p in version.inputs]
        chosen = cache(choose)

        def dispatch(*arguments: Any) -> Any:
            goals = [(position, deref(arguments[position])) for position in positions]
            closures = tuple((p, key_of(goal)) for p, goal in goals if is_callable(goal))
            return chosen(closures)(*arguments)

        return dispatch if positions else None

    def _gate_source(self, name: str, version: Version, plan: Plan, kinds: Kinds) -> str:
        code = Code(self._globals.constant)
        listed = ", ".join(version.parameters)
        call = packed(code.constant(version), code.constant(plan), listed)
        inputs = [f"a{position}" for position in version.inputs]
        start = f"({self._chosen(plan, inputs, kinds)})({', '.join([*inputs, 'd'])})"
        with code.block(f"def {name}({listed})"):
            if free := [f"type({one}) is Var and type(deref({one})) is Var" for one in inputs]:
                code.line(f"if {' or '.join(free)}: return with_outputs({call})")
            if not plan.is_semidet:
                code.line(f"return first_answer({start}, {call})")
                return "\n".join(code.lines)
            code.extend([f"try: answer = {start}", "except BAILS as error:"])
            code.extend([f"    return redo(error, {call})", "if answer is None: return None"])
            if version.outputs:
                code.line(f"{', '.join(f'a{p}[1]' for p in sorted(version.outputs))} = answer")
            code.line("return k")
        return "\n".join(code.lines)

    def _chosen(self, plan: Plan, inputs: list[str], kinds: Kinds) -> str:
        """Return an expression for the best variant that the inputs are quickly seen to fit."""
        general = (Kind.ANY,) * len(inputs)
        best = _best_kinds(plan)
        names = [
            self._outermost(kinds.variant(plan, k), not plan.is_semidet) for k in (best, general)
        ]
        pairs = list(zip(inputs, best, strict=True))
        tests = [f"type({name}) is int" for name, kind in pairs if kind is Kind.INTEGER]
        if ground := [name for name, kind in pairs if kind is Kind.GROUND]:
            tests.append(f"is_found_ground({', '.join(ground)})")
        return f"{names[0]} if {' and '.join(tests)} else {names[1]}" if tests else names[1]

    def described(self, predicate: Predicate, outputs: frozenset[int]) -> str:
        """Return what each analysis finds in a mode, and then the code."""
        plan = self.plan(predicate, outputs)
        if plan.refusal:
            return f"# There is no direct code for this mode, as {plan.refusal}."
        variant = self._analysis(plan, Caution()).variant(plan, _best_kinds(plan))
        given, returned = iter(variant.inputs), iter(variant.outputs)
        kinds = [
            f"-{next(returned).name}" if local in plan.wanted else f"+{next(given).name}"
            for local in plan.arguments
        ]
        lines = [
            "# Direct code, which general code calls once a query has run for a while.",
            f"# Modes and kinds: {', '.join(kinds).lower() or 'no arguments'}",
            f"# Answers: {'at most one' if plan.is_semidet else 'perhaps several'}",
            *(f"# {finding}" for finding in _findings(variant)),
            self._source(self._name(variant, not plan.is_semidet)),
        ]
        return "\n".join(lines)


def _findings(variant: Variant) -> Iterator[str]:
    """Yield what the analyses have found that only some plans have."""
    plan = variant.plan
    if variant.is_optimistic:
        yield "It finds the first answer only, and is redone if another is wanted."
    if any(isinstance(step, Compare | Evaluate) for step in steps_in(plan.body)):
        hoped = "integers, and it is redone at any other operand"
        yield f"Arithmetic: on {'any numbers' if variant.takes_floats else hoped}"
    if unfolded := sorted({step.key for step in steps_in(plan.body) if isinstance(step, Descend)}):
        yield f"Facts that are unfolded: {', '.join(format_term(('/', *key)) for key in unfolded)}"
    if has_soft_cut(plan.body):
        yield "A goal with several answers excludes the later clauses, by a soft cut."
    if plan.answers:
        yield "It is only facts, so its callers look its answers up in a dict."
    if concatenation(plan):
        yield "It appends two lists, so its callers extend an array instead."


def _best_kinds(plan: Plan) -> tuple[Kind, ...]:
    """Return what is worth checking of the inputs: integers for arithmetic, and groundness."""
    arithmetic = [step for step in steps_in(plan.body) if isinstance(step, Compare | Evaluate)]
    numbers = variables(("read", *(term for step in arithmetic for term in step.terms)))
    other = Kind.GROUND if any(map(_gains_if_ground, (plan, *plan.reachable))) else Kind.ANY
    return tuple(Kind.INTEGER if local in numbers else other for local in plan.inputs)


def _gains_if_ground(plan: Plan) -> bool:
    """Say whether a plan would look for variables again and again: in a loop, or for a `~`."""
    return plan.is_recursive or any(isinstance(step, Ground) for step in steps_in(plan.body))
