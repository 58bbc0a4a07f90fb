"""The scene of a path search, whether it ran natively or as clauses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isqrt

from cilog.pictures.board import Artwork, Board
from cilog.pictures.scene import Edge, Grid, Mark, Node, Scene
from cilog.pictures.text import shortened_list
from cilog.subjects.search.terrain import square_of, terrain_around
from cilog.syntax.printer import format_term
from cilog.terms.model import ATOMIC, Term, split_list

MOST_PATHS = 10_000
# In characters:
LONGEST_NODE = 100
LONGEST_PATH = 80
LONGEST_FRONTIER = 200

BOARD_SIDES = range(3, 9)


@dataclass(eq=False)
class Tip:
    """A path, drawn as the node that it ends at. Its text is made only if a step needs it."""

    write: Callable[[], str]
    figures: dict[str, float]  # those of g, h and f that apply; the last orders the frontier
    parent: Tip | None
    node: Node
    edge: Edge | None

    def in_frontier(self) -> str:
        return " ".join([self.write(), *self.written_figures()[-1:]])

    def in_full(self) -> str:
        return f"{self.write()}  {' '.join(self.written_figures())}".rstrip()

    def written_figures(self) -> list[str]:
        return [f"{name}={number_text(value)}" for name, value in self.figures.items()]


class SearchTree:
    """Builds the tree of paths, with a step for each path that is considered."""

    def __init__(self, title: str, artwork: Artwork) -> None:
        self.scene = Scene(title)
        self._artwork = artwork
        self._current: Tip | None = None
        self._answer: list[Tip] = []

    def tip(
        self, node: Term, parent: Tip | None, write: Callable[[], str], figures: dict[str, float]
    ) -> Tip:
        """Return a path that extends another to a node. It is hidden until a step marks it."""
        board = self._artwork.board(node) or _board(node)
        if not self.scene.nodes:
            self.scene.terrain = terrain_around(node, self._artwork, node_text)
        is_on_grid = isinstance(self.scene.terrain, Grid)
        at = square_of(node) if is_on_grid else self._artwork.place(node)
        drawn = Node(node_text(node), board, at)
        edge = Edge(parent.node, drawn) if parent else None
        self.scene.nodes.append(drawn)
        self.scene.edges += [edge] if edge else []
        return Tip(write, figures, parent, drawn, edge)

    def consider(self, frontier: Sequence[Tip], path: Tip | None, heading: str = "") -> None:
        """Begin a step in which a path is taken from the frontier, unless that is empty."""
        self.scene.step(*filter(None, [heading]))
        self.scene.say(f"frontier: {shortened_list(frontier, Tip.in_frontier, LONGEST_FRONTIER)}")
        for tip in [*self._answer, *filter(None, [self._current])]:
            if self.scene.look(tip.node).mark is not Mark.PRUNED:
                self._mark(tip, Mark.DONE)
        self._current, self._answer = path, []
        for tip in frontier:
            if self.scene.look(tip.node).mark is Mark.HIDDEN:
                self.add(tip)
        if path:
            self.scene.say(f"path being considered: {path.in_full()}")
            self._mark(path, Mark.CURRENT)

    def add(self, path: Tip) -> None:
        self._mark(path, Mark.WAITING)

    def prune(self, path: Tip, why: str) -> None:
        self.scene.say(f"  pruned: {path.in_full()}  ({why})")
        self._mark(path, Mark.PRUNED)

    def found(self, path: Tip) -> None:
        tip: Tip | None = path
        while tip:
            self._answer.append(tip)
            self._mark(tip, Mark.CHOSEN)
            tip = tip.parent

    def _mark(self, path: Tip, mark: Mark) -> None:
        self.scene.mark(path.node, mark, " ".join(path.written_figures()))
        if path.edge:
            self.scene.mark(path.edge, mark)


def figures_of(cost: float | None, estimate: float | None) -> dict[str, float]:
    """Return g, h and f, or whichever of g and h applies."""
    if cost is None:
        return {} if estimate is None else {"h": estimate}
    return {"g": cost} if estimate is None else {"g": cost, "h": estimate, "f": cost + estimate}


def number_text(value: float) -> str:
    return format_term(value, limit=LONGEST_NODE) if type(value) is int else f"{value:.6g}"


def node_text(node: Term) -> str:
    return format_term(node, priority=999, limit=LONGEST_NODE)


def _board(node: Term) -> Board:
    """Take a square number of constants, such as an 8-puzzle's nine, to be a board."""
    squares = node[1:] if type(node) is tuple else split_list(node)[0]
    side = isqrt(len(squares))
    if side not in BOARD_SIDES or side * side != len(squares):
        return ()
    if not ATOMIC.issuperset(map(type, squares)):
        return ()
    return tuple(tuple(map(node_text, squares[at : at + side])) for at in range(0, side**2, side))
