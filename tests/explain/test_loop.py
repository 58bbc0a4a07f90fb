"""The loop report names the cause, and doing what it says works."""

import re

import pytest
from queries import kb_with, outcomes

from cilog import CutOffError

EDGES = "e(a,b). e(b,c). "


def report(program, goal):
    with pytest.raises(CutOffError) as raised:
        list(kb_with(program).ask(goal))
    return str(raised.value)


def suggested(text):
    return " ".join(re.findall(r"^    (.*\.)$", text, re.MULTILINE))


def all_answers(program, goal):
    return sorted(set(map(str, kb_with(program).ask(goal))))


@pytest.mark.parametrize(
    "others", ["r(X,Y) <- e(X,Y). s(X,Y) <- r(X,Y).", "s(X,Y) <- r(X,Y). r(X,Y) <- e(X,Y)."]
)
@pytest.mark.parametrize("called", ["r", "s"])
def test_reordering_cures_left_recursion(called, others):
    text = report(f"{EDGES} r(X,Y) <- {called}(X,Z) & e(Z,Y). {others}", "r(a,Y)")
    assert "left recursion" in text
    assert all_answers(f"{EDGES} {suggested(text)} {others}", "r(a,Y)") == ["r(a, b)", "r(a, c)"]


def test_arithmetic_is_never_moved_before_its_input():
    assert "left recursion" not in report("n(0). n(N) <- n(M) & N is M+1.", "n(X)")


def test_a_second_predicate_cures_symmetry():
    text = report("next_to(a,b). next_to(A,B) <- next_to(B,A).", "next_to(a,c)")
    found = all_answers(f"next_to_given(a,b). {suggested(text)}", "next_to(X,Y)")
    assert found == ["next_to(a, b)", "next_to(b, a)"]


def test_a_second_predicate_cures_transitivity():
    text = report("in(a,b). in(b,c). in(X,Y) <- in(X,Z) & in(Z,Y).", "in(c,a)")
    found = all_answers(f"in_step(a,b). in_step(b,c). {suggested(text)}", "in(a,Y)")
    assert found == ["in(a, b)", "in(a, c)"]


def test_a_visited_list_cures_a_cycle():
    cyclic = f"{EDGES} e(c,a). "
    assert "has a cycle" in report(cyclic + "r(X,X). r(X,Y) <- e(X,Z) & r(Z,Y).", "r(a,d)")
    cured = "r(X,X,_). r(X,Y,V) <- e(X,Z) & ~member(Z,V) & r(Z,Y,[Z|V])."
    assert all_answers(cyclic + cured, "r(a,d,[a])") == []


def test_a_late_base_case_and_an_endless_generator():
    text = report("n(s(X)) <- n(X). n(z).", "n(X)")
    program = f"{suggested(text)} n(s(X)) <- n(X). z0(z)."
    assert outcomes(kb_with(program), "n(X)")[0] == "n(z)"
    assert "Put a goal that gives it one first" in report(program, "n(X) & z0(X)")
    assert all_answers(program, "z0(X) & n(X)") == ["z0(z) & n(z)"]


def test_breadth_first_is_offered_only_where_it_helps():
    program = "p <- p. p."
    assert "breadth_first" in report(program, "p")
    assert kb_with(program, bound=None, strategy="breadth_first").ask("p")
    for goal in ("findall(x, p, L)", "once(p)", "(p -> true ; true)"):
        assert "breadth_first" not in report(program, goal)
