"""What general code keeps or specialises changes no answer, however often it is used."""

import pytest
from queries import kb_with, values
from transcripts import Screen

pytestmark = pytest.mark.filterwarnings("ignore::cilog.CilogWarning")


def test_clause_sees_each_change_to_a_predicate_that_it_reads_often():
    kb = kb_with(
        "all(L) <- (between(1,99,_) & clause(p(_),_) & fail ; findall(X,clause(p(X),_),L))."
    )
    changes = ["assertz(p(1))", "asserta((p(2) <- q))", "retract(p(1))", "assertz(p(3))"]
    found = [values(kb, f"{change} & all(X)") for change in changes]
    assert found == [["[1]"], ["[2, 1]"], ["[2]"], ["[2, 3]"]]


def test_a_clause_matches_alike_however_often_it_is_read():
    kb = kb_with("p(f(X,[Y|Z]),X,a) <- q(Y,W) & r(W,Z). p(g,[],_).")
    heads = ["A,B,C", "f(1,L),B,C", "f(A,[A]),2,a", "f(1,_),2,C", "A,A,C", "A,[],b", "f(A,b),B,C"]
    rounds = [[list(map(str, kb.ask(f"clause(p({h}),Body)"))) for h in heads] for _ in range(9)]
    assert rounds[-1] == rounds[0] and list(map(len, rounds[0])) == [2, 1, 1, 0, 0, 1, 0]


@pytest.mark.parametrize("items", ["[1]", "[1,2,3,4,5,6]"])
def test_a_variable_stays_local_to_its_negation_in_a_goal_that_is_built(items):
    kb = kb_with(
        f"seen(ann,bob,{items}). who(ann). who(bob). free(X) <- who(X) & ~seen(X,_,{items})."
        " read(X) <- clause(free(X),(A & B)) & call(A) & call(B)."
        f" built(X) <- who(X) & L = [G] & G = (~seen(X,_,{items})) & member(H,L) & call(H)."
        f" chained(X) <- who(X) & f(G,G) = f(H,_) & L = [G,H] & G = (~seen(X,_,{items})) & call(H)."
    )
    for query in ("read(X)", "built(X)", "chained(X)"):
        assert [values(kb, query) for _ in range(25)] == [["bob"]] * 25


def test_a_call_with_a_structure_sees_what_has_been_asserted():
    kb = kb_with("alias(X,X). of(Z) <- alias(f(a),Z).")
    assert values(kb, "dynamic(alias/2) & of(X)") == values(kb, "of(X)") == ["f(a)"]
    assert values(kb, "assertz(alias(f(a),b)) & of(X)") == ["f(a)", "b"]


def test_a_call_site_sees_a_new_definition():
    kb = kb_with("twice(G,X) <- call(G,[a],Y) & call(G,[Y],X). go(X) <- twice(last,X).")
    assert values(kb, "go(X)") == ["a"]
    kb.tell("last(_,mine).")
    assert values(kb, "go(X)") == ["mine"]


def test_a_clause_with_many_calls_of_arg_compiles_to_code_in_proportion():
    def lines(count):
        body, screen = " & ".join(f"arg(1,T,A{n}) & nonvar(A{n})" for n in range(count)), Screen()
        screen.type(f"tell p(T) <- {body}.", "compiled p/1.")
        return screen.messages[-1].text.count("\n")

    assert lines(60) < 2.5 * lines(30)
