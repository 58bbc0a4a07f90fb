"""`show`, checked against the lecture's figures and against the native search."""

import json
import re

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.input.typeahead import get_typeahead
from prompt_toolkit.output import DummyOutput
from scenes import looks_after
from transcripts import Kind, Screen

from cilog.frontends.terminal.editor import Stepper
from cilog.pictures.scene import MAX_STEPS, Mark

STEP = "neighbors(N, Ns) & add_paths(Ns, [N|P], New)"
# Each is a breadth-first search of psearch's tree.
PROGRAMS = {
    "renamed and reordered": (
        "go(R, [[a]])",
        f"go([N|P], [[N|P]|_]) <- is_goal(N). "
        f"go(R, [[N|P]|Q]) <- {STEP} & append(Q, New, Z) & go(R, Z).",
    ),
    "visited list first": (
        "go([z], [[a]], R)",
        f"go(V, [[N|P]|Q], R) <- (is_goal(N) -> R = P ; {STEP} & append(Q, New, Z) "
        "& go([N|V], Z, R)).",
    ),
    "nodes": (
        "go([a])",
        "go([N|_]) <- is_goal(N). go([N|Q]) <- neighbors(N, Ns) & append(Q, Ns, Z) & go(Z).",
    ),
    "costs": (
        "go([0-[a]])",
        "go([_-[N|_]|_]) <- is_goal(N). go([C-[N|P]|Q]) <- D is C + 1 & neighbors(N, Ns) & "
        "findall(D-[M, N|P], member(M, Ns), New) & append(Q, New, Z) & go(Z).",
    ),
    "taken from the end": (
        "go([[a]])",
        "go(F) <- append(_, [[N|_]], F) & is_goal(N). "
        f"go(F) <- append(Q, [[N|P]], F) & {STEP} & reverse(New, W) & append(W, Q, Z) & go(Z).",
    ),
    "two predicates": (
        "go([[a]])",
        "go([X|Q]) <- try(X, Q). try([N|_], _) <- is_goal(N). "
        f"try([N|P], Q) <- {STEP} & append(Q, New, Z) & go(Z).",
    ),
    "difference list": (
        "go([[a]|E]-E)",
        "go([[N|_]|_]-_) <- is_goal(N). "
        f"go([[N|P]|Q]-E) <- {STEP} & append(New, E2, E) & go(Q-E2).",
    ),
}


def loaded(*names, clauses=""):
    screen = Screen()
    screen.type(*(f"load {name}." for name in names))
    screen.type(*(f"tell {clause}." for clause in clauses.rstrip(".").split(". ") if clause))
    assert not screen.said(Kind.ERROR)
    return screen


def steps(screen, query):
    return [line for line in screen.type(f"show {query}.").splitlines() if "Answer" not in line]


def considered(lines):
    return "".join(re.findall(r"considered: \W*(?:\d-\[)?([a-z])", "\n".join(lines)))


@pytest.mark.parametrize(("strategy", "order"), [("bfs", "abcdefghij"), ("dfs", "abdhiej")])
def test_the_lectures_order_with_each_step_once(strategy, order):
    assert considered(steps(loaded("psearch", strategy), "psearch([[a]], X)")) == order


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_frontier_is_recognised_in_any_form(name):
    query, clauses = PROGRAMS[name]
    assert considered(steps(loaded("psearch", clauses=clauses), query)) == "abcdefghij"


@pytest.mark.parametrize(
    ("programs", "native"),
    [
        (["bfs"], "breadth_first, arad, [prune(none)]"),
        (["astar"], "astar, arad, [prune(none)]"),
        (["best_first"], "best_first, arad, [prune(none)]"),
        (["dfs", "cycle_pruning"], "depth_first, arad, [prune(cycles)]"),
    ],
)
def test_clauses_and_native_search_show_the_same(programs, native):
    screen = loaded(*programs, "romania")
    shown = steps(screen, "psearch([[arad]], P)")
    assert len(shown) > 4
    native_steps = steps(screen, f"search({native}, P)")
    assert shown == [line for line in native_steps if not line.startswith("  tie: ")]


@pytest.mark.parametrize(
    ("query", "clauses"),
    [
        ("rev([a, b, c], [z], R)", "rev([], A, A). rev([X|T], A, R) <- rev(T, [X|A], R)."),
        ("fib([0, 1])", "fib([_, 8]). fib([A, B]) <- C is A + B & fib([B, C])."),
        ("sum([1, 2, 4, 8])", "sum([_]). sum([A, B|T]) <- C is A + B & sum([C|T])."),
    ],
)
def test_other_recursions_show_their_proof(query, clauses):
    screen = loaded(clauses=clauses)
    assert steps(screen, query) == screen.type(f"proof {query}.").splitlines()[1:]


@pytest.mark.parametrize("strategy", ["breadth_first", "iterative_deepening"])
def test_the_provers_own_strategy_repeats_no_step(strategy):
    screen = loaded("psearch")
    screen.type(f"strategy {strategy}.")
    assert "abcdefghijklmno".startswith(order := considered(steps(screen, "psearch([[a]], X)")))
    assert "j" in order


def test_more_shows_only_the_further_steps():
    for query in ("psearch([[a]], X)", "search(breadth_first, a, X)"):
        screen = loaded("psearch")
        screen.type(f"show {query}.")
        further = screen.type("more.").splitlines()
        assert considered(further) == "klmno"
        assert further[-2:] == ["frontier: []", "No more answers."]


@pytest.mark.parametrize("query", ["search(depth_first, 0, _)", "psearch([[0]], _)"])
def test_a_long_run_is_capped_and_still_answers(query, monkeypatch):
    monkeypatch.setattr("cilog.pictures.scene.MAX_EVENTS", 1000)
    screen = loaded("dfs")
    screen.type("replace neighbors(N, [M]) <- M is N + 1.", "replace is_goal(2000).")
    *shown, note, answer = screen.type(f"show {query}.").splitlines()
    is_native = query.startswith("search")
    assert len(shown) == 2 * MAX_STEPS + is_native
    assert max(map(len, shown)) < 140
    assert ("middle of the run" if is_native else "Only the first 300 steps") in note
    assert answer.startswith("Answer")


def test_a_search_that_is_stopped_shows_its_steps_first():
    shown = steps(loaded("psearch"), "search(breadth_first, a, [max_expanded(2)], X)")
    assert considered(shown).startswith("ab")
    assert shown[0] == "frontier: [[a]]"
    assert any(line.startswith("stopped") for line in shown)


def test_json_holds_the_steps(command):
    status, out, _ = command("psearch", "--ask", "psearch([[e]], X)", "--json", "--show")
    assert status == 0
    assert json.loads(out)["steps"][0] == ["frontier: [[e]]", "path being considered: [e]"]


@pytest.mark.parametrize("query", ["psearch([[a]], X)", "search(breadth_first, a, X)"])
def test_a_scene_is_a_tree_with_its_answer_marked(query):
    [scene] = loaded("psearch").scenes(query)
    assert "".join(node.label for node in scene.nodes) == "abcdefghijklmno"
    assert len(scene.edges) == 14
    looks = looks_after(scene, len(scene.steps))
    assert [n.label for n in scene.nodes if looks[n].mark is Mark.CHOSEN] == list("abej")


@pytest.mark.parametrize(
    ("keys", "kept", "left"),
    [
        ("q", 1, ""),
        (" \r bq", 3, ""),
        ("bbq", 1, ""),
        ("a", 5, ""),
        (" " * 5, 5, ""),
        ("ok", 5, "ok"),
    ],
)
def test_keys(keys, kept, left):
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        keyboard.send_text(keys)
        assert Stepper(list("vwxyz")).run() == kept
        assert "".join(press.data for press in get_typeahead(keyboard)) == left


@pytest.mark.parametrize("strategy", ["depth_first", "ida_star", "branch_and_bound"])
def test_a_search_between_the_answers_of_another_keeps_only_its_own_steps(strategy):
    screen = Screen()
    screen.type("load psearch.")

    def steps(query):
        return [[step.lines for step in scene.steps] for scene in screen.scenes(query)]

    outer, inner = f"search({strategy}, a, P)", "once(search(breadth_first, e, _))"
    first, *others = steps(f"{outer} & {inner} & P = []")
    assert [first] == steps(f"{outer} & P = []")
    assert others and others == steps(inner) * len(others)
