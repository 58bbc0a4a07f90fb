"""How a program wants its states drawn: as boards, and at places on a map."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from cilog.engine.protocol import CutOff, Relation
from cilog.errors import GoalError, LimitError
from cilog.syntax.printer import format_term
from cilog.terms.model import ATOMIC, NIL, Float, Term, Text, deref, split_list
from cilog.terms.walk import is_ground

Board: TypeAlias = tuple[tuple[str, ...], ...]
Place: TypeAlias = tuple[float, float]
Result = TypeVar("Result")

LONGEST_SIDE = 64  # squares
LONGEST_SQUARE = 24  # characters
FURTHEST = 1e15


@dataclass(frozen=True)
class Artwork:
    """The predicates that pictures consult. What they cannot give is simply not drawn."""

    boards: Relation | None = None
    positions: Relation | None = None
    neighbors: Relation | None = None
    costs: Relation | None = None
    grid_size: Relation | None = None
    walls: Relation | None = None

    def board(self, state: Term) -> Board:
        return asked(self.boards, board_of, state) or ()

    def place(self, state: Term) -> Place | None:
        return asked(self.positions, _place_of, state)


def board_of(rows: Term) -> Board:
    """Return the squares in a list of lists of constants; none if the term is anything else."""
    squares = [_items(row) for row in _items(rows) or []]
    if not all(row is not None and ATOMIC.issuperset(map(type, row)) for row in squares):
        return ()
    return tuple(tuple(map(_square_text, row or [])) for row in squares)


def with_labels(board: Board, labels: Relation | None) -> Board:
    """Return a board with `board_labels/2` on its left and above it, if they fit it exactly."""
    match asked(labels, _labels_of):
        case (rows, columns) if board and [*map(len, board)] == [len(columns)] * len(rows):
            labelled = ((label, *row) for label, row in zip(rows, board, strict=True))
            return (("", *columns), *labelled)
    return board


def board_lines(board: Board) -> list[str]:
    """Return a board as indented text, with its columns in line."""
    widths: dict[int, int] = {}
    for row in board:
        for column, square in enumerate(row):
            widths[column] = max(widths.get(column, 1), len(square))
    return [
        f"  {' '.join(square.rjust(widths[n]) for n, square in enumerate(row))}".rstrip()
        for row in board
    ]


def asked(relation: Relation | None, read: Callable[..., Result], *given: Term) -> Result | None:
    """Return what is read from the first proof, or None if there is none or an error."""
    # A program may use these names for something else, which must not spoil its query.
    with suppress(GoalError, LimitError, CutOff):
        if relation and all(map(is_ground, given)):
            return relation.first(read, *given)
    return None


def _labels_of(rows: Term, columns: Term) -> Board:
    return board_of([rows, [columns, NIL]])


def _items(term: Term) -> list[Term] | None:
    items, tail = split_list(term)
    is_list = type(tail) is str and tail == NIL
    return [*map(deref, items)] if is_list and len(items) <= LONGEST_SIDE else None


def _square_text(square: Term) -> str:
    text = square.value if type(square) is Text else square
    if type(text) is str and text.isprintable():
        return text[:LONGEST_SQUARE]
    return format_term(square, limit=LONGEST_SQUARE)


def _place_of(east: Term, north: Term) -> Place | None:
    x, y = (n.value if type(n) is Float else n for n in (deref(east), deref(north)))
    if all(type(n) in (int, float) and abs(n) < FURTHEST for n in (x, y)):
        return float(x), float(-y)  # a scene's y grows downwards
    return None
