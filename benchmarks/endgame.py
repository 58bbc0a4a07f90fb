"""The endgame table for king and rook against king, built from its rules and checked."""

import sys
import time

from benchmarks.comparison import Column, Comparison, Row, Setting
from benchmarks.timing import peak_megabytes
from cilog import KnowledgeBase

# Published for black to move, up to the board's symmetries: draws, and mates in 0 to 16 moves.
DRAWN = 2796
MATES = (27, 78, 246, 81, 198, 471, 592, 683, 1433, 1712, 1985, 2854, 3597, 4194, 4553, 2166, 390)


def black_to_move(knowledge: KnowledgeBase) -> tuple[int, tuple[int, ...]]:
    """Return how many positions are drawn, and how many are mate in each number of moves."""
    query = """
        S = krk(black, _, _, _) & endgame_position(S) & canonical(S, S) &
        endgame_value(S, _, Plies)
    """
    plies = [answer["Plies"] for answer in knowledge.ask(query)]
    longest = max(number for number in plies if number != "none")
    return plies.count("none"), tuple(map(plies.count, range(0, longest + 1, 2)))


def measure(case: str, setting: Setting) -> Row:
    """Build the table once, in a process of its own."""
    seconds, *megabytes = map(float, setting.run(sys.executable, "-m", __name__).split())
    return [seconds, megabytes[0] if megabytes else None]


def _build() -> None:
    knowledge = KnowledgeBase()
    knowledge.load("king_rook")
    start = time.process_time()
    next(iter(knowledge.ask("endgame_count(_, _, _, _)")))
    print(time.process_time() - start, peak_megabytes() or "")
    if black_to_move(knowledge) != (DRAWN, MATES):
        sys.exit("wrong result: the counts are not the published ones")


COMPARISON = Comparison(
    "endgame",
    "CPU time to build an endgame table from rules written as clauses.",
    [Column("cilog s"), Column("cilog MB")],
    ["king_rook"],
    measure,
)

if __name__ == "__main__":
    _build()
