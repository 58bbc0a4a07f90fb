"""Finds out whether `bound auto` may leave its first search unfinished.

A search that is cut off backtracks into every choice that it made on the way down, which can take
exponentially longer than going deeper would. But its answers must come first, in their order. So a
silent deep search runs beside it, and the first is dropped only if the order cannot show: the query
has no variables, or it has no two answers that differ.
"""

from collections.abc import Callable, Hashable

from cilog.engine.compiled.machine import NegationMustWait
from cilog.engine.compiled.search import CompiledSearch
from cilog.engine.journal import Attempt
from cilog.engine.outcomes import Answer, Solution, StepLimit
from cilog.errors import CilogError


class Scout:
    """A deep search that is advanced a slice at a time."""

    def __init__(
        self, search: CompiledSearch, attempt: Attempt, answer_of: Callable[[Solution], Answer]
    ) -> None:
        self._search: CompiledSearch | None = search
        self._answer_of = answer_of
        self._forms: set[Hashable] = set()
        self.attempt = attempt
        self.answers = 0
        # The first answer, if there was nothing to show on the way. It need not be found again.
        self.first: Answer | None = None

    def clears_the_way(self, steps: int, answers_given: int) -> bool:
        """Search on, and say whether the deep search can now take the first one's place."""
        if self._search is None:
            return False
        try:
            solution = self._search.next(steps)
            if not self.attempt.cut_offs:
                if solution is None:
                    return True
                self._note(self._answer_of(solution))
                if not solution.values and self.answers > answers_given:
                    return True
        except StepLimit:
            pass
        except (CilogError, NegationMustWait):
            self._search = None
        if self.attempt.cut_offs or len(self._forms) > 1:
            self._search = None
        return False

    def _note(self, answer: Answer) -> None:
        if not self.answers and not self.attempt.has_kept_silent:
            self.first = answer
        self.answers += 1
        self._forms.add(answer.form())
