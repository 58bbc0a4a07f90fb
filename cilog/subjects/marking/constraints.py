"""The trace of backtracking search: the assignments that it tries."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from cilog.explain.mismatch import shown
from cilog.subjects.csp import problem as events
from cilog.subjects.csp.problem import Constraint, Event, Inference, Select, Value, Values
from cilog.subjects.marking.trace import Trace, Variant, described, with_options
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import Term, has_functor, make_list

_SELECTED = {
    Select.IN_ORDER: "is the first without a value",
    Select.SMALLEST_DOMAIN: "has the smallest domain",
    Select.DEGREE: "is in the most constraints with variables that have no value",
    Select.SMALLEST_DOMAIN_THEN_DEGREE: "has the smallest domain, and then the highest degree",
}


def _listed(values: Iterable[Value]) -> str:
    return shown(make_list([thaw(value) for value in values]))


def _named(constraint: Constraint) -> str:
    return f"{shown(thaw(constraint.relation.name))} on {_listed(constraint.variables)}"


class ConstraintTrace(Trace):
    question = "Which assignment is tried next?"
    form = "the assignments tried, as in [a=1, b=1, b=2]"

    def step_in(self, event: Event) -> Term | None:
        self.is_over = isinstance(event, events.Solved | events.Exhausted)
        if isinstance(event, events.Assigned) and not event.is_given:
            return ("=", thaw(event.variable), thaw(event.value))
        return None

    def fault_in(self, written: Term) -> str | None:
        return None if has_functor(written, "=", 2) else "is not Variable=Value"

    def _dead_end(self, number: int) -> str | None:
        """Say why the step before this one failed, if it did."""
        last = shown(self.steps[number - 1]) if number else "The problem"
        for event in self.leading_to(number):
            if isinstance(event, events.Violated):
                return f"{last} breaks {_named(event.constraint)}."
            if isinstance(event, events.WipedOut):
                return f"{last} leaves {shown(thaw(event.variable))} with no value."
        return None

    def reason(self, number: int, written: Term | None) -> str:
        dead_end = self._dead_end(number)
        if number == len(self.steps):
            is_solved = isinstance(self.leading_to(number)[-1], events.Solved)
            end = "that is a solution" if is_solved else "no choice is left"
            return " ".join(filter(None, [dead_end, f"The search stops there, as {end}."]))
        lead = f"Next is {shown(self.steps[number])}."
        why = (
            self._choice(number, written, is_retry=bool(dead_end)) if written is not None else None
        )
        return " ".join(filter(None, [dead_end, lead, why]))

    def _choice(self, number: int, written: Term, is_retry: bool) -> str | None:
        step = self.leading_to(number)[-1]
        chosen = [one for one in self.up_to(number) if isinstance(one, events.Selected)]
        selected = next(one for one in reversed(chosen) if one.variable == step.variable)
        name, variable, value = shown(thaw(step.variable)), freeze(written[1]), freeze(written[2])
        domains = self.started.problem.domains
        if value not in domains.get(variable, ()):
            what = f"a value of {shown(written[1])}" if variable in domains else "a variable"
            return f"{shown(written[2 if variable in domains else 1])} is not {what}."
        if variable == step.variable and value in selected.values:
            return f"The values of {name} are tried in the order {_listed(selected.values)}."
        if variable == step.variable:
            level = self.started.settings.inference.value.replace("_", " ")
            return f"After {level}, {name} has only {_listed(selected.values)}."
        if is_retry:
            return f"The search backtracks to {name}, the latest variable with a value left."
        if variable in selected.ties:
            return f"{name} ties with {shown(written[1])}, and is declared first."
        return f"{name} {_SELECTED[self.started.settings.select]}."

    def hint(self, number: int) -> str:
        held = {}
        for event in list(self.up_to(number))[: -1 if number < len(self.steps) else None]:
            if isinstance(event, events.Assigned):
                held[event.variable] = ("=", thaw(event.variable), thaw(event.value))
            elif isinstance(event, events.Backtracked):
                del held[event.variable]
        standing = f"The assignments that stand are {shown(make_list(list(held.values())))}."
        return " ".join(filter(None, [self._dead_end(number), standing]))

    def variants(self, goal: Term) -> Iterator[list[Variant]]:
        if not has_functor(goal, "solve_csp", 2):
            return
        kinds = {"inference": Inference, "select": Select, "values": Values}
        groups = [[(name, one.value) for one in kind] for name, kind in kinds.items()]
        for count in (1, 2):
            changes = (one for chosen in combinations(groups, count) for one in product(*chosen))
            yield [
                (described(one), (goal[0], with_options(goal[1], one), goal[2])) for one in changes
            ]
