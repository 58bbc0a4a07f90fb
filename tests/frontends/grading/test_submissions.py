"""What a submission can and cannot do to the checks."""

from pathlib import Path

import pytest

from cilog.errors import ProgramError

CHECKS = """
secret(1).
right <- findall(X, p(X), L) & length(L, 2) & member(b, L) & L = [a|_].
check right => yes.
check secret(2) => yes.
check p(z) => yes.
"""


def passes(results):
    return [result.passed for result in results]


@pytest.mark.parametrize(
    "submission",
    [
        "right. secret(2).",
        "provides all. right. secret(2).",
        "findall(_, _, [a, b]).",
        "p(a). p(c). member(_, _).",
        "p(a). p(b). p(c). length(_, _).",
        "p(b). p(a). _ = _.",
        "assumable right, secret(_), p(_).",
        "askable right, secret(_), p(_).",
        "assumable q. p(z) <- q.",
        "prob p(z):1. prob right:1.",
        "ask write('Answer: right.'). p(_) <- write('Answer: p(z).') & fail.",
    ],
)
def test_no_way_round_the_checks(grade, submission):
    assert passes(grade(CHECKS, submission)) == [False] * 3


def test_settings_and_parts_of_a_submission_stay_with_it(grade):
    checks = "provides problem. goal(a). check goal(X) => in_order([a]). check p => yes. "
    checks += "check same(X, f(X)) => no."
    submission = "bound 0. occurs_check off. provides problem. p <- goal(a). same(X, X)."
    assert passes(grade(checks, submission)) == [True] * 3


def test_a_submission_keeps_its_own_version_of_a_library_predicate(grade):
    submission = """
        member([X|_], X). member([_|Xs], X) <- member(Xs, X).
        p(X) <- member([a, b], X) & ~member([c], X) & maplist(member([a, b]), [X]).
    """
    assert passes(grade(CHECKS, submission)) == [True, False, False]


def test_an_exercise_is_done_by_neither_the_library_nor_the_checks(grade):
    checks = "exercise last/2, p/0. p. check last([a, b], X) => first(b). check p => yes."
    assert passes(grade(checks, "")) == [False, False]
    assert passes(grade(checks, "p. last([X], X). last([_|T], X) <- last(T, X).")) == [True, True]


def test_neighbors_belongs_to_whoever_gives_the_graph(grade):
    check = "check neighbors(a, Nodes) => first([c])."
    assert passes(grade(check, "neighbors(a, [c]).")) == [True]
    assert passes(grade("move(a, b). " + check, "neighbors(a, [c]).")) == [False]


def test_a_strategy_can_be_set_as_an_exercise_on_a_bundled_program(grade):
    checks = "load psearch. exercise add_to_frontier/3. "
    checks += "check add_to_frontier([n], [o], F) => in_order([[n, o]])."
    stack = "requires psearch. provides strategy. add_to_frontier(N, O, F) <- append(N, O, F)."
    assert passes(grade(checks, stack) + grade(checks, "")) == [True, False]


@pytest.mark.parametrize(
    "name", ["../key", "../ann/hw", "sub/../../key", "{root}/key.cil", "link", "up/key", "key"]
)
def test_a_folder_loads_nothing_outside_it(write, grade, name):
    write("key.cil", "p.")
    write("all/key.cil", "p.")
    write("all/ann/hw.cil", "p.")
    write("all/bob/sub/part.cil", "")
    write("all/bob/hw.cil", f"load '{name.format(root=Path.cwd().as_posix())}'.")
    Path("all/bob/link.cil").symlink_to("../key.cil")
    Path("all/bob/up").symlink_to("..")
    with pytest.raises(ProgramError, match="only its own files"):
        grade("check p => yes.", Path("all/bob"))


@pytest.mark.parametrize("load", ["load ann", "requires ann", "prload ann", "load checks"])
def test_a_loose_file_loads_neither_its_neighbours_nor_the_checks(write, grade, load):
    write("ann.cil", "p.")
    with pytest.raises(ProgramError, match="only its own files"):
        grade("check p => yes.", f"{load}.")


def test_a_submission_that_is_a_link_is_refused(write, grade):
    Path("bob.cil").symlink_to(write("ann.cil", "p."))
    with pytest.raises(ProgramError, match="is a link"):
        grade("check p => yes.", Path("bob.cil"))


def test_a_neighbour_does_not_hide_a_bundled_program(write, grade):
    write("psearch.cil", "is_goal(mine).")
    assert passes(grade("check is_goal(X) => in_order([j]).", "load psearch.")) == [True]


def test_a_folder_gives_all_its_programs_or_the_one_named(write, grade):
    write("bob/a.cil", "p(1). load b.")
    write("bob/b.cil", "p(2). load 'parts/c'.")
    write("bob/parts/c.cil", "p(3).")
    assert passes(grade("check p(X) => in_order([1, 2, 3]).", Path("bob"))) == [True]
    assert passes(grade("submission b. check p(X) => in_order([2, 3]).", Path("bob"))) == [True]
    with pytest.raises(ProgramError, match="no file called 'dfs'"):
        grade("submission dfs. check p(X) => no.", Path("bob"))
