"""The engine on course programs in CILog, and on Prolog of the classic kinds, beside SWI-Prolog."""

from benchmarks import swi, timing
from benchmarks.comparison import Column, Comparison, Row, Setting, best_in_turns, ratio
from benchmarks.programs import FOLDER


def measure(name: str, setting: Setting) -> Row:
    """Prove one program's `bench` in both systems."""
    program = prolog = next(FOLDER.rglob(name))
    if program.suffix == ".cil":
        text = swi.translate(program.read_text(encoding="utf-8"), delay=False)
        prolog = setting.write(f"{program.stem}.pl", text)
    theirs, (ours, megabytes) = best_in_turns(
        lambda: swi.proof_seconds(prolog, setting),
        lambda: timing.proof_cost(program, "auto", setting),
    )
    return [theirs and theirs * 1000, ours * 1000, ratio(ours, theirs), megabytes]


def _suite(name: str, pattern: str) -> Comparison:
    columns = [Column("SWI ms"), Column("cilog ms"), Column("cilog / SWI", is_ratio=True)]
    return Comparison(
        name,
        "Best CPU time, without loading and compiling.",
        [*columns, Column("peak MB")],
        sorted(path.name for path in FOLDER.glob(pattern)),
        measure,
    )


COURSE, PROLOG = _suite("course", "course/*.cil"), _suite("prolog", "*.pl")
