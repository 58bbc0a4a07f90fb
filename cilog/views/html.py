"""Runs as one web page."""

from cilog.views.scene import Scene
from cilog.views.svg import svg


def html(*runs: list[Scene]) -> str:
    """Return a self-contained page that shows runs side by side."""
    return "<!doctype html>" + "".join(svg(scene) for run in runs for scene in run)
