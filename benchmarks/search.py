"""Native search with its rules as clauses, beside the same searches in Python."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

from benchmarks import search_peers, timing
from benchmarks.comparison import CaseError, Column, Comparison, Row, Setting, best_in_turns, ratio

HARD = (5, 6, 7, 4, 0, 8, 3, 2, 1)
HARD_MOVES = 30
UNSOLVABLE = (2, 1, 3, 8, 0, 4, 7, 6, 5)
BOARDS = 181_440
SMALL_GRID, LARGE_GRID = (60, 100), (200, 300)


def measure(case: str, setting: Setting) -> Row:
    """Time one case in cilog and in what it is compared with."""
    theirs, (ours, megabytes) = best_in_turns(*CASES[case](setting))
    return [theirs and theirs * 1000, ours * 1000, ratio(ours, theirs), megabytes]


Measures = tuple[Callable[[], float | None], Callable[[], tuple[float, float | None]]]


def _astar(setting: Setting) -> Measures:
    goal = f"search(astar, {list(HARD)}, [cost({HARD_MOVES})], _)"
    theirs = partial(_peer_seconds, lambda: search_peers.simpleai_moves(HARD), HARD_MOVES, setting)
    ours = partial(_cost, "load eight_puzzle.", goal, setting)
    return theirs if find_spec("simpleai") else lambda: None, ours


def _all_boards(setting: Setting) -> Measures:
    # The goal is out of reach, so the search must try every board before it can fail.
    goal = f"~search(breadth_first, {list(UNSOLVABLE)}, _)"
    theirs = partial(
        _peer_seconds, lambda: search_peers.boards_reached(UNSOLVABLE), BOARDS, setting
    )
    # A goal from another file turns off the puzzle's test of parity.
    return theirs, partial(_cost, "load eight_puzzle. is_goal(nowhere).", goal, setting)


def _tenfold_grid(setting: Setting) -> Measures:
    return lambda: _grid_cost(*SMALL_GRID, setting)[0], lambda: _grid_cost(*LARGE_GRID, setting)


def _grid_cost(rows: int, columns: int, setting: Setting) -> tuple[float, float | None]:
    """Cross a grid from corner to corner. Every cell has the same f, so A* expands them all."""
    lines = [f"map_row({row}, '{'.' * columns}')." for row in range(1, rows + 1)]
    program = "\n".join(["load grid. provides map.", *lines, f"goal(at({rows}, {columns}))."])
    results = f"[cost({rows + columns - 2}), expanded({rows * columns - 1})]"
    return _cost(program, f"search(astar, at(1, 1), {results}, _)", setting)


def _cost(program: str, goal: str, setting: Setting) -> tuple[float, float | None]:
    file = setting.write("searching.cil", f"{program}\nbench <- {goal}.\n")
    return timing.proof_cost(file, "auto", setting)


def _peer_seconds(solve: Callable[[], int], expected: int, setting: Setting) -> float:
    def solve_and_check() -> None:
        if solve() != expected:
            raise CaseError("wrong result in Python")

    return timing.best_seconds(solve_and_check, setting.runs)


CASES = {"astar": _astar, "all_boards": _all_boards, "tenfold_grid": _tenfold_grid}

COMPARISON = Comparison(
    "search",
    "Best CPU time. The other is simpleai for A* on the hard 8-puzzle, a Python loop for\n"
    f"all {BOARDS:,} boards, and for the grid, cilog itself on a tenth of the cells.",
    [Column("other ms"), Column("cilog ms"), Column("cilog / other"), Column("cilog MB")],
    list(CASES),
    measure,
)
