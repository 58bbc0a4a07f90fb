"""Decides where the nodes of a picture go."""

from collections.abc import Callable, Mapping
from itertools import accumulate, combinations
from math import cos, inf, sin, tau
from typing import TypeAlias

from cilog.views.ink import SMALL, Point, width_of
from cilog.views.scene import Node, Scene
from cilog.views.shapes import edge_text
from cilog.views.tidy import tidy

# A front end's way to run Graphviz: DOT goes in, and its `plain` format or None comes out.
Graphviz: TypeAlias = Callable[[str], str | None]

GAP = 16  # between neighbors in a tree
CLEARANCE = 30  # between the nodes of a graph
WIDEST_GRAPH = 5_000
POINTS_PER_INCH = 72


def tree_places(scene: Scene, sizes: Mapping[Node, Point]) -> dict[Node, Point]:
    """Return the middle of each node, with the levels in rows."""
    children: dict[Node, list[Node]] = {}
    widths = {node: width for node, (width, _) in sizes.items()}
    for edge in scene.edges:
        children.setdefault(edge.source, []).append(edge.target)
        widths[edge.target] = max(widths[edge.target], width_of(edge_text(edge), SMALL))
    targets = {edge.target for edge in scene.edges}
    places = tidy([node for node in sizes if node not in targets], children, widths, GAP)
    heights: dict[int, float] = {}
    for node, (_, depth) in places.items():
        heights[depth] = max(heights.get(depth, 0), sizes[node][1])
    reach = max((abs(places[e.source][0] - places[e.target][0]) for e in scene.edges), default=0)
    drop = (66 if any(edge.label for edge in scene.edges) else 44) + min(reach / 16, 90)
    tops = [0, *accumulate(heights[depth] + drop for depth in range(len(heights)))]
    return {node: (x, tops[depth] + sizes[node][1] / 2) for node, (x, depth) in places.items()}


def graph_places(
    scene: Scene, sizes: Mapping[Node, Point], graphviz: Graphviz | None
) -> dict[Node, Point]:
    """Place nodes by the program's coordinates, or else by Graphviz, or else in a circle."""
    given = {node: node.at for node in sizes if node.at}
    labels = {
        frozenset((edge.source, edge.target)): width_of(edge_text(edge), SMALL)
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
    widest: float = WIDEST_GRAPH,
) -> dict[Node, Point] | None:
    """Scale places until no nodes touch. Return None if some are missing or too close for that."""
    if len(places) < len(sizes):
        return None
    scale = extent = 0.0
    for a, b in combinations(places, 2):
        apart = [abs(p - q) for p, q in zip(places[a], places[b], strict=True)]
        needed = [(p + q) / 2 + CLEARANCE for p, q in zip(sizes[a], sizes[b], strict=True)]
        needed[0] += max(labels.get(frozenset((a, b)), 0) - CLEARANCE / 2, 0)
        scale = max(scale, min(n / d if d else inf for n, d in zip(needed, apart, strict=True)))
        extent = max(extent, *apart)
    if scale == inf or scale * extent > widest:
        return None
    if extent:
        scale = max(scale, min(70 * len(places), 560) / extent)
    return {node: (x * scale, y * scale) for node, (x, y) in places.items()}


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
