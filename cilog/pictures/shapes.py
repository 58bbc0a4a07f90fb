"""Drawing in SVG: the colours and fonts, the elements, and then the single parts of a scene.

Marks differ in outline and lightness as well as in hue, so that they survive printing in grey.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape
from math import hypot
from textwrap import wrap
from typing import NamedTuple
from unicodedata import east_asian_width

from cilog.pictures.scene import Board, Edge, Grid, Mark, Node, Point, Style
from cilog.pictures.text import printable

FONT = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
TITLE, LARGE, SMALL = 28, 22, 19  # sizes of type
LEADING = 1.2
BLACK, WHITE = "#111111", "#ffffff"

PADDING = 8
PEAK = 16  # of the shapes for max and min
BOARD_SQUARE = 28
GRID_SQUARE = 68
PLAYERS = ("max", "min", "chance")
SYMBOLS = {
    "alpha=": "α=",
    "beta=": "β=",
    "=inf": "=∞",
    "=-inf": "=-∞",
    "at most ": "≤ ",
    "at least ": "≥ ",
}
WALL = 'fill="#333333"'
RULE = 'stroke="#8c8c8c" stroke-width="1"'


class Paint(NamedTuple):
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
    rows = wrap(printable(text), width, break_on_hyphens=False)
    return rows if len(rows) <= max_lines else [*rows[: max_lines - 1], rows[max_lines - 1] + "…"]


def text(
    words: str, at: Point, size: float, colour: str = BLACK, bold: bool = False, left: bool = False
) -> str:
    """Return a line of text with its middle, or the middle of its left end, at a point."""
    style = ' font-weight="bold"' * bold + ' text-anchor="middle"' * (not left)
    where = f'x="{at[0]:.0f}" y="{at[1] + size * 0.35:.0f}"'
    return f'<text {where} font-size="{size:.0f}" fill="{colour}"{style}>{escaped(words)}</text>'


def box(middle: Point, size: Point, attributes: str, radius: float = 0) -> str:
    (x, y), (width, height) = middle, size
    corner = f'x="{x - width / 2:.0f}" y="{y - height / 2:.0f}"'
    corner += f' rx="{radius:.0f}"' if radius > 0 else ""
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


def size_of(node: Node, styles: Iterable[Style]) -> Point:
    """Return a size that holds the node in any of these styles."""
    rows = [_rows(node, style) for style in [Style(), *styles]]
    board_width, board_height = _board_size(_board(node))
    widths = (
        width_of(words, size) * (1.05 if bold else 1) for r in rows for words, size, bold in r
    )
    width = max(max(widths, default=0), board_width, 30) + 2 * PADDING
    height = board_height + max(map(_height, rows)) + 2 * PADDING
    return width + PEAK * (node.role == "chance"), height + PEAK * (node.role in ("max", "min"))


def node_shape(node: Node, style: Style, middle: Point, size: Point) -> str:
    """Draw a node: its outline, its name or board, and under that its label."""
    paint, board, rows = PALETTE[style.mark], _board(node), _rows(node, style)
    board_height = _board_size(board)[1]
    x, y = middle
    y += {"max": PEAK / 2, "min": -PEAK / 2}.get(node.role, 0) - (board_height + _height(rows)) / 2
    drawn = [f"<title>{escaped(node.label)}</title>", outline(node.role, style.mark, middle, size)]
    if board:
        drawn.append(_board_shape(board, (x, y + board_height / 2)))
        y += board_height + 3
    for words, type_size, bold in rows:
        drawn.append(text(words, (x, y + type_size * LEADING / 2), type_size, paint.text, bold))
        y += type_size * LEADING
    return "".join(drawn)


def outline(role: str, mark: Mark, middle: Point, size: Point) -> str:
    """Max points up, min points down, chance is round, and whatever is pruned has a cross."""
    (x, y), across, down, paint = middle, size[0] / 2, size[1] / 2, PALETTE[mark]
    if role in ("max", "min"):
        tip = -down if role == "max" else down
        eaves = tip + (PEAK if role == "max" else -PEAK)
        corners = [(0, tip), (across, eaves), (across, -tip), (-across, -tip), (-across, eaves)]
        shape = polygon([(x + dx, y + dy) for dx, dy in corners], paint.outline())
    else:
        radius = {"chance": min(across, down, 36), "constraint": 0}.get(role, 8)
        shape = box(middle, size, paint.outline(), radius)
    return shape + (_cross((x + across - 2, y - down + 2)) if mark is Mark.PRUNED else "")


def square_shape(node: Node, style: Style, middle: Point) -> str:
    """Draw a node as a square of a grid."""
    side = GRID_SQUARE - 8
    title = f"<title>{escaped(node.label)}</title>"
    return title + outline("", style.mark, middle, (side, side))


def square_label(style: Style, middle: Point) -> str:
    """Write a square's label, as large as fits. It is drawn over any path through the square."""
    paint = PALETTE[style.mark]
    rows = wrapped(style.label.replace(", ", " "), 6, 3)
    if not rows:
        return ""
    widest = max(width_of(row, 1.05) for row in rows)
    size = min(26, (GRID_SQUARE - 14) / max(widest, len(rows) * LEADING))
    (x, y), pitch = middle, size * LEADING
    drawn = [box(middle, (widest * size, pitch * len(rows)), f'fill="{paint.fill}"', 4)]
    for number, row in enumerate(rows):
        at = x, y + (number - (len(rows) - 1) / 2) * pitch
        drawn.append(text(row, at, size, paint.text, bold=len(rows) == 1))
    return "".join(drawn)


def square_middle(at: Point) -> Point:
    return (at[0] - 0.5) * GRID_SQUARE, (at[1] - 0.5) * GRID_SQUARE


def grid_shape(grid: Grid) -> str:
    """Draw the rules and the walls."""
    side = GRID_SQUARE, GRID_SQUARE
    walls = (box(square_middle(wall), side, WALL) for wall in grid.walls)
    return _ruled((0, 0), side, grid.columns, grid.rows) + "".join(walls)


def trail_shape(mark: Mark, start: Point, end: Point) -> str:
    """Draw a step of a path across a grid."""
    colour = PALETTE[Mark.CURRENT].fill if mark is Mark.CHOSEN else BLACK
    return lines([(start, end)], f'stroke="{colour}" stroke-width="7" stroke-linecap="round"')


def edge_shape(mark: Mark, start: Point, end: Point, has_arrow: bool) -> str:
    """Draw a line. One that is pruned is crossed out."""
    paint = PALETTE[mark]
    if mark in (Mark.CURRENT, Mark.CHOSEN):
        paint = paint._replace(width=7)
    drawn = lines([(start, end)], paint.stroke())
    if has_arrow and (length := hypot(end[0] - start[0], end[1] - start[1])):
        dx, dy = ((b - a) / length * 10 for a, b in zip(start, end, strict=True))
        barbs = [(end[0] - 2 * dx + side * dy, end[1] - 2 * dy - side * dx) for side in (1, -1)]
        drawn += polygon([end, *barbs], f'fill="{paint.line}"')
    return drawn


def edge_text(edge: Edge) -> str:
    return "".join(wrapped(edge.label, 18, 1))


def edge_label(edge: Edge, mark: Mark, at: Point) -> str:
    words, colour = edge_text(edge), BLACK if mark is Mark.CHOSEN else PALETTE[mark].text
    backing = box(at, (width_of(words, SMALL) + 4, SMALL + 2), f'fill="{WHITE}"', 6)
    return backing + text(words, at, SMALL, colour)


def _cross(at: Point) -> str:
    x, y = at
    strokes = [((x - 7, y - 7), (x + 7, y + 7)), ((x - 7, y + 7), (x + 7, y - 7))]
    return lines(strokes, f'stroke="{PALETTE[Mark.PRUNED].line}" stroke-width="4"')


def _is_written_tree(node: Node) -> bool:
    """Say whether a state is a game tree written out in full, which the picture shows anyway."""
    return node.label.startswith(tuple(f"{player}([" for player in PLAYERS))


def _board(node: Node) -> Board:
    is_redundant = _is_written_tree(node) or node.board == ((node.label,),)
    return () if is_redundant or not any(node.board) else node.board


def _rows(node: Node, style: Style) -> list[tuple[str, float, bool]]:
    """Return a node's lines of text, each with its size and whether it is bold."""
    name, label = node.label, style.label
    if _is_written_tree(node):
        name = name.partition("(")[0]
    if node.role and node.role != "variable":
        for words, symbol in SYMBOLS.items():
            label = label.replace(words, symbol)
    names = [] if _board(node) else wrapped(name, 24, 4)
    if label == name:
        labels = []
    elif re.fullmatch(r"(\w=\S+ ?)+", label):
        labels = label.split() if node.role else wrapped(label, 12, 3)
    else:
        labels = wrapped(label, 18 if node.role else 26, 3)
    is_value = node.role in (*PLAYERS, "leaf") and style.mark in (Mark.DONE, Mark.CHOSEN)
    rows: list[tuple[str, float, bool]] = [(row, LARGE, node.role not in PLAYERS) for row in names]
    return rows + [(row, LARGE + 2 if is_value else SMALL, is_value) for row in labels]


def _height(rows: list[tuple[str, float, bool]]) -> float:
    return sum(size for _, size, _ in rows) * LEADING


def _square_width(board: Board) -> float:
    return max(BOARD_SQUARE, *(width_of(square, SMALL) + 8 for row in board for square in row))


def _board_size(board: Board) -> Point:
    if not board:
        return 0, 0
    return _square_width(board) * max(map(len, board)), BOARD_SQUARE * len(board)


def _board_shape(board: Board, middle: Point) -> str:
    size, across = _board_size(board), _square_width(board)
    left, top = middle[0] - size[0] / 2, middle[1] - size[1] / 2
    drawn = [
        box(middle, size, f'fill="{WHITE}"'),
        _ruled((left, top), (across, BOARD_SQUARE), max(map(len, board)), len(board)),
    ]
    for y, row in enumerate(board):
        for x, square in enumerate(row):
            if square.strip() not in ("", "."):
                at = left + (x + 0.5) * across, top + (y + 0.5) * BOARD_SQUARE
                drawn.append(text(square, at, SMALL + 1, bold=True))
    return "".join(drawn)


def _ruled(corner: Point, square: Point, columns: int, rows: int) -> str:
    xs = [corner[0] + n * square[0] for n in range(columns + 1)]
    ys = [corner[1] + n * square[1] for n in range(rows + 1)]
    rules = [((x, ys[0]), (x, ys[-1])) for x in xs] + [((xs[0], y), (xs[-1], y)) for y in ys]
    return lines(rules, RULE)
