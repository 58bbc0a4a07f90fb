"""Whole tables, as text, Markdown, CSV or LaTeX."""

from collections.abc import Iterable, Iterator, Sequence

from cilog.pictures import latex
from cilog.pictures.text import CellValue, Column, cell_text, heading_lines, row_line

MAX_PADDED = 40  # characters, to which Markdown's source is lined up


def table_lines(
    columns: Sequence[Column], rows: Iterable[Sequence[CellValue]], form: str
) -> Iterator[str]:
    """Yield a table in one of `text.FORMATS`, taking each row only when it is wanted."""
    if form != "latex":
        yield from heading_lines(columns, form)
        yield from (row_line(columns, row, form) for row in rows)
        return
    yield f"\\begin{{tabular}}{{{''.join('r' if one.is_numeric else 'l' for one in columns)}}}"
    yield from (r"\hline", latex.row_line([one.title for one in columns]), r"\hline")
    yield from (latex.row_line([*map(cell_text, row)]) for row in rows)
    yield from (r"\hline", r"\end{tabular}")


def markdown_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return a table. Leading spaces, which may show a tree, become ones that Markdown keeps."""
    widths = _widths(headings, rows)
    columns = [Column(h, min(n, MAX_PADDED)) for h, n in zip(headings, widths, strict=True)]
    lines = (row_line(columns, [*map(_indented, row)], "markdown") for row in rows)
    return "\n".join([*heading_lines(columns, "markdown"), *lines])


def _indented(cell: str) -> str:
    text = cell.lstrip(" ")
    return "\N{NO-BREAK SPACE}" * (len(cell) - len(text)) + text


def latex_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], environment: str = "tabular"
) -> str:
    """Return a `tabular`, or a `longtable`, which runs on from page to page."""
    types = latex.column_types(_widths(headings, rows), is_fixed=environment == "longtable")
    lines = [f"\\begin{{{environment}}}{{{''.join(types)}}}", r"\hline", latex.row_line(headings)]
    lines += [r"\hline", *[r"\endhead"] * (environment == "longtable")]
    lines += (latex.row_line(row, [kind != "l" for kind in types]) for row in rows)
    return "\n".join([*lines, r"\hline", f"\\end{{{environment}}}"])


def _widths(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
