"""Solves each subgoal once, even in a program whose subgoals depend on each other in a cycle."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Iterable
from dataclasses import dataclass, field
from math import inf
from typing import Any, TypeAlias

from cilog.subjects.probability.formulas import FALSE, TRUE, Formula, any_of
from cilog.terms.model import Term
from cilog.terms.walk import variant_key

# A cycle that still gives new answers after this many rounds is taken to be endless.
MAX_GROWING_ROUNDS = 100


@dataclass(frozen=True, eq=False)
class Result:
    """A goal's answers, each `("answer", instance, *waiting goals)`, and when each holds."""

    answers: tuple[tuple[Term, Formula], ...] = ()
    unfinished: Formula = FALSE  # the worlds in which a proof may have been cut off

    @property
    def holds(self) -> Formula:
        return any_of(formula for _, formula in self.answers)


CUT_OFF = Result((), TRUE)

# A task yields the tasks whose results it needs, so that no recursion is too deep.
Task: TypeAlias = Generator[Any, Result, Result]


def finish(task: Task) -> Result:
    """Run a task. An exception passes up through the tasks that wait for it."""
    stack = [task]
    sent: Any = None
    while stack:
        try:
            inner = stack[-1].throw(sent) if isinstance(sent, Exception) else stack[-1].send(sent)
        except StopIteration as end:
            stack.pop()
            sent = end.value
        except Exception as error:
            stack.pop()
            if not stack:
                raise
            sent = error.with_traceback(None)
        else:
            stack.append(inner)
            sent = None
    result: Result = sent
    return result


def merged(answers: Iterable[tuple[Term, Formula]]) -> tuple[tuple[Term, Formula], ...]:
    """Join the answers that differ only by renaming."""
    groups: dict[Hashable, tuple[Term, list[Formula]]] = {}
    for term, formula in answers:
        if formula is not FALSE:
            groups.setdefault(variant_key(term), (term, []))[1].append(formula)
    return tuple((term, any_of(formulas)) for term, formulas in groups.values())


def union(results: list[Result]) -> Result:
    answers = merged(answer for result in results for answer in result.answers)
    return Result(answers, any_of(result.unfinished for result in results))


@dataclass(eq=False)
class _Table:
    result: Result = field(default_factory=Result)
    is_active: bool = False
    round: int = -1
    # The oldest unfinished call that it depends on; infinite once its result is final.
    oldest: float = inf


class Tables:
    """A call that repeats an active one gets the answers so far. The cycle's first call then
    starts over, until there have been as many rounds as a proof without repeats could need.
    """

    def __init__(self) -> None:
        self._tables: dict[Hashable, _Table] = {}
        self._unfinished: list[_Table] = []
        self._round = 0
        self.calls = 0
        self.oldest: float = inf  # of the unfinished calls that the work in hand depends on

    def result_of(self, key: Hashable, solve: Callable[[], Task]) -> Task:
        table = self._tables.get(key)
        if table and (table.oldest == inf or table.is_active or table.round == self._round):
            self.oldest = min(self.oldest, table.oldest)
            return table.result
        first_member = len(self._unfinished)
        table = self._tables.setdefault(key, _Table())
        self._unfinished.append(table)
        self.calls += 1
        number, outer = self.calls, self.oldest
        table.is_active, table.oldest = True, number
        rounds = size = 0
        while True:
            self.oldest = inf
            table.result = yield solve()
            if self.oldest != number:
                break
            members = dict.fromkeys(self._unfinished[first_member:])
            previous, size = size, sum(1 + len(member.result.answers) for member in members)
            rounds += 1
            if size == previous and rounds > size:
                break
            if size != previous and rounds > MAX_GROWING_ROUNDS:
                for member in members:
                    member.result = Result(member.result.answers, TRUE)
                break
            self._round += 1
        table.is_active, table.round = False, self._round
        if self.oldest < number:
            table.oldest = self.oldest
            self.oldest = min(outer, self.oldest)
        else:
            for member in self._unfinished[first_member:]:
                member.oldest = inf
            del self._unfinished[first_member:]
            self.oldest = outer
        return table.result
