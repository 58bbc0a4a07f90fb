"""The whole process for the first lecture's query, beside one that only imports lark."""

import compileall
import sys
import time

from benchmarks.comparison import CHECKOUT, CaseError, Column, Comparison, Row, Setting

DEMO = ("-m", "cilog", "psearch", "--ask", "psearch([[a]],X)")
ANSWER = "Answer: psearch([[a]], [j, e, b, a]).\n"


def measure(case: str, setting: Setting) -> Row:
    """Run the two processes in turn, so that both meet the same noise."""
    compileall.compile_dir(CHECKOUT / "cilog", quiet=1)  # as pip does, and did for lark
    ours, theirs = [], []
    for _ in range(3 * setting.runs):
        ours.append(_milliseconds(DEMO, ANSWER, setting))
        theirs.append(_milliseconds(("-c", "import lark"), "", setting))
    return [min(theirs), min(ours), min(ours) / min(theirs)]


def _milliseconds(arguments: tuple[str, ...], expected: str, setting: Setting) -> float:
    start = _clock()
    output = setting.run(sys.executable, *arguments)
    if output != expected:
        raise CaseError(f"wrong result: {output!r}")
    return (_clock() - start) * 1000


def _clock() -> float:
    """Return the CPU time of finished child processes, or elapsed time where that is unknown."""
    if sys.platform == "win32":
        return time.perf_counter()
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


COMPARISON = Comparison(
    "startup",
    "Best CPU time of `cilog psearch --ask 'psearch([[a]],X)'` and `python -c 'import lark'`.",
    [Column("lark ms"), Column("cilog ms"), Column("cilog / lark", is_ratio=True)],
    ["demo"],
    measure,
)
