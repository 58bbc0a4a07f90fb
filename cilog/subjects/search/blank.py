"""A search problem as it is set: the graph with its costs and estimates, and no working."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cilog.engine.run import Context
from cilog.pictures import scene as pictures
from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import Edge, Mark, Part, Point, Scene
from cilog.pictures.text import number_text
from cilog.subjects.search.problem import Node, Problem
from cilog.subjects.search.program import ProgramGraph, standard_order
from cilog.subjects.search.tree_view import Start, node_text
from cilog.terms.frozen import thaw

MAX_NODES = 40


@dataclass
class GraphDrawing:
    """The parts that stand for all that the start can reach. A two-way arc is one edge."""

    neighbors: dict[Node, list[Node]]
    goals: list[Node]
    nodes: dict[Node, pictures.Node]
    labels: dict[Node, str]
    edges: dict[tuple[Node, Node], Edge]

    @property
    def has_costs(self) -> bool:
        return any(edge.label for edge in self.edges.values())

    @property
    def has_two_way_arcs(self) -> bool:
        return any(not edge.is_one_way and a != b for (a, b), edge in self.edges.items())

    def blank(self) -> Scene:
        """Return a new scene, of one step."""
        edges = [*dict.fromkeys(self.edges.values())]
        scene = Scene("", is_tree=False, nodes=[*self.nodes.values()], edges=edges)
        scene.step()
        for node, drawn in self.nodes.items():
            scene.mark(drawn, Mark.UNSEEN, self.labels[node])
        for edge in edges:
            scene.mark(edge, Mark.UNSEEN)
        if loops := [edge.source.label for edge in edges if edge.source is edge.target]:
            scene.note = f"An arc from a node to itself is not drawn, at {', '.join(loops)}."
        return scene

    def parts_along(self, path: Sequence[Node]) -> list[Part]:
        return [*(self.nodes[node] for node in path), *(self.edges[arc] for arc in pairwise(path))]

    def order_of_neighbors(self) -> str:
        """Return each node's neighbors in words, or nothing if all are in alphabetical order."""
        key = standard_order()
        if all(others == sorted(others, key=key) for others in self.neighbors.values()):
            return ""
        return "; ".join(
            f"{', '.join(self.nodes[other].label for other in others)} for {self.nodes[node].label}"
            for node, others in self.neighbors.items()
            if len(others) > 1
        )


def graph_drawing(
    context: Context, problem: Problem, start: Node, with_costs: bool, with_estimates: bool
) -> GraphDrawing | None:
    """Follow every arc from the start. Return None if there are too many nodes to draw."""
    depths, found = {start: 0}, [start]
    neighbors: dict[Node, list[Node]] = {}
    for node in found:
        neighbors[node] = [*problem.neighbors(node)]
        for other in neighbors[node]:
            if other not in depths:
                depths[other] = depths[node] + 1
                found.append(other)
        if len(found) > MAX_NODES:
            return None
    hints = DrawingHints(positions=context.relation("position", 1, 2))
    places = {node: hints.place(thaw(node)) for node in found}
    if not all(places.values()):
        places = {**_in_columns(depths)}
    nodes = {node: pictures.Node(node_text(thaw(node)), at=places[node]) for node in found}
    estimate, cost = problem.estimate or (lambda node: 0), problem.cost or (lambda a, b: 1)
    labels = {node: f"h={number_text(estimate(node))}" if with_estimates else "" for node in found}
    costs = {
        (node, other): number_text(cost(node, other)) if with_costs else ""
        for node in found
        for other in neighbors[node]
    }
    edges: dict[tuple[Node, Node], Edge] = {}
    for (node, other), label in costs.items():
        is_one_way = costs.get((other, node)) != label
        back = None if is_one_way else edges.get((other, node))
        edges[node, other] = back or Edge(nodes[node], nodes[other], label, is_one_way)
    return GraphDrawing(neighbors, [*filter(problem.is_goal, found)], nodes, labels, edges)


def problem_scene(start: Start, context: Context) -> Scene | None:
    """Return the graph that a search ran on, unless it is too large or lies on a grid."""
    if start.node is None or context.relation("grid_size", 0, 2):
        return None
    problem = ProgramGraph(
        context, None if start.heuristic is None else thaw(start.heuristic)
    ).problem
    drawing = graph_drawing(
        context, problem, start.node, "g" in start.figures, "h" in start.figures
    )
    if drawing is None:
        return None
    scene, goals = drawing.blank(), ", ".join(drawing.nodes[goal].label for goal in drawing.goals)
    scene.note = f"Start: {drawing.nodes[start.node].label}. Goal: {goals or 'none'}. {scene.note}"
    return scene


def _in_columns(depths: dict[Node, int]) -> dict[Node, Point]:
    """Put the nodes that are equally far from the start in a column."""
    heights, rows = Counter(depths.values()), Counter[int]()
    places: dict[Node, Point] = {}
    for node, depth in depths.items():
        places[node] = 1.5 * depth, rows[depth] - (heights[depth] - 1) / 2
        rows[depth] += 1
    return places
