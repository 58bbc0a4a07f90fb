"""The bundled search problems, against the lectures' figures and plain Python."""

import math
import random
from io import StringIO

import pytest

from cilog import Compound, KnowledgeBase

pytestmark = pytest.mark.filterwarnings("ignore:note.*dropped paths")

GOAL = [1, 2, 3, 8, 0, 4, 7, 6, 5]


def loaded(*programs, **settings):
    kb = KnowledgeBase(**settings)
    for program in programs:
        kb.load(program)
    return kb


def only(kb, query, **values):
    """Return the value of X in a query that must have exactly one answer."""
    [answer] = kb.ask(query, **values)
    return answer["X"]


def boards(count):
    chance = random.Random(0)
    return [chance.sample(range(9), 9) for _ in range(count)]


def steps_between(square, other):
    return abs(square // 3 - other // 3) + abs(square % 3 - other % 3)


def slides(board):
    blank = board.index(0)
    tiles = [tile for square, tile in enumerate(board) if steps_between(square, blank) == 1]
    return [[{0: tile, tile: 0}.get(item, item) for item in board] for tile in tiles]


@pytest.mark.parametrize(
    ("strategy", "km"), [("astar", 418), ("lowest_cost_first", 418), ("best_first", 450)]
)
def test_arad_to_bucharest(strategy, km):
    query = "start(_, City) & once(search(S, City, [cost(X)], _))"
    assert only(loaded("romania"), query, S=strategy) == km


def test_romania_is_a_whole_map_with_a_sound_heuristic():
    kb = loaded("romania")
    cities = {answer["C"] for answer in kb.ask("cost(C, _, _)")}
    assert len(cities) == 20
    assert {answer["C"] for answer in kb.ask("h(C, _) & position(C, _, _)")} == cities
    assert not kb.ask("cost(A, B, Km) & ~cost(B, A, Km)")
    assert not kb.ask("heuristic_fault(h, arad, _)")
    assert kb.ask("position(oradea, _, North) & position(giurgiu, _, South) & North > South")


def test_the_24_moves_slide_a_tile_into_the_blank():
    kb = loaded("eight_puzzle")
    assert len(list(kb.ask("move(_, _)"))) == 24
    for board in boards(40):
        assert only(kb, "neighbors(B, X)", B=board) == slides(board)


@pytest.mark.parametrize(("name", "length"), [("easy", 5), ("medium", 9), ("hard", 30)])
def test_the_lectures_boards(name, length):
    kb = loaded("eight_puzzle")
    moves = only(kb, "moves_to_goal(astar, Name, X)", Name=name)
    assert len(moves) == length
    board = only(kb, "start(Name, X)", Name=name)
    for move in moves:
        blank = board.index(0)
        square = blank + {"up": -3, "left": -1, "right": 1, "down": 3}[move]
        [board] = [after for after in slides(board) if after[square] == 0]
    assert board == GOAL


@pytest.mark.parametrize("goal", [GOAL, [1, 2, 3, 4, 5, 6, 7, 8, 0], list(range(9))])
def test_heuristics_and_solvability_follow_the_goal(tmp_path, goal):
    (tmp_path / "mine.cil").write_text(f"provides my_goal. goal({goal}).")
    kb = loaded("eight_puzzle", tmp_path / "mine.cil")
    for board in boards(30):
        steps = [steps_between(board.index(tile), goal.index(tile)) for tile in range(1, 9)]
        assert only(kb, "h(B, X) & manhattan(B, X)", B=board) == sum(steps)
        assert only(kb, "misplaced(B, X)", B=board) == sum(map(bool, steps))
    board, chance = goal, random.Random(1)
    for _ in range(30):
        board = chance.choice(slides(board))
        assert kb.ask("solvable(B)", B=board)
        assert not kb.ask("solvable(B)", B=[{1: 2, 2: 1}.get(tile, tile) for tile in board])


@pytest.mark.parametrize("board", [[1, 2, 3], [1, 1, 3, 8, 0, 4, 7, 6, 5]])
def test_what_is_not_a_board_is_not_solvable(board):
    assert not loaded("eight_puzzle").ask("solvable(B)", B=board)


def test_boards_are_drawn_and_printed_in_rows():
    output = StringIO()
    kb = loaded("eight_puzzle", output=output)
    assert only(kb, "board(B, X)", B=GOAL) == [[1, 2, 3], [8, " ", 4], [7, 6, 5]]
    assert len(list(kb.ask("print_boards([B])", B=GOAL))) == 1
    assert output.getvalue() == "1 2 3\n8 _ 4\n7 6 5\n-----\n"


def distances_from(start, cells):
    distances, queue = {start: 0}, [start]
    for row, column in queue:
        for cell in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
            if cell in cells and cell not in distances:
                distances[cell] = distances[row, column] + 1
                queue.append(cell)
    return distances


@pytest.mark.parametrize("seed", range(3))
def test_a_users_own_map(tmp_path, seed):
    chance = random.Random(seed)
    rows = ["." + "".join(chance.choices("..#", k=7)) for _ in range(5)]
    facts = [f"map_row({number}, {row!r})." for number, row in enumerate(rows, 1)]
    lines = ["load grid.", "provides map.", *facts, "start(top, at(1, 1)).", "goal(at(5, 1))."]
    (tmp_path / "maze.cil").write_text("\n".join(lines))
    kb = loaded("romania", tmp_path / "maze.cil")
    cells = {(r, c): cell for r, row in enumerate(rows, 1) for c, cell in enumerate(row, 1)}
    walls = [place for place, cell in cells.items() if cell == "#"]
    assert [(answer["R"], answer["C"]) for answer in kb.ask("wall(R, C)")] == walls
    assert only(kb, "grid_size(R, C) & X = [R, C]") == [5, 8]
    ground = cells.keys() - walls
    distances = distances_from((5, 1), ground)
    for place in sorted(ground):
        node = Compound("at", *place)
        assert only(kb, "euclidean(N, X)", N=node) == pytest.approx(math.dist(place, (5, 1)))
        for heuristic in "manhattan", "euclidean":
            found = kb.ask("search(astar, N, [heuristic(H), cost(X)], _)", N=node, H=heuristic)
            assert next((answer["X"] for answer in found), None) == distances.get(place)


def test_the_bundled_grid_needs_a_detour():
    kb = loaded("grid")
    assert only(kb, "start(far, N) & once(search(astar, N, [cost(X)], _))") == 15
    assert not kb.ask("start(far, N) & heuristic_fault(manhattan, N, _)")


@pytest.mark.parametrize(("first", "second"), [(4, 3), (5, 3), (6, 4), (9, 6)])
def test_jugs_measure_just_the_multiples_of_their_greatest_common_divisor(tmp_path, first, second):
    (tmp_path / "mine.cil").write_text(f"provides jugs. capacities({first}, {second}). goal(_).")
    kb = loaded("water_jugs", tmp_path / "mine.cil")
    found = kb.ask("search(breadth_first, jugs(0, 0), Path) & last(Path, jugs(X, _))")
    assert {answer["X"] for answer in found} == set(range(0, first + 1, math.gcd(first, second)))
