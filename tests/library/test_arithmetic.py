import math
from fractions import Fraction
from itertools import product

import pytest
from queries import kb_with

from cilog import KnowledgeBase, LimitError


def test_integer_divisions_agree_with_exact_fractions():
    kb = kb_with("value(Name, A, B, X) <- E =.. [Name, A, B] & X is E.")

    def value(name, a, b):
        return next(kb.ask("value(Name, A, B, X)", Name=name, A=a, B=b))["X"]

    for a, b in product(range(-9, 10), (-4, -3, -1, 1, 2, 5)):
        exact = Fraction(a, b)
        assert value("//", a, b) == math.trunc(exact)
        assert value("div", a, b) == math.floor(exact)
        assert value("rem", a, b) == a - b * math.trunc(exact)
        assert value("mod", a, b) == a - b * math.floor(exact)
        assert (type(value("/", a, b)) is int) == (exact.denominator == 1)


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
