"""The game tree as a scene, and the view that builds it from the events of a search.

Its text is the tree, depth first, with each value as it is backed up.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cilog.pictures.hints import DrawingHints, first_answer
from cilog.pictures.scene import (
    MAX_STEPS,
    Edge,
    Listing,
    Mark,
    Node,
    Row,
    Scene,
    Style,
    left_out,
)
from cilog.pictures.text import board_lines, number_text, shortened
from cilog.session.subject import Observed
from cilog.subjects.games import events
from cilog.subjects.games.events import Average, BoundType, Branch, Event, ValueSource
from cilog.subjects.games.notation import (
    LEAF,
    MAX_STATE_CHARS,
    branch_text,
    lines_of,
    state_name,
    subtrees_of,
    table_of,
    tie_text,
    value_text,
    window_text,
    written,
)
from cilog.subjects.games.problem import Move, Player
from cilog.terms.frozen import Frozen, freeze, thaw

MAX_CHILDREN = 50  # that are drawn for one cut, or one summary
MAX_INDENT = 20
MAX_GIVEN_NODES = 200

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
        self._deals: list[TreeNode] = []
        self._valued: TreeNode | None = None
        self._deal = ""  # the probability of the latest
        self._heading: list[str] = []
        self._board: list[str] = []  # the root's, which only text needs
        self._means: Listing | None = None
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
                    self.scene.say(f"  {tie_text(tied[0], tied[1:])}")
                self._playouts = {}
            case events.Decided(value, line, from_book):
                if self._path:
                    self._break_off()
                self._decide(value, line, from_book)
            case _ if has_room:
                self._grow(event)
                self._list_path()
            case _:
                self._break_off()

    def _break_off(self) -> None:
        """Leave out the rest of the tree."""
        if not self.scene.note:
            self.scene.note = f"Only the first {len(self.scene.steps)} steps of the tree are shown."
            self._root = self._path[0] if self._path else None
            unfinished, self._path, self._heading = self._path, [], []
            self._step("...")
            self.scene.steps[-1].caption = "The rest of the tree is left out."
            for position in unfinished:
                self._mark(position, Mark.DONE, "...")

    def stop(self) -> None:
        """Finish the scene. A tree that was written out in full is there from the first step."""
        self._sum_up()
        scene = self.scene
        if subtrees_of(self._start) and scene.steps and len(scene.nodes) <= MAX_GIVEN_NODES:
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
            case events.Tied(move, best, rule):
                self._path[-1].best = best
                self._go_on(f"  ({tie_text(best, [move], rule)})")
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
        window = window_text(position.window)
        self._step(f"{self._arrival(position)}  {player.value} to move  {window}".rstrip())
        self._record("enter", position)
        self._mark(position, Mark.CURRENT, window)
        self._path.append(position)

    def _leaf(self, branch: Branch, valued: events.Valued) -> None:
        position = self._enter(branch, LEAF)
        value = value_text(valued)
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
            self._go_on(f", so {' '.join(changes)}")
            position.window = window
            self.scene.record(alpha=window[0], beta=window[1])
        label = window_text(position.window) or f"{number_text(improved.value)} so far"
        self._mark(position, Mark.WAITING, label)

    def _cut(self, branches: Sequence[Branch]) -> None:
        position = self._path[-1]
        names = shortened(branches, branch_text, MAX_STATE_CHARS)
        is_closed = position.window and position.window[0] >= position.window[1]
        why = f"  ({window_text(position.window)})" if is_closed else ""
        self._step(f"cut: {names}{why}")
        self._record("cut", position)
        self.scene.record(cut=[branch_text(branch) for branch in branches[:MAX_CHILDREN]])
        cut = [(position, branch) for branch in branches[:MAX_CHILDREN]]
        for parent, branch in cut:
            subtrees = subtrees_of(branch.state)
            child = self._add(branch, thaw(branch.state)[0] if subtrees else "", parent)
            self._mark(child, Mark.PRUNED)
            if len(self.scene.nodes) < MAX_GIVEN_NODES:
                cut += [(child, subtree) for subtree in subtrees[:MAX_CHILDREN]]

    def _close(self, valued: events.Valued) -> None:
        position, value = self._path.pop(), value_text(valued)
        # Under a bound, the move that looked best may be no better than the others.
        is_known = position.best is not None and valued.bound is BoundType.EXACT
        self._step(f"value {value}" + (f" by move {written(position.best)}" if is_known else ""))
        self._record("back up", position, valued)
        self._finish(position, value)

    def _weigh(self, player: Player | None, averages: Sequence[Average]) -> None:
        """Show each move's mean value, and draw those of them whose next state is known."""
        table = table_of(averages)
        self.scene.tables.append(table)
        self.scene.step(*([f"{player.value} chooses among:"] if player else []))
        self._settle()
        for line in lines_of(table):
            self.scene.say(line, is_listed=True)
        rows = (Row(tuple(cell.label for cell in row)) for row in table.rows)
        self.scene.steps[-1].listing = self._means = Listing(table.headings, tuple(rows))
        for cell in (cell for row in table.rows for cell in row):
            self.scene.mark(cell, Mark.DONE)
        if self._view or not self._branches:
            return
        root = self._root = self._add(Branch(self._start), player.value if player else "", None)
        self._mark(root, Mark.DONE)
        for average in averages[:MAX_CHILDREN]:
            if average.move in self._branches:
                label = f"v={average.value:.3g} n={average.playouts}"
                self._mark(self._add(self._branches[average.move], LEAF, root), Mark.DONE, label)

    def _decide(self, value: float, line: Sequence[Move], from_book: bool) -> None:
        moves = shortened(line, written, 2 * MAX_STATE_CHARS)
        kind = "book move" if from_book else "best line" if len(line) > 1 else "best move"
        self.scene.step(f"{kind}: {moves}  " * bool(line) + f"value {number_text(value)}")
        self._settle()
        self.scene.steps[-1].listing = self._means
        self.scene.record(action="decide", value=value, line=[*map(written, line)])
        position = self._view or self._root or self._add(Branch(self._start), LEAF, None)
        self._mark(position, Mark.CHOSEN, number_text(value))
        self.scene.line = [position.node]
        for deal in self._deals if line else ():
            if line[0] in deal.children:
                self._mark(deal, Mark.CHOSEN)
                self._mark(deal.children[line[0]], Mark.CHOSEN)
        for move in () if self._view else line:
            if move not in position.children:  # it lies in a part that is not drawn
                state = first_answer(self._hints.moves, freeze, thaw(position.state), thaw(move))
                if state is None:
                    break
                self._add(Branch(state, move), LEAF, position)
            position = position.children[move]
            self._mark(position, Mark.CHOSEN, number_text(value) if self.scene.note else None)
            self.scene.line.append(position.node)

    def _enter(self, branch: Branch, role: str) -> TreeNode:
        return self._add(branch, role, self._path[-1] if self._path else self._view)

    def _add(self, branch: Branch, role: str, parent: TreeNode | None) -> TreeNode:
        node = Node(state_name(branch.state), self._hints.board(thaw(branch.state)), role=role)
        edge = Edge(parent.node, node, branch_text(branch) or self._deal) if parent else None
        position = TreeNode(node, edge, branch.state)
        self.scene.nodes.append(node)
        if parent and edge:
            self.scene.edges.append(edge)
            parent.children.setdefault(branch.move, position)
            self._deals += [position] * (parent is self._view)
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
            self._board = board_lines(board)
        return state

    def _go_on(self, words: str) -> None:
        step = self.scene.steps[-1]
        step.lines[-1] += words
        step.caption += words

    def _list_path(self) -> None:
        """List, for a page, the nodes that are open, from the root down."""
        rows = []
        for one in self._path[-MAX_INDENT:]:
            mark, label, _ = self.scene.style(one.node)
            best = label.removesuffix(" so far")
            figures = map(number_text, one.window) if one.window else [best]
            cells = one.edge.label if one.edge else "(root)", one.node.role, *figures
            rows.append(Row(cells, mark, one.node))
        if rows:
            headings = ("alpha", "beta") if self._prunes else ("best so far",)
            self.scene.steps[-1].listing = Listing(("open node", "turn", *headings), tuple(rows))

    def _step(self, text: str) -> None:
        depth = len(self._path)
        indent = "|  " * min(depth, MAX_INDENT) + f"({depth}) " * (depth > MAX_INDENT)
        self.scene.step(*self._heading)
        for line in [*self._board, indent + text]:
            self.scene.say(line, is_listed=True)
        self.scene.steps[-1].caption = text
        self._settle()
        self._heading, self._board = [], []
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
