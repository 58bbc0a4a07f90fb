"""The working of a game search, on the whole tree and as a row for each step."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cilog.pictures.scene import Mark
from cilog.pictures.text import number_text
from cilog.subjects.games import events
from cilog.subjects.games.blank import Position, TreeDrawing
from cilog.subjects.games.events import Branch, Event, ValueSource
from cilog.subjects.games.notation import written
from cilog.subjects.games.problem import Player

LEGEND = {Mark.CHOSEN: "best line", Mark.PRUNED: "not visited"}
BOUNDS = {events.BoundType.AT_LEAST: "≥ ", events.BoundType.AT_MOST: "≤ "}


@dataclass
class _Open:
    """A node that is being searched, with its window and the values of its children so far."""

    position: Position
    alpha: float
    beta: float
    seen: list[tuple[Position, float]] = field(default_factory=list)


class Working:
    """`leaves` holds the values evaluated, and `cut` the names of the sub-trees left out."""

    def __init__(self, drawing: TreeDrawing, recorded: Iterable[Event]) -> None:
        self.scene = drawing.blank()
        self.scene.legend = LEGEND
        self.leaves: list[float] = []
        self.values: list[float] = []  # of every node visited
        self.cut: list[str] = []
        self.rows: list[Sequence[str]] = []
        self.value = 0.0
        self.move = ""
        self.prunes = self.has_tie = False
        self._root = drawing.root
        self._path: list[_Open] = []
        self._used: set[Position] = set()
        for event in recorded:
            self._take(event)

    @property
    def headings(self) -> Sequence[str]:
        return ("Node", "Step", "Alpha", "Beta") if self.prunes else ("Node", "Working", "Value")

    def _take(self, event: Event) -> None:
        match event:
            case events.Started(prunes=prunes):
                self.prunes = prunes
            case events.Entered(branch, alpha, beta):
                position = self._child(branch) if self._path else self._root
                self._path.append(_Open(position, alpha, beta))
            case events.Expanded(player):
                self._add_row(f"enter: {player.value} to move")
            case events.Improved(_, _, alpha, beta):
                self._path[-1].alpha, self._path[-1].beta = alpha, beta
                if self.prunes:
                    self.rows[-1] = (*self.rows[-1][:2], _number(alpha), _number(beta))
            case events.Tied():
                self.has_tie = True
            case events.Cutoff(branches):
                self._cut([*map(self._child, branches)])
            case events.Valued():
                self._close(event)
            case events.Decided(value, line):
                self._decide(value, line)

    def _child(self, branch: Branch) -> Position:
        children = self._path[-1].position.children
        child = next(one for one in children if one.branch == branch and one not in self._used)
        self._used.add(child)
        return child

    def _cut(self, children: list[Position]) -> None:
        self.has_tie |= self._path[-1].alpha == self._path[-1].beta
        self.cut += (child.name for child in children)
        self._add_row(f"cut {', '.join(child.name for child in children)}")
        for position in children:
            children += position.children
            self._mark(position, Mark.PRUNED)

    def _close(self, valued: events.Valued) -> None:
        node, value = self._path.pop(), number_text(valued.value)
        position, bounded = node.position, BOUNDS.get(valued.bound, "") + value
        self.values.append(valued.value)
        if valued.source in (ValueSource.TERMINAL, ValueSource.EVALUATION):
            self.leaves.append(valued.value)
        elif not self.prunes:
            self.rows.append((position.name, _calculation(node), value))
        self._mark(position, Mark.DONE, bounded)
        if self._path:
            self._path[-1].seen.append((position, valued.value))
            self._add_row(
                f"leaf {value}" if position.name == value else f"{position.name} gives {value}"
            )

    def _decide(self, value: float, line: Sequence[object]) -> None:
        self.value, position = value, self._root
        self._mark(position, Mark.CHOSEN)
        for move in line:
            chosen = [child for child in position.children if child.branch.move == move]
            if not chosen:
                break
            position = chosen[0]
            self._mark(position, Mark.CHOSEN)
        self.move = written(line[0]) if line else ""

    def _add_row(self, step: str) -> None:
        if self.prunes:
            node = self._path[-1]
            name = "  " * (len(self._path) - 1) + node.position.name
            self.rows.append((name, step, _number(node.alpha), _number(node.beta)))

    def _mark(self, position: Position, mark: Mark, label: str | None = None) -> None:
        self.scene.mark(position.node, mark, label)
        if position.edge:
            self.scene.mark(position.edge, mark)


def _calculation(node: _Open) -> str:
    player = node.position.player
    if not node.seen or player is None:
        return "already known"
    if player is not Player.CHANCE:
        return f"{player.value}({', '.join(number_text(value) for _, value in node.seen)})"
    return " + ".join(
        f"{number_text(child.branch.probability or 0)} \N{MULTIPLICATION SIGN} {number_text(value)}"
        for child, value in node.seen
    )


def _number(value: float) -> str:
    return number_text(value).replace("inf", "∞")
