"""Writes scenes out in three formats, none of which needs any other file.

An SVG still has no style sheet or script. A web page holds every style of every part, each with the
steps at which it shows, so its script has only to hide and reveal. Graphviz's DOT language gives
scenes as they stand after their last step.
"""

import sys
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from importlib.resources import files

from cilog.pictures import shapes
from cilog.pictures.figure import LEGEND_ROW, MARGIN, Figure, Layer, Piece, legend_entries
from cilog.pictures.layout import Graphviz, cropped
from cilog.pictures.scene import Mark, Point, RoadMap, Scene
from cilog.pictures.shapes import FONT, PALETTE, SMALL, TITLE
from cilog.pictures.text import board_lines, printable

BORDER = 24  # of a still
MIN_WIDTH = 540

MAX_PAGE_NODES = 400  # of one scene; a page can scroll, so it holds more than a still

CONTROLS = """\
<nav>
<button id="first" title="Home">First</button>
<button id="back" title="Left arrow">&larr; Back</button>
<button id="next" title="Right arrow or Space">Next &rarr;</button>
<button id="last" title="End">Last</button>
<input id="slider" type="range" min="1" max="{steps}" value="1" aria-label="Step">
<output id="count"></output>
<button id="zoom" title="Z">Zoom</button>
</nav>"""

SHAPES = {"max": "house", "min": "invhouse", "chance": "ellipse"}
STYLES = {Mark.WAITING: "dashed", Mark.PRUNED: "dotted"}


def svg(*scenes: Scene, steps: int | None = None, graphviz: Graphviz | None = None) -> str:
    """Return a still of scenes side by side, after so many steps or all, over one legend."""
    steps = sys.maxsize if steps is None else max(steps, 0)
    figures = [Figure(scene, graphviz) for scene in scenes]
    drawn: list[str] = []
    right = bottom = 0.0
    for figure in figures:
        panel, (width, height) = _panel(figure, min(steps, len(figure.scene.steps)))
        drawn.append(shapes.moved(panel, (right + BORDER, BORDER)))
        right, bottom = right + width + 2 * BORDER, max(bottom, height + 2 * BORDER)
    x: float = BORDER
    for entry, (width, _) in legend_entries(figures, steps):
        if x + width > right:
            x, bottom = BORDER, bottom + LEGEND_ROW
        drawn.append(shapes.moved(entry, (x, bottom)))
        x += width
    size = right, bottom + LEGEND_ROW + BORDER / 2
    paper = f'<rect width="100%" height="100%" fill="{shapes.WHITE}"/>'
    title = f"<title>{shapes.escaped('; '.join(scene.title for scene in scenes))}</title>"
    return element("\n".join([title, paper, *drawn]), size) + "\n"


def element(content: str, size: Point) -> str:
    """Return an `svg` element around a drawing."""
    width, height = (f"{length:.0f}" for length in size)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT}" role="img">{content}</svg>'
    )


def _panel(figure: Figure, steps: int) -> tuple[str, Point]:
    """Return a figure between its title and its note. A wide one has larger type for them."""
    width, drawn, y = max(figure.size[0], MIN_WIDTH), [], 0.0
    zoom = max(1, width / 1600)
    for row in _fitted(figure.scene.title, TITLE * zoom, width, 2):
        drawn.append(shapes.text(row, (width / 2, y + TITLE * zoom / 2), TITLE * zoom, bold=True))
        y += TITLE * zoom * shapes.LEADING
    shown = (f"<g>{piece.drawing}</g>" for piece in figure.pieces if piece.shows_after(steps))
    corner = (width - figure.size[0]) / 2, y + BORDER
    drawn.append(shapes.moved("\n".join([figure.backdrop, *shown]), corner))
    y += BORDER + figure.size[1]
    for row in _fitted(figure.scene.note, SMALL * zoom, width, 8):
        y += SMALL * zoom * 1.4
        drawn.append(shapes.text(row, (0, y), SMALL * zoom, left=True))
    return "\n".join(drawn), (width, y)


def _fitted(words: str, size: float, width: float, max_lines: int) -> list[str]:
    average = shapes.width_of(words, size) / len(printable(words)) if words else size
    return shapes.wrapped(words, int(width / average / 1.05), max_lines)


def html(*runs: Sequence[Scene], graphviz: Graphviz | None = None) -> str:
    """Return a page that steps through runs side by side. A run's scenes come one after another."""
    figures = [[Figure(scene, graphviz, MAX_PAGE_NODES) for scene in run] for run in runs]
    script, css = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.js", "page.css")
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    entries = legend_entries([figure for run in figures for figure in run])
    steps = max((sum(map(_length, run)) for run in figures), default=0)
    title = " and ".join(run[0].title for run in runs if run)
    return f"""\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{shapes.escaped(title or "cilog")}</title>
<style>{css}</style>
</head>
<body>
<main class="{"several" if len(runs) > 1 else "one"}">{"".join(map(_run, figures))}</main>
<footer>{"".join(element(*entry) for entry in entries)}</footer>
{CONTROLS.format(steps=max(steps, 1))}
<script>{script}</script>
</body>
</html>
"""


def _length(figure: Figure) -> int:
    return len(figure.scene.steps) or 1


def _run(figures: Sequence[Figure]) -> str:
    scenes = "".join(map(_scene, figures)) or "<p>There is nothing to draw.</p>"
    return f'<div class="run">{scenes}</div>'


def _scene(figure: Figure) -> str:
    scene, (width, height) = figure.scene, figure.size
    drawing = shapes.moved(
        figure.backdrop + "\n".join(map(_piece, figure.pieces)), (MARGIN, MARGIN)
    )
    texts = ("\n".join(map(shapes.escaped, step.lines)) for step in scene.steps)
    return f"""
<section data-length="{_length(figure)}" hidden>
<h1>{shapes.escaped(scene.title)} <small></small></h1>
<div class="picture">{element(drawing, (width + 2 * MARGIN, height + 2 * MARGIN))}</div>
<div class="text" aria-live="polite">{"".join(f"<pre>{text}</pre>" for text in texts)}</div>
<p class="note">{shapes.escaped(scene.note)}</p>
</section>"""


def _piece(piece: Piece) -> str:
    spans = " ".join(f"{span.start}-{span.stop}" for span in piece.spans)
    kind = "node " * (piece.layer is Layer.NODES) + piece.mark.value
    return f'<g class="{kind}" data-steps="{spans}">{piece.drawing}</g>'


def dot(*scenes: Scene) -> str:
    """Return one graph, with a cluster for each scene. A search on a grid is given as its tree."""
    lines = [
        "digraph {",
        "  graph [fontname=Helvetica, fontsize=22, ordering=out]",
        "  node [fontname=Helvetica, fontsize=18, shape=box]",
        "  edge [fontname=Helvetica, fontsize=16]",
    ]
    for number, scene in enumerate(scenes):
        drawn = cropped(
            scene if isinstance(scene.terrain, RoadMap) else replace(scene, terrain=None)
        )
        lines.append(f"  subgraph cluster_{number} {{")
        lines += [f"    {line}" for line in _statements(drawn, f"s{number}_")]
        lines.append("  }")
    return "\n".join([*lines, "}", ""])


def _statements(scene: Scene, prefix: str) -> Iterator[str]:
    is_map = isinstance(scene.terrain, RoadMap)
    names = {}
    yield f"label={_quoted(scene.title, scene.note)}"
    for number, node in enumerate(scene.nodes):
        style = scene.style(node)
        if style.mark is Mark.HIDDEN and not is_map:
            continue
        names[node], paint = f"{prefix}{number}", PALETTE[style.mark]
        label = _quoted(*(board_lines(node.board) or [node.label]), style.label)
        yield (
            f"{names[node]} [label={label}, tooltip={_quoted(scene.legend.get(style.mark, ''))}, "
            f'shape={SHAPES.get(node.role, "box")}, fillcolor="{paint.fill}", '
            f'fontcolor="{paint.text}", {"fontname=Courier, " * bool(node.board)}'
            f"{_pen(style.mark, 'filled,')}]"
        )
    for edge in scene.edges:
        if edge.source in names and edge.target in names:
            mark = scene.style(edge).mark
            direction = "forward" if scene.is_tree or edge.is_one_way else "none"
            attributes = f"label={_quoted(edge.label)}, dir={direction}, {_pen(mark)}"
            yield f"{names[edge.source]} -> {names[edge.target]} [{attributes}]"


def _pen(mark: Mark, filling: str = "") -> str:
    style = f"{filling}{STYLES.get(mark, 'solid')}"
    return f'color="{PALETTE[mark].line}", penwidth={PALETTE[mark].width:g}, style="{style}"'


def _quoted(*lines: str) -> str:
    """Graphviz gives meanings to backslashes and to HTML's entities, even between quotes."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines if line) + '"'
