"""The contract's promises about bounds, waiting goals, errors and size."""

import gc

import pytest
from random_programs import goal_of, prover_for

from cilog.engine.outcomes import Answer, BoundReached
from cilog.engine.prover import AUTO
from cilog.errors import GoalError, LimitError
from cilog.syntax.printer import format_term

DOWN = "d(0). d(N) <- N>0 & M is N-1 & d(M). "


def outcomes(program, text, bound=AUTO, most=20):
    query = prover_for(program).query(goal_of(text), bound)
    found = []
    while len(found) < most and isinstance(outcome := query.next(), Answer):
        found.append(", ".join(map(format_term, outcome.values.values())) or "yes")
    if isinstance(outcome, BoundReached):
        found.append("loop" if outcome.loop else "cut off")
    return found


def error_from(program, text):
    with pytest.raises(GoalError) as raised:
        outcomes(program, text)
    return raised.value


def test_the_bound_is_the_height_of_the_proof():
    assert outcomes(DOWN, "d(29)", 30) == ["yes"]
    assert outcomes(DOWN, "d(30)", 30) == ["cut off"]
    assert outcomes("", "undefined", 0) == ["cut off"]
    assert outcomes("", "append([a,b,c], [], X)", 0) == ["[a, b, c]"]


def test_going_deeper_repeats_no_output_and_shows_no_dead_end():
    prover = prover_for(
        "c(0). c(N) <- N>0 & write(N) & M is N-1 & c(M). go <- c(40). go <- write(lost) & fail."
    )
    written = []
    prover.write = written.append
    assert isinstance(prover.query(goal_of("go")).next(), Answer)
    assert written == [str(n) for n in range(40, 0, -1)]


def test_an_error_names_the_variable_the_goal_and_the_line():
    error = error_from("ok.\nsmall(X) <- X<3.", "small(Y)")
    assert error.position.line == 2
    assert error.message.startswith("X has no value yet in X<3")


def test_an_error_in_the_library_is_blamed_on_the_users_line():
    error = error_from("ok.\nall(L) <- maplist(_Test, L).", "all([1])")
    assert (error.position.file, error.position.line) == ("test.cil", 2)
    assert "_Test" in error.message


def test_a_negation_that_waits_for_ever_is_an_error():
    error = error_from("w(a). free(Cell) <- ~w(Cell).", "free(X)")
    assert error.message.startswith("Cell has no value yet in ~w(Cell)")


def test_a_cyclic_answer_is_refused_when_the_occurs_check_is_off():
    prover = prover_for("")
    prover.occurs_check = False
    with pytest.raises(LimitError):
        prover.query(goal_of("X = f(X)")).next()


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
    assert not isinstance(prover_for("").query(goal_of(query)).next(), Answer)


def test_large_clauses_compile():
    goals = " & ".join(f"next(X{n}, X{n + 1})" for n in range(500))
    items = ", ".join(f"X{n}" for n in range(1000))
    program = f"""
        next(N, M) <- M is N+1. far(X0, X500) <- {goals}.
        ends([{items}], X0, X999). deep({"f(" * 3000}X{")" * 3000}, X).
    """
    query = "far(0, N) & numlist(1, 1000, _L) & ends(_L, A, Z) & deep(_D, a) & deep(_D, B)"
    answer = prover_for(program).query(goal_of(query)).next()
    assert [answer.values[name] for name in "NAZB"] == [500, 1, 1000, "a"]


def test_users_text_stays_text_in_generated_code():
    name = "'x\\'); raise SystemExit #\\n'"
    program = f"{name}(None, Var, {name}(None)) <- Var = {name}."
    assert outcomes(program, f"{name}(1, A, _)") == [name]


def test_queries_can_interleave_and_leave_the_collector_on():
    prover = prover_for("n(1). n(2). n(3). pair(X,Y) <- n(X) & n(Y) & X \\= Y.")
    one, two = (prover.query(goal_of("pair(X,Y)")) for _ in range(2))
    pairs = [tuple(query.next().values.values()) for _ in range(6) for query in (one, two)]
    assert pairs[::2] == pairs[1::2] == [(x, y) for x in (1, 2, 3) for y in (1, 2, 3) if x != y]
    assert gc.isenabled()


# At bound 30, `wide` leaves 2**25 ways to reach the same cut-off.
WIDE = DOWN + "two. two. wide(0). wide(N) <- N>0 & two & M is N-1 & wide(M). "


def test_a_query_without_variables_does_not_wait_for_a_hopeless_shallow_search():
    assert outcomes(WIDE, "wide(25) & d(50)", most=1) == ["yes"]


@pytest.mark.parametrize(("last", "shown"), [("true", []), ("write(deep)", ["deep"])])
def test_an_answer_that_the_scout_found_shows_its_output_once_and_can_be_replayed(last, shown):
    prover = prover_for(WIDE + "step <- d(50). step <- write(lost) & fail.")
    written = []
    prover.write = written.append
    query = prover.query(goal_of(f"wide(25) & step & {last}"))
    assert isinstance(query.next(), Answer)
    query.replay()()
    assert written == shown


def test_shallow_answers_come_first_however_long_they_take():
    program = WIDE + "p(deep) <- wide(14) & d(50). p(shallow)."
    assert outcomes(program, "p(X)", most=2) == ["shallow", "deep"]


def test_an_index_looks_inside_structures_and_keeps_the_order_of_clauses():
    facts = [f"at(p({n % 10}, [{n // 10}]), {n})." for n in range(100)]
    program = " ".join([*facts[:50], "at(p(3, _), open). at(_, any).", *facts[50:]])
    assert outcomes(program, "at(p(3, [7]), X)") == ["open", "any", "73"]
    assert outcomes(program, "at(p(4, [1]), X)") == ["14", "any"]
    assert len(outcomes(program, "at(p(3, [_]), X)")) == 12
    predicate = prover_for(program).database.predicates["at", 2]
    assert len(predicate.candidates([goal_of("p(3, [7])"), None])) == 3


def test_a_chain_of_arithmetic_conditions_needs_no_scope():
    prover = prover_for("sign(N, S) <- (N > 0 -> S = 1 ; N =:= 0 -> S = 0 ; S = -1).")
    assert "open_scope" not in prover.compiled_source(("sign", 2))
