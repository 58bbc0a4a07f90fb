"""Work whose cost must grow no faster than its input."""

import sys
import time
from collections.abc import Callable

from benchmarks.comparison import Column, Comparison, Row, Setting
from cilog.standard import new_session

GROWTH = 10
LENGTH = "len([], 0). len([_|T], N) <- len(T, M) & N is M+1. numbers(L) <- numlist(1, {n}, L)."


def _long_clause(n: int) -> str:
    names = [f"X{i}" for i in range(n)]
    return f"c(1). c(2). p({', '.join(names)}) <- {' & '.join(f'c({x})' for x in names)}."


def _chain(n: int) -> str:
    return "".join(f"p{i} <- p{i + 1}.\n" for i in range(n)) + f"p{n}."


# The usual size, then for a size: the program, what is typed beforehand, and what is timed.
CASES: dict[str, tuple[int, Callable[[int], tuple[str, str, str]]]] = {
    "trace": (200, lambda n: (LENGTH.format(n=n), "trace on.", "ask numbers(_L) & len(_L, N).")),
    "proof": (200, lambda n: (LENGTH.format(n=n), "", "proof numbers(_L) & len(_L, N).")),
    "long_clause": (50, lambda n: (_long_clause(n), "", f"ask p({', '.join('_' * n)}).")),
    "disjunction": (
        100,
        lambda n: (f"p(X) <- {' ; '.join(f'X = {i}' for i in range(n))}.", "", f"ask p({n - 1})."),
    ),
    "check": (200, lambda n: ("".join(f"p <- undefined{i}.\n" for i in range(n)), "", "check.")),
    "ask_after_tell": (100, lambda n: (_chain(n), "ask p0.", "tell other. ask p0.")),
    "clear_one_clause": (
        10_000,
        lambda n: ("".join(f"e({i}, a).\n" for i in range(n)), "clear e(1, a).", "clear e(77, a)."),
    ),
}


def measure(case: str, setting: Setting) -> Row:
    """Time the work at both sizes, each in a process of its own."""
    size, texts = CASES[case]
    times = []
    for n in (size, GROWTH * size):
        program = setting.write(f"{case}.cil", texts(n)[0])
        runs = (setting.run(sys.executable, "-m", __name__, case, n, program) for _ in range(3))
        times.append(min(map(float, runs)))
    return [times[0] * 1000, times[1] * 1000, times[1] / times[0]]


def _seconds(case: str, size: int, program: str) -> float:
    _, before, timed = CASES[case][1](size)
    errors: list[str] = []
    session = new_session(lambda said: errors.extend([said.text] * (said.kind.value == "error")))
    session.load(program)
    session.send(f"help. proof true. {before}")  # which imports the commands
    start = time.process_time()
    session.send(timed)
    seconds = time.process_time() - start
    if errors:
        sys.exit(f"wrong result: {errors[0]}")
    return seconds


COMPARISON = Comparison(
    "growth",
    f"CPU time for a command, without loading, on an input of the usual size and on {GROWTH} "
    "times that.",
    [Column("usual ms"), Column("large ms"), Column("large / usual", is_ratio=True)],
    list(CASES),
    measure,
)

if __name__ == "__main__":
    print(_seconds(sys.argv[1], int(sys.argv[2]), sys.argv[3]))
