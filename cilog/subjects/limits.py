"""Limits on the work that an algorithm may do."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

from cilog.errors import LimitError


class BudgetError(LimitError):
    """An algorithm reached a limit after `count` steps, so its question is still open."""

    def __init__(self, message: str, count: int) -> None:
        super().__init__(message)
        self.count = count


class Budget:
    """Counts an algorithm's steps against optional limits. The clock starts at once.

    `who` and `steps` word the error, as "the search" and "paths expanded".
    """

    def __init__(
        self, who: str, steps: str, max_steps: int | None = None, seconds: float | None = None
    ) -> None:
        self.count = 0
        self._who = who
        self._steps = steps
        self._max_steps = inf if max_steps is None else max_steps
        self._seconds = seconds
        self._deadline = None if seconds is None else monotonic() + seconds
        self._is_limited = max_steps is not None or seconds is not None

    def spend(self) -> None:
        """Count a step that is about to be taken, or raise BudgetError if it may not be."""
        if self._is_limited:
            self._check()
        self.count += 1

    def _check(self) -> None:
        if self.count >= self._max_steps:
            message = f"{self._who} gave up at its limit on {self._steps}, {self.count:,}"
            raise BudgetError(message, self.count)
        if self._deadline is not None and monotonic() >= self._deadline:
            limit = f"its time limit of {self._seconds:g} s ({self._steps}: {self.count:,})"
            raise BudgetError(f"{self._who} gave up at {limit}", self.count)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, as while the user looks at an answer."""
        began = monotonic()
        yield
        if self._deadline is not None:
            self._deadline += monotonic() - began
