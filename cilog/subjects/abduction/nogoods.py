"""Records a knowledge base's nogoods, and notices when they no longer fit its clauses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cilog.engine.outcomes import BoundReached, Outcome
from cilog.errors import Diagnostic, GoalError, LimitError
from cilog.session.workspace import Workspace
from cilog.terms.model import Term, is_callable, key_of, operands

if TYPE_CHECKING:
    from cilog.library.dependencies import Rules
    from cilog.subjects.abduction.explanations import Proofs

NEED_NO_NOGOODS = (("minimal_explanation", 2), ("minimal_conflict", 1), ("minimal_diagnosis", 1))
RECORD = 'Type "create_nogoods." to'
MAY_BE_MISSING = "The nogoods found until then are recorded, but others may be missing."
# In the workspace's subject state:
MADE_FROM = "nogoods made from"  # the rules that `false` then depended on
LATEST_RULES = "rules behind false"  # a cache, with the state of the database
HAS_HINTED = "nogoods suggested"


def create_nogoods(workspace: Workspace) -> None:
    """Find and record the nogoods without asking the user anything."""
    from cilog.subjects.abduction.explanations import Proofs

    proofs, ending = Proofs.of("false", workspace.prover.query), None
    try:
        ending = proofs.gather()
    except GoalError as error:
        message = f"the search for nogoods stopped: {error.message}"
        workspace.report(Diagnostic(message, error.position, MAY_BE_MISSING, "warning"))
    except LimitError as error:
        _warn(workspace, f"the search for nogoods stopped: {error}", MAY_BE_MISSING)
    record_nogoods(workspace, proofs, ending)


def record_nogoods(workspace: Workspace, proofs: Proofs, ending: Outcome | None) -> None:
    """Replace the nogoods by the minimal ones among some proofs of `false`."""
    from cilog.subjects.abduction.explanations import minimal_conflicts

    assuming = [answer for answer in proofs.answers if answer.assuming]
    workspace.prover.state["nogoods"] = tuple(minimal_conflicts(assuming))
    workspace.prover.state[MADE_FROM] = _rules(workspace)
    if isinstance(ending, BoundReached):
        message = f"the search for nogoods was cut off at depth-bound {ending.bound}"
        _warn(workspace, message, MAY_BE_MISSING)
    if len(assuming) < len(proofs.answers):
        _warn(
            workspace,
            "false follows with no assumptions, so the clauses contradict each other",
            'No nogood can prevent that. Type "ask false." and then "how." to see why.',
        )


def advise(workspace: Workspace, query: Term = "true") -> None:
    """Warn if the nogoods are out of date. Say once if they are wanted but were never made."""
    if all(is_callable(g) and key_of(g) in NEED_NO_NOGOODS for g in operands(query, "&")):
        return
    database, kept = workspace.database, workspace.prover.state
    if MADE_FROM in kept:
        if kept[MADE_FROM] != _rules(workspace):
            message = "the nogoods are out of date, as clauses that false depends on changed"
            _warn(workspace, message, f"{RECORD} find them again.")
    elif (
        HAS_HINTED not in kept
        and ("false", 0) in database.predicates
        and database.declared.keys() & {"assumable", "arbitrary"}
    ):
        kept[HAS_HINTED] = True
        message = "the clauses for false do not yet restrict what ask assumes"
        workspace.report(Diagnostic(message, None, f"{RECORD} make them do so.", "note"))


def _rules(workspace: Workspace) -> Rules:
    from cilog.library.dependencies import rules_behind

    database, kept = workspace.database, workspace.prover.state
    if LATEST_RULES not in kept or kept[LATEST_RULES][0] != database.generation:
        kept[LATEST_RULES] = database.generation, rules_behind([("false", 0)], database)
    rules: Rules = kept[LATEST_RULES][1]
    return rules


def _warn(workspace: Workspace, message: str, repair: str) -> None:
    workspace.report(Diagnostic(message, None, repair, "warning"))
