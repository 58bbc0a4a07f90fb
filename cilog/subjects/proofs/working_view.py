"""Unification and bottom-up proof as scenes, for pictures, tables and JSON."""

from collections import Counter

from cilog.pictures.scene import MAX_STEPS, Edge, Mark, Node, Scene, left_out
from cilog.subjects.proofs import text
from cilog.subjects.proofs.bottom_up import Consequences
from cilog.subjects.proofs.notation import Notation
from cilog.subjects.proofs.unification import Unification


def unification_scene(work: Unification, notation: Notation) -> Scene:
    """Return a chain of the equations that are still to solve, which ends in the result."""
    notation = text.naming(work, notation)
    legend = {Mark.DONE: "rewritten", Mark.CHOSEN: "the unifier", Mark.PRUNED: "no unifier"}
    scene = Scene("unification", legend=legend | {Mark.CURRENT: "still to solve"})
    scene.nodes.append(Node(notation.equations([work[:2]])))
    for number, step in enumerate(work.steps[:MAX_STEPS], 1):
        scene.step(*text.rewrite_lines(number, step, notation))
        rest = "" if step.is_failure else notation.equations(step.equations)
        substitution = notation.substitution(step.substitution)
        scene.record(equation=notation.equations([step.equation]), action=step.action.value)
        scene.record(substitution=None if step.is_failure else substitution, to_solve=rest)
        above, node = scene.nodes[-1], Node("fail" if step.is_failure else rest or substitution)
        scene.nodes.append(node)
        scene.edges.append(Edge(above, node, step.action.value))
        scene.mark(above, Mark.DONE)
        scene.mark(scene.edges[-1], Mark.DONE)
        mark = Mark.PRUNED if step.is_failure else Mark.CURRENT if rest else Mark.CHOSEN
        scene.mark(node, mark, substitution if rest and step.substitution else "")
    if len(work.steps) > MAX_STEPS:
        scene.note = left_out(MAX_STEPS)
    scene.steps[-1].lines += text.unifier_lines(work, notation)
    return scene


def consequences_scene(found: Consequences) -> Scene:
    """Return a column of atoms for each round, with an arrow to each from those that gave it."""
    scene = Scene("bottom-up proof", is_tree=False)
    scene.legend = {Mark.CURRENT: "this atom", Mark.DONE: "derived"}
    rows, written = Counter[int](), text.Texts()
    for one in found.atoms[:MAX_STEPS]:
        atom, reason = text.consequence_row(one, written)
        scene.step(f"Round {one.round}: {atom}  {reason}")
        scene.record(stratum=one.stratum, round=one.round, atom=atom, reason=reason)
        scene.record(premises=[scene.nodes[n].label for n in one.premises])
        if scene.nodes:
            scene.mark(scene.nodes[-1], Mark.DONE)
        scene.nodes.append(node := Node(atom, at=(1.5 * one.round, rows[one.round])))
        scene.mark(node, Mark.CURRENT)
        rows[one.round] += 1
        for number in dict.fromkeys(one.premises):
            scene.edges.append(Edge(scene.nodes[number], node, is_one_way=True))
            scene.mark(scene.edges[-1], Mark.DONE)
    if not scene.steps:
        scene.step()
    else:
        scene.mark(scene.nodes[-1], Mark.DONE)
    scene.steps[-1].lines += text.ending_lines(found)
    if len(found.atoms) > MAX_STEPS:
        scene.note = left_out(MAX_STEPS)
    return scene
