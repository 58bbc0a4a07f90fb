"""The tidy layout, checked against its definition on random trees."""

from itertools import pairwise
from random import Random

import pytest

from cilog.pictures.layout import tidy_tree


@pytest.mark.parametrize("seed", range(30))
def test_order_is_kept_nothing_overlaps_and_parents_are_centred(seed):
    random, roots, children = Random(seed), [0], {}
    for item in range(1, 60):
        siblings = children.setdefault(random.randrange(item), []) if item % 25 else roots
        siblings.append(item)
    widths = {item: random.randint(5, 90) for item in range(60)}
    places = tidy_tree(roots, children, widths, 10)
    level, depth = roots, 0
    while level:
        assert {places[item][1] for item in level} == {depth}
        for left, right in pairwise(level):
            gap = places[right][0] - places[left][0] - (widths[left] + widths[right]) / 2
            assert gap > 9.999
        level, depth = [child for item in level for child in children.get(item, [])], depth + 1
    for item, own in children.items():
        assert places[item][0] == pytest.approx((places[own[0]][0] + places[own[-1]][0]) / 2)


def test_a_tree_may_be_deeper_than_the_stack():
    children = {item: [item + 1] for item in range(1500)}
    assert tidy_tree([0], children, dict.fromkeys(range(1501), 1), 1)[1500] == (0, 1500)
