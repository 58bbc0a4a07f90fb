"""What the page shows at particular steps, against figures that were worked out by hand."""

from pathlib import Path

import pytest
from pages import Page

TREE = "max([min([3, 5]), min([2, 9])])"


@pytest.fixture
def drawn(command):
    def draw(programs, query, *options, program=None, status=0):
        arguments = *programs.split(), "--ask", query, *options, "--html", "run.html"
        assert command(*arguments, program=program)[0] == status
        return Page(Path("run.html").read_text("utf-8"))

    return draw


def test_a_town_shows_its_best_path_and_stays_expanded(drawn):
    step = drawn("psearch astar romania", "psearch([[arad]], P)").at(5)
    assert step.title == "A* search by psearch"
    assert [row[-1] for row in step.rows if row[1].startswith("[craiova")] == ["526", "615"]
    assert step.node("craiova").words == ["craiova", "f=526"]
    assert step.node("bucharest").words == ["bucharest", "f=418"]
    assert {*step.names("done")} == {"arad", "sibiu", "rimnicu_vilcea", "fagaras"}


@pytest.mark.parametrize("query", ["psearch([[a]], P)", "search(depth_first, a, [prune(none)], P)"])
def test_every_answer_is_marked_at_the_end(drawn, query):
    last = drawn("psearch shortcut", query, "--all").at(-1)
    assert sorted(last.names("chosen")) == [*"abcdegg"]
    assert (last.verdict.count("Answer: "), last.text) == (2, "The frontier is empty.")


@pytest.mark.parametrize("query", ["solve_csp([], S)", "X in 2..3 & label([X])"])
def test_the_last_of_all_solutions_is_drawn(drawn, query):
    program = "domain(x, [1, 2, 3]). constraint([x], <(1))."
    last = drawn("n_queens", query, "--all", program=program).at(-1)
    assert [node.words[-1] for node in last.marked("chosen")] == ["3"]
    assert "the last solution" in last.text


def test_a_solver_in_clauses_is_drawn_and_not_its_check_of_the_problem(drawn):
    page = drawn("australia arc_consistency", "arc_consistent([sa=blue, q=red], D)")
    assert page.at(1).title == "the solver in clauses"
    assert [page.at(n).node("wa").words[1] for n in (1, -1)] == ["red, green, blue", "red"]


@pytest.mark.parametrize(
    "query", ["alphabeta(%s, inf, M, V)", "best_move(alphabeta, %s, [], M, V)"]
)
def test_a_given_tree_is_there_at_once_and_each_step_marks_a_change(drawn, query):
    page = drawn("game_tree alphabeta", query % TREE)
    steps = [page.at(n) for n in range(1, len(page) + 1)]
    assert len(steps[0].nodes) == 7
    assert all(a.nodes != b.nodes for a, b in zip(steps, steps[1:], strict=False))
    [cut] = [step for step in steps if "cut: 2  (alpha=3 beta=2)" in step.text]
    assert cut.node("min([2, 9])").words == ["min", "α=3", "β=2"]
    assert steps[-1].names("chosen") == [TREE, "min([3, 5])", "3"]


def test_only_the_run_that_gave_the_answer_is_drawn(drawn):
    query = "member(T, [max([1, 2]), max([4, 7]), max([8, 9])]) & game_value(minimax, T, [], 7)"
    page = drawn("game_tree", query)
    assert {page.at(n).title for n in (1, -1)} == {"minimax from max([4, 7])"}


def test_a_visited_list_is_not_taken_for_the_path_of_a_long_search(drawn):
    program = """
        go([[N|P]|_], Seen, [N|Seen], [N|P]) <- N = 3.
        go([[N|P]|Rest], Seen, All, Path) <- N > 3 & go(Rest, [N|Seen], All, Path).
        go([[N|P]|Rest], Seen, All, Path) <- N < 3 & M is N + 1 & Side is N + 1000 &
            go([[Side, N|P], [M, N|P]|Rest], [N|Seen], All, Path).
    """
    page = drawn("", "go([[-160]], [], Visited, Path)", program=program)
    assert "middle of the run" in page.at(1).note
    assert page.at(-1).names("chosen") == [*map(str, range(-160, 4))]


@pytest.mark.thorough
def test_a_game_in_clauses_that_is_stopped_is_drawn_as_far_as_it_got(drawn):
    program = """
        initial(0). to_move(N, max) <- N mod 2 =:= 0. to_move(N, min) <- N mod 2 =:= 1.
        move(N, M, Next) <- between(1, 3, M) & Next is 3 * N + M & (N = 39 -> _ is oops ; true).
        terminal(N, N) <- N > 3000.
    """
    page = drawn("minimax", "minimax(0, inf, M, V)", program=program, status=2)
    assert page.at(1).title == "minimax from 0"
    assert "Only the first" in page.at(-1).note


def test_arc_consistency_lists_the_arc_taken_and_the_queue(drawn):
    program = """
        domain(V, [1, 2, 3]) <- member(V, [x, y, z]).
        constraint([x, y], <).  constraint([y, z], <).
    """
    page = drawn("", "propagate(arc_consistency, [], D)", program=program)
    step = page.at(5)
    assert step.text == "y->z removes 3 from y, and puts back x->y"
    assert step.rows == [["taken", "y->z", "y<z"], ["1", "z->y", "y<z"], ["2 new", "x->y", "x<y"]]
    assert page.at(-1).rows == [["x", "1"], ["y", "2"], ["z", "3"], ["possibilities", "1"]]


@pytest.mark.parametrize("view", ["sld", "derivation"])
def test_a_proof_procedure_has_its_query_and_answer(drawn, view):
    last = drawn("family", "grandparent(gaia, W)", "--view", view).at(-1)
    assert (last.query, last.verdict) == (
        "grandparent(gaia, W)",
        "Answer: grandparent(gaia, zeus).",
    )


def test_an_sld_step_names_its_clause_and_unifier(drawn):
    step = drawn("", "p(X)", "--view", "sld", program="p(f(Y)) <- q(Y). q(a).").at(3)
    assert step.rows == [
        ["from", "q(Y1)"],
        ["by", "q(a)"],
        ["unifier", "{Y1/a}"],
        ["resolvent", "success: X = f(a)"],
    ]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("program", "query"), [("sudoku", "solve_csp([], S)"), ("sudoku_grid", "solve(easy, G)")]
)
def test_a_sudoku_has_boxes_givens_and_a_place_for_each_digit(drawn, program, query):
    first = drawn(program, query).at(1)
    assert (len(first.marked("given")), len(first.marked("waiting") + first.marked("current"))) == (
        32,
        49,
    )
    assert all(node.words == [*"123456789"] for node in first.nodes if node.mark != "given")
    assert Path("run.html").read_text("utf-8").count('width="192" height="192"') == 9


def test_an_error_after_an_answer_leaves_that_answer_s_tree(drawn):
    query = "member(S, [max([1, 2]), chance([p(1, 3)])]) & minimax(S, inf, M, V)"
    last = drawn("game_tree minimax", query, "--all", status=2).at(-1)
    assert last.names("chosen") == ["max([1, 2])", "2"]
