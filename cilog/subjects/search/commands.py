"""The command that says whether a search heuristic is admissible and consistent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from cilog.engine.outcomes import Answer, BoundReached, Outcome
from cilog.errors import LimitError
from cilog.explain.ask import next_outcome, verdict
from cilog.session.command import SessionState, command
from cilog.session.dialog import Dialog, Request, line
from cilog.session.statements import refusal
from cilog.session.workspace import Workspace
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, new_var, operands

if TYPE_CHECKING:
    from cilog.subjects.search.heuristics import Coverage


@command("check_heuristic [NAME,] START")
def check_heuristic(state: SessionState, request: Request) -> Dialog[None]:
    """Say whether a search heuristic is admissible and consistent.

    It looks at every node that START can reach, and gives a counterexample if there is
    one. NAME may be left out for h/2, and START may be a name that start/2 gives:
        check_heuristic arad.
        check_heuristic misplaced, easy.
    """
    *named, start = operands(request.argument, ",")
    if len(named) > 1:
        raise refusal(
            request.typed,
            "check_heuristic takes a heuristic's name and one start node",
            "For example: check_heuristic h, arad.",
        )
    workspace, heuristic = state.workspace, named[0] if named else "h"
    goal = ("heuristic_fault", heuristic, _node_named(workspace, start), new_var("Fault"))
    query = workspace.prover.query(goal)
    coverages: list[Coverage] = []
    query.new_observer = lambda: lambda observed: coverages.append(observed.event)
    outcome = yield from next_outcome(state, query)
    if isinstance(outcome, BoundReached):
        yield from verdict(workspace, goal, outcome)
    elif coverages:
        outcomes: list[Outcome | None] = [outcome]
        if isinstance(outcome, Answer):
            with suppress(LimitError):  # the coverage tells of it
                outcomes.append(query.next())  # the kinds of fault take turns
        faults = [found.values["Fault"] for found in outcomes if isinstance(found, Answer)]
        first = {fault[0]: list(map(format_term, fault[1:])) for fault in reversed(faults)}
        yield line("\n".join(_findings(format_term(heuristic), first, coverages[-1])))


def _node_named(workspace: Workspace, start: Term) -> Term:
    if type(start) is str and workspace.database.meaning(("start", 2)):
        outcome = workspace.prover.query(("start", start, new_var("Node"))).next()
        if isinstance(outcome, Answer):
            return outcome.values["Node"]
    return start


def _findings(name: str, faults: dict[str, list[str]], coverage: Coverage) -> Iterator[str]:
    """Word the first fault of each kind, which is given by its name and printed arguments."""
    if "overestimates" in faults:
        node, estimate, cost = faults["overestimates"]
        yield f"{name} is not admissible."
        yield f"  It estimates {estimate} at {node}, but the cheapest path to a goal costs {cost}."
    elif coverage.is_complete and not coverage.has_goal:
        yield "No goal can be reached from this start, so no estimate is too high."
    elif coverage.is_complete:
        yield f"{name} is admissible: it never overestimates the cost to a goal."
    else:
        yield f"It is not known whether {name} is admissible."
    if "inconsistent" in faults:
        source, target, before, cost, after = faults["inconsistent"]
        yield f"{name} is not consistent."
        arc = f"the arc from {source} to {target}, which costs {cost}"
        yield f"  It falls from {before} to {after} on {arc}."
    elif not coverage.is_complete:
        yield f"It is not known whether {name} is consistent."
    elif faults:
        yield f"{name} never falls by more than an arc's cost, but it is not 0 at every goal."
    else:
        yield f"{name} is consistent: it never falls by more than an arc's cost."
    if coverage.is_complete:
        yield f"Nodes checked: {coverage.nodes:,}, which is all that the start can reach."
    else:
        yield f"Only the nearest {coverage.nodes:,} nodes were checked, which is the limit."
