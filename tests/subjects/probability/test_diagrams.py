"""Both ways to build a decision diagram, against truth tables."""

from decimal import Decimal
from itertools import product
from math import prod
from random import Random

import pytest

from cilog.subjects.abduction.assumptions import Choice
from cilog.subjects.probability.diagram import Diagram, Sweep
from cilog.subjects.probability.formulas import all_of, any_of, negation_of, outcome_of


def random_formulas(random, choices):
    """Return formulas that share parts, each with the set of worlds in which it holds."""
    worlds = set(product(*(range(len(choice.outcomes)) for choice in choices)))
    made = [
        (outcome_of(choice, outcome), {world for world in worlds if world[place] == outcome})
        for place, choice in enumerate(choices)
        for outcome in range(len(choice.outcomes))
    ]
    for _ in range(25):
        parts, sets = zip(*random.sample(made + made[-4:] * 3, random.choice([2, 3])), strict=True)
        either, both = (any_of(parts), set.union(*sets)), (all_of(*parts), set.intersection(*sets))
        made.append(
            random.choice([either, either, both, (negation_of(parts[0]), worlds - sets[0])])
        )
    return dict(made[-3:] + random.sample(made, 2))


@pytest.mark.parametrize("seed", range(50))
def test_a_sweep_gives_the_same_diagram_as_combining_and_the_right_probability(seed):
    random = Random(seed)
    sizes = [random.choice([2, 4]) for _ in range(5)]
    choices = [Choice(tuple(range(size)), (Decimal(1) / size,) * size) for size in sizes]
    formulas = random_formulas(random, choices)
    order = random.sample(choices, len(choices))
    sweep, swept, combined = Sweep(order, list(formulas)), Diagram(order), Diagram(order)
    allowance = 0
    while not sweep.finish(allowance):
        allowance += 50
    swept.take_from(sweep, list(formulas))
    for formula, worlds in formulas.items():
        one, other = swept.node_for(formula), combined.node_for(formula)
        assert list(swept.worlds(one)) == list(combined.worlds(other))
        assert swept.probability(one) * prod(sizes) == len(worlds)
