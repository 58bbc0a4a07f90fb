"""The contract's promises about bounds, waiting goals, errors and size."""

import gc
from pathlib import Path

import pytest
import queries
from queries import kb_with
from transcripts import Screen

from cilog import GoalError, KnowledgeBase

pytestmark = pytest.mark.filterwarnings("ignore::cilog.CilogWarning")

DOWN = "d(0). d(N) <- N>0 & M is N-1 & d(M). "


def outcomes(program, text, bound="auto", most=20):
    def show(answer):
        return ", ".join(map(str, answer.values())) or "yes"

    return queries.outcomes(kb_with(program, bound=bound), text, most, show)


@pytest.fixture
def error_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def error_from(program, text):
        Path("test.cil").write_text(program)
        kb = KnowledgeBase()
        kb.load("test.cil")
        with pytest.raises(GoalError) as raised:
            list(kb.ask(text))
        return raised.value

    return error_from


def test_the_bound_is_the_height_of_the_proof():
    assert outcomes(DOWN, "d(29)", 30) == ["yes"]
    assert outcomes(DOWN, "d(30)", 30) == ["cut off"]
    assert outcomes("", "undefined", 0) == ["cut off"]
    assert outcomes("", "append([a,b,c], [], X)", 0) == [str(["a", "b", "c"])]


def test_an_error_names_the_variable_the_goal_and_the_line(error_from):
    error = error_from("ok.\nsmall(X) <- X<3.", "small(Y)")
    assert error.position.line == 2
    assert error.message.startswith("X has no value yet in X<3")


def test_an_error_in_the_library_is_blamed_on_the_users_line(error_from):
    error = error_from("ok.\nall(L) <- maplist(_Test, L).", "all([1])")
    assert (error.position.file, error.position.line) == ("test.cil", 2)
    assert "_Test" in error.message


def test_a_negation_that_waits_for_ever_is_an_error(error_from):
    error = error_from("w(a). free(Cell) <- ~w(Cell).", "free(X)")
    assert error.message.startswith("Cell has no value yet in ~w(Cell)")


def test_a_cyclic_answer_is_refused_when_the_occurs_check_is_off():
    shown = Screen().type("occurs_check off.", "ask X = f(X).")
    assert "stopped: the answer is a term that contains itself" in shown


def test_mutual_recursion_and_nested_negation_need_no_python_stack():
    program = """
        even(0). even(N) <- N>0 & M is N-1 & odd(M). odd(N) <- N>0 & M is N-1 & even(M).
        wins(N) <- N>0 & M is N-1 & ~wins(M).
        via(0). via(N) <- N>0 & M is N-1 & call(via(M)).
    """
    assert outcomes(program, "even(50000) & wins(50001) & via(50000)") == ["yes"]
    chain = "".join(f"p{n} <- p{n + 1}. " for n in range(1200)) + "p1200."
    assert outcomes(chain, "p0") == ["yes"]


def test_the_occurs_check_forgets_that_a_term_was_ground_when_it_no_longer_is():
    query = "numlist(1, 200, L) & T = [X|L] & W = [Y] & (X = a & Y = T & fail ; X = T)"
    assert not kb_with("").ask(query)


def test_large_clauses_compile():
    goals = " & ".join(f"next(X{n}, X{n + 1})" for n in range(500))
    items = ", ".join(f"X{n}" for n in range(1000))
    program = f"""
        next(N, M) <- M is N+1. far(X0, X500) <- {goals}.
        ends([{items}], X0, X999). deep({"f(" * 3000}X{")" * 3000}, X).
    """
    query = "far(0, N) & numlist(1, 1000, _L) & ends(_L, A, Z) & deep(_D, a) & deep(_D, B)"
    answer = next(kb_with(program).ask(query))
    assert [answer[name] for name in "NAZB"] == [500, 1, 1000, "a"]


def test_users_text_stays_text_in_generated_code():
    name = "'x\\'); raise SystemExit #\\n'"
    program = f"{name}(None, Var, {name}(None)) <- Var = {name}."
    assert outcomes(program, f"{name}(1, A, _)") == ["x'); raise SystemExit #\n"]


def test_queries_can_interleave_and_leave_the_collector_on():
    kb = kb_with("n(1). n(2). n(3). pair(X,Y) <- n(X) & n(Y) & X \\= Y.")
    one, two = (kb.ask("pair(X,Y)") for _ in range(2))
    pairs = [tuple(next(query).values()) for _ in range(6) for query in (one, two)]
    assert pairs[::2] == pairs[1::2] == [(x, y) for x in (1, 2, 3) for y in (1, 2, 3) if x != y]
    assert gc.isenabled()


def test_an_index_looks_inside_structures_and_keeps_the_order_of_clauses():
    facts = [f"at(p({n % 10}, [{n // 10}]), {n})." for n in range(100)]
    program = " ".join([*facts[:50], "at(p(3, _), open). at(_, any).", *facts[50:]])
    assert outcomes(program, "at(p(3, [7]), X)") == ["open", "any", "73"]
    assert outcomes(program, "at(p(4, [1]), X)") == ["14", "any"]
    assert len(outcomes(program, "at(p(3, [_]), X)")) == 12


def test_a_chain_of_arithmetic_conditions_needs_no_cut_barrier():
    clause = "sign(N, S) <- (N > 0 -> S = 1 ; N =:= 0 -> S = 0 ; S = -1)"
    source = Screen().type(f"tell {clause}.", "compiled sign/2.")
    assert "def " in source and "open_scope" not in source


@pytest.mark.parametrize("strategy", ["depth_first", "breadth_first"])
def test_an_anonymous_variable_is_linked_to_the_goal_that_waits_for_it(strategy):
    kb = kb_with("p(_).")
    kb.strategy = strategy
    assert str(next(kb.ask("p(Y) & f(Y) \\= _"))) == "p(Y) & f(Y)\\=_A"
