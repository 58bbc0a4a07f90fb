"""The program's `neighbors/2`, `is_goal/1`, `cost/3` and `h/2`, as a problem over frozen terms."""

from collections.abc import Callable
from functools import cache, cmp_to_key
from typing import Any

from cilog.engine.arithmetic import Number
from cilog.engine.run import Context
from cilog.engine.state_callbacks import StateCallback
from cilog.errors import GoalError
from cilog.library.arguments import evaluate_first, is_nil, shown
from cilog.subjects.search.frontiers import SortKey
from cilog.subjects.search.problem import Node, Problem
from cilog.terms.codec import Codec
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import Float, Term, Var, deref, key_of, split_list
from cilog.terms.order import compare
from cilog.terms.walk import copy

GROUND = "A search compares nodes, so every part of a node needs a value."
CHANGES = (
    "{} draws a random number, so {} changes between calls, and a picture or a later answer "
    "may disagree with this one. Draw the numbers once, and state them as facts."
)
MAX_INTEGER = 10**300  # so that a sum of integers can still be added to a float


def start_node(term: Term) -> Node:
    """Return the node that a search starts from."""
    node = freeze(term)
    if node is None:
        raise GoalError(f"the start node {shown(term)} has a variable in it", GROUND)
    return node


def standard_order() -> SortKey:
    """Return the key that sorts nodes as the standard order does their terms."""
    key = cmp_to_key(compare)
    return cache(lambda node: key(thaw(node)))


def checked_cost(source: Term, target: Term, cost: Term) -> Number:
    """Return what `cost/3` gave for an arc, as a number."""
    return _amount(cost, lambda: f"the cost of the arc from {shown(source)} to {shown(target)}")


def checked_estimate(node: Term, estimate: Term) -> Number:
    """Return what a heuristic gave for a node, as a number."""
    return _amount(estimate, lambda: f"the estimate for {shown(node)}")


def _words(reason: Term) -> str:
    reason = deref(reason)
    return reason if type(reason) is str else shown(reason)


def _amount(term: Term, subject: Callable[[], str]) -> Number:
    term = deref(term)
    number = term.value if type(term) is Float else term
    if type(number) is int and number > MAX_INTEGER:
        repair = "Use a smaller number, or for infinity compute one with `X is inf`."
        raise GoalError(f"{subject()} is over 10**300, which is too large to add up", repair)
    if type(number) is int or type(number) is float:
        if number >= 0:
            return number
        repair = "Costs and estimates must be 0 or more, or the best path could be missed."
        raise GoalError(f"{subject()} is {shown(term)}, which is not 0 or more", repair)
    if type(term) is Var:
        raise GoalError(f"{subject()} was given no value", "Its last argument must be a number.")
    raise GoalError(f"{subject()} is {shown(term)}, which is not a number", evaluate_first(term))


class ProgramGraph:
    """Calls the clauses, and checks what they give. The heuristic is `h/2` unless one is named."""

    def __init__(self, context: Context, heuristic: Term | None) -> None:
        self._context = context
        self._bound = context.bound  # it counts random draws
        neighbors, is_goal = context.relation("neighbors", 1, 1), context.relation("is_goal", 1, 0)
        if neighbors is None:
            raise GoalError(
                "a search needs neighbors/2 or move/2, and the program has neither",
                'Give the arcs, as in neighbors(a, [b, c]), or load a problem: "load romania."',
            )
        if is_goal is None:
            repair = "Say which nodes are goals, as in is_goal(g)."
            raise GoalError("a search needs is_goal/1, and the program has none", repair)
        self._codec = codec = Codec()
        self._neighbors = StateCallback(context, "neighbors", 1, codec, self._listed)
        move = None
        if not neighbors.is_users and context.relation("move", 1, 1):
            move = StateCallback(context, "move", 1, codec, self._neighbor)
        self._costs: Any = context.relation("cost", 2, 1)
        estimator = "h" if heuristic is None else heuristic
        self._estimates: Any = None
        if context.relation(estimator, 1, 1):
            self._estimates = StateCallback(context, estimator, 1, codec, self._estimate)
        elif heuristic is not None:
            name, arity = key_of(heuristic)
            raise GoalError(
                f"the heuristic needs {shown(name)}/{arity + 2}, and the program has none",
                "A heuristic relates a node to its estimate, as h(Node, Estimate) does.",
            )
        self._has_hinted = False
        self.problem = Problem(
            move.all_for if move else self.neighbors,
            StateCallback(context, "is_goal", 0, codec).holds_for,
            self.cost if self._costs else None,
            self.estimate if self._estimates else None,
            None if heuristic is None else freeze(heuristic),
        )

    def neighbors(self, node: Node) -> list[Node]:
        lists: list[list[Node]] = self._neighbors.lists_for(node)
        if len(lists) == 1:
            return lists[0]
        return list(dict.fromkeys(neighbor for nodes in lists for neighbor in nodes))

    def cost(self, source: Node, target: Node) -> Number:
        arc = self._codec.focus(source), self._codec.thaw(target)
        draws = self._bound.inputs
        cost: Number | None = self._costs.first(lambda given: checked_cost(*arc, given), *arc)
        if self._bound.inputs != draws:
            self._context.hint(CHANGES.format("cost/3", "a cost"))
        if cost is None and not self._has_hinted:
            self._has_hinted = True
            self._context.hint(
                f"cost/3 gives no cost for the arc from {shown(arc[0])} to {shown(arc[1])}. "
                "Such an arc costs 1."
            )
        return 1 if cost is None else cost

    def estimate(self, node: Node) -> Number:
        draws = self._bound.inputs
        estimate = self._estimates.first_for(node) or 0
        if self._bound.inputs != draws:
            self._context.hint(CHANGES.format("The heuristic", "an estimate"))
        return estimate

    def obstacle(self, start: Term) -> str | None:
        """Return the reason that `no_path_because/2` gives for not searching from a start.

        It speaks for the graph of its own file, so it is ignored once anything else has a part.
        """
        predicates = self._context.store.database.predicates
        reasons = self._context.relation("no_path_because", 1, 1)
        keys = ("no_path_because", 2), ("is_goal", 1), ("move", 2), ("neighbors", 2)
        defined = [predicates[key] for key in keys if key in predicates]
        if reasons is None or len({c.origin for one in defined for c in one.clauses}) != 1:
            return None
        reason: str | None = reasons.first(_words, copy(start))
        return reason

    def _estimate(self, term: Term) -> Number:
        is_plain = type(term) is int and 0 <= term <= MAX_INTEGER
        return term if is_plain else checked_estimate(self._codec.term, term)

    def _listed(self, neighbors: Term) -> list[Node]:
        items, end = split_list(neighbors)
        if not is_nil(end):
            raise GoalError(
                f"neighbors/2 gives {shown(neighbors)} for {shown(self._codec.term)}, "
                "which is not a list",
                "Put all of a node's neighbors in one list, as in neighbors(a, [b, c]).",
            )
        nodes = list(map(self._codec.freeze, items))
        return list(map(self._neighbor, items)) if None in nodes else nodes

    def _neighbor(self, term: Term) -> Node:
        node = self._codec.freeze(term)
        if node is None:
            subject = f"{shown(term)}, a neighbor of {shown(self._codec.term)},"
            raise GoalError(f"{subject} has a variable in it", GROUND)
        return node
