"""Chooses the computer's moves. It counts its work and never reads a clock, so play repeats."""

from contextlib import suppress
from itertools import count
from random import Random

from cilog.errors import GoalError
from cilog.subjects.games.match import Move, Rules
from cilog.subjects.games.problem import Player, State
from cilog.subjects.limits import BudgetError
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import Term, make_list, new_var

EFFORT = 500_000  # inferences, roughly, for each of the two ways to choose a move
NODE_OVERHEAD = 25  # the search's own work at a node, in inferences
FEWEST_PLAYOUTS = 20


class Opponent:
    """Searches to the end of the game if it can. If not, it looks ahead, or else it samples."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._algorithm = "expectiminimax" if rules.defines("outcome", 3) else "alphabeta"
        self._options: list[Term] = ["quickest", "table"]
        self._options += ["book"] * rules.defines("book_move", 2)
        self._options += ["endgame"] * rules.defines("endgame_position", 1)

    def choose(self, state: State, moves: list[Move]) -> Move:
        if len(moves) == 1:
            return moves[0]
        with suppress(BudgetError):
            return self._search(state, moves, ("max_nodes", self._affordable(state, False)))[0]
        if self._rules.defines("evaluate", 2):
            return self._look_ahead(state, moves)
        return self._sample(state, moves)

    def can_solve(self, state: State) -> bool:
        """Say whether one effort is enough to search from a state to the end of the game."""
        options = make_list(["table", ("max_nodes", self._affordable(state, False))])
        with suppress(BudgetError):
            self._rules.solution(("game_value", self._algorithm, thaw(state), options, new_var()))
            return True
        return False

    def _look_ahead(self, state: State, moves: list[Move]) -> Move:
        """Go one ply deeper each time, until the nodes run out."""
        best, _ = self._search(state, moves, ("depth", 1))
        left = self._affordable(state, True)
        with suppress(BudgetError):
            for depth in count(2):
                best, nodes = self._search(state, moves, ("depth", depth), ("max_nodes", left))
                left -= nodes
        return best

    def _sample(self, state: State, moves: list[Move]) -> Move:
        game = self._rules.game
        sign = 1 if game.to_move(state) is Player.MAX else -1
        at_once = max(moves, key=lambda move: sign * (game.terminal(move.next) or 0))
        if sign * (game.terminal(at_once.next) or 0) > 0:
            return at_once
        playouts = self._affordable(state, False) // (2 * self._rules.playout(state, Random(0))[0])
        return self._best(("mcts", max(playouts, FEWEST_PLAYOUTS)), state, moves, [])[0]

    def _affordable(self, state: State, is_estimating: bool) -> int:
        """Return how many nodes one effort pays for. Most are leaves, which need no moves."""
        term, cost = thaw(state), self._rules.inferences
        leaf = cost(("terminal", term, new_var()))
        leaf += cost(("evaluate", term, new_var())) if is_estimating else 0
        return EFFORT // (NODE_OVERHEAD + leaf + cost(("move", term, new_var(), new_var())) // 2)

    def _search(self, state: State, moves: list[Move], *limits: Term) -> tuple[Move, int]:
        return self._best(self._algorithm, state, moves, [*self._options, *limits])

    def _best(
        self, algorithm: Term, state: State, moves: list[Move], options: list[Term]
    ) -> tuple[Move, int]:
        """Return the move that a search chooses, and how many nodes it visited."""
        wanted = make_list([*options, ("nodes", new_var("Nodes"))])
        goal = ("best_move", algorithm, thaw(state), wanted, new_var("Move"), new_var())
        values = self._rules.solution(goal)
        name = freeze(values["Move"]) if values else None
        for move in moves:
            if values and move.name == name:
                return move, values["Nodes"]
        raise GoalError(
            "best_move/5 gives no legal move", "If you have clauses of that name, rename them."
        )
