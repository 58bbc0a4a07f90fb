import math
from functools import cmp_to_key
from itertools import combinations
from random import Random

from cilog.terms.model import Float, Text, make_list, new_var
from cilog.terms.order import compare, sort_terms
from cilog.terms.walk import identical


def test_known_order():
    ascending = [new_var(), Float(math.nan), -1, Float(1.0), 1, 10**400, Float(math.inf), Text("b")]
    ascending += ["a", "b", ("z", 2), ["a", "[]"], ("f", 1, 9), ("f", 2, 0), ("a", 0, 0, 0)]
    for early, late in combinations(ascending, 2):
        assert (compare(early, late), compare(late, early)) == (-1, 1)
    assert identical(make_list(sort_terms(ascending[::-1])), make_list(ascending))


def random_term(random, leaves, depth):
    if depth == 0 or random.random() < 0.3:
        return random.choice(leaves)
    parts = [random_term(random, leaves, depth - 1) for _ in range(random.randint(1, 2))]
    return make_list(parts) if random.random() < 0.3 else (random.choice("fg"), *parts)


def test_sorting_agrees_with_comparing_and_comparing_with_identity():
    random, bound = Random(1), new_var()
    bound.ref = ("f", 1)
    leaves = [new_var(), new_var(), 1, 2, Float(1.0), "a", "[]", Text("a"), ("f", bound)]
    terms = [random_term(random, leaves, 3) for _ in range(200)]
    assert list(map(id, sort_terms(terms))) == list(map(id, sorted(terms, key=cmp_to_key(compare))))
    for left, right in combinations(terms[:80], 2):
        assert (compare(left, right) == 0) == identical(left, right)


def test_variables_keep_the_order_of_their_first_comparison():
    older, newer = new_var(), new_var()
    assert (compare(newer, older), compare(older, newer)) == (-1, 1)


def test_depth_is_no_obstacle():
    low, high = 1, 2
    for _ in range(100_000):
        low, high = ("s", low), ("s", high)
    assert compare(low, high) == -1
    assert sort_terms([high, low], unique=True)[0] is low
