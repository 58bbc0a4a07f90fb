"""Goals that the user is asked about, and the replies that are remembered."""

from collections.abc import Callable, Hashable, Iterator
from enum import Enum

from cilog.engine.builtin import Alternative, Handler
from cilog.engine.predicate import Predicate
from cilog.engine.run import NeedsInput, Run
from cilog.errors import GoalError, UnboundError
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, has_functor
from cilog.terms.walk import is_ground, variables, variant_key


class Reply(Enum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"  # the goal's clauses are tried instead


class Value:
    """The reply to a question about the value of T in `T=V`."""

    def __init__(self, term: Term) -> None:
        self.term = term


class Question(NeedsInput):
    """A search has reached an askable goal that has no reply yet."""

    def __init__(self, goal: Term, wants_value: bool) -> None:
        shown = format_term(goal[1] if wants_value else goal, limit=200)
        self.text = f"What is the value of {shown}?" if wants_value else f"Is {shown} true?"
        self.wants_value = wants_value
        super().__init__(
            f"the proof needs a reply, and there is nobody to ask: {self.text}",
            "Ask this query at the prompt, or state the reply as a fact.",
        )


class Replies:
    """What the user has said of each question."""

    def __init__(self) -> None:
        self._given: dict[Hashable, tuple[Term, Reply | Value]] = {}

    def remember(self, question: Question, reply: Reply | Value) -> None:
        goal = question.goal
        self._given[_subject(goal, question.wants_value)] = (goal, reply)

    def forget(self, unwanted: Callable[[Term], bool]) -> int:
        """Forget the replies about the goals that pass a test, and return how many."""
        before = len(self._given)
        self._given = {key: given for key, given in self._given.items() if not unwanted(given[0])}
        return before - len(self._given)

    def recall(self, goal: Term) -> Reply | Value | None:
        """Return what was said that bears on a goal. A known value settles every `T=V`."""
        known = self._given.get(_subject(goal, True)) if has_functor(goal, "=", 2) else None
        if known and (known[1] is not Reply.UNKNOWN or not is_ground(goal)):
            return known[1]
        known = self._given.get(_subject(goal, False))
        return known[1] if known else None


def _ask(run: Run, predicate: Predicate, goal: Term) -> Iterator[Alternative]:
    reply: Reply | Value | None = Reply.UNKNOWN
    if predicate.is_declared("askable", goal):
        reply = run.log.state["replies"].recall(goal)
    if reply is None:
        raise _question_about(goal)
    if reply is Reply.UNKNOWN:
        yield Alternative.PASS
    elif (
        run.bindings.unify(goal[2], reply.term) if isinstance(reply, Value) else reply is Reply.YES
    ):
        yield Alternative.TOLD


ASKABLE = Handler(("askable",), _ask)


def _question_about(goal: Term) -> GoalError:
    """Return the question to ask of an askable goal, or the error that it cannot be asked yet."""
    wants_value = has_functor(goal, "=", 2) and not is_ground(goal[2])
    if free := variables(goal[1] if wants_value else goal):
        return UnboundError(
            free[0],
            "the user can only be asked about a goal whose variables all have values",
            "Put the goal that gives it a value first.",
        )
    return Question(goal, wants_value)


def _subject(goal: Term, of_value: bool) -> Hashable:
    return of_value, variant_key(goal[1] if of_value else goal)
