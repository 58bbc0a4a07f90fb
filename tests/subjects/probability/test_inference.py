"""Probabilities against a sum over every world, and against known recurrences."""

from itertools import product
from math import prod
from random import Random

import pytest
from queries import interpreter, kb_with, outcomes, printed
from sweeps import seeds_up_to, slow

from cilog import GoalError


def predictions(kb, text, *observed):
    kb.unobserve(all=True)
    for goal in observed:
        kb.observe(goal)
    return {str(one): (one.low, one.high) for one in kb.predict(text)}


def exactly(kb, text, *observed):
    ((low, high),) = predictions(kb, text, *observed).values()
    assert low == high
    return low


class Network:
    """Random stratified rules over a few choices. Atoms of one layer may depend on each other."""

    def __init__(self, seed):
        random = Random(seed)
        self.choices = [
            {f"c{n}({v})": random.choice([1, 2, 5]) for v in "abc"[: random.choice([2, 3])]}
            for n in range(2)
        ]
        self.facts = {f"f{n}": random.choice([0, 0.1, 0.5, 0.7, 1]) for n in range(3)}
        below = [*self.facts, *(atom for choice in self.choices for atom in choice)]
        self.layers = []
        for layer in "pq":
            atoms = [f"{layer}({n})" for n in range(3)]
            literals = below + [f"~{atom}" for atom in below] + atoms * 2
            rules = [(a, random.sample(literals, random.choice([1, 2, 3]))) for a in atoms * 2]
            self.layers.append(rules)
            below = below + atoms * 2
        self.queries = random.sample(below[-12:], 2)
        self.observed = random.choice(["", "~"]) + random.choice(below)

    def program(self):
        lines = [f"prob {atom}:{p}." for atom, p in self.facts.items()]
        lines += [f"prob {', '.join(f'{a}:{w}' for a, w in c.items())}." for c in self.choices]
        lines += [f"{h} <- {' & '.join(body)}." for rules in self.layers for h, body in rules]
        return "\n".join(lines)

    def probability(self, *literals):
        options = [[(a, w / sum(c.values())) for a, w in c.items()] for c in self.choices]
        options += [[(atom, p), (None, 1 - p)] for atom, p in self.facts.items()]
        total = 0
        for world in product(*options):
            true = {atom for atom, _ in world}
            for rules in self.layers:
                for _ in rules:
                    true |= {head for head, body in rules if holds(body, true)}
            total += holds(literals, true) * prod(p for _, p in world)
        return total


def holds(literals, true):
    return all((one.lstrip("~") in true) != one.startswith("~") for one in literals)


@pytest.mark.parametrize("seed", seeds_up_to(12, 60))
def test_probabilities_are_sums_over_worlds(seed, tmp_path):
    network = Network(seed)
    kb, observed = kb_with(network.program(), bound=None), network.observed
    evidence = network.probability(observed)
    assert exactly(kb, observed) == pytest.approx(evidence)
    if evidence < 1e-12:
        return
    expected = {q: network.probability(q, observed) / evidence for q in network.queries}
    for query, probability in expected.items():
        assert exactly(kb, query, observed) == pytest.approx(probability)
    for setting in ["bound 1.", "bound 2.", "bound 4.", "bound none. prob_threshold 0.3."]:
        (tmp_path / "setting.cil").write_text(setting)
        kb.load(tmp_path / "setting.cil")
        for query, probability in expected.items():
            [found] = kb.predict(query)
            assert 0 <= found.low <= probability + 1e-12 and probability - 1e-12 <= found.high <= 1


@pytest.mark.parametrize("seed", seeds_up_to(8, 30))
def test_what_ask_assumes_makes_its_answer_true_on_both_engines(seed):
    def assumed(answer):
        return [printed(atom) for atom in answer.assuming]

    network = Network(seed)
    kb, query = kb_with(network.program(), bound=3), network.queries[0]
    found = outcomes(kb, query, 10, assumed)
    kb.strategy = interpreter(10**6)
    assert outcomes(kb, query, 10, assumed) == found
    for atoms in (one for one in found if one != "cut off"):
        given = network.probability(*atoms)
        assert given > 0
        assert network.probability(query, *atoms) == pytest.approx(given)


def test_two_hundred_causes():
    program = "prob on(_):0.01. prob works(_):0.5. e <- between(1, 200, N) & on(N) & works(N)."
    assert exactly(kb_with(program), "e") == pytest.approx(1 - 0.995**200)


def test_a_tiny_probability_is_not_zero_and_can_be_observed():
    kb = kb_with("prob on(_):0.01. all <- numlist(1, 200, L) & maplist(on, L).")
    assert predictions(kb, "all") == {"all": (0, 5e-324)}
    assert exactly(kb, "on(201)", "all") == 0.01


CHAIN = """
    prob start(a):0.5, start(b):0.3, start(c):0.2.
    prob next(T,S,stay):0.7, next(T,S,go):0.3.
    prob right(_):0.8.
    after(a,b). after(b,c). after(c,a).
    at(0,S) <- start(S).
    at(T,S) <- T > 0 & U is T-1 & at(U,R) & next(U,R,Move) & moved(Move,R,S).
    moved(stay,S,S).
    moved(go,R,S) <- after(R,S).
    seen(T,S) <- right(T) & at(T,S).
    seen(T,S) <- at(T,R) & after(R,S) & ~right(T).
"""


@pytest.mark.parametrize("order", [slow("forwards"), slow("backwards"), "shuffled"])
def test_filtering_agrees_with_the_forward_algorithm(order):
    belief, state, observed, random = [0.5, 0.3, 0.2], 0, [], Random(1)
    for time in range(1, 26):
        state = (state + (random.random() < 0.3)) % 3
        seen = (state + (random.random() < 0.2)) % 3
        belief = [0.7 * belief[s] + 0.3 * belief[s - 1] for s in range(3)]
        belief = [p * [0.8, 0.2, 0][(seen - s) % 3] for s, p in enumerate(belief)]
        observed.append(f"seen({time},{'abc'[seen]})")
    if order != "forwards":
        observed.reverse() if order == "backwards" else random.shuffle(observed)
    found = predictions(kb_with(CHAIN), "at(25,S)", " & ".join(observed))
    assert [low for low, _ in found.values()] == pytest.approx([p / sum(belief) for p in belief])


@pytest.mark.thorough
def test_a_robot_among_sixteen_places_agrees_with_the_forward_algorithm():
    places, doors, random = range(16), (2, 4, 7, 11), Random(2)
    weights = [50, 400, 37] + [1] * 13
    program = f"""
        prob {", ".join(f"start({place}):1" for place in places)}.
        prob {", ".join(f"moves(T,{n}):{weight}" for n, weight in enumerate(weights))}.
        prob hit(_):0.8. prob false_alarm(_):0.1. {" ".join(f"door({d})." for d in doors)}
        at(0,P) <- start(P).
        at(T,P) <- T > 0 & U is T-1 & at(U,Q) & moves(T,N) & P is (Q+N) mod 16.
        beep(T) <- at(T,P) & (door(P) & hit(T) ; ~door(P) & false_alarm(T)).
    """
    belief, observed = [1.0] * 16, []
    for time in range(1, 13):
        beeps = random.random() < 0.3
        belief = [sum(belief[p - n] * w for n, w in enumerate(weights)) for p in places]
        chances = [0.8 if place in doors else 0.1 for place in places]
        belief = [b * (c if beeps else 1 - c) for b, c in zip(belief, chances, strict=True)]
        observed.append(f"beep({time})" if beeps else f"~beep({time})")
    found = predictions(kb_with(program), "at(12,P)", " & ".join(reversed(observed)))
    assert [low for low, _ in found.values()] == pytest.approx([b / sum(belief) for b in belief])


def test_endless_proofs_give_a_narrow_true_interval():
    program = "prob heads(_):0.5. even(N) <- heads(N). even(N) <- M is N+1 & ~heads(N) & ~even(M)."
    ((low, high),) = predictions(kb_with(program), "even(0)").values()
    assert low < 2 / 3 < high < low + 1e-5


def test_a_cycle_through_negation_is_never_given_a_number():
    kb = kb_with("prob a:0.5. liar <- a & ~liar.")
    assert predictions(kb, "liar") == {"liar": (0, 0.5)}


def test_paths_in_a_graph_with_cycles():
    program = """
        prob up(_,_):0.5. wire(a,b). wire(b,c). wire(a,c).
        link(X,Y) <- wire(X,Y) & up(X,Y). link(X,Y) <- link(Y,X).
        path(X,Y) <- path(X,Z) & link(Z,Y). path(X,Y) <- link(X,Y).
    """
    assert exactly(kb_with(program), "path(c,a)") == 0.625


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("coin(0.3)", 0.3),
        ("X \\= red & ball(X) & X \\= blue", 0.25),
        ("~ball(X) & X = red", 0.5),
        ("(coin(0.2) -> ball(red) ; true)", 0.9),
        ("forall(member(P, [0.5, 0.2]), coin(P))", 0.1),
        ("maplist(coin, [0.5, 0.2, 0.5])", 0.1),
        ("~ball(_)", 0),
        ("die = 6", 0.1),
    ],
)
def test_constructs(query, expected):
    program = "prob coin(P):P. prob ball(red):2, ball(blue):1, ball(green):1."
    program += " prob die=6:0.1, die=1:0.9. X = X." if "=" in query.replace("\\=", "") else ""
    assert exactly(kb_with(program), query) == expected


@pytest.mark.parametrize("query", ["coin(2)", "coin(P)", "findall(X, coin(0.5), L)"])
def test_what_has_no_probability_is_an_error(query):
    with pytest.raises(GoalError):
        predictions(kb_with("prob coin(P):P."), query)
