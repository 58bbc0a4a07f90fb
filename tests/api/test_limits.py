"""A knowledge base's own limits of time and memory."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cilog import KnowledgeBase, LimitError

ENDLESS = "?- catch((repeat, fail), _, true)"


def test_the_time_limit_stops_a_query_that_catches_everything_and_keeps_the_clauses():
    kb = KnowledgeBase(timeout=0.3)
    kb.tell("p.")
    with pytest.raises(LimitError, match=r"time limit of 0\.3 s"):
        bool(kb.ask(ENDLESS))
    assert kb.ask("p")


def test_it_stops_only_the_thread_that_asked():
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(lambda: bool(KnowledgeBase(timeout=0.1).ask(ENDLESS)))
        assert isinstance(asked.exception(), LimitError)


def test_a_debugger_works_after_a_limited_query():
    script = (
        "import sys, cilog; assert cilog.KnowledgeBase(timeout=60).ask('true');"
        "sys.settrace(lambda *_: None); (lambda: print('traced'))()"
    )
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60).strip() == b"traced"


def test_it_stops_a_load_and_undoes_it(tmp_path):
    (path := tmp_path / "endless.pl").write_text("p.\n:- repeat, fail.\n")
    kb = KnowledgeBase(timeout=0.3)
    with pytest.raises(LimitError):
        kb.load(path)
    assert not kb.ask("current_predicate(p/0)")


@pytest.mark.thorough
def test_the_memory_limit():
    kb = KnowledgeBase(memory=20)
    with pytest.raises(LimitError, match="memory limit of 20 MB"):
        bool(kb.ask("findall(L, (between(1, inf, _) & numlist(1, 1000, L)), _)"))


@pytest.mark.parametrize("limit", [0, -1, "5", float("nan")])
def test_a_limit_is_a_positive_number(limit):
    with pytest.raises(ValueError, match="above 0"):
        KnowledgeBase(timeout=limit)
