"""The engine on Prolog programs of the classic kinds, beside SWI-Prolog."""

from benchmarks import swi, timing
from benchmarks.comparison import Column, Comparison, Row, Setting, best_in_turns, ratio
from benchmarks.programs import FOLDER


def measure(name: str, setting: Setting) -> Row:
    """Prove one program's `bench` in both systems."""
    program = FOLDER / f"{name}.pl"
    theirs, (ours, megabytes) = best_in_turns(
        lambda: swi.proof_seconds(program, setting),
        lambda: timing.proof_cost(program, "auto", setting),
    )
    return [theirs and theirs * 1000, ours * 1000, ratio(ours, theirs), megabytes]


COMPARISON = Comparison(
    "prolog",
    "Best CPU time, without loading and compiling.",
    [Column("SWI ms"), Column("cilog ms"), Column("cilog / SWI", is_ratio=True), Column("peak MB")],
    sorted(path.stem for path in FOLDER.glob("*.pl")),
    measure,
)
