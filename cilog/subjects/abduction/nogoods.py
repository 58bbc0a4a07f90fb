"""Records a knowledge base's nogoods, and notices when they no longer fit its clauses."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from cilog.engine.outcomes import BoundReached
from cilog.engine.prover import Prover
from cilog.errors import Diagnostic, GoalError, LimitError
from cilog.terms.model import Term, is_callable, key_of, operands

if TYPE_CHECKING:
    from cilog.library.dependencies import Rules
    from cilog.subjects.abduction.explanations import Proofs

NEED_NO_NOGOODS = (("minimal_explanation", 2), ("minimal_conflict", 1), ("minimal_diagnosis", 1))
RECORD = 'Type "create_nogoods." to'
MAY_BE_MISSING = "The nogoods found until then are recorded, but others may be missing."


class NogoodRecord:
    """Keeps `prover.nogoods`, with the rules that they were made from."""

    def __init__(self, prover: Prover, report: Callable[[Diagnostic], None]) -> None:
        self.made_from: Rules | None = None
        self._prover = prover
        self._report = report
        self._has_hinted = False
        self._latest: tuple[tuple[int, int], Rules] | None = None

    def search(self) -> Proofs:
        """Return the search for proofs of `false`, not yet begun."""
        from cilog.subjects.abduction.explanations import Proofs

        return Proofs.of("false", self._prover.query)

    def create(self) -> None:
        """Find and record the nogoods without asking the user anything."""
        proofs, ending = self.search(), None
        try:
            outcome = proofs.gather()
            ending = outcome if isinstance(outcome, BoundReached) else None
        except GoalError as error:
            message = f"the search for nogoods stopped: {error.message}"
            self._report(Diagnostic(message, error.position, MAY_BE_MISSING, "warning"))
        except LimitError as error:
            self._warn(f"the search for nogoods stopped: {error}", MAY_BE_MISSING)
        self.record(proofs, ending)

    def record(self, proofs: Proofs, cut_off: BoundReached | None) -> None:
        """Replace the nogoods by the minimal ones among some proofs of `false`."""
        from cilog.subjects.abduction.explanations import minimal_conflicts

        assuming = [answer for answer in proofs.answers if answer.assuming]
        self._prover.nogoods = tuple(minimal_conflicts(assuming))
        self.made_from = self._rules()
        if cut_off:
            message = f"the search for nogoods was cut off at depth-bound {cut_off.bound}"
            self._warn(message, MAY_BE_MISSING)
        if len(assuming) < len(proofs.answers):
            self._warn(
                "false follows with no assumptions, so the clauses contradict each other",
                'No nogood can prevent that. Type "ask false." and then "how." to see why.',
            )

    def forget(self) -> None:
        self._prover.nogoods, self.made_from, self._has_hinted = (), None, False

    def advise(self, query: Term = "true") -> None:
        """Warn if the nogoods are out of date. Say once if they are wanted but were never made."""
        if all(is_callable(g) and key_of(g) in NEED_NO_NOGOODS for g in operands(query, "&")):
            return
        database = self._prover.database
        if self.made_from is not None:
            if self.made_from != self._rules():
                message = "the nogoods are out of date, as clauses that false depends on changed"
                self._warn(message, f"{RECORD} find them again.")
        elif (
            not self._has_hinted
            and ("false", 0) in database.predicates
            and database.declared & {"assumable", "arbitrary"}
        ):
            self._has_hinted = True
            message = "the clauses for false do not yet restrict what ask assumes"
            self._report(Diagnostic(message, None, f"{RECORD} make them do so.", "note"))

    def _rules(self) -> Rules:
        from cilog.library.dependencies import rules_behind

        database = self._prover.database
        if self._latest is None or self._latest[0] != database.state:
            self._latest = database.state, rules_behind([("false", 0)], database)
        return self._latest[1]

    def _warn(self, message: str, repair: str) -> None:
        self._report(Diagnostic(message, None, repair, "warning"))
