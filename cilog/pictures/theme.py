"""The colours and fonts of pictures, and the SVG elements that use them.

Marks differ in outline and lightness as well as in hue, so that they survive printing in grey.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from textwrap import wrap
from unicodedata import east_asian_width

from cilog.pictures.scene import Mark, Point
from cilog.pictures.text import printable

FONT = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
TITLE, LARGE, SMALL = 28, 22, 19  # sizes of type
LEADING = 1.2
BLACK, WHITE = "#111111", "#ffffff"


@dataclass(frozen=True)
class Paint:
    fill: str
    line: str
    width: float
    dashes: str = "none"
    text: str = BLACK

    def outline(self) -> str:
        """Return the attributes of a shape."""
        return f'fill="{self.fill}" {self.stroke()}'

    def stroke(self) -> str:
        """Return the attributes of a line."""
        dashes = "" if self.dashes == "none" else f' stroke-dasharray="{self.dashes}"'
        return f'stroke="{self.line}" stroke-width="{self.width:g}"{dashes}'


PALETTE = {
    Mark.HIDDEN: Paint(WHITE, "#b0b0b0", 1.5, text="#595959"),
    Mark.PRUNED: Paint(WHITE, "#b84a00", 2.5, "2 5", "#8f3900"),
    Mark.DONE: Paint("#e2e2e2", "#4d4d4d", 2),
    Mark.WAITING: Paint("#d6ecfb", "#0072b2", 3, "9 5"),
    Mark.CURRENT: Paint("#ffe14d", BLACK, 5),
    Mark.CHOSEN: Paint("#00563f", "#00563f", 5, text=WHITE),
}


def escaped(text: str) -> str:
    """Return text as it must be written in SVG or HTML."""
    return escape(printable(text))


def width_of(text: str, size: float) -> float:
    """Estimate the width of a line, generously, as the font is the viewer's."""
    return size * sum(map(_ems, printable(text)))


def wrapped(text: str, width: int, max_lines: int) -> list[str]:
    """Break text into lines of so many characters. An ellipsis shows if some is left out."""
    lines = wrap(printable(text), width, break_on_hyphens=False)
    return (
        lines if len(lines) <= max_lines else [*lines[: max_lines - 1], lines[max_lines - 1] + "…"]
    )


def text(
    words: str, at: Point, size: float, colour: str = BLACK, bold: bool = False, left: bool = False
) -> str:
    """Return a line of text with its middle, or the middle of its left end, at a point."""
    style = ' font-weight="bold"' * bold + ' text-anchor="middle"' * (not left)
    where = f'x="{at[0]:.0f}" y="{at[1] + size * 0.35:.0f}"'
    return f'<text {where} font-size="{size:.0f}" fill="{colour}"{style}>{escaped(words)}</text>'


def box(middle: Point, size: Point, attributes: str, radius: float = 0) -> str:
    (x, y), (width, height) = middle, size
    corner = f'x="{x - width / 2:.0f}" y="{y - height / 2:.0f}"' + f' rx="{radius:.0f}"' * (
        radius > 0
    )
    return f'<rect {corner} width="{width:.0f}" height="{height:.0f}" {attributes}/>'


def polygon(points: Sequence[Point], attributes: str) -> str:
    return f'<polygon points="{" ".join(f"{x:.0f},{y:.0f}" for x, y in points)}" {attributes}/>'


def lines(segments: Sequence[tuple[Point, Point]], attributes: str) -> str:
    path = "".join(f"M{a[0]:.0f} {a[1]:.0f}L{b[0]:.0f} {b[1]:.0f}" for a, b in segments)
    return f'<path d="{path}" fill="none" {attributes}/>'


def moved(drawing: str, by: Point) -> str:
    return f'<g transform="translate({by[0]:.0f} {by[1]:.0f})">{drawing}</g>'


def _ems(character: str) -> float:
    if character in " ,.:;'|!iljtfr()[]":
        return 0.4
    if character in "mwMW@%…" or east_asian_width(character) in "WF":
        return 1.0
    return 0.65 if character.islower() or character.isdigit() or character == "_" else 0.8
