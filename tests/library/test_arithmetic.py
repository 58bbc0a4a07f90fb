import math
from fractions import Fraction

import pytest
from queries import kb_with

from cilog import KnowledgeBase, LimitError


def test_integer_divisions_agree_with_exact_fractions():
    query = (
        "between(-9, 9, A) & member(B, [-4, -3, -1, 1, 2, 5]) & Toward0 is A // B & "
        "Down is A div B & Rem is A rem B & Mod is A mod B & Ratio is A / B"
    )
    answers = list(KnowledgeBase().ask(query))
    assert len(answers) == 19 * 6
    for a, b, toward_0, down, rem, mod, ratio in (answer.values() for answer in answers):
        exact = Fraction(a, b)
        assert (toward_0, down) == (math.trunc(exact), math.floor(exact))
        assert (rem, mod) == (a - b * math.trunc(exact), a - b * math.floor(exact))
        assert (type(ratio) is int) == (exact.denominator == 1)


def test_depth_is_no_obstacle():
    kb = kb_with("""
        sums(0, 0, 0).
        sums(N, L+1, 1+R) <- N > 0 & M is N-1 & sums(M, L, R).
        values(X, Y) <- sums(100000, L, R) & X is L & Y is R.
    """)
    assert next(kb.ask("values(X, Y)")) == {"X": 100_000, "Y": 100_000}


@pytest.mark.parametrize(
    "text",
    [
        "9**(9**9)",
        "2^10^400",
        "1<<10**10",
        "1>> -(10**10)",
        "(1<<3000000) * (1<<3000000)",
        "lcm(1<<3321900, 3**100)",
    ],
)
def test_huge_integers_are_refused(text):
    with pytest.raises(LimitError, match="1,000,000 digits"):
        next(KnowledgeBase().ask(f"X is {text}"))
