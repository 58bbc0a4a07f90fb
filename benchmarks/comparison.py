"""What a comparison consists of, how it runs a process, and how its table is printed."""

import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

CHECKOUT = Path(__file__).parent.parent
TURNS = 4
LEAST_SECONDS = 0.3  # a quick case is repeated for this long, to steady its best time
MOST_SECONDS = 2.5  # and a slow one is not repeated once it has taken this long
LEAST_WIDTH = 14

Cell = float | str | None  # a figure, why there is none, or None if its system is not installed
Row = Sequence[Cell]


class AtLeast(float):
    """A lower bound: a figure that rests on a run that was stopped at a cap."""


class CaseError(Exception):
    """A case that crashed, ran out of time or gave a wrong result."""


@dataclass(frozen=True)
class Setting:
    """What all the cases of one run share."""

    folder: Path  # for generated files
    runs: int
    cap: float  # seconds for each process

    def write(self, name: str, text: str) -> Path:
        """Save a generated file, and return where it is."""
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path

    def run(self, *command: object) -> str:
        """Run a process under the cap, and return its output."""
        words = [str(word) for word in command]
        try:
            done = subprocess.run(
                words, input="", capture_output=True, text=True, timeout=self.cap, cwd=CHECKOUT
            )
        except subprocess.TimeoutExpired:
            raise CaseError(f"{Path(words[0]).name} took over {self.cap:g} s") from None
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
            raise CaseError(f"{Path(words[0]).name}: {cause}")
        return done.stdout


@dataclass(frozen=True)
class Column:
    """A column of figures. One of ratios gets a geometric mean."""

    title: str
    is_ratio: bool = False

    def cell(self, value: Cell) -> str:
        """Return a figure as the table shows it."""
        if value is None or isinstance(value, str):
            return value or "-"
        sign = "> " if isinstance(value, AtLeast) else ""
        places = 3 if value < 0.1 else 2 if self.is_ratio or value < 1 else 1
        return f"{sign}{value:,.{places}f}"


@dataclass(frozen=True)
class Comparison:
    """A table with a row for each case. `measure` raises CaseError unless the result is right."""

    name: str
    caption: str
    columns: Sequence[Column]
    cases: Sequence[str]
    measure: Callable[[str, Setting], Row]

    def chosen(self, names: Sequence[str]) -> list[str]:
        """Return the cases that these names ask for; no names ask for all."""
        return [case for case in self.cases if not names or self.name in names or case in names]


def best_in_turns(*measures: Callable[[], Any]) -> list[Any]:
    """Return the least result of each. They take turns, as a machine's speed drifts for seconds."""
    rounds = [[measure() for measure in measures] for _ in range(TURNS)]
    return [min(results) if all(results) else None for results in zip(*rounds, strict=True)]


def ratio(ours: float, theirs: float | None) -> float | None:
    """Return how many times as large our figure is, if there is another."""
    return ours / theirs if theirs else None


def report(comparison: Comparison, cases: Sequence[str], setting: Setting) -> int:
    """Measure these cases, print them as a Markdown table, and return how many failed."""
    if not cases:
        return 0
    columns = comparison.columns
    print(f"\n{comparison.caption}\n")
    _print_row([comparison.name, *(column.title for column in columns)])
    _print_row(["-" * LEAST_WIDTH, *["-" * (LEAST_WIDTH - 1) + ":"] * len(columns)])
    rows = []
    for case in cases:
        try:
            rows.append(comparison.measure(case, setting))
        except CaseError as error:
            _print_row([case, f"FAILED: {error}"])
        else:
            _print_row([case, *map(Column.cell, columns, rows[-1])])
    # A mean that left out the cases that failed would flatter us.
    if len(rows) == len(cases) > 1:
        _print_row(["geometric mean", *map(_mean, columns, zip(*rows, strict=True))])
    return len(cases) - len(rows)


def _mean(column: Column, values: Row) -> str:
    known = [value for value in values if isinstance(value, float)]
    if not (column.is_ratio and known):
        return ""
    mean = geometric_mean(known)
    return column.cell(AtLeast(mean) if AtLeast in map(type, known) else mean)


def _print_row(cells: Sequence[str]) -> None:
    padded = [cells[0].ljust(LEAST_WIDTH), *(cell.rjust(LEAST_WIDTH) for cell in cells[1:])]
    print(f"| {' | '.join(padded)} |", flush=True)
