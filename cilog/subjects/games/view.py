"""The game tree as a scene, and the view that builds it from the events of a search.

Its text is the tree, depth first, with each value as it is backed up.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cilog.pictures.hints import DrawingHints, first_answer
from cilog.pictures.scene import MAX_STEPS, Cell, Edge, Mark, Node, Scene, Style, Table, left_out
from cilog.pictures.text import Column, board_lines, heading_lines, number_text, row_line, shortened
from cilog.session.subject import Observed
from cilog.subjects.games import events
from cilog.subjects.games.events import Average, BoundType, Branch, Event, ValueSource
from cilog.subjects.games.problem import Move, Player
from cilog.syntax.printer import format_term
from cilog.terms.frozen import Frozen, freeze, thaw
from cilog.terms.model import has_functor, split_list

MAX_STATE_CHARS = 72
MAX_CHILDREN = 50  # that are drawn for one cut, or one summary
MAX_INDENT = 20
MAX_GIVEN_NODES = 200
LEAF = "leaf"  # the role of a node that is valued without its children
NAMED = ("max", "min", "chance", LEAF)  # as in max(Name, Trees)

SOURCES = {
    ValueSource.EVALUATION: " (estimate)",
    ValueSource.TABLE: " (seen before)",
    ValueSource.KNOWN: " (endgame table)",
}

LEGEND = {
    Mark.UNSEEN: "not reached",
    Mark.CURRENT: "this step",
    Mark.WAITING: "open",
    Mark.DONE: "valued",
    Mark.PRUNED: "cut",
    Mark.CHOSEN: "best line",
}


@dataclass(eq=False)
class TreeNode:
    """A node of the tree, with the edge that leads to it."""

    node: Node
    edge: Edge | None
    state: Frozen
    window: tuple[float, float] | None = None
    best: Move | None = None
    children: dict[Move, TreeNode] = field(default_factory=dict)


def game_scenes(recorded: Iterable[Observed], hints: DrawingHints) -> list[Scene]:
    """Return a scene for each search, in the order that they began."""
    searches: dict[object, GameTree] = {}
    scenes: list[Scene] = []
    for call, event in recorded:
        if call in searches:
            searches[call].take(event, has_room=sum(len(s.steps) for s in scenes) < MAX_STEPS)
        elif isinstance(event, events.Started):
            if sum(len(scene.steps) or 1 for scene in scenes) < MAX_STEPS:
                searches[call] = GameTree(event, hints)
                scenes.append(searches[call].scene)
            else:
                scenes[-1].note = left_out(MAX_STEPS)
    for search in searches.values():
        search.stop()
    return scenes


class GameTree:
    """Builds the tree, with a step for going down to each node and one for backing its value up."""

    def __init__(self, started: events.Started, hints: DrawingHints) -> None:
        self.scene = Scene(f"{started.algorithm} from {state_name(started.state)}", legend=LEGEND)
        self.scene.start = started.state, None
        self._start = started.state
        self._prunes = started.prunes
        self._hints = hints
        self._path: list[TreeNode] = []  # the open nodes, from the root down
        self._root: TreeNode | None = None  # of the last tree that was finished
        self._view: TreeNode | None = None  # what the deals hang from
        self._valued: TreeNode | None = None
        self._deal = ""  # the probability of the latest
        self._heading: list[str] = []
        self._entered: events.Entered | None = None  # until the next event says if it is a leaf
        self._playouts: dict[Move, list[float]] = {}  # the values, by the first move
        self._branches: dict[Move, Branch] = {}

    def take(self, event: Event, has_room: bool) -> None:
        """Follow an event. With no room for more of the tree, the verdict is still given."""
        match event:
            case events.PlayedOut(branches, value):
                if branches and branches[0].move is not None:
                    self._branches[branches[0].move] = branches[0]
                    self._playouts.setdefault(branches[0].move, []).append(value)
            case events.Weighed(player, averages, tied):
                self._weigh(player, averages)
                if tied:
                    self.scene.say(f"  {_tie_text(tied[0], tied[1:])}")
                self._playouts = {}
            case events.Decided(value, line, from_book):
                self._sum_up()
                self._decide(value, line, from_book)
            case _ if has_room:
                self._grow(event)
            case _ if not self.scene.note:
                self.scene.note = f"Only the first {MAX_STEPS} steps of the tree are shown."
                self._root = self._path[0] if self._path else None
                unfinished, self._path, self._heading = self._path, [], []
                self._step("...")
                for position in unfinished:
                    self._mark(position, Mark.DONE, "...")

    def stop(self) -> None:
        """Finish the scene. A tree that was written out in full is there from the first step."""
        self._sum_up()
        scene = self.scene
        if _subtrees(self._start) and scene.steps and len(scene.nodes) <= MAX_GIVEN_NODES:
            parts: list[Node | Edge] = [*scene.nodes, *scene.edges]
            for part in parts:
                scene.steps[0].changes.setdefault(part, Style(Mark.UNSEEN))

    def _sum_up(self) -> None:
        """Sum up the playouts of a search whose end was not recorded."""
        if self._playouts and self.scene.note == "":
            averages = [Average(m, sum(v) / len(v), len(v)) for m, v in self._playouts.items()]
            self._weigh(None, averages)
            count = sum(map(len, self._playouts.values()))
            self.scene.note = f"Only the first {count:,} playouts are counted."
        self._playouts = {}

    def _grow(self, event: Event) -> None:
        entered, self._entered = self._entered, None
        match event:
            case events.Entered():
                self._entered = event
            case events.Expanded(player) if entered:
                self._open(entered, player)
            case events.Valued() if entered:
                self._leaf(entered.branch, event)
            case events.Valued():
                self._close(event)
            case events.Improved():
                self._improve(event)
            case events.Tied(move, best):
                self.scene.steps[-1].lines[-1] += f"  ({_tie_text(best, [move])})"
            case events.Cutoff(branches):
                self._cut(branches)
            case events.IterationBegan(depth):
                self._heading.append(f"pass to depth {depth}")
            case events.IterationAbandoned(depth):
                path, self._path = self._path, []
                self._step(f"time ran out in the pass to depth {depth}")
                for position in path:
                    self._mark(position, Mark.PRUNED)
            case events.DealBegan(_, probability):
                self._view = self._view or self._add(Branch(self._start), Player.CHANCE.value, None)
                self._deal = f"p={number_text(probability)}"
                self._heading.append(f"a deal, with probability {number_text(probability)}")

    def _open(self, entered: events.Entered, player: Player) -> None:
        """Go down to a node whose children will be tried."""
        position = self._enter(entered.branch, player.value)
        if self._prunes:
            position.window = entered.alpha, entered.beta
        window = _window_text(position.window)
        self._step(f"{self._arrival(position)}  {player.value} to move  {window}".rstrip())
        self._record("enter", position)
        self._mark(position, Mark.CURRENT, window)
        self._path.append(position)

    def _leaf(self, branch: Branch, valued: events.Valued) -> None:
        position = self._enter(branch, LEAF)
        value = _value_text(valued)
        self._step(f"{self._arrival(position)}  value {value}{SOURCES.get(valued.source, '')}")
        self._record("leaf", position, valued)
        if valued.source is ValueSource.EVALUATION:
            plies = sum(one.node.role != Player.CHANCE.value for one in self._path)
            self.scene.start = self._start, plies
        self._finish(position, value)

    def _improve(self, improved: events.Improved) -> None:
        position = self._path[-1]
        position.best, window = improved.move, (improved.alpha, improved.beta)
        if position.window and position.window != window:
            pairs = zip(("alpha", "beta"), position.window, window, strict=True)
            changes = [f"{name}={number_text(new)}" for name, old, new in pairs if old != new]
            self.scene.steps[-1].lines[-1] += f", so {' '.join(changes)}"
            position.window = window
            self.scene.record(alpha=window[0], beta=window[1])
        label = _window_text(position.window) or f"{number_text(improved.value)} so far"
        self._mark(position, Mark.WAITING, label)

    def _cut(self, branches: Sequence[Branch]) -> None:
        position = self._path[-1]
        names = shortened(branches, _branch_text, MAX_STATE_CHARS)
        is_closed = position.window and position.window[0] >= position.window[1]
        why = f"  ({_window_text(position.window)})" if is_closed else ""
        self._step(f"cut: {names}{why}")
        self._record("cut", position)
        self.scene.record(cut=[_branch_text(branch) for branch in branches[:MAX_CHILDREN]])
        cut = [(position, branch) for branch in branches[:MAX_CHILDREN]]
        for parent, branch in cut:
            subtrees = _subtrees(branch.state)
            child = self._add(branch, thaw(branch.state)[0] if subtrees else "", parent)
            self._mark(child, Mark.PRUNED)
            if len(self.scene.nodes) < MAX_GIVEN_NODES:
                cut += [(child, subtree) for subtree in subtrees[:MAX_CHILDREN]]

    def _close(self, valued: events.Valued) -> None:
        position, value = self._path.pop(), _value_text(valued)
        # Under a bound, the move that looked best may be no better than the others.
        is_known = position.best is not None and valued.bound is BoundType.EXACT
        self._step(f"value {value}" + (f" by move {written(position.best)}" if is_known else ""))
        self._record("back up", position, valued)
        self._finish(position, value)

    def _weigh(self, player: Player | None, averages: Sequence[Average]) -> None:
        """Show each move's mean value, and draw those of them whose next state is known."""
        table = _table(averages)
        self.scene.tables.append(table)
        self.scene.step(*([f"{player.value} chooses among:"] if player else []), *_lines(table))
        for cell in (cell for row in table.rows for cell in row):
            self.scene.mark(cell, Mark.DONE)
        if self._view or not self._branches:
            return
        root = self._root = self._add(Branch(self._start), player.value if player else "", None)
        self._mark(root, Mark.DONE)
        for average in averages[:MAX_CHILDREN]:
            if average.move in self._branches:
                label = f"{number_text(average.value)} (n={average.playouts})"
                self._mark(self._add(self._branches[average.move], LEAF, root), Mark.DONE, label)

    def _decide(self, value: float, line: Sequence[Move], from_book: bool) -> None:
        moves = shortened(line, written, 2 * MAX_STATE_CHARS)
        kind = "book move" if from_book else "best line" if len(line) > 1 else "best move"
        self.scene.step(f"{kind}: {moves}  " * bool(line) + f"value {number_text(value)}")
        self.scene.record(action="decide", value=value, line=[*map(written, line)])
        position = self._view or self._root or self._add(Branch(self._start), LEAF, None)
        self._mark(position, Mark.CHOSEN, number_text(value))
        self.scene.line = [position.node]
        for move in line:
            if move not in position.children:  # it lies in the part that is left out
                state = first_answer(self._hints.moves, freeze, thaw(position.state), thaw(move))
                if state is None or not self.scene.note:
                    break
                self._add(Branch(state, move), LEAF, position)
            position = position.children[move]
            self._mark(position, Mark.CHOSEN, number_text(value) if self.scene.note else None)
            self.scene.line.append(position.node)

    def _enter(self, branch: Branch, role: str) -> TreeNode:
        return self._add(branch, role, self._path[-1] if self._path else self._view)

    def _add(self, branch: Branch, role: str, parent: TreeNode | None) -> TreeNode:
        node = Node(state_name(branch.state), self._hints.board(thaw(branch.state)), role=role)
        edge = Edge(parent.node, node, _branch_text(branch) or self._deal) if parent else None
        position = TreeNode(node, edge, branch.state)
        self.scene.nodes.append(node)
        if parent and edge:
            self.scene.edges.append(edge)
            parent.children.setdefault(branch.move, position)
        return position

    def _arrival(self, position: TreeNode) -> str:
        """Word the way to a node, and its state. A root's board is drawn above it."""
        board = position.node.board
        is_grid = len(board) > 1 and all(len(square) == 1 for row in board for square in row)
        is_small = is_grid and sum(len(row) + 1 for row in board) <= MAX_STATE_CHARS
        state = "/".join(map("".join, board)) if is_small else position.node.label
        if self._path and position.edge:
            return f"{position.edge.label}: {state}"
        if len(board) > 1 and not self.scene.steps:
            self._heading += board_lines(board)
        return state

    def _step(self, text: str) -> None:
        depth = len(self._path)
        indent = "|  " * min(depth, MAX_INDENT) + f"({depth}) " * (depth > MAX_INDENT)
        self.scene.step(*self._heading, indent + text)
        self._settle()
        self._heading = []
        if self._view:
            self._mark(self._view, Mark.WAITING)
        if self._path:
            self._mark(self._path[-1], Mark.WAITING)

    def _record(self, action: str, position: TreeNode, valued: events.Valued | None = None) -> None:
        """Alpha and beta are those of the node that is open after the step."""
        move = position.edge.label if position.edge else None
        self.scene.record(action=action, node=position.node.label, move=move)
        if valued:
            self.scene.record(value=valued.value, bound=valued.bound.value.strip() or None)
        if window := (self._path[-1] if valued and self._path else position).window:
            self.scene.record(alpha=window[0], beta=window[1])

    def _finish(self, position: TreeNode, value: str) -> None:
        if self._path:
            self._mark(position, Mark.CURRENT, value)
            self._valued = position
        else:
            self._mark(position, Mark.DONE, value)
            self._root = position

    def _settle(self) -> None:
        """Stop picking out the node that the step before gave a value."""
        if self._valued:
            self._mark(self._valued, Mark.DONE)
        self._valued = None

    def _mark(self, position: TreeNode, mark: Mark, label: str | None = None) -> None:
        self.scene.mark(position.node, mark, label)
        if position.edge:
            self.scene.mark(position.edge, mark)


def written(frozen: Frozen) -> str:
    """Return a state or a move as text."""
    return format_term(thaw(frozen), priority=999, limit=MAX_STATE_CHARS)


def _subtrees(state: Frozen) -> list[Branch]:
    """Return the children of a state that is a tree written out, such as `max([3, 5])`."""
    term = thaw(state)
    if type(term) is tuple and term[0] in ("max", "min") and len(term) <= 3:
        return [Branch(freeze(tree), n) for n, tree in enumerate(split_list(term[-1])[0], 1)]
    return []


def state_name(state: Frozen) -> str:
    """Return a state as text, or just the name that a node of a written tree was given."""
    term = thaw(state)
    if any(has_functor(term, kind, 2) for kind in NAMED) and type(term[1]) is str:
        is_tree = type(term[2]) is list or term[0] == LEAF
        return format_term(term[1] if is_tree else term, priority=999, limit=MAX_STATE_CHARS)
    return written(state)


def _branch_text(branch: Branch) -> str:
    parts = [] if branch.move is None else [written(branch.move)]
    parts += [] if branch.probability is None else [f"p={number_text(branch.probability)}"]
    return " ".join(parts)


def _tie_text(best: Move, others: Sequence[Move]) -> str:
    losers = shortened(others, written, MAX_STATE_CHARS)
    return f"tie: the earliest move, {written(best)}, is kept over {losers}"


def _value_text(valued: events.Valued) -> str:
    return valued.bound.value + number_text(valued.value)


def _window_text(window: tuple[float, float] | None) -> str:
    return f"alpha={number_text(window[0])} beta={number_text(window[1])}" if window else ""


def _table(averages: Sequence[Average]) -> Table:
    has_playouts = any(average.playouts is not None for average in averages)
    table = Table(("move", "mean value", "playouts")[: 2 + has_playouts])
    for average in averages:
        texts = written(average.move), number_text(average.value), f"{average.playouts or 0:,}"
        table.rows.append(tuple(map(Cell, texts[: len(table.headings)])))
    return table


def _lines(table: Table) -> list[str]:
    rows = [[cell.label for cell in row] for row in table.rows]
    columns = [
        Column(title, max((len(row[n]) for row in rows), default=0), is_numeric=n > 0)
        for n, title in enumerate(table.headings)
    ]
    lines = [*heading_lines(columns, "text"), *(row_line(columns, row, "text") for row in rows)]
    return [f"  {line}" for line in lines]
