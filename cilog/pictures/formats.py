"""Writes scenes out in three formats, none of which needs any other file.

An SVG still has no style sheet or script. Graphviz's DOT language gives scenes as they stand after
their last step. The web page is in `page`.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

from cilog.pictures.cropping import cropped
from cilog.pictures.figure import LEGEND_ROW, Figure, legend_entries
from cilog.pictures.ink import LEADING, PALETTE, SMALL, TITLE, WHITE, Text, width_of, wrapped
from cilog.pictures.layout import Graphviz
from cilog.pictures.markup import element, escaped, moved, piece_markup, rendered
from cilog.pictures.page import html
from cilog.pictures.scene import Mark, Point, RoadMap, Scene
from cilog.pictures.text import board_lines, printable

__all__ = ["dot", "html", "svg"]

BORDER = 24  # of a still
MIN_WIDTH = 540
SWATCH_ROOM = 56

SHAPES = {"max": "house", "min": "invhouse", "chance": "ellipse"}
STYLES = {Mark.WAITING: "dashed", Mark.PRUNED: "dotted"}


def svg(*scenes: Scene, steps: int | None = None, graphviz: Graphviz | None = None) -> str:
    """Return a still of scenes side by side, after so many steps or all, over one legend."""
    steps = sys.maxsize if steps is None else max(steps, 0)
    figures = [Figure(scene, graphviz) for scene in scenes]
    drawn: list[str] = []
    right = bottom = 0.0
    for figure in figures:
        panel, (width, height) = _panel(figure, min(steps, len(figure.scene.steps)))
        drawn.append(moved(panel, (right + BORDER, BORDER)))
        right, bottom = right + width + 2 * BORDER, max(bottom, height + 2 * BORDER)
    x: float = BORDER
    for words, swatch in legend_entries(figures, steps).items():
        width = SWATCH_ROOM + width_of(words, SMALL) + 16
        if x + width > right:
            x, bottom = BORDER, bottom + LEGEND_ROW
        meaning = Text(words, (SWATCH_ROOM, LEGEND_ROW / 2), SMALL, left=True)
        drawn.append(moved(rendered([*swatch, meaning]), (x, bottom)))
        x += width
    size = right, bottom + LEGEND_ROW + BORDER / 2
    paper = f'<rect width="100%" height="100%" fill="{WHITE}"/>'
    title = f"<title>{escaped('; '.join(scene.title for scene in scenes))}</title>"
    return element("\n".join([title, paper, *drawn]), size) + "\n"


def _panel(figure: Figure, steps: int) -> tuple[str, Point]:
    """Return a figure between its title and its note. A wide one has larger type for them."""
    width, y = max(figure.size[0], MIN_WIDTH), 0.0
    zoom, words = max(1, width / 1600), []
    for row in _fitted(figure.scene.title, TITLE * zoom, width, 2):
        words.append(Text(row, (width / 2, y + TITLE * zoom / 2), TITLE * zoom, bold=True))
        y += TITLE * zoom * LEADING
    shown = (f"<g>{piece_markup(piece)}</g>" for piece in figure.pieces if piece.shows_after(steps))
    drawing = moved("\n".join(shown), ((width - figure.size[0]) / 2, y + BORDER))
    y += BORDER + figure.size[1]
    for row in _fitted(figure.scene.note, SMALL * zoom, width, 8):
        y += SMALL * zoom * 1.4
        words.append(Text(row, (0, y), SMALL * zoom, left=True))
    return f"{rendered(words)}\n{drawing}", (width, y)


def _fitted(words: str, size: float, width: float, max_lines: int) -> list[str]:
    average = width_of(words, size) / len(printable(words)) if words else size
    return wrapped(words, int(width / average / 1.05), max_lines)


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
