"""Solvers for an exam's problem files, by the rules that its questions state. They use no cilog."""

import ast
import itertools
import operator
import re
from math import inf


def facts(text, name):
    """Return the arguments of each fact, with a list as a list."""
    rows = re.findall(rf"^{name}\((.*)\)\.$", text, re.MULTILINE)
    return [[_argument(part) for part in re.findall(r"\[.*?\]|[^,\s]+", row)] for row in rows]


def _argument(text):
    if text.startswith("["):
        return [_argument(item) for item in re.findall(r"\w+", text)]
    return ast.literal_eval(text) if text[0].isdigit() else text


class Graph:
    def __init__(self, text):
        self.neighbors = dict(facts(text, "neighbors"))
        self.costs = {(a, b): cost for a, b, cost in facts(text, "cost")}
        self.h = dict(facts(text, "h"))

    def g(self, path):
        return sum(self.costs.get(arc, 1) for arc in itertools.pairwise(path))

    def f(self, path):
        return self.g(path) + self.h.get(path[-1], 0)

    def distance(self, node):
        rest = (self.costs[node, b] + self.distance(b) for b in self.neighbors[node])
        return 0 if node == "g" else min(rest, default=inf)

    def search(self, kind, **conventions):
        """Return the nodes expanded, the path, and whether a tie was broken."""
        self.order, self.has_tie, self.selected = [], False, []
        self.refused = inf  # the least f that was over the bound
        if kind == "iterative_deepening":
            passes = (self._pass("bounded", arcs=n, **conventions) for n in itertools.count())
            path = next(filter(None, passes))
        elif kind == "ida_star":
            path, self.refused = None, self.f(["s"])
            while not path:
                bound, self.refused = self.refused, inf
                path = self._pass("bounded", bound=bound, **conventions)
        elif kind == "depth_bounded":
            path = self._pass("bounded", arcs=3, **conventions)
        else:
            path = self._pass(kind, **conventions)
        return self.order, path, self.has_tie

    def _pass(self, kind, arcs=None, bound=inf, ties="earliest", prune=None, goal_test=None):
        frontier, added, closed, best = [["s"]], [["s"]], [], None
        earlier, self.selected = self.selected, [*self.selected]
        is_bounded = kind in ("bounded", "branch_and_bound")

        def rivals(paths, path):
            return [self.g(other) for other in paths if other[-1] == path[-1]]

        def is_dropped(path, is_new):
            cost = self.g(path)
            if prune:
                return prune == "expanded" and not is_new and path[-1] in closed
            if is_bounded:
                now = rivals(self.selected[len(earlier) :], path)
                return min(now, default=inf) <= cost or min(rivals(earlier, path) or [inf]) < cost
            if kind in ("depth_first", "hill_climbing"):
                return path[-1] in closed
            if kind in ("astar", "lowest_cost_first"):
                least = min(rivals(added, path), default=inf)
                return least <= cost if is_new else least < cost
            return is_new and bool(rivals(added, path))

        rank = {
            "breadth_first": lambda path: closed.index(path[-2]) if path[1:] else 0,
            "lowest_cost_first": self.g,
            "astar": self.f,
            "best_first": lambda path: self.h[path[-1]],
            "hill_climbing": lambda path: (-len(path), self.h[path[-1]]),
            "beam": lambda path: (len(path), self.h[path[-1]]),
        }.get(kind, lambda path: -len(path))
        tie = {
            "earliest": added.index,
            "latest": lambda path: -added.index(path),
            "alphabetical": lambda path: (path[-1], added.index(path)),
        }[ties]
        level = 1
        while frontier:
            frontier.sort(key=lambda path: (rank(path), tie(path)))
            if kind == "beam" and len(frontier[0]) > level:
                self.has_tie |= len(frontier) > 2 and rank(frontier[1]) == rank(frontier[2])
                frontier, level = frontier[:2], level + 1
            path = frontier.pop(0)
            self.has_tie |= bool(frontier) and rank(frontier[0]) == rank(path)
            if is_dropped(path, False):
                continue
            self.selected.append(path)
            if self.f(path) > bound or (best and self.f(path) == bound):
                self.refused = min(self.refused, self.f(path))
                continue
            if path[-1] == "g":
                if kind != "branch_and_bound":
                    return path
                best, bound = path, self.g(path)
                continue
            if len(path) - 1 == arcs:
                continue
            self.order.append(path[-1])
            closed.append(path[-1])
            for node in self.neighbors[path[-1]]:
                if not is_dropped([*path, node], True):
                    if goal_test == "generated" and node == "g":
                        return [*path, node]
                    frontier.append([*path, node])
                    added.append([*path, node])
        return best


def game(text, prunes, is_strict=False):
    """Return the value, the best move, the leaves evaluated, and the number of leaves."""
    turns, ends, leaves = dict(facts(text, "to_move")), dict(facts(text, "terminal")), []

    def value(node, alpha, beta):
        if node in ends:
            leaves.append(ends[node])
            return ends[node], None
        if turns[node] == "chance":
            outcomes = [row[1:] for row in facts(text, "outcome") if row[0] == node]
            return sum(p * value(child, -inf, inf)[0] for p, child in outcomes), None
        sign, best, choice = 1 if turns[node] == "max" else -1, None, None
        for _, move, child in (row for row in facts(text, "move") if row[0] == node):
            result = value(child, alpha, beta)[0]
            if best is None or sign * result > sign * best:
                best, choice = result, move
            alpha, beta = (max(alpha, best), beta) if sign > 0 else (alpha, min(beta, best))
            if prunes and (alpha > beta or (alpha == beta and not is_strict)):
                break
        return best, choice

    return *value("a", -inf, inf), leaves, len(ends)


class Network:
    def __init__(self, text):
        tests = {"<": operator.lt, ">": operator.gt, "=": operator.eq, "\\=": operator.ne}
        self.domains = dict(facts(text, "domain"))
        self.tests = {}
        for (a, b), name in facts(text, "constraint"):
            self.tests[a, b] = tests[name]
            self.tests[b, a] = lambda y, x, test=tests[name]: test(x, y)

    def ac3(self):
        """Return the domains, and the arcs in the order taken."""
        domains, queue, taken = dict(self.domains), [*self.tests], []
        while queue:
            a, b = queue.pop(0)
            taken.append(f"{a}->{b}")
            left = [x for x in domains[a] if any(self.tests[a, b](x, y) for y in domains[b])]
            if left != domains[a]:
                domains[a] = left
                queue += [
                    (c, d) for c, d in self.tests if d == a and c != b and (c, d) not in queue
                ]
        return domains, taken

    def backtrack(self, checks_forward=True, by_size=False):
        """Return the assignments tried, and the first solution."""
        tried = []

        def extend(domains, chosen):
            free = [name for name in domains if name not in chosen]
            if not free:
                return chosen
            name = min(free, key=lambda one: len(domains[one]) * by_size)
            for value in domains[name]:
                tried.append(f"{name}={value}")
                left = {
                    other: [y for y in values if self.tests.get((name, other), max)(value, y)]
                    for other, values in (domains | {n: [v] for n, v in chosen.items()}).items()
                }
                if all(left[other] for other in (left if checks_forward else chosen)) and (
                    found := extend(left if checks_forward else domains, chosen | {name: value})
                ):
                    return found
            return None

        solution = extend(self.domains, {})
        return tried, {name: solution[name] for name in self.domains}


def term(text):
    """Read a term as a string, or as a tuple of a name and arguments."""

    def convert(node):
        return (node.func.id, *map(convert, node.args)) if type(node) is ast.Call else node.id

    return convert(ast.parse(text.strip(), mode="eval").body)


def written(one):
    return one if type(one) is str else f"{one[0]}({', '.join(map(written, one[1:]))})"


def applied(one, values):
    if type(one) is tuple:
        return (one[0], *(applied(part, values) for part in one[1:]))
    return applied(values[one], values) if one in values else one


def unify(left, right, values):
    """Robinson's algorithm. Return the bindings, or None."""
    left, right = applied(left, values), applied(right, values)
    if left == right:
        return values
    for one, other in (left, right), (right, left):
        if type(one) is str and one[0].isupper():
            return None if one in re.findall(r"\w+", written(other)) else values | {one: other}
    if str in (type(left), type(right)) or left[0] != right[0]:
        return None
    for a, b in zip(left[1:], right[1:], strict=True):
        if (values := unify(a, b, values)) is None:
            return None
    return values


def clauses(text):
    lines = (line.removesuffix(".") for line in text.splitlines() if line)
    return [[term(part) for part in re.split("<-|&", line)] for line in lines]


def sld_leaves(text, goals, answer, depth=1):
    """Return the leaves of an SLD tree: an answer, or None for a dead end."""
    if not goals:
        return [written(answer)]
    leaves = []
    for head, *body in clauses(re.sub(r"[A-Z]", rf"\g<0>{depth}", text)):
        if (values := unify(head, goals[0], {})) is not None:
            rest = [applied(goal, values) for goal in [*body, *goals[1:]]]
            leaves += sld_leaves(text, rest, applied(answer, values), depth + 1)
    return leaves or [None]


def rounds(text):
    """Return the round in which each consequence is first derived."""
    known, rules = {}, clauses(text)
    while new := {head for head, *body in rules if {*body} <= {*known} and head not in known}:
        known |= dict.fromkeys(new, max(known.values(), default=0) + 1)
    return known
