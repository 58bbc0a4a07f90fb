"""Explanations, conflicts, diagnoses and nogoods, against forward chaining from every subset."""

from itertools import combinations
from random import Random

import pytest

from cilog import KnowledgeBase

ASSUMABLE = list("abcde")
DERIVED = ["p", "q", "r", "goal", "false"]
SUBSETS = [set(one) for size in range(6) for one in combinations(ASSUMABLE, size)]


def random_rules(random):
    return [
        (head, random.sample(ASSUMABLE + DERIVED[: min(place, 3)], random.randint(1, 3)))
        for place, head in enumerate(DERIVED)
        for _ in range(random.randint(1, 3))
    ]


def follows(atom, assumed, rules):
    known = set(assumed)
    for head, body in rules:  # each rule uses only the heads before it
        if known.issuperset(body):
            known.add(head)
    return atom in known


def minimal(sets):
    return sorted(sorted(one) for one in sets if not any(other < one for other in sets))


@pytest.mark.parametrize("seed", range(40))
def test_minimal_sets(seed):
    rules = random_rules(Random(seed))
    kb = KnowledgeBase()
    kb.tell("assumable a, b, c, d, e.")
    kb.tell(" ".join(f"{head} <- {' & '.join(body)}." for head, body in rules))
    consistent = [one for one in SUBSETS if not follows("false", one, rules)]
    expected = {
        "minimal_conflict(S)": [one for one in SUBSETS if one not in consistent],
        "minimal_diagnosis(S)": [set(ASSUMABLE) - one for one in consistent],
        "minimal_explanation(goal, S)": [s for s in consistent if follows("goal", s, rules)],
    }
    for query, sets in expected.items():
        found = [answer["S"] for answer in kb.ask(query)]
        assert sorted(found) == minimal(sets), query
        assert found == sorted(found, key=len)
