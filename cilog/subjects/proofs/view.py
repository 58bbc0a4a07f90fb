"""SLD trees and derivations as scenes, whose steps hold their text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cilog.pictures import scene as pictures
from cilog.pictures.scene import Edge, Listing, Mark, Row, Scene
from cilog.session.messages import format_key, listed
from cilog.subjects.proofs.notation import Notation
from cilog.subjects.proofs.recording import Ending
from cilog.subjects.proofs.sld import Node, Step, preorder
from cilog.subjects.proofs.text import counted
from cilog.terms.clause import Language
from cilog.terms.model import arguments_of

MAX_INDENT = 20  # levels, past which the depth is given as a number
MAX_GOALS = 12  # of a resolvent in a tree
MAX_TITLE_LENGTH = 100
MAX_EDGE_LENGTH = 60

MARKS = {
    None: Mark.DONE,
    Ending.SUCCESS: Mark.CHOSEN,
    Ending.FAILURE: Mark.PRUNED,
    Ending.ERROR: Mark.PRUNED,
    Ending.THROWN: Mark.PRUNED,
}
LEGEND = {
    Mark.CURRENT: "this resolvent",
    Mark.DONE: "resolved",
    Mark.CHOSEN: "success",
    Mark.PRUNED: "dead end",
    Mark.WAITING: "not searched",
}


def notation_for(root: Node, default: Language) -> Notation:
    """Return the syntax of the first clause that the query is resolved with, if any."""
    clauses = (node.step.clause for node in preorder(root) if node.step and node.step.clause)
    return Notation.of(next((one.language for one in clauses), default))


def derivation_scene(nodes: list[Node], default: Language) -> Scene:
    """Return a chain of answer clauses, with the clause and the unifier between each two."""
    notation = notation_for(nodes[0], default)
    legend = {Mark.CURRENT: "this step", Mark.DONE: "resolved", Mark.CHOSEN: "the answer"}
    scene = Scene(_title("a derivation", nodes[0], notation), legend=legend)
    for number, node in enumerate(nodes):
        clause = notation.answer_clause(node.head, node.goals) + _waiting(node, notation)
        scene.nodes.append(drawn := pictures.Node(clause))
        if step := node.step:
            used = f"{notation.goals(nodes[number - 1].goals[:1])}: {step.reason.value}"
            if step.clause:
                used = Notation.of(step.clause.language).term(step.renamed)
                used = f"resolve with {used}"
            unifier = f"    unifier {notation.substitution(step.unifier)}"
            scene.step(f"    {used}", *[unifier] * bool(step.clause or step.unifier), clause)
            scene.mark(scene.nodes[-2], Mark.DONE)
            _join(scene, scene.nodes[-2], drawn, _edge_label(step, notation), Mark.DONE)
        else:
            scene.step(clause)
        scene.record(answer_clause=clause, **_facts(step, notation))
        scene.mark(drawn, Mark.CHOSEN if node.ending is Ending.SUCCESS else Mark.CURRENT)
    return scene


class _Row(NamedTuple):
    """A node of the tree, or with `is_rest` the ending of what would follow its children."""

    node: Node
    root: Node  # of the tree or sub-tree that it is in
    above: pictures.Node | None
    has_later: tuple[bool, ...]  # at each level: whether a sibling is yet to come
    is_rest: bool = False


def tree_scene(root: Node, default: Language) -> Scene:
    """Return the tree, a node to a step, in the order of a depth-first search."""
    notation = notation_for(root, default)
    scene = Scene(_title("the SLD tree", root, notation), legend=LEGEND)
    pending, previous = [_Row(root, root, None, ())], None
    while pending:
        row = pending.pop()
        node, is_leaf = row.node, row.is_rest or not (row.node.children or row.node.subtree)
        ending = node.ending if is_leaf else None
        text, note = _texts(row, ending, notation)
        step = None if row.is_rest else node.step
        is_subtree = node is row.root and node is not root and not row.is_rest
        line = f"{_margin(row.has_later)}{'sub-tree: ' * is_subtree}{text}"
        line += f"   [{_cited(step, notation)}]" if step else ""
        scene.step()
        scene.say(line + f"   -- {note}" * bool(note), is_listed=True)
        facts = _facts(step, notation)
        scene.record(depth=len(row.has_later), resolvent=text, **facts, note=note)
        said = {"from": row.above and row.above.label, "by": facts["clause"]}
        said |= {"unifier": facts["unifier"], "sub-tree" if is_subtree else "resolvent": text}
        rows = [Row((name, words)) for name, words in said.items() if words]
        rows[-1] = rows[-1]._replace(mark=Mark.CURRENT)
        rows += [Row(("", note), Mark.HIDDEN)] * bool(note)
        scene.steps[-1].listing = Listing(("", ""), tuple(rows))
        if previous:
            scene.mark(previous, Mark.DONE)
        scene.nodes.append(drawn := pictures.Node(text))
        mark = MARKS.get(ending, Mark.WAITING)
        if mark is Mark.CHOSEN and row.root is not root:
            mark = Mark.DONE  # it is no answer to the query
        scene.mark(drawn, mark if is_leaf else Mark.CURRENT, note)
        previous = None if is_leaf else drawn
        if row.above:
            label = _edge_label(step, notation) if step else "sub-tree" * is_subtree
            _join(scene, row.above, drawn, label, mark if mark is Mark.WAITING else Mark.DONE)
        if not is_leaf:
            pending += reversed(list(_rows_below(row, drawn)))
    scene.say(_summary(root))
    return scene


def _rows_below(row: _Row, drawn: pictures.Node) -> Iterator[_Row]:
    node = row.node
    below = [(node.subtree, node.subtree, False)] if node.subtree else []
    below += [(child, row.root, False) for child in node.children]
    below += [(node, row.root, True)] * bool(node.ending)
    for number, (child, root, is_rest) in enumerate(below, 1):
        yield _Row(child, root, drawn, (*row.has_later, number < len(below)), is_rest)


def _texts(row: _Row, ending: Ending | None, notation: Notation) -> tuple[str, str]:
    """Return what stands in a node, and any remark on it."""
    node, note = row.node, ending.value if ending else ""
    if row.is_rest:
        if node.children:
            return "any other solutions", note
        return ("fail" if ending is Ending.FAILURE else "undecided"), note
    waiting = _waiting(node, notation)
    if node.goals:
        more = f" ... {len(node.goals) - MAX_GOALS:,} more" * (len(node.goals) > MAX_GOALS)
        return notation.goals(node.goals[:MAX_GOALS]) + more + waiting, note
    if ending is not Ending.SUCCESS:
        return f"true{waiting}", note
    pairs = zip(arguments_of(row.root.head), arguments_of(node.head), strict=True)
    answer = notation.equations(pair for pair in pairs if pair[0] is not pair[1])
    return f"success{': ' * bool(answer)}{answer}{waiting}", ""


def _waiting(node: Node, notation: Notation) -> str:
    return f" (waiting: {notation.goals(node.waiting)})" if node.waiting else ""


def _margin(has_later: tuple[bool, ...]) -> str:
    if not has_later:
        return ""
    rails = "".join("|  " if later else "   " for later in has_later[:-1][:MAX_INDENT])
    depth = f"[{len(has_later)}] " * (len(has_later) > MAX_INDENT)
    return f"{rails}{'+- ' if has_later[-1] else '`- '}{depth}"


def _cited(step: Step, notation: Notation) -> str:
    unifier = notation.substitution(step.unifier)
    if step.clause:
        return f"{format_key(step.clause.key)} clause {step.number}, {unifier}"
    return f"{step.reason.value}, {unifier}" if step.unifier else step.reason.value


def _facts(step: Step | None, notation: Notation) -> dict[str, str | None]:
    if step is None:
        return {"clause": None, "unifier": None}
    clause = Notation.of(step.clause.language).term(step.renamed) if step.clause else None
    return {"clause": clause or step.reason.value, "unifier": notation.substitution(step.unifier)}


def _edge_label(step: Step, notation: Notation) -> str:
    unifier = notation.substitution(step.unifier) if step.unifier else ""
    return f"#{step.number} {unifier}".rstrip() if step.clause else unifier or step.reason.value


def _join(scene: Scene, above: pictures.Node, below: pictures.Node, label: str, mark: Mark) -> None:
    scene.edges.append(Edge(above, below, label, max_length=MAX_EDGE_LENGTH))
    scene.mark(scene.edges[-1], mark)


def _title(kind: str, root: Node, notation: Notation) -> str:
    query = notation.goals(root.goals)
    return f"{kind} of {query[:MAX_TITLE_LENGTH]}{'...' * (len(query) > MAX_TITLE_LENGTH)}"


def _summary(root: Node) -> str:
    """Count the leaves of the query's own tree."""
    leaves = Counter(node.ending for node in preorder(root, with_subtrees=False))
    parts = [
        counted(leaves[Ending.SUCCESS], "success", "successes"),
        counted(leaves[Ending.FAILURE], "dead end"),
    ]
    parts += (
        f"{counted(leaves[ending], 'branch', 'branches')} {ending.value}"
        for ending in (Ending.PRUNED, Ending.ABANDONED, Ending.CUT_OFF, Ending.UNEXPLORED)
        if leaves[ending]
    )
    return f"The tree has {listed(parts)}."
