"""Minimax, with alpha-beta pruning and chance nodes (expectiminimax) as options.

Alpha-beta (Knuth and Moore, 1975) is fail-soft here: a result inside its window is exact, and one
outside it may be a bound, on the side away from the window. Chance nodes are pruned by Star1
(Ballard, 1983). Moves are ordered by a transposition table and the history heuristic (Schaeffer,
1989).

A node's search is a generator, which calls its children's by `yield from`. At every other ply it
yields to a trampoline instead, which sends back the result, so a long game needs no Python stack.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from math import inf
from operator import ge, gt
from random import Random
from typing import Any, TypeAlias

from cilog.errors import GoalError
from cilog.subjects.games import events
from cilog.subjects.games.events import BoundType, Branch, Event, ValueSource
from cilog.subjects.games.problem import (
    BEST,
    MAX_PLIES,
    WORST,
    CutRule,
    Distribution,
    Game,
    Move,
    Player,
    Score,
    Settings,
    State,
    delayed,
    endless_line,
    expectation,
    repetition,
)

Line: TypeAlias = "tuple[Move, Line] | None"  # linked, so that a node shares its child's
Result: TypeAlias = tuple[Score, BoundType, Line]
NodeSearch: TypeAlias = Generator[Any, Result, Result]  # yields searches for the trampoline
Moves: TypeAlias = Sequence[tuple[Move, State]]

EXACT, AT_LEAST, AT_MOST = BoundType.EXACT, BoundType.AT_LEAST, BoundType.AT_MOST
MAX, CHANCE = Player.MAX, Player.CHANCE

MAX_ENTRIES = 1_000_000
PLIES_PER_BOUNCE = 2  # few, as searches can nest, each with its frames on Python's stack


class Minimax:
    """Values states. Its table and history carry over from one call to the next.

    `spend` is called before each node. If it raises, the search must not be used again.
    """

    def __init__(
        self,
        game: Game,
        settings: Settings,
        spend: Callable[[], None],
        random: Random,
        observe: Callable[[Event], None] | None = None,
    ) -> None:
        self.spend = spend
        self.leaves = 0
        self.estimates = 0  # results that rest on an evaluation, and so might change with depth
        self._game = game
        self._settings = settings
        self._random = random
        self._observe = observe
        self._prunes = settings.pruning is not CutRule.NONE
        self._cuts_off = gt if settings.pruning is CutRule.STRICT else ge
        # Exact knowledge leads to a win only if each move brings it nearer.
        self._quickest = settings.quickest or game.known is not None
        self._full_window = (WORST, BEST) if self._quickest else ((-inf, 0), (inf, 0))
        self._table = TranspositionTable(self._cuts_off) if settings.table else None
        orders = settings.by_evaluation or settings.priority or settings.history or settings.table
        self._order = MoveOrder(game, settings) if orders else None
        self._arranges = orders or settings.samples_children
        self._path: dict[tuple[State, float], int] = {}  # the ply of each node on the way here

    def value(
        self,
        state: State,
        depth: float,
        moves: Moves | None = None,
        each: dict[Move, Result] | None = None,
    ) -> Result:
        """Search a state. `moves` restricts the choice, and `each` gets each move's result."""
        alpha, beta = self._full_window
        if self._observe:
            self._observe(events.Entered(Branch(state), -inf, inf))
        return self._leaf(state, depth, alpha, beta) or _trampoline(
            self._interior(state, depth, alpha, beta, moves, each)
        )

    def _leaf(self, state: State, depth: float, alpha: Score, beta: Score) -> Result | None:
        """Visit a node, and return its result if that needs no search."""
        self.spend()
        game = self._game
        value = game.terminal(state)
        if value is not None:
            return self._valued(state, (value, 0), ValueSource.TERMINAL)
        # The root is always searched, as it must give a move.
        if game.known and self._path and (known := game.known(state)):
            return self._valued(state, delayed((known[0], 0), known[1] or 0), ValueSource.KNOWN)
        if depth <= 0:
            self.estimates += 1
            return self._valued(state, (game.evaluate(state), 0), ValueSource.EVALUATION)
        if self._table and self._path and (entry := self._table.find(state, depth, alpha, beta)):
            result, is_estimate = entry
            self.estimates += is_estimate
            if self._observe:
                self._observe(events.Valued(result[0][0], result[1], ValueSource.TABLE))
            return result
        return None

    def _valued(self, state: State, score: Score, source: ValueSource) -> Result:
        self.leaves += 1
        bounds = self._settings.bounds
        if bounds and not bounds[0] <= score[0] <= bounds[1]:
            raise GoalError(
                f"{self._game.describe(state)} has the value {score[0]}, "
                f"which is outside bounds({bounds[0]}, {bounds[1]})",
                "Widen the bounds. Pruning is right only if they hold every value and estimate.",
            )
        if self._observe:
            self._observe(events.Valued(score[0], EXACT, source))
        return score, EXACT, None

    def _interior(
        self,
        state: State,
        depth: float,
        alpha: Score,
        beta: Score,
        moves: Moves | None = None,
        each: dict[Move, Result] | None = None,
    ) -> NodeSearch:
        """Search an interior node."""
        ply = len(self._path)
        if ply > MAX_PLIES:
            raise endless_line()
        if self._path.setdefault((state, depth), ply) != ply:
            raise repetition(self._game, state, depth < inf)
        estimates = self.estimates
        player = self._game.to_move(state)
        if player is CHANCE and not self._settings.allows_chance:
            algorithm, where = self._settings.algorithm.value, self._game.describe(state)
            raise GoalError(
                f"{algorithm} cannot value {where}, where chance is to move",
                "Use expectiminimax, which weighs each outcome by its probability.",
            )
        if self._observe:
            self._observe(events.Expanded(player))
        if player is CHANCE:
            search = self._chance(self._outcomes(state), depth, alpha, beta)
        else:
            moves = moves or self._game.moves(state)
            if self._arranges:
                moves = self._arranged(state, player, moves)
            search = self._choice(player, moves, depth, alpha, beta, each)
        result = (yield from search) if ply % PLIES_PER_BOUNCE else (yield search)
        self._path.popitem()
        if self._table:
            self._table.store(state, depth, result, self.estimates > estimates)
        if self._observe:
            self._observe(events.Valued(result[0][0], result[1], ValueSource.CHILDREN))
        return result

    def _choice(
        self,
        player: Player,
        moves: Moves,
        depth: float,
        alpha: Score,
        beta: Score,
        each: dict[Move, Result] | None,
    ) -> NodeSearch:
        """Take the best of a player's moves. With `each`, value them all exactly, and fill it."""
        observe, quickest, is_max = self._observe, self._quickest, player is MAX
        prunes = self._prunes and each is None
        below, untried = depth - 1, len(moves)
        best: Any = None
        for move, state in moves:
            untried -= 1
            if observe:
                observe(events.Entered(Branch(state, move), alpha[0], beta[0]))
            if quickest:
                low, high = delayed(alpha, -1), delayed(beta, -1)
            else:
                low, high = alpha, beta
            score, bound, line = self._leaf(state, below, low, high) or (
                yield from self._interior(state, below, low, high)
            )
            if quickest:
                score = delayed(score, 1)
            if each is not None and (move not in each or (score > each[move][0]) is is_max):
                each[move] = score, bound, (move, line)
            if best is not None and (score <= best[0] if is_max else score >= best[0]):
                if observe and score == best[0] and bound is best[1] is EXACT:
                    observe(events.Tied(move, best[2][0]))
                continue
            best = score, bound, (move, line)
            if prunes and is_max:
                alpha = score if score > alpha else alpha
            elif prunes:
                beta = score if score < beta else beta
            if observe:
                observe(events.Improved(move, score[0], alpha[0], beta[0]))
            if prunes and untried and self._cuts_off(alpha, beta):
                if observe:
                    observe(events.Cutoff(tuple(Branch(to, by) for by, to in moves[-untried:])))
                best = score, AT_LEAST if is_max else AT_MOST, best[2]
                break
        if self._order and best[1] is not (AT_MOST if is_max else AT_LEAST):
            self._order.credit(player, best[2][0], depth)
        result: Result = best
        return result

    def _chance(
        self, outcomes: Distribution, depth: float, alpha: Score, beta: Score
    ) -> NodeSearch:
        """Average the outcomes. With bounds on values, stop once the rest cannot matter (Star1)."""
        bounds = self._settings.bounds if self._prunes else None
        weighted: list[tuple[float, Score]] = []
        total: float = 0
        rest = sum(probability for probability, _ in outcomes)
        low, high = self._full_window
        for tried, (probability, state) in enumerate(outcomes, 1):
            if bounds:
                # The average lies between these, plus this outcome's share.
                rest = rest - probability if tried < len(outcomes) else 0
                least, most = total + rest * bounds[0], total + rest * bounds[1]
                low = (alpha[0] - most) / probability, low[1]
                high = (beta[0] - least) / probability, high[1]
            if self._observe:
                self._observe(events.Entered(Branch(state, None, probability), low[0], high[0]))
            score, bound, _ = self._leaf(state, depth, low, high) or (
                yield from self._interior(state, depth, low, high)
            )
            weighted.append((probability, score))
            if not bounds:
                continue
            share = probability * score[0]
            total += share
            has_more = tried < len(outcomes)
            # A bound is kept outside the window, where rounding might have brought it in.
            if bound is AT_MOST or (has_more and self._cuts_off(low, score)):
                self._cut_outcomes(outcomes[tried:])
                return min((most + share, self._full_window[1][1]), alpha), AT_MOST, None
            if bound is AT_LEAST or (has_more and self._cuts_off(score, high)):
                self._cut_outcomes(outcomes[tried:])
                return max((least + share, self._full_window[0][1]), beta), AT_LEAST, None
        return expectation(weighted), EXACT, None

    def _cut_outcomes(self, outcomes: Distribution) -> None:
        if self._observe and outcomes:
            self._observe(events.Cutoff(tuple(Branch(state, None, p) for p, state in outcomes)))

    def _arranged(self, state: State, player: Player, moves: Moves) -> Moves:
        settings = self._settings
        if settings.samples_children and len(moves) > settings.samples:
            indexes = self._random.sample(range(len(moves)), settings.samples)
            moves = [moves[index] for index in sorted(indexes)]
        if self._order is None:
            return moves
        first = self._table.best_moves.get(state) if self._table else None
        return self._order.arrange(state, player, moves, first)

    def _outcomes(self, state: State) -> Distribution:
        outcomes = self._game.outcomes(state)
        samples = self._settings.samples
        if not self._settings.samples_children or len(outcomes) <= samples:
            return outcomes
        weights, states = zip(*outcomes, strict=True)
        drawn = Counter(self._random.choices(states, weights, k=samples))
        return [(times / samples, state) for state, times in drawn.items()]


def _trampoline(frame: NodeSearch) -> Result:
    """Run a node's search, and each search that it yields, on a stack of our own."""
    stack: list[NodeSearch] = []
    result: Any = None
    while True:
        try:
            child = frame.send(result)
        except StopIteration as finished:
            outcome: Result = finished.value
            if not stack:
                return outcome
            frame, result = stack.pop(), outcome
        else:
            stack.append(frame)
            frame, result = child, None


def moves_of(line: Line) -> tuple[Move, ...]:
    moves = []
    while line is not None:
        move, line = line
        moves.append(move)
    return tuple(moves)


class TranspositionTable:
    """Reuses a result only at the depth that gave it, so that no value is changed by the table."""

    def __init__(self, cuts_off: Callable[[Score, Score], bool]) -> None:
        self._cuts_off = cuts_off
        self._entries: dict[tuple[State, float], tuple[Result, bool]] = {}
        self.best_moves: dict[State, Move] = {}  # when a state was last searched, at any depth

    def store(self, state: State, depth: float, result: Result, is_estimate: bool) -> None:
        """Keep a result, and whether it rests on an evaluation. A full table starts afresh."""
        if len(self._entries) >= MAX_ENTRIES:
            self._entries.clear()
            self.best_moves.clear()
        self._entries[state, depth] = result, is_estimate
        if line := result[2]:
            self.best_moves[state] = line[0]

    def find(
        self, state: State, depth: float, alpha: Score, beta: Score
    ) -> tuple[Result, bool] | None:
        """Return what was stored, if it is exact or is a bound that falls outside this window."""
        entry = self._entries.get((state, depth))
        if entry is None:
            return None
        score, bound, _ = entry[0]
        if bound is EXACT:
            return entry
        settles = self._cuts_off(score, beta) if bound is AT_LEAST else self._cuts_off(alpha, score)
        return entry if settles else None


class MoveOrder:
    """Move ordering: the table's best move first, then by priority, then by history score.

    Moves that tie stay in the game's order.
    """

    def __init__(self, game: Game, settings: Settings) -> None:
        self._game = game
        self._settings = settings
        self._history: Counter[tuple[Player, Move]] = Counter()

    def arrange(self, state: State, player: Player, moves: Moves, first: Move | None) -> Moves:
        """Return the moves, likeliest first."""
        settings = self._settings
        sign = 1 if player is Player.MAX else -1

        def rank(choice: tuple[Move, State]) -> tuple[bool, float, float]:
            move, following = choice
            priority: float = 0
            if settings.by_evaluation:
                value = self._game.terminal(following)
                priority = sign * (self._game.evaluate(following) if value is None else value)
            elif settings.priority:
                priority = settings.priority(state, move)
            return move == first, priority, self._history.get((player, move), 0)

        return sorted(moves, key=rank, reverse=True) if len(moves) > 1 else moves

    def credit(self, player: Player, move: Move, depth: float) -> None:
        """Note that a move was best or caused a cutoff. A deeper search counts for more."""
        if self._settings.history:
            self._history[player, move] += 1 if depth == inf else int(depth) ** 2
