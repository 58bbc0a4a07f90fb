"""The key to a picture's marks and shapes."""

from collections.abc import Sequence

from cilog.pictures import ink, shapes
from cilog.pictures.figure import Figure, Layer
from cilog.pictures.ink import LEGENDS, SMALL, Point
from cilog.pictures.scene import Grid, Mark

SWATCH = 40, 26
ROW = 40


def legend_entries(figures: Sequence[Figure], steps: int | None = None) -> list[tuple[str, Point]]:
    """Return a drawing and its size for each thing to explain after so many steps, or ever."""
    swatches: dict[str, str] = {}
    middle = SWATCH[0] / 2 + 4, ROW / 2
    for figure in figures:
        scene = figure.scene
        used = {
            piece.mark
            for piece in figure.pieces
            if piece.layer is Layer.NODES
            and (steps is None or piece.shows_after(min(steps, len(scene.steps))))
        }
        for mark, words in LEGENDS[scene.subject].items():
            if mark in used:
                swatches[words] = shapes.outline("", mark, middle, SWATCH)
        for role in shapes.PLAYERS:
            if any(node.role == role for node in scene.nodes):
                swatches[role] = shapes.outline(role, Mark.DONE, middle, (SWATCH[0], 32))
        if isinstance(scene.terrain, Grid) and scene.terrain.walls:
            swatches["wall"] = ink.box(middle, SWATCH, shapes.WALL)
    left = SWATCH[0] + 16
    return [
        (
            swatch + ink.text(words, (left, ROW / 2), SMALL, left=True),
            (left + ink.width_of(words, SMALL) + 16, ROW),
        )
        for words, swatch in swatches.items()
    ]
