"""Decides which parts of a scene are drawn.

A scene is cropped to size, and a tree of paths is projected onto its grid or map if it has one.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil, sqrt

from cilog.pictures.scene import Edge, Grid, Mark, Node, Part, RoadMap, Scene, Style

MAX_NODES = 100  # in a still
MAX_EDGES = 600

# Of several paths along one arc, the one whose mark comes first here is the one that shows.
PRECEDENCE = (Mark.CHOSEN, Mark.CURRENT, Mark.NEW, Mark.DONE, Mark.WAITING, Mark.PRUNED)
LIVE = (Mark.DONE, Mark.NEW, Mark.WAITING)


def cropped(scene: Scene, max_nodes: int = MAX_NODES) -> Scene:
    """Return a scene with the same steps, cropped or projected to the parts that are drawn."""
    if not scene.has_paths:
        if scene.terrain:
            variables = [node for node in scene.nodes if node.role == "variable"]
            return replace(scene, nodes=variables, edges=[])
        return _truncated(scene, max_nodes)
    if graph := _graph_of(scene):
        return _projected(scene, *graph)
    tree = replace(_truncated(scene, max_nodes), terrain=None)
    parts: list[Part] = [*tree.nodes, *tree.edges]
    return _projected(tree, tree, {part: part for part in parts})


def line_alone(scene: Scene, max_nodes: int = MAX_NODES) -> Scene:
    """Return the way to a tree's answer as a scene of one step, winding from row to row."""
    line, is_long = scene.line, len(scene.line) > max_nodes
    if is_long:
        line = [*line[: max_nodes // 2], Node("…"), *line[1 - max_nodes // 2 :]]
    across = min(len(line), max(5, ceil(sqrt(2 * len(line)))))
    labels = {edge.target: edge.label for edge in scene.edges}
    alone = replace(scene.unplayed(), is_tree=False, has_paths=False, terrain=None, tables=[])
    alone.steps = [replace(scene.steps[-1], changes={})]
    images: dict[Node, Node] = {}
    for number, node in enumerate(line):
        row, column = divmod(number, across)
        images[node] = replace(node, at=(across - 1 - column if row % 2 else column, row))
        alone.mark(images[node], Mark.CHOSEN, scene.style(node).label)
    alone.nodes, alone.images = [*images.values()], {node: images[node] for node in line}
    alone.edges = [Edge(images[a], images[b], labels.get(b, ""), True) for a, b in pairwise(line)]
    for edge in alone.edges:
        alone.mark(edge, Mark.CHOSEN)
    alone.note = f"Only the {scene.legend.get(Mark.CHOSEN, 'answer')} is drawn here."
    return alone


def _truncated(scene: Scene, limit: int) -> Scene:
    """Keep the answer's nodes, if they are few enough, and then the earliest of the others."""
    answer = [node for node in scene.nodes if scene.style(node).mark is Mark.CHOSEN]
    kept = set([*dict.fromkeys(answer[: limit // 2] + scene.nodes)][:limit])
    edges = [edge for edge in scene.edges if edge.source in kept and edge.target in kept]
    notes = [scene.note]
    if len(scene.nodes) > limit:
        notes.append(f"Only {limit:,} of the {len(scene.nodes):,} nodes are drawn.")
    if len(edges) > MAX_EDGES:
        notes.append(f"Only {MAX_EDGES:,} of the {len(scene.edges):,} lines are drawn.")
    nodes = [node for node in scene.nodes if node in kept]
    return replace(scene, nodes=nodes, edges=edges[:MAX_EDGES], note=" ".join(notes).strip())


def _graph_of(tree: Scene) -> tuple[Scene, dict[Part, Part]] | None:
    """Return the graph under a tree of paths, and the part of it that each part stands for."""
    terrain = tree.terrain
    if terrain is None or not all(node.at for node in tree.nodes):
        return None
    roads = terrain if isinstance(terrain, RoadMap) else RoadMap((), ())
    places = {place.label: place for place in roads.places}
    arcs = {(arc.target, arc.source): arc for arc in roads.arcs if not arc.is_one_way}
    arcs |= {(arc.source, arc.target): arc for arc in roads.arcs}
    images: dict[Part, Part] = {}
    for node in tree.nodes:
        if isinstance(terrain, Grid):
            if node.at and (node.at[0] > terrain.columns or node.at[1] > terrain.rows):
                return None
            places.setdefault(node.label, Node(node.label, at=node.at))
        if node.label not in places:
            return None
        images[node] = places[node.label]
    for edge in tree.edges:
        ends = places[edge.source.label], places[edge.target.label]
        images[edge] = arcs.setdefault(ends, Edge(*ends))
    edges = [*dict.fromkeys(arcs.values())]
    graph = replace(tree, is_tree=False, nodes=[*places.values()], edges=edges)
    figures = tree.style(tree.nodes[0]).label
    if isinstance(terrain, Grid) and figures:
        name = figures.split()[-1].partition("=")[0]
        graph.note = f"{tree.note} The number on a square is {name}.".strip()
    return graph, images


def _projected(tree: Scene, onto: Scene, images: Mapping[Part, Part]) -> Scene:
    """Replay a search onto other parts, with the whole of the current path picked out."""
    drawn = replace(onto.unplayed(), images=images)
    arriving = {edge.target: edge for edge in tree.edges}
    roots = {node for node in tree.nodes if node not in arriving}
    paths: dict[Part, dict[Part, Style]] = {}  # the styles of all that each image stands for
    path: list[Part] = []
    for step in tree.steps:
        drawn.steps.append(replace(step, changes={}))
        changes = {part: style for part, style in step.changes.items() if part in images}
        touched = [*path, *map(images.__getitem__, changes)]
        if (began := roots & changes.keys()) and not drawn.is_tree:  # a new pass starts afresh
            touched += paths
            paths = {}
            changes = {p: s for p, s in changes.items() if _root_of(p, arriving) in began}
        roots -= began
        for part, style in changes.items():
            paths.setdefault(images[part], {})[part] = style
        for image in dict.fromkeys(touched):
            drawn.mark(image, *_shown(image, [*paths.get(image, {}).values()], drawn))
        tips = [part for part, style in changes.items() if style.mark is Mark.CURRENT]
        path = [images[edge] for tip in tips for edge in _path_to(tip, arriving)]
        for edge in path:
            drawn.mark(edge, Mark.CURRENT)
    return drawn


def _shown(image: Part, styles: Sequence[Style], drawn: Scene) -> tuple[Mark, str]:
    """Return the mark and the label of a part that stands for all the paths with these styles.

    A place shows its best path, so one that was expanded waits again only for a better one.
    """
    if drawn.is_tree:
        return (styles[0].mark, styles[0].label) if styles else (Mark.HIDDEN, "")
    styles = [style for style in styles if style.mark in PRECEDENCE]
    if isinstance(image, Edge):
        marks = [style.mark for style in styles if style.mark is not Mark.PRUNED]
        return min(marks, key=PRECEDENCE.index, default=Mark.HIDDEN), ""
    best = min(styles, key=_rank, default=Style())
    # A place has room only for the figure that orders the frontier, and a square for its value.
    return best.mark, best.label.rpartition("=" if isinstance(drawn.terrain, Grid) else " ")[2]


def _rank(style: Style) -> tuple[int, float, int]:
    figure = float(style.label.rpartition("=")[2].partition("...")[0] or 0)
    if style.mark in LIVE:
        return PRECEDENCE.index(Mark.DONE), figure, LIVE.index(style.mark)
    return PRECEDENCE.index(style.mark), figure, 0


def _root_of(part: Part, arriving: Mapping[Node, Edge]) -> Part:
    tip = part.target if isinstance(part, Edge) else part
    return [tip, *(edge.source for edge in _path_to(tip, arriving))][-1]


def _path_to(tip: Part, arriving: Mapping[Node, Edge]) -> Iterator[Edge]:
    while isinstance(tip, Node) and tip in arriving:
        yield arriving[tip]
        tip = arriving[tip].source
