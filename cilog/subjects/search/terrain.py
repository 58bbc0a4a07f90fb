"""Asks a program what its problem lies on: a grid of squares, or a map of roads."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from cilog.engine.protocol import CutOff
from cilog.errors import GoalError, LimitError
from cilog.pictures.board import LONGEST_SIDE, Artwork, asked
from cilog.pictures.scene import Edge, Grid, Node, Roads
from cilog.terms.frozen import Frozen, freeze, thaw
from cilog.terms.model import Term, deref, split_list
from cilog.terms.walk import is_ground

MOST_PLACES = 100
MOST_ARCS = 1_000


def terrain_around(
    start: Term, artwork: Artwork, write: Callable[[Term], str]
) -> Grid | Roads | None:
    """Return the grid or the map that a search from here moves on, if the program gives one."""
    with suppress(GoalError, LimitError, CutOff):
        grid = _grid(artwork) if square_of(start) else None
        return grid or (_roads(start, artwork, write) if artwork.place(start) else None)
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
    is_square = all(type(n) is int and 1 <= n <= LONGEST_SIDE for n in (x, y))
    return (x, y) if is_square else None


def _grid(artwork: Artwork) -> Grid | None:
    size = asked(artwork.grid_size, _square)
    if size is None:
        return None
    squares = ((x, y) for y in range(1, size[1] + 1) for x in range(1, size[0] + 1))
    walls = artwork.walls
    return Grid(*size, tuple((x, y) for x, y in squares if walls and walls.holds(y, x)))


def _roads(start: Term, artwork: Artwork, write: Callable[[Term], str]) -> Roads | None:
    """Follow every arc from the start. A graph that is large, or not all placed, has no map."""
    states = [freeze(start)]
    places = {states[0]: Node(write(start), at=artwork.place(start))}
    costs: dict[tuple[Frozen, Frozen], str] = {}
    for state in states:
        for other in asked(artwork.neighbors, _frozen_items, thaw(state)) or []:
            if other not in places:
                places[other] = Node(write(thaw(other)), at=artwork.place(thaw(other)))
                states.append(other)
            if not places[other].at or len(places) > MOST_PLACES or len(costs) > MOST_ARCS:
                return None
            has_costs = artwork.costs and artwork.costs.is_users
            cost = asked(artwork.costs, write, thaw(state), thaw(other)) if has_costs else None
            costs[state, other] = cost or ""
    arcs: dict[tuple[Frozen, Frozen], Edge] = {}
    for (state, other), cost in costs.items():
        is_one_way = costs.get((other, state)) != cost
        if is_one_way or (other, state) not in arcs:
            arcs[state, other] = Edge(places[state], places[other], cost, is_one_way)
    return Roads(tuple(places.values()), tuple(arcs.values()))


def _frozen_items(term: Term) -> list[Frozen]:
    return [freeze(item) for item in split_list(term)[0][: MOST_ARCS + 1] if is_ground(item)]
