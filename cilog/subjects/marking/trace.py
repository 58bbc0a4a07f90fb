"""The steps that a student writes down for a run, read from the run's own events."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from cilog.explain.mismatch import shown
from cilog.terms.model import Term, deref, is_callable, key_of, make_list, split_list
from cilog.terms.walk import identical

Variant = tuple[str, Term]  # how a call was changed, in words, and the changed call


class Trace:
    """Each subject says what its steps are, and why one comes next. Steps count from 0."""

    question: ClassVar[str]  # asks for the next step
    form: ClassVar[str]  # how a whole trace is written

    def __init__(self, started: Any) -> None:
        self.started = started
        self.steps: list[Term] = []
        self.last_is_optional = False
        self.is_over = False
        self._events: list[list[Any]] = [[]]  # that lead to each step, with the one that makes it

    def take(self, event: Any) -> None:
        self._events[-1].append(event)
        if (step := self.step_in(event)) is not None:
            self.steps.append(step)
            self._events.append([])

    def step_in(self, event: Any) -> Term | None:
        """Return the step that an event makes, if it makes one."""
        raise NotImplementedError

    def leading_to(self, number: int) -> list[Any]:
        """Return the events since the step before this one."""
        return self._events[number]

    def up_to(self, number: int) -> Iterator[Any]:
        return (event for events in self._events[: number + 1] for event in events)

    def matches(self, number: int, written: Term) -> bool:
        return number < len(self.steps) and identical(self.steps[number], written)

    def fault_in(self, written: Term) -> str | None:
        """Say why a term could not be a step of any trace of this kind."""
        return None

    def reason(self, number: int, written: Term | None) -> str:
        """Say what comes at a step, and why it is not what was written. None stands for nothing."""
        raise NotImplementedError

    def hint(self, number: int) -> str:
        """Say how things stand just before a step."""
        raise NotImplementedError

    def variants(self, goal: Term) -> Iterator[list[Variant]]:
        """Yield groups of calls that a student might have traced instead, the likeliest first."""
        raise NotImplementedError


def with_options(options: Term, changes: Sequence[Term]) -> Term:
    """Return a list of options, with some in the place of those of the same name."""
    names = set(map(key_of, changes))
    items = map(deref, split_list(options)[0])
    kept = [item for item in items if not (is_callable(item) and key_of(item) in names)]
    return make_list([*kept, *changes])


def described(changes: Sequence[Term]) -> str:
    return f"with {' and '.join(map(shown, changes))}"
