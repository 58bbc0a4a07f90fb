"""What every picture is made of, in any format: four shapes, the colours, and the size of type.

Marks differ in outline and lightness as well as in hue, so that they survive printing in grey.
"""

from textwrap import wrap
from typing import NamedTuple, TypeAlias
from unicodedata import east_asian_width

from cilog.pictures.scene import Mark, Point
from cilog.pictures.text import printable

TITLE, LARGE, SMALL = 28, 22, 19  # sizes of type
LEADING = 1.2
BLACK, WHITE, GREY = "#111111", "#ffffff", "#595959"
WALL, SHADE = "#333333", "#ececec"


class Pen(NamedTuple):
    colour: str
    width: float
    dashes: str = "none"  # or the lengths of a dash and a gap


RULE = Pen("#8c8c8c", 1)


class Text(NamedTuple):
    """A line of text with its middle, or the middle of its left end, at a point."""

    words: str
    at: Point
    size: float
    colour: str = BLACK
    bold: bool = False
    left: bool = False


class Box(NamedTuple):
    middle: Point
    size: Point
    fill: str = "none"
    pen: Pen | None = None
    radius: float = 0  # of its corners


class Polygon(NamedTuple):
    points: tuple[Point, ...]
    fill: str
    pen: Pen | None = None


class Line(NamedTuple):
    points: tuple[Point, ...]
    pen: Pen


Shape: TypeAlias = Text | Box | Polygon | Line


class Paint(NamedTuple):
    """How a part with some mark looks."""

    fill: str
    line: str
    width: float
    dashes: str = "none"
    text: str = BLACK

    @property
    def pen(self) -> Pen:
        return Pen(self.line, self.width, self.dashes)


PALETTE = {
    Mark.HIDDEN: Paint(WHITE, "#b0b0b0", 1.5, text=GREY),
    Mark.UNSEEN: Paint(WHITE, "#8c8c8c", 1.5),
    Mark.PRUNED: Paint(WHITE, "#b84a00", 2.5, "2 5", "#8f3900"),
    Mark.GIVEN: Paint("#cfcfcf", "#8c8c8c", 1),
    Mark.DONE: Paint("#e2e2e2", "#4d4d4d", 2),
    Mark.WAITING: Paint("#d6ecfb", "#0072b2", 3, "9 5"),
    Mark.NEW: Paint("#9fd3f7", "#0072b2", 4.5),
    Mark.CURRENT: Paint("#ffe14d", "#000001", 5, text="#000000"),
    Mark.CHOSEN: Paint("#00563f", "#00563f", 5, text="#fefefe"),
}

# What a dark page shows in place of a colour. Those that are not here stay as they are.
DARK = {
    WHITE: "#16181c",
    BLACK: "#f0f0f0",
    GREY: "#b4b4b4",
    WALL: "#8a8a8a",
    SHADE: "#2a2d33",
    "#000001": "#ffffff",
    "#b0b0b0": "#666666",
    "#b84a00": "#ff9a57",
    "#8f3900": "#ffb482",
    "#cfcfcf": "#4a4e57",
    "#e2e2e2": "#363a42",
    "#4d4d4d": "#b8b8b8",
    "#d6ecfb": "#12324a",
    "#9fd3f7": "#155a8a",
    "#0072b2": "#63bdf5",
    "#00563f": "#74e0b5",
    "#fefefe": "#00150e",
}

# Values that name a colour, each with a fill and the colour of text on it.
COLOURS = {
    "red": ("#c62f1e", "#fffffe"),
    "green": ("#63d18a", "#000000"),
    "blue": ("#1d4fc4", "#fffffe"),
    "yellow": ("#fff176", "#000000"),
    "orange": ("#ffa23e", "#000000"),
    "purple": ("#7137a3", "#fffffe"),
    "pink": ("#ffb3cf", "#000000"),
    "brown": ("#70452a", "#fffffe"),
    "cyan": ("#6fe3f0", "#000000"),
    "magenta": ("#b81d8f", "#fffffe"),
    "grey": ("#a8a8a8", "#000000"),
    "gray": ("#a8a8a8", "#000000"),
    "black": ("#000000", "#fffffe"),
    "white": ("#fffffe", "#000000"),
}


def width_of(text: str, size: float) -> float:
    """Estimate the width of a line, generously, as the font is the viewer's."""
    return size * sum(map(_ems, printable(text)))


def wrapped(text: str, width: int, max_lines: int) -> list[str]:
    """Break text into lines of so many characters. An ellipsis shows if some is left out."""
    rows = wrap(printable(text), width, break_on_hyphens=False)
    return rows if len(rows) <= max_lines else [*rows[: max_lines - 1], rows[max_lines - 1] + "…"]


def _ems(character: str) -> float:
    if character in " ,.:;'|!iljtfr()[]":
        return 0.4
    if character in "mwMW@%…" or east_asian_width(character) in "WF":
        return 1.0
    return 0.62 if character.islower() or character.isdigit() or character in "_=" else 0.8
