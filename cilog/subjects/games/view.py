"""Folds the events of game searches into scenes."""

from collections.abc import Iterable

from cilog.pictures.board import Artwork
from cilog.pictures.recorder import MOST_STEPS, left_out
from cilog.pictures.scene import Scene
from cilog.subjects.games.events import (
    Average,
    Branch,
    Cut,
    DealBegan,
    Decided,
    Entered,
    Event,
    Expanded,
    Improved,
    IterationAbandoned,
    IterationBegan,
    PlayedOut,
    Started,
    Valued,
    Weighed,
)
from cilog.subjects.games.problem import Move
from cilog.subjects.games.tree_view import GameTree, written
from cilog.subjects.search.tree_view import number_text


def game_scenes(events: Iterable[Event], artwork: Artwork) -> list[Scene]:
    """Return a scene for each search, in the order that they began."""
    searches: list[_Search] = []
    unfinished: list[_Search] = []  # one search may run inside another's `evaluate/2`
    for event in events:
        steps = sum(len(search.scene.steps) for search in searches) if unfinished else None
        if isinstance(event, Started):
            unfinished.append(_Search(event, artwork))
            if sum(len(search.scene.steps) or 1 for search in searches) < MOST_STEPS:
                searches.append(unfinished[-1])
            else:
                searches[-1].scene.note = left_out(MOST_STEPS)
        elif steps is not None:
            search = unfinished.pop() if isinstance(event, Decided) else unfinished[-1]
            if search in searches:
                search.take(event, has_room=steps < MOST_STEPS)
    for search in unfinished:
        search.stop()
    return [search.scene for search in searches]


class _Search:
    """Keeps up with one search. When there is no room for its tree, it still gives the verdict."""

    def __init__(self, started: Started, artwork: Artwork) -> None:
        title = f"{started.algorithm} from {written(started.state)}"
        self._tree = GameTree(title, started.state, started.prunes, artwork)
        self.scene = self._tree.scene
        self._entered: Entered | None = None  # until the next event tells what kind of node it is
        self._playouts: dict[Move, list[float]] = {}  # the values, by the first move
        self._branches: dict[Move, Branch] = {}

    def take(self, event: Event, has_room: bool) -> None:
        match event:
            case PlayedOut(branches, value):
                if branches and branches[0].move is not None:
                    self._branches[branches[0].move] = branches[0]
                    self._playouts.setdefault(branches[0].move, []).append(value)
            case Weighed(player, averages):
                self._tree.weigh(player, averages, self._branches)
                self._playouts = {}
            case Decided(value, line, from_book):
                self._tree.decide(value, line, from_book)
            case _ if has_room:
                self._grow(event)
            case _ if not self.scene.note:
                self.scene.note = f"Only the first {MOST_STEPS} steps of the tree are shown."
                self._tree.break_off()

    def stop(self) -> None:
        """Sum up the playouts of a search whose end was not recorded."""
        if self._playouts and self.scene.note == "":
            averages = [Average(m, sum(v) / len(v), len(v)) for m, v in self._playouts.items()]
            self._tree.weigh(None, averages, self._branches)
            count = sum(map(len, self._playouts.values()))
            self.scene.note = f"Only the first {count:,} playouts are counted."

    def _grow(self, event: Event) -> None:
        tree, entered = self._tree, self._entered
        self._entered = None
        match event:
            case Entered():
                self._entered = event
            case Expanded(player) if entered:
                tree.open(entered, player)
            case Valued() if entered:
                tree.leaf(entered.branch, event)
            case Valued():
                tree.close(event)
            case Improved():
                tree.improve(event)
            case Cut(branches):
                tree.cut(branches)
            case IterationBegan(depth):
                tree.begin_pass(f"pass to depth {depth}")
            case IterationAbandoned(depth):
                tree.abandon(f"time ran out in the pass to depth {depth}")
            case DealBegan(_, probability):
                tree.begin_deal(number_text(probability))
