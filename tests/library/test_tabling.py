"""Tabled predicates give what a direct fixpoint gives, each answer once, on both engines."""

from itertools import product
from random import Random

import pytest
from queries import interpreter, kb_with
from sweeps import slow

from cilog import GoalError

RULES = {
    "left": "r(X,Y) <- r(X,Z) & e(Z,Y). r(X,Y) <- e(X,Y).",
    "right": "r(X,Y) <- e(X,Z) & r(Z,Y). r(X,Y) <- e(X,Y).",
    "double": "r(X,Y) <- e(X,Y). r(X,Y) <- r(X,Z) & r(Z,Y).",
    "mutual": "table s/2. r(X,Y) <- s(X,Z) & e(Z,Y). s(X,X) <- e(X,_). s(X,Y) <- r(X,Y).",
    "through an untabled one": "r(X,Y) <- t(X,Y). t(X,Y) <- e(X,Y) ; e(X,Z) & r(Z,Y).",
}
NODES = range(6)


def graph(seed):
    random = Random(seed)
    pairs = random.sample(list(product(NODES, NODES)), random.randint(3, 11))
    return {pair: random.randint(1, 9) for pair in pairs}


def distances(arcs):
    best = dict(arcs)
    for via, start, end in product(NODES, NODES, NODES):
        if (start, via) in best and (via, end) in best:
            best[start, end] = min(best.get((start, end), 999), best[start, via] + best[via, end])
    return best


def rows(kb, query):
    return sorted(tuple(answer.values()) for answer in kb.ask(query))


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("seeds", [6, slow(25)])
def test_reachability(seeds, name):
    for seed in range(seeds):
        arcs = graph(seed)
        facts = " ".join(f"e({start},{end})." for start, end in arcs)
        kb = kb_with(f"table r/2. {facts} {RULES[name]}")
        if seed % 8 == 0:
            kb.strategy = interpreter(10**6)
        closure = sorted(distances(arcs))
        assert rows(kb, "r(X,Y)") == closure, seed
        assert rows(kb, "r(0,Y)") == [(end,) for start, end in closure if start == 0], seed
        unreached = [(n,) for n in NODES if (1, n) not in closure]
        assert rows(kb, "between(0,5,N) & ~r(1,N)") == unreached, seed


@pytest.mark.parametrize("body", ["d(X,Z,A) & w(Z,Y,B)", "w(X,Z,A) & d(Z,Y,B)"])
def test_shortest_paths(body):
    for seed in range(20):
        arcs = graph(seed)
        facts = " ".join(f"w({start},{end},{cost})." for (start, end), cost in arcs.items())
        rules = f"d(X,Y,C) <- {body} & C is A+B. d(X,Y,C) <- w(X,Y,C)."
        kb = kb_with(f"table d(_,_,min). {facts} {rules}")
        assert rows(kb, "d(X,Y,C)") == sorted((*k, v) for k, v in distances(arcs).items()), seed


def test_the_greatest_value_and_a_given_one():
    kb = kb_with("table top(_, max). top(a, 1). top(a, 3). top(a, 2). top(b, 0).")
    assert rows(kb, "top(X, N)") == [("a", 3), ("b", 0)]
    assert not kb.ask("top(a, 2)")


def test_a_deep_recursion_is_solved_once_for_each_call():
    kb = kb_with("""table fib/2. fib(0, 0). fib(1, 1).
        fib(N, F) <- N > 1 & A is N-1 & B is N-2 & fib(A, G) & fib(B, H) & F is G+H.""")
    previous, value = 0, 1
    for _ in range(2999):
        previous, value = value, previous + value
    assert rows(kb, "fib(3000, F)") == [(value,)]


def test_negation_must_be_stratified():
    game = "table win/1. win(X) <- move(X, Y) & ~win(Y). move(a, b). move(b, c)."
    assert rows(kb_with(game), "win(X)") == [("b",)]
    with pytest.raises(GoalError, match=r"win\(a\), which needs win\(b\), which needs win\(a\)"):
        bool(kb_with(game + " move(b, a).").ask("win(a)"))


def test_an_exception_leaves_no_table_half_filled():
    kb = kb_with("""table p/1. p(X) <- p(Y) & Y < 3 & X is Y+1. p(0).
        p(9) <- flag(tries, N, N+1) & N = 0 & throw(once).""")
    assert rows(kb, "catch(p(_), once, true) & p(X)") == [(0,), (1,), (2,), (3,)]


def test_a_tabled_answer_has_a_proof():
    kb = kb_with(f"table r/2. e(a,b). e(b,a). e(b,c). {RULES['left']}")
    lines = str(next(kb.ask("r(a,c)")).proof()).splitlines()
    assert [line.split("%")[0].rstrip() for line in lines] == [
        *("r(a, c)", "  r(a, b)", "    e(a, b)", "  e(b, c)")
    ]
