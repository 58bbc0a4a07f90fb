"""Writes scenes out in three formats, none of which needs any other file.

An SVG still has no style sheet or script. Graphviz's DOT language gives scenes as they stand after
their last step. The web page is in `page`.
"""

from collections.abc import Iterator
from dataclasses import replace

from cilog.pictures.cropping import cropped
from cilog.pictures.ink import PALETTE, WHITE
from cilog.pictures.layout import Graphviz
from cilog.pictures.markup import element, escaped, moved, piece_markup
from cilog.pictures.page import html
from cilog.pictures.scene import Mark, RoadMap, Scene
from cilog.pictures.still import still
from cilog.pictures.text import board_lines, printable

__all__ = ["dot", "html", "svg"]

SHAPES = {"max": "house", "min": "invhouse", "chance": "ellipse"}
STYLES = {Mark.WAITING: "dashed", Mark.PRUNED: "dotted"}


def svg(*scenes: Scene, steps: int | None = None, graphviz: Graphviz | None = None) -> str:
    """Return a still of scenes side by side, after so many steps or all, over one legend."""
    size, groups = still(scenes, steps, graphviz)
    drawn = [
        moved("\n".join(f"<g>{piece_markup(piece)}</g>" for piece in pieces), origin)
        for origin, pieces in groups
    ]
    paper = f'<rect width="100%" height="100%" fill="{WHITE}"/>'
    title = f"<title>{escaped('; '.join(scene.title for scene in scenes))}</title>"
    return element("\n".join([title, paper, *drawn]), size) + "\n"


def dot(*scenes: Scene) -> str:
    """Return one graph, with a cluster for each scene. A search on a grid is given as its tree."""
    lines = [
        "digraph {",
        "  graph [fontname=Helvetica, fontsize=22, ordering=out]",
        "  node [fontname=Helvetica, fontsize=18, shape=box]",
        "  edge [fontname=Helvetica, fontsize=16]",
    ]
    for number, scene in enumerate(scenes):
        drawn = cropped(
            scene if isinstance(scene.terrain, RoadMap) else replace(scene, terrain=None)
        )
        lines.append(f"  subgraph cluster_{number} {{")
        lines += [f"    {line}" for line in _statements(drawn, f"s{number}_")]
        lines.append("  }")
    return "\n".join([*lines, "}", ""])


def _statements(scene: Scene, prefix: str) -> Iterator[str]:
    is_map = isinstance(scene.terrain, RoadMap)
    names = {}
    yield f"label={_quoted(scene.title, scene.note)}"
    for number, node in enumerate(scene.nodes):
        style = scene.style(node)
        if style.mark is Mark.HIDDEN and not is_map:
            continue
        names[node], paint = f"{prefix}{number}", PALETTE[style.mark]
        label = _quoted(*(board_lines(node.board) or [node.label]), style.label)
        yield (
            f"{names[node]} [label={label}, tooltip={_quoted(scene.legend.get(style.mark, ''))}, "
            f'shape={SHAPES.get(node.role, "box")}, fillcolor="{paint.fill}", '
            f'fontcolor="{paint.text}", {"fontname=Courier, " * bool(node.board)}'
            f"{_pen(style.mark, 'filled,')}]"
        )
    for edge in scene.edges:
        if edge.source in names and edge.target in names:
            mark = scene.style(edge).mark
            direction = "forward" if scene.is_tree or edge.is_one_way else "none"
            attributes = f"label={_quoted(edge.label)}, dir={direction}, {_pen(mark)}"
            yield f"{names[edge.source]} -> {names[edge.target]} [{attributes}]"


def _pen(mark: Mark, filling: str = "") -> str:
    style = f"{filling}{STYLES.get(mark, 'solid')}"
    return f'color="{PALETTE[mark].line}", penwidth={PALETTE[mark].width:g}, style="{style}"'


def _quoted(*lines: str) -> str:
    """Graphviz gives meanings to backslashes and to HTML's entities, even between quotes."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines if line) + '"'
