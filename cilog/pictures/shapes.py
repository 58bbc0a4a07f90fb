"""What a node, an edge or a board looks like in each style."""

import re
from collections.abc import Iterable, Sequence
from math import hypot

from cilog.pictures.ink import (
    BLACK,
    COLOURS,
    LARGE,
    LEADING,
    PALETTE,
    RULE,
    SMALL,
    WHITE,
    Box,
    Line,
    Paint,
    Pen,
    Polygon,
    Shape,
    Text,
    width_of,
    wrapped,
)
from cilog.pictures.scene import Board, Edge, Mark, Node, Point, Style

PADDING = 7
PEAK = 16  # of the shapes for max and min
BOARD_SQUARE = 28
CHIP = 22  # the side of a sample of a colour
MAX_CHIPS = 8
NAME_CHARS, NAME_LINES = 24, 6
PLAYERS = ("max", "min", "chance")
SYMBOLS = {
    "alpha=": "α=",
    "beta=": "β=",
    "=inf": "=∞",
    "=-inf": "=-∞",
    "at most ": "≤ ",
    "at least ": "≥ ",
}


def size_of(node: Node, styles: Iterable[Style]) -> Point:
    """Return a size that holds the node in any of these styles."""
    board_width, board_height = _board_size(_board(node))
    width, height = max(board_width, 26), 0.0
    for style in [Style(), *styles]:
        rows, chips = _rows(node, style), _chips(style)
        widths = (width_of(words, size) * (1.05 if bold else 1) for words, size, bold in rows)
        width = max(width, len(chips) * (CHIP + 4), *widths)
        height = max(height, _height(rows) + (CHIP + 4) * bool(chips))
    return (
        width + 2 * PADDING + PEAK * (node.role == "chance"),
        height + board_height + 2 * PADDING + PEAK * (node.role in ("max", "min")),
    )


def node_shapes(node: Node, style: Style, middle: Point, size: Point) -> list[Shape]:
    """Draw a node: its outline, its name or board, and under that its label."""
    paint, board, rows, chips = paint_of(style), _board(node), _rows(node, style), _chips(style)
    board_height = _board_size(board)[1]
    x, y = middle
    y += {"max": PEAK / 2, "min": -PEAK / 2}.get(node.role, 0)
    y -= (board_height + _height(rows) + (CHIP + 4) * bool(chips)) / 2
    drawn = outline(node.role, style.mark, middle, size, paint)
    if board:
        drawn += _board_shapes(board, (x, y + board_height / 2))
        y += board_height + 3
    for words, type_size, bold in rows:
        drawn.append(Text(words, (x, y + type_size * LEADING / 2), type_size, paint.text, bold))
        y += type_size * LEADING
    for number, fill in enumerate(chips):
        at = x + (number - (len(chips) - 1) / 2) * (CHIP + 4), y + 2 + CHIP / 2
        drawn.append(Box(at, (CHIP, CHIP), fill, RULE, 4))
    return drawn


def paint_of(style: Style) -> Paint:
    """A variable whose one value is a colour is filled with it. Its outline shows its mark."""
    paint = PALETTE[style.mark]
    if len(style.values) == 1 and style.values[0] in COLOURS:
        fill, text = COLOURS[style.values[0]]
        return paint._replace(fill=fill, text=text)
    return paint


def outline(
    role: str, mark: Mark, middle: Point, size: Point, paint: Paint | None = None
) -> list[Shape]:
    """Max points up, min points down, chance is round, and whatever is pruned has a cross."""
    (x, y), across, down, paint = middle, size[0] / 2, size[1] / 2, paint or PALETTE[mark]
    shape: Shape
    if role in ("max", "min"):
        tip = -down if role == "max" else down
        eaves = tip + (PEAK if role == "max" else -PEAK)
        corners = [(0, tip), (across, eaves), (across, -tip), (-across, -tip), (-across, eaves)]
        shape = Polygon(tuple((x + dx, y + dy) for dx, dy in corners), paint.fill, paint.pen)
    else:
        radius = {"chance": min(across, down, 36), "constraint": 0}.get(role, 8)
        shape = Box(middle, size, paint.fill, paint.pen, radius)
    corner = x + across - 2, y - down + 2 + PEAK * (role == "max")
    return [shape, *(cross(corner, 7, Pen(paint.line, 4)) if mark is Mark.PRUNED else ())]


def cross(at: Point, reach: float, pen: Pen) -> list[Shape]:
    x, y = at
    return [Line(((x - reach, y - dy), (x + reach, y + dy)), pen) for dy in (reach, -reach)]


def edge_shapes(mark: Mark, route: Sequence[Point], has_arrow: bool) -> list[Shape]:
    """Draw a line, and an arrowhead at its end."""
    pen = PALETTE[mark].pen
    if mark in (Mark.CURRENT, Mark.CHOSEN):
        pen = pen._replace(width=7)
    drawn: list[Shape] = [Line(tuple(route), pen)]
    start, end = route[-2:]
    if has_arrow and (length := hypot(end[0] - start[0], end[1] - start[1])):
        dx, dy = ((b - a) / length * 10 for a, b in zip(start, end, strict=True))
        barbs = [(end[0] - 2 * dx + side * dy, end[1] - 2 * dy - side * dx) for side in (1, -1)]
        drawn.append(Polygon((end, *barbs), pen.colour))
    return drawn


def edge_text(edge: Edge) -> str:
    return "".join(wrapped(edge.label, edge.max_length, 1))


def label_size(edge: Edge) -> Point:
    return width_of(edge_text(edge), SMALL) + 4, SMALL + 2


def label_shapes(edge: Edge, mark: Mark, at: Point) -> list[Shape]:
    colour = BLACK if mark in (Mark.CURRENT, Mark.CHOSEN) else PALETTE[mark].text
    return [Box(at, label_size(edge), WHITE, radius=6), Text(edge_text(edge), at, SMALL, colour)]


def ruled(corner: Point, square: Point, columns: int, rows: int) -> list[Shape]:
    """Draw the lines between and around squares."""
    xs = [corner[0] + n * square[0] for n in range(columns + 1)]
    ys = [corner[1] + n * square[1] for n in range(rows + 1)]
    rules = [((x, ys[0]), (x, ys[-1])) for x in xs] + [((xs[0], y), (xs[-1], y)) for y in ys]
    return [Line(rule, RULE) for rule in rules]


def _chips(style: Style) -> list[str]:
    is_colours = 1 < len(style.values) <= MAX_CHIPS and COLOURS.keys() >= {*style.values}
    return [COLOURS[value][0] for value in style.values] if is_colours else []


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
    is_in_game = node.role in (*PLAYERS, "leaf")
    if is_in_game:
        for words, symbol in SYMBOLS.items():
            label = label.replace(words, symbol)
    names = [] if _board(node) else _name_lines(name)
    if label == name:
        labels = []
    elif re.fullmatch(r"(\w=\S+ ?)+", label):
        labels = label.split() if node.role else wrapped(label, 12, 3)
    else:
        labels = wrapped(label, 18 if node.role else 26, 3)
    is_value = is_in_game and bool(re.fullmatch(r"([≤≥] )?[^\s=]+", label))
    rows: list[tuple[str, float, bool]] = [(row, LARGE, node.role not in PLAYERS) for row in names]
    return rows + [(row, LARGE + 2 if is_value else SMALL, is_value) for row in labels]


def _name_lines(name: str) -> list[str]:
    """Break a name between its goals or items, and inside one only if that is long."""
    depth, parts = 0, [""]
    for word in name.split(" "):
        parts[-1] = f"{parts[-1]} {word}".lstrip()
        depth += word.count("(") - word.count(")")
        parts += [""] * (depth <= 0)
    if max(map(len, parts)) > NAME_CHARS + 8:
        return wrapped(name, NAME_CHARS, NAME_LINES)
    lines = parts[:1]
    for part in filter(None, parts[1:]):
        if part in ("&", "<-", ":-") or len(lines[-1]) + len(part) < NAME_CHARS:
            lines[-1] += f" {part}"
        else:
            lines.append(part)
    return lines if len(lines) <= NAME_LINES else wrapped(name, NAME_CHARS, NAME_LINES)


def _height(rows: list[tuple[str, float, bool]]) -> float:
    return sum(size for _, size, _ in rows) * LEADING


def _square_width(board: Board) -> float:
    return max(BOARD_SQUARE, *(width_of(square, SMALL) + 8 for row in board for square in row))


def _board_size(board: Board) -> Point:
    if not board:
        return 0, 0
    return _square_width(board) * max(map(len, board)), BOARD_SQUARE * len(board)


def _board_shapes(board: Board, middle: Point) -> list[Shape]:
    size, across = _board_size(board), _square_width(board)
    left, top = middle[0] - size[0] / 2, middle[1] - size[1] / 2
    drawn: list[Shape] = [Box(middle, size, WHITE)]
    drawn += ruled((left, top), (across, BOARD_SQUARE), max(map(len, board)), len(board))
    for y, row in enumerate(board):
        for x, square in enumerate(row):
            if square.strip() not in ("", "."):
                at = left + (x + 0.5) * across, top + (y + 0.5) * BOARD_SQUARE
                drawn.append(Text(square, at, SMALL + 3, bold=True))
    return drawn
