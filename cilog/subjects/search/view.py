"""The view that builds a search tree from the events of a native search."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import (
    MAX_STEPS,
    Scene,
    left_out,
)
from cilog.pictures.text import number_text, shortened_list
from cilog.session.subject import Observed
from cilog.subjects.search.problem import (
    Added,
    BoundLowered,
    Event,
    Exhausted,
    Expanded,
    Found,
    Narrowed,
    PassBegan,
    Path,
    Pruned,
    Selected,
    Started,
)
from cilog.subjects.search.tree_view import (
    MAX_PATH_CHARS,
    MAX_PATHS,
    PathNode,
    SearchTree,
    figures_of,
    node_text,
    tell_of_tie,
)
from cilog.terms.frozen import thaw


def search_scenes(recorded: Iterable[Observed], hints: DrawingHints) -> list[Scene]:
    """Return a scene for each search, in the order that they began."""
    searches: dict[object, _SearchView] = {}
    scenes: list[Scene] = []
    steps, is_full = 0, False
    for call, event in recorded:
        is_step = isinstance(event, Selected | Started)
        growth = len(event.children) if isinstance(event, Expanded) else 0
        paths = sum(len(scene.nodes) for scene in scenes)
        if not is_full and ((is_step and steps == MAX_STEPS) or paths + growth > MAX_PATHS):
            scenes[-1].note, is_full = left_out(steps), True
        if is_full:
            if isinstance(event, Found) and call in searches and paths < 2 * MAX_PATHS:
                searches[call].skip_to(event.path)
            continue
        steps += isinstance(event, Selected)
        if isinstance(event, Started):
            searches[call] = _SearchView(event, hints)
            scenes.append(searches[call].tree.scene)
        else:
            searches[call].take(event)
    return scenes


class _SearchView:
    """Keeps up with one search's frontier."""

    def __init__(self, started: Started, hints: DrawingHints) -> None:
        self.tree = SearchTree(
            f"{started.strategy} from {node_text(thaw(started.start))}", hints, started.heuristic
        )
        self._started = started
        self._tips: dict[Path, PathNode] = {}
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
                self._tell_of_tie(path, self._ranks)
                del self._ranks[path]
                self._heading = ""
            case Narrowed(dropped, last):
                for path in dropped:
                    self.tree.prune(self._tips[path], "outside the beam")
                self._tell_of_tie(last, dropped, "keeps")
                for path in dropped:
                    del self._ranks[path]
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
        if isinstance(event, Expanded | Pruned | Found):
            waiting = sorted(self._ranks, key=self._ranks.__getitem__)
            self.tree.tabulate([self._tips[path] for path in waiting])

    def _tell_of_tie(self, winner: Path, rivals: Iterable[Path], verb: str = "takes") -> None:
        """Name the tie rule, if only that put a path before some of its rivals."""
        ranks = self._ranks
        tied = [
            path for path in rivals if path is not winner and ranks[path][0] == ranks[winner][0]
        ]
        if tied:
            tied.sort(key=ranks.__getitem__)
            choice, losers = f"ties({self._started.ties}) {verb}", [self._tips[p] for p in tied]
            tell_of_tie(self.tree.scene.steps[-1], choice, self._tips[winner], losers)

    def skip_to(self, answer: Path) -> None:
        """Show an answer that was found in the part of the run that is left out."""
        unseen = [answer]
        while (parent := unseen[-1].parent) and parent not in self._tips:
            unseen.append(parent)
        tip = [*map(self._tip, reversed(unseen))][-1]
        self.tree.skip_to(tip)

    def _take_child(self, child: Added | Pruned) -> None:
        if isinstance(child, Pruned):
            # A search asks for no estimate of a path that it drops at once.
            self.tree.prune(self._tip(child.path, has_estimate=False), child.reason.value)
        else:
            self._ranks[child.path] = child.rank
            self.tree.add(self._tip(child.path))

    def _tip(self, path: Path, has_estimate: bool = True) -> PathNode:
        if path not in self._tips:
            figures = figures_of(
                path.cost if self._started.uses_cost else None,
                path.estimate if self._started.uses_estimate and has_estimate else None,
            )
            parent = self._tips[path.parent] if path.parent else None
            write = cache(lambda: _path_text(path))
            self._tips[path] = self.tree.tip(thaw(path.node), parent, write, figures)
        return self._tips[path]


def _path_text(path: Path) -> str:
    """Write a path as the lectures do, with the newest node first."""
    return shortened_list(path.nodes()[::-1], lambda node: node_text(thaw(node)), MAX_PATH_CHARS)


def _heading(began: PassBegan) -> str:
    if began.depth_bound is not None:
        return f"pass {began.number}, with depth bound {began.depth_bound}"
    if began.cost_bound is not None:
        return f"pass {began.number}, with cost bound {number_text(began.cost_bound)}"
    return f"pass {began.number}" if began.number > 1 else ""
