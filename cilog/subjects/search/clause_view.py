"""Folds the rounds of a search that is written as clauses into a scene."""

from functools import cache

from cilog.pictures.board import Artwork
from cilog.pictures.recorder import MOST_STEPS, left_out
from cilog.pictures.scene import Scene
from cilog.pictures.text import shortened_list
from cilog.subjects.search.rounds import Item, Rounds
from cilog.subjects.search.tree_view import (
    LONGEST_PATH,
    MOST_PATHS,
    SearchTree,
    Tip,
    figures_of,
    node_text,
)
from cilog.syntax.printer import format_term
from cilog.terms.model import NIL, Term, split_list


def frontier_scene(rounds: Rounds, is_whole: bool, artwork: Artwork) -> Scene:
    """Return the scene of these rounds, which are all that there were if `is_whole`."""
    tree = SearchTree(f"the search by {node_text(rounds.name)}", artwork)
    tips: dict[Item, Tip] = {}

    def tip(item: Item) -> Tip:
        if item not in tips:
            parent = tips[item.parent] if item.parent else None
            figures = figures_of(item.cost, item.estimate)
            tips[item] = tree.tip(item.node, parent, cache(lambda: _written(item.term)), figures)
        return tips[item]

    steps = tree.scene.steps
    for one in rounds:
        if len(steps) == MOST_STEPS or len(tips) > MOST_PATHS:
            is_whole = False
            break
        heading = "the search starts again" if one.is_first and steps else ""
        frontier = [*map(tip, one.frontier)]
        chosen = tip(one.chosen) if one.chosen else None
        tree.consider(frontier, chosen, heading)
        if chosen and one.is_answer:
            tree.found(chosen)
        for item in one.added:
            tree.add(tip(item))
        for item in one.pruned:
            tree.prune(tip(item), "a cycle" if item.is_cycle else "another path reaches this node")
        for item in one.dropped:
            tree.prune(tip(item), "dropped by the program")
    if not is_whole:
        tree.scene.note = left_out(len(steps))
    return tree.scene


def _written(item: Term) -> str:
    items, tail = split_list(item)
    if items and type(tail) is str and tail == NIL:
        return shortened_list(items, node_text, LONGEST_PATH)
    return format_term(item, priority=999, limit=2 * LONGEST_PATH)
