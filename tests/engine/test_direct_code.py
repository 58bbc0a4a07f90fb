"""Direct code changes nothing that a user can see: it is forced on and off, and compared."""

import os
import sys
import tracemalloc
from collections import Counter
from contextlib import suppress
from io import StringIO
from itertools import islice, product
from math import inf
from random import Random

import pytest
from moded_programs import ModedWriter, guarded_program
from queries import TooLong, interpreter, kb_with, outcomes, values, variant, variant_of
from random_programs import Writer
from sweeps import slow
from transcripts import Screen

from cilog import CilogError, KnowledgeBase
from cilog.engine import slices, trampoline
from cilog.engine.bound import DepthBound, Fault
from cilog.engine.compiler.direct.emit import Function
from cilog.engine.gates import DirectTrampoline
from cilog.engine.query import Query

PROGRAMS = int(os.environ.get("CILOG_RANDOM_PROGRAMS", "400")) // 8
MAX_STEPS = 2000

pytestmark = pytest.mark.filterwarnings("ignore::cilog.CilogWarning")


@pytest.fixture
def seen(monkeypatch):
    """Count the functions of direct code that have been run, and the times that it bailed out."""
    counts, source, close = Counter(), Function.source, DirectTrampoline.close

    def written(self):
        text = source(self)
        words = (
            "def",
            "yield",
            "hole",
            "stack",
            "ticks",
            "joined",
            "opened",
            "Backtrack",
            "is_cut",
        )
        counts.update(word for word in words if word in text)
        return text

    def closed(*arguments):
        counts["bail"] += 1
        close(*arguments)

    monkeypatch.setattr(slices, "MIN_ITEMS", 1)  # so that short lists become slices too
    monkeypatch.setattr(Function, "source", written)
    monkeypatch.setattr(DirectTrampoline, "close", closed)
    return counts


def both(kb, query, bound="auto", most=15):
    """Return a query's answers and its ending, which must not depend on direct code."""
    results, kb.bound = [], bound
    for work in (inf, 0):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(trampoline, "WORK_BEFORE_DIRECT_CODE", work)
            results.append(found := [])
            try:
                found.extend(map(variant_of, islice(kb.ask(query), most)))
            except CilogError as error:
                found.append(variant(f"{type(error).__name__} {error}"))
    assert results[1] == results[0], f"{query} at bound {bound}"
    return results[0]


@pytest.fixture
def limited(monkeypatch):
    """The library's clauses have no depth bound, so a random query can run for ever."""

    def worked(self, steps):
        self.work += steps
        if self.work > MAX_STEPS:
            raise TooLong

    monkeypatch.setattr(DepthBound, "worked", worked)


def compare_moded(seeds, folder):
    for seed in seeds:
        writer, kb = ModedWriter(seed), KnowledgeBase(output=StringIO())
        file = folder / f"moded{seed}.{'pl' if writer.is_prolog else 'cil'}"
        file.write_text(writer.program())
        kb.load(str(file))
        for bound in (1, 2, 3, 3, 3, 4, 4, 4):
            try:
                both(kb, writer.query(), bound)
            except TooLong:
                continue
            except AssertionError as error:
                error.add_note(f"seed {seed}\n{file.read_text()}")
                raise


def test_moded_programs_agree(seen, limited, tmp_path):
    compare_moded(range(PROGRAMS // 3), tmp_path)
    assert min(seen[kind] for kind in ("yield", "ticks", "bail")) > 3


@pytest.mark.thorough
def test_many_moded_programs_agree(seen, limited, tmp_path):
    compare_moded(range(PROGRAMS, 5 * PROGRAMS), tmp_path)
    assert min(seen[kind] for kind in ("yield", "ticks", "bail", "hole", "stack", "joined")) > 2


def test_general_code_agrees_with_the_interpreter_on_moded_programs(limited):
    """They also reach the shortcuts for type tests and for taking terms apart."""
    for seed in range(0, PROGRAMS, 2):
        writer = ModedWriter(seed)
        kb = kb_with(writer.program(), bound=3)
        for query in [writer.query() for _ in range(4)]:
            with suppress(TooLong, CilogError):
                kb.strategy = interpreter(MAX_STEPS // 4)
                expected = outcomes(kb, query, show=variant_of)
                kb.strategy = "depth_first"
                assert outcomes(kb, query, show=variant_of) == expected, (seed, query)


@pytest.mark.thorough
def test_unmoded_programs_agree(seen, limited):
    for seed in range(4 * PROGRAMS):
        writer = Writer(seed)
        kb = kb_with(writer.program())
        for bound in (1, 2, 3):
            with suppress(TooLong):
                both(kb, writer.query(), bound)
    assert seen["def"] > 10


@pytest.mark.parametrize("seeds", [range(16), slow(range(16, 8 * PROGRAMS))])
def test_clauses_that_exclude_each_other_agree(seeds, seen, limited, tmp_path):
    for seed in seeds:
        kb, file = KnowledgeBase(), tmp_path / f"guards{seed}.{'pl' if seed % 2 else 'cil'}"
        file.write_text(guarded_program(Random(seed), is_prolog=seed % 2))
        kb.load(str(file))
        for query, bound in product(("every(L)", "some(X,Y,R)", "firsts(L)"), (4, 5, 20)):
            try:
                both(kb, query, bound, most=60)
            except TooLong:
                continue
            except AssertionError as error:
                error.add_note(file.read_text())
                raise
    assert seen["is_cut"] > 2


LISTS = """
    len([],0). len([_|T],N) <- len(T,M) & N is M+1.
    down(0,[]). down(N,[N|T]) <- N>0 & M is N-1 & down(M,T).
    even([]). even([_|T]) <- odd(T). odd([_|T]) <- even(T).
    total([],0). total([H|T],S) <- H>3 & total(T,R) & S is R+H. total([H|T],S) <- H=<3 & total(T,S).
    split([],[],[]). split([H|T],A,B) <- (H>5 -> A=[H|C] & split(T,C,B) ; B=[H|D] & split(T,A,D)).
    count(N,N). count(I,N) <- I<N & J is I+1 & count(J,N).
    fib(0,1). fib(1,1). fib(N,F) <- A is N-1 & B is N-2 & B>=0 & fib(A,C) & fib(B,D) & F is C+D.
    half([H|_],X) <- X is 6//H. half([_|T],X) <- half(T,X).
    app([],L,L). app([H|T],L,[H|R]) <- app(T,L,R).
    queue([N|_],N). queue([N|Q],M) <- N<40 & A is 2*N & B is A+1 & member(L,[[A],[A,B]]) &
        app(Q,L,R) & queue(R,M).
    tree([X],X). tree(L,t(A,B)) <- app([X|P],[Y|S],L) & tree([X|P],A) & tree([Y|S],B).
    absent(X,L) <- ~member(X,L).
    go(A,C,D,E) <- app(A,[x],B) & app(B,[y],P) & app(B,[z],Q) & app(P,A,C) & app(Q,Q,D) & E=f(B).
    e(a,b). e(b,a). e(b,c). r(X,X). r(X,Y) <- e(X,Z) & r(Z,Y).
"""


@pytest.mark.parametrize(
    ("query", "count", "bails"),
    [
        ("down(5000,_L) & len(_L,N) & total(_L,S) & split(_L,_,B) & fail", 0, 0),
        ("count(0,50000)", 1, 0),
        ("call(down(50,L)) & call(split(L,A,B))", 1, 0),
        ("down(1,_) & call(split([1,9],A,A))", 0, 1),
        ("down(5000,_L) & even(_L) & fail", 0, 2),  # too deep for Python, once for each gate
        ("count(a,a)", 2, 2),  # an answer, and then an error
        ("count(0.5,2.5)", 1, 1),  # once, for the hope of integers
        ("fib(10,F)", 1, 1),
        ("queue([1,2,3,4,5,6,7],N) & N>30", 15, 0),
        ("down(9,_A) & go(_A,B,C,D)", 1, 0),
        ("tree([a,b,c,d,e],T)", 14, 3),  # once for each call that hoped for one answer
        ("tree([a,b,c,d,e],t(t(_,B),_))", 9, 3),
        ("half([1,2,0,3],X)", 3, 2),
        ("len([a|T],N) & N>1", 15, 1),
        ("X = f(_Y) & absent(X,[f(a)]) & member(_Y,[a,b])", 1, 1),
        ("r(a,Y)", 15, 0),
        ("r(a,z)", 1, 20),  # once for each deeper search,
    ],
)
def test_recursion_errors_and_loops(query, count, bails, seen):
    assert len(both(kb_with(LISTS), query)) == count
    assert seen["def"] and seen["bail"] <= bails


def test_a_change_to_a_distant_callee_is_seen():
    kb = kb_with("n(0,X) <- a(X). n(N,X) <- N>0 & M is N-1 & n(M,X). a(X) <- b(X). b(1).")
    assert values(kb, "n(9000,X)") == ["1"]
    for count in range(2, 10):  # on the way, b/1 becomes a table
        kb.tell(f"b({count}).")
        assert len(values(kb, "n(9000,X)")) == count
    kb.tell("b(X) <- X = last.")
    assert values(kb, "n(9000,X)")[-1] == "last"


@pytest.mark.parametrize("first", ["true", "write(once)", "assertz(done)"])
def test_a_long_conjunction_moves_to_direct_code_and_repeats_no_effect(first):
    output = StringIO()
    kb = KnowledgeBase(output=output)
    kb.tell(LISTS)
    kb.tell("square(N) <- down(90,L) & member(A,L) & member(B,L) & len([A,B],2) & N is A*B & N<3.")
    assert [answer["N"] for answer in kb.ask(f"{first} & square(N)")] == [2, 2, 1]
    assert output.getvalue() == "once" * ("write" in first)
    assert len(list(kb.ask("clause(done,true)"))) == ("done" in first)


def test_findall_keeps_each_list_that_a_generator_builds_in_place(seen):
    kb = kb_with("cut([],_). cut([H|T],[H|L]) <- cut(T,L). go(A) <- findall(P,cut(P,[a,b]),A).")
    assert both(kb, "go(A)") and values(kb, "go(X)") == ["[[], [a], [a, b]]"] and seen["hole"]


SLICED = """
    app([],L,L). app([H|T],L,[H|R]) <- app(T,L,R).
    pop([_|T],T). id(X,X). either(A,_,A). either(_,B,B).
    front([],_). front([H|T],[H|L]) <- front(T,L).
    rev([],[]). rev([H|T],R) <- rev(T,S) & app(S,[H],R).
    halves([],[]). halves([H|T],[P|R]) <- app(T,[H],P) & halves(T,R).
"""
SLICE_GOALS = [
    *["app({a},{b},{new})", "app({a},[x],{new})", "append({a},{b},{new})"] * 3,
    *["pop({a},{new})", "{a} = [_,_|{new}]", "{new} = [y|{a}]", "id({a},{new})"],
    *["either({a},{b},{new})", "front({new},{a})", "rev({a},{new})", "halves({a},{new})"],
    *["findall(Z,either({a},{b},Z),{new})", "msort({a},{new})", "app({new},[_|_],{a})"],
    *["({a} = {b} -> {new} = [] ; {new} = {a})", "~member(z,{a}) & app({a},{a},{new})"],
]


@pytest.mark.parametrize("seed", range(PROGRAMS // 5))
def test_slices_behave_as_lists(seed, seen, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(slices, "MIN_ITEMS", random.choice([1, 2, 6]))
    goals = [
        random.choice(SLICE_GOALS).format(
            a=f"L{max(random.randint(0, n), random.randint(0, n))}",
            b=f"L{random.randint(0, n)}",
            new=f"L{n + 1}",
        )
        for n in range(7)
    ]
    kb = kb_with(f"{SLICED} go(L0,L7,[L3,L5,L6]) <- {' & '.join(goals)}.")
    for bound in (None, 9):
        both(kb, "go([a,b,c],A,B)", bound)
    assert seen["def"]


def test_an_append_with_too_early_a_cut_never_reaches_its_base_case(tmp_path):
    kb, file = KnowledgeBase(), tmp_path / "cut.pl"
    file.write_text(
        "app(X,L,R) :- !, X = [H|T], R = [H|S], app(T,L,S). app([],L,L)."
        " go(R) :- app([a],[b],L), app(L,[c],R)."
    )
    kb.load(str(file))
    assert both(kb, "go(R)", bound=None) == []


def test_sampling_a_long_queue_does_not_copy_it():
    kb = kb_with("q(0,[X|_],X). q(K,[X|Q],Y) <- K>0 & J is K-1 & append(Q,[X,X],R) & q(J,R,Y).")
    tracemalloc.start()
    try:
        assert values(kb, "q(9000,[a],X)") == ["a"]
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("append", ["app", "append"])
def test_a_list_that_only_grows_by_appending_is_set_aside(append, monkeypatch):
    monkeypatch.setattr("cilog.engine.bound.MAX_DEPTH", 50_000)  # lest a failure fill the memory
    kb = kb_with(f"{SLICED} grow(L,X) <- {append}(L,[a],M) & grow(M,X). grow([],end).")
    notes = []
    monkeypatch.setattr(Query, "_remark", lambda self, tell, why: notes.append(why.fault))
    assert next(kb.ask("grow([],X)"))["X"] == "end" and notes == [Fault.GROWTH]


def test_a_loop_through_a_slice_is_reported(seen):
    kb = kb_with(f"{SLICED} turn([X|Q]) <- app(Q,[X],R) & turn(R).")
    with pytest.raises(CilogError, match=r"round in a loop:\s+turn\("):
        next(kb.ask("turn([1,2,3,4,5,6,7,8,9])"))
    assert seen["opened"]


def test_the_items_that_an_append_goes_through_count_as_work(seen, limited, monkeypatch):
    monkeypatch.setattr(trampoline, "WORK_BEFORE_DIRECT_CODE", 0)
    kb = kb_with("go(0,_). go(N,L) <- N>0 & append(L,[x],_) & M is N-1 & go(M,L).")
    with pytest.raises(TooLong):
        next(kb.ask("numlist(1,300,L) & go(20,L)"))
    assert seen["joined"]


def test_the_recursion_limit_is_left_alone():
    limit = sys.getrecursionlimit()
    assert values(kb_with(LISTS + "go(X) <- down(50000,L) & len(L,X)."), "go(X)") == ["50000"]
    assert sys.getrecursionlimit() == limit


def test_compiled_shows_each_analysis():
    screen = Screen()
    screen.type("tell f(0,1).", "tell f(N,F) <- N>0 & M is N-1 & f(M,G) & F is N*G.")
    screen.type("tell g(X,Y) <- f(X,Y) & write(Y).", "compiled f/2.", "compiled g/2.")
    screen.type("tell part(f(A),A).", "tell h(T,yes) <- member(T,[a]).")
    screen.type("tell h(T,A) <- ~member(T,[a]) & part(T,A).", "compiled h/2.")
    shown = "\n".join(message.text for message in screen.messages)
    assert "unfolded: part/2" in shown and "by a soft cut" in shown
    assert "+integer, -integer" in shown and "Answers: at most one" in shown
    assert "Arithmetic: on integers" in shown
    assert "write/1 may have an effect" in shown


@pytest.mark.parametrize(
    "rules",
    [
        "move(N,M) <- member(D,[1,7]) & M is N+D & M<300.",
        "move(N,M) <- member(D,[1,7]) & M is N+D+0*(1//(N-200)).",  # an error, far on
        "move(N,M) <- M is N+1. move(150,M) <- down(40,_) & M = 290. move(N,M) <- M is N+2.",
        "move(N,M) <- M is N+1. move(150,f(X)) <- functor(X,g,1).",
    ],
)
def test_callbacks_agree(rules, seen):
    kb = kb_with(f"{LISTS} {rules} is_goal(299). h(N,H) <- integer(N) & H is (299-N)//150.")
    for strategy in ("breadth_first", "astar"):
        for bound in ("auto", 30):
            assert both(kb, f"search({strategy}, 0, P)", bound, most=1)
    assert seen["def"]


@pytest.mark.parametrize("number", ["2.5", "'%d'", *map(slow, ["2", "1+1", "[]", "[1]", "2**70"])])
def test_an_operand_that_is_no_integer_is_never_taken_for_one(number, seen):
    forms = "X+1; X+Y; Y+X; X-Y; X*Y; X*2; X mod 2; Y mod X; X//Y; -7//X; min(X,Y); abs(X); X<<1"
    goals = [f"R is {form}" for form in forms.split("; ")]
    goals += [f"X {test} Y & R = yes" for test in ("<", ">=", "=:=", "=\\=")]
    for goal in goals:
        kb = kb_with(f"go(R) <- p([{number},-3],R). p([X,Y],R) <- {goal}.")
        both(kb, "go(R)")
    assert seen["def"]


def test_a_part_that_is_taken_out_twice_stays_dereferenced(seen):
    kb = kb_with(
        "p(L,R) <- L = [H|_] & H > 0 & L = [K|_] & K =:= 1 & R = one. go(L,R) <- p(L,R)."
        " q(L,R) <- L = [H|_] & H > 0 & (L = [_|_] & fail ; H =:= 1 & r(R)). r(yes)."
    )
    assert len(both(kb, "L = [X] & X = 1 & go(L,R)")) == len(both(kb, "L=[X] & X=1 & q(L,R)")) == 1


def test_long_ground_lists_are_compared(seen):
    kb = kb_with(f"{LISTS} go(N) <- down(3000,A) & down(N,B) & ~absent(A,[[],B]).")
    assert (len(both(kb, "go(3000)")), both(kb, "go(2999)"), seen["bail"]) == (1, [], 0)


def test_a_closure_from_general_code_reaches_direct_code(seen):
    kb = kb_with("add(N,X,Y) <- Y is X+N. less(X,Y) <- Y is X-1. loud(X,X) <- write('').")
    query = "member(G,[add(1),less,add(0.5),loud,less,none]) & maplist(G,[1,2],L)"
    assert len(both(kb, query)) == 5 and seen["hole"]


def test_direct_code_reads_dynamic_facts_as_they_are_at_each_call(seen, tmp_path):
    kb, file = KnowledgeBase(), tmp_path / "marks.pl"
    file.write_text(
        ":- dynamic mark/1, done/0."
        " free(N,N) :- \\+ mark(N), \\+ done, !. free(N,F) :- N < 9, M is N+1, free(M,F)."
        " any(N) :- between(1,3,N), \\+ mark(N), \\+ mark(0), \\+ done."
        " go(L) :- retractall(mark(_)), retractall(done), findall(F, step(F), L)."
        " step(F) :- member(C,[mark(1),mark(2),(mark(X):-X=3),done]), assertz(C), free(1,F)."
        " step(a(N)) :- retractall(mark(_)), retract(done), any(N), M is N+1, assertz(mark(M))."
    )
    kb.load(str(file))
    assert both(kb, "go(L)") and values(kb, "go(X)") == ["[2, 3, 4, a(1), a(3)]"]
    assert seen["def"]


@pytest.mark.parametrize(("step", "new"), [("step(1)", "step(10)"), ("step(1,_)", "step(10,_)")])
def test_a_suspended_call_sees_a_change_to_facts_that_were_not_dynamic(step, new):
    output = StringIO()
    kb = KnowledgeBase(output=output)
    kb.tell(
        f"{LISTS} {step}. n(X,X). n(X,Y) <- {step.replace('1', 'K')} & Z is X+K & n(Z,Y)."
        f" change(1) <- retract({step}) & assertz({new}) & write(once). change(X) <- X \\= 1."
        " from(Y) <- down(5000,_) & n(0,Y) & change(Y)."
    )
    assert [answer["Y"] for answer in islice(kb.ask("from(Y)"), 4)] == [0, 1, 11, 21]
    assert output.getvalue() == "once"


def test_facts_that_give_their_outputs_values_are_not_multiplied_out():
    screen = Screen()
    screen.type(
        *(f"tell turn({way},[{n},A],[A,{n}])." for way in ("up", "down") for n in range(12))
    )
    screen.type("tell twice(S,U) <- turn(up,S,T) & turn(down,T,U).", "compiled twice/2.")
    assert screen.messages[-1].text.count("\n") < 40


@pytest.mark.parametrize("query", ["count(0,1000000000000)", "fib(90,_)", "~spin"])
def test_ctrl_c_stops_direct_code(query, seen, monkeypatch):
    def worked(self, steps):
        if seen["def"]:
            raise KeyboardInterrupt

    kb = kb_with(LISTS + "spin <- len([],_) & between(1,inf,N) & N<0.", bound=None)
    monkeypatch.setattr(trampoline, "WORK_BEFORE_DIRECT_CODE", 0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(DepthBound, "worked", worked)
        next(kb.ask(query))
    assert values(kb, "fib(15,X)") == ["987"]


def test_ctrl_c_stops_a_comparison_of_terms_that_share_their_parts(seen, monkeypatch):
    def same(left, right):
        raise KeyboardInterrupt  # as it can in any loop that is written in Python

    monkeypatch.setattr("cilog.engine.compiler.direct.runtime.same", same)
    monkeypatch.setattr(trampoline, "WORK_BEFORE_DIRECT_CODE", 0)
    kb = kb_with(
        "t(0,a). t(N,f(T,T)) <- N>0 & M is N-1 & t(M,T). go <- t(22,A) & t(22,B) & A = B.",
        bound=None,
    )
    with pytest.raises(KeyboardInterrupt):
        next(kb.ask("go"))


def repeated(count, form, joiner=" & "):
    return joiner.join(form.format(n=n, after=n + 1) for n in range(count))


@pytest.mark.parametrize("size", [1, 17, 130, *map(slow, [15, 39, 42, 58, 88])])
def test_large_clauses_stay_within_pythons_limits(size):
    items, nested = repeated(size, "X{n}", ","), "f(" * size + "N" + ")" * size
    bodies = [
        "X0 = N & " + repeated(size, "X{after} is X{n}+1 & X{after} > 0") + f" & R = X{size}",
        repeated(size, "member(X{n}, [N])") + f" & R = [{items}]",
        "(" + repeated(size, "N =:= {after} -> R = {n}", " ; ") + " ; R = none)",
        repeated(min(size, 42), "(N > {n} -> X{n} = a ; X{n} = b)") + " & R = X0",
        f"R = {nested}",
        f"numlist(1, {size}, [{items}]) & R is " + repeated(size, "X{n}", "+"),
        "~(" * min(size, 58) + "N = 1" + ")" * min(size, 58) + " & R = N",
    ]
    for body in bodies:
        kb = kb_with(f"'a b'(N,R) <- {body}. 'a b'(_,last). go(R) <- 'a b'(1,R).")
        assert "Error" not in str(both(kb, "go(R)"))


def test_constants_do_not_each_get_a_plan(seen):
    kb = kb_with(
        "bits([B|L],N) <- (N = 0 -> true ; M is N-1 & bits([0,B|L],M) & bits([1,B|L],M))."
        " go <- bits([1],9)."
    )
    assert len(both(kb, "go")) == 1 and 0 < seen["def"] < 10


def test_arithmetic_tells_the_two_zeros_apart(seen):
    kb = kb_with(
        "sign(p(X),S) <- S is copysign(1.0,X). by_call([A,B]) <- sign(p(0.0),A) & sign(p(-0.0),B)."
        " inline(N,[A,B]) <- A is copysign(N,0.0) & B is copysign(N,-0.0). one(L) <- inline(1.0,L)."
    )
    for query in ("by_call(X)", "one(X)"):
        assert both(kb, query) and values(kb, query) == ["[1.0, -1.0]"]


PLANNER = """
    act(take(X),[free,clear(X)],[holds(X)]). act(put(X,Y),[holds(X),clear(Y)],[free,on(X,Y)]).
    all([],_). all([G|T],S) <- member(G,S) & all(T,S).
    plan(S,[]) <- member(on(a,b),S).
    plan(S,[A|P]) <- act(A,Needs,Adds) & all(Needs,S) & append(Adds,S,T) & plan(T,P).
    rule(app([],L,L),true). rule(app([H|T],L,[H|R]),app(T,L,R)).
    prove(true). prove(G) <- rule(G,B) & prove(B).
    splits(L,A,B) <- prove(app(A,B,L)).
"""


@pytest.mark.parametrize("query", ["plan([free,clear(a),clear(b)],P)", "splits([a,b,c],A,B)"])
def test_facts_with_variables_are_unfolded(query, seen):
    kb = kb_with(PLANNER)
    assert [len(both(kb, query, bound)) > 1 for bound in (1, 2, 3, 4, 5, 6, 7)][-1]
    assert seen["def"]


def test_a_change_to_a_fact_that_was_unfolded_is_seen():
    kb = kb_with("n(0,X) <- part(f(1,2),X). n(N,X) <- N>0 & M is N-1 & n(M,X). part(f(A,_),A).")
    assert values(kb, "n(9000,X)") == ["1"]
    kb.tell("part(f(_,B),B).")
    assert values(kb, "n(9000,X)") == ["1", "2"]


def test_a_value_that_is_computed_twice_lasts_across_a_recursion(seen):
    kb = kb_with("t(0,0). t(N,S) <- N>0 & M is N-1 & t(M,R) & U is R+M & K is N-1 & S is U+K.")
    assert values(kb, "t(9000,X)") == [str(9000 * 8999)] and seen["stack"]
