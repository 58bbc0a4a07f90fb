"""The real command, under a cap on memory, refuses what is too large and copes with the rest."""

import subprocess
import sys
from contextlib import chdir

import pytest
from commands import run_cilog
from sweeps import slow

from cilog import KnowledgeBase

PROGRAM = """
kept(yes).
runaway(X) <- runaway(s(X)) & kept(yes).
nest(0, z).
nest(N, s(T)) <- N > 0 & M is N - 1 & nest(M, T).
"""
COMPARED = "copy_term(T, U) & T = U & T == U & msort([T, U], _) & write(T)"


def run(folder, *arguments, typed="", megabytes=1000):
    resource = pytest.importorskip("resource")
    (folder / "program.cil").write_text(PROGRAM)
    cap = (megabytes * 2**20,) * 2
    done = subprocess.run(
        [sys.executable, "-m", "cilog", "program.cil", *arguments],
        cwd=folder,
        input=typed,
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: sys.platform == "linux" and resource.setrlimit(resource.RLIMIT_AS, cap),
    )
    assert "Traceback" not in done.stderr
    assert "internal error" not in done.stderr
    return done


def run_uncapped(folder, *arguments, typed=""):
    (folder / "program.cil").write_text(PROGRAM)
    with chdir(folder):
        done = run_cilog("program.cil", *arguments, typed=typed)
    assert "internal error" not in done.stderr
    return done


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ("ask X is 9**9**9.", "1,000,000 digits"),
        ("ask _X is 10**999999 & Y is _X*100.", "1,000,000 digits"),
        slow("ask _X is 10**999999 & Y is 10*_X.", "1,000,000 digits"),
        ("ask length(L, 100000000000).", "10,000,000 items"),
        ("bound none. ask runaway(a).", "memory"),
        slow("ask findall(L, (between(1, inf, _) & numlist(1, 10000, L)), _).", "limit"),
        ("load binary.", "is a binary file"),
        ("load folder.", "is a folder"),
    ],
)
def test_a_refusal_is_clear_and_keeps_the_clauses(tmp_path, typed, refusal):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the cap on memory")
    (tmp_path / "binary.cil").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "folder").mkdir()
    done = run(tmp_path, typed=f"{typed}\nask kept(X).\n", megabytes=500)
    assert refusal in done.stderr or "Out of memory" in done.stderr
    assert "Answer: kept(yes)." in done.stdout


@pytest.mark.parametrize(
    ("making", "ending"),
    [("numlist(1, 1000000, T)", "999999, 1000000]"), ("nest(100000, T)", "z" + ")" * 100_000)],
    ids=["long", "deep"],
)
@pytest.mark.thorough
def test_huge_terms_are_copied_unified_compared_sorted_and_written(tmp_path, making, ending):
    done = run(tmp_path, typed=f"tell go <- {making} & {COMPARED}.\nask go.\n")
    assert ending in done.stdout.replace(",1000000]", ", 1000000]")
    assert "Answer: go." in done.stdout


def test_a_deep_term_is_explained_traced_and_listed(tmp_path):
    deep = "s(" * 5000 + "z" + ")" * 5000
    typed = f"""tell big({deep}). tell p(X) <- big(X). tell f <- big(X) & kept(X).
    ask p(X). how. ok. ok. explain f. show p(X). ok. trace on. ask p(X). ok. listing big(X).\n"""
    done = run_uncapped(tmp_path, typed=typed)
    assert done.stdout.count(f"Answer: p({deep}).") >= 3
    assert f"big({deep})." in done.stdout


def test_a_deep_term_reaches_json_and_python(tmp_path):
    done = run_uncapped(tmp_path, "--json", "--ask", "nest(20000, T)")
    assert done.returncode == 0
    assert len(done.stdout) > 20_000
    kb = KnowledgeBase()
    kb.tell(PROGRAM)
    value = next(kb.ask("nest(20000, T)"))["T"]
    assert repr(value) == "Compound('s', " * 20_000 + "'z'" + ")" * 20_000
    assert value in {next(kb.ask("nest(20000, T)"))["T"]}
    assert value != value.args[0]
    assert kb.ask("nest(20000, T)", T=value)


def test_large_clauses_compile():
    kb = KnowledgeBase()
    body = " & ".join(f"next(X{n}, X{n + 1})" for n in range(500))
    kb.tell(f"next(A, B) <- B is A + 1. far(X0, X500) <- {body}. row({list(range(1000))}).")
    assert next(kb.ask("far(0, N)"))["N"] == 500
    assert next(kb.ask("row(L)"))["L"] == list(range(1000))
