"""Drawing hints: what a program says of its boards, its grid of squares and its road map."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from cilog.engine.builtin import CutOff, Relation
from cilog.errors import GoalError, LimitError
from cilog.pictures.scene import Board, Edge, Grid, Node, Point, RoadMap
from cilog.syntax.printer import format_term
from cilog.terms.frozen import Frozen, freeze, thaw
from cilog.terms.model import ATOMIC, NIL, Float, Term, Text, deref, split_list
from cilog.terms.walk import copy, is_ground

Result = TypeVar("Result")

MAX_SIDE = 64  # squares
MAX_SQUARE_CHARS = 24
MAX_COORDINATE = 1e15

MAX_PLACES = 100
MAX_ARCS = 1_000


class DrawingHints(NamedTuple):
    """The predicates that pictures consult. What they cannot give is simply not drawn."""

    boards: Relation | None = None
    positions: Relation | None = None
    neighbors: Relation | None = None
    costs: Relation | None = None
    grid_size: Relation | None = None
    walls: Relation | None = None
    moves: Relation | None = None
    goals: Relation | None = None

    def board(self, state: Term) -> Board:
        return first_answer(self.boards, board_of, state) or ()

    def place(self, state: Term) -> Point | None:
        return first_answer(self.positions, _place_of, state)


def board_of(rows: Term) -> Board:
    """Return the squares in a list of lists of constants; none if the term is anything else."""
    squares = [_items(row) for row in _items(rows) or []]
    if not all(row is not None and ATOMIC.issuperset(map(type, row)) for row in squares):
        return ()
    return tuple(tuple(map(_square_text, row or [])) for row in squares)


def with_labels(board: Board, labels: Relation | None) -> Board:
    """Return a board with `board_labels/2` on its left and above it, if they fit it exactly."""
    match first_answer(labels, _labels_of):
        case (rows, columns) if board and [*map(len, board)] == [len(columns)] * len(rows):
            labelled = ((label, *row) for label, row in zip(rows, board, strict=True))
            return (("", *columns), *labelled)
    return board


def first_answer(
    relation: Relation | None, read: Callable[..., Result], *given: Term
) -> Result | None:
    """Return what is read from the first proof, or None if there is none or an error."""
    # A program may use these names for something else, which must not spoil its query.
    with suppress(GoalError, LimitError, CutOff):
        if relation and all(map(is_ground, given)):
            return relation.first(read, *map(copy, given))
    return None


def _labels_of(rows: Term, columns: Term) -> Board:
    return board_of([rows, [columns, NIL]])


def _items(term: Term) -> list[Term] | None:
    items, tail = split_list(term)
    is_list = type(tail) is str and tail == NIL
    return [*map(deref, items)] if is_list and len(items) <= MAX_SIDE else None


def _square_text(square: Term) -> str:
    text = square.value if type(square) is Text else square
    if type(text) is str and text.isprintable():
        return text[:MAX_SQUARE_CHARS]
    return format_term(square, limit=MAX_SQUARE_CHARS)


def _place_of(east: Term, north: Term) -> Point | None:
    x, y = (n.value if type(n) is Float else n for n in (deref(east), deref(north)))
    if all(type(n) in (int, float) and abs(n) < MAX_COORDINATE for n in (x, y)):
        return float(x), float(-y)  # a scene's y grows downwards
    return None


def terrain_around(
    start: Term, hints: DrawingHints, write: Callable[[Term], str]
) -> Grid | RoadMap | None:
    """Return the grid or the map that a search from here moves on, if the program gives one."""
    with suppress(GoalError, LimitError, CutOff):
        grid = _grid(deref(start), hints) if square_of(start) else None
        return grid or (_roads(start, hints, write) if hints.place(start) else None)
    return None


def square_of(term: Term) -> tuple[int, int] | None:
    """Return the column and row of a term such as `at(Row, Column)`."""
    term = deref(term)
    return _square(term[1], term[2]) if type(term) is tuple and len(term) == 3 else None


def grid_filled_by(terms: Sequence[Term]) -> Grid | None:
    """Return the grid that has one of these terms on each square, as a sudoku has."""
    squares = {square for square in map(square_of, terms) if square}
    columns, rows = max(squares, default=(0, 0))
    is_inside = all(row <= rows for _, row in squares)
    is_filled = is_inside and len(squares) == len(terms) == columns * rows
    return Grid(columns, rows) if is_filled and min(columns, rows) > 2 else None


def _square(row: Term, column: Term) -> tuple[int, int] | None:
    x, y = deref(column), deref(row)
    is_square = all(type(n) is int and 1 <= n <= MAX_SIDE for n in (x, y))
    return (x, y) if is_square else None


def _grid(start: Term, hints: DrawingHints) -> Grid | None:
    size = first_answer(hints.grid_size, _square)
    if size is None:
        return None
    squares = [(x, y) for y in range(1, size[1] + 1) for x in range(1, size[0] + 1)]
    walls = tuple((x, y) for x, y in squares if hints.walls and hints.walls.holds(y, x))
    goals = (
        (x, y)
        for x, y in squares
        if (x, y) not in walls and first_answer(hints.goals, lambda: True, (start[0], y, x))
    )
    return Grid(*size, walls, square_of(start), tuple(goals))


def _roads(start: Term, hints: DrawingHints, write: Callable[[Term], str]) -> RoadMap | None:
    """Follow every arc from the start. A graph that is large, or not all placed, has no map."""
    states = [freeze(start)]
    places = {states[0]: Node(write(start), at=hints.place(start))}
    costs: dict[tuple[Frozen, Frozen], str] = {}
    for state in states:
        for other in first_answer(hints.neighbors, _frozen_items, thaw(state)) or []:
            if other not in places:
                places[other] = Node(write(thaw(other)), at=hints.place(thaw(other)))
                states.append(other)
            if not places[other].at or len(places) > MAX_PLACES or len(costs) > MAX_ARCS:
                return None
            has_costs = hints.costs and hints.costs.is_users
            cost = first_answer(hints.costs, write, thaw(state), thaw(other)) if has_costs else None
            costs[state, other] = cost or ""
    arcs: dict[tuple[Frozen, Frozen], Edge] = {}
    for (state, other), cost in costs.items():
        is_one_way = costs.get((other, state)) != cost
        if is_one_way or (other, state) not in arcs:
            arcs[state, other] = Edge(places[state], places[other], cost, is_one_way)
    return RoadMap(tuple(places.values()), tuple(arcs.values()))


def _frozen_items(term: Term) -> list[Frozen]:
    return [freeze(item) for item in split_list(term)[0][: MAX_ARCS + 1] if is_ground(item)]
