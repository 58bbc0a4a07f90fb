import enum
import random

import pytest

from cilog import Compound, Text, Variable
from cilog.terms.convert import from_python, to_python
from cilog.terms.model import make_list, new_var


def random_value(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(["a", "It's", "", 0, -7, 2**80, 1.0, Text("s"), Variable("X"), []])
    parts = [random_value(rng, depth - 1) for _ in range(rng.randint(1, 3))]
    return parts if rng.random() < 0.5 else Compound(rng.choice("fg+"), *parts)


def test_values_come_back_unchanged():
    rng = random.Random(1)
    for _ in range(500):
        value = random_value(rng, 4)
        assert repr(to_python(from_python(value))) == repr(value)


def test_other_python_values():
    class Colour(enum.StrEnum):
        RED = "red"

    assert to_python(from_python((True, range(2)))) == ["true", [0, 1]]
    assert type(from_python(Colour.RED)) is str


def test_different_variables_get_different_names():
    first, second = new_var("X"), new_var("X")
    a, b, c, d = to_python(make_list([first, second, new_var(), first]))
    assert a == d == Variable("X")
    assert len({a, b, c}) == 3


def test_an_open_list_keeps_its_tail():
    assert to_python(make_list([1], new_var("T"))) == Compound("[|]", 1, Variable("T"))


def test_depth_is_no_limit():
    value = "z"
    for _ in range(50_000):
        value = Compound("s", [value])
    value, depth = to_python(from_python(value)), 0
    while isinstance(value, Compound):
        value, depth = value.args[0][0], depth + 1
    assert depth == 50_000


def test_what_cannot_be_a_term_is_refused():
    circle = []
    circle.append(circle)
    for value in (None, {}, {1}, circle, float("nan")):
        with pytest.raises((TypeError, ValueError), match="cannot"):
            from_python(value)
