"""Native game search with its rules as clauses, beside easyAI."""

from importlib import import_module
from importlib.util import find_spec

from benchmarks import timing
from benchmarks.comparison import CaseError, Column, Comparison, Row, Setting, best_in_turns, ratio

# A bundled game, and a goal about its opening State.
CASES = {
    "tictactoe": ("tictactoe", "game_value(alphabeta, State, [nodes(18297)], 0)"),
    "othello": ("othello", "best_move(alphabeta, State, [depth(4)], _, _)"),
    "othello_uncut": ("othello", "best_move(minimax, State, [depth(4), leaves(244)], _, _)"),
}


def measure(case: str, setting: Setting) -> Row:
    """Time one case in cilog, and tic-tac-toe in easyAI too."""
    game, goal = CASES[case]
    file = setting.write("playing.cil", f"load {game}.\nbench <- initial(State) & {goal}.\n")
    has_peer = game == "tictactoe" and find_spec("easyAI")
    theirs, (ours, megabytes) = best_in_turns(
        lambda: timing.best_seconds(_solve_with_easyai, setting.runs) if has_peer else None,
        lambda: timing.proof_cost(file, "auto", setting),
    )
    return [theirs and theirs * 1000, ours * 1000, ratio(ours, theirs), megabytes]


def _solve_with_easyai() -> None:
    negamax = import_module("easyAI").Negamax(9)
    negamax(import_module("easyAI.games").TicTacToe([None, None]))
    if negamax.alpha != 0:
        raise CaseError("wrong result in easyAI")


COMPARISON = Comparison(
    "games",
    "Best CPU time to solve tic-tac-toe by alpha-beta, beside easyAI's Negamax with its own\n"
    "rules, and to search Othello's opening to depth 4 by alpha-beta and by minimax.",
    [Column("easyAI ms"), Column("cilog ms"), Column("cilog / easyAI"), Column("cilog MB")],
    list(CASES),
    measure,
)
