"""A scene laid out once as plain shapes, so that any step of it can be drawn, and its legend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from cilog.pictures import grids, shapes
from cilog.pictures.cropping import MAX_NODES, cropped
from cilog.pictures.ink import PALETTE, SMALL, WALL, Box, Shape, Text, width_of
from cilog.pictures.layout import Graphviz
from cilog.pictures.placement import Area, Placement, placed
from cilog.pictures.scene import Cell, Edge, Grid, Mark, Part, Point, Scene, Style

MAX_LABELLED_CONSTRAINTS = 12  # with more, a constraint is named only while it is at work
MAX_ROWS = 20  # of a table
ROW = 32

SWATCH = 40, 26
LEGEND_ROW = 40


class Layer(IntEnum):
    """From the back to the front."""

    BACKDROP = 0
    EDGES = 1
    EDGE_LABELS = 2
    CONSTRAINTS = 3
    NODES = 4
    TRAILS = 5
    SQUARE_LABELS = 6
    OVERLAY = 7


@dataclass
class Piece:
    """A part in one style, and the numbers of steps after which it shows. Scenery has no part."""

    shapes: list[Shape]
    part: Part | None
    mark: Mark
    layer: Layer
    spans: list[range] = field(default_factory=list)

    def shows_after(self, steps: int) -> bool:
        return any(steps in span for span in self.spans)


class Figure:
    """`pieces` are in drawing order, and lie within `size`. `scene` is as it is drawn."""

    def __init__(
        self, scene: Scene, graphviz: Graphviz | None = None, max_nodes: int = MAX_NODES
    ) -> None:
        self.scene = scene = cropped(scene, max_nodes)
        self._spans = _spans_of(scene)
        self._cells: dict[Cell, Point] = {}
        self._scenery: dict[Layer, list[Shape]] = {}
        self._squares = None
        if isinstance(scene.terrain, Grid):
            self._squares = grids.Squares(scene.terrain, scene.nodes)
            self.placement = self._on_squares(self._squares)
        else:
            sizes = {node: shapes.size_of(node, self._spans[node]) for node in scene.nodes}
            self.placement = placed(scene, sizes, graphviz)
        self._is_map = scene.has_paths and not scene.is_tree and not self._squares
        # One relation on every edge, as in colouring a map, is named only while it is at work.
        names = {edge.label for edge in scene.edges}
        self._is_terse = len(scene.edges) > (3 if len(names) == 1 else MAX_LABELLED_CONSTRAINTS)
        self.size = self.placement.size
        if scene.is_tree:
            self._place_table()
        self.pieces = sorted(self._pieces(), key=lambda p: (p.layer, [*PALETTE].index(p.mark)))

    def swatch(self, mark: Mark, middle: Point) -> list[Shape]:
        """Draw a mark for the legend, as the nodes have it."""
        if self._squares and not self.scene.has_paths:
            return self._squares.swatch(mark, middle, SWATCH)
        return shapes.outline("", mark, middle, SWATCH)

    def _on_squares(self, squares: grids.Squares) -> Placement:
        self._scenery = {Layer.BACKDROP: squares.backdrop(), Layer.OVERLAY: squares.overlay()}
        areas = {node: Area(*squares.room_of(node)) for node in self.scene.nodes}
        edges = self.scene.edges
        return Placement(
            squares.size,
            areas,
            {edge: (areas[edge.source].middle, areas[edge.target].middle) for edge in edges},
            {},
        )

    def _place_table(self) -> None:
        """Put the last table of moves under the tree."""
        for table in self.scene.tables[-1:]:
            rows, left, top = table.rows[:MAX_ROWS], 0.0, self.size[1] + ROW
            if len(table.rows) > MAX_ROWS:
                note = f"Only {MAX_ROWS} of the table's {len(table.rows):,} rows are drawn."
                self.scene = replace(self.scene, note=f"{self.scene.note} {note}".strip())
            for column, heading in enumerate(table.headings):
                title = Text(heading, (left, top), SMALL, bold=True, left=True)
                self._scenery.setdefault(Layer.BACKDROP, []).append(title)
                cells = [row[column] for row in rows]
                self._cells |= {cell: (left, top + n * ROW) for n, cell in enumerate(cells, 1)}
                texts = [heading, *(cell.label for cell in cells)]
                left += max(width_of(text, SMALL) for text in texts) + ROW
            self.size = max(self.size[0], left), top + (len(rows) + 0.5) * ROW

    def _pieces(self) -> Iterator[Piece]:
        for layer, drawn in self._scenery.items():
            yield Piece(drawn, None, Mark.HIDDEN, layer, [range(len(self.scene.steps) + 1)])
        parts: list[Part] = [*self.placement.routes, *self.scene.nodes, *self._cells]
        for part in parts:
            for style, spans in self._spans[part].items():
                if style.mark is not Mark.HIDDEN or self._is_map:
                    for layer, drawn in self._drawings(part, style):
                        yield Piece(drawn, part, style.mark, layer, spans)

    def _drawings(self, part: Part, style: Style) -> Iterator[tuple[Layer, list[Shape]]]:
        if isinstance(part, Cell):
            yield Layer.EDGE_LABELS, [Text(part.label, self._cells[part], SMALL, left=True)]
        elif isinstance(part, Edge):
            yield from self._edge_drawings(part, style.mark)
        elif self._squares:
            yield Layer.NODES, self._squares.ground(part, style)
            yield Layer.SQUARE_LABELS, self._squares.writing(part, style)
        elif part.role == "constraint":
            plain = Style() if style.mark is Mark.WAITING else style
            yield Layer.CONSTRAINTS, shapes.node_shapes(part, plain, *self.placement.nodes[part])
        else:
            yield Layer.NODES, shapes.node_shapes(part, style, *self.placement.nodes[part])

    def _edge_drawings(self, edge: Edge, mark: Mark) -> Iterator[tuple[Layer, list[Shape]]]:
        route = self.placement.routes[edge]
        if self._squares:
            if mark in (Mark.CURRENT, Mark.CHOSEN):
                yield Layer.TRAILS, grids.trail(mark, route[0], route[-1])
            return
        is_idle = mark is Mark.WAITING and not (self.scene.is_tree or self.scene.has_paths)
        yield (
            Layer.EDGES,
            shapes.edge_shapes(Mark.DONE if is_idle else mark, route, edge.is_one_way),
        )
        if edge.label and not (is_idle and self._is_terse):
            at = self.placement.labels[edge].middle
            yield Layer.EDGE_LABELS, shapes.label_shapes(edge, mark, at)


def _spans_of(scene: Scene) -> dict[Part, dict[Style, list[range]]]:
    """Return, for each style of each part, the numbers of steps after which it has that style."""
    cells = [cell for table in scene.tables for row in table.rows for cell in row]
    parts: list[Part] = [*scene.nodes, *scene.edges, *cells]
    spans: dict[Part, dict[Style, list[range]]] = {part: {} for part in parts}
    since = dict.fromkeys(parts, (Style(), 0))
    for number, step in enumerate(scene.steps, 1):
        for part, style in step.changes.items():
            if part in since and since[part][0] != style:
                old, start = since[part]
                spans[part].setdefault(old, []).append(range(start, number))
                since[part] = style, number
    for part, (style, start) in since.items():
        spans[part].setdefault(style, []).append(range(start, len(scene.steps) + 1))
    return spans


def legend_entries(figures: Sequence[Figure], steps: int | None = None) -> dict[str, list[Shape]]:
    """Return a swatch for each thing to explain after so many steps, or ever, by its meaning."""
    swatches: dict[str, list[Shape]] = {}
    middle = SWATCH[0] / 2 + 4, LEGEND_ROW / 2
    for figure in figures:
        scene = figure.scene
        used = {
            piece.mark
            for piece in figure.pieces
            if piece.layer is Layer.NODES
            and (steps is None or piece.shows_after(min(steps, len(scene.steps))))
        }
        for mark, words in scene.legend.items():
            if mark in used:
                swatches[words] = figure.swatch(mark, middle)
        for role in shapes.PLAYERS:
            if any(node.role == role for node in scene.nodes):
                swatches[role] = shapes.outline(role, Mark.DONE, middle, (SWATCH[0], 32))
        if isinstance(scene.terrain, Grid) and scene.terrain.walls:
            swatches["wall"] = [Box(middle, SWATCH, WALL)]
    return swatches
