"""Small seeded graphs with cycles, and what brute force says of them."""

from dataclasses import dataclass
from itertools import pairwise
from math import inf
from random import Random

from cilog.subjects.search.problem import Problem

START = "n0"


@dataclass
class Graph:
    arcs: dict[str, dict[str, float]]  # each node's neighbors, in order, with their costs
    goals: list[str]
    estimates: dict[str, float]

    def problem(self):
        return Problem(
            neighbors=lambda node: list(self.arcs[node]),
            is_goal=self.goals.__contains__,
            cost=lambda source, target: self.arcs[source][target],
            estimate=self.estimates.__getitem__,
        )

    def program(self):
        lines = [f"is_goal({goal})." for goal in self.goals]
        for node, arcs in self.arcs.items():
            lines.append(f"neighbors({node}, [{', '.join(arcs)}]).")
            lines += [f"cost({node}, {target}, {cost})." for target, cost in arcs.items()]
            lines.append(f"h({node}, {self.estimates[node]}).")
        return "\n".join(lines)

    def cost(self, path):
        return sum(self.arcs[source][target] for source, target in pairwise(path))

    def paths(self, start=START):
        """Return every path from the start that has no cycle."""
        paths = [[start]]
        for path in paths:
            paths += [[*path, node] for node in self.arcs[path[-1]] if node not in path]
        return paths

    def solutions(self, start=START):
        return [path for path in self.paths(start) if path[-1] in self.goals]

    def true_cost(self, start=START):
        return min(map(self.cost, self.solutions(start)), default=inf)


def random_graph(seed, costs=(0, 0, 1, 2, 3, 5, 8), has_cycles=True):
    """Return a graph whose estimates are admissible, and often inconsistent."""
    random = Random(seed)
    nodes = [f"n{number}" for number in range(random.randint(3, 8))]
    arcs = {}
    for place, node in enumerate(nodes):
        targets = nodes if has_cycles else nodes[place + 1 :]
        chosen = random.sample(targets, min(len(targets), random.choice((0, 1, 2, 2, 3, 3, 4))))
        arcs[node] = {target: random.choice(costs) for target in chosen}
    graph = Graph(arcs, random.sample(nodes, random.randint(1, 2)), {})
    for node in nodes:
        most = min(graph.true_cost(node), 20)
        graph.estimates[node] = random.choice((0, most // 2, most))
    return graph
