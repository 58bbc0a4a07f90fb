"""Runs as one web page that needs no other file.

The page holds every style of every part, each with the steps at which it shows, so its script has
only to hide and reveal.
"""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

from cilog.pictures import theme
from cilog.pictures.figure import MARGIN, Figure, Layer, Piece, legend_entries
from cilog.pictures.layout import Graphviz
from cilog.pictures.scene import Scene
from cilog.pictures.svg import element

MAX_NODES = 400  # of one scene; a page can scroll, so it holds more than a still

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


def html(*runs: Sequence[Scene], graphviz: Graphviz | None = None) -> str:
    """Return a page that steps through runs side by side. A run's scenes come one after another."""
    figures = [[Figure(scene, graphviz, MAX_NODES) for scene in run] for run in runs]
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
<title>{theme.escaped(title or "cilog")}</title>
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
    drawing = theme.moved(figure.backdrop + "\n".join(map(_piece, figure.pieces)), (MARGIN, MARGIN))
    texts = ("\n".join(map(theme.escaped, step.lines)) for step in scene.steps)
    return f"""
<section data-length="{_length(figure)}" hidden>
<h1>{theme.escaped(scene.title)} <small></small></h1>
<div class="picture">{element(drawing, (width + 2 * MARGIN, height + 2 * MARGIN))}</div>
<div class="text" aria-live="polite">{"".join(f"<pre>{text}</pre>" for text in texts)}</div>
<p class="note">{theme.escaped(scene.note)}</p>
</section>"""


def _piece(piece: Piece) -> str:
    spans = " ".join(f"{span.start}-{span.stop}" for span in piece.spans)
    kind = "node " * (piece.layer is Layer.NODES) + piece.mark.value
    return f'<g class="{kind}" data-steps="{spans}">{piece.drawing}</g>'
