"""Printed terms follow the lecture's style and read back unchanged."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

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


INFIX, PREFIX = map(st.sampled_from, map(list, (CILOG_OPERATORS.infix, CILOG_OPERATORS.prefix)))
NAMES = st.sampled_from(ODD_NAMES) | INFIX | PREFIX
VARIABLES = [new_var(name) for name in ("X", "X", "_", "_", "_A", "X_1", None)]
LEAVES = st.one_of(
    NAMES,
    NAMES.map(Text),
    st.sampled_from(NUMBERS),
    st.sampled_from(VARIABLES),
)


def structures(parts):
    return st.one_of(
        st.builds(make_list, st.lists(parts, min_size=1, max_size=1), st.just("[]") | parts),
        st.builds(make_compound, NAMES, st.lists(parts, min_size=1, max_size=3)),
        st.tuples(st.sampled_from(["-", "~"]) | PREFIX, parts),
        st.tuples(INFIX, parts, parts),
    )


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=400,
    suppress_health_check=[HealthCheck.too_slow],
)
@given(st.recursive(LEAVES, structures, max_leaves=12))
def test_every_term_reads_back(term):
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
