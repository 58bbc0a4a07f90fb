"""Decides where the nodes go.

Trees are laid out by contours, after Reingold and Tilford (1981). A graph takes the program's
coordinates, or else Graphviz's spring layout, or else a circle.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import accumulate, combinations
from math import copysign, cos, inf, sin, tau
from operator import gt
from typing import TypeAlias, TypeVar

from cilog.pictures.ink import SMALL, width_of
from cilog.pictures.scene import Node, Point, Scene
from cilog.pictures.shapes import edge_text

# A front end's way to run Graphviz: DOT goes in, and its `plain` format or None comes out.
Graphviz: TypeAlias = Callable[[str], str | None]
# Two nodes' middles must be this far apart, in x or in y.
Separations: TypeAlias = dict[tuple[Node, Node], Point]

GAP = 12  # between neighbors in a tree
CLEARANCE = 30  # between the nodes of a graph
ARROWHEAD = 24
MAX_GRAPH_WIDTH = 5_000
POINTS_PER_INCH = 72
SLIDE = 1_000, 700  # a graph any larger is squeezed, by the first factor at which nudging parts it
SQUEEZES = 0.6, 0.7, 0.8
NUDGES = 60
MAX_NUDGED = 100

Item = TypeVar("Item", bound=Hashable)
Contour: TypeAlias = list[tuple[float, float]]  # the left and right ends of each level of a tree


def tree_layout(scene: Scene, sizes: Mapping[Node, Point]) -> dict[Node, Point]:
    """Return the middle of each node, with the levels in rows."""
    children: dict[Node, list[Node]] = {}
    widths = {node: width for node, (width, _) in sizes.items()}
    for edge in scene.edges:
        children.setdefault(edge.source, []).append(edge.target)
        widths[edge.target] = max(widths[edge.target], width_of(edge_text(edge), SMALL))
    targets = {edge.target for edge in scene.edges}
    places = tidy_tree([node for node in sizes if node not in targets], children, widths, GAP)
    heights: dict[int, float] = {}
    for node, (_, depth) in places.items():
        heights[depth] = max(heights.get(depth, 0), sizes[node][1])
    reach = max((abs(places[e.source][0] - places[e.target][0]) for e in scene.edges), default=0)
    drop = (60 if any(edge.label for edge in scene.edges) else 40) + min(reach / 16, 90)
    tops = [0, *accumulate(heights[depth] + drop for depth in range(len(heights)))]
    return {node: (x, tops[depth] + sizes[node][1] / 2) for node, (x, depth) in places.items()}


def graph_layout(
    scene: Scene, sizes: Mapping[Node, Point], graphviz: Graphviz | None
) -> dict[Node, Point]:
    """Place nodes by the program's coordinates, or else by Graphviz, or else in a circle."""
    given = {node: node.at for node in sizes if node.at}
    labels = {
        frozenset((edge.source, edge.target)): width_of(edge_text(edge), SMALL)
        + ARROWHEAD * bool(edge.label and edge.is_one_way)
        for edge in scene.edges
    }
    places = _spread(given, sizes, labels)
    is_complete = 2 * len(labels) >= len(sizes) * (len(sizes) - 1)  # which suits a circle best
    if places is None and graphviz and not is_complete:
        places = _spread(_by_graphviz(scene, sizes, graphviz), sizes, labels)
    return places or _spread(_circle([*sizes]), sizes, {}, inf) or {}


def _spread(
    places: Mapping[Node, Point],
    sizes: Mapping[Node, Point],
    labels: Mapping[frozenset[Node], float],
    widest: float = MAX_GRAPH_WIDTH,
) -> dict[Node, Point] | None:
    """Scale places until no nodes touch. Return None if some are missing or too close for that."""
    if len(places) < len(sizes):
        return None
    separations: Separations = {}
    scale = extent = 0.0
    for a, b in combinations(places, 2):
        across, down = ((p + q) / 2 + CLEARANCE for p, q in zip(sizes[a], sizes[b], strict=True))
        label = labels.get(frozenset((a, b)), 0)
        separations[a, b] = (across + label, down + SMALL) if label else (across, down)
        apart = [abs(p - q) for p, q in zip(places[a], places[b], strict=True)]
        enough = (n / d if d else inf for n, d in zip(separations[a, b], apart, strict=True))
        scale, extent = max(scale, min(enough)), max(extent, *apart)
    if scale == inf or scale * extent > widest:
        return None
    if extent:
        scale = max(scale, min(70 * len(places), 560) / extent)
    spans = (scale * (max(axis) - min(axis)) for axis in zip(*places.values(), strict=True))
    is_sparse = widest < inf and any(map(gt, spans, SLIDE)) and len(places) <= MAX_NUDGED
    closer = (_nudged(_scaled(places, scale * by), separations) for by in SQUEEZES if is_sparse)
    return next(filter(None, closer), None) or _scaled(places, scale)


def _scaled(places: Mapping[Node, Point], scale: float) -> dict[Node, Point]:
    return {node: (x * scale, y * scale) for node, (x, y) in places.items()}


def _nudged(places: dict[Node, Point], separations: Separations) -> dict[Node, Point] | None:
    """Push apart the nodes that touch, so that one close pair does not make all the type small."""
    for _ in range(NUDGES):
        is_settled = True
        for (a, b), (across, down) in separations.items():
            (ax, ay), (bx, by) = places[a], places[b]
            x_short, y_short = across - abs(bx - ax), down - abs(by - ay)
            if min(x_short, y_short) > 1:
                dx = copysign(x_short / 2, bx - ax) if x_short < y_short else 0
                dy = 0 if dx else copysign(y_short / 2, by - ay)
                places[a], places[b] = (ax - dx, ay - dy), (bx + dx, by + dy)
                is_settled = False
        if is_settled:
            return places
    return None


def _circle(nodes: list[Node]) -> dict[Node, Point]:
    turns = {node: tau * number / len(nodes) for number, node in enumerate(nodes)}
    return {node: (1.3 * sin(turn), -cos(turn)) for node, turn in turns.items()}


def _by_graphviz(
    scene: Scene, sizes: Mapping[Node, Point], graphviz: Graphviz
) -> dict[Node, Point]:
    """Graphviz is given only numbers, so no text of the user's reaches it."""
    names = {node: f"n{number}" for number, node in enumerate(sizes)}
    lines = ["strict graph {", 'layout=neato; overlap=false; sep="+22"; node [shape=box, label=""]']
    for node, (width, height) in sizes.items():
        inches = f"width={width / POINTS_PER_INCH:.2f}, height={height / POINTS_PER_INCH:.2f}"
        lines.append(f"{names[node]} [{inches}]")
    lines += [f"{names[edge.source]} -- {names[edge.target]} [len=3]" for edge in scene.edges]
    rows = map(str.split, (graphviz("\n".join([*lines, "}"])) or "").splitlines())
    try:
        found = {row[1]: (float(row[2]), -float(row[3])) for row in rows if row[:1] == ["node"]}
    except (IndexError, ValueError):
        return {}
    return {node: found[name] for node, name in names.items() if name in found}


def tidy_tree(
    roots: Sequence[Item],
    children: Mapping[Item, Sequence[Item]],
    widths: Mapping[Item, float],
    gap: float,
) -> dict[Item, tuple[float, int]]:
    """Return the x of each item's middle, and its depth. Neighbors are at least `gap` apart."""
    downwards = list(roots)
    for item in downwards:
        downwards += children.get(item, ())
    offsets: dict[Item, float] = {}  # from the parent
    contours: dict[Item, Contour] = {}
    for item in reversed(downwards):
        own = children.get(item, ())
        shifts, below = _packed([contours.pop(child) for child in own], gap)
        offsets.update(zip(own, shifts, strict=True))
        contours[item] = [(-widths[item] / 2, widths[item] / 2), *below]
    shifts, _ = _packed([contours[root] for root in roots], 3 * gap)
    places = {root: (shift, 0) for root, shift in zip(roots, shifts, strict=True)}
    for item in downwards:
        x, depth = places[item]
        places.update({child: (x + offsets[child], depth + 1) for child in children.get(item, ())})
    return places


def _packed(contours: Sequence[Contour], gap: float) -> tuple[list[float], Contour]:
    """Push trees together in a row around 0. Return where each goes, and their joint contour."""
    joint: Contour = []
    shifts: list[float] = []
    for contour in contours:
        levels = list(zip(joint, contour, strict=False))
        shift = max((right + gap - left for (_, right), (left, _) in levels), default=0)
        shifts.append(shift)
        joint[: len(levels)] = [(left, right + shift) for (left, _), (_, right) in levels]
        joint += [(left + shift, right + shift) for left, right in contour[len(levels) :]]
    middle = shifts[-1] / 2 if shifts else 0
    centred = [(left - middle, right - middle) for left, right in joint]
    return [shift - middle for shift in shifts], centred
