"""`conflict` and `csp_conflict/1`, checked against brute force."""

import re
from itertools import combinations, product
from random import Random

import pytest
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


def test_a_conflict_is_unsolvable_and_minimal(loaded):
    sizes = set()
    for seed in range(80):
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


def test_a_conflict_that_propagation_finds(loaded):
    screen = loaded("domain(x, [1]). domain(y, [1]). constraint([x, y], different).")
    assert "Arc consistency alone" in screen.type("conflict.")


def test_variables_outside_the_conflict_are_not_searched(loaded):
    screen = loaded(
        "domain(free(N), [0, 1]) <- between(1, 80, N).\n"
        "domain(X, [1, 2, 3]) <- member(X, [a, b, c, d]).\n"
        "constraint([free(N), free(M)], different) <- between(1, 40, N) & M is N + 40.\n"
        "constraint([X, Y], different) <- append(_, [X|Ys], [a, b, c, d]) & member(Y, Ys).\n"
    )
    assert "These 6 constraints" in screen.type("conflict.")


def test_an_empty_domain(loaded):
    screen = loaded("domain(x, [1]).\ndomain(y, []).\nconstraint([x, y], different).")
    assert "a domain is empty:\n  domain(y, []) (problem.cil:2)" in screen.type("conflict.")
    assert "Answer: csp_conflict([])." in screen.type("ask csp_conflict(C).")


def test_no_conflict_no_problem_and_a_faulty_problem(loaded):
    screen = Screen()
    assert "no constraint problem is loaded" in screen.type("conflict.")
    assert "has a solution" in screen.type("load australia.", "conflict.")
    assert "nsw" in screen.type("tell constraint([vsw, v], different).", "conflict.")
    assert "vsw" in screen.said(Kind.ERROR)[-1]


def test_no_from_the_solver_points_at_the_command(loaded):
    assert '"conflict."' in loaded(TRIANGLE).type("ask solve_csp([], S).")
