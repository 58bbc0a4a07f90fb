"""Folds the events of native searches into scenes."""

from collections.abc import Iterable
from functools import cache

from cilog.pictures.board import Artwork
from cilog.pictures.recorder import MOST_STEPS, left_out
from cilog.pictures.scene import Scene
from cilog.pictures.text import shortened_list
from cilog.subjects.search.events import (
    Added,
    BoundLowered,
    Event,
    Exhausted,
    Expanded,
    Found,
    PassBegan,
    Pruned,
    Reason,
    Selected,
    Started,
)
from cilog.subjects.search.problem import Path
from cilog.subjects.search.tree_view import (
    LONGEST_PATH,
    MOST_PATHS,
    SearchTree,
    Tip,
    figures_of,
    node_text,
    number_text,
)
from cilog.terms.frozen import thaw

WHY = {
    Reason.CYCLE: "a cycle",
    Reason.VISITED: "another path reaches this node",
    Reason.DEPTH_BOUND: "at the depth bound",
    Reason.COST_BOUND: "at the cost bound or over it",
}


def search_scenes(events: Iterable[Event], artwork: Artwork) -> list[Scene]:
    """Return a scene for each search, in the order that they began."""
    searches: list[_Search] = []
    # One search may run inside another, or between its answers, so a path tells whose event it is.
    owners: dict[Path, _Search] = {}
    unfinished: list[_Search] = []
    steps = 0
    for event in events:
        is_step = isinstance(event, Selected | Started)
        growth = len(event.children) if isinstance(event, Expanded) else 0
        if (is_step and steps == MOST_STEPS) or len(owners) + growth > MOST_PATHS:
            searches[-1].tree.scene.note = left_out(steps)
            break
        steps += isinstance(event, Selected)
        if isinstance(event, Started):
            searches.append(_Search(event, owners, artwork))
            unfinished.append(searches[-1])
            continue
        if not isinstance(event, PassBegan | Exhausted):
            # Those that began later have been given up, or will speak again with a path.
            while unfinished and unfinished[-1] is not owners[event.path]:
                unfinished.pop()
            unfinished = unfinished or [owners[event.path]]
        if unfinished:
            (unfinished.pop() if isinstance(event, Exhausted) else unfinished[-1]).take(event)
    return [search.tree.scene for search in searches]


class _Search:
    """Keeps up with one search's frontier."""

    def __init__(self, started: Started, owners: "dict[Path, _Search]", artwork: Artwork) -> None:
        self.tree = SearchTree(f"{started.strategy} from {node_text(thaw(started.start))}", artwork)
        self._started = started
        self._owners = owners
        self._tips: dict[Path, Tip] = {}
        self._ranks: dict[Path, tuple[float, int]] = {}  # of the paths on the frontier
        self._heading = ""

    def take(self, event: Event) -> None:
        match event:
            case PassBegan(first=first):
                self._ranks, self._heading = {first.path: first.rank}, _heading(event)
                self._tip(first.path)
            case Selected(path):
                frontier = [self._tips[p] for p in sorted(self._ranks, key=self._ranks.__getitem__)]
                self.tree.consider(frontier, self._tip(path), self._heading)
                self._ranks.pop(path, None)
                self._heading = ""
            case Expanded(_, children):
                for child in children:
                    self._take_child(child)
            case Pruned():
                self._take_child(event)
            case BoundLowered(path):
                self.tree.scene.say(f"  a goal: the cost bound is now {number_text(path.cost)}")
            case Found(path):
                self.tree.found(self._tip(path))
            case Exhausted():
                self.tree.consider([], None)

    def _take_child(self, child: Added | Pruned) -> None:
        if isinstance(child, Pruned):
            # A search asks for no estimate of a path that it drops at once.
            self.tree.prune(self._tip(child.path, has_estimate=False), WHY[child.reason])
        else:
            self._ranks[child.path] = child.rank
            self.tree.add(self._tip(child.path))

    def _tip(self, path: Path, has_estimate: bool = True) -> Tip:
        if path not in self._tips:
            figures = figures_of(
                path.cost if self._started.uses_cost else None,
                path.estimate if self._started.uses_estimate and has_estimate else None,
            )
            parent = self._tips[path.parent] if path.parent else None
            write = cache(lambda: _path_text(path))
            self._tips[path] = self.tree.tip(thaw(path.node), parent, write, figures)
            self._owners[path] = self
        return self._tips[path]


def _path_text(path: Path) -> str:
    """Write a path as the lectures do, with the newest node first."""
    return shortened_list(path.nodes()[::-1], lambda node: node_text(thaw(node)), LONGEST_PATH)


def _heading(began: PassBegan) -> str:
    if began.depth_bound is not None:
        return f"pass {began.number}, with depth bound {began.depth_bound}"
    if began.cost_bound is not None:
        return f"pass {began.number}, with cost bound {number_text(began.cost_bound)}"
    return f"pass {began.number}" if began.number > 1 else ""
