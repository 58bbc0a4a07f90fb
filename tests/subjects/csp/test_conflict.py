"""`conflict` and `csp_conflict/1`, checked against brute force."""

import re
from itertools import combinations, product
from random import Random

import pytest
from sweeps import slow
from transcripts import Kind, Screen

TRIANGLE = """\
domain(X, [r, g]) <- member(X, [a, b, c, d]).
constraint([a, b], different).
constraint([c, d], different).
constraint([b, c], different).
constraint([a, c], different).
"""


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text):
        (tmp_path / "problem.cil").write_text(text, "utf-8")
        screen = Screen()
        screen.type("load problem.")
        assert not screen.said(Kind.ERROR)
        return screen

    return load


def random_problem(random):
    """Return domains, and constraints as pairs of a scope and its allowed tuples."""
    domains = [range(random.randint(1, 3)) for _ in range(random.randint(2, 5))]
    constraints = []
    for _ in range(random.randint(1, 9)):
        scope = random.choices(range(len(domains)), k=random.choice([1, 2, 2, 2, 2, 3]))
        rows = product(*(domains[variable] for variable in scope))
        constraints.append((scope, [row for row in rows if random.random() < 0.7]))
    return domains, constraints


def program(domains, constraints):
    lines = [f"domain({n}, {list(values)})." for n, values in enumerate(domains)]
    for n, (scope, rows) in enumerate(constraints):
        lines.append(f"constraint({scope}, allows{n}).")
        arguments = ", ".join("ABC"[: len(scope)])
        lines.append(f"allows{n}({arguments}) <- member([{arguments}], {list(map(list, rows))}).")
    return "\n".join(lines)


def is_solvable(domains, constraints):
    return any(
        all(tuple(values[v] for v in scope) in rows for scope, rows in constraints)
        for values in product(*domains)
    )


@pytest.mark.parametrize("seeds", [30, slow(80)])
def test_a_conflict_is_unsolvable_and_minimal(seeds, loaded):
    sizes = set()
    for seed in range(seeds):
        domains, constraints = random_problem(Random(seed))
        shown = loaded(program(domains, constraints)).type("ask csp_conflict(C).")
        assert ("Answer" not in shown) == is_solvable(domains, constraints), seed
        if "Answer" in shown:
            named = [constraints[int(n)] for n in re.findall(r"allows(\d+)", shown)]
            assert not is_solvable(domains, named), seed
            for rest in combinations(named, len(named) - 1):
                assert is_solvable(domains, rest), seed
            sizes.add(len(named))
    assert sizes >= {1, 2, 3}


def test_the_triangle_is_arc_consistent_and_unsolvable(loaded):
    shown = loaded(TRIANGLE).type("conflict.")
    assert "arc consistent" in shown and "no solution" in shown
    assert re.findall(r"\[(\w, \w)\], different\) \(problem.cil:(\d)\)", shown) == [
        ("a, b", "2"),
        ("b, c", "4"),
        ("a, c", "5"),
    ]
