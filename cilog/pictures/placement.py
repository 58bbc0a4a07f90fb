"""Where everything in a scene goes: its nodes, the routes of its edges, and their labels.

In a tree, an edge ends above its label, so no edge crosses one. In a small graph, an edge bends
around any node in its way, and a label slides along its edge to where it covers least.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import hypot
from typing import NamedTuple, TypeAlias

from cilog.pictures.ink import SMALL
from cilog.pictures.layout import Graphviz, graph_layout, tree_layout
from cilog.pictures.scene import SOLUTION, Edge, Node, Point, Scene
from cilog.pictures.shapes import label_size

Route: TypeAlias = tuple[Point, ...]

MAX_ROUTED_EDGES = 60  # with more, they are straight
MARGIN = 14
LANE = 36  # the step by which an edge bends
BENDS = (0, 1, -1, 2, -2, 3, -3, 4, -4)
SHARES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78)  # of the way along an edge


class Area(NamedTuple):
    """An upright rectangle."""

    middle: Point
    size: Point

    def grown(self, by: Point) -> "Area":
        return Area(self.middle, (self.size[0] + by[0], self.size[1] + by[1]))

    def overlaps(self, other: "Area") -> bool:
        return self.grown(other.size).is_crossed_by((other.middle, other.middle))

    def is_crossed_by(self, route: Route) -> bool:
        """Clip each segment to the rectangle, as Liang and Barsky do, and see if any is left."""
        for start, end in pairwise(route):
            enters, leaves = 0.0, 1.0
            for a, b, middle, size in zip(start, end, self.middle, self.size, strict=True):
                if a != b:
                    near, far = sorted((middle + s * size - a) / (b - a) for s in (-0.5, 0.5))
                    enters, leaves = max(enters, near), min(leaves, far)
                elif abs(a - middle) >= size / 2:
                    leaves = 0
            if enters < leaves:
                return True
        return False

    def rim(self, towards: Point) -> Point:
        """Return where a line from the middle to a point leaves the rectangle."""
        (x, y), (width, height) = self.middle, self.size
        dx, dy = towards[0] - x, towards[1] - y
        share = 1 / max(abs(dx) / (width / 2), abs(dy) / (height / 2), 1)
        return x + dx * share, y + dy * share


class Placement(NamedTuple):
    """All of it lies between (0, 0) and `size`. An edge from a node to itself has no route."""

    size: Point
    nodes: dict[Node, Area]
    routes: dict[Edge, Route]
    labels: dict[Edge, Area]


def placed(scene: Scene, sizes: Mapping[Node, Point], graphviz: Graphviz | None) -> Placement:
    """Lay out a tree or a graph whose nodes have these sizes."""
    own = {node: size for node, size in sizes.items() if node.role != SOLUTION}
    if not own:
        return Placement((0, 0), {}, {}, {})
    places = tree_layout(scene, own) if scene.is_tree else graph_layout(scene, own, graphviz)
    right = max(x + sizes[node][0] / 2 for node, (x, _) in places.items())
    middle = sum(y for _, y in places.values()) / len(places)
    nodes = {
        node: Area(places.get(node, (right + 2 * MARGIN + size[0] / 2, middle)), size)
        for node, size in sizes.items()
    }
    routes, labels = (_branches if scene.is_tree else _arcs)(scene.edges, nodes)
    return _from_origin(nodes, routes, labels)


def _branches(
    edges: list[Edge], nodes: Mapping[Node, Area]
) -> tuple[dict[Edge, Route], dict[Edge, Area]]:
    routes: dict[Edge, Route] = {}
    labels: dict[Edge, Area] = {}
    floors: dict[int, float] = {}  # of the tallest node at each level, by the level's top
    for (_, y), (_, height) in nodes.values():
        level = round(y - height / 2)
        floors[level] = max(floors.get(level, y), y + height / 2)
    stalk = SMALL + 12 if any(edge.label for edge in edges) else 0
    for edge in edges:
        (x, y), (_, height) = nodes[edge.source]
        (end, below), (_, tall) = nodes[edge.target]
        top, floor = below - tall / 2, floors[round(y - height / 2)]
        route = (x, y + height / 2), (x, floor), (end, top - stalk), (end, top)
        routes[edge] = tuple(dict.fromkeys(route))
        if edge.label:
            labels[edge] = Area((end, top - stalk / 2 - 2), label_size(edge))
    return routes, labels


def _arcs(
    edges: list[Edge], nodes: Mapping[Node, Area]
) -> tuple[dict[Edge, Route], dict[Edge, Area]]:
    routes: dict[Edge, Route] = {}
    labels: dict[Edge, Area] = {}
    is_small = len(edges) <= MAX_ROUTED_EDGES
    obstacles = {node: area.grown((8, 8)) for node, area in nodes.items()} if is_small else {}
    taken: dict[frozenset[Node], list[Point]] = {}  # the middles of the edges between two nodes
    for edge in edges:
        if edge.source is edge.target:
            continue
        others = [area for n, area in obstacles.items() if n not in (edge.source, edge.target)]
        used = taken.setdefault(frozenset((edge.source, edge.target)), [])
        ways = [*_ways(nodes[edge.source], nodes[edge.target])]
        free = [way for way in ways if all(_apart(_along(way, 0.5), at) > 1 for at in used)] or ways
        clear = (way for way in free if not any(area.is_crossed_by(way) for area in others))
        routes[edge] = next(clear, free[0])
        used.append(_along(routes[edge], 0.5))
    for edge, route in routes.items():
        if not edge.label:
            continue
        spots = [Area(_along(route, share), label_size(edge)) for share in SHARES]
        covered = [*obstacles.values(), *labels.values()]
        lines = [line for line in routes.values() if line is not route]
        labels[edge] = _freest(spots, covered, lines) if is_small else spots[1]
    return routes, labels


def _freest(spots: list[Area], areas: list[Area], lines: list[Route]) -> Area:
    return min(
        spots, key=lambda at: (sum(map(at.overlaps, areas)), sum(map(at.is_crossed_by, lines)))
    )


def _ways(source: Area, target: Area) -> Iterator[Route]:
    """Yield the straight route, and then ones that bend more and more."""
    (ax, ay), (bx, by) = source.middle, target.middle
    length = _apart(source.middle, target.middle) or 1
    yield source.rim(target.middle), target.rim(source.middle)
    for bend in BENDS[1:]:
        share = bend * LANE / length
        via = (ax + bx) / 2 + (by - ay) * share, (ay + by) / 2 - (bx - ax) * share
        yield source.rim(via), via, target.rim(via)


def _apart(a: Point, b: Point) -> float:
    return hypot(a[0] - b[0], a[1] - b[1])


def _along(route: Route, share: float) -> Point:
    segment, rest = divmod(share * (len(route) - 1), 1)
    (ax, ay), (bx, by) = route[int(segment) : int(segment) + 2]
    return ax + (bx - ax) * rest, ay + (by - ay) * rest


def around(areas: list[Area]) -> Area:
    """Return the least area that holds all of these."""
    xs, ys = (
        [area.middle[axis] + side * area.size[axis] for area in areas for side in (-0.5, 0.5)]
        for axis in (0, 1)
    )
    middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    return Area(middle, (max(xs) - min(xs), max(ys) - min(ys)))


def _from_origin(
    nodes: dict[Node, Area], routes: dict[Edge, Route], labels: dict[Edge, Area]
) -> Placement:
    bends = [Area(point, (0, 0)) for route in routes.values() for point in route[1:-1]]
    (x, y), (width, height) = around([*nodes.values(), *labels.values(), *bends])

    def moved(point: Point) -> Point:
        return point[0] - x + width / 2, point[1] - y + height / 2

    return Placement(
        (width, height),
        {node: Area(moved(at), size) for node, (at, size) in nodes.items()},
        {edge: tuple(map(moved, route)) for edge, route in routes.items()},
        {edge: Area(moved(at), size) for edge, (at, size) in labels.items()},
    )
