"""What a search says beside its answers, where they could mislead."""

from cilog.subjects.search.problem import Problem
from cilog.subjects.search.strategies import GoalTest, Prune, Strategy

LONGER_PATHS = (
    "There are longer paths that the depth bound left untried. "
    "Raise the bound, or use iterative_deepening."
)
OTHER_PATHS = (
    "The search dropped paths to nodes that it had visited. "
    "With the option prune(cycles), it gives every path that has no cycle."
)
OUTSIDE_BEAM = (
    "A beam gives up all but the best paths of each level, so a path may exist. "
    "Widen the beam, or use best_first."
)

_CHEAPEST = "find the cheapest path"
PROMISES = {
    "depth_bounded": "find a path that is within its bound",
    "iterative_deepening": "find the path with fewest arcs",
    "lowest_cost_first": _CHEAPEST,
    "astar": _CHEAPEST,
    "ida_star": _CHEAPEST,
    "branch_and_bound": _CHEAPEST,
}


def voided_promise(
    strategy: Strategy, problem: Problem, prune: Prune, goal_test: GoalTest
) -> str | None:
    """Say which conventions cost a strategy its guarantee, if any do."""
    name = strategy.name
    is_by_cost = name in ("lowest_cost_first", "astar")
    is_informed = strategy.uses_estimate and problem.estimate is not None
    if name not in PROMISES or (is_by_cost and not is_informed and problem.cost is None):
        return None  # with no costs or estimates, those two are breadth-first
    causes = []
    if goal_test is GoalTest.GENERATED and (is_by_cost or name == "ida_star"):
        causes.append("goal_test(generated)")
    if prune is Prune.GENERATED or (prune is Prune.EXPANDED and (is_informed or not is_by_cost)):
        causes.append(f"prune({prune.value})")
    if not causes:
        return None
    unless = ", unless h is consistent" if is_by_cost and causes == ["prune(expanded)"] else ""
    return f"With {' and '.join(causes)}, {name} may not {PROMISES[name]}{unless}."
