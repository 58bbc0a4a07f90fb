"""A scene laid out once, so that any step of it can be drawn, and its legend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from cilog.pictures import shapes
from cilog.pictures.layout import MAX_NODES, Graphviz, cropped, graph_layout, tree_layout
from cilog.pictures.scene import SOLUTION, Cell, Edge, Grid, Mark, Node, Part, Point, Scene, Style
from cilog.pictures.shapes import PALETTE, SMALL

MARGIN = 14
MAX_LABELLED_CONSTRAINTS = 12  # with more, a constraint is named only while it is at work
MAX_ROWS = 20  # of a table
ROW = 32
SIDES = -0.5, 0.5  # of a node, from its middle

SWATCH = 40, 26
LEGEND_ROW = 40


class Layer(IntEnum):
    """From the back to the front."""

    EDGES = 0
    EDGE_LABELS = 1
    CONSTRAINTS = 2
    NODES = 3
    TRAILS = 4
    SQUARE_LABELS = 5


@dataclass
class Piece:
    """A part in one style, as SVG, and the numbers of steps after which it shows."""

    drawing: str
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
        self._grid = scene.terrain if isinstance(scene.terrain, Grid) else None
        self._is_map = scene.has_paths and not scene.is_tree and not self._grid
        self._spans = _spans_of(scene)
        self._sizes = {node: shapes.size_of(node, self._spans[node]) for node in scene.nodes}
        self._cells: dict[Cell, Point] = {}
        self._parallels: dict[frozenset[Node], list[Edge]] = {}
        for edge in scene.edges:
            self._parallels.setdefault(frozenset((edge.source, edge.target)), []).append(edge)
        self.backdrop = ""
        self.size: Point = 0, 0
        self._places = self._on_grid(self._grid) if self._grid else self._placed(graphviz)
        if scene.is_tree:
            self._place_table()
        self.pieces = sorted(self._pieces(), key=lambda p: (p.layer, [*PALETTE].index(p.mark)))

    def _on_grid(self, grid: Grid) -> dict[Node, Point]:
        self.backdrop = shapes.grid_shape(grid)
        self.size = grid.columns * shapes.GRID_SQUARE, grid.rows * shapes.GRID_SQUARE
        return {node: shapes.square_middle(node.at) for node in self.scene.nodes if node.at}

    def _placed(self, graphviz: Graphviz | None) -> dict[Node, Point]:
        sizes = {node: size for node, size in self._sizes.items() if node.role != SOLUTION}
        if not sizes:
            return {}
        if self.scene.is_tree:
            places = tree_layout(self.scene, sizes)
        else:
            places = graph_layout(self.scene, sizes, graphviz)
        right = max(x + sizes[node][0] / 2 for node, (x, _) in places.items())
        middle = sum(y for _, y in places.values()) / len(places)
        for node, (width, _) in self._sizes.items():
            places.setdefault(node, (right + 2 * MARGIN + width / 2, middle))
        xs = [x + side * self._sizes[node][0] for node, (x, _) in places.items() for side in SIDES]
        ys = [y + side * self._sizes[node][1] for node, (_, y) in places.items() for side in SIDES]
        self.size = max(xs) - min(xs), max(ys) - min(ys)
        left, top = min(xs), min(ys)
        return {node: (x - left, y - top) for node, (x, y) in places.items()}

    def _place_table(self) -> None:
        """Put the last table of moves under the tree."""
        for table in self.scene.tables[-1:]:
            rows, left, top = table.rows[:MAX_ROWS], 0.0, self.size[1] + ROW
            if len(table.rows) > MAX_ROWS:
                note = f"Only {MAX_ROWS} of the table's {len(table.rows):,} rows are drawn."
                self.scene.note = f"{self.scene.note} {note}".strip()
            for column, heading in enumerate(table.headings):
                self.backdrop += shapes.text(heading, (left, top), SMALL, bold=True, left=True)
                cells = [row[column] for row in rows]
                self._cells |= {cell: (left, top + n * ROW) for n, cell in enumerate(cells, 1)}
                texts = [heading, *(cell.label for cell in cells)]
                left += max(shapes.width_of(text, SMALL) for text in texts) + ROW
            self.size = max(self.size[0], left), top + (len(rows) + 0.5) * ROW

    def _pieces(self) -> Iterator[Piece]:
        parts: list[Part] = [*self.scene.edges, *self.scene.nodes, *self._cells]
        for part in parts:
            for style, spans in self._spans[part].items():
                if style.mark is not Mark.HIDDEN or self._is_map:
                    for layer, drawing in self._drawings(part, style):
                        yield Piece(drawing, style.mark, layer, spans)

    def _drawings(self, part: Part, style: Style) -> Iterator[tuple[Layer, str]]:
        if isinstance(part, Cell):
            yield Layer.EDGE_LABELS, shapes.text(part.label, self._cells[part], SMALL, left=True)
        elif isinstance(part, Edge):
            yield from self._edge_drawings(part, style.mark)
        elif self._grid:
            yield Layer.NODES, shapes.square_shape(part, style, self._places[part])
            yield Layer.SQUARE_LABELS, shapes.square_label(style, self._places[part])
        elif part.role == "constraint":
            plain = Style() if style.mark is Mark.WAITING else style
            shape = shapes.node_shape(part, plain, self._places[part], self._sizes[part])
            yield Layer.CONSTRAINTS, shape
        else:
            yield Layer.NODES, shapes.node_shape(part, style, self._places[part], self._sizes[part])

    def _edge_drawings(self, edge: Edge, mark: Mark) -> Iterator[tuple[Layer, str]]:
        if self._grid:
            if mark in (Mark.CURRENT, Mark.CHOSEN):
                ends = self._places[edge.source], self._places[edge.target]
                yield Layer.TRAILS, shapes.trail_shape(mark, *ends)
            return
        if edge.source is edge.target:
            return
        is_idle = mark is Mark.WAITING and not (self.scene.is_tree or self.scene.has_paths)
        start, end = self._rim(edge.source, edge.target), self._rim(edge.target, edge.source)
        line = shapes.edge_shape(Mark.DONE if is_idle else mark, start, end, edge.is_one_way)
        yield Layer.EDGES, line
        if edge.label and not (is_idle and len(self.scene.edges) > MAX_LABELLED_CONSTRAINTS):
            at = self._label_place(edge, start, end)
            yield Layer.EDGE_LABELS, shapes.edge_label(edge, mark, at)

    def _label_place(self, edge: Edge, start: Point, end: Point) -> Point:
        if self.scene.is_tree:
            return end[0], end[1] - SMALL
        parallels = self._parallels[frozenset((edge.source, edge.target))]
        if edge.source is not parallels[0].source:
            start, end = end, start
        share = (parallels.index(edge) + 1) / (len(parallels) + 1)
        if len(self.scene.edges) > MAX_LABELLED_CONSTRAINTS and not self._is_map:
            share *= 0.8  # the diagonals of a circle all cross at their middles
        return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share

    def _rim(self, node: Node, towards: Node) -> Point:
        """Return where a line from a node to another leaves it."""
        (x, y), (width, height) = self._places[node], self._sizes[node]
        dx, dy = self._places[towards][0] - x, self._places[towards][1] - y
        if self.scene.is_tree:
            return x, y + (height if dy > 0 else -height) / 2
        share = 1 / max(abs(dx) / (width / 2), abs(dy) / (height / 2))
        return x + dx * share, y + dy * share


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


def legend_entries(figures: Sequence[Figure], steps: int | None = None) -> list[tuple[str, Point]]:
    """Return a drawing and its size for each thing to explain after so many steps, or ever."""
    swatches: dict[str, str] = {}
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
                swatches[words] = shapes.outline("", mark, middle, SWATCH)
        for role in shapes.PLAYERS:
            if any(node.role == role for node in scene.nodes):
                swatches[role] = shapes.outline(role, Mark.DONE, middle, (SWATCH[0], 32))
        if isinstance(scene.terrain, Grid) and scene.terrain.walls:
            swatches["wall"] = shapes.box(middle, SWATCH, shapes.WALL)
    left = SWATCH[0] + 16
    return [
        (
            swatch + shapes.text(words, (left, LEGEND_ROW / 2), SMALL, left=True),
            (left + shapes.width_of(words, SMALL) + 16, LEGEND_ROW),
        )
        for words, swatch in swatches.items()
    ]
