"""The bundled programs for library(clpfd), beside SWI-Prolog's library on the same text."""

from benchmarks import swi, timing
from benchmarks.comparison import Column, Comparison, Row, Setting, ratio
from cilog import resources

# A bundled program, and a goal that checks its result.
CASES = {
    "send_more": (
        "send_more",
        "forall(between(1, 100, _), (puzzle(Sum), Sum = (_ = [1, 0, 6, 5, 2])))",
    ),
    "queens_30": ("n_queens", "queens(30, Rows), sum_list(Rows, 465)"),
    "hard_sudoku": ("sudoku_grid", "solve(hard, [Top|_]), Top == [8, 1, 2, 7, 5, 3, 6, 4, 9]"),
}


def measure(case: str, setting: Setting) -> Row:
    """Time the first solution in cilog and, if it is installed, in SWI-Prolog."""
    name, goal = CASES[case]
    program = (resources.folder("programs") / "clpfd" / f"{name}.pl").read_text("utf-8")
    file = setting.write("clpfd_case.pl", f"{program}\nbench :- {goal}.\n")
    ours, megabytes = timing.proof_cost(file, "auto", setting)
    theirs = swi.proof_seconds(file, setting)
    return [theirs and theirs * 1000, ours * 1000, ratio(ours, theirs), megabytes]


COMPARISON = Comparison(
    "finite_domains",
    "Best CPU time for the first solution, with the posting of the constraints included.\n"
    "SEND+MORE is solved 100 times, so that reading the query does not count.",
    [Column("SWI ms"), Column("cilog ms"), Column("cilog / SWI"), Column("cilog MB")],
    list(CASES),
    measure,
)
