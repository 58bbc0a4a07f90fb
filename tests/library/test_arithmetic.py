import math
from fractions import Fraction
from itertools import product

import pytest

from cilog.engine.arithmetic import evaluate
from cilog.errors import GoalError, LimitError, UnboundError
from cilog.syntax.parser import read_term
from cilog.terms.model import new_var


def value(text):
    return evaluate(read_term(text + " .").term)


def test_integer_divisions_agree_with_exact_fractions():
    for a, b in product(range(-9, 10), (-4, -3, -1, 1, 2, 5)):
        exact = Fraction(a, b)
        assert evaluate(("//", a, b)) == math.trunc(exact)
        assert evaluate(("div", a, b)) == math.floor(exact)
        assert evaluate(("rem", a, b)) == a - b * math.trunc(exact)
        assert evaluate(("mod", a, b)) == a - b * math.floor(exact)
        assert (type(evaluate(("/", a, b))) is int) == (exact.denominator == 1)


def test_depth_is_no_obstacle():
    left = right = 0
    for _ in range(100_000):
        left, right = ("+", left, 1), ("+", 1, right)
    assert evaluate(left) == evaluate(right) == 100_000


def test_infinity_passes_through():
    assert value("inf + 1") == value("max(3, inf)") == -value("-inf * 2") == math.inf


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
        value(text.replace("9**(9**9)", "9**(9**9)"))


def test_small_results_of_huge_operands_are_not_refused():
    assert value("0<<10**30") == value("0**(10**400)") == value("5>>10**30") == 0
    assert value("1**(10**400)") == value("-1**(10**400)") == 1


@pytest.mark.parametrize(
    ("text", "lesson"),
    [
        ("3/(2-2)", "division by zero in 3/0"),
        ("pear+1", "pear is not a number"),
        ("sqr(4)", "Did you mean sqrt/1?"),
        ("max(1, 2, 3)", "Did you mean max/2?"),
        ("pow(2, 3)", "Did you mean **?"),
        ("height(ann)", "A predicate returns no value"),
        ("2.5 mod 2", "integers only"),
        ("exp(1000)", "overflow in exp(1000)"),
        ("sqrt(-1)", "sqrt(-1) is undefined"),
        ("[1, 2]", "[1, 2] is not a number"),
    ],
)
def test_errors_teach(text, lesson):
    with pytest.raises(GoalError) as raised:
        value(text)
    assert lesson in str(raised.value)


def test_unbound_variable_is_identified():
    variable = new_var()
    with pytest.raises(UnboundError) as raised:
        evaluate(("+", 1, variable))
    assert raised.value.variable is variable
