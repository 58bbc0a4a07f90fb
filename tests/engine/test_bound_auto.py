"""`bound auto` runs a correct program as `bound none` does, and a loop as `bound 30` does."""

import warnings
from io import StringIO
from itertools import count
from random import Random

import pytest
from queries import kb_with, outcomes
from sweeps import slow
from transcripts import Kind, Screen

from cilog import CilogWarning, LimitError
from cilog.engine import trampoline

DOWN = "d(0). d(N) <- N>0 & M is N-1 & d(M). "
CYCLE = "e(a,b). e(b,a). e(b,c). "
MEMBER = "mem(X,[X|_]). mem(X,[_|T]) <- mem(X,T). "


@pytest.fixture(autouse=True, params=["later", slow("at once")])
def direct_code(request, monkeypatch):
    if request.param == "at once":
        monkeypatch.setattr(trampoline, "WORK_BEFORE_DIRECT_CODE", 0)


def run(program, query, bound="auto", most=20):
    written = StringIO()
    with warnings.catch_warnings(action="error", category=CilogWarning):
        found = outcomes(kb_with(program, bound=bound, output=written), query, most)
    return found, written.getvalue()


def test_a_deep_test_comes_before_a_shallow_default():
    program = """
        fac(N,D) <- D*D=<N & N mod D=:=0. fac(N,D) <- D*D=<N & E is D+1 & fac(N,E).
        prime(N,no) <- fac(N,2). prime(_,yes).
    """
    assert run(program, "prime(1147,A)", most=1)[0] == ["prime(1147, no)"]
    number = 2_200_013**2  # long enough that it would be set aside, if it made no progress
    assert run(program, f"prime({number},A)", most=1)[0] == [f"prime({number}, no)"]


def test_a_failure_driven_loop_prints_everything():
    program = MEMBER + "go <- numlist(1,35,L) & mem(X,L) & writeln(X) & fail. go."
    assert run(program, "go") == (["go"], "".join(f"{n}\n" for n in range(1, 36)))


def test_a_deep_first_answer_does_not_wait_for_a_shallow_search():
    program = "ch(0,[]). ch(N,[C|R]) <- N>0 & member(C,[25,10,5,1]) & C=<N & M is N-C & ch(M,R)."
    coins = [25] * 39 + [10, 10, 1, 1, 1, 1]
    assert next(kb_with(program).ask("ch(999,L)"))["L"] == coins


def test_a_repeat_after_a_random_choice_is_no_loop():
    program = "roll(X) <- random_between(1,100,Y) & (Y=:=100 -> X=Y ; roll(X))."
    assert run(program, "roll(X)")[0] == ["roll(100)"]


def test_a_loop_with_no_shallow_answer_is_searched_deeper_and_prints_nothing_twice():
    program = "nat(0). nat(N) <- nat(M) & N is M+1."
    found, written = run(program, "nat(N) & writeln(N) & N*N>2000", most=1)
    assert found == ["nat(45) & writeln(45) & 45*45>2000"]
    assert written.split() == [str(n) for n in range(46)]


def test_a_loop_is_shown_while_its_search_goes_on():
    screen = Screen()

    def watch(message):
        if message.kind is Kind.HINT and "goes round in a loop" in message.text:
            seen.append(message.text)
            raise KeyboardInterrupt

    seen, screen.watch = [], watch
    program = "e(a,b). e(b,c). e(a,c). n(X,Y) <- e(X,Y). n(X,Y) <- e(Y,X). p(X,X). "
    clauses = f"{program}p(X,Y) <- n(X,Z) & p(Z,Y). ".split(". ")[:-1]
    screen.type(*(f"tell {clause}." for clause in clauses), "ask p(a,z).")
    assert "the data has a cycle" in seen[0]


LOOPS = {
    "left recursion": "r(X,Y) <- r(X,Z) & e(Z,Y). r(X,Y) <- e(X,Y).",
    "left recursion, base case first": "r(X,Y) <- e(X,Y). r(X,Y) <- r(X,Z) & e(Z,Y).",
    "a cycle": "r(X,Y) <- e(X,Z) & r(Z,Y). r(X,X).",
    "a cycle, base case first": "r(X,X). r(X,Y) <- e(X,Z) & r(Z,Y).",
    "a cycle that prints": "r(X,Y) <- writeln(X) & e(X,Z) & r(Z,Y). r(X,X).",
    "mutual recursion": "r(X,Y) <- s(X,Y). s(X,Y) <- e(X,Z) & r(Z,Y). s(X,X).",
}


@pytest.mark.parametrize(
    "before", ["true", "writeln(hello)", "(between(1,5000,_N) & e(c,_) ; true)"]
)
@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_has_the_answers_of_bound_30(name, before):
    query = f"{before} & r(a,Y)"
    found, written = run(CYCLE + LOOPS[name], query, most=200)
    expected, as_written = run(CYCLE + LOOPS[name], query, 30, most=200)
    assert found[-1] == "loop" and len(found) > 10
    if "between" in before and "print" in name:  # it is seen only some way past depth 30
        assert found[:-1] == expected[:-1]
    else:
        assert (found[:-1], written) == (expected[:-1], as_written)


def test_a_findall_of_ever_longer_paths_is_a_loop():
    program = CYCLE + "p(c,[c]). p(X,[X|P]) <- e(X,Y) & p(Y,P)."
    assert run(program, "findall(P,p(a,P),L)")[0] == ["loop"]


def test_only_the_loop_is_held_at_30():
    program = CYCLE + DOWN + LOOPS["left recursion"]
    assert run(program, "d(500) & r(a,c) & d(100000)", most=1)[0] == [
        "d(500) & r(a, c) & d(100000)"
    ]


@pytest.mark.parametrize("size", [40, slow(200)])
def test_a_long_cycle_is_a_loop_too(size):
    program = "".join(f"e(n{n},n{(n + 1) % size}). " for n in range(size)) + LOOPS["a cycle"]
    far = f"r(n0, n{size * 3 // 4})"
    assert run(program, far, most=1)[0] == [far]
    assert run(program, "r(n0,nowhere)")[0] == ["loop"]


@pytest.mark.parametrize(
    "step",
    [
        "N = [X|A]",
        *map(slow, ["append(A,[X],N)", "length(A,_) & N = [X|A]", "len(A,_) & N = [X|A]"]),
    ],
)
def test_a_growing_path_is_set_aside_with_a_note(step):
    program = f"""{CYCLE} len([],0). len([_|T],N) <- len(T,M) & N is M+1.
        p(X,Y,A,P) <- e(X,Z) & {step} & p(Z,Y,N,P). p(X,X,P,P)."""
    written = StringIO()
    kb = kb_with(program, output=written)
    with pytest.warns(CilogWarning, match="Clause 1 of p/4"):
        answer = next(kb.ask("writeln(hello) & p(a,c,[],P)"))
    assert len(answer["P"]) <= 30 and written.getvalue() == "hello\n"
    assert answer.proof().children


@pytest.mark.thorough
def test_a_branch_that_was_set_aside_goes_on_if_nothing_else_answers():
    program = """
        up(L) <- length(L,N) & N =:= 9000. up(L) <- up([x|L]).
        go <- up([]). go <- writeln(lost) & fail.
    """
    assert run(program, "go", most=1) == (["go"], "")


def counting(kb, signature="next_id(-I)"):
    calls = count(1)
    kb.predicate(signature)(lambda *arguments: next(calls))
    return calls


def test_a_python_predicate_is_called_once():
    kb = kb_with(DOWN + CYCLE + LOOPS["left recursion"])
    calls = counting(kb)
    answer = next(kb.ask("next_id(I) & d(400) & r(a,c)"))
    assert answer["I"] == 1 and answer.proof().children
    assert next(calls) == 2


def test_a_question_suspends_the_search():
    program = "askable q(_). chain(0). chain(N) <- N>0 & q(N) & next_id(_) & M is N-1 & chain(M)."
    asked = []
    kb = kb_with(program, asker=lambda goal: asked.append(goal) or True)
    calls = counting(kb)
    assert kb.ask("chain(400)")
    assert (len(asked), next(calls)) == (400, 401)


@pytest.mark.thorough
def test_a_query_with_too_many_effects_says_that_it_cannot_be_explained():
    kb = kb_with("")
    counting(kb)
    answer = next(kb.ask("forall(between(1, 100001, _), next_id(_))"))
    with pytest.raises(LimitError, match="100,000 effects"):
        answer.proof()


def terminating_program(random):
    """Each predicate counts down, or walks a list, and calls only those after it."""
    clauses = [MEMBER, "p4(N, N)."]
    for n in range(4):
        later = f"p{random.randint(n + 1, 4)}"
        depth = random.choice([0, 3, 28, 29, 30, 45, 120])
        side = ["true", "true", "write(N)", "~mem(N, [7, 33])", "N mod 37 =\\= 36", "K \\= N"]
        bodies = [
            f"p{n}(N, X) <- N > 0 & {random.choice(side)} & M is N-1 & p{n}(M, X).",
            f"p{n}(0, X) <- {later}({depth}, X).",
            random.choice(
                [
                    f"p{n}(0, X) <- numlist(1, {depth + 1}, L) & mem(X, L) & X mod 31 =:= 1.",
                    f"p{n}(1, X) <- findall(Y, {later}({depth}, Y), L) & length(L, X).",
                    f"p{n}(2, X) <- ({later}({depth}, Y) -> X = Y ; X = -1) & write(X).",
                    f"p{n}(N, N) <- N =:= 31 & ~mem(X, [1]) & {later}(2, X).",
                ]
            ),
        ]
        random.shuffle(bodies)
        clauses += bodies
    return "\n".join(clauses)


@pytest.mark.filterwarnings("ignore::cilog.CilogWarning")
@pytest.mark.parametrize("seeds", [16, slow(80)])
def test_terminating_programs_run_as_with_no_bound(seeds):
    deep = 0
    for seed in range(seeds):
        random = Random(seed)
        program, query = terminating_program(random), f"p0({random.choice([2, 35, 70])}, X)"
        expected = run(program, query, None)
        assert run(program, query) == expected, seed
        deep += expected != run(program, query, 30)
    assert deep > seeds // 2
