"""The kinds of check: a query, a probability, a comparison with the reference, and a unit test."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from cilog.engine.outcomes import Answer, BoundReached
from cilog.engine.query import Query
from cilog.engine.recursion import reachable
from cilog.errors import CilogError, GoalError, Halt
from cilog.frontends.grading.accounts import difference_lines, failure_lines, proof_lines
from cilog.frontends.grading.checks import MAX_QUERY_LENGTH, CheckResult, Examiner, Finding
from cilog.frontends.grading.expectations import (
    INTERVAL,
    Actual,
    Expectation,
    Termination,
    Values,
    answer_variant,
    described,
    reported_variables,
)
from cilog.frontends.grading.forbidding import Forbidden
from cilog.library import unit_tests
from cilog.library.arguments import is_nil
from cilog.library.unit_tests import GOAL_OPTIONS, Judgement, Status, Test, Unit
from cilog.session.loops import cut_off_lines
from cilog.subjects.marking.marker import marked, report
from cilog.subjects.probability.predicting import Predicting, Prediction
from cilog.subjects.probability.predictions import format_probability
from cilog.syntax.printer import format_term
from cilog.terms.clause import Language
from cilog.terms.model import Float, Term, is_callable, key_of, name_of, split_list
from cilog.terms.walk import subterms

CHANCES = "chances"  # the database's setting that holds a submission's `prob` declarations
MAX_CHANCES_SHOWN = 12


def actual_of(
    query: Query, expected: Expectation, extra: Callable[[Answer], Values] = lambda answer: ()
) -> Actual:
    """Return what comes of a query, as far as is needed to settle an expectation."""
    names = [name_of(variable) or "" for variable in reported_variables(query.goal)]
    answers: list[Values] = []
    seen: set[Hashable] = set()
    while len(answers) < expected.answers_needed:
        try:
            outcome = query.next()
        except CilogError as error:
            message = error.message if isinstance(error, GoalError) else ""
            return Actual(answers, _ending_of(error), message, str(error))
        if isinstance(outcome, BoundReached):
            ending = Termination.LOOP if outcome.loop else Termination.CUT_OFF
            return Actual(answers, ending, details="\n".join(cut_off_lines(outcome)))
        if not isinstance(outcome, Answer):
            return Actual(answers, Termination.EXHAUSTED)
        values = (*(outcome.values[name] for name in names), *extra(outcome))
        form = expected.is_set and (expected.places_of(values) or answer_variant(values))
        if not form or form not in seen:
            seen.add(form)
            answers.append(values)
    return Actual(answers, Termination.UNSEEN)


def _ending_of(error: CilogError) -> Termination:
    if isinstance(error, GoalError):
        return Termination.FORBIDDEN if isinstance(error, Forbidden) else Termination.ERROR
    return Termination.HALTED if isinstance(error, Halt) else Termination.STOPPED


def _shown(goal: Term) -> str:
    return format_term(goal, limit=MAX_QUERY_LENGTH)


@dataclass(frozen=True, eq=False)
class QueryQuestion:
    """`check Query => Expected.`"""

    goal: Term
    expectation: Expectation

    @property
    def query(self) -> str:
        return _shown(self.goal)

    @property
    def expected(self) -> str:
        return str(self.expectation)

    @property
    def goals(self) -> Sequence[Term]:
        return [self.goal]

    def judge(self, examiner: Examiner) -> Finding:
        actual = actual_of(examiner.ask(self.goal), self.expectation)
        account = partial(difference_lines, self.goal, self.expectation, actual, examiner)
        return Finding(self._result(actual), account)

    def _result(self, actual: Actual) -> CheckResult:
        passed = self.expectation.is_met_by(actual)
        return CheckResult(passed, described(actual.answers, actual.ending))


@dataclass(frozen=True, eq=False)
class TraceQuestion:
    """`check Query => trace_of(Call).` The query's first answer is a hand trace of the call."""

    goal: Term
    call: Term

    @property
    def query(self) -> str:
        return _shown(self.goal)

    @property
    def expected(self) -> str:
        return f"the trace of {_shown(self.call)}"

    @property
    def goals(self) -> Sequence[Term]:
        return [self.goal, self.call]

    def judge(self, examiner: Examiner) -> Finding:
        first = Expectation([()], Termination.UNSEEN, takes_any=True)
        actual = actual_of(examiner.ask(self.goal), first)
        failed = CheckResult(False, described(actual.answers, actual.ending))
        if not actual.answers:
            return Finding(failed, partial(difference_lines, self.goal, first, actual, examiner))
        steps, end = split_list(actual.answers[0][0])
        if not is_nil(end):
            return Finding(failed, lambda: ["A trace is a list of steps."])
        try:
            result = marked(examiner.ask, self.call, steps, whole=True)
        except CilogError as error:
            cause = [str(error)]
            return Finding(failed, lambda: cause)
        verdict = replace(failed, passed=result.is_correct, credit=result.credit)
        return Finding(verdict, partial(report, examiner.ask, self.call, result))


@dataclass(frozen=True, eq=False)
class PredictionQuestion(QueryQuestion):
    """`check predict Query => Expected.` The last value in each answer is its probability."""

    given: tuple[Term, ...] = ()

    @property
    def query(self) -> str:
        given = "".join(f" given {_shown(goal)}" for goal in self.given)
        return f"predict {_shown(self.goal)}{given}"

    @property
    def goals(self) -> Sequence[Term]:
        return [self.goal, *self.given]

    def judge(self, examiner: Examiner) -> Finding:
        self._add_chances(examiner)
        query = Predicting(examiner.ask(self.goal), self.given)
        actual = actual_of(query, self.expectation, _probability)
        return Finding(self._result(actual), partial(self._account, actual, examiner))

    def _add_chances(self, examiner: Examiner) -> None:
        """They are for this check alone, as any other could pass by assuming them."""
        database = examiner.workspace.database
        database.add(database.settings.get(CHANCES, []))

    def _account(self, actual: Actual, examiner: Examiner) -> Iterator[str]:
        self._add_chances(examiner)
        if actual.details:
            yield actual.details.partition("\n  Take them back")[0]
        for goal in self.goals:
            yield from failure_lines(goal, Language.CILOG, examiner)
        database = examiner.workspace.database
        named = [key_of(part) for part in subterms(("goals", *self.goals)) if is_callable(part)]
        keys = reachable(named, database)
        predicates = [one for key, one in database.predicates.items() if key in keys]
        chances = {
            id(one.whole): f"  prob {_shown(one.whole)}.  ({one.position.file}:{one.position.line})"
            for predicate in predicates
            for one in predicate.declarations
            if one.kind == "prob" and one.position
        }
        yield "It rests on these declarations:" if chances else "It rests on no prob declaration."
        yield from [*chances.values()][:MAX_CHANCES_SHOWN]
        if len(chances) > MAX_CHANCES_SHOWN:
            yield f"  and {len(chances) - MAX_CHANCES_SHOWN:,} more"


def _probability(answer: Answer) -> Values:
    assert isinstance(answer, Prediction)
    low, high = (Float(float(format_probability(bound))) for bound in (answer.low, answer.high))
    return (low if answer.low == answer.high else (INTERVAL, low, high),)


@dataclass(frozen=True, eq=False)
class ReferenceQuestion:
    """`check Query => reference, for(Generator).` `reference.py` gives it its cases."""

    goal: Term
    comparison: str
    generator: Term
    count: int
    cases: list[QueryQuestion] = field(default_factory=list)  # the smallest first

    @property
    def query(self) -> str:
        return _shown(self.goal)

    @property
    def expected(self) -> str:
        return f"the reference solution's answers, on {len(self.cases):,} inputs"

    @property
    def goals(self) -> Sequence[Term]:
        return [self.goal]

    def judge(self, examiner: Examiner) -> Finding:
        for number, case in enumerate(self.cases):
            examiner.reset()
            result, account = case.judge(examiner)
            if not result.passed:
                result = replace(result, query=case.query, expected=case.expected)
                return Finding(result, partial(self._account, number, account))
        return Finding(CheckResult(True, self.expected))

    def _account(self, number: int, account: Callable[[], Iterable[str]]) -> Iterator[str]:
        yield (
            "This is the smallest input on which the submission differs from the reference "
            f"({number + 1:,} of {len(self.cases):,})."
        )
        yield from account()


@dataclass(frozen=True, eq=False)
class UnitQuestion:
    """A plunit test. Its unit's setup and cleanup run around it, as it shares no state."""

    unit: Unit
    test: Test

    @property
    def query(self) -> str:
        return _shown(self.test.body)

    @property
    def expected(self) -> str:
        return unit_tests.expected_by(self.test.options)

    @property
    def goals(self) -> Sequence[Term]:
        options = [*self.unit.options.items(), *self.test.options.items()]
        return [self.test.body, *(goal for name, goal in options if name in GOAL_OPTIONS)]

    def judge(self, examiner: Examiner) -> Finding:
        ask = partial(examiner.ask, language=Language.PROLOG)
        try:
            (judgement,) = unit_tests.judged(self.unit, (self.test,), ask)
        except CilogError as error:
            cause = [str(error)]
            return Finding(CheckResult(False, _ending_of(error).value), lambda: cause)
        actual = judgement.actual
        if isinstance(judgement.trouble, Forbidden):
            actual = Termination.FORBIDDEN.value
        result = CheckResult(
            judgement.status is Status.PASSED,
            actual,
            query="" if judgement.goal is None else _shown(judgement.goal),
            expected=judgement.expected,
            is_skipped=judgement.status is Status.SKIPPED,
        )
        return Finding(result, partial(self._account, judgement, examiner))

    def _account(self, judgement: Judgement, examiner: Examiner) -> Iterator[str]:
        trouble, goal = judgement.trouble, judgement.goal
        if trouble:
            yield from (
                cut_off_lines(trouble) if isinstance(trouble, BoundReached) else [str(trouble)]
            )
            return

        def prepared() -> Examiner:
            examiner.reset()
            for setup in judgement.setups:
                examiner.ask(setup, Language.PROLOG).next()
            return examiner

        if judgement.proof is not None:
            yield f"Answer {judgement.proof + 1} is not what was expected. Its proof is:"
            query = prepared().ask(goal, Language.PROLOG)
            yield from proof_lines(query, lambda number, _: number == judgement.proof)
        if judgement.missing is not None:
            yield from failure_lines(judgement.missing, Language.PROLOG, prepared())
