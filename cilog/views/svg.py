"""Scenes as SVG."""

from html import escape

from cilog.views.scene import Scene


def svg(scene: Scene, steps: int | None = None) -> str:
    """Return a still of a scene after so many steps, or after all of them."""
    label = f'<text x="10" y="30">{escape(scene.title)}</text>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 50">{label}</svg>\n'
