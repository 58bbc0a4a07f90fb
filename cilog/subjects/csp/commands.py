"""The command that says why a constraint problem has no solution."""

from collections.abc import Iterator
from contextlib import suppress

from cilog.engine.outcomes import Answer, BoundReached
from cilog.errors import GoalError, LimitError
from cilog.explain.ask import next_outcome, verdict
from cilog.explain.proof import ProofNode, Reason, proof_of
from cilog.session.command import SessionState, command
from cilog.session.dialog import Dialog, Request, line
from cilog.session.messages import MAX_GOAL_LENGTH
from cilog.session.statements import refusal
from cilog.session.workspace import Workspace
from cilog.syntax.parser import read_term
from cilog.syntax.printer import format_term
from cilog.terms.model import NIL, Term, split_list

MAX_LISTED = 50
QUERY = (
    "csp_conflict(Constraints) & "
    "(propagate(arc_consistency, [], _) -> Consistent = yes ; Consistent = no)"
)


@command("conflict")
def conflict(state: SessionState, request: Request) -> Dialog[None]:
    """Say why a constraint problem has no solution.

    It names constraints that cannot all hold, though they can if any one of them is
    dropped. The predicate csp_conflict(Constraints) gives the same ones as a list.
    """
    workspace = state.workspace
    if not workspace.database.meaning(("domain", 2)):
        repair = "Try: load australia. replace colours([red, green]). conflict."
        raise refusal(request.typed, "no constraint problem is loaded", repair)
    goal = read_term(QUERY).term
    outcome = yield from next_outcome(state, workspace.prover.query(goal))
    if isinstance(outcome, BoundReached):
        yield from verdict(workspace, goal, outcome)
    elif isinstance(outcome, Answer):
        constraints = split_list(outcome.values["Constraints"])[0]
        is_consistent = outcome.values["Consistent"] == "yes"
        yield line("\n".join(_account(workspace, constraints, is_consistent)))
    elif outcome:
        yield line("There is no conflict: the problem has a solution.")


def _account(workspace: Workspace, constraints: list[Term], is_consistent: bool) -> Iterator[str]:
    if not constraints:
        yield "The problem has no solution, whatever its constraints, as a domain is empty:"
        yield _cited(workspace, _empty_domain(workspace))
        return
    if is_consistent:
        yield "The problem has no solution, yet it can be made arc consistent with no domain empty."
    else:
        yield "The problem has no solution. Arc consistency alone shows that: it empties a domain."
    if len(constraints) == 1:
        yield "This constraint cannot hold, even by itself:"
    else:
        yield f"These {len(constraints):,} constraints cannot all hold, but can without any one:"
    yield from (_cited(workspace, constraint) for constraint in constraints[:MAX_LISTED])
    if (hidden := len(constraints) - MAX_LISTED) > 0:
        yield f'  ... and {hidden:,} more; "ask csp_conflict(Constraints)." gives them all'


def _empty_domain(workspace: Workspace) -> Term:
    goal = read_term("domain(Variable, Values) & Values = []").term
    outcome = workspace.prover.query(goal).next()
    return ("domain", outcome.values["Variable"] if isinstance(outcome, Answer) else "_", NIL)


def _cited(workspace: Workspace, goal: Term) -> str:
    """Write a goal with the line that gives it, and any one fact that a rule made it from."""
    text = f"  {format_term(goal, limit=MAX_GOAL_LENGTH)}"
    # A rule may not work with its arguments given, which costs only the line.
    with suppress(GoalError, LimitError):
        query = workspace.prover.quiet_query(goal)
        if isinstance(query.next(), Answer):
            proof = proof_of(query)
            text += _place(proof)
            if len(proof.children) == 1 and (fact := proof.children[0]).reason is Reason.FACT:
                text += f" from {format_term(fact.term, limit=MAX_GOAL_LENGTH)}{_place(fact)}"
    return text


def _place(proof: ProofNode) -> str:
    at = proof.clause.position if proof.clause and proof.clause.origin.file else None
    return f" ({at.file}:{at.line})" if at else ""
