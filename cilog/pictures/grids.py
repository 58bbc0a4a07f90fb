"""What is drawn on squares: a search across a grid, a Sudoku's domains, and queens on a board."""

from collections.abc import Sequence
from math import ceil, sqrt

from cilog.pictures import shapes
from cilog.pictures.ink import (
    BLACK,
    GREY,
    LEADING,
    PALETTE,
    RULE,
    SHADE,
    SMALL,
    WALL,
    WHITE,
    Box,
    Line,
    Pen,
    Shape,
    Text,
    width_of,
    wrapped,
)
from cilog.pictures.scene import Grid, Mark, Node, Point, Style

SIDE = 64  # of a square
EDGE = 30  # the room for the numbers of the rows and columns
MAX_PENCIL_MARKS = 16


class Squares:
    """A grid as it lies in a picture, with the nodes that are on it."""

    def __init__(self, grid: Grid, nodes: Sequence[Node]) -> None:
        self.grid = grid
        numbers = [str(row) for row in range(1, grid.rows + 1)]
        self._names = [node.label for node in nodes] if grid.piece else numbers
        self._left = max(EDGE, *(width_of(name, SMALL) + 12 for name in self._names))
        self.size = self._left + grid.columns * SIDE + 2, EDGE + grid.rows * SIDE + 2

    def middle(self, square: Point) -> Point:
        return self._left + (square[0] - 0.5) * SIDE, EDGE + (square[1] - 0.5) * SIDE

    def room_of(self, node: Node) -> tuple[Point, Point]:
        """Return the middle and the size of a node's square, or of its row."""
        column, row = node.at or (1, 1)
        if self.grid.piece:
            return self.middle(((self.grid.columns + 1) / 2, row)), (self.grid.columns * SIDE, SIDE)
        return self.middle((column, row)), (SIDE, SIDE)

    def backdrop(self) -> list[Shape]:
        """Draw the rules, the walls and the coordinates."""
        grid, side = self.grid, (SIDE, SIDE)
        drawn: list[Shape] = [Box(self.middle(wall), side, WALL) for wall in grid.walls]
        for row, name in enumerate(self._names, 1):
            drawn.append(Text(name, (self._left / 2, self.middle((1, row))[1]), SMALL, GREY))
            dark = range(1 + row % 2, grid.columns + 1, 2) if grid.piece else ()
            drawn += [Box(self.middle((column, row)), side, SHADE) for column in dark]
        for column in range(1, grid.columns + 1):
            drawn.append(Text(str(column), (self.middle((column, 1))[0], EDGE / 2), SMALL, GREY))
        return drawn + shapes.ruled((self._left, EDGE), side, grid.columns, grid.rows)

    def overlay(self) -> list[Shape]:
        """Draw what no step may cover: the boxes, the start and the goals."""
        drawn: list[Shape] = []
        for (left, top), (right, bottom) in self.grid.boxes:
            size = (right - left + 1) * SIDE, (bottom - top + 1) * SIDE
            middle = self.middle(((left + right) / 2, (top + bottom) / 2))
            drawn.append(Box(middle, size, pen=Pen(BLACK, 4)))
        flags = dict.fromkeys(self.grid.goals, "goal")
        flags |= {self.grid.start: "start"} if self.grid.start else {}
        for square, word in flags.items():
            x, y = self.middle(square)
            at = x, y - SIDE / 2 + 8
            drawn += [Box(at, (SIDE - 8, 22), BLACK, radius=6), Text(word, at, SMALL, WHITE, True)]
        return drawn

    def ground(self, node: Node, style: Style) -> list[Shape]:
        """Draw a node's square or row, without what is written there."""
        middle, (width, height) = self.room_of(node)
        paint = shapes.paint_of(style)
        if node.role != "variable":
            return shapes.outline("", style.mark, middle, (width - 8, height - 8))
        is_plain = style.mark is Mark.WAITING and paint == PALETTE[Mark.WAITING]
        if style.mark is Mark.PRUNED or (style.mark is Mark.CURRENT and self.grid.piece):
            return shapes.outline("constraint", style.mark, middle, (width - 4, height - 4))
        return [
            Box(
                middle, (width, height), "none" if is_plain or self.grid.piece else paint.fill, RULE
            )
        ]

    def swatch(self, mark: Mark, middle: Point, size: Point) -> list[Shape]:
        """Draw a variable's mark for the legend."""
        paint, side = PALETTE[mark], size[1] + 4
        if mark is Mark.PRUNED or (mark is Mark.CURRENT and self.grid.piece):
            return shapes.outline("constraint", mark, middle, size)
        if mark is Mark.WAITING:
            dots = [Box(middle, (10, 10), BLACK, radius=5)] if self.grid.piece else []
            return [Box(middle, (side, side), pen=RULE), *dots]
        if self.grid.piece:
            return [Box(middle, (side, side), paint.fill, paint.pen, side / 2)]
        return [Box(middle, (side, side), paint.fill, RULE)]

    def writing(self, node: Node, style: Style) -> list[Shape]:
        """Draw a node's label or values. They go over any path through the square."""
        if self.grid.piece:
            return self._row(node, style)
        (x, y), paint = self.room_of(node)[0], shapes.paint_of(style)
        digits = [int(value) for value in style.values if value.isascii() and value.isdigit()]
        most = max(self.grid.columns, *digits, 1)
        if 1 < len(style.values) == len(digits) and min(digits) and most <= MAX_PENCIL_MARKS:
            return _pencil_marks(digits, most, (x, y), paint.text)
        rows = wrapped(style.label, 6, 3)
        if not rows:
            return []
        widest = max(width_of(row, 1.05) for row in rows)
        size = min(40 if style.values else 26, (SIDE - 14) / max(widest, len(rows) * LEADING))
        pitch, drawn = size * LEADING, list[Shape]()
        if not style.values:
            y += 4
            drawn.append(Box((x, y), (widest * size, pitch * len(rows)), paint.fill, radius=4))
        for number, row in enumerate(rows):
            at = x, y + (number - (len(rows) - 1) / 2) * pitch
            drawn.append(Text(row, at, size, paint.text, style.mark is Mark.GIVEN or not digits))
        return drawn

    def _row(self, node: Node, style: Style) -> list[Shape]:
        """A variable's one value has the piece. Of several, each has a dot and the rest a cross."""
        row, paint = (node.at or (1, 1))[1], PALETTE[style.mark]
        drawn: list[Shape] = []
        for column in range(1, self.grid.columns + 1):
            at = self.middle((column, row))
            if style.values == (str(column),):
                drawn.append(Box(at, (SIDE - 12, SIDE - 12), paint.fill, paint.pen, SIDE / 2 - 6))
                drawn.append(Text(self.grid.piece, at, 32, paint.text, bold=True))
            elif str(column) in style.values:
                drawn.append(Box(at, (14, 14), paint.text, radius=7))
            elif len(style.values) != 1:
                drawn += shapes.cross(at, 9, RULE._replace(width=2.5))
        return drawn


def trail(mark: Mark, start: Point, end: Point) -> list[Shape]:
    """Draw a step of a path across a grid."""
    colour = PALETTE[Mark.CURRENT].fill if mark is Mark.CHOSEN else BLACK
    return [Line((start, end), Pen(colour, 7))]


def _pencil_marks(digits: Sequence[int], most: int, middle: Point, colour: str) -> list[Shape]:
    """Each digit has a place of its own in the square, as when a Sudoku is done by hand."""
    across = ceil(sqrt(most))
    pitch = (SIDE - 6) / across
    drawn: list[Shape] = []
    for digit in digits:
        row, column = (n - (across - 1) / 2 for n in divmod(digit - 1, across))
        at = middle[0] + column * pitch, middle[1] + row * pitch
        drawn.append(Text(str(digit), at, pitch * (1 if most < 10 else 0.8), colour))
    return drawn
