from pathlib import Path

import pytest
from transcripts import Kind, Screen

from cilog import KnowledgeBase

OWN_SEARCH = """
neighbors(s, [l, r]). neighbors(l, [m]). neighbors(m, [t]). neighbors(r, [t]). neighbors(t, []).
is_goal(t).
psearch([[N|P]|_], [N|P]) <- is_goal(N).
psearch([[N|P]|F], S) <- neighbors(N, Ns) & findall([M,N|P], member(M, Ns), New) &
    add_to_frontier(New, F, F2) & psearch(F2, S).
add_to_frontier(New, Old, F) <- append(Old, New, F).
"""


@pytest.fixture
def screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Screen()


def save(**files):
    for name, text in files.items():
        Path(f"{name}.cil").write_text(text, "utf-8")


def clauses(screen):
    return screen.type("listing.").replace("\n", " ").strip()


@pytest.mark.parametrize(
    "outer", ["load b. p(1).", "p(1). load b.", "p(1). load b. p(2). load c. p(3).", "load c."]
)
def test_loading_twice_is_the_same_as_loading_once(screen, outer):
    save(a=outer, b="p(b).", c="p(c1). load b. p(c2).")
    screen.type("tell p(first). load a. tell p(last).")
    once = clauses(screen)
    for again in ("a", "b", "a"):
        screen.type(f"load {again}.")
        assert clauses(screen) == once
    assert once.count("p(b)") == 1


def test_a_failed_load_reports_every_error_and_changes_nothing(screen):
    save(a="p(1).", b="ok.\nq(.\ntrue.")
    screen.type("load a.")
    save(a="p(2).\nbound 3.\nask write(ran).\nload b.\nload nowhere.\nr :- s.\nbound deep.")
    assert not screen.session.load("a")
    places = [error.split(":")[:2] for error in screen.said(Kind.ERROR)]
    assert places == [["a.cil", n] for n in "567"] + [["b.cil", n] for n in "23"]
    assert not screen.said(Kind.OUTPUT)
    assert screen.type("listing.", "bound.") == "p(1).\nCurrent depth bound is auto\n"


def test_an_interrupted_load_changes_nothing(screen):
    save(a="p(1).")
    screen.type("load a.")
    save(a="p(2). bound 9. ask nl.")
    screen.stop_at_output(KeyboardInterrupt)
    assert not screen.session.load("a")
    assert screen.type("listing.", "bound.") == "p(1).\nCurrent depth bound is auto\n"


def test_loads_that_multiply_are_refused(screen):
    save(f20="p.", **{f"f{n}": f"load f{n + 1}. load f{n + 1}." for n in range(20)})
    assert "more than 10,000 times" in screen.type("load f0.")


def test_a_strategy_switches_a_students_own_program(screen):
    save(mine=OWN_SEARCH)
    assert "[t, r, s]" in screen.type("load mine.", "ask psearch([[s]], X).")
    assert "[t, m, l, s]" in screen.type("load dfs.", "ask psearch([[s]], X).")
    assert screen.said(Kind.HINT) == ["note: dfs.cil replaced add_to_frontier/3 from mine.cil"]
    screen.type("reload.")
    assert screen.type("listing add_to_frontier.").count("<-") == 1
    assert screen.type("listing is_goal.") == "is_goal(t).\n"


def test_requires_loads_only_what_is_missing(screen):
    save(lib="provides x. p(lib). provides y. q(lib). ask p(_).", a="q(a). requires lib.")
    screen.type("load a. load a.")
    assert sorted(clauses(screen).split()) == ["p(lib).", "q(a)."]
    assert not screen.said(Kind.ANSWER)


def test_a_large_table_keeps_its_order_and_lines(screen):
    save(a="".join(f"e({n}, n{n}).\n" for n in range(3000)) + "provides more.\ne(x, y). e(z, w).")
    screen.type("load a.")
    kb = KnowledgeBase()
    kb.load("a")
    proofs = [answer.proof() for answer in kb.ask("member(A, [0, 1, 1500, 2999, x, z]) & e(A, _)")]
    assert [proof.children[-1].line for proof in proofs] == [1, 2, 1501, 3000, 3002, 3002]
    table = [f"e({n}, n{n})." for n in range(3000)]
    assert screen.type("listing.").splitlines() == [*table, "e(x, y).", "e(z, w)."]
    save(b="provides more.\nf(new, new).")
    screen.type("load b.")
    assert screen.type("listing.").splitlines()[2999:] == [table[-1], "f(new, new)."]
