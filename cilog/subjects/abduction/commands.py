"""Commands about assumptions: nogoods, explanations, conflicts and diagnoses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.errors import GoalError, LimitError
from cilog.explain.ask import next_outcome
from cilog.session import statements
from cilog.session.clause_commands import declaration_listing
from cilog.session.command import SessionState, command, telling
from cilog.session.dialog import Dialog, Request, hint, line
from cilog.session.loops import cut_off_lines
from cilog.session.messages import Kind, Message, answer_lines, described, provided_lines, refuted
from cilog.subjects.abduction.assumptions import Nogood
from cilog.subjects.abduction.nogoods import advise, create_nogoods, record_nogoods
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, Var, make_list

if TYPE_CHECKING:
    from cilog.subjects.abduction.explanations import Proofs

MAX_DIAGNOSES = 100
CONTRADICTION = "false follows with no assumptions, so the clauses contradict each other."


assumable = telling(
    "assumable GOAL",
    """Declare the goals that a proof can assume.

    For example:
        assumable ok(Switch), live(outside).
    """,
)


assumables = declaration_listing("assumables", "assumable")


arbitrary = telling(
    "arbitrary GOAL",
    """Let a proof assume a value for something, but only one.

    For example:
        arbitrary colour(Thing)=Value.
    """,
)


arbitraries = declaration_listing("arbitraries", "arbitrary")


@command("abduce QUERY")
def abduce(state: SessionState, request: Request) -> Dialog[None]:
    """List the minimal explanations of a query.

    Each is a set of assumptions that proves the query but not false, with none to spare.
    The smallest come first. minimal_explanation(Query, Assumptions) gives them as lists.
    """
    from cilog.subjects.abduction.explanations import minimal_explanations

    goal = statements.goal_of(request.statement)
    answers = yield from _all_answers(state, goal)
    if answers is None or (found := (yield from _conflicts(state))) is None:
        return
    explanations = minimal_explanations(answers, found)
    for answer in explanations:
        yield Message(Kind.ANSWER, "\n".join(answer_lines(answer)))
    if not answers:
        state.last_query = goal
        yield line(refuted(goal))
    elif not explanations:
        yield line("There is no explanation: what each proof assumes also proves false.")


@command("conflicts")
def conflicts(state: SessionState, request: Request) -> Dialog[None]:
    """List the minimal sets of assumptions that prove false.

    minimal_conflict(Conflict) gives them as lists. For a constraint problem, see conflict.
    """
    if (found := (yield from _conflicts(state))) is not None:
        yield from _listed("Conflict", found)
        if not found:
            yield line("There are no conflicts: false cannot be proved, whatever is assumed.")
        elif not found[0].terms:
            yield line(CONTRADICTION)


@command("diagnoses")
def diagnoses(state: SessionState, request: Request) -> Dialog[None]:
    """List the minimal sets of assumptions to give up.

    Each has an assumption from every conflict. The smallest come first.
    minimal_diagnosis(Diagnosis) gives them as lists.
    """
    from cilog.subjects.abduction.explanations import minimal_diagnoses

    if (found := (yield from _conflicts(state))) is None:
        return
    try:
        first = list(islice(minimal_diagnoses(found), MAX_DIAGNOSES + 1))
    except (GoalError, LimitError) as error:
        yield Message(Kind.ERROR, described(error))
        return
    yield from _listed("Diagnosis", (Nogood(tuple(one)) for one in first[:MAX_DIAGNOSES]))
    if not first:
        yield line(f"There is no diagnosis: {CONTRADICTION}")
    elif not found:
        yield line("There are no conflicts, so every assumption can be true.")
    elif len(first) > MAX_DIAGNOSES:
        yield line('... and more; "ask minimal_diagnosis(D)." gives them all.')


@command(
    "create_nogoods",
    in_file=lambda state, statement: partial(create_nogoods, state.workspace),
    is_lasting=True,
)
def create_nogoods_(state: SessionState, request: Request) -> Dialog[None]:
    """Record the conflicts, so that no answer assumes one.

    A nogood is a minimal set of assumptions that proves false. Type this again after
    changing the clauses that false depends on. It can also stand in a file.
    """
    from cilog.subjects.abduction.explanations import Proofs

    proofs = Proofs.of("false", state.workspace.prover.query)
    if ending := (yield from _gather(state, proofs)):
        record_nogoods(state.workspace, proofs, ending)
        yield line('Nogoods recorded. Type "nogoods." to see them.')


@command("nogoods")
def nogoods(state: SessionState, request: Request) -> Dialog[None]:
    """List the recorded nogoods."""
    workspace = state.workspace
    yield from _listed("Nogood", workspace.prover.state["nogoods"])
    if not workspace.prover.state["nogoods"]:
        yield hint("No nogoods are recorded.")
    advise(workspace)


def _gather(state: SessionState, proofs: Proofs) -> Dialog[Outcome | None]:
    """Take every answer, and return how the search ended; None if it was given up."""
    while isinstance(outcome := (yield from next_outcome(state, proofs.query)), Answer):
        try:
            proofs.add(outcome)
        except LimitError as error:
            yield Message(Kind.ERROR, described(error))
            return None
    return outcome


def _all_answers(state: SessionState, goal: Term) -> Dialog[list[Answer] | None]:
    from cilog.subjects.abduction.explanations import Proofs

    proofs = Proofs.of(goal, state.workspace.prover.query)
    ending = yield from _gather(state, proofs)
    if isinstance(ending, BoundReached):
        yield line("\n".join(cut_off_lines(ending)))
        yield line("Nothing is listed, as a proof that was cut off might assume less.")
        return None
    return proofs.answers if ending else None


def _conflicts(state: SessionState) -> Dialog[list[Nogood] | None]:
    from cilog.subjects.abduction.explanations import minimal_conflicts

    answers = yield from _all_answers(state, "false")
    return None if answers is None else minimal_conflicts(answers)


def _listed(label: str, sets: Iterable[Nogood]) -> Iterator[Message]:
    """Give each set of assumptions, then a line for each disequality that it depends on."""
    for one in sets:
        names: dict[Var, str] = {}
        first = f"{label}: {format_term(make_list(one.terms), names)}."
        yield line("\n".join([first, *provided_lines(one.provided, names)]))
