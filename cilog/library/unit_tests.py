"""Unit tests in the notation of plunit: their options, and how one test is judged."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from typing import NamedTuple, TypeAlias

from cilog.engine.database import Database
from cilog.engine.outcomes import Answer, BoundReached
from cilog.engine.query import Query
from cilog.errors import GoalError, Position
from cilog.syntax.printer import format_term
from cilog.terms.model import (
    NIL,
    Key,
    Term,
    Var,
    conjunction,
    has_functor,
    is_callable,
    key_of,
    make_list,
    new_var,
    split_list,
)
from cilog.terms.order import sort_terms
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, variant_key

UNITS = "units"  # the database's setting that holds them, by name
MAX_TERM_LENGTH = 300
COMPARISONS = ("=", "==", "=:=", "=@=")
GOAL_OPTIONS = ("forall", "condition", "setup", "cleanup", "true")
_KEPT: set[Key] = {(name, 1) for name in (*GOAL_OPTIONS, "throws", "all", "set", "blocked")}
_IGNORED: set[Key] = {("true", 0), ("sto", 1), ("timeout", 1), ("occurs_check", 1)}
_RESULTS = ("true", "fail", "throws", "all", "set")  # a test has at most one

Options: TypeAlias = Mapping[str, Term]
Ask: TypeAlias = Callable[[Term], Query]  # starts a Prolog query


class Test(NamedTuple):
    name: str
    options: Options
    body: Term
    position: Position


class Unit(NamedTuple):
    name: str
    options: Options
    tests: tuple[Test, ...]
    helpers: frozenset[Key]  # the other predicates between its begin_tests and end_tests


class Status(Enum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"


class Judgement(NamedTuple):
    """How a test went. The other fields are for one that did not pass."""

    status: Status
    actual: str = ""
    expected: str = ""
    goal: Term = None  # that went wrong, as it was called
    trouble: GoalError | BoundReached | None = None
    proof: int | None = None  # the number of its first wrong answer, from 0
    missing: Term = None  # an instance of it that should hold, and may not
    setups: tuple[Term, ...] = ()  # that were proved before it
    leaves_choice: bool = False  # it passed with a choicepoint, and is not declared `nondet`


def units_of(database: Database) -> Mapping[str, Unit]:
    """Return the units that have been loaded, in order."""
    units: Mapping[str, Unit] = database.settings.get(UNITS, {})
    return units


def options_of(written: Term) -> Options:
    """Return one option or a list of them by name, with each short form spelt out."""
    is_list = type(written) is list or (type(written) is str and written == NIL)
    options: dict[str, Term] = {}
    for option in map(_spelt_out, split_list(written)[0] if is_list else [written]):
        key = key_of(option) if is_callable(option) else None
        if key in (("fail", 0), ("false", 0)):
            options["fail"] = "true"
        elif key == ("nondet", 0):
            options["nondet"] = "true"
        elif key == ("true", 1) and "true" in options:
            options["true"] = (",", options["true"], option[1])
        elif key in (("all", 1), ("set", 1)) and not _is_comparison(option[1]):
            message = f"{_shown(option)} does not compare the answers with a list"
            raise GoalError(message, f"For example: {option[0]}(X == [1, 2])")
        elif key in _KEPT:
            options.setdefault(option[0], option[1])
        elif key not in _IGNORED:
            known = ", ".join(sorted({name for name, _ in _KEPT} | {"fail", "error", "nondet"}))
            raise GoalError(f"{_shown(option)} is not an option of a test", f"They are: {known}.")
    if len(results := [name for name in _RESULTS if name in options]) > 1:
        raise GoalError(f"a test cannot have both {results[0]} and {results[1]}", "Make two tests.")
    return options


def _spelt_out(option: Term) -> Term:
    if _is_comparison(option):
        return ("true", option)
    if has_functor(option, "error", 1):
        return ("throws", ("error", option[1], new_var("_")))
    if has_functor(option, "error", 2):
        return ("throws", option)
    if has_functor(option, "exception", 1):
        return ("throws", option[1])
    return ("blocked", option[1]) if has_functor(option, "fixme", 1) else option


def _is_comparison(term: Term) -> bool:
    return any(has_functor(term, name, 2) for name in COMPARISONS)


def _shown(term: Term) -> str:
    return format_term(term, limit=MAX_TERM_LENGTH, priority=999)


def expected_by(options: Options) -> str:
    """Say what a test with these options needs of its body."""
    if "throws" in options:
        return f"the exception {_shown(options['throws'])}"
    if comparison := options.get("all") or options.get("set"):
        order = ", in any order" if "set" in options else ""
        return f"{_shown(comparison[2])} for {_shown(comparison[1])}{order}"
    if "true" in options:
        return _shown(options["true"])
    return "no answer" if "fail" in options else "an answer"


class _Trouble(Exception):
    """A goal was neither proved nor refuted. `ball` is what catch/3 would have been given."""

    def __init__(self, goal: Term, actual: str, cause: GoalError | BoundReached | None = None):
        self.judgement = Judgement(Status.FAILED, actual, goal=goal, trouble=cause)
        self.ball: Term = None


def _proved(goal: Term, ask: Ask, shown: Term = None) -> Term:
    """Return a goal as its first answer leaves it, or None if it has none."""
    shown = goal if shown is None else shown
    # An undefined predicate is an error only under a catch/3, and no test may pass for want of one.
    unknown = ("error", ("existence_error", "procedure", new_var()), new_var())
    report = ("=", ("-", goal, unknown), new_var())
    try:
        outcome = ask((",", ("catch", ("call", goal), unknown, "true"), report)).next()
    except GoalError as error:
        trouble = _Trouble(shown, "an error", error)
        trouble.ball = error.ball if error.is_catchable else None
        raise trouble from None
    if isinstance(outcome, BoundReached):
        raise _Trouble(shown, "a loop" if outcome.loop else "a cut-off at the depth bound", outcome)
    if not isinstance(outcome, Answer):
        return None
    _, instance, ball = outcome.goal[2][1]
    if type(indicator := ball[1][2]) is not Var:
        trouble = _Trouble(shown, f"an error, as {_shown(indicator)} has no clauses")
        trouble.ball, trouble.judgement = ball, trouble.judgement._replace(missing=shown)
        raise trouble
    return instance


def _given(options: Options, goal: Term, instance: Term) -> Options:
    """Return options with the values that a proof of one of their goals gave its variables."""
    _, pattern, *values = copy(("options", goal, *options.values()))
    Bindings(False).unify(pattern, instance)
    return dict(zip(options, copy(("values", *values))[1:], strict=True))


def _within(
    options: Options, ask: Ask, run: Callable[[Options], Iterator[Judgement]]
) -> Iterator[Judgement]:
    """Run a unit's tests, or a test's body, under its condition and between setup and cleanup."""
    if "blocked" in options:
        reason = format_term(options["blocked"], quoted=False, limit=MAX_TERM_LENGTH)
        yield Judgement(Status.SKIPPED, f"blocked: {reason}")
        return
    for name, status in (("condition", Status.SKIPPED), ("setup", Status.FAILED)):
        if (goal := options.get(name)) is not None:
            try:
                instance = _proved(goal, ask)
            except _Trouble as trouble:
                actual = f"{trouble.judgement.actual}, in its {name}"
                is_skipped = status is Status.SKIPPED and trouble.ball is not None
                judgement = trouble.judgement._replace(actual=actual)
                yield judgement._replace(status=status) if is_skipped else judgement
                return
            if instance is None:
                yield Judgement(
                    status, f"its {name} {_shown(goal)} failed", goal=goal, missing=goal
                )
                return
            options = _given(options, goal, instance)
    setups = (options["setup"],) if "setup" in options else ()
    yield from (one._replace(setups=(*setups, *one.setups)) for one in run(options))
    if "cleanup" in options:
        with suppress(_Trouble):
            _proved(options["cleanup"], ask)


def judged(unit: Unit, tests: tuple[Test, ...], ask: Ask) -> list[Judgement]:
    """Run some tests of a unit in turn, between its setup and its cleanup."""
    found = list(_within(unit.options, ask, lambda _: (_judged(test, ask) for test in tests)))
    found = found if len(found) == len(tests) else found * len(tests)
    return [
        judgement._replace(expected=judgement.expected or expected_by(test.options))
        for test, judgement in zip(tests, found, strict=True)
    ]


def _judged(test: Test, ask: Ask) -> Judgement:
    """A test with `forall` fails at the first case that does, and is skipped if they all are."""
    options = {**test.options, "body": test.body}
    cases: list[Options] = [options]
    if "forall" in options and "blocked" not in options:
        try:
            generated = _answers(generator := options["forall"], ask)
        except _Trouble as trouble:
            return trouble.judgement
        cases = [_given(options, generator, instance) for instance in generated]
    judgements = []
    for case in cases:
        (judgement,) = _within(case, ask, lambda options: iter([_case(options, ask)]))
        if judgement.status is Status.FAILED:
            return judgement
        judgements.append(judgement)
    nothing = Judgement(Status.SKIPPED, "its forall has no answer")
    return max(
        judgements,
        key=lambda one: (one.status is Status.PASSED, one.leaves_choice),
        default=nothing,
    )


def _answers(goal: Term, ask: Ask, template: Term = None) -> list[Term]:
    collecting = ("findall", goal if template is None else template, goal, new_var())
    return split_list(_proved(collecting, ask, goal)[3])[0]


def _case(options: Options, ask: Ask) -> Judgement:
    try:
        judgement = (_every_answer if options.keys() & {"all", "set"} else _first_answer)(
            options, ask
        )
    except _Trouble as trouble:
        judgement, ball = trouble.judgement, trouble.ball
        if "throws" in options and ball is not None:
            if _subsumes(options["throws"], ball):
                return Judgement(Status.PASSED)
            judgement = judgement._replace(actual=f"the exception {_shown(ball)}")
    return judgement._replace(expected=expected_by(options))


def _first_answer(options: Options, ask: Ask) -> Judgement:
    body, test = options["body"], options.get("true", "true")
    # One query has both, so that the test sees any constraints that the body has left.
    holds = new_var()
    tested = (";", ("->", ("call", test), ("=", holds, "true")), ("=", holds, "false"))
    before, after = (("prolog_current_choice", new_var()) for _ in range(2))
    measured = ("call", conjunction([before, ("call", body), after], ","))
    instance = _proved((",", ("->", measured, "true"), tested), ask, body)
    if instance is None:
        status = Status.PASSED if "fail" in options else Status.FAILED
        return Judgement(status, "no answer", goal=body, missing=body)
    if options.keys() & {"fail", "throws"}:
        return Judgement(Status.FAILED, "an answer", goal=body, proof=0)
    (_, (_, (_, (_, before, (_, _, after))), _), (_, (_, (_, test), _), (_, holds, _))) = instance
    if holds == "true":
        leaves_choice = after[1] > before[1] and "nondet" not in options
        return Judgement(Status.PASSED, leaves_choice=leaves_choice)
    return Judgement(Status.FAILED, f"{_shown(test)}, which is false", goal=body, proof=0)


def _every_answer(options: Options, ask: Ask) -> Judgement:
    body, (name, template, written) = options["body"], options.get("all") or options["set"]
    answers, expected = _answers(body, ask, template), split_list(written)[0]
    found, wanted = answers, expected
    if "set" in options:
        found, wanted = sort_terms(found, unique=True), sort_terms(wanted, unique=True)
    if len(found) == len(wanted):
        comparisons = [(name, *pair) for pair in zip(found, wanted, strict=True)]
        if all(_proved(goal, ask, body) is not None for goal in _in_batches(comparisons)):
            return Judgement(Status.PASSED)
    got, allowed = [*map(variant_key, answers)], [*map(variant_key, expected)]
    as_set = set(allowed)
    wrong = (n for n, key in enumerate(got) if key not in as_set)
    if "all" in options:
        wrong = (n for n, key in enumerate(got) if allowed[n : n + 1] != [key])
    absent = [*filter(as_set.difference(got).__contains__, allowed)]
    value = copy(expected[allowed.index(absent[0])]) if absent else None
    missing = None if value is None else _given({"body": body}, template, value)["body"]
    actual = _shown(make_list(answers))
    return Judgement(Status.FAILED, actual, goal=body, proof=next(wrong, None), missing=missing)


def _in_batches(goals: list[Term], size: int = 50) -> Iterator[Term]:
    return (conjunction(goals[start : start + size], ",") for start in range(0, len(goals), size))


def _subsumes(general: Term, specific: Term) -> bool:
    instance = copy(specific)
    unifies = Bindings(False).unify(copy(general), instance)
    return unifies and variant_key(instance) == variant_key(specific)
