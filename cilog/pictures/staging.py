"""Turns a scene into the one that is drawn: cut to size, and laid on its grid or map."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from cilog.pictures.scene import Edge, Grid, Look, Mark, Node, Part, Roads, Scene, Subject

MOST_NODES = 100  # in a still
MOST_EDGES = 600

# Of several paths to one place, the one whose mark comes last here is the one that shows.
RISING = (Mark.HIDDEN, Mark.PRUNED, Mark.DONE, Mark.WAITING, Mark.CURRENT, Mark.CHOSEN)


def staged(scene: Scene, most_nodes: int = MOST_NODES) -> Scene:
    """Return a scene with the same steps, whose parts are the ones to draw."""
    if scene.subject is not Subject.SEARCH:
        if scene.terrain:
            variables = [node for node in scene.nodes if node.role == "variable"]
            note = f"{scene.note} The constraints are not drawn.".strip()
            return replace(scene, nodes=variables, edges=[], note=note)
        return _cut(scene, most_nodes)
    if graph := _graph_of(scene):
        return _followed(scene, *graph)
    tree = replace(_cut(scene, most_nodes), terrain=None)
    return _followed(tree, tree, {part: part for part in _parts(tree)})


def _parts(scene: Scene) -> list[Part]:
    return [*scene.nodes, *scene.edges]


def _cut(scene: Scene, most: int) -> Scene:
    """Keep the answer's nodes, if they are few enough, and then the earliest of the others."""
    answer = [node for node in scene.nodes if scene.look(node).mark is Mark.CHOSEN]
    kept = set([*dict.fromkeys(answer[: most // 2] + scene.nodes)][:most])
    edges = [edge for edge in scene.edges if edge.source in kept and edge.target in kept]
    notes = [scene.note]
    if len(scene.nodes) > most:
        notes.append(f"Only {most:,} of the {len(scene.nodes):,} nodes are drawn.")
    if len(edges) > MOST_EDGES:
        notes.append(f"Only {MOST_EDGES:,} of the {len(scene.edges):,} lines are drawn.")
    nodes = [node for node in scene.nodes if node in kept]
    return replace(scene, nodes=nodes, edges=edges[:MOST_EDGES], note=" ".join(notes).strip())


def _graph_of(tree: Scene) -> tuple[Scene, dict[Part, Part]] | None:
    """Return the graph under a tree of paths, and the part of it that each part stands for."""
    terrain = tree.terrain
    if terrain is None or not all(node.at for node in tree.nodes):
        return None
    roads = terrain if isinstance(terrain, Roads) else Roads((), ())
    places = {place.label: place for place in roads.places}
    arcs = {(arc.target, arc.source): arc for arc in roads.arcs if not arc.is_one_way}
    arcs |= {(arc.source, arc.target): arc for arc in roads.arcs}
    stands_for: dict[Part, Part] = {}
    for node in tree.nodes:
        if isinstance(terrain, Grid):
            if node.at and (node.at[0] > terrain.columns or node.at[1] > terrain.rows):
                return None
            places.setdefault(node.label, Node(node.label, at=node.at))
        if node.label not in places:
            return None
        stands_for[node] = places[node.label]
    for edge in tree.edges:
        ends = places[edge.source.label], places[edge.target.label]
        stands_for[edge] = arcs.setdefault(ends, Edge(*ends))
    edges = [*dict.fromkeys(arcs.values())]
    graph = replace(tree, is_tree=False, nodes=[*places.values()], edges=edges)
    figures = tree.look(tree.nodes[0]).label
    if isinstance(terrain, Grid) and figures:
        name = figures.split()[-1].partition("=")[0]
        graph.note = f"{tree.note} The number on a square is {name}.".strip()
    return graph, stands_for


def _followed(tree: Scene, onto: Scene, stands_for: Mapping[Part, Part]) -> Scene:
    """Replay a search onto other parts, with the whole of the current path picked out."""
    drawn = onto.unplayed()
    arriving = {edge.target: edge for edge in tree.edges}
    sources: dict[Part, list[Part]] = {}
    looks: dict[Part, Look] = {}
    for part, stand_in in stands_for.items():
        sources.setdefault(stand_in, []).append(part)
    path: list[Part] = []
    for step in tree.steps:
        drawn.step(*step.lines)
        changes = {
            change.part: change.after for change in step.changes if change.part in stands_for
        }
        looks |= changes
        tips = [part for part, look in changes.items() if look.mark is Mark.CURRENT]
        before, path = path, [stands_for[edge] for tip in tips for edge in _path_to(tip, arriving)]
        for stand_in in dict.fromkeys([*before, *map(stands_for.__getitem__, changes)]):
            own = (looks[part] for part in sources[stand_in] if part in looks)
            # Ties go to the newest path, which is the cheapest if the others were pruned for it.
            look = max([Look(), *own][::-1], key=lambda look: RISING.index(look.mark))
            if drawn.is_tree:
                drawn.mark(stand_in, look.mark, look.label)
            elif isinstance(stand_in, Edge) and look.mark is Mark.PRUNED:
                drawn.mark(stand_in, Mark.HIDDEN)
            else:
                drawn.mark(stand_in, look.mark, _last_figure(look.label, drawn))
        for edge in path:
            drawn.mark(edge, Mark.CURRENT)
    return drawn


def _last_figure(figures: str, graph: Scene) -> str:
    """A place has room only for the figure that orders the frontier, and a square for its value."""
    return figures.rpartition("=" if isinstance(graph.terrain, Grid) else " ")[2]


def _path_to(tip: Part, arriving: Mapping[Node, Edge]) -> Iterator[Edge]:
    while isinstance(tip, Node) and tip in arriving:
        yield arriving[tip]
        tip = arriving[tip].source
