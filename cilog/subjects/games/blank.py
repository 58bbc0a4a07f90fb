"""A game as it is set: the whole tree, with values only at the leaves."""

from __future__ import annotations

from dataclasses import dataclass, field

from cilog.engine.run import Context
from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import Edge, Mark, Node, Scene
from cilog.pictures.text import number_text
from cilog.subjects.games import events
from cilog.subjects.games.events import Branch, Event
from cilog.subjects.games.notation import LEAF, state_name, written
from cilog.subjects.games.problem import Algorithm, Game, Player, Settings, State
from cilog.subjects.games.program import program_game
from cilog.subjects.games.solver import GameSearch
from cilog.subjects.limits import BudgetError
from cilog.terms.frozen import thaw

MAX_NODES = 60
MAX_NAME_CHARS = 12


@dataclass(eq=False)
class Position:
    """A node of the tree. A leaf has a `value` and no `player`."""

    branch: Branch
    name: str
    node: Node
    edge: Edge | None
    player: Player | None
    value: float | None
    children: list[Position] = field(default_factory=list)


@dataclass
class TreeDrawing:
    """`positions` are in preorder."""

    positions: list[Position]

    @property
    def root(self) -> Position:
        return self.positions[0]

    def blank(self) -> Scene:
        """Return a new scene, of one step."""
        scene = Scene("")
        scene.step()
        for position in self.positions:
            scene.nodes.append(position.node)
            value = "" if position.value is None else number_text(position.value)
            scene.mark(position.node, Mark.UNSEEN, value)
            if position.edge:
                scene.edges.append(position.edge)
                scene.mark(position.edge, Mark.UNSEEN)
        return scene


def tree_drawing(
    context: Context, game: Game, state: State, depth: int | None
) -> TreeDrawing | None:
    """Search the tree with no pruning. Return None if it has too many nodes to draw."""
    recorded: list[Event] = []
    settings = Settings(Algorithm.EXPECTIMINIMAX, depth=depth, max_nodes=MAX_NODES)
    try:
        GameSearch(game, settings, state, observe=recorded.append).decide()
    except BudgetError:
        return None
    hints = DrawingHints(boards=context.relation("board", 1, 1))
    positions: list[Position] = []
    path: list[Position] = []
    for event, following in zip(recorded, recorded[1:], strict=False):
        if isinstance(event, events.Entered):
            parent = path[-1] if path else None
            path.append(_position(event.branch, following, parent, hints, len(positions) + 1))
            positions.append(path[-1])
        elif isinstance(event, events.Valued):
            path.pop()
    return TreeDrawing(positions)


def problem_scene(start: tuple[State, int | None], context: Context) -> Scene | None:
    """Return the whole tree from a state to a depth, unless it is too large."""
    drawing = tree_drawing(context, program_game(context), *start)
    return drawing.blank() if drawing else None


def _position(
    branch: Branch, following: Event, parent: Position | None, hints: DrawingHints, number: int
) -> Position:
    """A state that is too long to be a name is drawn as its board, and is known by its number."""
    player = following.player if isinstance(following, events.Expanded) else None
    value = following.value if isinstance(following, events.Valued) else None
    name = state_name(branch.state)
    is_short = len(name) <= MAX_NAME_CHARS and "[" not in name
    board = () if is_short else hints.board(thaw(branch.state))
    name = name if is_short else f"n{number}"
    node = Node(name, board if len(board) > 1 else (), role=player.value if player else LEAF)
    labels = [] if branch.move is None or written(branch.move) == name else [written(branch.move)]
    labels += [] if branch.probability is None else [number_text(branch.probability)]
    labels += [f"({name})"] * bool(node.board)
    edge = Edge(parent.node, node, " ".join(labels)) if parent else None
    position = Position(branch, name, node, edge, player, value)
    if parent:
        parent.children.append(position)
    return position
