"""Reads a scene as a page that steps through it would."""


def looks_after(scene, steps):
    """Return the look of each part that the first so many steps have changed."""
    return {part: look for step in scene.steps[:steps] for part, look in step.changes.items()}
