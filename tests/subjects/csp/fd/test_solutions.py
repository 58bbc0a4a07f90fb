"""library(clpfd) against brute force and against SWI-Prolog."""

import subprocess
from itertools import permutations, product
from operator import eq, ge, gt, le, lt, ne
from random import Random
from shutil import which

import pytest
from queries import interpreter
from subjects.csp.fd.random_constraints import problem

from cilog import CilogWarning, KnowledgeBase

pytestmark = pytest.mark.filterwarnings("ignore:.*used only once")

IMPORT = ":- use_module(library(clpfd)).\n"
OPTIONS = [
    f"[{selection}, {order}, {branching}]"
    for selection in ("leftmost", "ff", "ffc", "min", "max")
    for order in ("up", "down")
    for branching in ("step", "enum", "bisect")
]


@pytest.fixture
def answers(tmp_path):
    """Return a function from the bodies of clauses to each one's values of `Result`."""

    def run(bodies, **settings):
        clauses = "".join(f"case({n}, Result) :- {body}.\n" for n, body in enumerate(bodies))
        (tmp_path / "cases.pl").write_text(IMPORT + clauses)
        kb = KnowledgeBase(**settings)
        kb.load(tmp_path / "cases.pl")
        return [[one["R"] for one in kb.ask(f"case({n}, R)")] for n in range(len(bodies))]

    return run


def check_random_problems(answers, seeds, widest=4, **settings):
    problems = [problem(Random(seed), widest) for seed in seeds]
    options = [OPTIONS[seed % len(OPTIONS)] if seed % 3 else "[]" for seed in seeds]
    bodies = [
        f"Result = [X, Y, Z], {goals}, labeling({chosen}, Result)"
        for (goals, _), chosen in zip(problems, options, strict=True)
    ]
    for body, (_, expected), found in zip(
        bodies, problems, answers(bodies, **settings), strict=True
    ):
        assert (found if "labeling([]" in body else sorted(found)) == expected, body


def test_random_problems_have_the_solutions_of_brute_force(answers):
    check_random_problems(answers, range(60))


def test_the_interpreter_finds_them_too(answers):
    check_random_problems(answers, range(60, 80), strategy=interpreter(10**6))


@pytest.mark.thorough
def test_many_random_problems(answers):
    check_random_problems(answers, range(100, 600))
    check_random_problems(answers, range(900, 930), widest=16)


@pytest.mark.parametrize(
    "copier", ["findall([X, Y, Z], true, [Result])", "copy_term([X, Y, Z], Result)"]
)
def test_a_copy_is_constrained_as_its_original_is(answers, copier):
    problems = [problem(Random(seed)) for seed in range(1000, 1015)]
    found = answers([f"{goals}, {copier}, label(Result)" for goals, _ in problems])
    assert found == [solutions for _, solutions in problems]


def test_an_objective_puts_all_the_solutions_in_order(answers):
    problems = [problem(Random(seed), 2) for seed in range(2000, 2012)]
    search = "labeling([max(X*Y - Z), min(Y)], Result)"
    found = answers([f"Result = [X, Y, Z], {goals}, {search}" for goals, _ in problems])
    for (_, solutions), ordered in zip(problems, found, strict=True):
        assert ordered == sorted(solutions, key=lambda s: (s[2] - s[0] * s[1], s[1]))


def test_three_global_constraints_are_arc_consistent(answers):
    random, bodies, expected = Random(3), [], []
    for number in range(45):
        domains = [random.sample(range(1, 6), random.randint(1, 4)) for _ in range(4)]
        rows = [[random.randint(1, 5) for _ in range(4)] for _ in range(30)]
        goal, holds = [
            ("all_distinct(Xs)", lambda xs: len(set(xs)) == 4),
            (
                "element(A, [B, 2, C], D)",
                lambda xs: xs[0] < 4 and [xs[1], 2, xs[2]][xs[0] - 1] == xs[3],
            ),
            (f"tuples_in([Xs], {rows})", lambda xs, rows=rows: list(xs) in rows),
        ][number % 3]
        written = [" \\/ ".join(map(str, domain)) for domain in domains]
        bodies.append(
            f"Xs = [A, B, C, D], {goal}, maplist(in, Xs, [{', '.join(written)}]), "
            "findall(Vs, (member(X, Xs), fd_dom(X, Left), "
            "findall(V, (V in Left, indomain(V)), Vs)), Result)"
        )
        supported = [
            sorted(set(column)) for column in zip(*filter(holds, product(*domains)), strict=True)
        ]
        expected.append([supported] if supported else [])
    assert answers(bodies) == expected


def test_circuits_are_the_cyclic_permutations(answers):
    def is_cycle(successors):
        node, seen = 1, set()
        while node not in seen:
            seen.add(node)
            node = successors[node - 1]
        return len(seen) == len(successors)

    found = answers([f"length(Result, {n}), circuit(Result), label(Result)" for n in range(1, 7)])
    assert found == [
        [list(p) for p in permutations(range(1, n + 1)) if is_cycle(p)] for n in range(1, 7)
    ]


@pytest.mark.thorough
@pytest.mark.skipif(not which("swipl"), reason="needs swipl")
def test_labelling_gives_the_order_of_swi_prolog(answers, tmp_path):
    """With no constraint between the variables, the order cannot depend on the pruning."""
    domains = "Result = [X, Y, Z], X in -3..0, Y in -2..1 \\/ 4, Z in 1..3"
    options = [*OPTIONS, "[max(X + Y)]", "[down, min(abs(X)), max(Z - Y)]"]
    bodies = [f"{domains}, labeling({chosen}, Result)" for chosen in options]
    found = answers(bodies)
    goal = "forall(bagof(R, case(_N, R), Rs), (print(Rs), nl))"
    command = ["swipl", "-q", "-f", "none", "-g", goal, "-t", "halt", tmp_path / "cases.pl"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert [str(each).replace(" ", "") for each in found] == lines


def test_scheduling_constraints_forbid_exactly_the_overlaps(answers):
    lengths, uses = [2, 1, 3], [2, 1, 2]

    def loads(starts, amounts):
        spans = [range(start, start + n) for start, n in zip(starts, lengths, strict=True)]
        return [sum(a for a, s in zip(amounts, spans, strict=True) if t in s) for t in range(9)]

    def squares(xs):
        boxes = zip(xs, lengths, [(0, 1), (1,), (2, 1)], strict=True)
        return [(x + i, y) for x, width, ys in boxes for i in range(width) for y in ys]

    tasks = "[task(A, 2, _, 2, a), task(B, 1, _, 1, b), task(C, 3, _, 2, c)]"
    cases = {
        f"serialized(Result, {lengths})": lambda xs: max(loads(xs, [1, 1, 1])) == 1,
        f"cumulative({tasks}, [limit(3)])": lambda xs: max(loads(xs, uses)) <= 3,
        "disjoint2([r(A, 2, 0, 2), r(B, 1, 1, 1), r(C, 3, 1, 2)])": (
            lambda xs: len(set(squares(xs))) == len(squares(xs))
        ),
    }
    found = answers([f"Result = [A, B, C], Result ins 0..5, {c}, label(Result)" for c in cases])
    every = [list(xs) for xs in product(range(6), repeat=3)]
    assert found == [list(filter(holds, every)) for holds in cases.values()]


@pytest.mark.parametrize("name", ["#=", "#\\=", "#<", "#=<", "#>", "#>="])
def test_a_comparison_is_the_same_whenever_its_values_are_known(answers, name):
    values = "between(-2, 2, X), between(-2, 2, Y)"
    goals = f"Z #= X // Y + abs(X), Z mod 2 {name} X * Y, Result = [X, Y, Z]"
    holds = {"#=": eq, "#\\=": ne, "#<": lt, "#=<": le, "#>": gt, "#>=": ge}[name]
    triples = [[x, y, int(x / y) + abs(x)] for x, y in product(range(-2, 3), repeat=2) if y]
    expected = [[x, y, z] for x, y, z in triples if holds(z % 2, x * y)]
    assert answers([f"{values}, {goals}", f"{goals}, {values}"]) == [expected] * 2


def test_without_the_import_integers_that_differ_do_not_unify():
    kb = KnowledgeBase()
    kb.tell("apart(X, Y) <- X #= Y.")
    assert kb.ask("apart(1, 2)") and not kb.ask("apart(1, 1)")


def test_long_domains_are_enumerated_and_then_restored(answers):
    labelled = "X in 1..90, Y in 1..200, X + Y #= 210, X mod 7 #\\= 3, label([X, Y])"
    restored = "X in 1..200, (label([X]), fail ; fd_size(X, Result))"
    assert answers([f"{labelled}, Result = [X, Y]", restored]) == [
        [[x, 210 - x] for x in range(10, 91) if x % 7 != 3],
        [200],
    ]


def test_a_value_that_is_no_integer_fails_with_a_note(answers):
    with pytest.warns(CilogWarning, match="not an integer"):
        assert answers(["Result in 1..3, member(Result, [a, 2])"]) == [[2]]
