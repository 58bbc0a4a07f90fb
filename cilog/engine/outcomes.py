"""What a query can come to."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import repeat

from cilog.terms.clause import Clause
from cilog.terms.model import Term, make_list
from cilog.terms.walk import variant_key


@dataclass(frozen=True, eq=False)
class Answer:
    """One proof's result. Its terms are copies, which share their variables."""

    goal: Term  # the whole query, instantiated
    values: dict[str, Term]  # of the query's named variables
    waiting: tuple[Term, ...] = ()  # the `\=` goals that it still depends on
    assuming: tuple[Term, ...] = ()  # in sorted order

    def form(self) -> Hashable:
        """Return a key that two answers share exactly when they differ only by renaming."""
        return variant_key(("answer", self.goal, *self.waiting, make_list(self.assuming)))


@dataclass(frozen=True)
class Exhausted:
    """The whole search space was covered: no other answer exists."""


@dataclass(frozen=True, eq=False)
class Call:
    """A goal as it was when called, the clause used for it, and where the next call stands."""

    goal: Term
    clause: Clause
    index: int  # in the clause's body


@dataclass(frozen=True, eq=False)
class BoundReached:
    """The search was cut off, so other answers may exist."""

    bound: int
    # If `bound auto` found a loop: its calls, outermost first. The last leads to the first again.
    loop: tuple[Call, ...] = ()


Outcome = Answer | Exhausted | BoundReached


@dataclass(frozen=True, eq=False)
class Solution:
    """What an engine reports of a proof, in terms that backtracking will change."""

    values: list[Term]  # of the goal's variables, in order of first appearance
    waiting: list[Term]
    assumed: list[Term]


class StepLimit(Exception):
    """A search has taken the steps that it was allowed. It can be resumed."""


def allowance(most_steps: int | None) -> Iterator[None]:
    """Return the cheapest thing to loop over this many times, or for ever."""
    return repeat(None) if most_steps is None else repeat(None, most_steps)
