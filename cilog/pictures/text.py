"""Scenes as text."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from cilog.pictures.scene import Scene

Item = TypeVar("Item")


def pages(scenes: Sequence[Scene]) -> list[str]:
    """Return the text of each step that has any. A scene after the first opens with its title."""
    texts: list[str] = []
    for scene in scenes:
        own = ["\n".join(step.lines) for step in scene.steps if step.lines]
        if own and texts:
            own[0] = f"\n{scene.title}:\n{own[0]}"
        texts += own
        if scene.note:
            texts.append(f"... {scene.note}")
    return texts


def shortened_list(items: Sequence[Item], write: Callable[[Item], str], width: int) -> str:
    """Write a list in about this width. The first and last items stay, and the gap is counted."""
    return f"[{shortened(items, write, width)}]"


def shortened(
    items: Sequence[Item],
    write: Callable[[Item], str],
    width: int,
    size: Callable[[Item], int] = lambda item: 1,
) -> str:
    """Like `shortened_list`, with no brackets. An item counts as `size` things in the gap."""
    if len(items) <= 3:
        return ", ".join(map(write, items))
    last = write(items[-1])
    kept, used = [], len(last)
    for index in range(len(items) - 1):
        text = write(items[index])
        used += len(text) + 2
        if used > width and 0 < index < len(items) - 2:
            kept.append(f"... {sum(map(size, items[index:-1])):,} more ...")
            break
        kept.append(text)
    return ", ".join([*kept, last])


def printable(text: str) -> str:
    """Spell out control characters, which XML cannot hold and a terminal would obey."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
