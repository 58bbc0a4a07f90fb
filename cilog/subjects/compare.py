"""`compare` runs several methods from several starts, each under a budget, and tabulates them."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple

from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.errors import LimitError
from cilog.pictures.tables import table_lines
from cilog.pictures.text import FORMATS, CellValue, Column
from cilog.session.command import SessionState, command
from cilog.session.dialog import Dialog, Request, line
from cilog.session.messages import listed
from cilog.session.statements import refusal
from cilog.session.subject import Comparison, Subject
from cilog.session.workspace import Workspace
from cilog.subjects.limits import BudgetError
from cilog.syntax.parser import read_term
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.model import (
    NIL,
    Float,
    Term,
    Var,
    has_functor,
    is_callable,
    key_of,
    new_var,
    operands,
    split_list,
)
from cilog.terms.walk import copy

DEFAULT_SECONDS = 5
WARM_UP_SECONDS = Float(0.01)
MAX_LABEL_LENGTH = 60
EXAMPLE = "For example: compare [breadth_first, astar], [easy, hard], [time(2), format(csv)]."


@command("compare [METHODS,STARTS,OPTIONS]")
def compare(state: SessionState, request: Request) -> Dialog[None]:
    """Print a table of each method's result, nodes and time from each start.

    Leave a list out, or write _, for all the methods, or all the problem's starts.
    Each run gets 5 seconds. For example:
        compare.
        compare [breadth_first, astar, astar + heuristic(misplaced)], [easy, hard].
        compare _, _, [time(30), format(csv)].
    """
    table = ComparisonTable(state.workspace, state.subjects, request.statement)
    yield from map(line, table.lines())


class Variant(NamedTuple):
    """A method: `astar`, or with options of its own, `astar + heuristic(misplaced)`."""

    label: str
    algorithm: Term
    options: list[Term]


class ComparisonTable:
    """`compare METHODS, STARTS, OPTIONS`. Each part may be left out, or be `_`, for its default."""

    def __init__(
        self, workspace: Workspace, subjects: Sequence[Subject], request: Statement
    ) -> None:
        self._workspace = workspace
        self._request = request
        parts = [] if request.term is None else operands(request.term, ",")
        if len(parts) > 3:
            raise refusal(request, "put each list in square brackets", EXAMPLE)
        methods, starts, options = parts + [new_var()] * (3 - len(parts))
        self._methods = [self._method(term) for term in _items(methods)]
        self._comparison = self._choose_comparison(subjects)
        self._starts = self._choose_starts(starts)
        self._form, self._seconds = "text", DEFAULT_SECONDS
        self._options = [option for option in _items(options) if not self._takes(option)]
        self._methods = self._methods or self._default_methods()

    def lines(self) -> Iterator[str]:
        """Yield the table's lines, running each row when it is wanted."""
        comparison = self._comparison
        for method in self._methods:
            # This finds a mistake before any long run, and keeps compiling out of the times.
            with suppress(LimitError):
                self._run(method, self._starts[0][1], WARM_UP_SECONDS)
        columns = [
            Column("start", max(len(label) for label, _ in self._starts)),
            Column("method", max(len(method.label) for method in self._methods)),
            Column("result", 11),
            *(Column(title, 7, is_numeric=True) for title in comparison.results),
            Column(comparison.work, 10, is_numeric=True),
            Column("ms", 6, is_numeric=True),
        ]
        first = 0 if comparison.starts else 1
        rows = (
            [label, method.label, *self._measure(method, start)][first:]
            for label, start in self._starts
            for method in self._methods
        )
        yield from table_lines(columns[first:], rows, self._form)

    def _measure(self, method: Variant, start: Term) -> list[CellValue]:
        comparison, began = self._comparison, time.perf_counter()
        results: list[CellValue] = [None] * len(comparison.results)
        work = None
        try:
            outcome = self._run(method, start, self._seconds)
        except LimitError as error:
            verdict, work = "gave up", error.count if isinstance(error, BudgetError) else None
        else:
            verdict = "cut off" if isinstance(outcome, BoundReached) else comparison.verdicts[1]
            if isinstance(outcome, Answer):
                verdict, work = comparison.verdicts[0], outcome.values["Work"]
                results = [_cell(read(outcome.values)) for read in comparison.results.values()]
        return [verdict, *results, work, round((time.perf_counter() - began) * 1000)]

    def _run(self, method: Variant, start: Term, seconds: Term) -> Outcome:
        comparison = self._comparison
        options = [*method.options, *self._options, (comparison.work, new_var("Work"))]
        others = [option for option in options if not has_functor(option, "max_time", 1)]
        if seconds is WARM_UP_SECONDS or len(others) == len(options):
            options = [*others, ("max_time", seconds)]
        goal = comparison.query(method.algorithm, start, options)
        return self._workspace.prover.quiet_query(goal).next()

    def _method(self, term: Term) -> Variant:
        algorithm, *extras = operands(term, "+")
        if not is_callable(algorithm):
            raise refusal(self._request, f"{_label(term)} is not a method", EXAMPLE)
        label = "+".join(map(_label, [algorithm, *extras]))
        return Variant(label, algorithm, [one for part in extras for one in _items(part)])

    def _default_methods(self) -> list[Variant]:
        starts = [start for _, start in self._starts]
        written = self._comparison.defaults(self._workspace, starts, self._options)
        return [self._method(read_term(method).term) for method in written]

    def _choose_comparison(self, subjects: Sequence[Subject]) -> Comparison:
        offered = [one.comparison for one in subjects if one.comparison]
        if not self._methods:
            for comparison in offered:
                if self._workspace.database.meaning(comparison.predicate):
                    return comparison
            raise refusal(self._request, "no problem is loaded", "Try: load romania. compare.")
        name = key_of(self._methods[0].algorithm)[0]
        known = {one: c for c in offered for one in c.methods}
        if name not in known:
            near = get_close_matches(name, known) or list(known)
            raise refusal(self._request, f"there is no method {name}", f"Try {listed(near, 'or')}.")
        return known[name]

    def _choose_starts(self, wanted: Term) -> list[tuple[str, Term]]:
        items = _items(wanted)
        if not self._comparison.starts:
            if items:
                raise refusal(self._request, "this kind of problem has no starts", "Write _ there.")
            return [("", NIL)]
        named = next(filter(None, map(self._named_starts, self._comparison.starts)), {})
        if not items and not named:
            raise refusal(
                self._request,
                "this problem names no starts",
                "Give some, as in: compare _, [a, b].\nOr add facts such as: start(easy, a).",
            )
        chosen = [(_label(item), named.get(_label(item), item)) for item in items]
        return chosen or list(named.items())

    def _named_starts(self, goal: str) -> dict[str, Term]:
        query = self._workspace.prover.quiet_query(read_term(goal).term)
        named = {}
        while isinstance(answer := query.next(), Answer):
            named[_label(answer.values["Name"])] = copy(answer.values["Start"])
        return named

    def _takes(self, option: Term) -> bool:
        """Take an option that is the table's own, and say whether it was."""
        if has_functor(option, "time", 1):
            self._seconds = option[1]
        elif has_functor(option, "format", 1):
            if type(option[1]) is not str or option[1] not in FORMATS:
                raise refusal(self._request, f"the format is {listed(FORMATS, 'or')}", EXAMPLE)
            self._form = option[1]
        else:
            return False
        return True


def _items(term: Term) -> list[Term]:
    """Return a list's items. One thing alone is a list of one, and `_` a list of none."""
    if type(term) is Var or (type(term) is str and term == NIL):
        return []
    return split_list(term)[0] if type(term) is list else [term]


def _label(term: Term) -> str:
    return format_term(term, limit=MAX_LABEL_LENGTH)


def _cell(term: Term) -> CellValue:
    if type(term) is Float:
        return round(term.value, 6)
    return term if type(term) is int else _label(term)
