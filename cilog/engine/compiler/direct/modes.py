"""Mode analysis: follows each clause from left to right, and notes which variables have values.

A predicate is well moded if every builtin has values for its inputs when it is reached, and if
no output is partly unknown at the end. Its plan then falls out of the analysis.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from cilog.engine import goals
from cilog.engine.builtin import Builtin
from cilog.engine.compiler.direct import plan as steps
from cilog.engine.compiler.direct.builtins import SEMIDET_GIVEN
from cilog.engine.compiler.direct.choices import selection
from cilog.engine.compiler.direct.closures import Closures, closures_in, unfolded
from cilog.engine.compiler.direct.matching import Locals, Stretch
from cilog.engine.compiler.direct.patterns import call_pattern, is_plain_output
from cilog.engine.compiler.direct.plan import FAIL, Body, Plan, Refusal
from cilog.engine.compiler.direct.unfolding import is_worth_unfolding, unifications
from cilog.engine.compiler.inline import COMPARISONS
from cilog.engine.compiler.shortcuts import is_blank
from cilog.engine.database import DYNAMIC, Database
from cilog.engine.delay import is_local
from cilog.engine.goals import Goal, body_of, has_cut
from cilog.engine.predicate import Predicate
from cilog.terms.model import Term, Var, arguments_of, has_functor, key_of
from cilog.terms.walk import occurrences, variables

MAX_GOALS = 400  # in one clause, counting those that its branches repeat
MAX_BRANCHING = 40  # one inside another
MAX_UNBOUND = 3  # outputs of a clause

PlanOf: TypeAlias = Callable[[Predicate, Term, Closures], Plan]  # is given a call pattern


class Rest(NamedTuple):
    """What follows a goal in its clause."""

    goals: tuple[Goal, ...]
    outputs: Sequence[Term]
    ends_clause: bool = False  # and not just a goal that has a function of its own

    def after(self, *first: Goal) -> Rest:
        return self._replace(goals=(*first, *self.goals))

    @property
    def term(self) -> Term:
        """One term that holds all its variables."""
        return ("rest", *self.outputs, *(goal.term for goal in self.goals))


class Planner:
    """Makes the body of one predicate's plan."""

    def __init__(
        self,
        plan: Plan,
        database: Database,
        plan_of: PlanOf,
        on_unfolding: Callable[[Predicate], None],
    ) -> None:
        assert plan.predicate
        self._plan = plan
        self._predicate = plan.predicate
        self._database = database
        self._plan_of = plan_of
        self._on_unfolding = on_unfolding
        self._local = Locals()
        self._local.all.update(plan.inputs)
        self._goals_left = MAX_GOALS
        self._branching = 0

    def body(self) -> Body:
        """Return the body, or raise Refusal."""
        predicate = self._predicate
        if predicate.has_handlers:
            kind = next(one.kind for one in predicate.declarations if one.kind != DYNAMIC)
            raise Refusal(f"it is declared {kind}")
        if predicate.is_table:
            return self._table(predicate)
        opening, bodies = Stretch(self._local), []
        for local, (name, arity) in self._plan.closures.items():
            parts = opening.unpack(local, (name, *[None] * arity)) if arity else ()
            self._local.closures[local] = (name, *parts) if parts else name
        for clause in predicate.clauses:
            self._goals_left = MAX_GOALS
            body = body_of(clause, predicate, self._database)
            bodies.append(self._clause(Stretch(self._local), arguments_of(clause.head), body))
        return (*opening.steps, *selection(bodies))

    def _table(self, table: Predicate) -> Body:
        if not all(clause.is_row for clause in table.clauses):
            raise Refusal("it has rules, and is dynamic or large")
        inputs = {p: one for p, one in enumerate(self._plan.arguments) if one in self._plan.inputs}
        row = [self._local.new() for _ in self._plan.arguments]
        return (steps.Lookup(table, inputs, row), *self._clause(Stretch(self._local), row, ()))

    def _clause(self, stretch: Stretch, head: Sequence[Term], body: tuple[Goal, ...]) -> Body:
        # An output just names its part of the head, so that nothing is built before the body.
        pairs = list(zip(self._plan.arguments, head, strict=True))
        named = {one: term for one, term in pairs if is_plain_output(one, self._plan)}
        matched = [(one, term) for one, term in pairs if not is_plain_output(one, self._plan)]
        stretch.unify([one for one, _ in matched], [term for _, term in matched])
        outputs = [named.get(one, one) for one in self._plan.wanted]
        return self._rest(stretch, Rest(body, outputs, ends_clause=True))

    def _rest(self, stretch: Stretch, rest: Rest) -> Body:
        """Return the steps so far, and those of the rest of the clause."""
        while rest.goals and not stretch.has_failed:
            goal, rest = rest.goals[0], rest._replace(goals=rest.goals[1:])
            self._goals_left -= 1
            if self._goals_left < 0 or self._branching > MAX_BRANCHING:
                raise Refusal("it has a very long clause")
            if isinstance(goal, goals.And):
                rest = rest.after(*goal.parts)
            elif known := unfolded(stretch, goal, self._predicate):
                rest = rest.after(*known)
            elif is_worth_unfolding(stretch, goal, rest.term):
                rest = rest.after(self._unfolded_facts(stretch, goal))
            elif type(goal) not in (goals.Or, goals.IfThenElse):
                self._goal(stretch, goal, rest)
            elif not self._is_taken_out(stretch, goal, rest):
                return (*stretch.steps, self._branches(stretch, goal, rest))
        if stretch.has_failed:
            return tuple(stretch.steps)
        if rest.ends_clause:
            self._leave_unbound(stretch, rest.outputs)
        return (*stretch.steps, steps.Succeed(stretch.passed(rest.outputs)))

    def _leave_unbound(self, stretch: Stretch, outputs: Sequence[Term]) -> None:
        """Make variables for the outputs that are still free, in the hope that none is read.

        A hole inside an output is there to be filled, and so are many free outputs.
        """
        wholes = [output for output in map(stretch.resolved, outputs) if type(output) is Var]
        for output in stretch.free(("outputs", *wholes))[:MAX_UNBOUND]:
            stretch.steps.append(step := steps.Let([None], [self._local.new()]))
            stretch.unify([output], step.results)

    def _unfolded_facts(self, stretch: Stretch, call: Any) -> Goal:
        self._on_unfolding(facts := call.meaning)
        self._goals_left -= len(facts.clauses)
        step = self._local.shared(steps.Descend(facts.key), facts)
        if not facts.in_library and step not in stretch.steps:
            stretch.steps.append(step)
        return unifications(stretch, call, facts)

    def _nested(self, stretch: Stretch, rest: Rest) -> Body:
        self._branching += 1
        try:
            return self._rest(stretch, rest)
        finally:
            self._branching -= 1

    def _branches(self, stretch: Stretch, goal: Goal, rest: Rest) -> steps.Step:
        """Give each branch its own copy of the rest, so that a last call in it stays last."""
        if isinstance(goal, goals.Or):
            return steps.Choice([self._nested(stretch.fork(), rest.after(g)) for g in goal.parts])
        then, otherwise = rest.after(*goal.parts[1:2]), goal.parts[2:]
        condition, proved = self._condition(stretch, goal.parts[0], then)
        return steps.If(
            condition,
            self._nested(proved.fork(), then),
            self._nested(stretch.fork(), rest.after(*otherwise)) if otherwise else FAIL,
        )

    def _is_taken_out(self, stretch: Stretch, goal: Goal, rest: Rest) -> bool:
        """Call branches as a function if more follow, as copies of the rest would multiply."""
        if has_cut([goal]) or not any(
            isinstance(g, goals.Or | goals.IfThenElse) for g in rest.goals
        ):
            return False
        try:
            self._call_apart(stretch, goal, rest)
        except Refusal:
            return False
        return True

    def _condition(self, stretch: Stretch, goal: Goal, rest: Rest) -> tuple[Body, Stretch]:
        """Return the steps that find a goal's first proof, and what is known after them."""
        if _is_straight(goal):
            *tests, last = self._nested(proved := stretch.fork(), Rest((goal,), ()))
            if isinstance(last, steps.Succeed) and _is_condition(tests):
                return tuple(tests), proved
        self._call_apart(proved := stretch.fork(), goal, rest)
        return tuple(proved.steps), proved

    def _call_apart(self, stretch: Stretch, goal: Goal, rest: Rest) -> None:
        later = set(stretch.free(rest.term))
        outputs = [variable for variable in stretch.free(goal.term) if variable in later]
        plan = self._apart(stretch, goal, outputs)
        results = [self._local.new(variable) for variable in outputs]
        stretch.steps.append(steps.Call(plan, plan.inputs, results))
        stretch.unify(outputs, results)

    def _apart(self, stretch: Stretch, goal: Goal, outputs: Sequence[Term]) -> Plan:
        """Return a plan for one goal of this clause. Its cuts reach no further than itself."""
        used = variables(stretch.resolved(("goal", goal.term, *outputs)))
        used += variables(("closures", *(self._local.closures.get(local) for local in used)))
        plan = Plan(
            "goal",
            [local for local in dict.fromkeys(used) if local in self._local.all],
            len(outputs),
        )
        plan.body = self._nested(stretch.fork(is_apart=True), Rest((goal,), outputs))
        return plan

    def _goal(self, stretch: Stretch, goal: Goal, rest: Rest) -> None:
        term = goal.term
        match goal:
            case goals.Unify():
                stretch.unify([term[1]], [term[2]])
            case goals.Differ():
                stretch.steps.append(self._local.shared(steps.Different(stretch.read(term[1:]))))
            case goals.Cut():
                stretch.steps.append(steps.Commit())
            case goals.Not() if not goal.handler:
                if goal.waits:
                    awaited = stretch.read(v for v in variables(term) if not is_local(v))
                    stretch.steps.append(steps.Ground(awaited))
                condition, _ = self._condition(stretch, goal.parts[0], Rest((), ()))
                stretch.steps.append(steps.Negation(condition))
            case goals.Findall():
                plan = self._apart(stretch, goal.parts[0], [term[1]])
                stretch.steps.append(step := steps.Collect(plan, plan.inputs, [self._local.new()]))
                stretch.unify([term[3]], step.results)
            case goals.Call(Predicate() as callee):
                self._call(stretch, callee, arguments_of(term))
            case goals.Call(Builtin() as builtin):
                self._builtin(stretch, builtin, arguments_of(term))
            case _:
                name, arity = key_of(term) if type(term) in (tuple, str) else ("call", 1)
                raise Refusal(f"it calls {name}/{arity}")

    def _call(self, stretch: Stretch, callee: Predicate, arguments: Sequence[Term]) -> None:
        if callee.has_handlers:
            raise Refusal(f"it calls {callee.key[0]}/{callee.key[1]}")
        pattern, given, wanted = call_pattern(stretch, callee, arguments, self._plan)
        results = [self._local.new(term) for term in wanted]
        closures = closures_in(stretch, callee, arguments)
        closures = tuple(one for one in closures if not stretch.free(arguments[one[0]]))
        plan = self._plan_of(callee, pattern, closures)
        stretch.steps.append(steps.Call(plan, stretch.passed(given), results))
        stretch.unify(wanted, results)

    def _builtin(self, stretch: Stretch, builtin: Builtin, arguments: Sequence[Term]) -> None:
        name, arity = builtin.key
        is_arithmetic = arity == 2 and (name == "is" or name in COMPARISONS)
        if builtin.is_users or (builtin.uses_context and not is_arithmetic):
            raise Refusal(f"{name}/{arity} may have an effect")
        if builtin.key in (("fail", 0), ("false", 0)):
            stretch.steps += FAIL
        elif builtin.key in (("==", 2), ("\\==", 2)):
            test = steps.Same if name == "==" else steps.Different
            stretch.steps.append(self._local.shared(test(stretch.read(arguments))))
        else:
            wanted = [arguments[position] for position in builtin.outputs]
            results = [self._local.new(term) for term in wanted]
            if is_arithmetic:
                kind = steps.Evaluate if results else steps.Compare
                inputs = stretch.read(arguments[position] for position in builtin.inputs)
                if not results:
                    inputs[0] = self._remainder(stretch, *inputs)
                step: steps.Step = self._local.shared(kind(builtin, inputs, results), builtin)
            else:
                step = self._applied(stretch, builtin, arguments, results)
            stretch.steps.append(step)
            stretch.unify(wanted, step.results)

    def _remainder(self, stretch: Stretch, left: Term, right: Term) -> Term:
        """Evaluate the left of `X mod 2 > 0` apart, to show that it excludes `0 is X mod 2`."""
        if not has_functor(left, "mod", 2) or type(right) is not int:
            return left
        builtin: Any = self._database.meaning(("is", 2), in_library=True)
        step = self._local.shared(steps.Evaluate(builtin, [left], [self._local.new()]), builtin)
        stretch.steps.append(step)
        return step.results[0]

    def _applied(
        self, stretch: Stretch, builtin: Builtin, arguments: Sequence[Term], results: list[Var]
    ) -> steps.Apply:
        """An argument that is both given and returned is None if it is blank."""
        resolved = stretch.resolved(("goal", *arguments))
        uses = Counter(occurrences(resolved))
        new = {variable for variable in stretch.free(resolved) if uses[variable] == 1}
        free = {
            position
            for position, term in enumerate(resolved[1:])
            if is_blank(builtin, position, term, new)
            if position in builtin.outputs or not results
        }
        inputs = [None if p in free else stretch.read([arguments[p]])[0] for p in builtin.inputs]
        needed = SEMIDET_GIVEN.get(builtin.key)
        many = builtin.many and not (needed and needed.isdisjoint(free))
        return steps.Apply(builtin, inputs, results, many)


def _is_straight(goal: Goal) -> bool:
    parts = goal.parts if isinstance(goal, goals.And) else [goal]
    return not any(
        isinstance(g, goals.And | goals.Or | goals.IfThenElse) and g.parts for g in parts
    )


def _is_condition(tests: Sequence[steps.Step]) -> bool:
    return not any(
        isinstance(step, steps.Commit)
        or (isinstance(step, steps.Apply) and step.many)
        or (type(step) is steps.Call and step is not tests[-1])
        for step in tests
    )
