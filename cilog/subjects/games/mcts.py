"""Monte Carlo tree search, by UCT (Kocsis and Szepesvári, 2006).

Each playout has four steps: selection by UCB1, expansion, simulation and backpropagation.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf, log, sqrt
from random import Random
from sys import float_info

from cilog.subjects.games.events import Average, Branch, Event, PlayedOut, Weighed, branches_of
from cilog.subjects.games.problem import (
    MAX_PLIES,
    Decision,
    Game,
    Move,
    Player,
    Settings,
    State,
    delayed,
    endless_line,
    repetition,
    too_large_to_average,
)

EXPLORATION = sqrt(2)  # UCB1's constant, for values that span a range of 1
LONG_PLAYOUT = 20_000  # after this many steps, a playout that repeats a state is taken as stuck


@dataclass(slots=True, eq=False)
class _Node:
    branch: Branch
    player: Player | None = None  # None until it is expanded
    children: list[_Node] = field(default_factory=list)
    playouts: int = 0
    total: float = 0
    pace: float = 0  # also a total: see `Score`

    @property
    def mean(self) -> float:
        return self.total / self.playouts


class MonteCarloTree:
    """UCT. Each node keeps max's values, so turns need not alternate, and chance draws its child.

    `spend` is called for each state that a playout passes through.
    """

    def __init__(
        self,
        game: Game,
        settings: Settings,
        state: State,
        spend: Callable[[], None],
        random: Random,
        observe: Callable[[Event], None] | None = None,
    ) -> None:
        self._game = game
        self._depth = inf if settings.depth is None else settings.depth
        self._quickest = settings.quickest
        self._spend = spend
        self._random = random
        self._observe = observe
        self._root = _Node(Branch(state))
        self._low, self._high = inf, -inf  # of the values seen, which scale the exploration

    def restrict(self, moves: Sequence[tuple[Move, State]]) -> None:
        """Let the player at the root choose only among these moves."""
        self._root.player = self._game.to_move(self._root.branch.state)
        self._root.children = [_Node(Branch(state, move)) for move, state in moves]

    def play_out(self) -> None:
        """Select, expand, simulate and backpropagate."""
        path, plies = self._tree_policy()
        value, length = self._simulate(path[-1].branch.state, plies)
        if abs(value) > sqrt(float_info.max):
            raise too_large_to_average()
        self._low, self._high = min(self._low, value), max(self._high, value)
        pace = delayed((value, 0), length)[1] if self._quickest else 0
        for node in path:
            node.playouts += 1
            node.total += value
            node.pace += pace
        if self._observe:
            self._observe(PlayedOut(tuple(node.branch for node in path[1:]), value))

    def decision(self) -> Decision:
        """Return the most played line, and the mean value of its first move."""
        root = node = self._root
        if root.player is None:  # a leaf, whose playouts all gave its own value
            return Decision(self._low, ())
        line = []
        while node.player in (Player.MAX, Player.MIN) and any(c.playouts for c in node.children):
            node = self._robust_child(node)
            line.append(node)
        if line and self._observe:
            tried = [child for child in root.children if child.playouts]
            averages = tuple(Average(c.branch.move, c.mean, c.playouts) for c in tried)
            tied = tuple(c.branch.move for c in tried if self._is_tied(c, line[0]))
            self._observe(Weighed(root.player, averages, tied if len(tied) > 1 else ()))
        return Decision((line[0] if line else root).mean, tuple(n.branch.move for n in line))

    def _is_tied(self, one: _Node, other: _Node) -> bool:
        is_as_quick = not self._quickest or one.pace == other.pace
        return (one.playouts, one.mean) == (other.playouts, other.mean) and is_as_quick

    def _robust_child(self, node: _Node) -> _Node:
        sign = 1 if node.player is Player.MAX else -1
        tried = [child for child in node.children if child.playouts]
        best = max(tried, key=lambda child: (child.playouts, sign * child.mean))
        if not self._quickest:
            return best
        equals = [child for child in tried if child.mean == best.mean]
        return max(equals, key=lambda c: (sign * c.pace / c.playouts, c.playouts))

    def _tree_policy(self) -> tuple[list[_Node], int]:
        """Return the path to a node that is new or is a leaf of the game, and its plies."""
        node, plies = self._root, 0
        path = [node]
        while node.playouts or node is self._root:
            if node.player is None:
                if self._final_value(node.branch.state, plies) is not None:
                    break
                self._expand(node)
            self._spend()
            plies += node.player is not Player.CHANCE
            node = self._select(node)
            path.append(node)
        return path, plies

    def _expand(self, node: _Node) -> None:
        game, state = self._game, node.branch.state
        node.player = game.to_move(state)
        node.children = list(map(_Node, branches_of(game, state, node.player)))

    def _select(self, node: _Node) -> _Node:
        children = node.children
        if node.player is Player.CHANCE:
            return self._random.choices(children, [c.branch.probability or 0 for c in children])[0]
        if untried := [child for child in children if not child.playouts]:
            return self._random.choice(untried)
        sign = 1 if node.player is Player.MAX else -1
        exploration = EXPLORATION * ((self._high - self._low) or 1) * sqrt(log(node.playouts))
        return max(
            children, key=lambda child: sign * child.mean + exploration / sqrt(child.playouts)
        )

    def _simulate(self, state: State, plies: int) -> tuple[float, int]:
        """Play at random, and return the value reached and its plies from the root."""
        game = self._game
        seen: set[State] = set()
        for step in range(MAX_PLIES):
            self._spend()
            value = self._final_value(state, plies)
            if value is not None:
                return value, plies
            player = game.to_move(state)
            if step >= LONG_PLAYOUT and (self._depth == inf or player is Player.CHANCE):
                if state in seen:
                    raise repetition(game, state, self._depth < inf)
                seen.add(state)
            if player is Player.CHANCE:
                weights, states = zip(*game.outcomes(state), strict=True)
                state = self._random.choices(states, weights)[0]
            else:
                state = self._random.choice(game.moves(state))[1]
                plies += 1
        raise endless_line()

    def _final_value(self, state: State, plies: int) -> float | None:
        game = self._game
        value = game.terminal(state)
        if value is None and plies and game.known and (known := game.known(state)):
            return known[0]
        return game.evaluate(state) if value is None and plies >= self._depth else value
