"""Reads a scene as a page that steps through it would."""


def looks_after(scene, steps):
    """Return the look of each part that the first so many steps have changed."""
    return {change.part: change.after for step in scene.steps[:steps] for change in step.changes}
