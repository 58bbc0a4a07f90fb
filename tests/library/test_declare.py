import pytest

from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import read_signature
from cilog.library.declare import builtin
from cilog.terms.model import Float, new_var


@builtin("scaled(+Factor:number, +Items:list, ?Count:int, -Total:number)")
def scaled(context, factor, items, count):
    context.append(count)
    return (len(items), factor * sum(items)) if items else None


def test_arguments_are_converted_both_ways():
    seen, factor = [], new_var()
    factor.ref = Float(0.5)
    definition = scaled.builtin
    assert (definition.inputs, definition.outputs, definition.many) == ((0, 1, 2), (2, 3), False)
    assert definition.run(seen, factor, [3, "[]"], new_var()) == (1, Float(1.5))
    assert definition.run(seen, 2, "[]", 7) is None
    assert seen == [None, 7]


def test_wrong_argument_is_named():
    with pytest.raises(GoalError, match="scaled/4 needs a number as Factor, but got 1.1") as raised:
        scaled.builtin.run([], ("+", 1, 1), "[]", 0)
    assert "`is`" in raised.value.repair
    tail = new_var()
    with pytest.raises(UnboundError, match="known to its end") as raised:
        scaled.builtin.run([], 1, [1, tail], 0)
    assert raised.value.variable is tail


def test_generator_gives_a_solution_for_each_value():
    @builtin("below(+N:count, -M)")
    def below(n):
        yield from range(n)

    assert below.builtin.many
    assert list(below.builtin.run(None, 2)) == [(0,), (1,)]


def test_signature_is_shown_without_kinds():
    signature = read_signature("-Value:number is @Expression")
    assert (signature.key, signature.text) == (("is", 2), "-Value is @Expression")


@pytest.mark.parametrize("text", ["f(+A, B)", "A is +B", "+A"])
def test_malformed_signature_is_refused(text):
    with pytest.raises(ValueError, match="not a signature"):
        read_signature(text)
