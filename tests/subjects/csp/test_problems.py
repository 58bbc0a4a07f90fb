"""The bundled constraint problems, against known solutions and plain Python."""

from itertools import combinations, permutations, product
from pathlib import Path

import pytest
from sweeps import slow
from transcripts import Screen

from cilog import GoalError, KnowledgeBase

EASY = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"
HARD = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"

pytestmark = pytest.mark.filterwarnings('ignore:note. Type "conflict')


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def solved(problem, fact=None, solver="solve_csp([], S)"):
    """Return every solution as (variable, value) pairs, with `fact` in place of the problem's."""
    kb = KnowledgeBase()
    for program in (problem, "backtracking", "arc_consistency"):
        kb.load(program)
    if fact:
        Path("setting.cil").write_text(f"provides setting. {fact}.")
        kb.load("setting")
    return [[tuple(pair.args) for pair in answer["S"]] for answer in kb.ask(solver)]


def values(solution):
    return tuple(value for _, value in solution)


@pytest.fixture(params=["solve_csp([], S)", "backtracking(S)", "arc_consistency(S)"])
def solver(request):
    return request.param


def test_australia_has_18_colourings_and_none_in_two_colours(solver):
    maps = solved("australia", solver=solver)
    assert len(maps) == len(set(map(values, maps))) == 18
    assert list(dict(maps[0])) == ["wa", "nt", "q", "nsw", "v", "sa", "t"]
    assert ("red", "green", "red", "green", "red", "blue", "red") in map(values, maps)
    assert not solved("australia", "colours([red, green])", solver=solver)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, slow(6)])
def test_queens_are_those_of_brute_force(size, solver):
    expected = [
        columns
        for columns in permutations(range(1, size + 1))
        if all(abs(columns[a] - columns[b]) != b - a for a, b in combinations(range(size), 2))
    ]
    assert sorted(map(values, solved("queens", f"size({size})", solver=solver))) == expected


def test_eight_queens_have_92_solutions():
    assert len(solved("queens")) == len(solved("queens", solver="backtracking(S)")) == 92


@pytest.mark.parametrize(
    ("puzzle", "clues", "solver"),
    [
        ("hard", HARD, "solve_csp([], S)"),
        slow("easy", EASY, "backtracking(S)"),
        (f"'{EASY.replace('0', '.')}'", EASY, "solve_csp([], S)"),
        slow(f"'{EASY.replace('0', '.')}'", EASY, "arc_consistency(S)"),
    ],
)
def test_sudoku_has_one_solution_which_keeps_the_rules(puzzle, clues, solver):
    [digits] = map(values, solved("sudoku", f"puzzle({puzzle})", solver=solver))
    assert all(int(clue) in (0, digit) for clue, digit in zip(clues, digits, strict=True))
    for unit in (lambda n: n // 9, lambda n: n % 9, lambda n: (n // 27, n % 9 // 3)):
        assert len({(unit(n), digit) for n, digit in enumerate(digits)}) == 81
    assert set(digits) == set(range(1, 10))


@pytest.mark.parametrize("puzzle", [f"'{EASY[1:]}'", f"'{EASY}0'", f"'x{EASY[1:]}'", "medium"])
def test_a_mistyped_sudoku_is_an_error_and_never_no(puzzle, solver):
    with pytest.raises(GoalError):
        solved("sudoku", f"puzzle({puzzle})", solver=solver)


def test_a_sudoku_is_printed_row_by_row():
    shown = Screen().type("load sudoku.", "ask forall(solve_csp([], S), print_board(S)).")
    [digits] = map(values, solved("sudoku"))
    assert tuple(int(word) for word in shown.split() if word.isdigit()) == digits


@pytest.mark.parametrize(
    "solver", ["solve_csp([], S)", slow("backtracking(S)"), slow("arc_consistency(S)")]
)
def test_send_more_money(solver):
    [digit] = map(
        dict,
        ([p for p in s if type(p[0]) is str] for s in solved("send_more_money", solver=solver)),
    )
    words = ["".join(str(digit[letter]) for letter in word) for word in ("send", "more", "money")]
    assert words == ["9567", "1085", "10652"]


def test_zebra(solver):
    [house] = map(dict, solved("zebra", solver=solver))
    assert house["zebra"] == house["japanese"] == 5
    assert house["water"] == house["norwegian"] == 1


def test_timetables_are_those_of_brute_force(solver):
    expected = []
    for slots in permutations(product([9, 10, 11], ["hall", "studio"]), 5):
        (logic, search, games, lab, ethics), rooms = zip(*slots, strict=True)
        apart = [(logic, games), (search, ethics), (logic, search), (games, ethics)]
        if rooms[:2] == ("hall", "hall") and search < lab and all(a != b for a, b in apart):
            expected.append(slots)
    found = [
        tuple(tuple(slot.args) for slot in values(s)) for s in solved("timetable", solver=solver)
    ]
    assert expected
    assert sorted(found) == expected
