"""Printed terms follow the lecture's style and read back unchanged."""

import random

import pytest

from cilog.errors import Source
from cilog.syntax.operators import CILOG_OPERATORS
from cilog.syntax.parser import read_program, read_term
from cilog.syntax.printer import format_clause, format_term
from cilog.terms.clause import Clause, clause_from
from cilog.terms.model import Float, Text, make_compound, make_list, new_var
from cilog.terms.walk import variant_key

ODD_NAMES = ["a", "B", "", " ", "[]", "{}", "!", ".", "+.", "..", "/*", "*/", "~~", "&~", "=-", "é"]
ODD_NAMES += ["it's", "\\", "\n", "\0", "%", "_", "1", "[|]", "load", "ask", "♠", "\u00a0", "ǅ"]
NUMBERS = [0, 1, -1, 10**30, Float(-0.0), Float(1e22), Float(-1.5e-7), Float(float("-inf"))]


def random_term(rng, variables, depth):
    def part():
        return random_term(rng, variables, depth - 1)

    name = rng.choice(rng.choice([ODD_NAMES, [*CILOG_OPERATORS.infix], [*CILOG_OPERATORS.prefix]]))
    match rng.randrange(9 if depth else 3):
        case 0:
            return name
        case 1:
            return rng.choice([*NUMBERS, Text(name)])
        case 2:
            return rng.choice(variables)
        case 3:
            return make_list([part()], rng.choice(["[]", part()]))
        case 4:
            return make_compound(name, [part() for _ in range(rng.randint(1, 3))])
        case 5 | 6:
            return (rng.choice([*CILOG_OPERATORS.prefix, "-", "-", "~"]), part())
    return (rng.choice([*CILOG_OPERATORS.infix]), part(), part())


@pytest.mark.parametrize("seed", range(4))
def test_every_term_reads_back(seed):
    rng = random.Random(seed)
    variables = [new_var(name) for name in ("X", "X", "_", "_", "_A", "X_1", None)]
    for _ in range(1000):
        term = random_term(rng, variables, rng.randint(1, 4))
        text = format_term(term)
        assert variant_key(read_term(text).term) == variant_key(term), text
        text = format_clause(Clause(term))
        (statement,), _ = read_program(Source("listing", text))
        assert (statement.command, variant_key(statement.term)) == (None, variant_key(term)), text


@pytest.mark.parametrize(
    "text",
    [
        *("f([a, b], [x|T])", "1+1>=2", "a\\=b", "2- -1", "X is 3", "h <- a & ~b", "~ ~p"),
        *("show((a<=b & ~c))", "1-(2-3)*4", "[9, :, 5, +]", "n mod 2", "~(a & b)", "- 1"),
        *("'Two Words'", '"s"', "1.0e-6", "{a, b}", "f(_, _, _X)", "clear(a)", "~ &~(a)", "-(=-)"),
    ],
)
def test_style(text):
    assert format_term(read_term(text).term) == text


def test_options():
    assert format_term(("f", "A b", Text("c"), ""), quoted=False) == "f(A b, c, )"
    assert format_term(("&", "a", "b"), priority=900) == "(a & b)"
    assert format_clause(clause_from(read_term("h(X)<-a&~b").term)) == "h(X) <- a & ~b."


def test_lines_can_share_names():
    x, other_x, blank, unnamed = new_var("X"), new_var("X"), new_var("_"), new_var()
    names = {}
    assert format_term(("f", unnamed, x, blank, blank), names) == "f(_A, X, _B, _B)"
    assert format_term(("g", other_x, x, blank), names) == "g(X_1, X, _B)"


@pytest.mark.parametrize(
    "wrap",
    [lambda t: ("s", t), lambda t: [t, "[]"], lambda t: ["a", t], lambda t: ("+", t, 1)],
)
def test_deep_terms(wrap):
    term = "[]"
    for _ in range(5000):
        term = wrap(term)
    assert variant_key(read_term(format_term(term)).term) == variant_key(term)
    short = format_term(term, limit=30)
    assert len(short) <= 30 and short.endswith("...")


def test_a_limit_never_visits_the_whole_term():
    term = "a"
    for _ in range(100):
        term = ("f", term, term)
    assert format_term(term, limit=9) == "f(f(f(..."
    assert format_term(1 << 10_000_000, limit=60) == "<an integer of about 3,010,300 digits>"


def test_a_cyclic_term_is_cut_short():
    x = new_var("X")
    x.ref = ("f", x)
    assert format_term(x).endswith("...")
