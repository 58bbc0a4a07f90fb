"""Runs a game algorithm from one state: the book, iterative deepening, and the limits.

Hidden information is handled by determinization ("averaging over clairvoyance"): search each deal
as if all could see it, and average what each move gets.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import accumulate, count
from math import inf
from random import Random
from time import monotonic

from cilog.errors import GoalError
from cilog.subjects.games import events
from cilog.subjects.games.events import Average, Event
from cilog.subjects.games.mcts import MonteCarloTree
from cilog.subjects.games.minimax import Minimax, Moves, Result, moves_of
from cilog.subjects.games.problem import (
    Algorithm,
    CutRule,
    Decision,
    Distribution,
    Game,
    Move,
    Player,
    Score,
    Settings,
    State,
    expectation,
    too_large_to_average,
)
from cilog.subjects.limits import Budget


class _TimeUp(Exception):
    """The time for deepening has run out in the middle of a pass."""


class GameSearch:
    """One search, from a state or a view. Call `decide` once, and then read the counts.

    The counts take in every pass and every deal. `depth_reached` is that of the last finished
    pass, or else the depth limit, if there is one.
    """

    def __init__(
        self,
        game: Game,
        settings: Settings,
        state: State,
        random: Random | None = None,
        observe: Callable[[Event], None] | None = None,
    ) -> None:
        self.depth_reached = settings.depth
        self._game = game
        self._settings = settings
        self._state = state
        self._random = random or Random(0)
        self._observe = observe
        self._budget = Budget("the game search", "nodes", settings.max_nodes, settings.max_seconds)
        self._deadline = inf if settings.seconds is None else monotonic() + settings.seconds
        self._tree = Minimax(game, settings, self._budget.spend, self._random, observe)
        self._playouts = 0

    @property
    def nodes(self) -> int:
        """How many states were visited, the root included."""
        return self._budget.count

    @property
    def leaves(self) -> int:
        """How many of those were valued as they stood. A playout ends in one."""
        return self._tree.leaves + self._playouts

    def decide(self, needs_move: bool = False) -> Decision:
        """Search. With `needs_move`, it is an error if there is no move to choose."""
        settings = self._settings
        prunes = settings.pruning is not CutRule.NONE
        self._send(events.Started(settings.algorithm.value, self._state, prunes))
        book_moves = None
        try:
            if self._has_deals():
                decision = self._weigh_deals(needs_move)
            else:
                if needs_move:
                    self._check_choice(self._state)
                book_moves = self._book_moves()
                is_mcts = settings.algorithm is Algorithm.MCTS
                decision = self._play_out(book_moves) if is_mcts else self._search(book_moves)
        except OverflowError:
            raise too_large_to_average() from None
        self._send(events.Decided(decision.value, decision.line, book_moves is not None))
        return decision

    def _has_deals(self) -> bool:
        if self._settings.algorithm is Algorithm.MONTE_CARLO_MINIMAX:
            return not self._settings.samples_children
        return self._settings.algorithm is Algorithm.WEIGHTED_MINIMAX

    def _check_choice(self, state: State) -> None:
        if self._game.terminal(state) is not None:
            reason = "the game is over"
        elif self._game.to_move(state) is Player.CHANCE:
            reason = "chance is to move"
        elif self._settings.depth == 0:
            reason = "depth(0) looks at no moves"
        else:
            return
        message = f"there is no best move in {self._game.describe(state)}, as {reason}"
        raise GoalError(message, "game_value/4 gives the value of any state.")

    def _book_moves(self) -> Moves | None:
        """Return the book's move, as the only one to search."""
        game, state = self._game, self._state
        if game.book is None or (chosen := game.book(state)) is None:
            return None
        if game.terminal(state) is None and game.to_move(state) is not Player.CHANCE:
            moves = [(move, following) for move, following in game.moves(state) if move == chosen]
            if moves:
                return moves
        raise GoalError(
            f"the book gives {game.describe(chosen)} for {game.describe(state)}, "
            "which is not a legal move there",
            "Correct the book, or build it again from these rules.",
        )

    def _search(self, book_moves: Moves | None) -> Decision:
        def to_depth(depth: float) -> Decision:
            score, _, line = self._tree.value(self._state, depth, book_moves)
            return Decision(score[0], moves_of(line))

        if book_moves:
            self._deadline = -inf  # the move is settled, so one pass is enough
        return self._deepen(to_depth)

    def _weigh_deals(self, needs_move: bool) -> Decision:
        game, is_exact = self._game, self._settings.algorithm is Algorithm.WEIGHTED_MINIMAX
        deals = game.deals(self._state) if is_exact else self._sampled_deals()
        decision = self._deepen(partial(self._weigh, deals, needs_move))
        if needs_move and not decision.line:
            states = [state for _, state in deals]
            self._check_choice(next((s for s in states if game.terminal(s) is None), states[0]))
        return decision

    def _sampled_deals(self) -> Distribution:
        """Draw deals, and give each its share of the draws."""
        game, view, samples = self._game, self._state, self._settings.samples
        clock = Budget("the game search", "deals drawn", seconds=self._settings.max_seconds)
        sample = game.sample_deal or _sampler(game.deals(view), self._random)
        drawn: Counter[State] = Counter()
        for _ in range(samples):
            clock.spend()
            drawn[sample(view)] += 1
        return [(times / samples, state) for state, times in drawn.items()]

    def _weigh(self, deals: Distribution, needs_move: bool, depth: float) -> Decision:
        """Return the move with the best weighted value. A finished deal counts for every move.

        If the deals offer different choices then the mover can tell them apart. No one move is
        best, and the value is the weighted value of the deals.
        """
        game = self._game
        searched: list[tuple[float, Score, dict[Move, Result]]] = []
        choices: dict[tuple[Player, frozenset[Move]], State] = {}
        for probability, state in deals:
            self._send(events.DealBegan(state, probability))
            each: dict[Move, Result] = {}
            searched.append((probability, self._tree.value(state, depth, each=each)[0], each))
            if each or (depth > 0 and game.terminal(state) is None):
                choices.setdefault((game.to_move(state), frozenset(each)), state)
            if len(choices) > 1 and needs_move:
                one, other = map(game.describe, choices.values())
                raise GoalError(
                    f"the deals {one} and {other} do not offer the same choice",
                    "A view is that of the player to move, so each of its deals must give that "
                    "player the\nsame moves.",
                )
        moves = next((each for _, _, each in searched if each), None)
        if len(choices) != 1 or not moves:
            return Decision(expectation((p, score) for p, score, _ in searched)[0], ())
        scores = {
            move: expectation((p, each[move][0] if each else score) for p, score, each in searched)
            for move in moves
        }
        ((player, _),) = choices
        best = (max if player is Player.MAX else min)(scores, key=scores.__getitem__)
        averages = tuple(Average(move, scores[move][0]) for move in moves)
        tied = tuple(move for move in moves if scores[move] == scores[best])
        self._send(events.Weighed(player, averages, tied if len(tied) > 1 else ()))
        return Decision(scores[best][0], (best,))

    def _deepen(self, to_depth: Callable[[float], Decision]) -> Decision:
        """Search once; or under a time limit, ever deeper. The first pass is always finished."""
        tree, settings = self._tree, self._settings
        limit = inf if settings.depth is None else settings.depth
        if settings.seconds is None or limit == 0:
            return to_depth(limit)
        for depth in count(1):
            self._send(events.IterationBegan(depth))
            estimates = tree.estimates
            try:
                decision = to_depth(depth)
            except _TimeUp:
                self._send(events.IterationAbandoned(depth))
                break
            self.depth_reached = depth
            if depth >= limit or tree.estimates == estimates or monotonic() >= self._deadline:
                break
            tree.spend = self._spend_in_time
        return decision

    def _spend_in_time(self) -> None:
        if monotonic() >= self._deadline:
            raise _TimeUp
        self._budget.spend()

    def _play_out(self, book_moves: Moves | None) -> Decision:
        settings, spend = self._settings, self._budget.spend
        tree = MonteCarloTree(self._game, settings, self._state, spend, self._random, self._observe)
        if book_moves and settings.depth != 0:
            tree.restrict(book_moves)
        while self._playouts < settings.samples:
            tree.play_out()
            self._playouts += 1
            if monotonic() >= self._deadline:
                break
        return tree.decision()

    def _send(self, event: Event) -> None:
        if self._observe:
            self._observe(event)


def _sampler(deals: Distribution, random: Random) -> Callable[[State], State]:
    weights, states = zip(*deals, strict=True)
    totals = list(accumulate(weights))
    return lambda view: random.choices(states, cum_weights=totals)[0]
