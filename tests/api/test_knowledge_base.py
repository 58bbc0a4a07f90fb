import io
import subprocess
import sys
from itertools import islice

import pytest

import cilog
from cilog import (
    CilogWarning,
    Compound,
    CutOffError,
    GoalError,
    KnowledgeBase,
    LimitError,
    ProgramError,
)


@pytest.fixture
def kb():
    return KnowledgeBase()


def test_answers_are_python_values(kb):
    kb.tell("p(a, 1, 2.5, [x, [y]], f(b))")
    [answer] = kb.ask("p(A, B, C, D, E).")
    assert answer == {"A": "a", "B": 1, "C": 2.5, "D": ["x", ["y"]], "E": Compound("f", "b")}
    assert str(answer) == "p(a, 1, 2.5, [x, [y]], f(b))"


def test_ask_is_lazy(kb):
    kb.tell("n(0). n(N) <- n(M) & N is M + 1.")
    assert [answer["N"] for answer in islice(kb.ask("n(N)"), 3)] == [0, 1, 2]


def test_testing_answers_for_truth_loses_none(kb):
    kb.tell("p(1). p(2).")
    answers = kb.ask("p(X)")
    assert answers
    assert [answer["X"] for answer in answers] == [1, 2]
    assert answers
    assert next(kb.ask("p(1)"))
    assert not kb.ask("p(3)")


def test_cut_off_is_never_false(kb):
    kb.tell("p <- p.")
    answers = kb.ask("p")
    for attempt in (bool, list, next):
        with pytest.raises(CutOffError, match="depth-bound 30"):
            attempt(answers)


def test_values_are_data_and_never_text(kb):
    hostile = "x). evil(y"
    kb.tell("name(N).", N=hostile)
    assert [answer["X"] for answer in kb.ask("name(X)")] == [hostile]
    assert kb.ask("name(N)", N=hostile)
    assert not kb.ask("name(N)", N="X")
    with pytest.raises(TypeError, match="no such variable"):
        kb.ask("name(N)", M=1)


def test_a_waiting_difference_is_part_of_the_answer(kb):
    [answer] = kb.ask("X \\= a")
    assert answer.waiting == (Compound("\\=", answer["X"], "a"),)


@pytest.mark.parametrize("bad", ["q(.", "q :- r.", "true.", "load psearch.", "askable X."])
def test_tell_is_all_or_nothing(kb, bad):
    kb.tell("p(0).")
    with pytest.raises(ProgramError):
        kb.tell(f"p(1). {bad}")
    assert list(kb.ask("p(X)")) == [{"X": 0}]


def test_functions_as_predicates(kb):
    kb.predicate("even(+N)")(lambda n: n % 2 == 0)
    kb.predicate("divide(+A, +B, -Q, -R)")(lambda a, b: divmod(a, b) if b else None)

    @kb.predicate("below(-N, +Limit)")
    def below(limit):
        yield from range(limit)

    assert [answer["N"] for answer in kb.ask("below(N, 5) & even(N)")] == [0, 2, 4]
    assert list(kb.ask("divide(7, 2, Q, R)")) == [{"Q": 3, "R": 1}]
    assert not kb.ask("divide(7, 0, _, _)")
    assert not kb.ask("divide(7, 2, 4, _)")
    with pytest.raises(GoalError, match="Who"):
        next(kb.ask("even(Who)"))


def test_an_exception_in_a_function_is_chained(kb):
    kb.predicate("inverse(+X, -Y)")(lambda x: 1 / x)

    @kb.predicate("inverses(-Y)")
    def inverses():
        yield from (1 / x for x in (1, 0))

    for query in ("inverse(0, Y)", "inverses(Y)"):
        with pytest.raises(GoalError, match="ZeroDivisionError") as caught:
            list(kb.ask(query))
        assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize("signature", ["f(X)", "f(", "3", "number(+X)", "f(+X, +Y)", len])
def test_bad_signatures_are_refused(kb, signature):
    with pytest.raises((TypeError, ValueError)):
        kb.predicate(signature)(lambda x: x)


def test_knowledge_bases_are_separate(kb):
    other = KnowledgeBase(bound=0)
    other.tell("append(a, b, c).")
    other.predicate("mine")(lambda: True)
    assert list(kb.ask("append([1], [2], X)")) == [{"X": [1, 2]}]
    with pytest.warns(CilogWarning, match="mine/0") as caught:
        assert not kb.ask("mine")
    assert caught[0].filename == __file__
    assert (kb.bound, other.bound) == ("auto", 0)


def test_output_goes_where_it_is_sent(tmp_path):
    (tmp_path / "p.cil").write_text("p(1). ask write(hi) & nl & p(X).")
    output = io.StringIO()
    KnowledgeBase(output=output).load(tmp_path / "p.cil")
    assert output.getvalue() == "hi\nAnswer: write(hi) & nl & p(1).\n"


def test_every_public_name_exists():
    assert all(getattr(cilog, name).__name__ == name for name in cilog.__all__)


def test_import_is_cheap_and_use_changes_no_process_setting():
    script = """
import gc, signal, sys
def settings():
    return (gc.isenabled(), gc.get_threshold(), sys.getrecursionlimit(),
            signal.getsignal(signal.SIGINT), sys.get_int_max_str_digits())
before = settings()
import cilog
assert not [name for name in sys.modules if name.startswith(("lark", "cilog."))]
kb = cilog.KnowledgeBase()
kb.load("psearch")
answers = kb.ask("psearch([[a]], X)")
assert answers and settings() == before
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_probability_too_small_for_a_float_is_not_blamed_on_a_setting():
    kb = KnowledgeBase()
    kb.tell("prob a : 1.0e-200. prob b : 1.0e-200.")
    for prediction in (*kb.predict("a & b"), kb.observe("a & b")):
        with pytest.raises(LimitError, match="too small to write"):
            _ = prediction.probability
