import pytest

from cilog.engine.database import Database
from cilog.engine.outcomes import Answer, Exhausted
from cilog.engine.prover import Prover
from cilog.errors import Source
from cilog.standard import standard_library
from cilog.syntax.parser import read_program, read_term
from cilog.syntax.printer import format_term
from cilog.terms.clause import clause_from, mark_locals


class Asker:
    """A knowledge base that takes and gives text."""

    def __init__(self):
        self.database = Database(standard_library())
        self.prover = Prover(self.database)
        self.written = []
        self.prover.write = self.written.append

    def tell(self, program):
        statements, _ = read_program(Source("test", program))
        self.database.add(clause_from(statement.term) for statement in statements)

    def answers(self, text):
        goal = read_term(text).term
        mark_locals(goal)
        query = self.prover.query(goal)
        while isinstance(outcome := query.next(), Answer):
            yield outcome
        assert isinstance(outcome, Exhausted)

    def values(self, text):
        """Return what X is in each answer."""
        return [format_term(answer.values["X"]) for answer in self.answers(text)]


@pytest.fixture
def kb():
    return Asker()
