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


def test_reloading_keeps_a_file_in_its_place(screen):
    save(a="p(1). p(2).", b="p(3).")
    screen.type("load a. load b. tell p(4).")
    save(a="p(0). q.")
    screen.type("load './a.cil'.")
    assert clauses(screen) == "p(0). q. p(3). p(4)."
    save(b="p(5).")
    screen.type("reload.")
    assert clauses(screen) == "p(0). q. p(5). p(4)."
    assert "p/1 spans two files, a.cil and b.cil" in screen.said(Kind.WARNING)[0]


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


def test_a_circle_of_loads_is_named(screen):
    save(a="load b.", b="load a.")
    assert "a.cil loads b.cil loads a.cil" in screen.type("load a.")


def test_loads_that_multiply_are_refused(screen):
    save(f20="p.", **{f"f{n}": f"load f{n + 1}. load f{n + 1}." for n in range(20)})
    assert "more than 10,000 times" in screen.type("load f0.")


def test_queries_in_a_file_see_what_came_before_them(screen):
    query = "ask psearch([[a]], X)."
    save(a=f"load shortcut. load bfs. {query} load dfs. {query} ask is_goal(z).")
    assert screen.type("load a.").splitlines() == [
        "Answer: psearch([[a]], [g, c, a]).",
        "Answer: psearch([[a]], [g, e, d, b, a]).",
        "No. is_goal(z) doesn't follow from the knowledge base.",
        "CILOG theory a loaded.",
    ]
    assert screen.session.prompt == "cilog: "


def test_command_words_are_ordinary_names_in_a_file(screen):
    save(a="clear(a). load(b). quit. ask(c). tell d. askable(e). assumable f, g.\n:- dynamic h/1.")
    screen.type("load a.")
    facts = "clear(a). load(b). quit. ask(c). d."
    assert clauses(screen) == f"{facts} askable e. assumable f. assumable g."
    assert "skipped" in screen.said(Kind.WARNING)[0]


def test_where_a_file_is_looked_for(screen):
    Path("week").mkdir()
    save(
        **{"week/main": "load near. load far.", "week/near": "beside.", "near": "no.", "far": "f."}
    )
    Path("old.pl").write_text("old.")
    screen.type("load week/main. load old.")
    assert clauses(screen) == "beside. f. old."
    assert "Did you mean 'week/main'?" in screen.type("load 'week/mian'.")


def test_backslashes_in_a_file_name_are_not_escapes(screen):
    Path("hw/new").mkdir(parents=True)
    save(**{"hw/new/t": "found."})
    screen.type(r"load 'hw\new\t.cil'.")
    assert clauses(screen) == "found."


def test_own_file_may_share_a_name_with_a_bundled_one(screen):
    save(dfs="load dfs. mine.", psearch="broken(.")
    assert "[j, e, b, a]" in screen.type("load dfs.", "ask mine & psearch([[a]], X).")


def test_a_strategy_switches_a_students_own_program(screen):
    save(mine=OWN_SEARCH)
    assert "[t, r, s]" in screen.type("load mine.", "ask psearch([[s]], X).")
    assert "[t, m, l, s]" in screen.type("load dfs.", "ask psearch([[s]], X).")
    assert screen.said(Kind.HINT) == ["note: dfs.cil replaced add_to_frontier/3 from mine.cil"]
    screen.type("reload.")
    assert screen.type("listing add_to_frontier.").count("<-") == 1
    assert screen.type("listing is_goal.") == "is_goal(t).\n"


def test_a_part_takes_all_of_the_old_part_with_it(screen):
    save(a="kept. provides problem. h(1). n(a).", b="provides problem. n(b).")
    screen.type("load a. load b.")
    assert clauses(screen) == "kept. n(b)."


def test_requires_loads_only_what_is_missing(screen):
    save(lib="provides x. p(lib). provides y. q(lib). ask p(_).", a="q(a). requires lib.")
    screen.type("load a. load a.")
    assert sorted(clauses(screen).split()) == ["p(lib).", "q(a)."]
    assert not screen.said(Kind.ANSWER)


def test_reload_takes_in_edits_to_a_required_file(screen):
    save(lib="p(old).", a="first. requires lib. last.")
    screen.type("load a.")
    save(lib="p(new).")
    screen.type("reload.")
    assert clauses(screen) == "first. p(new). last."


def test_a_large_table_keeps_its_order_and_lines(screen):
    save(a="".join(f"e({n}, n{n}).\n" for n in range(3000)) + "provides more.\ne(x, y). e(z, w).")
    screen.type("load a.")
    kb = KnowledgeBase()
    kb.load("a")
    proofs = [answer.proof() for answer in kb.ask("member(A, [0, 1, 1500, 2999, x, z]) & e(A, _)")]
    assert [proof.children[-1].line for proof in proofs] == [1, 2, 1501, 3000, 3002, 3002]
    table = [f"e({n}, n{n})." for n in range(3000)]
    assert screen.type("listing.").splitlines() == [*table, "e(x, y).", "e(z, w)."]
    save(b="provides more.\ne(new, new).")
    screen.type("load b.")
    assert screen.type("listing.").splitlines()[2999:] == [table[-1], "e(new, new)."]


def test_prload_reads_prolog_and_refuses_a_cut(screen):
    save(a="p(X) :- q(X), \\+ r(X).", b="s :- !.")
    screen.type("prload a. prload b. reload.")
    assert clauses(screen) == "p(X) <- q(X) & ~r(X)."
    [error] = screen.said(Kind.ERROR)
    assert "cut" in error
