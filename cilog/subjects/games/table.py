"""A transposition table: what the search has found out about states that it may meet again."""

from cilog.subjects.games.events import Bound
from cilog.subjects.games.problem import Move, State
from cilog.subjects.games.scores import Result, Score

MOST_ENTRIES = 1_000_000


class TranspositionTable:
    """Reuses a result only at the depth that gave it, so that no value is changed by the table."""

    def __init__(self, cuts_on_equality: bool) -> None:
        self._cuts_on_equality = cuts_on_equality
        self._entries: dict[tuple[State, float], tuple[Result, bool]] = {}
        self._best_moves: dict[State, Move] = {}

    def store(self, state: State, depth: float, result: Result, is_estimate: bool) -> None:
        """Keep a result, and whether it rests on an evaluation. A full table starts afresh."""
        if len(self._entries) >= MOST_ENTRIES:
            self._entries.clear()
            self._best_moves.clear()
        self._entries[state, depth] = result, is_estimate
        if line := result[2]:
            self._best_moves[state] = line[0]

    def find(
        self, state: State, depth: float, alpha: Score, beta: Score
    ) -> tuple[Result, bool] | None:
        """Return what was stored, if it is exact or is a bound that falls outside this window."""
        entry = self._entries.get((state, depth))
        if entry is None:
            return None
        score, bound, _ = entry[0]
        if bound is Bound.AT_LEAST:
            settles = score >= beta if self._cuts_on_equality else score > beta
        elif bound is Bound.AT_MOST:
            settles = score <= alpha if self._cuts_on_equality else score < alpha
        else:
            settles = True
        return entry if settles else None

    def best_move(self, state: State) -> Move | None:
        """Return the move that did best when the state was last searched, at any depth."""
        return self._best_moves.get(state)
