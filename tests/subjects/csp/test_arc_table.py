"""The table of AC-3, against the algorithm written out over sets."""

import re
from itertools import combinations, product
from operator import eq, le, lt, ne
from random import Random

from transcripts import Screen

RELATIONS = {"<": lt, "=<": le, "different": ne, "=": eq}


def rows_by_hand(domains, constraints):
    arcs = [(x, y) for a, b in constraints for x, y in ((a, b), (b, a))]
    queue, rows = list(arcs), []

    def names(some):
        return ", ".join(f"{x}->{y}" for x, y in some)

    def holds(x, y, v, w):
        if (x, y) in constraints:
            return RELATIONS[constraints[x, y]](v, w)
        return RELATIONS[constraints[y, x]](w, v)

    while queue and all(domains.values()):
        x, y = queue.pop(0)
        gone = [v for v in domains[x] if not any(holds(x, y, v, w) for w in domains[y])]
        domains[x] = [v for v in domains[x] if v not in gone]
        back = [arc for arc in arcs if arc[1] == x and arc[0] != y and arc not in queue]
        queue += (back := back if gone and domains[x] else [])
        removed = f"{', '.join(map(str, gone))} from {x}" if gone else "-"
        rows.append([f"{x}->{y}", removed, names(back) or "-", names(queue) or "(empty)"])
    return rows


def shown_for(domains, constraints, given="[]"):
    screen = Screen()
    screen.type(*(f"tell domain({name}, {values})." for name, values in domains.items()))
    screen.type(*(f"tell constraint([{', '.join(scope)}], {name})." for scope, name in constraints))
    screen.type("tell sum(A, B, C) <- C =:= A + B.")
    return screen.type(f"show propagate(arc_consistency, {given}, D).")


def test_each_row_is_that_of_a_hand_trace():
    for seed in range(25):
        random = Random(seed)
        domains = {name: sorted(random.sample(range(5), 3)) for name in "wxyz"}
        pairs = random.sample(list(combinations(domains, 2)), 4)
        constraints = {tuple(random.sample(p, 2)): random.choice([*RELATIONS]) for p in pairs}
        shown = shown_for(domains, constraints.items())
        rows = [re.split("  +", row) for row in re.findall(r"^  (\w->.*)", shown, re.MULTILINE)]
        assert [[arc, *rest] for arc, _, *rest in rows] == rows_by_hand(domains, constraints), seed
        assert ("wipe-out" in shown) != all(domains.values())


def test_an_arc_names_its_constraint_where_a_variable_would_not_do():
    domains = {name: [1, 2, 3] for name in "xyz"}
    shown = shown_for(domains, [("xyz", "sum"), ("xy", "<"), ("yx", "different")])
    assert re.search(r"x->\(sum\(x, y, z\)\) +sum\(x, y, z\) +3 from x", shown)
    assert re.search(r"y->\(x<y\) +x<y +1 from y", shown)
    [(x, y, z)] = [t for t in product([1, 2, 3], repeat=3) if t[0] + t[1] == t[2] and t[0] < t[1]]
    assert f"[x=[{x}], y=[{y}], z=[{z}]]" in shown
