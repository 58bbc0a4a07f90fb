"""Random graphs to search by hand: acyclic, with no arcs that cross, and with a consistent h."""

from itertools import pairwise
from math import ceil
from random import Random
from typing import NamedTuple

from cilog.exams.question import Unfit
from cilog.subjects.search.problem import Problem

START, GOAL = "s", "g"
NAMES = "abcdefijkmnpqrtuvw"  # none is h or looks like a digit
MAX_COST = 9


class Graph(NamedTuple):
    """`costs` has each node's neighbors in alphabetical order."""

    places: dict[str, tuple[int, int]]
    costs: dict[str, dict[str, int]]
    estimates: dict[str, int]

    @property
    def problem(self) -> Problem:
        costs = self.costs
        return Problem(
            costs.__getitem__, GOAL.__eq__, lambda a, b: costs[a][b], self.estimates.__getitem__
        )

    def clauses(self, with_costs: bool, with_estimates: bool) -> str:
        arcs = [(a, b, cost) for a, out in self.costs.items() for b, cost in out.items()]
        groups = [
            [f"start(exam, {START}).", f"is_goal({GOAL})."],
            [f"neighbors({node}, [{', '.join(out)}])." for node, out in self.costs.items()],
            [f"cost({a}, {b}, {cost})." for a, b, cost in arcs] * with_costs,
            [f"h({node}, {self.estimates[node]})." for node in self.costs] * with_estimates,
            [f"position({node}, {x}, {y})." for node, (x, y) in self.places.items()],
        ]
        return "\n\n".join("\n".join(group) for group in groups if group) + "\n"


def random_graph(random: Random, size: int) -> Graph:
    """Return nodes in columns from the start to the goal. An arc goes right, or up or down."""
    names = iter(random.sample(NAMES[: size - 2], size - 2))
    count = max(2, ceil((size - 2) / 3))
    heights = [(size - 2 + n) // count for n in range(count)]
    random.shuffle(heights)
    columns = [[START], *([next(names) for _ in range(height)] for height in heights), [GOAL]]
    places = {
        node: (3 * x, len(column) - 1 - 2 * row)
        for x, column in enumerate(columns)
        for row, node in enumerate(column)
    }
    arcs: list[tuple[str, str]] = []
    for left, right in pairwise(columns):
        arcs += [arc for arc in _staircase(random, left, right) if random.random() < 0.8]
        for pair in pairwise(right):
            if random.random() < 0.6:
                arcs.append(pair if random.random() < 0.5 else (pair[1], pair[0]))
    if len({target for _, target in arcs}) < size - 1:
        raise Unfit("had a node that cannot be reached")
    costs: dict[str, dict[str, int]] = {node: {} for node in [START, *NAMES[: size - 2], GOAL]}
    for source, target in sorted(arcs):
        costs[source][target] = random.randint(1, MAX_COST)
    if len(arcs) < size + size // 4 or len(costs[START]) < 2:
        raise Unfit("had too few choices")
    return Graph(places, costs, _estimates(random, costs))


def _staircase(random: Random, left: list[str], right: list[str]) -> list[tuple[str, str]]:
    """Return as many arcs between two columns as there can be with none crossing."""
    moves = [(1, 0)] * (len(left) - 1) + [(0, 1)] * (len(right) - 1)
    random.shuffle(moves)
    row = other = 0
    arcs = [(left[0], right[0])]
    for down_left, down_right in moves:
        row, other = row + down_left, other + down_right
        arcs.append((left[row], right[other]))
    return arcs


def _estimates(random: Random, costs: dict[str, dict[str, int]]) -> dict[str, int]:
    """Work back from the goal, keeping h(a) <= cost(a, b) + h(b). That makes h admissible too."""
    estimates = {GOAL: 0}
    while len(estimates) < len(costs):
        for node, out in costs.items():
            if node not in estimates and estimates.keys() >= out.keys():
                most = min((cost + estimates[b] for b, cost in out.items()), default=MAX_COST)
                estimates[node] = random.randint(max(1, most - 3 if out else 1), most)
    return estimates
