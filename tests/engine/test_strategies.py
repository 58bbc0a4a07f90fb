"""Every strategy finds the same proofs, and the complete ones get past left recursion."""

from collections import Counter
from io import StringIO

import pytest
from queries import TooLong, interpreter, kb_with, outcomes, variant_of
from random_programs import Writer
from sweeps import slow

from cilog import GoalError, best_first

ALL = {name: name for name in ("depth_first", "breadth_first", "iterative_deepening")}
ALL["best_first"] = best_first(lambda node: node.steps * 7 % 5)
LEFT = "r(X,Y) <- r(X,Z) & e(Z,Y). r(X,Y) <- e(X,Y). e(a,b). e(b,c). e(a,c)."


def multiset(kb, goal, strategy):
    kb.strategy = strategy
    found = outcomes(kb, goal, None, lambda answer: variant_of(answer)[:2])
    return Counter(one for one in found if one != "cut off")


@pytest.mark.filterwarnings("ignore::cilog.CilogWarning")
@pytest.mark.parametrize("seeds", [60, slow(400)])
def test_strategies_agree_on_random_programs_that_end(seeds):
    with_answers = 0
    for seed in range(seeds):
        writer = Writer(seed)
        # A `~` may stop at the first proof of an endless tree. The bound makes every tree finite.
        kb, goal = kb_with(writer.program(), bound=3), writer.query()
        try:
            expected = multiset(kb, goal, interpreter(150))
        except (TooLong, GoalError):
            continue
        with_answers += bool(expected)
        for name, strategy in ALL.items():
            assert multiset(kb, goal, strategy) == expected, (seed, name)
    assert with_answers > seeds // 10


@pytest.mark.parametrize("name", ["breadth_first", "iterative_deepening"])
def test_left_recursion_gives_each_proof_once(name):
    kb = kb_with(LEFT, bound=None, strategy=name)
    assert outcomes(kb, "r(a,b)", 1) == ["r(a, b)"]
    proofs = ["r(a, b)", "r(a, c)", "r(a, c)"]
    assert sorted(outcomes(kb, "r(a,Y)", 3)) == proofs
    kb.bound = 25
    assert sorted(outcomes(kb, "r(a,Y)")) == ["cut off", *proofs]


@pytest.mark.parametrize("name", ALL)
def test_negation_difference_and_findall(name):
    kb = kb_with("c(a). c(b). c(d). w(a). f(X,L) <- ~w(X) & X \\= d & c(X) & findall(Y,c(Y),L).")
    kb.strategy = ALL[name]
    assert outcomes(kb, "f(X,L)") == ["f(b, [a, b, d])"]


def test_iterative_deepening_repeats_no_output():
    kb = kb_with(
        "p <- member(X,[a,b]) & write(X) & ~(write(n) & 1>2) & once(write(o) & true) & q. q.",
        output=(written := StringIO()),
    )
    kb.strategy = "iterative_deepening"
    assert outcomes(kb, "p") == ["p", "p"]
    assert sorted(written.getvalue()) == sorted("abnnoo")
