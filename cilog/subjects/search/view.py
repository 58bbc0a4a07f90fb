"""The search tree as a scene, and the view that builds it from the events of a search."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import isqrt
from typing import NamedTuple

from cilog.pictures.hints import DrawingHints, square_of, terrain_around
from cilog.pictures.scene import (
    GAP,
    MAX_STEPS,
    Board,
    Edge,
    Grid,
    Listing,
    Mark,
    Node,
    Row,
    Scene,
    left_out,
)
from cilog.pictures.text import number_text, shortened, shortened_list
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
from cilog.syntax.printer import format_term
from cilog.terms.frozen import Frozen, freeze, thaw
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

    def as_data(self, **others: str) -> dict[str, object]:
        line = [self]
        while parent := line[-1].parent:
            line.append(parent)
        return {"path": [tip.node.label for tip in reversed(line)], **self.figures, **others}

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
        for tip in self._added:
            if self.scene.style(tip.node).mark is Mark.NEW:
                self._mark(tip, Mark.WAITING)
        for tip in [*self._marked, *filter(None, [self._current])]:
            if self.scene.style(tip.node).mark is not Mark.PRUNED:
                self._mark(tip, Mark.DONE)
        self._current, self._marked, self._added, self._pruned = path, [], [], []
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
            return Row((status, path.write(), *figures), mark, path.node)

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
        self.scene.step(f"answer: {answer.in_full()}")
        self.scene.note = GAP
        if self._current and self.scene.style(self._current.node).mark is Mark.CURRENT:
            self._mark(self._current, Mark.DONE)
        self.found(answer)

    def _mark_answers(self) -> None:
        for answer in self._answers:
            line = [answer]
            while parent := line[-1].parent:
                line.append(parent)
            for tip in line:
                self._mark(tip, Mark.CHOSEN)
            self._marked += line
            self.scene.line = [tip.node for tip in reversed(line)]

    def _mark(self, path: PathNode, mark: Mark) -> None:
        self.scene.mark(path.node, mark, " ".join(path.written_figures()))
        if path.edge:
            self.scene.mark(path.edge, mark)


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
            losers = shortened(tied, lambda path: self._tips[path].write(), MAX_PATH_CHARS)
            choice = f"{verb} {self._tips[winner].write()} over {losers}"
            self.tree.scene.say(f"  tie: ties({self._started.ties}) {choice}")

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
