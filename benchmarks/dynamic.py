"""The dynamic database and tabling, beside SWI-Prolog."""

from benchmarks import swi, timing
from benchmarks.comparison import Column, Comparison, Row, Setting, ratio

ASSERTING = """
:- dynamic(seen/1).
bench :- fill(0, {n}), drain(0, Count), Count =:= {n}.
fill(N, N) :- !.
fill(I, N) :- assertz(seen(I)), J is I + 1, fill(J, N).
drain(I, Count) :- retract(seen(I)), !, J is I + 1, drain(J, Count).
drain(Count, Count).
"""
CLOSURE = """
:- table reach/2.
bench :- abolish_all_tables, findall(x, reach(_, _), Pairs), length(Pairs, 90000).
reach(X, Y) :- {body}.
reach(X, Y) :- arc(X, Y).
""" + "".join(f"arc({n}, {(n + 1) % 300}).\n" for n in range(300))

CASES = {
    "assert_10k": ASSERTING.format(n=10_000),
    "assert_100k": ASSERTING.format(n=100_000),
    "closure_left": CLOSURE.format(body="reach(X, Z), arc(Z, Y)"),
    "closure_right": CLOSURE.format(body="arc(X, Z), reach(Z, Y)"),
}


def measure(case: str, setting: Setting) -> Row:
    """Prove `bench` in both systems."""
    program = setting.write(f"{case}.pl", CASES[case])
    theirs, ours = (
        swi.proof_seconds(program, setting),
        timing.proof_cost(program, "auto", setting)[0],
    )
    return [theirs and theirs * 1000, ours * 1000, ratio(ours, theirs)]


COMPARISON = Comparison(
    "dynamic",
    "Best CPU time to assert facts and retract them, and for the closure of a 300-node cycle.",
    [Column("SWI ms"), Column("cilog ms"), Column("cilog / SWI", is_ratio=True)],
    list(CASES),
    measure,
)
