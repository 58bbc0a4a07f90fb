"""The planning, value iteration and local strategy programs, against independent figures."""

import pytest

from cilog import KnowledgeBase


def loaded(*names):
    kb = KnowledgeBase()
    for name in names:
        kb.load(name)
    return kb


def first(kb, query):
    return next(iter(kb.ask(query)))["X"]


@pytest.mark.parametrize("strategy", ["breadth_first", "iterative_deepening", "astar"])
def test_shortest_plans(strategy):
    # Three blocks move once each. The robot enters and leaves three rooms, and moves two things.
    assert len(first(loaded("blocks"), f"plan({strategy}, sussman, X)")) == 3 * 2
    assert len(first(loaded("blocks", "delivery"), f"plan({strategy}, morning, X)")) == 6 + 2 * 2


def test_the_published_utilities_of_the_grid_world():
    query = "values(40, _Vs) & findall(_V, member(_-_V, _Vs), X)"
    columns = [0.705, 0.762, 0.812, 0.655, 0.868, 0.611, 0.660, 0.918, 0.388, -1, 1]
    assert first(loaded("value_iteration"), query) == pytest.approx(columns, abs=0.001)


@pytest.mark.parametrize(("name", "native"), [("hill_climbing",) * 2, ("beam", "beam(2)")])
def test_clauses_find_the_native_path(name, native):
    kb = loaded("romania", name)
    for city in ("arad", "oradea", "craiova", "zerind"):
        path = first(kb, f"search({native}, {city}, [prune(none)], X)")
        assert first(kb, f"psearch([[{city}]], X)") == path[::-1]
