"""Finds out whether `bound auto` may leave its first search unfinished.

A search that is cut off backtracks into every choice that it made on the way down, which can take
exponentially longer than going deeper would. But its answers must come first, in their order. So a
silent deep search runs beside it, and the first is dropped only if the order cannot show: the query
has no variables, or it has no two answers that differ.
"""

from collections.abc import Hashable

from cilog.engine.compiled.machine import NegationMustWait
from cilog.engine.compiled.search import CompiledSearch
from cilog.engine.journal import Attempt
from cilog.engine.outcomes import StepLimit
from cilog.errors import CilogError
from cilog.terms.walk import variant_key


class Scout:
    """A deep search that is advanced a slice at a time."""

    def __init__(self, search: CompiledSearch, attempt: Attempt) -> None:
        self._search: CompiledSearch | None = search
        self._attempt = attempt
        self._forms: set[Hashable] = set()
        self.answers = 0

    def clears_the_way(self, steps: int, answers_given: int) -> bool:
        """Search on, and say whether the deep search can now take the first one's place."""
        if self._search is None:
            return False
        try:
            solution = self._search.next(steps)
        except StepLimit:
            pass
        except (CilogError, NegationMustWait):
            self._search = None
        else:
            if self._attempt.cut_offs:
                pass
            elif solution is None:
                return True
            else:
                self.answers += 1
                self._forms.add(variant_key(("answer", *solution.values, *solution.waiting)))
                if not solution.values and self.answers > answers_given:
                    return True
        if self._attempt.cut_offs or len(self._forms) > 1:
            self._search = None
        return False
