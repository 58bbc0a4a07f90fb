"""Backward analysis against value iteration, and king and rook against a board in Python."""

from itertools import permutations, product
from random import Random

import pytest
from sweeps import slow
from transcripts import PROGRAMS

from benchmarks import endgame as published
from cilog import KnowledgeBase
from cilog.errors import LimitError
from cilog.subjects.games.endgame import extend
from cilog.subjects.games.problem import Game, Player


def random_game(seed):
    """Return turns, moves and terminal values, with cycles, repeated turns and repeated moves."""
    random = Random(seed)
    states = range(random.randint(2, 25))
    values = [-7, -2.5, -1, 0, 0.5, 1, 3] if seed % 2 else [-1, 1]
    ends = {s: random.choice(values) for s in states if random.random() < 0.3}
    moves = {s: random.choices(states, k=random.randint(1, 3)) for s in states if s not in ends}
    return {s: random.choice(["max", "min"]) for s in moves}, moves, ends


def for_max(result):
    value, plies = result
    return value, -plies if value > 0 else plies


def value_iteration(turns, moves, ends):
    """Solve the game cut off as a draw after 1, 2, 3... plies, until that changes nothing."""
    results = dict.fromkeys(moves, (0, 0)) | {s: (value, 0) for s, value in ends.items()}
    while True:
        after = dict(results)
        for state, children in moves.items():
            choose = max if turns[state] == "max" else min
            value, plies = choose((results[child] for child in children), key=for_max)
            after[state] = (value, plies + 1) if value else (0, 0)
        if after == results:
            return results
        results = after


def native(turns, moves, ends):
    return Game(lambda s: Player(turns[s]), lambda s: list(enumerate(moves[s])), ends.get)


def as_clauses(turns, moves, ends):
    kb = KnowledgeBase()
    facts = [f"to_move({s}, {who})." for s, who in turns.items()]
    facts += [f"move({s}, to({child}), {child})." for s in moves for child in moves[s]]
    facts += [f"terminal({s}, {value})." for s, value in ends.items()]
    kb.tell(" ".join(facts))
    return kb


def first(kb, query):
    return next(iter(kb.ask(query)))


@pytest.mark.parametrize("one_by_one", [False, True])
def test_random_cyclic_games_agree_with_value_iteration(one_by_one):
    for seed in range(500):
        rules, table = random_game(seed), {}
        expected = value_iteration(*rules)
        for starts in [[s] for s in reversed(expected)] if one_by_one else [expected]:
            extend(table, native(*rules), starts)
        assert {s: entry[1:] for s, entry in table.items()} == expected, seed


def test_the_predicate_agrees_with_value_iteration():
    for seed in range(20):
        rules = random_game(seed)
        kb = as_clauses(*rules)
        for state, (value, plies) in value_iteration(*rules).items():
            answer = first(kb, f"endgame_value({state}, V, P)")
            assert (answer["V"], answer["P"]) == (value, plies if value else "none"), seed


@pytest.mark.parametrize("algorithm", ["minimax", "alphabeta"])
@pytest.mark.parametrize("options", ["endgame", "endgame, depth(1)", "endgame, depth(3)"])
@pytest.mark.parametrize("seeds", [5, slow(25)])
def test_search_takes_the_quickest_win_and_the_slowest_loss(seeds, algorithm, options):
    for seed in range(seeds):
        rules = random_game(seed)
        kb, results = as_clauses(*rules), value_iteration(*rules)
        for state in rules[1]:
            answer = first(kb, f"best_move({algorithm}, {state}, [{options}], to(Next), V)")
            value, plies = results[state]
            assert answer["V"] == value
            assert results[answer["Next"]] == (value, plies - 1 if value else 0), (seed, state)


def test_the_limit_adds_nothing_to_the_table():
    endless = Game(lambda n: Player.MAX, lambda n: [("up", n + 1)], {-1: 1}.get)
    table = {}
    extend(table, endless, [-1])
    with pytest.raises(LimitError, match="limit of 100 positions"):
        extend(table, endless, [0], limit=100)
    assert list(table) == [-1]


def chess(size):
    """King and rook against king on (file, rank) pairs, with no use of symmetry."""
    squares = list(product(range(size), repeat=2))

    def touch(a, b):
        return max(abs(a[0] - b[0]), abs(a[1] - b[1])) <= 1

    def rays(rook, *blockers):
        for df, dr in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            to = rook
            while (to := (to[0] + df, to[1] + dr)) in squares and to not in blockers:
                yield to

    turns, moves, ends = {}, {}, {"taken": 0}
    for king, rook, black in permutations(squares, 3):
        if touch(king, black):
            continue
        attacked = set(rays(rook, king))
        steps = [s for s in squares if s != black and touch(s, black) and not touch(s, king)]
        replies = [("white", king, rook, s) for s in steps if s not in attacked]
        state = ("black", king, rook, black)
        if replies:
            turns[state], moves[state] = "min", ["taken" if s[3] == rook else s for s in replies]
        else:
            ends[state] = int(black in attacked)
        if black not in attacked:
            state = ("white", king, rook, black)
            steps = [s for s in squares if touch(s, king) and not touch(s, black)]
            turns[state] = "max"
            moves[state] = [("black", s, rook, black) for s in steps if s not in (king, rook)]
            moves[state] += [("black", king, s, black) for s in rays(rook, king, black)]
    return turns, moves, ends


def king_rook(size):
    kb = KnowledgeBase()
    rules = PROGRAMS["king_rook"].read_text("utf-8").partition("provides problem.")[2]
    kb.tell(rules.replace("size(8).", f"size({size})."))
    return kb


@pytest.mark.parametrize("size", [3, slow(4)])
def test_every_position_of_a_small_board_agrees_with_brute_force(size):
    results = value_iteration(*chess(size))
    del results["taken"]
    kb = king_rook(size)
    for (side, *squares), (value, plies) in results.items():
        names = ", ".join(f"{'abcd'[file]}{rank + 1}" for file, rank in squares)
        assert kb.ask(f"endgame_value(krk({side}, {names}), {value}, {plies if value else 'none'})")


def test_search_mates_on_the_real_board_in_the_plies_that_the_table_says():
    kb = king_rook(5)
    kb.tell("""
        game(S, 0) <- terminal(S, 1).
        game(S, N) <- ~terminal(S, _) & best_move(alphabeta, S, [endgame], Move, 1) &
            move(S, Move, Next) & game(Next, M) & N is M + 1.
    """)
    answer = first(kb, "S = krk(white, e5, d5, b2) & endgame_value(S, 1, P) & game(S, N)")
    assert answer["N"] == answer["P"] > 10


@pytest.mark.thorough
def test_the_full_board_gives_the_published_counts():
    kb = king_rook(8)
    assert published.black_to_move(kb) == (published.DRAWN, published.MATES)
    assert published.DRAWN + sum(published.MATES) == 28_056
