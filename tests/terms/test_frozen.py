"""The flat values that native algorithms keep in place of ground terms."""

from random_programs import Writer

from cilog.syntax.parser import read_term
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import new_var
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, identical, variables


def term_of(text):
    return read_term(text).term


def test_frozen_terms_are_equal_exactly_when_the_terms_are():
    writer, terms = Writer(3), []
    for _ in range(300):
        term = term_of(f"f({writer.term(3)})")[1]
        assert (freeze(term) is None) == bool(variables(term))
        for variable in variables(term):
            Bindings().unify(variable, term_of(writer.pick("a", "[1]", "f(a)", "1.0")))
        assert identical(thaw(freeze(term)), term)
        assert freeze(copy(term)) == freeze(term)
        terms.append(term)
    for one, two in zip(terms, terms[1:], strict=False):
        assert (freeze(one) == freeze(two)) == identical(one, two)
    assert freeze(["a", new_var()]) is None
