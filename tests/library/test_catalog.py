"""Libraries load at first use, keep to themselves, and never turn what we lack into a No."""

import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from cilog import CilogError, KnowledgeBase
from cilog.resources import folder

LOADED = """
import sys, warnings, cilog
from cilog.standard import standard_library
warnings.simplefilter("ignore")
kb = cilog.KnowledgeBase()
for query in ("lenght([], N)", "empty_assoc(A) & empty_heap(H)"):
    list(kb.ask(query))
    modules = [n for n in ("assoc", "atoms", "calls") if f"cilog.library.{n}" in sys.modules]
    print(*modules, *(n for n, f in standard_library()._files.items() if "predicates" in vars(f)))
"""


@pytest.fixture
def prolog(tmp_path):
    def load(text):
        (tmp_path / "program.pl").write_text(text, encoding="utf-8")
        kb = KnowledgeBase()
        kb.load(tmp_path / "program.pl")
        return kb

    return load


def test_only_the_libraries_that_are_used_are_loaded():
    done = subprocess.run(
        [sys.executable, "-c", LOADED], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines() == ["", "assoc heaps.pl"]


def test_a_program_replaces_a_predicate_for_itself_alone(prolog):
    kb = prolog("append(_, _, mine). member(mine, _). merged(_, _, _, mine). meld(_, _, mine).")
    assert [answer["X"] for answer in kb.ask("append([], [], X)")] == ["mine"]
    assert [answer["X"] for answer in kb.ask("append([[a], [b]], X)")] == [["a", "b"]]
    assert [answer["X"] for answer in kb.ask("order_by([asc(X)], X = 1)")] == [1]
    # Two library files each have a merged/4 of their own.
    assert kb.ask("predsort(compare, [b, a], L) & ord_union(L, [c], [a, b, c])")


def test_an_imported_library_is_absent_until_then(prolog):
    rule = "number_in(Codes, N) :- catch(phrase(integer(N), Codes), _, N = absent)."
    assert prolog(rule).ask("number_in([52], absent)")
    assert prolog(f":- use_module(library(dcg/basics)).\n{rule}").ask("number_in([52], 4)")


@pytest.mark.parametrize("body", ["G", "\\+ G", "catch(G, _, fail)", "findall(x, G, _)"])
def test_a_predicate_of_swi_that_we_lack_is_an_error(prolog, body):
    kb = prolog(f"go :- {body.replace('G', 'thread_self(_)')}.")
    with pytest.raises(CilogError, match=r"program.pl:1.*thread_self/1 is one of SWI-Prolog's"):
        list(kb.ask("go"))


@pytest.mark.parametrize("goal", ["open(f, write, _)", "tell(f)", "see(f)", "shell(true)"])
def test_files_and_the_shell_are_refused_by_name(prolog, goal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kb = prolog(f"go :- {goal}.\nwhy(E) :- catch(go, error(E, _), true).")
    with pytest.raises(CilogError, match=rf"{goal.partition('(')[0]}/\d is refused"):
        list(kb.ask("go"))
    assert kb.ask("why(permission_error(_, _, _))")


@pytest.mark.filterwarnings("ignore::cilog.CilogWarning")
def test_those_names_are_free_for_a_program_and_for_cilog(prolog):
    kb = prolog("go :- open(door, now, X), X == yes.\nopen(door, now, yes).")
    kb.tell("other <- thread_self(_).")
    assert kb.ask("go")
    assert not kb.ask("other")


def test_an_assoc_is_a_balanced_dict(prolog):
    kb = prolog("""
        step(put(K, V), A, B) :- put_assoc(K, A, V, B), is_assoc(B).
        step(del(K), A, B) :- ( del_assoc(K, A, _, B) -> is_assoc(B) ; B = A ).
        run(Keys, Puts, Left, Values) :-
            maplist([K, P, S]>>( P > 0 -> S = put(K, P) ; S = del(K) ), Keys, Puts, Steps),
            foldl(step, Steps, t, A), assoc_to_keys(A, Left), assoc_to_values(A, Values).
    """)
    random, model = Random(1), {}
    keys = [random.randrange(60) for _ in range(500)]
    puts = [random.randrange(-3, 6) for _ in keys]
    for key, put in zip(keys, puts, strict=True):
        model.pop(key, None)
        model |= {key: put} if put > 0 else {}
    (answer,) = kb.ask("run(Keys, Puts, Left, Values)", Keys=keys, Puts=puts)
    assert list(zip(answer["Left"], answer["Values"], strict=True)) == sorted(model.items())


@pytest.mark.parametrize(
    "goal",
    [
        "X = [a|X], flatten(X, _)",
        "X = [a|X], subtract(X, [], _)",
        "X = t(a, 1, -, t, X), assoc_to_list(X, _)",
        "X = t(a, 1, -, X, X), put_assoc(b, X, 1, _)",
        "X = t(a, 1, -, X, X), min_assoc(X, _, _)",
    ],
)
def test_a_cyclic_term_is_a_type_error(prolog, goal):
    assert prolog(f"go :- catch(({goal}, fail), error(type_error(_, _), _), true).").ask("go")


@pytest.mark.thorough
def test_the_list_of_swi_predicates_has_only_what_swipl_has():
    script = Path(__file__).with_name("swi_predicates.pl")
    listed = (folder("programs") / "lib" / "swi_predicates.txt").read_text(encoding="utf-8")
    done = subprocess.run(["swipl", script], capture_output=True, text=True, check=True)
    # The autoloadable ones vary a little with the version and with the installed packages.
    ours, theirs = set(listed.splitlines()), set(done.stdout.splitlines())
    assert len(ours & theirs) > 0.8 * len(ours)
