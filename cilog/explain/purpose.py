"""Why a goal is being tried: the rules that are under way, from its own up to the query."""

from typing import NamedTuple

from cilog.engine.query import Query
from cilog.engine.stepping.state import Rule, ancestors
from cilog.explain.proof import Branch, Proof


class Purpose(NamedTuple):
    """A rule under way. The goals of its body before the current one have been proved."""

    head: Proof
    body: list[Proof]
    current: int


def purposes_of(query: Query) -> list[Purpose]:
    """Return the rules behind the question or error at which a query has stopped."""
    state = query.stopped().state
    branch = Branch(state)
    return [
        Purpose(
            Proof(branch, goal.parent.goal, goal.parent),
            [Proof(branch, sibling) for sibling in goal.parent.subgoals],
            goal.index,
        )
        for goal in ancestors(state.agenda[0])
        if goal.parent.rule in (Rule.CLAUSE, Rule.QUERY)
    ]
