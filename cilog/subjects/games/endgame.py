"""What is worked out before play: endgame tables, and the positions of an opening book.

A table is built by retrograde analysis (Thompson, 1986), backwards from the ends of the game.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from heapq import heapify, heappop, heappush
from typing import NamedTuple, TypeAlias

from cilog.errors import GoalError
from cilog.subjects.games.problem import Game, Move, Player, State
from cilog.subjects.limits import Budget, BudgetError

MAX_POSITIONS = 500_000
POSITIONS_PER_REPORT = 256

MAX_BOOK_POSITIONS = 10_000


class Entry(NamedTuple):
    """The result of best play: the winner is as quick, and the loser as slow, as the value allows.

    A value of 0 is a draw, as play that never ends is. A draw has 0 plies.
    """

    turn: Player | None  # None where the game is over
    value: float
    plies: int


EndgameTable: TypeAlias = dict[State, Entry]
Report: TypeAlias = Callable[[int, int], None]  # positions explored, and positions found


def extend(
    table: EndgameTable,
    game: Game,
    starts: Iterable[State],
    canonical: Callable[[State], State] = lambda state: state,
    report: Report = lambda explored, found: None,
    limit: int = MAX_POSITIONS,
) -> None:
    """Add every position that the starts can reach, or on any error add none.

    `canonical` gives the representative of a class of symmetric states.
    """
    graph = _Graph(table, game, canonical, limit)
    for start in starts:
        graph.number(start)
    graph.explore(report)
    table.update(dict(zip(graph.states, graph.solved(), strict=True)))


def tally(table: EndgameTable) -> list[tuple[Entry, int]]:
    """Count the positions with each entry: by turn, then from max's best result to min's."""
    turns = [Player.MAX, Player.MIN, None]

    def order(row: tuple[Entry, int]) -> tuple[int, float, int]:
        turn, value, plies = row[0]
        return turns.index(turn), -value, plies if value > 0 else -plies

    return sorted(Counter(table.values()).items(), key=order)


class _Graph:
    """Numbered positions, with their moves reversed. One that the table has is not explored."""

    def __init__(
        self, table: EndgameTable, game: Game, canonical: Callable[[State], State], limit: int
    ) -> None:
        self.states: list[State] = []
        self._table = table
        self._game = game
        self._canonical = canonical
        self._limit = limit
        self._room = limit - len(table)
        self._numbers: dict[State, int] = {}
        self._parents: list[list[int]] = []
        self._turns: list[Player | None] = []
        self._choices: list[int] = []  # how many of a position's children are still unsolved
        self._entries: dict[int, Entry] = {}

    def number(self, state: State) -> int:
        state = self._canonical(state)
        number = self._numbers.get(state)
        if number is None:
            self._room -= state not in self._table
            if self._room < 0:
                message = (
                    f"the endgame table gave up at its limit of {self._limit:,} positions; "
                    "start nearer the end of the game, or merge positions with canonical/2"
                )
                raise BudgetError(message, self._limit)
            number = self._numbers[state] = len(self.states)
            self.states.append(state)
            self._parents.append([])
        return number

    def explore(self, report: Report) -> None:
        """Go forwards once, since the rules say only where a move leads."""
        for number, state in enumerate(self.states):  # which grows as children are found
            if number % POSITIONS_PER_REPORT == 0:
                report(number, len(self.states))
            turn, children = None, set[int]()
            if state in self._table:
                self._entries[number] = self._table[state]
            elif (value := self._game.terminal(state)) is not None:
                self._entries[number] = Entry(None, value, 0)
            else:
                turn = self._turn(state)
                children = {self.number(child) for _, child in self._game.moves(state)}
            self._turns.append(turn)
            self._choices.append(len(children))
            for child in children:
                self._parents[child].append(number)

    def solved(self) -> list[Entry]:
        """Go backwards, from the largest wins to the smallest, and from the nearest outwards.

        In that order, the first win to reach a player's position is the best that the player has,
        and the last loss to reach it is the least bad. What is left over is drawn.
        """
        entries = self._entries
        queue = [(-abs(e.value), e.plies, number) for number, e in entries.items() if e.value]
        heapify(queue)
        while queue:
            size, plies, number = heappop(queue)
            value = entries[number].value
            winner = Player.MAX if value > 0 else Player.MIN
            for parent in self._parents[number]:
                if parent in entries:
                    continue
                self._choices[parent] -= 1
                # The winner picks this child at once; the loser, only if it is the last.
                if self._turns[parent] is winner or self._choices[parent] == 0:
                    entries[parent] = Entry(self._turns[parent], value, plies + 1)
                    heappush(queue, (size, plies + 1, parent))
        return [entries.get(n) or Entry(turn, 0, 0) for n, turn in enumerate(self._turns)]

    def _turn(self, state: State) -> Player:
        turn = self._game.to_move(state)
        if turn is Player.CHANCE:
            where = self._game.describe(state)
            raise GoalError(
                f"an endgame table needs a game without chance, but chance moves in {where}",
                "With chance there is no sure result or distance. Use expectiminimax.",
            )
        return turn


def opening_positions(
    game: Game, start: State, plies: int, limit: int = MAX_BOOK_POSITIONS
) -> list[State]:
    """Return each position in which a player can have to make one of the first moves, once.

    The nearest come first. A turn of chance counts as a ply.
    """
    budget = Budget("the opening book", "positions", limit)
    choices: list[State] = []
    seen, level = {start}, [start]
    while level and plies:
        plies -= 1
        following: list[State] = []
        for state in level:
            if game.terminal(state) is not None:
                continue
            budget.spend()
            is_chance = game.to_move(state) is Player.CHANCE
            if not is_chance:
                choices.append(state)
            if plies:
                rule: Callable[[State], Move] = game.outcomes if is_chance else game.moves
                following += (child for _, child in rule(state))
        level = [state for state in dict.fromkeys(following) if state not in seen]
        seen.update(level)
    return choices
