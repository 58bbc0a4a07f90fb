"""The probability of each instance of a query, given the observations."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from math import nextafter

from cilog.engine.blame import blame
from cilog.engine.builtin import Alternative
from cilog.engine.collector import collector_paused
from cilog.engine.delay import floundered
from cilog.engine.outcomes import Answer, Exhausted, Hypotheses, Outcome
from cilog.engine.query import Query
from cilog.engine.run import Run
from cilog.errors import Diagnostic, ProgramError
from cilog.subjects.abduction.assumptions import Assumptions, assumed_in
from cilog.subjects.probability.diagram import NEVER, Diagram, diagram_for
from cilog.subjects.probability.formulas import FALSE, Formula, all_of, any_of, negation_of
from cilog.subjects.probability.grounding import ground, still_waiting
from cilog.subjects.probability.tables import Result
from cilog.terms.model import Term, Var, name_of
from cilog.terms.order import sort_terms
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, is_ground, variables, variant_key

Case = tuple[list[Term], float]  # what a set of worlds takes to be true, and its probability


class Prediction(Answer):
    """An instance, and bounds on its probability. They are equal unless a proof was cut off."""

    def __init__(
        self,
        instance: Term,
        values: dict[str, Term],
        waiting: tuple[Term, ...],
        bounds: tuple[float, float],
        is_remainder: bool,
        worlds: Callable[[], Iterator[Case]],
    ) -> None:
        super().__init__(instance, values, waiting)
        self.low, self.high = bounds
        self.is_remainder = is_remainder  # it stands for any instance that cut-off proofs may give
        self.worlds = worlds  # disjoint cases in which the instance and the observations hold


class Predicting(Query):
    """A query whose answers are Predictions, in sorted order. There is always at least one."""

    def __init__(self, query: Query, observations: Sequence[Term]) -> None:
        super().__init__(query.goal, query.options, query.linker, query.strategy, query.log)
        self._observations = tuple(observations)
        self._predictions: Iterator[Prediction] | None = None

    def next(self) -> Outcome:
        if self._predictions is None:
            run, threshold = self.new_run(is_silent=False), self.log.state.get("threshold")
            with collector_paused():
                results = ground([*self._observations, self.goal], run, threshold)
                for result in results:
                    _refuse_floundering(result)
                self._predictions = iter(self._predicted(results[:-1], results[-1]))
        return next(self._predictions, None) or Exhausted()

    def _predicted(self, observed: list[Result], result: Result) -> list[Prediction]:
        seen = all_of(*(one.holds for one in observed))
        maybe_seen = all_of(*(any_of([one.holds, one.unfinished]) for one in observed))
        instances = _instances(result)
        rows = [
            _Odds(holds, result.unfinished, seen, maybe_seen)
            for holds in (*(formula for _, formula in instances), FALSE)
        ]
        diagram = diagram_for(
            [maybe_seen, *(f for row in rows for f in (*row.formulas, row.holds))]
        )
        if not diagram.probability(diagram.node_for(maybe_seen)):
            raise ProgramError(
                Diagnostic(
                    "the observations are impossible under the present clauses",
                    repair='Take them back with "unobserve." or "unobserve all."',
                )
            )
        predictions = [
            self._prediction(answer, row, diagram)
            for (answer, _), row in zip(instances, rows, strict=False)
            if diagram.node_for(row.holds) != NEVER
        ]
        if not predictions or (result.unfinished is not FALSE and not is_ground(self.goal)):
            rest = self._prediction(
                ("answer", copy(self.goal)), rows[-1], diagram, bool(predictions)
            )
            predictions += [rest] if rest.high or not predictions else []
        return predictions

    def _prediction(
        self, answer: Term, odds: _Odds, diagram: Diagram, is_remainder: bool = False
    ) -> Prediction:
        _, instance, *waiting = answer
        renaming: dict[Var, Term] = {}
        Bindings().unify(instance, copy(self.goal, renaming))
        named = {name: renaming[v] for v in variables(self.goal) if (name := name_of(v)) != "_"}
        values = {name: value for name, value in named.items() if name}
        bounds = odds.interval(diagram)
        worlds = partial(_cases, diagram, odds.formulas[0])
        provided = tuple(goal for _, goal, _ in waiting)
        return Prediction(instance, values, provided, bounds, is_remainder, worlds)


class _Odds:
    """The worlds for and against an instance: those that surely count, and those that may."""

    def __init__(self, holds: Formula, unfinished: Formula, seen: Formula, maybe_seen: Formula):
        may_hold = any_of([holds, unfinished])
        self.holds = holds
        least_for, most_against = all_of(holds, seen), all_of(negation_of(holds), maybe_seen)
        if may_hold is holds and seen is maybe_seen:
            most_for, least_against = least_for, most_against
        else:
            most_for = all_of(may_hold, maybe_seen)
            least_against = all_of(negation_of(may_hold), seen)
        self.formulas = (least_for, most_against, most_for, least_against)

    def interval(self, diagram: Diagram) -> tuple[float, float]:
        least_for, most_against, most_for, least_against = (
            diagram.probability(diagram.node_for(formula)) for formula in self.formulas
        )
        low = least_for / (least_for + most_against) if most_against else Decimal(1)
        high = most_for / (most_for + least_against) if most_for else Decimal(0)
        if low == high and (float(low) or not low):
            return float(low), float(high)
        # Rounding must not make an interval false, or make it, or what is too small, look exact.
        return _outward(low, 0), _outward(high, 1)


def _outward(bound: Decimal, direction: int) -> float:
    near = float(bound)
    is_safe = Decimal(repr(near)) >= bound if direction else Decimal(repr(near)) <= bound
    return near if is_safe else nextafter(near, direction)


def _instances(result: Result) -> list[tuple[Term, Formula]]:
    """Return the answers in order. Each also holds wherever a more general one does."""
    general = [(answer, holds) for answer, holds in result.answers if not is_ground(answer)]
    formulas = {id(answer): holds for answer, holds in result.answers}
    return [
        (
            copy(answer),
            any_of([formulas[id(answer)], *(f for g, f in general if _covers(g, answer))]),
        )
        for answer in sort_terms([answer for answer, _ in result.answers])
    ]


def _covers(general: Term, answer: Term) -> bool:
    _, pattern, *waiting = copy(general)
    instance, bindings = copy(answer[1]), Bindings()
    if not bindings.unify(instance, pattern) or variant_key(instance) != variant_key(answer[1]):
        return False
    return all(bindings.unifier(*goal[1:]) is None for _, goal, _ in waiting)


def _refuse_floundering(result: Result) -> None:
    for answer, _ in result.answers:
        for goal in still_waiting(answer):
            error = blame(floundered(goal[1]), goal, goal, goal, None)
            raise ProgramError(Diagnostic(error.message, repair=error.repair))


def refute(run: Run, negated: Term) -> Iterator[Alternative]:
    """Prove `~negated` for `ask`: in each disjoint way to assume outcomes under which it fails."""
    cut_offs, assumed = run.cut_offs, assumed_in(run)
    (result,) = ground([("~", negated)], run, None)
    holds, unfinished = result.holds, result.unfinished
    diagram = diagram_for([holds, unfinished])
    run.cut_offs = cut_offs + (diagram.node_for(unfinished) != NEVER)
    for world in diagram.worlds(diagram.node_for(holds)):
        if extended := assumed.restricted(world):
            run.bindings.assign(run.bindings.state, Hypotheses, extended)
            yield Alternative.ASSUMED if extended.outcomes else Alternative.NEGATION


def _cases(diagram: Diagram, formula: Formula) -> Iterator[Case]:
    for world in diagram.worlds(diagram.node_for(formula)):
        case = Assumptions(outcomes=tuple(world))
        yield case.terms, case.probability
