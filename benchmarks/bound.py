"""What `bound auto` costs on searches that backtrack to and fro across depth 30."""

from benchmarks import timing
from benchmarks.comparison import Column, Comparison, Row, Setting

CASES = {
    "queens16": """
        bench <- numlist(1, 16, Rows) & place(Rows, [], _).
        place([], Queens, Queens).
        place(Rows, Placed, Queens) <-
            select(Row, Rows, Rest) & safe(Row, 1, Placed) & place(Rest, [Row|Placed], Queens).
        safe(_, _, []).
        safe(Row, Gap, [Other|Others]) <-
            Row =\\= Other + Gap & Row =\\= Other - Gap & Next is Gap + 1 & safe(Row, Next, Others).
    """,
    "coins": """
        bench <- change(999, Coins) & length(Coins, 49).
        change(0, []).
        change(N, [C|Cs]) <-
            N > 0 & member(C, [25, 10, 5, 1]) & C =< N & M is N - C & change(M, Cs).
    """,
}


def measure(case: str, setting: Setting) -> Row:
    """Prove `bench` at both bounds."""
    program = setting.write(f"{case}.cil", CASES[case])
    none, auto = (timing.proof_cost(program, bound, setting)[0] for bound in ("none", "auto"))
    return [none * 1000, auto * 1000, auto / none]


COMPARISON = Comparison(
    "bound",
    "Best CPU time, without loading and compiling.",
    [Column("none ms"), Column("auto ms"), Column("auto / none", is_ratio=True)],
    list(CASES),
    measure,
)
