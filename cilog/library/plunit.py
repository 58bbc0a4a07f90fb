"""Runs the unit tests that have been loaded, and writes their results."""

from collections import Counter
from collections.abc import Iterator

from cilog.engine.query import Query
from cilog.engine.run import Context
from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import shown
from cilog.library.declare import builtin
from cilog.library.unit_tests import Judgement, Status, Test, Unit, judged, units_of
from cilog.syntax.printer import format_term
from cilog.terms.clause import Language
from cilog.terms.model import NIL, Term, Var, has_functor, make_list, split_list
from cilog.terms.walk import copy, is_ground


@builtin("run_tests")
def run_all_tests(context: Context) -> bool:
    """Runs the tests between each `begin_tests` and `end_tests`, and holds if none fails.

    cilog: ask run_tests.
    % No tests are loaded.
    Answer: run_tests.
    """
    return _run(context, make_list(list(units_of(context.database))))


@builtin("run_tests(+Tests)")
def run_tests(context: Context, wanted: Term) -> bool:
    """The same, for `Unit`, `Unit:Test`, `Unit:[Test, ...]` or a list of these.

    cilog: ask run_tests([]).
    % No tests are loaded.
    Answer: run_tests([]).
    """
    return _run(context, copy(wanted))


@builtin("set_test_options(+Options)")
def set_test_options(options: Term) -> bool:
    """Has no effect: tests are always loaded, and are run only by `run_tests`.

    cilog: ask set_test_options([silent(true)]).
    Answer: set_test_options([silent(true)]).
    """
    return True


def _run(context: Context, wanted: Term) -> bool:
    def ask(goal: Term) -> Query:
        query: Query = context.query(goal)
        query.options = query.options._replace(language=Language.PROLOG)
        return query

    counts: Counter[Status] = Counter()
    for unit, tests in [_named(context, one) for one in _items(wanted)]:
        for test, judgement in zip(tests, judged(unit, tests, ask), strict=True):
            counts[judgement.status] += 1
            _write(context, *_lines(unit, test, judgement))
    totals = ", ".join(f"{counts[status]} {status.value}" for status in Status if counts[status])
    _write(context, f"Tests: {totals}." if totals else "No tests are loaded.")
    return not counts[Status.FAILED]


def _items(term: Term) -> list[Term]:
    is_list = type(term) is list or (type(term) is str and term == NIL)
    return split_list(term)[0] if is_list else [term]


def _named(context: Context, wanted: Term) -> tuple[Unit, tuple[Test, ...]]:
    name, chosen = wanted[1:] if has_functor(wanted, ":", 2) else (wanted, None)
    if type(name) is Var:
        raise UnboundError(name, "run_tests needs the name of a unit")
    units = units_of(context.database)
    if type(name) is not str or name not in units:
        repair = f"The units are: {', '.join(units)}." if units else "No tests are loaded."
        formal = ("existence_error", "unit_test", name)
        raise GoalError(f"there is no unit of tests called {shown(name)}", repair, formal)
    unit = units[name]
    if chosen is None or not is_ground(chosen):
        return unit, unit.tests
    names = [format_term(one, quoted=False) for one in _items(chosen)]
    if unknown := [one for one in names if all(test.name != one for test in unit.tests)]:
        raise GoalError(f"the unit {name} has no test called {unknown[0]}")
    return unit, tuple(test for test in unit.tests if test.name in names)


def _lines(unit: Unit, test: Test, judgement: Judgement) -> Iterator[str]:
    title = f"{unit.name}:{test.name} ({test.position.file}:{test.position.line})"
    if judgement.status is Status.SKIPPED:
        yield f"Skipped {title}: {judgement.actual}"
    elif judgement.leaves_choice:
        yield f"Warning: {title} passed, but left a choicepoint. If it should, give it nondet."
    elif judgement.status is Status.FAILED:
        yield f"FAILED {title}"
        yield f"  query:    {shown(judgement.goal)}"
        yield f"  expected: {judgement.expected}"
        yield f"  actual:   {judgement.actual}"
        if isinstance(judgement.trouble, GoalError):
            yield from (f"  {line}" for line in str(judgement.trouble).splitlines())


def _write(context: Context, *lines: str) -> None:
    for line in lines:
        start = "\n" if context.column else ""
        context.write_to_user(f"{start}% {line}\n")
