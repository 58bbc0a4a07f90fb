"""The answers to a query, as Python sees them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from cilog.api.proofs import Proof
from cilog.api.wording import cut_off_lines
from cilog.engine import outcomes
from cilog.engine.query import Query
from cilog.engine.stepping.search import SteppingSearch
from cilog.errors import LimitError
from cilog.explain.proof import proof_in
from cilog.syntax.printer import format_term
from cilog.terms.convert import Variable, to_python
from cilog.terms.model import Var


class CutOffError(LimitError):
    """The depth bound cut the search off, so there may be answers that it did not find."""

    def __init__(self, message: str, bound: int) -> None:
        super().__init__(message, bound)
        self.bound = bound

    def __str__(self) -> str:
        return str(self.args[0])


class Answer(Mapping[str, Any]):
    """The value of each named variable in one proof. `str` gives the query with them filled in."""

    def __init__(self, found: outcomes.Answer, replay: Callable[[], SteppingSearch]) -> None:
        self._replay = replay
        self._goal = found.goal
        variables: dict[Var, Variable] = {}
        self._values = {name: to_python(term, variables) for name, term in found.values.items()}
        # The `\=` goals that this answer still depends on.
        self.waiting: tuple[Any, ...] = tuple(to_python(goal, variables) for goal in found.waiting)

    def proof(self) -> Proof:
        """Return how this answer was proved. Ask before the knowledge base changes."""
        return Proof(proof_in(self._replay()))

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __bool__(self) -> bool:
        """An answer is true even if the query has no variables."""
        return True

    def __str__(self) -> str:
        return format_term(self._goal)

    def __repr__(self) -> str:
        return f"<Answer: {format_term(self._goal, limit=1000)}>"


class Answers(Iterator[Answer]):
    """Searches for each answer when it is wanted. It is true if the query has an answer.

    It ends only when no other answer exists. A search that was cut off raises CutOffError.
    """

    def __init__(self, query: Query, search: Callable[[], outcomes.Outcome]) -> None:
        self._query = query
        self._search = search
        self._ahead: Answer | None = None
        self._proved = False
        self._ending: BaseException | None = None

    def __next__(self) -> Answer:
        answer, self._ahead = self._ahead or self._find(), None
        return answer

    def __bool__(self) -> bool:
        if not self._proved:
            self._ahead = next(self, None)
        return self._proved

    def _find(self) -> Answer:
        # A search that ended badly keeps saying so, and never passes for one that was complete.
        if self._ending is not None:
            raise self._ending
        try:
            outcome = self._search()
            if isinstance(outcome, outcomes.BoundReached):
                raise CutOffError("\n".join(cut_off_lines(outcome)), outcome.bound)
            if not isinstance(outcome, outcomes.Answer):
                raise StopIteration
            answer = Answer(outcome, self._query.replay())
        except (KeyboardInterrupt, MemoryError):
            self._ending = LimitError("this search was interrupted, and cannot go on")
            raise
        except Exception as ending:
            self._ending = ending
            raise
        self._proved = True
        return answer
