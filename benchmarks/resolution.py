"""The engine on the workloads, beside SWI-Prolog and clausal."""

from benchmarks import hosted, swi, timing
from benchmarks.comparison import AtLeast, Column, Comparison, Row, Setting, best_in_turns, ratio
from benchmarks.programs import NEEDS_DELAY, WORKLOADS, workload


def measure(name: str, setting: Setting) -> Row:
    """Prove one workload's `bench` in the other systems, and in cilog at both bounds."""
    text = workload(name)
    program = setting.write(f"{name}.cil", text)
    prolog = setting.write(f"{name}.pl", swi.translate(text, delay=name in NEEDS_DELAY))
    theirs, (none, _), (auto, megabytes) = best_in_turns(
        lambda: swi.proof_seconds(prolog, setting),
        lambda: timing.proof_cost(program, "none", setting),
        lambda: timing.proof_cost(program, "auto", setting),
    )
    times = [theirs and theirs * 1000, none * 1000, auto * 1000]
    ratios = [ratio(none, theirs), ratio(auto, theirs), auto / none]
    return [*times, *ratios, megabytes, *_beside_clausal(name, auto, setting)]


def _beside_clausal(name: str, ours: float, setting: Setting) -> Row:
    text = hosted.translate(workload(name), delay=name in NEEDS_DELAY)
    try:
        theirs = hosted.proof_seconds(setting.write(f"workload_{name}.clausal", text), setting)
    except hosted.SlowLoadError as error:
        return [str(error), None]
    if theirs is None:
        return [None, None]
    figures = [theirs * 1000, theirs / ours]
    return list(map(AtLeast, figures)) if isinstance(theirs, AtLeast) else figures


COMPARISON = Comparison(
    "resolution",
    "Best CPU time, without loading and compiling, at `bound none` and the default `bound auto`.\n"
    "Memory is the whole process's peak, over the load and one proof at `bound auto`.\n"
    f"clausal has {hosted.PROOF_CAP} s for all its runs: `>` marks a bound, where not one finished."
    "\nIts mean leaves out the workloads that it is too slow to load.",
    [
        Column("SWI ms"),
        Column("none ms"),
        Column("auto ms"),
        Column("none / SWI", is_ratio=True),
        Column("auto / SWI", is_ratio=True),
        Column("auto / none", is_ratio=True),
        Column("peak MB"),
        Column("clausal ms"),
        Column("clausal / auto", is_ratio=True),
    ],
    WORKLOADS,
    measure,
)
