"""A loaded program, which an exam runs queries on and takes the events of."""

from collections.abc import Callable, Container, Sequence
from typing import Any, NamedTuple, TypeAlias

from cilog.engine.database import entry_key
from cilog.engine.outcomes import Answer, Exhausted
from cilog.engine.query import Query
from cilog.engine.run import Context, Observer
from cilog.errors import Diagnostic, LimitError
from cilog.pictures.scene import MAX_EVENTS
from cilog.session import loader
from cilog.session.clause_commands import entry_lines
from cilog.session.command import SessionState
from cilog.session.locate import Fence
from cilog.session.subject import CONVENTIONS, Convention
from cilog.syntax import parser
from cilog.syntax.operators import operators_in_use
from cilog.syntax.printer import format_term
from cilog.terms.clause import Language
from cilog.terms.model import Key, Term

# Returns an empty knowledge base, given where its warnings go.
NewState: TypeAlias = Callable[[Callable[[Diagnostic], None]], SessionState]

TOO_LONG = "the working is far too long to do by hand"


class Solved(NamedTuple):
    """A query as text, its first answer if it has one, and the events on the way there."""

    query: str
    answer: Answer | None
    events: list[Any]

    @property
    def answer_text(self) -> str | None:
        return format_term(self.answer.goal, {}) if self.answer else None


class Program:
    """A knowledge base that holds these files. A `fence` is told of each file that is found."""

    def __init__(
        self,
        new_state: NewState,
        names: Sequence[str],
        report: Callable[[Diagnostic], None] = lambda warning: None,
        fence: Fence | None = None,
    ) -> None:
        self.names = names
        self.state = new_state(report)
        self.workspace = self.state.workspace
        self.workspace.fence = fence
        for name in names:
            loader.load(self.state, name)

    def listing(self, leaving_out: Container[Key] = ()) -> list[str]:
        """Return the lines of the clauses, in the order that they were loaded."""
        entries = [e for e in self.workspace.database.entries if entry_key(e) not in leaving_out]
        return [line for message in entry_lines(entries) for line in message.text.splitlines()]

    def conventions(self, subject: str) -> list[Convention]:
        return [one for one in self.workspace.prover.state[CONVENTIONS] if one.subject == subject]

    def defines(self, key: Key) -> bool:
        return bool(self.workspace.definition(key))

    @property
    def language(self) -> Language:
        return self.workspace.database.language

    @property
    def is_prolog(self) -> bool:
        return self.language is Language.PROLOG

    def read(self, text: str, source: str = "<query>", is_prolog: bool = False) -> Term:
        operators, database = operators_in_use(is_prolog=is_prolog), self.workspace.database
        return parser.read_term(text, source, operators, database.double_quotes).term

    def query(self, goal: Term) -> Query:
        return self.workspace.prover.query(goal, language=self.language)

    def context(self) -> Context:
        """Return the means to call the program's predicates, silently."""
        return self.query("true").new_run()

    def solve_goal(self, goal: Term) -> Solved:
        """Like `solve`, for a goal in the program's own language."""
        text = format_term(goal, operators=operators_in_use(is_prolog=self.is_prolog))
        return self.solve("?- " * self.is_prolog + text)

    def solve(self, text: str) -> Solved:
        """Run a query as `--ask` would, and watch its native algorithms."""
        language = Language.PROLOG if text.startswith("?-") else Language.CILOG
        goal = self.read(text.removeprefix("?-"), is_prolog=language is Language.PROLOG)
        query, events = self.workspace.prover.query(goal, language=language), list[Any]()

        def observe(observed: Any) -> None:
            if len(events) == MAX_EVENTS:
                raise LimitError(TOO_LONG)
            events.append(observed.event)

        def new_observer() -> Observer:
            events.clear()  # a new run repeats the events of the one before
            return observe

        query.new_observer = new_observer
        return Solved(text, next_answer(query), events)

    def values(self, text: str, name: str, most: int) -> list[Term]:
        """Return a variable's value in each of a query's first answers."""
        query, found = self.workspace.prover.query(self.read(text)), list[Term]()
        while len(found) < most and (answer := next_answer(query)):
            found.append(answer.values[name])
        return found


def next_answer(query: Query) -> Answer | None:
    """Return None only if there is no other answer, as a key must not rest on a cut-off."""
    outcome = query.next()
    if not isinstance(outcome, Answer | Exhausted):
        raise LimitError("the search was cut off at the depth bound")
    return outcome if isinstance(outcome, Answer) else None
