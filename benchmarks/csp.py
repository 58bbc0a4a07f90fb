"""The bundled constraint problems, beside the same models in python-constraint2."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from itertools import combinations, product
from typing import Any

from benchmarks import timing
from benchmarks.comparison import CaseError, Column, Comparison, Row, Setting, ratio
from cilog import resources

SUDOKU = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
QUEENS_SOLUTIONS = 724


def measure(case: str, setting: Setting) -> Row:
    """Time one case in cilog and, if it is installed, in python-constraint2."""
    program, goal, peer, solutions = CASES[case]
    file = setting.write("constraints.cil", f"{program}\nbench <- {goal}.\n")
    ours, megabytes = timing.proof_cost(file, "auto", setting)
    theirs = None
    if peer and find_spec("constraint"):
        theirs = timing.best_seconds(lambda: _solve(peer(), solutions), setting.runs)
    return [theirs and theirs * 1000, ours * 1000, ratio(ours, theirs), megabytes]


def _solve(problem: Any, solutions: int) -> None:
    if len(problem.getSolutions()) != solutions:
        raise CaseError("wrong result in Python")


def _peer_queens() -> Any:
    problem = import_module("constraint").Problem()
    problem.addVariables(range(10), range(10))
    for row, later in combinations(range(10), 2):
        problem.addConstraint(_safe(later - row), (row, later))
    return problem


def _safe(distance: int) -> Callable[[int, int], bool]:
    return lambda a, b: a != b and abs(a - b) != distance


def _peer_sudoku() -> Any:
    constraint = import_module("constraint")
    problem = constraint.Problem()
    for cell, clue in enumerate(map(int, SUDOKU)):
        problem.addVariable(cell, [clue] if clue else range(1, 10))
    lines = [[number] for number in range(9)]
    bands = [range(start, start + 3) for start in (0, 3, 6)]
    for rows, columns in [
        *product(lines, [range(9)]),
        *product([range(9)], lines),
        *product(bands, bands),
    ]:
        cells = [9 * row + column for row in rows for column in columns]
        problem.addConstraint(constraint.AllDifferentConstraint(), cells)
    return problem


def _queens(size: int) -> str:
    return f"{_without('queens', 'size')}\nsize({size})."


def _without(program: str, fact: str) -> str:
    """Return the text of a bundled problem, less the fact that picks its instance."""
    lines = (resources.folder("programs") / "csp" / f"{program}.cil").read_text("utf-8").split("\n")
    return "\n".join(line for line in lines if not line.startswith(f"{fact}("))


def _all(count: int) -> str:
    return f"findall(S, solve_csp([], S), All) & length(All, {count})"


CASES: dict[str, tuple[str, str, Callable[[], Any] | None, int]] = {
    "all_10_queens": (_queens(10), _all(QUEENS_SOLUTIONS), _peer_queens, QUEENS_SOLUTIONS),
    "unique_sudoku": (
        f"{_without('sudoku', 'puzzle')}\npuzzle('{SUDOKU}').",
        _all(1),
        _peer_sudoku,
        1,
    ),
    "local_queens": (_queens(100), "solve_csp([method(min_conflicts)], _)", None, 1),
}

COMPARISON = Comparison(
    "constraints",
    "Best CPU time, with the default settings and the reading of the problem included.\n"
    "The other is python-constraint2. The last case is 100 queens by min-conflicts.",
    [Column("other ms"), Column("cilog ms"), Column("cilog / other"), Column("cilog MB")],
    list(CASES),
    measure,
)
