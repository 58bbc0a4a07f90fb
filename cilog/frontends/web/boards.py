"""Says which squares to click for a move, from nothing but the boards before and after it."""

from cilog.pictures.scene import Board
from cilog.session.messages import GamePosition

BLANK = ("", " ", ".")


def clickable(position: GamePosition) -> dict[str, object]:
    """Return a position as the page takes it."""
    board = position.board
    moves = [
        {"reply": reply, "squares": _squares(board, after)}
        for reply, after in position.moves.items()
    ]
    return {"rows": board, "isLabelled": position.is_labelled, "moves": moves}


def _squares(before: Board, after: Board) -> list[tuple[int, int]]:
    """Return the squares that change. A move that only adds a piece is made where that goes."""
    changes = {
        (row, column): pair
        for row, rows in enumerate(zip(before, after, strict=False))
        for column, pair in enumerate(zip(*rows, strict=False))
        if pair[0] != pair[1]
    }
    filled = [square for square, (old, _) in changes.items() if old in BLANK]
    vacates = any(new in BLANK for _, new in changes.values())
    return filled if filled and not vacates else list(changes)
