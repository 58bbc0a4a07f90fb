"""What a query can come to."""

from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

from cilog.errors import LimitError
from cilog.terms.clause import Clause
from cilog.terms.model import ATOMIC, Term, deref, make_list
from cilog.terms.residuals import Residual, copy_with_residuals
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, variant_key

MAX_SOLUTIONS = 3_000_000


class Answer:
    """One proof's result. Its terms are copies, which share their variables."""

    def __init__(
        self,
        goal: Term,
        values: dict[str, Term],
        waiting: tuple[Term, ...] = (),
        assuming: tuple[Term, ...] = (),
    ) -> None:
        self.goal = goal  # the whole query, instantiated
        self.values = values  # of the query's named variables
        self.waiting = waiting  # the residual goals, such as `\=`, that it still depends on
        self.assuming = assuming  # in sorted order

    def variant_key(self) -> Hashable:
        """Return a key that two answers share exactly when they differ only by renaming."""
        return variant_key(("answer", self.goal, *self.waiting, make_list(self.assuming)))


class Exhausted:
    """The whole search space was covered: no other answer exists."""


class Link(NamedTuple):
    """One call of a recursion, with what the rest of the program says about its cure."""

    goal: Term  # as it was called
    clause: Clause  # that was used for it
    number: int  # of that clause in its predicate, from 1
    position: int  # in the clause's body, of the goal that leads to the next call
    lookups: tuple[int, ...] = ()  # the goals of the body that use only facts, and rules over facts
    later_fact: Clause | None = None  # one that matches the call, if all such follow the clause
    is_enclosed: bool = False  # in a sub-search, which must end under any strategy


class BoundReached:
    """The search was cut off, so other answers may exist. `bound auto` also says why."""

    def __init__(
        self, bound: int, loop: tuple[Link, ...] = (), growth: tuple[Link, ...] = ()
    ) -> None:
        self.bound = bound
        self.loop = loop  # outermost first; the last call leads to the first again
        self.growth = growth  # successive calls of a predicate that never repeats itself


Outcome = Answer | Exhausted | BoundReached


class Hypotheses(Protocol):
    """What a branch has assumed. A handler keeps one in the bindings' state, under this class."""

    @property
    def terms(self) -> list[Term]: ...

    def is_consistent(self) -> bool:
        """Say whether they can all be true, now that their variables may have values."""

    def since(self, earlier: Any) -> Any:
        """Return a lasting copy of what these add to earlier ones, which may be None."""

    def added_to(self, others: Any) -> Any:
        """Return these together with others, which may be None."""


class Solutions:
    """What a `findall` has collected so far, with all that its items depend on."""

    def __init__(self, bindings: Bindings) -> None:
        self.items: list[Term] = []
        self._bindings = bindings
        self._suspensions = bindings.suspensions
        self._assumed = bindings.state.get(Hypotheses)
        self._residual: list[Residual] = []
        self._hypotheses: list[Hypotheses] = []

    def add(self, template: Term) -> None:
        """Copy the template, as the bindings now make it."""
        if len(self.items) == MAX_SOLUTIONS:
            raise LimitError(
                f"findall, bagof or setof found over {MAX_SOLUTIONS:,} solutions, "
                "which is the limit"
            )
        bindings, template = self._bindings, deref(template)
        if not bindings.state:
            self.items.append(template if type(template) in ATOMIC else copy(template))
            return
        item, residual = copy_with_residuals(bindings, template, self._suspensions)
        self.items.append(item)
        self._residual += residual
        if (assumed := bindings.state.get(Hypotheses)) and assumed is not self._assumed:
            self._hypotheses.append(assumed.since(self._assumed))

    def finish(self, result: Term) -> bool:
        """Unify a term with the list of items, once the search has been undone."""
        bindings = self._bindings
        for hypotheses in self._hypotheses:
            together = hypotheses.added_to(bindings.state.get(Hypotheses))
            bindings.assign(bindings.state, Hypotheses, together)
        holds = all(suspension.repost(bindings, goal) for suspension, goal in self._residual)
        return holds and bindings.unify(result, make_list(self.items))


class StepLimit(Exception):
    """A search has taken the steps that it was allowed. It can be resumed."""
