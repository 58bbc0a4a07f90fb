"""The answers to a query, and their proofs, as Python sees them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cilog.engine import outcomes
from cilog.engine.database import Database
from cilog.engine.query import Query
from cilog.errors import LimitError
from cilog.session.loops import cut_off_lines
from cilog.syntax.printer import format_term
from cilog.terms.convert import Variable, to_python
from cilog.terms.model import Term, Var

if TYPE_CHECKING:
    from cilog.engine.interpreter import Interpreter
    from cilog.explain.proof import ProofNode
    from cilog.subjects.probability import predicting


class CutOffError(LimitError):
    """The depth bound cut the search off, so there may be answers that it did not find."""

    def __init__(self, message: str, bound: int) -> None:
        super().__init__(message, bound)
        self.bound = bound

    def __str__(self) -> str:
        return str(self.args[0])


def _shown(term: Term, database: Database, limit: int | None = None) -> str:
    with database.in_use():
        return format_term(term, limit=limit)


class Proof:
    """A goal, why it holds, and the proofs that it rests on. `str` gives the whole tree."""

    def __init__(self, proof: ProofNode, database: Database) -> None:
        self._database = database
        self._proof = proof
        at = proof.clause.position if proof.clause else None
        self.reason: str = proof.reason.value
        self.file: str | None = at.file if at else None
        self.line: int | None = at.line if at else None

    @cached_property
    def goal(self) -> Any:
        return to_python(self._proof.term)

    @cached_property
    def children(self) -> tuple[Proof, ...]:
        return tuple(Proof(child, self._database) for child in self._proof.children)

    def __str__(self) -> str:
        from cilog.explain.proof import tree_lines

        with self._database.in_use():
            return "\n".join(tree_lines(self._proof))

    def __repr__(self) -> str:
        return f"<Proof: {_shown(self._proof.term, self._database, 200)}>"


class _Instance(Mapping[str, Any]):
    """The value of each named variable of a query. `str` gives the query with them filled in."""

    def __init__(self, found: outcomes.Answer, database: Database) -> None:
        self._database = database
        self._goal = found.goal
        variables: dict[Var, Variable] = {}
        self._values = {name: to_python(term, variables) for name, term in found.values.items()}
        # The `\=` goals that this answer still depends on.
        self.waiting: tuple[Any, ...] = tuple(to_python(goal, variables) for goal in found.waiting)
        self._assuming = tuple(to_python(goal, variables) for goal in found.assuming)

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
        return _shown(self._goal, self._database)


class Answer(_Instance):
    """The value of each named variable in one proof. `str` gives the query with them filled in."""

    def __init__(
        self, found: outcomes.Answer, database: Database, replay: Callable[[], Interpreter]
    ) -> None:
        super().__init__(found, database)
        self._replay = replay

    @property
    def assuming(self) -> tuple[Any, ...]:
        """What the proof assumed, in sorted order."""
        return self._assuming

    def proof(self) -> Proof:
        """Return how this answer was proved. Ask before the knowledge base changes."""
        from cilog.explain.proof import proof_in

        return Proof(proof_in(self._replay()), self._database)

    def __repr__(self) -> str:
        return f"<Answer: {_shown(self._goal, self._database, 1000)}>"


class Prediction(_Instance):
    """The values in one instance of a query, whose probability is from `low` to `high`."""

    def __init__(self, found: predicting.Prediction, database: Database, why_inexact: str) -> None:
        super().__init__(found, database)
        self.low, self.high = found.low, found.high
        self.is_remainder = found.is_remainder  # it stands for any instance that was not found
        self._why_inexact = why_inexact

    @property
    def probability(self) -> float:
        """The exact probability. It raises LimitError if only an interval is known."""
        if self.low != self.high:
            raise LimitError(f"{self._equation()}. {self._why_inexact} Use low and high.")
        return self.low

    def __repr__(self) -> str:
        return f"<Prediction: {self._equation()}>"

    def _equation(self) -> str:
        from cilog.subjects.probability.predictions import format_bounds

        goal = _shown(self._goal, self._database, 1000)
        return f"P({goal}|Obs)={format_bounds(self.low, self.high)}"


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
            outcome, database = self._search(), self._query.linker.database
            if isinstance(outcome, outcomes.BoundReached):
                with database.in_use():
                    raise CutOffError("\n".join(cut_off_lines(outcome)), outcome.bound)
            if not isinstance(outcome, outcomes.Answer):
                raise StopIteration
            answer = Answer(outcome, database, self._query.replay())
        except (KeyboardInterrupt, MemoryError):
            self._ending = LimitError("this search was interrupted, and cannot go on")
            raise
        except Exception as ending:
            self._ending = ending
            raise
        self._proved = True
        return answer
