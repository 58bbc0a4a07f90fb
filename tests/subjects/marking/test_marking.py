"""mark_trace accepts the traces of independent solvers, and finds one changed step."""

from heapq import heappop, heappush
from itertools import count
from math import inf
from random import Random

import pytest
from sweeps import slow

from cilog import KnowledgeBase

pytestmark = pytest.mark.filterwarnings("ignore::cilog.CilogWarning")


def uniform_cost(random):
    arcs = {n: {m: random.randint(1, 9) for m in random.sample(range(8), 3)} for n in range(8)}
    program = "is_goal(7). " + " ".join(
        f"move({n}, {m}). cost({n}, {m}, {cost})." for n in arcs for m, cost in arcs[n].items()
    )
    arrivals, order = count(1), []
    frontier = [(0, 0, 0)]
    while frontier:
        cost, _, node = heappop(frontier)
        if node == 7:
            break
        if node not in order:
            order.append(node)
            for other, more in arcs[node].items():
                heappush(frontier, (cost + more, next(arrivals), other))
    return program, "search(lowest_cost_first, 0, [prune(expanded)], _)", order, "99"


def alpha_beta(random):
    leaves = []

    def tree(depth):
        width = random.randint(2, 3)
        return [tree(depth - 1) for _ in range(width)] if depth else random.randint(0, 9)

    def text(node, is_max):
        if isinstance(node, int):
            return str(node)
        return f"{'max' if is_max else 'min'}([{', '.join(text(n, not is_max) for n in node)}])"

    def negamax(node, alpha, beta, sign):
        if isinstance(node, int):
            leaves.append(node)
            return sign * node
        for child in node:
            alpha = max(alpha, -negamax(child, -beta, -alpha, -sign))
            if alpha >= beta:
                break
        return alpha

    root = tree(3)
    negamax(root, -inf, inf, 1)
    return None, f"game_value(alphabeta, {text(root, True)}, [], _)", leaves, "99"


def backtracking(random):
    pairs = {tuple(sorted(random.sample(range(5), 2))) for _ in range(7)}
    program = " ".join(f"domain(v{n}, [1, 2, 3])." for n in range(5))
    program += " ".join(f" constraint([v{n}, v{m}], different)." for n, m in sorted(pairs))
    tried = []

    def extend(values):
        for value in (1, 2, 3) if len(values) < 5 else ():
            tried.append(f"v{len(values)}={value}")
            is_free = all(values[n] != value for n, m in pairs if m == len(values))
            if is_free and extend([*values, value]):
                return True
        return len(values) == 5

    extend([])
    return program, "solve_csp([inference(none), select(in_order)], _)", tried, "v0=9"


@pytest.mark.parametrize("problem", [uniform_cost, alpha_beta, backtracking])
@pytest.mark.parametrize("seeds", [range(10), slow(range(10, 100))])
def test_a_right_trace_is_correct_and_a_changed_one_is_wrong_at_the_change(problem, seeds):
    for random in map(Random, seeds):
        program, goal, steps, stray = problem(random)
        kb, steps = KnowledgeBase(), list(map(str, steps))
        kb.tell(program) if program else kb.load("game_tree")
        place = random.randrange(len(steps))
        for written, verdict in [
            (steps, "correct"),
            (steps[:place], f"wrong({place + 1}, {steps[place]}, end)"),
            (
                [*steps[:place], stray, *steps[place + 1 :]],
                f"wrong({place + 1}, {steps[place]}, {stray})",
            ),
        ]:
            assert kb.ask(f"mark_trace({goal}, [{', '.join(written)}], {verdict})"), goal
