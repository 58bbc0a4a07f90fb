"""The step-through page: one file, which asks for no other.

It holds every style of every part, each with the steps at which it shows, so its script has only
to hide and reveal. The words of each step go with it as data, which the script sets as text.
"""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from html import escape
from importlib.resources import files
from typing import NamedTuple

from cilog.pictures.cropping import line_alone
from cilog.pictures.figure import LEGEND_ROW, SWATCH, Figure, Layer, Piece, legend_entries
from cilog.pictures.ink import DARK
from cilog.pictures.layout import Graphviz
from cilog.pictures.markup import FONT, element, escaped, piece_markup, points_text, rendered
from cilog.pictures.placement import Area, around
from cilog.pictures.scene import Edge, Mark, Node, Scene, Step
from cilog.pictures.text import printable

MAX_PAGE_NODES = 500  # of one scene; a page can be moved about, so it holds more than a still
READABLE = 1250, 850  # the largest drawing that can be read whole on a slide
SCRIPTS = ("camera.js", "panel.js", "page.js")

# A step is about its nodes with the first of these groups of marks that it gives to any.
FOCUS = ({Mark.CHOSEN}, {Mark.CURRENT, Mark.NEW, Mark.PRUNED}, {Mark.WAITING, Mark.DONE})

CONTROLS = """\
<nav aria-label="Steps">
<button id="first" title="Home" aria-label="First step">|&lsaquo;</button>
<button id="back" title="Left arrow" aria-label="Back">&lsaquo;<span> Back</span></button>
<button id="next" title="Right arrow or Space" aria-label="Next"><span>Next </span>&rsaquo;</button>
<button id="last" title="End" aria-label="Last step">&rsaquo;|</button>
<input id="slider" type="range" min="1" max="{steps}" value="1" aria-label="Step">
<output id="count"></output>
<button id="out" title="-" aria-label="Zoom out">&minus;</button>
<button id="in" title="+" aria-label="Zoom in">+</button>
<button id="zoom" title="Z" aria-label="Switch between the whole picture and the step">Fit</button>
<button id="theme" title="D" aria-label="Switch between light and dark">&#9680;</button>
</nav>"""


class Section(NamedTuple):
    """A figure, and the scene that it was made from."""

    source: Scene
    figure: Figure

    @property
    def length(self) -> int:
        return len(self.figure.scene.steps) or 1


def html(*runs: Sequence[Scene], graphviz: Graphviz | None = None) -> str:
    """Return a page that steps through runs side by side. A run's scenes come one after another."""
    columns = [[one for scene in run for one in _sections(scene, graphviz)] for run in runs]
    script = '"use strict";\n' + "".join(map(_asset, SCRIPTS))
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    legend = "".join(
        f"<li>{element(rendered(swatch), (SWATCH[0] + 10, LEGEND_ROW))}{escaped(words)}</li>"
        for words, swatch in legend_entries([s.figure for run in columns for s in run]).items()
    )
    steps = max((sum(section.length for section in run) for run in columns), default=0)
    title = " and ".join(run[0].title for run in runs if run)
    dark = "".join(
        f'.dark [{paint}="{light}"]{{{paint}:{shade}}}'
        for light, shade in DARK.items()
        for paint in ("fill", "stroke")
    )
    return f"""\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escaped(title or "cilog")}</title>
<style>{_asset("page.css")}{dark}</style>
</head>
<body>
<main class="{"several" if len(runs) > 1 else "one"}">{"".join(map(_run, columns))}</main>
<footer>
<ul class="legend" aria-label="Legend">{legend}</ul>
{CONTROLS.format(steps=max(steps, 1))}
</footer>
<script>{script}</script>
</body>
</html>
"""


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _sections(scene: Scene, graphviz: Graphviz | None) -> Iterator[Section]:
    """Yield a scene, and then its answer alone if that is too spread out to be read in it."""
    figure = Figure(replace(scene, tables=[]), graphviz, MAX_PAGE_NODES)
    yield Section(scene, figure)
    areas = [figure.placement.nodes.get(node) for node in scene.line]
    if figure.scene.is_tree and len(areas) > 1:
        width, height = around([area for area in areas if area]).size
        if None in areas or width > READABLE[0] or height > READABLE[1]:
            yield Section(scene, Figure(line_alone(scene, MAX_PAGE_NODES), None, MAX_PAGE_NODES))


def _run(sections: Sequence[Section]) -> str:
    scenes = "".join(map(_section, sections)) or "<p>There is nothing to draw.</p>"
    return f'<div class="run">{scenes}</div>'


def _section(section: Section) -> str:
    scene, figure = section.figure.scene, section.figure
    data = escape(json.dumps(_Script(section).data(), separators=(",", ":")), quote=False)
    verdict = "\n".join(map(escaped, scene.verdict.split("\n")))
    return f"""
<section data-script='{data.replace("'", "&#39;")}' hidden>
<header><h1>{escaped(scene.title)} <small></small></h1>
<p class="query" title="{escaped(scene.query)}">{escaped(scene.query)}</p></header>
<div class="picture"><svg font-family="{FONT}" role="img" aria-label="{escaped(scene.title)}">
<g class="world"><g class="lit"></g>{"".join(map(_piece, figure.pieces))}</g></svg></div>
<div class="panel"><p class="verdict" tabindex="0" hidden>{verdict}</p>
<div class="text" aria-live="polite"></div><p class="note">{escaped(scene.note)}</p></div>
</section>"""


def _piece(piece: Piece) -> str:
    spans = " ".join(f"{span.start}-{span.stop}" for span in piece.spans)
    kind = "node " * (piece.layer is Layer.NODES) + piece.mark.value
    return f'<g class="{kind}" data-steps="{spans}">{piece_markup(piece)}</g>\n'


class _Script:
    """The data of a section. Rows and ways are numbered, as many steps share them."""

    def __init__(self, section: Section) -> None:
        self._figure = section.figure
        edges = section.source.edges if section.source.is_tree else []
        self._arriving = {edge.target: edge for edge in edges}
        self._rows: dict[tuple[tuple[str, ...], int | None], int] = {}
        self._numbers: dict[Node, int] = {}
        self._ways: list[dict[str, object]] = []

    def data(self) -> dict[str, object]:
        scene = self._figure.scene
        steps = [*map(self._step, scene.steps or [Step()])]
        return {
            "size": [round(length) for length in self._figure.size],
            "isTree": scene.is_tree,
            "steps": steps,
            "rows": [{"cells": [*map(printable, cells)], "way": way} for cells, way in self._rows],
            "ways": self._ways,
        }

    def _step(self, step: Step) -> dict[str, object]:
        lines = [line.strip() for n, line in enumerate(step.lines) if line and n not in step.listed]
        rows = []
        for cells, mark, node in step.listing.rows if step.listing else ():
            key = cells, self._way(node) if node else None
            rows.append([self._rows.setdefault(key, len(self._rows)), mark.value])
        nodes = self._figure.placement.nodes
        changed = {
            nodes[p]: s.mark for p, s in step.changes.items() if isinstance(p, Node) and p in nodes
        }
        groups = ([area for area, mark in changed.items() if mark in marks] for marks in FOCUS)
        focus = next(filter(None, groups), [])
        heart = [area for area in focus if changed[area] is Mark.CURRENT] or focus[-1:]
        return {
            "text": "\n".join(map(printable, [*lines, *step.caption.splitlines()])),
            "headings": step.listing.headings if step.listing else [],
            "rows": rows,
            "focus": [_box(around(areas)) for areas in (focus, heart) if areas],
        }

    def _way(self, node: Node) -> int:
        """Return the number of the way to a node, which names the way to the one before it."""
        missing, tip = [], node
        while tip not in self._numbers:
            missing.append(tip)
            if tip not in self._arriving:
                break
            tip = self._arriving[tip].source
        images, placement = self._figure.scene.images, self._figure.placement
        for tip in reversed(missing):
            edge = self._arriving.get(tip)
            place, arc = images.get(tip, tip), images.get(edge, edge) if edge else None
            area = placement.nodes.get(place) if isinstance(place, Node) else None
            route = placement.routes.get(arc, ()) if isinstance(arc, Edge) else ()
            before = self._numbers[edge.source] if edge else None
            self._numbers[tip] = len(self._ways)
            self._ways.append(
                {"from": before, "box": area and _box(area), "line": points_text(route)}
            )
        return self._numbers[node]


def _box(area: Area) -> list[int]:
    (x, y), (width, height) = area
    return [round(n) for n in (x - width / 2, y - height / 2, width, height)]
