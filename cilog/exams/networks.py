"""Random constraint networks to solve by hand, and what makes one worth setting."""

import operator
from collections.abc import Sequence
from math import cos, sin, tau
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from cilog.subjects.csp import problem as events
from cilog.subjects.csp.problem import Constraint, Event, Inference, Problem, Relation

TESTS = {"<": operator.lt, ">": operator.gt, "\\=": operator.ne, "=": operator.eq}
RELATIONS = [Relation(name, TESTS[name]) for name in ("<", ">", "<", ">", "\\=", "=")]


class Network(NamedTuple):
    problem: Problem
    clauses: str


def random_network(random: Random, size: int) -> Network:
    """The variables stand in a ring. The constraints run round it, and across from one of them."""
    names = ascii_lowercase[:size]
    ring = random.sample(names, size)
    pairs = [(ring[n - 1], ring[n]) for n in range(size)]
    pairs += [(ring[0], other) for other in random.sample(ring[2:-1], (size - 2) // 2)]
    domains = {name: sorted(random.sample(range(1, 6), random.choice([3, 4, 4]))) for name in names}
    scopes = sorted(map(sorted, pairs))
    relations = [random.choice(RELATIONS) for _ in scopes]
    turns = {name: tau * (ring.index(name) + 0.5) / size for name in names}
    stated = [*zip(scopes, relations, strict=True)]
    groups = [
        [f"domain({name}, {values})." for name, values in domains.items()],
        [f"constraint([{a}, {b}], {relation.name})." for (a, b), relation in stated],
        [f"position({n}, {round(14 * sin(t))}, {round(9 * cos(t))})." for n, t in turns.items()],
    ]
    constraints = [Constraint(tuple(scope), relation) for scope, relation in stated]
    problem = Problem(dict(domains.items()), constraints)
    return Network(problem, "\n\n".join(map("\n".join, groups)) + "\n")


def propagation_flaw(recorded: Sequence[Event]) -> str | None:
    """Say why a run of AC-3 is not worth setting, if it is not."""
    if not isinstance(recorded[-1], events.Propagated):
        return "had no solution"
    revisions = [event for event in recorded if isinstance(event, events.Revised)]
    if sum(bool(one.removed) for one in revisions) < 3:
        return "pruned too little"
    again = revisions[len({one.arc for one in revisions}) :]
    return None if any(one.removed for one in again) else "needed no arc a second time"


def search_flaw(recorded: Sequence[Event], inference: Inference, size: int) -> str | None:
    """Say why a run of backtracking is not worth setting, if it is not."""
    kinds = [*map(type, recorded)]
    if events.Solved not in kinds:
        return "had no solution"
    if kinds.count(events.Assigned) > 5 * size:
        return "took too many steps"
    if kinds.count(events.Assigned) < 2:
        return "needed no search"
    if inference is not Inference.NONE and events.Removed not in kinds:
        return "pruned nothing"
    # Arc consistency leaves next to no dead ends in so small a network.
    is_easy = inference is not Inference.ARC_CONSISTENCY and events.Backtracked not in kinds
    return "needed no backtracking" if is_easy else None


def has_tie(recorded: Sequence[Event]) -> bool:
    return any(one.ties for one in recorded if isinstance(one, events.Selected | events.Assigned))
