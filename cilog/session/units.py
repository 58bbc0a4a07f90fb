"""Reads the part of a Prolog file from `:- begin_tests(Unit).` to `:- end_tests(Unit).`"""

from collections.abc import Iterable

from cilog.engine.database import Database
from cilog.errors import Diagnostic, GoalError
from cilog.library.unit_tests import GOAL_OPTIONS, UNITS, Options, Test, Unit, options_of, units_of
from cilog.session.renaming import renamed_entry, renamed_goal
from cilog.session.statements import refusal
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.clause import Clause
from cilog.terms.model import NIL, Key, Term, conjunction
from cilog.terms.walk import is_ground

TEST_KEYS = (("test", 1), ("test", 2))


class OpenUnit:
    """A unit whose end has not been reached.

    It is a module in SWI-Prolog, so a helper of its own hides a predicate of that name outside.
    Here such a helper is renamed, as `unit:name`.
    """

    def __init__(self, statement: Statement, goal: Term, database: Database) -> None:
        if type(goal[1]) is not str:
            raise refusal(statement, "a unit's name is an atom", "As in: :- begin_tests(lists).")
        try:
            self._options = options_of(goal[2] if len(goal) > 2 else NIL)
        except GoalError as error:
            raise refusal(statement, error.message, error.repair) from None
        self.name: str = goal[1]
        self._database = database
        self._outside = {
            key for key, one in database.predicates.items() if one.clauses and not one.is_dynamic
        }
        self._names: dict[Key, str] = {}
        self._tests: list[Test] = []
        self._helpers: set[Key] = set()
        self._waiting: list[tuple[Clause, Statement]] = []

    def take(self, clause: Clause, statement: Statement) -> Iterable[Diagnostic]:
        """Take a test or a helper's clause, and return any warning."""
        if clause.key not in TEST_KEYS:
            if clause.key in self._outside:
                self._names[clause.key] = f"{self.name}:{clause.key[0]}"
            self._waiting.append((clause, statement))
            return []
        _, name, *written = clause.head
        try:
            if not is_ground(name):
                raise GoalError("a test's name cannot hold a variable")
            options = options_of(written[0] if written else NIL)
        except GoalError as error:
            message = f"this test is left out: {error.message}"
            return [Diagnostic(message, statement.position, error.repair, "warning")]
        body = conjunction(clause.body, ",")
        self._tests.append(Test(format_term(name, quoted=False), options, body, statement.position))
        return []

    def release(self) -> list[tuple[Clause, Statement]]:
        """Return the helpers' clauses that have been read since this was last called."""
        released = []
        for clause, statement in self._waiting:
            renamed = renamed_entry(clause, self._names)
            assert isinstance(renamed, Clause)
            self._helpers.add(renamed.key)
            released.append((renamed, statement))
        self._waiting = []
        return released

    def close(self) -> None:
        """Put the unit in the database, in the place of any other of its name."""
        tests = tuple(
            test._replace(
                options=self._renamed(test.options), body=renamed_goal(test.body, self._names)
            )
            for test in self._tests
        )
        unit = Unit(self.name, self._renamed(self._options), tests, frozenset(self._helpers))
        self._database.settings[UNITS] = {**units_of(self._database), self.name: unit}

    def _renamed(self, options: Options) -> Options:
        return {
            name: renamed_goal(value, self._names) if name in GOAL_OPTIONS else value
            for name, value in options.items()
        }
