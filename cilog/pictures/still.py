"""Sets scenes out side by side, each under its title, over one legend."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from cilog.pictures.cropping import line_alone
from cilog.pictures.figure import LEGEND_ROW, Figure, Layer, Piece, legend_entries
from cilog.pictures.ink import LEADING, SMALL, TITLE, Shape, Text, width_of, wrapped
from cilog.pictures.layout import Graphviz
from cilog.pictures.scene import Mark, Point, Scene
from cilog.pictures.text import printable

BORDER = 24
MIN_WIDTH = 540
SWATCH_ROOM = 56


class Group(NamedTuple):
    """Pieces that share an origin."""

    origin: Point
    pieces: list[Piece]


class Still(NamedTuple):
    """All that is drawn, from the back to the front."""

    size: Point
    groups: list[Group]


def still(scenes: Sequence[Scene], steps: int | None, graphviz: Graphviz | None) -> Still:
    """Return the scenes as they stand after so many steps, or after all."""
    steps = sys.maxsize if steps is None else max(steps, 0)
    figures = [_figure(scene, steps, graphviz) for scene in scenes]
    groups: list[Group] = []
    right = bottom = 0.0
    for figure in figures:
        panel, (width, height) = _panel(figure, min(steps, len(figure.scene.steps)), right + BORDER)
        groups += panel
        right, bottom = right + width + 2 * BORDER, max(bottom, height + 2 * BORDER)
    x: float = BORDER
    legend = legend_entries(figures, steps)
    for words, swatch in legend.items():
        width = SWATCH_ROOM + width_of(words, SMALL) + 16
        if x + width > right:
            x, bottom = BORDER, bottom + LEGEND_ROW
        meaning = Text(words, (SWATCH_ROOM, LEGEND_ROW / 2), SMALL, left=True)
        groups.append(_scenery((x, bottom), [*swatch, meaning]))
        x += width
    return Still((right, bottom + (LEGEND_ROW + BORDER / 2) * bool(legend)), groups)


def _figure(scene: Scene, steps: int, graphviz: Graphviz | None) -> Figure:
    """Draw a scene, or at its end just the answer, if the tree has no room for all of that."""
    figure = Figure(scene, graphviz)
    is_cut = figure.scene.is_tree and not figure.placement.nodes.keys() >= {*scene.line}
    return Figure(line_alone(scene)) if is_cut and steps >= len(scene.steps) else figure


def _panel(figure: Figure, steps: int, left: float) -> tuple[list[Group], Point]:
    """Return a figure between its title and its note. A wide one has larger type for them."""
    width, y = max(figure.size[0], MIN_WIDTH), 0.0
    zoom = max(1, width / 1600)
    words: list[Shape] = []
    for row in _fitted(figure.scene.title, TITLE * zoom, width, 2):
        words.append(Text(row, (width / 2, y + TITLE * zoom / 2), TITLE * zoom, bold=True))
        y += TITLE * zoom * LEADING
    y += BORDER * bool(words)
    shown = [piece for piece in figure.pieces if piece.shows_after(steps)]
    drawing = Group((left + (width - figure.size[0]) / 2, BORDER + y), shown)
    y += figure.size[1]
    for row in _fitted(figure.scene.note, SMALL * zoom, width, 8):
        y += SMALL * zoom * 1.4
        words.append(Text(row, (0, y), SMALL * zoom, left=True))
    return [_scenery((left, BORDER), words), drawing], (width, y)


def _scenery(origin: Point, shapes: list[Shape]) -> Group:
    return Group(origin, [Piece(shapes, None, Mark.HIDDEN, Layer.OVERLAY)])


def _fitted(words: str, size: float, width: float, max_lines: int) -> list[str]:
    average = width_of(words, size) / len(printable(words)) if words else size
    return wrapped(words, int(width / average / 1.05), max_lines)
