"""Rows of results as aligned text, Markdown or CSV, a line at a time."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

Cell: TypeAlias = str | int | float | None

FORMATS = ("text", "markdown", "csv")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Column:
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


def row_line(columns: Sequence[Column], cells: Sequence[Cell], form: str) -> str:
    """Return one row."""
    if form == "csv":
        return csv_line(cells)
    texts = [_text(cell) for cell in cells]
    if form == "markdown":
        texts = [re.sub(r"([\\|*`<&\[])", r"\\\1", text) for text in texts]
    padded = [
        text.rjust(_width(column)) if column.is_numeric else text.ljust(_width(column))
        for column, text in zip(columns, texts, strict=True)
    ]
    return f"| {' | '.join(padded)} |" if form == "markdown" else "  ".join(padded).rstrip()


def csv_line(cells: Sequence[Cell]) -> str:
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


def _text(cell: Cell) -> str:
    if cell is None:
        return "-"
    return cell if isinstance(cell, str) else f"{cell:,}"
