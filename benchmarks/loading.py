"""Loading many facts, beside SWI-Prolog."""

from pathlib import Path

from benchmarks import swi, timing
from benchmarks.comparison import Column, Comparison, Row, Setting, ratio
from benchmarks.programs import edges, successor

FACTS = 100_000


def measure(case: str, setting: Setting) -> Row:
    """Load the facts in both systems, and ten times as many in cilog."""
    program, last_fact = _facts(FACTS, setting)
    ours = _best_load(program, last_fact, setting)
    times = [swi.load_seconds(program, last_fact, setting) for _ in range(setting.runs)]
    theirs = min(filter(None, times), default=None)
    tenfold = _best_load(*_facts(10 * FACTS, setting), setting)
    return [theirs and theirs * 1000, ours * 1000, ratio(ours, theirs), tenfold / ours]


def _best_load(program: Path, last_fact: str, setting: Setting) -> float:
    # Both sizes get the same number of runs, or the best of the smaller would be the luckier.
    return min(timing.load_seconds(program, last_fact, setting) for _ in range(setting.runs))


def _facts(count: int, setting: Setting) -> tuple[Path, str]:
    last = count - 1
    return setting.write(f"facts{count}.cil", edges(count)), f"e({last},{successor(last, count)})"


COMPARISON = Comparison(
    "loading",
    f"Best CPU time to load {FACTS:,} facts, and the cost of ten times as many.",
    [
        Column("SWI ms"),
        Column("cilog ms"),
        Column("cilog / SWI", is_ratio=True),
        Column("tenfold / one", is_ratio=True),
    ],
    ["facts"],
    measure,
)
