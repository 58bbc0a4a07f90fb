"""The search tree as a scene, whether the search is native or in clauses."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import NamedTuple

from cilog.pictures.hints import DrawingHints, square_of, terrain_around
from cilog.pictures.scene import (
    GAP,
    Board,
    Edge,
    Grid,
    Listing,
    Mark,
    Node,
    Row,
    Scene,
    Step,
)
from cilog.pictures.text import number_text, shortened, shortened_list
from cilog.syntax.printer import format_term
from cilog.terms.frozen import Frozen, freeze
from cilog.terms.model import ATOMIC, NIL, Term, split_list

MAX_PATHS = 10_000
MAX_LISTED = 30  # of the paths that wait, and of those that one step adds
MAX_RECORDED = 100  # of those, in a step's facts
MAX_NODE_CHARS = 100
MAX_PATH_CHARS = 80
MAX_FRONTIER_CHARS = 200

# The figure that each strategy takes the least of. The others go by the length of a path.
ORDERS = {
    "A*": "f",
    "lowest-cost-first": "g",
    "best-first": "h",
    "breadth-first": "",
    "depth-first": "",
}

BOARD_SIDES = range(3, 9)

LEGEND = {
    Mark.CURRENT: "being considered",
    Mark.NEW: "just added",
    Mark.WAITING: "frontier",
    Mark.DONE: "expanded",
    Mark.PRUNED: "pruned",
    Mark.CHOSEN: "answer",
    Mark.HIDDEN: "not reached",
}


@dataclass(eq=False)
class PathNode:
    """A path, drawn as the node that it ends at. Its text is made only if a step needs it."""

    write: Callable[[], str]
    figures: dict[str, float]  # those of g, h and f that apply; the last orders the frontier
    parent: PathNode | None
    node: Node
    edge: Edge | None
    arcs: int

    def in_frontier(self) -> str:
        return " ".join([self.write(), *self.written_figures()[-1:]])

    def prefixes(self) -> list[PathNode]:
        """Return this path, and then each shorter one that it extends."""
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return line

    def as_data(self, **others: str) -> dict[str, object]:
        line = self.prefixes()
        return {"path": [tip.node.label for tip in reversed(line)], **self.figures, **others}

    def in_table(self) -> str:
        """A path of boards, or of other large nodes, is given by its last node and its length."""
        board, last = self.node.board, self.node.label
        if len(board) > 1 and all(len(square) == 1 for row in board for square in row):
            last = "/".join(map("".join, board)).replace(" ", "_")
        elif len(last) <= MAX_PATH_CHARS // 2:
            return self.write()
        return f"{last}, {self.arcs:,} arc{'s' * (self.arcs != 1)}"

    def in_full(self) -> str:
        return f"{self.write()}  {' '.join(self.written_figures())}".rstrip()

    def written_figures(self) -> list[str]:
        return [f"{name}={number_text(value)}" for name, value in self.figures.items()]


class Start(NamedTuple):
    """Where a search starts, and which of g and h it uses."""

    node: Frozen
    figures: Collection[str]
    heuristic: Frozen | None


class SearchTree:
    """Builds the tree of paths, with a step for each path that is considered."""

    def __init__(self, title: str, hints: DrawingHints, heuristic: Frozen | None = None) -> None:
        self.scene = Scene(title, legend=LEGEND, has_paths=True)
        self._heuristic = heuristic
        self._hints = hints
        self._current: PathNode | None = None
        self.orders = [*ORDERS]  # those that every choice so far has followed
        self._answers: list[PathNode] = []
        self._marked: list[PathNode] = []  # the paths on the way to those
        self._added: list[PathNode] = []
        self._pruned: list[tuple[PathNode, str]] = []

    def tip(
        self,
        node: Term,
        parent: PathNode | None,
        write: Callable[[], str],
        figures: dict[str, float],
    ) -> PathNode:
        """Return a path that extends another to a node. It is hidden until a step marks it."""
        board = self._hints.board(node) or _board(node)
        if not self.scene.nodes:
            self.scene.terrain = terrain_around(node, self._hints, node_text)
            self.scene.start = Start(freeze(node), figures.keys(), self._heuristic)
        is_on_grid = isinstance(self.scene.terrain, Grid)
        at = square_of(node) if is_on_grid else self._hints.place(node)
        drawn = Node(node_text(node), board, at)
        edge = Edge(parent.node, drawn) if parent else None
        self.scene.nodes.append(drawn)
        self.scene.edges += [edge] if edge else []
        return PathNode(write, figures, parent, drawn, edge, parent.arcs + 1 if parent else 0)

    def consider(
        self, frontier: Sequence[PathNode], path: PathNode | None, heading: str = ""
    ) -> None:
        """Begin a step in which a path is taken from the frontier, unless that is empty."""
        self.scene.step(*filter(None, [heading]))
        if heading:
            self.scene.record(begins=heading)
        self.scene.say(
            f"frontier: {shortened_list(frontier, PathNode.in_frontier, MAX_FRONTIER_CHARS)}",
            is_listed=True,
        )
        self._settle()
        self._current = path
        for tip in frontier:
            if self.scene.style(tip.node).mark is Mark.HIDDEN:
                self._mark(tip, Mark.WAITING)
        if path:
            self.orders = [name for name in self.orders if _is_first(path, frontier, name)]
            self.scene.say(f"path being considered: {path.in_full()}", is_listed=True)
            self._mark(path, Mark.CURRENT)
            self.tabulate([tip for tip in frontier if tip is not path])
        else:
            self.scene.steps[-1].caption = "The frontier is empty."
            self._mark_answers()

    def tabulate(self, frontier: Sequence[PathNode]) -> None:
        """List the path taken, the frontier as the step leaves it, and the paths pruned."""
        if (taken := self._current) is None:
            return
        names = [*taken.figures]

        def row(status: str, path: PathNode, mark: Mark) -> Row:
            figures = (number_text(path.figures[n]) if n in path.figures else "" for n in names)
            return Row((status, path.in_table(), *figures), mark, path.node)

        rows = [row("answer" if taken in self._answers else "taken", taken, Mark.CURRENT)]
        added, count = set(self._added[:MAX_LISTED]), len(frontier)
        listed = [(n, p) for n, p in enumerate(frontier, 1) if n <= MAX_LISTED or p in added]
        for place, path in listed:
            status, mark = (
                (f"{place} new", Mark.NEW) if path in added else (f"{place}", Mark.WAITING)
            )
            rows.append(row(status, path, mark))
        if count > len(listed):
            rows.append(Row(("", f"and {count - len(listed):,} more"), Mark.HIDDEN))
        for path, why in self._pruned[:MAX_LISTED]:
            rows += [row("pruned", path, Mark.PRUNED), Row(("", why), Mark.HIDDEN)]
        self.scene.steps[-1].listing = Listing(("", "path", *names), tuple(rows))
        pruned = [*self._pruned]
        self.scene.record(
            selected=taken.as_data,
            is_answer=taken in self._answers,
            frontier=lambda: [path.as_data() for path in frontier[:MAX_RECORDED]],
            pruned=lambda: [path.as_data(reason=why) for path, why in pruned[:MAX_RECORDED]],
        )
        if count > MAX_RECORDED:
            self.scene.record(frontier_size=count)

    def add(self, path: PathNode) -> None:
        self._added.append(path)
        self._mark(path, Mark.NEW)

    def prune(self, path: PathNode, why: str) -> None:
        self.scene.say(f"  pruned: {path.in_full()}  ({why})", is_listed=True)
        self._pruned.append((path, why))
        self._mark(path, Mark.PRUNED)

    def found(self, path: PathNode) -> None:
        self._answers.append(path)
        self._mark_answers()

    def skip_to(self, answer: PathNode) -> None:
        """Add a step for an answer that lies beyond those that are shown."""
        self.scene.step(f"answer: {answer.in_full()}")
        self.scene.note = GAP
        self._settle()
        self.found(answer)

    def _settle(self) -> None:
        """Stop picking out what the step before did."""
        for tip in self._added:
            if self.scene.style(tip.node).mark is Mark.NEW:
                self._mark(tip, Mark.WAITING)
        for tip in [*self._marked, *filter(None, [self._current])]:
            if self.scene.style(tip.node).mark is not Mark.PRUNED:
                self._mark(tip, Mark.DONE)
        self._current, self._marked, self._added, self._pruned = None, [], [], []

    def _mark_answers(self) -> None:
        for answer in self._answers:
            line = answer.prefixes()
            for tip in line:
                self._mark(tip, Mark.CHOSEN)
            self._marked += line
            self.scene.line = [tip.node for tip in reversed(line)]

    def _mark(self, path: PathNode, mark: Mark) -> None:
        self.scene.mark(path.node, mark, " ".join(path.written_figures()))
        if path.edge:
            self.scene.mark(path.edge, mark)


def tell_of_tie(step: Step, choice: str, winner: PathNode, losers: Sequence[PathNode]) -> None:
    """Say which rule put a path first. A page has the paths in its table, so it says less."""
    names = shortened(losers, lambda path: path.write(), MAX_PATH_CHARS)
    step.listed.add(len(step.lines))
    step.lines.append(f"  tie: {choice} {winner.write()} over {names}")
    others = losers[0].in_table() if len(losers) == 1 else f"{len(losers):,} others"
    step.caption = f"{step.caption}\ntie: {choice} {winner.in_table()} over {others}".lstrip()


def _is_first(path: PathNode, frontier: Sequence[PathNode], order: str) -> bool:
    """Say whether a strategy could take this path from the frontier."""
    if figure := ORDERS[order]:
        own = path.figures.get(figure)
        return own is not None and all(own <= other.figures.get(figure, own) for other in frontier)
    best = min if order == "breadth-first" else max
    return path.arcs == best((other.arcs for other in frontier), default=path.arcs)


def figures_of(cost: float | None, estimate: float | None) -> dict[str, float]:
    """Return g, h and f, or whichever of g and h applies."""
    if cost is None:
        return {} if estimate is None else {"h": estimate}
    return {"g": cost} if estimate is None else {"g": cost, "h": estimate, "f": cost + estimate}


def node_text(node: Term) -> str:
    return format_term(node, priority=999, limit=MAX_NODE_CHARS)


def item_text(item: Term) -> str:
    """Write an item of a frontier that is kept by clauses. It is most often a path."""
    items, tail = split_list(item)
    if items and type(tail) is str and tail == NIL:
        return shortened_list(items, node_text, MAX_PATH_CHARS)
    return format_term(item, priority=999, limit=2 * MAX_PATH_CHARS)


def _board(node: Term) -> Board:
    """Take a square number of constants, such as an 8-puzzle's nine, to be a board."""
    squares = node[1:] if type(node) is tuple else split_list(node)[0]
    side = isqrt(len(squares))
    if side not in BOARD_SIDES or side * side != len(squares):
        return ()
    if not ATOMIC.issuperset(map(type, squares)):
        return ()
    return tuple(tuple(map(node_text, squares[at : at + side])) for at in range(0, side**2, side))
