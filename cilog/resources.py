"""Finds the grammar, the bundled programs and the manual."""

from pathlib import Path


def folder(name: str) -> Path:
    """Return a data folder: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).parent
    packaged = package / name
    return packaged if packaged.is_dir() else package.parent / name
