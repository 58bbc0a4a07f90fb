"""A scene: all that is needed to print or draw a run, step by step.

A subject's view folds an algorithm's events into a `Scene`.
The parts of a scene (nodes, edges and cells) never change, so a layout is made once. Each part has
a style, which starts out hidden. A step lists the styles that it changes.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from cilog.engine.run import Observer

Point: TypeAlias = tuple[float, float]  # x rightwards, y downwards
Square: TypeAlias = tuple[int, int]  # a column and a row, and (1, 1) is the top left
Board: TypeAlias = tuple[tuple[str, ...], ...]  # rows of squares

SOLUTION = "solution"  # the role of a board that stands beside a constraint network

GAP = "The middle of the run is left out."

MAX_EVENTS = 20_000
MAX_STEPS = 300  # that a view puts in its scenes, all told


class Mark(Enum):
    """The status of a part. `ink.PALETTE` gives the colours."""

    HIDDEN = "hidden"  # not reached yet, and drawn only on a map
    UNSEEN = "unseen"  # not reached yet, but part of the problem as it was set
    GIVEN = "given"  # a variable that was declared with one value
    WAITING = "waiting"  # on the frontier; a variable with no value
    NEW = "new"  # added or changed by this step
    CURRENT = "current"  # what this step is about
    DONE = "done"  # expanded, valued, assigned or proved
    PRUNED = "pruned"  # dropped, cut or ruled out
    CHOSEN = "chosen"  # part of the answer


class Style(NamedTuple):
    """A part's mark, and a label that can change, such as `f=393`, `at most 3` or a domain."""

    mark: Mark = Mark.HIDDEN
    label: str = ""
    values: tuple[str, ...] = ()  # of a domain, for a picture that shows each one


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """A state, a variable or a goal. A picture shows its `board`, if any, in place of `label`."""

    label: str
    board: Board = ()
    at: Point | None = None  # where the program puts it
    role: str = ""  # such as `max`, `min` or `chance`; nodes of one role get one shape


@dataclass(frozen=True, eq=False, slots=True)
class Edge:
    """An arc, a move or a constraint. In a tree, a node's edges are listed from left to right."""

    source: Node
    target: Node
    label: str = ""
    is_one_way: bool = False  # so that it needs an arrowhead
    max_length: int = 18  # of the label as it is drawn, in characters


class Grid(NamedTuple):
    """Squares for nodes to lie on."""

    columns: int
    rows: int
    walls: tuple[Square, ...] = ()
    start: Square | None = None
    goals: tuple[Square, ...] = ()
    boxes: tuple[tuple[Square, Square], ...] = ()  # by their top left and bottom right squares
    piece: str = ""  # if any, each variable is a whole row, and its value is this piece's column


class RoadMap(NamedTuple):
    """A problem's own graph, whether or not the search reached all of it."""

    places: tuple[Node, ...]
    arcs: tuple[Edge, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Cell:
    """A place in a table."""

    label: str = ""


@dataclass(eq=False)
class Table:
    """Rows of cells under headings."""

    headings: tuple[str, ...]
    rows: list[tuple[Cell, ...]] = field(default_factory=list)


Part: TypeAlias = Node | Edge | Cell


class Row(NamedTuple):
    """A line of a listing. One with fewer cells than there are headings is a remark."""

    cells: tuple[str, ...]
    mark: Mark = Mark.WAITING
    node: Node | None = None  # what it is about; in a tree, the way from the root to this


class Listing(NamedTuple):
    """How things stand after a step, such as the frontier, for a page to set beside the picture."""

    headings: tuple[str, ...]
    rows: tuple[Row, ...]


@dataclass
class Step:
    """What happens next, in words and as changes."""

    lines: list[str] = field(default_factory=list)
    changes: dict[Part, Style] = field(default_factory=dict)
    listing: Listing | None = None
    listed: set[int] = field(default_factory=set)  # the lines that a page leaves to the listing
    caption: str = ""  # what a page says in their place
    # The same as data, for tables and JSON. A fact that is costly is a function that gives it.
    facts: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Scene:
    """One run of one algorithm. A view builds it with `step`, `say` and `mark`."""

    title: str
    is_tree: bool = True  # or a forest; otherwise the edges make any graph, and have no direction
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    note: str = ""  # what was left out, if anything
    legend: Mapping[Mark, str] = field(default_factory=dict)  # what each mark means here
    has_paths: bool = False  # each node stands for the path from the root to it
    terrain: Grid | RoadMap | None = None  # what a picture draws the run on
    query: str = ""
    verdict: str = ""  # the answers, or that there are none; on a query's last scene
    line: list[Node] = field(default_factory=list)  # from the root of a tree to the latest answer
    only_for: str = ""  # if set, the run is worth showing only for a query that calls this by name
    images: Mapping[Part, Part] = field(default_factory=dict)  # of the parts, once projected
    start: Any = None  # what the subject needs in order to draw the problem itself
    problem: Callable[[], Scene | None] | None = None  # draws it, with none of the working
    _styles: dict[Part, Style] = field(default_factory=dict, repr=False)  # shared with a copy

    def unplayed(self) -> Scene:
        """Return a scene with the same parts and no steps."""
        return replace(self, steps=[], _styles={})

    def step(self, *lines: str) -> None:
        """Begin a step."""
        self.steps.append(Step(list(lines)))

    def say(self, line: str, is_listed: bool = False) -> None:
        """Add a line to the latest step. One that `is_listed` says what its listing does."""
        step = self.steps[-1]
        if is_listed:
            step.listed.add(len(step.lines))
        step.lines.append(line)

    def record(self, **facts: Any) -> None:
        """Add facts to the latest step."""
        self.steps[-1].facts |= facts

    def mark(
        self, part: Part, mark: Mark, label: str | None = None, values: tuple[str, ...] = ()
    ) -> None:
        """Change a part's style in the latest step. With no label, it keeps the one it has."""
        before = self.style(part)
        after = before._replace(mark=mark) if label is None else Style(mark, label, values)
        self._styles[part] = after
        if after != before:
            self.steps[-1].changes[part] = after

    def style(self, part: Part) -> Style:
        """Return a part's style after the latest step."""
        return self._styles.get(part, Style())


class RecordFull(Exception):
    """Raised through the algorithm, so that it can be run again with nobody slowing it down."""


class Recorder:
    """The events of a query's latest run: the first of them, and then only its results."""

    def __init__(self, is_result: Callable[[Any], bool]) -> None:
        self._is_result = is_result
        self.events: list[Any] = []
        self.is_full = False

    def new_observer(self) -> Observer:
        """Begin again, as a new run repeats the events of the one before."""
        self.events = []
        return self._record

    def _record(self, event: object) -> None:
        if len(self.events) >= MAX_EVENTS:
            self.is_full = True
            if not self._is_result(event) or len(self.events) >= MAX_EVENTS + MAX_STEPS:
                return
        self.events.append(event)


def left_out(steps: int) -> str:
    """Return the note for a run of which only the first steps are shown."""
    shown = "step is" if steps == 1 else f"{steps:,} steps are"
    return f"Only the first {shown} shown. The rest of the run is left out."
