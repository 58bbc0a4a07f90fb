"""Plain text: scenes, shortened lists, boards, and rows as aligned text, Markdown or CSV."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from cilog.pictures.scene import Board, Scene
from cilog.syntax.printer import format_term

Item = TypeVar("Item")

CellValue: TypeAlias = str | int | float | None

FORMATS = ("text", "markdown", "latex", "csv")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def pages(scenes: Sequence[Scene]) -> list[str]:
    """Return the text of each step that has any. A scene after the first opens with its title."""
    texts: list[str] = []
    for scene in scenes:
        own = ["\n".join(step.lines) for step in scene.steps if step.lines]
        if own and texts:
            own[0] = f"\n{scene.title}:\n{own[0]}"
        texts += own
        if scene.note:
            texts.append(f"... {scene.note}")
    return texts


def shortened_list(items: Sequence[Item], write: Callable[[Item], str], width: int) -> str:
    """Write a list in about this width. The first and last items stay, and the gap is counted."""
    return f"[{shortened(items, write, width)}]"


def shortened(
    items: Sequence[Item],
    write: Callable[[Item], str],
    width: int,
    size: Callable[[Item], int] = lambda item: 1,
) -> str:
    """Like `shortened_list`, with no brackets. An item counts as `size` things in the gap."""
    if len(items) <= 3:
        return ", ".join(map(write, items))
    last = write(items[-1])
    kept, used = [], len(last)
    for index in range(len(items) - 1):
        text = write(items[index])
        used += len(text) + 2
        if used > width and 0 < index < len(items) - 2:
            kept.append(f"... {sum(map(size, items[index:-1])):,} more ...")
            break
        kept.append(text)
    return ", ".join([*kept, last])


def printable(text: str) -> str:
    """Spell out control characters, which XML cannot hold and a terminal would obey."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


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


def number_text(value: float) -> str:
    return format_term(value, limit=100) if type(value) is int else f"{value:.6g}"


class Column(NamedTuple):
    title: str
    width: int = 0  # known in advance, so that a row can be shown as soon as it is measured
    is_numeric: bool = False


def heading_lines(columns: Sequence[Column], form: str) -> list[str]:
    """Return the lines that go above the rows."""
    titles = row_line(columns, [column.title for column in columns], form)
    if form != "markdown":
        return [titles]
    rules = ("-" * (_width(c) - 1) + (":" if c.is_numeric else "-") for c in columns)
    return [titles, f"| {' | '.join(rules)} |"]


def row_line(columns: Sequence[Column], cells: Sequence[CellValue], form: str) -> str:
    """Return one row."""
    if form == "csv":
        return csv_line(cells)
    texts = [cell_text(cell) for cell in cells]
    if form == "markdown":
        texts = [*map(markdown_escaped, texts)]
    padded = [
        text.rjust(_width(column)) if column.is_numeric else text.ljust(_width(column))
        for column, text in zip(columns, texts, strict=True)
    ]
    return f"| {' | '.join(padded)} |" if form == "markdown" else "  ".join(padded).rstrip()


def markdown_escaped(text: str) -> str:
    """An underscore inside a word means nothing to Markdown, so it stays as it is."""
    special = r"[\\|*`<&\[$~]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(special, r"\\\g<0>", text)


def csv_line(cells: Sequence[CellValue]) -> str:
    """Return a row of CSV in which no text can be taken for a spreadsheet's formula."""
    line = io.StringIO()
    csv.writer(line).writerow(
        f"'{cell}"
        if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
        else cell
        for cell in cells
    )
    return line.getvalue().removesuffix("\r\n")


def _width(column: Column) -> int:
    return max(column.width, len(column.title), 3)


def cell_text(cell: CellValue) -> str:
    if cell is None:
        return "-"
    return cell if isinstance(cell, str) else f"{cell:,}"
