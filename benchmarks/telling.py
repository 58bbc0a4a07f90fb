"""Telling a clause and asking about it, in turn, as the predicate grows."""

import sys
import time

from benchmarks.comparison import Column, Comparison, Row, Setting
from cilog import KnowledgeBase

ROUNDS = 500
GROWTH = 4

# The clause for the number n, which gives it the successor m. Every round asks `p(n, Y)`.
CASES = {
    "told_facts": "p({n}, {m}).",
    "told_rules": "p({n}, Y) <- Y is {n} + 1.",
}
CLAUSES_PER_ROUND = 10  # the predicate's size at the start, so that it is large throughout


def measure(case: str, setting: Setting) -> Row:
    """Run the rounds at both sizes, each in a process of its own."""
    small, large = (_seconds(case, rounds, setting) for rounds in (ROUNDS, GROWTH * ROUNDS))
    return [small * 1000, large * 1000, large / small]


def _seconds(case: str, rounds: int, setting: Setting) -> float:
    return float(setting.run(sys.executable, "-m", __name__, case, rounds))


def _alternate(clause: str, rounds: int) -> float:
    size = CLAUSES_PER_ROUND * rounds
    knowledge = KnowledgeBase()
    knowledge.tell("\n".join(clause.format(n=n, m=n + 1) for n in range(size)))
    _require_successor(knowledge, 0)  # builds the index
    start = time.process_time()
    for n in range(size, size + rounds):
        knowledge.tell(clause.format(n=n, m=n + 1))
        _require_successor(knowledge, n)
    return time.process_time() - start


def _require_successor(knowledge: KnowledgeBase, n: int) -> None:
    if [answer["Y"] for answer in knowledge.ask(f"p({n}, Y)")] != [n + 1]:
        sys.exit(f"wrong result for p({n}, Y)")


COMPARISON = Comparison(
    "telling",
    f"CPU time for {ROUNDS:,} rounds of `tell` and `ask` on a predicate of "
    f"{CLAUSES_PER_ROUND * ROUNDS:,} clauses, and for\n{GROWTH} times the rounds on {GROWTH} times "
    f"the clauses. Linear growth gives {GROWTH}, and quadratic {GROWTH**2}.",
    [Column("small ms"), Column("large ms"), Column("large / small", is_ratio=True)],
    list(CASES),
    measure,
)

if __name__ == "__main__":
    print(_alternate(CASES[sys.argv[1]], int(sys.argv[2])))
