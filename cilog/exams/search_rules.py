"""The conventions of a search in words, so that a question has just one right answer."""

from collections.abc import Mapping

from cilog.exams.question import Words
from cilog.subjects.search import strategies
from cilog.subjects.search.blank import GraphDrawing
from cilog.subjects.search.strategies import Prune, Strategy
from cilog.terms.model import Term

TITLES = {
    "depth_first": "Depth-first search",
    "breadth_first": "Breadth-first search",
    "depth_bounded": "Depth-bounded search",
    "iterative_deepening": "Iterative deepening",
    "lowest_cost_first": "Lowest-cost-first search",
    "best_first": "Greedy best-first search",
    "astar": "A* search",
    "ida_star": "IDA* search",
    "branch_and_bound": "Depth-first branch and bound",
    "hill_climbing": "Hill climbing",
    "beam": "Beam search",
}

_METHODS = {
    "depth_first": "The frontier is a stack of paths.",
    "breadth_first": "The frontier is a queue of paths.",
    "depth_bounded": "Search depth-first. A path of {bound} arcs is not expanded.",
    "iterative_deepening": "Each pass is depth-first, and does not expand a path with as many arcs "
    "as its bound. The bounds are 0, 1, 2 and so on.",
    "lowest_cost_first": "Select the path of least cost.",
    "best_first": "Select the path whose end node has the least h.",
    "astar": "Select the path of least f = g + h, where g is its cost.",
    "ida_star": "Each pass is depth-first, and drops a selected path if its f = g + h is over the "
    "bound. The first bound is the start's h, and the next is the least f that was over the last.",
    "branch_and_bound": "Search depth-first until the frontier is empty. The bound is the cost of "
    "the best path to a goal so far. Drop a selected path unless its f = g + h is below the bound.",
    "hill_climbing": "Search depth-first, with backtracking, trying neighbors in order of least h.",
    "beam": "Search a level at a time. Keep the {width} paths of least h in each level, and select "
    "them in order of h.",
}

_PRUNINGS: dict[type[strategies.Pruning], str] = {
    strategies.Pruning: "No path is pruned for reaching a node again.",
    strategies.Cycles: "Do not add a path that comes back to one of its own nodes.",
    strategies.FirstGenerated: "Do not add a path to a node that has been on the frontier.",
    strategies.NeverGenerated: "Do not add a path to a node that has been on the frontier.",
    strategies.NeverExpanded: "Drop a selected path if its end node has been expanded.",
    strategies.FirstSelected: "Drop a path, when it is made or selected, if its end node has been "
    "expanded.",
    strategies.CheapestGenerated: "Add a path only if it is the cheapest yet to its end node. Drop "
    "a selected path if a cheaper one to its end node has been added since.",
    strategies.CheapestSelected: "Drop a path, when it is made or selected, if another to its end "
    "node that is at least as {good} has been selected.",
}

_TIES = {
    "earliest": "the one that was added first",
    "latest": "the one that was added last",
    "alphabetical": "the one whose end node is first in the alphabet, and then the one added first",
    "alphabetical_path": "the one that is first in the alphabet, read from the start",
}


def rules_of(
    strategy: Strategy, settings: Mapping[str, Term], width: int | None, drawing: GraphDrawing
) -> list[Words]:
    """Return the rules of selection, order, pruning and the goal test."""
    rules: list[Words] = [_METHODS[strategy.name].format(bound=strategy.depth_bound, width=width)]
    ties, listed = settings.get("ties", "earliest"), drawing.order_of_neighbors()
    order = f"in this order: {listed}" if listed else "in alphabetical order"
    if strategy.orders_neighbors and strategy.name != "hill_climbing":
        reverse = f"in the reverse of this order: {listed}"
        order = {
            "earliest": order,
            "latest": reverse if listed else "in reverse alphabetical order",
        }.get(ties, "in alphabetical order")
        rules.append(f"Select the paths to a node's neighbors {order}.")
    else:
        rules.append(f"Add the paths to a node's neighbors {order}.")
        rules.append(f"Of paths that tie, select {_TIES[ties]}.")
    pruning = type(strategy.pruning_for(Prune(settings.get("prune", "visited"))))
    words = _PRUNINGS[pruning].format(good="cheap" if strategy.uses_cost else "short")
    if strategy.passes in (strategies.Passes.DEEPER, strategies.Passes.COSTLIER):
        if pruning is strategies.CheapestSelected:
            better = "cheaper" if strategy.uses_cost else "shorter"
            words += f" A path from an earlier pass counts only if it is {better}."
        elif pruning not in (strategies.Pruning, strategies.Cycles):
            words += " Each pass starts afresh."
    when = "it is selected"
    if settings.get("goal_test") == "generated":
        when = "it is added to the frontier"
    return [*rules, words, f"Test whether a path reaches a goal when {when}."]
