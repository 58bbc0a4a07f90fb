"""Shapes as SVG."""

from collections.abc import Iterable
from html import escape

from cilog.pictures.figure import Layer, Piece
from cilog.pictures.ink import Box, Line, Pen, Polygon, Shape, Text
from cilog.pictures.scene import Node, Point
from cilog.pictures.text import printable

FONT = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"


def escaped(text: str) -> str:
    """Return text as it must be written in SVG or HTML."""
    return escape(printable(text))


def element(content: str, size: Point) -> str:
    """Return an `svg` element around a drawing."""
    width, height = (f"{length:.0f}" for length in size)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT}" role="img">{content}</svg>'
    )


def moved(drawing: str, by: Point) -> str:
    return f'<g transform="translate({by[0]:.0f} {by[1]:.0f})">{drawing}</g>'


def piece_markup(piece: Piece) -> str:
    """Return a piece's shapes. A node's come after its whole name, which a pointer brings up."""
    part, is_outline = piece.part, piece.layer in (Layer.NODES, Layer.CONSTRAINTS)
    title = f"<title>{escaped(part.label)}</title>" if isinstance(part, Node) and is_outline else ""
    return title + rendered(piece.shapes)


def rendered(shapes: Iterable[Shape]) -> str:
    return "".join(map(_tag, shapes))


def _tag(shape: Shape) -> str:
    match shape:
        case Text(words, (x, y), size, colour, bold, left):
            style = ' font-weight="bold"' * bold + ' text-anchor="middle"' * (not left)
            where = f'x="{x:.0f}" y="{y + size * 0.35:.0f}" font-size="{size:.0f}"'
            return f'<text {where} fill="{colour}"{style}>{escaped(words)}</text>'
        case Box((x, y), (width, height), fill, pen, radius):
            corner = f'x="{x - width / 2:.0f}" y="{y - height / 2:.0f}"'
            corner += f' rx="{radius:.0f}"' if radius > 0 else ""
            size_of = f'width="{width:.0f}" height="{height:.0f}"'
            return f'<rect {corner} {size_of} fill="{fill}"{_stroke(pen)}/>'
        case Polygon(points, fill, pen):
            return f'<polygon points="{points_text(points)}" fill="{fill}"{_stroke(pen)}/>'
    assert isinstance(shape, Line)
    return f'<polyline points="{points_text(shape.points)}" fill="none"{_stroke(shape.pen)}/>'


def points_text(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in points)


def _stroke(pen: Pen | None) -> str:
    if pen is None:
        return ""
    dashes = "" if pen.dashes == "none" else f' stroke-dasharray="{pen.dashes}"'
    return f' stroke="{pen.colour}" stroke-width="{pen.width:g}"{dashes}'
