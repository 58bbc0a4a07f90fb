"""Lays out trees so that children keep their order, under the middle of their parent."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeAlias, TypeVar

Item = TypeVar("Item", bound=Hashable)
Outline: TypeAlias = list[tuple[float, float]]  # the left and right ends of each level of a tree


def tidy(
    roots: Sequence[Item],
    children: Mapping[Item, Sequence[Item]],
    widths: Mapping[Item, float],
    gap: float,
) -> dict[Item, tuple[float, int]]:
    """Return the x of each item's middle, and its depth. Neighbors are at least `gap` apart."""
    downwards = list(roots)
    for item in downwards:
        downwards += children.get(item, ())
    offsets: dict[Item, float] = {}  # from the parent
    outlines: dict[Item, Outline] = {}
    for item in reversed(downwards):
        own = children.get(item, ())
        shifts, below = _packed([outlines.pop(child) for child in own], gap)
        offsets.update(zip(own, shifts, strict=True))
        outlines[item] = [(-widths[item] / 2, widths[item] / 2), *below]
    shifts, _ = _packed([outlines[root] for root in roots], 3 * gap)
    places = {root: (shift, 0) for root, shift in zip(roots, shifts, strict=True)}
    for item in downwards:
        x, depth = places[item]
        places.update({child: (x + offsets[child], depth + 1) for child in children.get(item, ())})
    return places


def _packed(outlines: Sequence[Outline], gap: float) -> tuple[list[float], Outline]:
    """Push trees together in a row around 0. Return where each goes, and their joint outline."""
    joint: Outline = []
    shifts: list[float] = []
    for outline in outlines:
        levels = list(zip(joint, outline, strict=False))
        shift = max((right + gap - left for (_, right), (left, _) in levels), default=0)
        shifts.append(shift)
        joint[: len(levels)] = [(left, right + shift) for (left, _), (_, right) in levels]
        joint += [(left + shift, right + shift) for left, right in outline[len(levels) :]]
    middle = shifts[-1] / 2 if shifts else 0
    centred = [(left - middle, right - middle) for left, right in joint]
    return [shift - middle for shift in shifts], centred
