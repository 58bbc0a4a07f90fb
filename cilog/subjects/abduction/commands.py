"""Commands about assumptions: nogoods, explanations, conflicts and diagnoses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.errors import GoalError, LimitError
from cilog.session import statements, wording
from cilog.session.command import Conversation, command
from cilog.session.consulting import described, next_outcome
from cilog.session.dialog import Dialog, Request, hint, line
from cilog.session.messages import Kind, Message
from cilog.subjects.abduction.assumptions import Nogood
from cilog.terms.model import Term

if TYPE_CHECKING:
    from cilog.subjects.abduction.explanations import Proofs

MOST_DIAGNOSES = 100
CONTRADICTION = "false follows with no assumptions, so the clauses contradict each other."


@command("abduce QUERY")
def abduce(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the minimal explanations of a query.

    Each is a set of assumptions that proves the query but not false, with none to spare.
    The smallest come first. minimal_explanation(Query, Assumptions) gives them as lists.
    """
    from cilog.subjects.abduction.explanations import minimal_explanations

    goal = statements.goal_of(request.statement)
    answers = yield from _all_answers(conversation, goal)
    if answers is None or (found := (yield from _conflicts(conversation))) is None:
        return
    explanations = minimal_explanations(answers, found)
    for answer in explanations:
        yield Message(Kind.ANSWER, "\n".join(wording.answer_lines(answer)))
    if not answers:
        conversation.last_query = goal
        yield line(wording.refuted(goal))
    elif not explanations:
        yield line("There is no explanation: what each proof assumes also proves false.")


@command("conflicts")
def conflicts(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the minimal sets of assumptions that prove false.

    minimal_conflict(Conflict) gives them as lists. For a constraint problem, see conflict.
    """
    if (found := (yield from _conflicts(conversation))) is not None:
        yield from _listed("Conflict", found)
        if not found:
            yield line("There are no conflicts: false cannot be proved, whatever is assumed.")
        elif not found[0].terms:
            yield line(CONTRADICTION)


@command("diagnoses")
def diagnoses(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the minimal sets of assumptions to give up.

    Each has an assumption from every conflict. The smallest come first.
    minimal_diagnosis(Diagnosis) gives them as lists.
    """
    from cilog.subjects.abduction.explanations import minimal_diagnoses

    if (found := (yield from _conflicts(conversation))) is None:
        return
    try:
        first = list(islice(minimal_diagnoses(found), MOST_DIAGNOSES + 1))
    except (GoalError, LimitError) as error:
        yield Message(Kind.ERROR, described(error))
        return
    yield from _listed("Diagnosis", (Nogood(tuple(one)) for one in first[:MOST_DIAGNOSES]))
    if not first:
        yield line(f"There is no diagnosis: {CONTRADICTION}")
    elif not found:
        yield line("There are no conflicts, so every assumption can be true.")
    elif len(first) > MOST_DIAGNOSES:
        yield line('... and more; "ask minimal_diagnosis(D)." gives them all.')


@command("create_nogoods", is_lasting=True)
def create_nogoods(conversation: Conversation, request: Request) -> Dialog[None]:
    """Record the conflicts, so that no answer assumes one.

    A nogood is a minimal set of assumptions that proves false. Type this again after
    changing the clauses that false depends on. It can also stand in a file.
    """
    record = conversation.workspace.nogoods
    proofs = record.search()
    if ending := (yield from _gather(conversation, proofs)):
        record.record(proofs, ending if isinstance(ending, BoundReached) else None)
        yield line('Nogoods recorded. Type "nogoods." to see them.')


@command("nogoods")
def nogoods(conversation: Conversation, request: Request) -> Dialog[None]:
    """List the recorded nogoods."""
    workspace = conversation.workspace
    yield from _listed("Nogood", workspace.prover.nogoods)
    if not workspace.prover.nogoods:
        yield hint("No nogoods are recorded.")
    workspace.nogoods.advise()


def _gather(conversation: Conversation, proofs: Proofs) -> Dialog[Outcome | None]:
    """Take every answer, and return how the search ended; None if it was given up."""
    while isinstance(outcome := (yield from next_outcome(conversation, proofs.query)), Answer):
        try:
            proofs.add(outcome)
        except LimitError as error:
            yield Message(Kind.ERROR, described(error))
            return None
    return outcome


def _all_answers(conversation: Conversation, goal: Term) -> Dialog[list[Answer] | None]:
    from cilog.subjects.abduction.explanations import Proofs

    proofs = Proofs.of(goal, conversation.workspace.prover.query)
    ending = yield from _gather(conversation, proofs)
    if isinstance(ending, BoundReached):
        yield line("\n".join(wording.cut_off_lines(ending)))
        yield line("Nothing is listed, as a proof that was cut off might assume less.")
        return None
    return proofs.answers if ending else None


def _conflicts(conversation: Conversation) -> Dialog[list[Nogood] | None]:
    from cilog.subjects.abduction.explanations import minimal_conflicts

    answers = yield from _all_answers(conversation, "false")
    return None if answers is None else minimal_conflicts(answers)


def _listed(label: str, sets: Iterable[Nogood]) -> Iterator[Message]:
    return (line("\n".join(wording.assumption_lines(label, one))) for one in sets)
