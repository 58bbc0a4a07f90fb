"""Draws single parts of a scene as SVG."""

import re
from collections.abc import Iterable
from dataclasses import replace
from math import hypot

from cilog.pictures import theme
from cilog.pictures.scene import Board, Edge, Grid, Mark, Node, Point, Style
from cilog.pictures.theme import LARGE, LEADING, PALETTE, SMALL, width_of, wrapped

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
    drawn = [
        f"<title>{theme.escaped(node.label)}</title>",
        outline(node.role, style.mark, middle, size),
    ]
    if board:
        drawn.append(_board_shape(board, (x, y + board_height / 2)))
        y += board_height + 3
    for words, type_size, bold in rows:
        drawn.append(
            theme.text(words, (x, y + type_size * LEADING / 2), type_size, paint.text, bold)
        )
        y += type_size * LEADING
    return "".join(drawn)


def outline(role: str, mark: Mark, middle: Point, size: Point) -> str:
    """Max points up, min points down, chance is round, and whatever is pruned has a cross."""
    (x, y), across, down, paint = middle, size[0] / 2, size[1] / 2, PALETTE[mark]
    if role in ("max", "min"):
        tip = -down if role == "max" else down
        eaves = tip + (PEAK if role == "max" else -PEAK)
        corners = [(0, tip), (across, eaves), (across, -tip), (-across, -tip), (-across, eaves)]
        shape = theme.polygon([(x + dx, y + dy) for dx, dy in corners], paint.outline())
    else:
        radius = {"chance": min(across, down, 36), "constraint": 0}.get(role, 8)
        shape = theme.box(middle, size, paint.outline(), radius)
    return shape + (_cross((x + across - 2, y - down + 2)) if mark is Mark.PRUNED else "")


def square_shape(node: Node, style: Style, middle: Point) -> str:
    """Draw a node as a square of a grid."""
    side = GRID_SQUARE - 8
    title = f"<title>{theme.escaped(node.label)}</title>"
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
    drawn = [theme.box(middle, (widest * size, pitch * len(rows)), f'fill="{paint.fill}"', 4)]
    for number, row in enumerate(rows):
        at = x, y + (number - (len(rows) - 1) / 2) * pitch
        drawn.append(theme.text(row, at, size, paint.text, bold=len(rows) == 1))
    return "".join(drawn)


def square_middle(at: Point) -> Point:
    return (at[0] - 0.5) * GRID_SQUARE, (at[1] - 0.5) * GRID_SQUARE


def grid_shape(grid: Grid) -> str:
    """Draw the rules and the walls."""
    side = GRID_SQUARE, GRID_SQUARE
    walls = (theme.box(square_middle(wall), side, WALL) for wall in grid.walls)
    return _ruled((0, 0), side, grid.columns, grid.rows) + "".join(walls)


def trail_shape(mark: Mark, start: Point, end: Point) -> str:
    """Draw a step of a path across a grid."""
    colour = PALETTE[Mark.CURRENT].fill if mark is Mark.CHOSEN else theme.BLACK
    return theme.lines([(start, end)], f'stroke="{colour}" stroke-width="7" stroke-linecap="round"')


def edge_shape(mark: Mark, start: Point, end: Point, has_arrow: bool) -> str:
    """Draw a line. One that is pruned is crossed out."""
    paint = PALETTE[mark]
    if mark in (Mark.CURRENT, Mark.CHOSEN):
        paint = replace(paint, width=7)
    drawn = theme.lines([(start, end)], paint.stroke())
    if has_arrow and (length := hypot(end[0] - start[0], end[1] - start[1])):
        dx, dy = ((b - a) / length * 10 for a, b in zip(start, end, strict=True))
        barbs = [(end[0] - 2 * dx + side * dy, end[1] - 2 * dy - side * dx) for side in (1, -1)]
        drawn += theme.polygon([end, *barbs], f'fill="{paint.line}"')
    return drawn


def edge_text(edge: Edge) -> str:
    return "".join(wrapped(edge.label, 18, 1))


def edge_label(edge: Edge, mark: Mark, at: Point) -> str:
    words, colour = edge_text(edge), theme.BLACK if mark is Mark.CHOSEN else PALETTE[mark].text
    backing = theme.box(at, (width_of(words, SMALL) + 4, SMALL + 2), f'fill="{theme.WHITE}"', 6)
    return backing + theme.text(words, at, SMALL, colour)


def _cross(at: Point) -> str:
    x, y = at
    strokes = [((x - 7, y - 7), (x + 7, y + 7)), ((x - 7, y + 7), (x + 7, y - 7))]
    return theme.lines(strokes, f'stroke="{PALETTE[Mark.PRUNED].line}" stroke-width="4"')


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
        theme.box(middle, size, f'fill="{theme.WHITE}"'),
        _ruled((left, top), (across, BOARD_SQUARE), max(map(len, board)), len(board)),
    ]
    for y, row in enumerate(board):
        for x, square in enumerate(row):
            if square.strip() not in ("", "."):
                at = left + (x + 0.5) * across, top + (y + 0.5) * BOARD_SQUARE
                drawn.append(theme.text(square, at, SMALL + 1, bold=True))
    return "".join(drawn)


def _ruled(corner: Point, square: Point, columns: int, rows: int) -> str:
    xs = [corner[0] + n * square[0] for n in range(columns + 1)]
    ys = [corner[1] + n * square[1] for n in range(rows + 1)]
    rules = [((x, ys[0]), (x, ys[-1])) for x in xs] + [((xs[0], y), (xs[-1], y)) for y in ys]
    return theme.lines(rules, RULE)
