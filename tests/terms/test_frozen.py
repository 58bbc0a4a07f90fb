"""The flat values that native algorithms keep in place of ground terms."""

from random_programs import Writer

from cilog.syntax.parser import read_term
from cilog.terms.codec import GUESS_AT_MISSES, MAX_MISSES, Codec
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import Float, Text, make_list, new_var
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


def variations(term):
    """Yield the term with each part in turn changed, or hidden behind a bound variable."""
    bound = new_var()
    bound.ref = term
    yield from (bound, new_var(), 7, "ab", "[]", Float(7.0), Text("ab"), ("f", 1), [1, "[]"])
    if type(term) is list:
        yield from (("f", term[1]), [1, term], term[1])
    if type(term) is tuple:
        yield from (("g", *term[1:]), (*term, 1), list(term[:2]))
    if type(term) in (list, tuple):
        for n in range(type(term) is tuple, len(term)):
            for part in variations(term[n]):
                yield type(term)([*term[:n], part, *term[n + 1 :]])


def primed(term):
    codec = Codec()
    for _ in range(GUESS_AT_MISSES[0]):
        codec.freeze(term)
    return codec


def test_a_codec_agrees_with_freeze_and_thaw_on_terms_that_nearly_fit_its_shape():
    texts = "[1,2,3]", "[a,1,b]", "s(1,[2,3])", "[[1,2],[3,4]]", "[p(1,2),q(a)|t]", "f(g(1.5))"
    for start in map(term_of, texts):
        for term in (start, *variations(start)):
            key = freeze(term)
            assert primed(start).freeze(term) == key
            assert key is None or identical(primed(start).thaw(key), term)


def test_a_codec_takes_terms_of_any_length_and_ever_new_shapes():
    for length in 198, 199, 5000:
        long = make_list(range(length))
        assert identical(primed(long).thaw(primed(long).freeze(long)), long)
    codec = Codec()
    for number in range(MAX_MISSES):
        term = make_list([number] * (number % 5))
        assert identical(codec.thaw(codec.freeze(term)), term)
