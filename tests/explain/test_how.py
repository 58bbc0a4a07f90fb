"""`how`, `proof`, `why`, askables and `where`."""

import re
from itertools import islice

import pytest
from queries import kb_with, printed, variant
from random_programs import Writer
from sweeps import slow
from transcripts import Kind, Screen

from cilog import Compound, CutOffError, GoalError, KnowledgeBase, LimitError, best_first

MATCHER = kb_with("""
    has_goals(Clause, [Head|Goals]) <-
        (Clause = (H <- B) -> H = Head & body(B, Goals) ; Clause = Head & Goals = []).
    body(Body, [Goal|Goals]) <-
        (Body = (A & B) -> A = Goal & body(B, Goals) ; Body = Goal & Goals = []).
""")


def screen_with(program):
    screen = Screen()
    screen.type(*(f"{'' if 'askable' in c else 'tell '}{c}." for c in program.split(". ")))
    return screen


@pytest.mark.filterwarnings("ignore::cilog.CilogWarning")
@pytest.mark.parametrize("seeds", [40, slow(120)])
def test_every_rule_in_a_proof_is_an_instance_of_its_clause(seeds, tmp_path):
    checked, path = 0, tmp_path / "random.cil"
    for seed in range(seeds):
        writer, kb = Writer(seed), KnowledgeBase(bound=2)
        path.write_text(program := writer.program())
        kb.load(path)
        try:
            answer = next(kb.ask(writer.atom()))
        except (GoalError, CutOffError, StopIteration):
            continue
        parts = [answer.proof()]
        assert variant(printed(parts[0].goal)) == variant(str(answer))
        while parts:
            part = parts.pop()
            parts += part.children
            if part.reason in ("rule", "fact"):
                clause = program.splitlines()[part.line - 1].removesuffix(".")
                clause = re.sub(r"\b([A-Z])\b", r"Clause\1", clause)  # renamed apart
                goals = [part.goal, *(child.goal for child in part.children)]
                assert MATCHER.ask(f"has_goals(({clause}), Goals)", Goals=goals), seed
                checked += 1
    assert checked > seeds * 5 // 12


@pytest.mark.thorough
def test_how_reaches_the_bottom_of_a_very_deep_proof():
    kb = KnowledgeBase()
    kb.tell("walk([]). walk([_|T]) <- walk(T).")
    proof, depth = next(kb.ask("walk(L)", L=range(100_000))).proof(), 0
    while proof.children:
        proof, depth = proof.children[0], depth + 1
    assert (depth, proof.goal, proof.reason) == (100_000, Compound("walk", []), "fact")


def test_explaining_repeats_no_question_output_or_random_number():
    screen = screen_with("askable ok. p(N) <- write(hi) & N is random(1000000) & ok")
    answer = screen.type("ask p(N).", "yes.").splitlines()[-1]
    number = answer.removeprefix("Answer: p(").removesuffix(").")
    assert f"2: {number} is random(1000000)" in screen.type("how.")
    assert screen.type("3.").startswith("   You told me ok is true.")
    assert screen.said(Kind.OUTPUT) == ["hi", "\n"]


def test_python_replies_to_questions_once():
    asked = []
    kb = KnowledgeBase(asker=lambda goal: asked.append(goal) or 21)
    kb.tell("askable age(_) = _. adult(P) <- age(P) = N & N >= 18.")
    assert kb.ask("adult(zoe)") and kb.ask("adult(zoe)")
    assert [goal.args[0] for goal in asked] == [Compound("age", "zoe")]
    nobody = KnowledgeBase()
    nobody.tell("askable wet.")
    with pytest.raises(GoalError, match="Is wet true"):
        bool(nobody.ask("wet"))


def test_a_proof_is_refused_once_the_clauses_have_changed():
    kb = KnowledgeBase()
    kb.tell("p(1).")
    answer = next(kb.ask("p(X)"))
    kb.tell("p(2).")
    with pytest.raises(LimitError):
        answer.proof()


@pytest.mark.parametrize(
    "strategy", ["breadth_first", "iterative_deepening", best_first(lambda node: len(node.goals))]
)
def test_proofs_are_kept_under_every_strategy(strategy):
    kb = KnowledgeBase(bound=None, strategy=strategy)
    kb.tell("e(a,b). e(b,c). r(X,Y) <- r(X,Z) & e(Z,Y). r(X,Y) <- e(X,Y) & ~e(Y,X).")
    _, second = islice(kb.ask("r(a,Y)"), 2)
    assert [child.goal.args for child in second.proof().children] == [("a", "b"), ("b", "c")]
