"""Stills of scenes, as SVG with no style sheet, script or outside reference."""

import sys
from collections.abc import Sequence

from cilog.pictures import theme
from cilog.pictures.figure import LEGEND_ROW, Figure, legend_entries
from cilog.pictures.layout import Graphviz
from cilog.pictures.scene import Point, Scene
from cilog.pictures.text import printable
from cilog.pictures.theme import FONT, SMALL, TITLE

MARGIN = 24
MIN_WIDTH = 540


def svg(scene: Scene, steps: int | None = None) -> str:
    """Return a still of a scene after so many steps, or after all of them."""
    return svg_row([scene], steps)


def svg_row(
    scenes: Sequence[Scene], steps: int | None = None, graphviz: Graphviz | None = None
) -> str:
    """Return a still of scenes side by side, over one legend."""
    steps = sys.maxsize if steps is None else max(steps, 0)
    figures = [Figure(scene, graphviz) for scene in scenes]
    drawn: list[str] = []
    right = bottom = 0.0
    for figure in figures:
        panel, (width, height) = _panel(figure, min(steps, len(figure.scene.steps)))
        drawn.append(theme.moved(panel, (right + MARGIN, MARGIN)))
        right, bottom = right + width + 2 * MARGIN, max(bottom, height + 2 * MARGIN)
    x: float = MARGIN
    for entry, (width, _) in legend_entries(figures, steps):
        if x + width > right:
            x, bottom = MARGIN, bottom + LEGEND_ROW
        drawn.append(theme.moved(entry, (x, bottom)))
        x += width
    size = right, bottom + LEGEND_ROW + MARGIN / 2
    paper = f'<rect width="100%" height="100%" fill="{theme.WHITE}"/>'
    title = f"<title>{theme.escaped('; '.join(scene.title for scene in scenes))}</title>"
    return element("\n".join([title, paper, *drawn]), size) + "\n"


def element(content: str, size: Point) -> str:
    """Return an `svg` element around a drawing."""
    width, height = (f"{length:.0f}" for length in size)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT}" role="img">{content}</svg>'
    )


def _panel(figure: Figure, steps: int) -> tuple[str, Point]:
    """Return a figure between its title and its note. A wide one has larger type for them."""
    width, drawn, y = max(figure.size[0], MIN_WIDTH), [], 0.0
    zoom = max(1, width / 1600)
    for row in _fitted(figure.scene.title, TITLE * zoom, width, 2):
        drawn.append(theme.text(row, (width / 2, y + TITLE * zoom / 2), TITLE * zoom, bold=True))
        y += TITLE * zoom * theme.LEADING
    shown = (f"<g>{piece.drawing}</g>" for piece in figure.pieces if piece.shows_after(steps))
    corner = (width - figure.size[0]) / 2, y + MARGIN
    drawn.append(theme.moved("\n".join([figure.backdrop, *shown]), corner))
    y += MARGIN + figure.size[1]
    for row in _fitted(figure.scene.note, SMALL * zoom, width, 8):
        y += SMALL * zoom * 1.4
        drawn.append(theme.text(row, (0, y), SMALL * zoom, left=True))
    return "\n".join(drawn), (width, y)


def _fitted(words: str, size: float, width: float, max_lines: int) -> list[str]:
    average = theme.width_of(words, size) / len(printable(words)) if words else size
    return theme.wrapped(words, int(width / average / 1.05), max_lines)
