"""The working against independent results, on seeded random programs and terms."""

import re
from itertools import product
from random import Random

import pytest
from transcripts import Screen

from cilog.subjects.proofs.sld import preorder
from cilog.subjects.proofs.unification import unification
from cilog.subjects.proofs.watching import ShownTree
from cilog.syntax.parser import read_term
from cilog.terms.unify import Bindings
from cilog.terms.walk import identical, substitute, variant_key

CONSTANTS = "abc"
PREDICATES = "pqrs"


def loaded(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    screen = Screen()
    screen.type(f"cd '{folder.as_posix()}'.", f"load '{name}'.")
    return screen


def random_term(random, depth=2):
    if not depth or random.random() < 0.6:
        return random.choice("XYZXYZab")
    return random.choice(["f({})", "g({}, {})", "[{}|{}]"]).format(
        random_term(random, depth - 1), random_term(random, depth - 1)
    )


def random_program(random, is_prolog):
    def goal(level):
        name = random.choice(PREDICATES[: level + (random.random() < 0.2)] or "p")
        return f"{name}({random_term(random, 1)}, {random_term(random, 0)})"

    forms = ["{}"] * 5 + ["({} ; {})", "({} -> {} ; true)", "member(X, [a, b])", "X \\= Y"]
    forms += ["!", "!", "\\+ {}", "catch(({}, throw(e)), e, {})"] if is_prolog else ["~p(X, _)"]
    neck, joint = (" :- ", ", ") if is_prolog else (" <- ", " & ")
    clauses = []
    for level, name in [*enumerate(PREDICATES)] * 3:
        size = random.randrange(3) if level else 0
        body = [random.choice(forms).format(goal(level), goal(level)) for _ in range(size)]
        head = f"{name}({random_term(random, 1)}, {random_term(random, 0)})"
        clauses.append(f"{head}{neck * bool(body)}{joint.join(body)}.")
    return "\n".join(sorted(clauses, key=lambda clause: clause[0]))


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["random.cil", "random.pl"])
def test_the_successes_are_the_answers_in_order(tmp_path, name):
    compared = 0
    for seed in range(25):
        text = random_program(Random(seed), name.endswith(".pl"))
        screen = loaded(tmp_path, name, text)
        screen.type("bound 4.", "occurs_check on.")
        tree = screen.type("sld s(A, B).")
        if "-- error" in tree or "is cut here" in tree:
            continue
        query = screen.session.workspace.prover.query(read_term("s(A, B)").term)
        answers = []
        while hasattr(outcome := query.next(), "goal"):
            answers.append(variant_key(("yes", *outcome.goal[1:])))
        shown = ShownTree(screen.session.workspace.prover.query(read_term("s(A, B)").term))
        shown.search()
        leaves = [
            n for n in preorder(shown.tree(), False) if n.ending and n.ending.name == "SUCCESS"
        ]
        assert [variant_key(leaf.head) for leaf in leaves] == answers, text
        assert f"The tree has {len(answers)} success" in tree
        assert "not explored" not in tree
        check_resolution_steps(shown.tree())
        compared += len(answers)
    assert compared > 30


def check_resolution_steps(root):
    """Each step with a clause must follow from what is printed, by a most general unifier."""
    for node, child in ((one, below) for one in preorder(root) for below in one.children):
        if not child.step.clause:
            continue
        unifier, clause = dict(child.step.unifier), child.step.renamed
        head = clause[1] if child.step.clause.body else clause
        instance = substitute(head, unifier)
        assert identical(instance, substitute(node.goals[0], unifier))
        assert identical(child.head, substitute(node.head, unifier))
        general = substitute(head, dict(unification(head, node.goals[0]).unifier))
        assert variant_key(general) == variant_key(instance)


def random_rules(random):
    """Return (head, positive atoms, negated atoms). Only p and q are negated, by r and s."""

    def atom(names, terms):
        return random.choice(names), random.choice(terms), random.choice(terms)

    rules = [(atom(PREDICATES, CONSTANTS), [], []) for _ in range(8)]
    for _ in range(6):
        is_upper = random.random() < 0.5
        names = PREDICATES if is_upper else "pq"
        body = [atom(names, "XYZXYZa") for _ in range(random.randint(1, 3))]
        bound = [term for one in body for term in one[1:]]
        negated = [atom("pq", bound)] * (is_upper and random.random() < 0.6)
        rules.append((atom("rs" if is_upper else "pq", bound), body, negated))
    return rules


def naive_model(rules):
    model = set()
    for names in ("pq", "rs"):
        size = None
        while size != len(model):
            size = len(model)
            for (head, body, negated), values in product(rules, product(CONSTANTS, repeat=3)):
                table = str.maketrans("XYZ", "".join(values))
                holds = [written(atom).translate(table) in model for atom in body + negated]
                if head[0] in names and holds == [True] * len(body) + [False] * len(negated):
                    model.add(written(head).translate(table))
    return model


def written(atom):
    return "{}({}, {})".format(*atom)


@pytest.mark.parametrize("seed", range(12))
def test_the_consequences_are_the_naive_fixed_point_and_the_tabled_answers(command, tmp_path, seed):
    rules = random_rules(Random(seed))
    text = ":- table p/2, q/2, r/2, s/2.\nany(G) :- member(G, [p(_,_), q(_,_), r(_,_), s(_,_)]), G."
    clauses = ""
    for head, body, negated in sorted(rules, key=lambda rule: rule[0][0]):
        goals = [*map(written, body), *(f"\\+ {written(atom)}" for atom in negated)]
        clauses += f"\n{written(head)}{' :- ' * bool(goals)}{', '.join(goals)}."
    listing = loaded(tmp_path, "rules.pl", clauses).type("consequences.")
    derived = re.findall(r"(?m)^  (\w\(\w, \w\))", listing)
    assert sorted(derived) == sorted(naive_model(rules))
    (tmp_path / "tabled.pl").write_text(text + clauses, "utf-8")
    _, answers, _ = command("tabled.pl", "--ask", "any(G)", "--all")
    assert sorted(re.findall(r"any\((.*)\)\.", answers)) == sorted(derived)


@pytest.mark.parametrize("first", ["edge", "path"])
def test_the_closure_of_a_chain(tmp_path, first):
    text = "".join(f"edge({n}, {n + 1}).\n" for n in range(29))
    text += f"path(X, Y) <- edge(X, Y).\npath(X, Z) <- {first}(X, Y) & path(Y, Z)."
    listing = loaded(tmp_path, "chain.cil", text).type("consequences.")
    pairs = re.findall(r"(?m)^  path\((\d+), (\d+)\)", listing)
    assert sorted(pairs) == sorted((str(a), str(b)) for b in range(30) for a in range(b))


def test_unification_by_equations_agrees_with_the_engine():
    random, unified = Random(0), 0
    for _ in range(400):
        terms = [random_term(random) for _ in range(4)]
        _, left, right = read_term("p({}, {}) - p({}, {})".format(*terms)).term
        unifier = unification(left, right).unifier
        instances = [substitute(side, dict(unifier or ())) for side in (left, right)]
        key = variant_key(instances[0])
        assert identical(*instances) == (unifier is not None)
        assert Bindings().unify(left, right) == (unifier is not None)
        if unifier is not None:
            unified += 1
            assert variant_key(left) == key
    assert 50 < unified < 350
