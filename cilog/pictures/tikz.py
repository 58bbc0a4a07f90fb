"""A still as TikZ, in a file that a document can input and that LaTeX can also take by itself."""

from collections.abc import Iterable

from cilog.pictures.ink import Box, Line, Pen, Polygon, Shape, Text
from cilog.pictures.latex import MISSING, UNDERSCORE, escaped
from cilog.pictures.layout import Graphviz
from cilog.pictures.scene import Point, Scene
from cilog.pictures.still import Still, still

UNIT = 0.48  # points to a unit of a scene
MAX_POINTS = 8_000  # of a side, as TeX's arithmetic ends at 16,384
FONT_POINTS = 10

# With no TikZ loaded, the file is a document of its own, on a page that is the picture's size.
_FILE = r"""%% Use \usepackage{tikz} and \input this file, or run pdflatex on it.
\ifdefined\tikzpicture \def\cilogbegin{}\def\cilogend{}\else
\def\cilogbegin{\documentclass{article}\usepackage{tikz}%%
\usepackage[papersize={%.0fpt,%.0fpt},margin=0pt]{geometry}%%
\pagestyle{empty}\begin{document}\noindent}\def\cilogend{\end{document}}\fi
\cilogbegin
%s%%
\cilogend
"""
# The picture shrinks to the line and then to the page, and never grows.
_FITTED = r"""\resizebox*{!}{\ifdim\height>%s\textheight %s\textheight\else\height\fi}{%%
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
%s}}"""


def tikz(*scenes: Scene, steps: int | None = None, graphviz: Graphviz | None = None) -> str:
    """Return a file with a still of scenes side by side, after so many steps or all."""
    drawing = _Drawing(still(scenes, steps, graphviz))
    width, height = (length * drawing.unit for length in drawing.still.size)
    return _FILE % (width + 2, height / 0.9 + 2, drawing.fitted())


def picture(scene: Scene) -> str:
    """Return a still of a scene after its last step, to stand in a document."""
    return _Drawing(still([scene], None, None)).fitted()


class _Drawing:
    def __init__(self, drawn: Still) -> None:
        self.still = drawn
        self.unit = min(UNIT, MAX_POINTS / max(*drawn.size, 1))
        self._origin: Point = (0, 0)
        self._colours: dict[str, str] = {}

    def fitted(self) -> str:
        width, height = (length * self.unit for length in self.still.size)
        commands = [f"\\useasboundingbox (0,0) rectangle ({width:.1f},{height:.1f});"]
        for origin, pieces in self.still.groups:
            self._origin = origin
            commands += (self._command(shape) for piece in pieces for shape in piece.shapes)
        font = rf"\fontsize{{{FONT_POINTS}}}{{12}}\normalfont\sffamily"
        lines = [
            rf"\begin{{tikzpicture}}[x=1pt, y=1pt, inner sep=0pt, line join=round, font={font}]",
            *(rf"\definecolor{{{n}}}{{HTML}}{{{c[1:].upper()}}}" for c, n in self._colours.items()),
            UNDERSCORE,
            *commands,
            r"\end{tikzpicture}",
        ]
        return _FITTED % (0.9, 0.9, "\n".join(lines))

    def _command(self, shape: Shape) -> str:
        match shape:
            case Text(words, (x, y), size, colour, bold, left):
                # A character that is given by its number must fit in the room that was left.
                size *= (
                    len(words) / (len(words) + 7 * escaped(words).count(MISSING)) if words else 1
                )
                options = [
                    f"anchor={'base west' if left else 'base'}",
                    f"scale={max(size * self.unit / FONT_POINTS, 0.01):.2f}",
                    f"text={self._colour(colour)}",
                ]
                text = "\\bfseries " * bold + escaped(words)
                at = self._point((x, y + size * 0.35))
                return f"\\node[{', '.join(options)}] at {at} {{{text}}};"
            case Box((x, y), (width, height), fill, pen, radius):
                corners = (x - width / 2, y - height / 2), (x + width / 2, y + height / 2)
                rounding = [f"rounded corners={radius * self.unit:.1f}pt"] * (radius > 0)
                return self._path(
                    fill, pen, " rectangle ".join(map(self._point, corners)), rounding
                )
            case Polygon(points, fill, pen):
                return self._path(fill, pen, " -- ".join([*map(self._point, points), "cycle"]))
        assert isinstance(shape, Line)
        return self._path("none", shape.pen, " -- ".join(map(self._point, shape.points)))

    def _path(self, fill: str, pen: Pen | None, path: str, others: Iterable[str] = ()) -> str:
        options = [] if fill == "none" else [f"fill={self._colour(fill)}"]
        if pen:
            options += (
                f"draw={self._colour(pen.colour)}",
                f"line width={pen.width * self.unit:.2f}pt",
            )
        if pen and pen.dashes != "none":
            dash, gap = (max(float(length) * self.unit, 0.1) for length in pen.dashes.split())
            options.append(f"dash pattern=on {dash:.1f}pt off {gap:.1f}pt")
        return f"\\path[{', '.join([*options, *others])}] {path};"

    def _point(self, point: Point) -> str:
        x, y = point[0] + self._origin[0], self.still.size[1] - point[1] - self._origin[1]
        return f"({x * self.unit:.1f},{y * self.unit:.1f})"

    def _colour(self, colour: str) -> str:
        return self._colours.setdefault(colour, f"c{colour[1:]}")
