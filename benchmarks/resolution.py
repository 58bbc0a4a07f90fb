"""The engine on the workloads, beside SWI-Prolog."""

from benchmarks import swi, timing
from benchmarks.comparison import Column, Comparison, Row, Setting, ratio
from benchmarks.programs import NEEDS_DELAY, WORKLOADS, workload


def measure(name: str, setting: Setting) -> Row:
    """Prove one workload's `bench` in SWI-Prolog, and in cilog at both bounds."""
    text = workload(name)
    program = setting.write(f"{name}.cil", text)
    prolog = setting.write(f"{name}.pl", swi.translate(text, delay=name in NEEDS_DELAY))
    theirs = swi.proof_seconds(prolog, setting)
    none, _ = timing.proof_cost(program, "none", setting)
    auto, megabytes = timing.proof_cost(program, "auto", setting)
    times = [theirs and theirs * 1000, none * 1000, auto * 1000]
    return [*times, ratio(none, theirs), ratio(auto, theirs), auto / none, megabytes]


COMPARISON = Comparison(
    "resolution",
    "Best CPU time, without loading and compiling, at `bound none` and the default `bound auto`.\n"
    "Memory is the whole process's peak, over the load and one proof at `bound auto`.",
    [
        Column("SWI ms"),
        Column("none ms"),
        Column("auto ms"),
        Column("none / SWI", is_ratio=True),
        Column("auto / SWI", is_ratio=True),
        Column("auto / none", is_ratio=True),
        Column("peak MB"),
    ],
    WORKLOADS,
    measure,
)
