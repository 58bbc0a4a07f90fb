"""The 8-puzzle with its rules in Python: for simpleai, and as a hand-written loop."""

from collections import deque
from importlib import import_module
from typing import Any, TypeAlias

Board: TypeAlias = tuple[int, ...]

GOAL = (1, 2, 3, 8, 0, 4, 7, 6, 5)
STEPS = [[abs(a // 3 - b // 3) + abs(a % 3 - b % 3) for b in range(9)] for a in range(9)]
BESIDE = [[b for b in range(9) if STEPS[a][b] == 1] for a in range(9)]
HOME = [GOAL.index(tile) for tile in range(9)]


def slid(board: Board, blank: int, square: int) -> Board:
    """Return the board after the tile on a square slides into the blank."""
    tiles = list(board)
    tiles[blank], tiles[square] = tiles[square], 0
    return tuple(tiles)


def boards_reached(start: Board) -> int:
    """Search breadth-first for the goal, keeping the way back, and count the boards reached."""
    parents: dict[Board, Board | None] = {start: None}
    frontier = deque([start])
    while frontier and (board := frontier.popleft()) != GOAL:
        blank = board.index(0)
        for square in BESIDE[blank]:
            tiles = list(board)  # `slid`, written out so that the loop is as fast as it can be
            tiles[blank], tiles[square] = tiles[square], 0
            if (after := tuple(tiles)) not in parents:
                parents[after] = board
                frontier.append(after)
    return len(parents)


def simpleai_moves(start: Board) -> int:
    """Return the number of moves in the solution that simpleai's A* finds."""
    simpleai = import_module("simpleai.search")
    problem: Any = simpleai.SearchProblem(start)
    problem.actions = lambda board: BESIDE[board.index(0)]
    problem.result = lambda board, square: slid(board, board.index(0), square)
    problem.is_goal = GOAL.__eq__
    problem.heuristic = lambda board: sum(
        STEPS[square][HOME[tile]] for square, tile in enumerate(board) if tile
    )
    return int(simpleai.astar(problem, graph_search=True).cost)
