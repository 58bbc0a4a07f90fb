"""The Python API."""

import inspect
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from typing import Any, Literal, TextIO, TypeAlias, TypeVar

from cilog import functions
from cilog.answers import Answers, Prediction
from cilog.engine.askables import Question, Reply, Value
from cilog.engine.bound import AUTO
from cilog.engine.outcomes import Outcome
from cilog.engine.query import Query
from cilog.engine.strategies import STRATEGIES
from cilog.errors import Diagnostic, GoalError, LimitError, ProgramError, Source
from cilog.session import loader, statements
from cilog.session.loops import first_outcome_lines
from cilog.session.messages import format_key
from cilog.session.workspace import Workspace
from cilog.standard import new_state, new_workspace
from cilog.strategies import Strategy, best_first, engine_strategy
from cilog.subjects.abduction import nogoods
from cilog.syntax import parser
from cilog.syntax.operators import operators_in_use
from cilog.syntax.statements import Statement
from cilog.terms.clause import Language
from cilog.terms.convert import from_python, to_python
from cilog.terms.model import Term, Var
from cilog.terms.walk import substitute

Bound: TypeAlias = int | Literal["auto"] | None
Function = TypeVar("Function", bound=Callable[..., Any])


class CilogWarning(UserWarning):
    """A likely mistake in a program, such as a call to a predicate that has no clauses."""


class KnowledgeBase:
    """Clauses, and the means to ask what follows from them. No two affect each other."""

    def __init__(
        self,
        *,
        bound: Bound = "auto",
        seed: int | None = None,
        output: TextIO | None = None,
        asker: Callable[[Any], object] | None = None,
        strategy: Strategy | best_first = "depth_first",
        timeout: float | None = None,
        memory: float | None = None,
    ) -> None:
        """What programs write goes to `output`, or to standard output if there is none.

        `asker` is given each askable goal, and returns True, False or None for unknown. Given
        `T = V` with V free, it returns the value.

        A load, a prediction or the search for one answer raises LimitError if it takes over
        `timeout` seconds, or makes the process grow by over `memory` megabytes.
        """
        for limit in (timeout, memory):
            if limit is not None and not (isinstance(limit, int | float) and 0 < limit < inf):
                raise ValueError(f"a limit is a number above 0, or None, not {limit!r}")
        self._limits = timeout, memory
        self._is_limited = False
        self._asker = asker
        self._output = output
        self._warnings: list[Diagnostic] = []
        self._report: Callable[[Diagnostic], None] = self._warnings.append
        self._workspace = new_workspace(self._write, lambda diagnostic: self._report(diagnostic))
        prover = self._workspace.prover
        prover.listener = prover.listener._replace(write_error=_write_error)
        self.bound = bound
        self.strategy = strategy
        if seed is not None:
            self._workspace.prover.seed(seed)

    @property
    def bound(self) -> Bound:
        """The depth bound: a height of proof tree, None for no bound, or "auto"."""
        bound = self._workspace.prover.bound
        return bound if bound is None or isinstance(bound, int) else "auto"

    @bound.setter
    def bound(self, bound: Bound) -> None:
        if not (bound is None or bound == "auto" or (type(bound) is int and bound >= 0)):
            raise ValueError(f'a bound is an int that is 0 or more, None or "auto", not {bound!r}')
        self._workspace.prover.bound = bound if bound is None or isinstance(bound, int) else AUTO

    @property
    def strategy(self) -> Strategy | best_first:
        """How proofs are searched for: a name, a `best_first`, or a class of frontier."""
        current = self._workspace.prover.strategy
        return next((name for name in STRATEGIES if STRATEGIES[name] is current), self._strategy)

    @strategy.setter
    def strategy(self, strategy: Strategy | best_first) -> None:
        self._workspace.prover.strategy = engine_strategy(strategy)
        self._strategy = strategy

    def load(self, program: str | os.PathLike[str], *, prolog: bool = False) -> None:
        """Load a file or a bundled program. If it raises ProgramError, nothing has changed."""
        state = new_state(self._workspace, on_file_query=self._show_first_answer)
        with self._limited():
            loader.load(state, os.fspath(program), prolog)
        self._warn()

    def tell(self, clauses: str, /, **values: object) -> None:
        """Add clauses, all or none. Each keyword gives its value to the variable of that name."""
        with self._workspace.database.in_use():
            self._tell(clauses, values)
        self._warn()

    def _tell(self, clauses: str, values: dict[str, object]) -> None:
        _, rest = parser.split_statements(clauses)
        text = f"{clauses}\n." if rest else clauses
        source = Source("<tell>", text.replace("\r\n", "\n"))
        written, errors = parser.read_program(source, operators_in_use())
        errors += [
            Diagnostic(f'"{one.command}" does not start a clause', one.position, "Leave it out.")
            for one in written
            if one.command not in (None, "tell", *self._workspace.declarers)
        ]
        if errors:
            raise ProgramError(*errors)
        self._workspace.tell(_with_values(written, values))

    def ask(self, query: str, /, **values: object) -> Answers:
        """Return a query's answers. Each keyword gives its value to the variable of that name.

        A query that begins with `?-` is Prolog.
        """
        language = Language.PROLOG if query.lstrip().startswith("?-") else Language.CILOG
        goal = self._goal(query, values, language)
        running = self._workspace.prover.query(goal, language=language)
        if nogoods.MADE_FROM in self._workspace.prover.state:
            nogoods.advise(self._workspace, goal)
        return Answers(running, self._search(running))

    def predict(self, query: str, /, **values: object) -> list[Prediction]:
        """Return the probability of each instance of a query, given the observations."""
        from cilog.subjects.probability import predictions

        prover = self._workspace.prover
        found = predictions.all_predictions(
            self._search(predictions.predict(prover, self._goal(query, values)))
        )
        return [
            Prediction(one, prover.database, predictions.why_inexact(prover, one.high))
            for one in found
        ]

    def observe(self, query: str, /, **values: object) -> Prediction:
        """Record a query's one possible instance as true, and return how likely it was."""
        from cilog.subjects.probability import predictions

        prover, goal = self._workspace.prover, self._goal(query, values)
        found = predictions.all_predictions(self._search(predictions.predict(prover, goal)))
        observed = predictions.observe_only_instance(prover, goal, found)
        return Prediction(observed, prover.database, predictions.why_inexact(prover, observed.high))

    def unobserve(self, *, all: bool = False) -> None:
        """Take back the latest observation, if there is one, or all of them."""
        prover = self._workspace.prover
        prover.state["observations"] = () if all else prover.state["observations"][:-1]

    @property
    def observations(self) -> tuple[Any, ...]:
        """What has been observed, oldest first."""
        return tuple(to_python(goal) for goal in self._workspace.prover.state["observations"])

    def create_nogoods(self) -> None:
        """Record the sets of assumptions that prove `false`, so that later answers avoid them."""
        with self._limited():
            nogoods.create_nogoods(self._workspace)
        self._warn()

    def predicate(self, signature: str) -> Callable[[Function], Function]:
        """Return a decorator that makes a function a predicate, such as `square(+N, -Square)`.

        The function takes the `+` arguments and returns the `-` ones, or None to fail. With no `-`
        argument it returns whether the goal holds. A generator gives one solution for each yield.
        """
        modes = functions.read_modes(signature)

        def define(function: Function) -> Function:
            if modes.key in self._workspace.database.predicates:
                raise ValueError(f"{format_key(modes.key)} already has clauses")
            self._workspace.database.define(functions.builtin_from(function, modes))
            return function

        return define

    def _goal(
        self, query: str, values: dict[str, object], language: Language = Language.CILOG
    ) -> Term:
        is_prolog = language is Language.PROLOG
        goal_of = statements.prolog_goal_of if is_prolog else statements.goal_of
        with self._workspace.database.in_use():
            double_quotes = self._workspace.database.double_quotes
            written = parser.read_term(query, "<query>", operators_in_use(is_prolog), double_quotes)
            return goal_of(_with_values([written], values)[0])

    @contextmanager
    def _limited(self) -> Iterator[None]:
        """Apply the limits, unless this is inside a call that has them, as a callback is."""
        if self._is_limited or self._limits == (None, None):
            yield
            return
        from cilog.limits import limited

        self._is_limited = True
        try:
            with limited(*self._limits):
                yield
        finally:
            self._is_limited = False

    def _search(self, query: Query) -> Callable[[], Outcome]:
        def search() -> Outcome:
            try:
                with self._workspace.database.in_use(), self._limited():
                    return self._next_outcome(query)
            finally:
                self._warn()

        return search

    def _next_outcome(self, query: Query) -> Outcome:
        while True:
            try:
                return query.next()
            except Question as question:
                if self._asker is None:
                    raise
                reply = _as_reply(self._asker(to_python(question.goal)), question)
                query.log.state["replies"].remember(question, reply)

    def _show_first_answer(self, goal: Term) -> None:
        try:
            lines = first_outcome_lines(
                goal, self._next_outcome(self._workspace.prover.query(goal))
            )
        except (GoalError, LimitError) as error:
            self._warnings.append(
                Diagnostic(f"a query in the file gave no answer:\n{error}", severity="warning")
            )
        else:
            self._write("".join(f"{line}\n" for line in lines))

    def _write(self, text: str) -> None:
        (self._output or sys.stdout).write(text)

    def _warn(self) -> None:
        # Warnings wait until now so that one which is turned into an error stops no half-done work.
        waiting = self._warnings[:]
        self._warnings.clear()
        for diagnostic in waiting:
            warnings.warn(str(diagnostic), CilogWarning, stacklevel=_callers_level())


@contextmanager
def borrowed(
    kb: KnowledgeBase, write: Callable[[str], None], report: Callable[[Diagnostic], None]
) -> Iterator[Workspace]:
    """Lend a knowledge base to a front end, which meanwhile gets its output and its warnings."""
    own, kb._report = kb._report, report
    try:
        with kb._workspace.writing_to(write), kb._workspace.database.in_use():
            yield kb._workspace
    finally:
        kb._report = own


def _write_error(text: str) -> None:
    sys.stderr.write(text)


def _as_reply(value: object, question: Question) -> Reply | Value:
    if value is None:
        return Reply.UNKNOWN
    if question.wants_value:
        return Value(from_python(value))
    return Reply.YES if value else Reply.NO


def _callers_level() -> int:
    """Return the stack level at which a warning points to the user's own line."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level


def _with_values(written: list[Statement], values: dict[str, object]) -> list[Statement]:
    """Put Python values in the place of variables. They are data, and never read as text."""
    if not values:
        return written
    for name in values:
        if not any(name in statement.variables for statement in written):
            raise TypeError(f"a value was given for {name}, but the text has no such variable")
    filled = []
    for one in written:
        kept: dict[str, Var] = {n: v for n, v in one.variables.items() if n not in values}
        terms = {v: from_python(values[n], kept) for n, v in one.variables.items() if n in values}
        filled.append(one.with_term(substitute(one.term, terms), kept))
    return filled
