"""A run with its working left out, for a student to fill in."""

from dataclasses import replace

from cilog.pictures.scene import Edge, Grid, Mark, Node, Scene

MAX_GAP_CHARS = 24


def blank(scene: Scene) -> Scene:
    """Return the problem that a run solves, if its subject can draw that.

    Otherwise a grid is left empty, a network is as it began, and a tree has only its roots.
    """
    if scene.problem and (problem := scene.problem()):
        return problem
    if isinstance(scene.terrain, Grid) or not scene.is_tree:
        start = replace(scene.unplayed(), title="", note="", tables=[], legend={})
        start.step()
        if not scene.has_paths:
            for part, style in scene.steps[0].changes.items():
                start.mark(part, *style)
        return start
    below = {edge.target for edge in scene.edges}
    images = {
        node: Node("_" * min(len(node.label), MAX_GAP_CHARS), role=node.role)
        if node in below
        else node
        for node in scene.nodes
    }
    edges = [Edge(images[edge.source], images[edge.target]) for edge in scene.edges]
    outline = Scene("", nodes=[*images.values()], edges=edges)
    outline.step()
    parts: list[Node | Edge] = [*outline.nodes, *edges]
    for part in parts:
        outline.mark(part, Mark.UNSEEN)
    return outline
