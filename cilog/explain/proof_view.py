"""Makes a scene of a proof, with a step for each goal."""

from cilog.explain.proof import Proof
from cilog.explain.proof_text import MOST_LINES, in_preorder, note_on, tree_lines
from cilog.pictures.scene import Edge, Mark, Node, Scene
from cilog.syntax.printer import format_term
from cilog.terms.model import Var

LONGEST_LABEL = 100


def proof_scene(proof: Proof) -> Scene:
    """Return the tree of a proof's goals. Its text is what the `proof` command prints."""
    names: dict[Var, str] = {}
    title = f"the proof of {format_term(proof.term, names, limit=LONGEST_LABEL)}"
    scene = Scene(title, legend={Mark.CURRENT: "this goal", Mark.DONE: "proved"})
    above: list[Node] = []
    for line, (part, level) in zip(tree_lines(proof), in_preorder(proof), strict=True):
        if len(scene.steps) == MOST_LINES:
            scene.note = line.removeprefix("... ")
            break
        scene.step(line)
        if scene.nodes:
            scene.mark(scene.nodes[-1], Mark.DONE)
        node = Node(format_term(part.term, names, limit=LONGEST_LABEL))
        scene.nodes.append(node)
        scene.mark(node, Mark.CURRENT, note_on(part))
        above[level:] = [node]
        if level:
            scene.edges.append(Edge(above[level - 1], node))
            scene.mark(scene.edges[-1], Mark.DONE)
    scene.mark(scene.nodes[-1], Mark.DONE)
    return scene
