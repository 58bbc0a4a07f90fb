"""The bundled games, against published counts and against their rules written out in Python."""

import random
from collections import Counter
from functools import cache
from itertools import permutations, product

import pytest
from sweeps import seeds_up_to, slow
from transcripts import Screen

from cilog import Compound, KnowledgeBase

GAMES = ["hexapawn", "tictactoe", "othello", "game_tree", "bear_off", "whist", "battleship"]


def loaded(*programs):
    kb = KnowledgeBase()
    for program in programs:
        kb.load(program)
    return kb


def only(kb, query, **values):
    (answer,) = kb.ask(query, **values)
    return answer


def named(kb, name):
    return only(kb, "start(Name, S)", Name=name)["S"]


def moves(kb, state):
    return [(answer["M"], answer["N"]) for answer in kb.ask("move(S, M, N)", S=state)]


def census(game):
    """Return the nodes of a game's tree, its complete games and its positions."""
    kb = loaded(game)
    kb.tell("""
        child(S, N) <- ~terminal(S, _) & move(S, _, N).
        layer(States, Arcs) <- findall(S-N, (member(S, States) & child(S, N)), Arcs).
        ends(States, Ends) <- findall(S, (member(S, States) & terminal(S, _)), Ends).
    """)
    states = [only(kb, "initial(S)")["S"]]
    paths, seen, nodes, games = Counter([repr(states[0])]), set(), 0, 0
    while states:
        answer = only(kb, "layer(States, Arcs) & ends(States, Ends)", States=states)
        seen |= set(paths)
        nodes += paths.total()
        games += sum(paths[repr(end)] for end in answer["Ends"])
        below, children = Counter(), {}
        for parent, child in (arc.args for arc in answer["Arcs"]):
            children[repr(child)] = child
            below[repr(child)] += paths[repr(parent)]
        paths, states = below, list(children.values())
    return nodes, games, len(seen)


@pytest.mark.parametrize(
    ("game", "counts"),
    [("hexapawn", (252, 134, 135)), slow("tictactoe", (549_946, 255_168, 5_478))],
)
def test_size_of_the_game(game, counts):
    assert census(game) == counts


def test_tictactoe_is_a_draw_that_alphabeta_finds_in_the_textbook_count():
    answer = only(loaded("tictactoe"), "initial(S) & game_value(alphabeta, S, [nodes(N)], V)")
    assert (answer["V"], answer["N"]) == (0, 18_297)


def test_tictactoe_named_positions():
    kb = loaded("tictactoe")
    query = "start(corner, S) & move(S, M, N) & game_value(alphabeta, N, [], 0)"
    assert [answer["M"] for answer in kb.ask(query)] == [5]
    assert kb.ask("start(fork, S) & game_value(alphabeta, S, [], 1)")
    assert only(kb, "initial(S) & move(S, 5, N) & evaluate(N, V)")["V"] == 0.4


def test_black_wins_hexapawn():
    assert only(loaded("hexapawn"), "initial(S) & game_value(minimax, S, [], V)")["V"] == 10


def test_hexapawn_worked_positions():
    kb = loaded("hexapawn")
    replies = kb.ask("start(three_replies, S) & move(S, _, N) & evaluate(N, V)")
    assert [answer["V"] for answer in replies] == [0, 1, 1]
    query = "start(four_moves, S) & move(S, _, N) & game_value(minimax, N, [depth(1)], V)"
    assert [answer["V"] for answer in kb.ask(query)] == [10, 1, 1, -10]
    query = "start(four_moves, S) & best_move(minimax, S, [depth(2)], M, 10) & move(S, M, N)"
    rows = only(kb, f"{query} & board(N, Rows)")["Rows"]
    assert ["".join(row) for row in rows] == ["B.W", ".W.", "B.B"]
    assert kb.ask("start(blockade, S) & move(S, c3-c2, N) & terminal(N, 10) & evaluate(N, 10)")


@pytest.mark.parametrize(("height", "width"), [(3, 1), (4, 2), (3, 4), (5, 3)])
def test_hexapawn_on_other_boards(height, width, tmp_path):
    (tmp_path / "size.cil").write_text(f"provides size. board_size({height}, {width}).")
    kb = loaded("hexapawn", tmp_path / "size.cil")
    state = only(kb, "initial(S)")["S"]
    assert state.args[1] == [["w"] * width, *[["e"] * width] * (height - 2), ["b"] * width]
    assert len(moves(kb, state)) == width
    assert only(kb, "game_value(alphabeta, S, [table], V)", S=state)["V"] in (10, -10)


@pytest.mark.thorough
def test_othello_move_sequences():
    kb = loaded("othello")
    kb.tell("""
        after(0, S, S).
        after(D, S, End) <- D > 0 & move(S, _, N) & E is D - 1 & after(E, N, End).
        count(D, N) <- initial(S) & findall(x, after(D, S, _), All) & length(All, N).
    """)
    counts = [answer["N"] for answer in kb.ask("between(1, 6, D) & count(D, N)")]
    assert counts == [4, 12, 56, 244, 1_396, 8_200]


def othello_moves(rows, mine, theirs):
    """Return each legal square's name and the board after it, in reading order."""
    discs = {(r, c): disc for r, row in enumerate(rows) for c, disc in enumerate(row)}
    found = {}
    for r, c in (square for square, disc in discs.items() if disc == "."):
        turned = set()
        for down, right in product((-1, 0, 1), repeat=2):
            line = [(r + down, c + right)]
            while discs.get(line[-1]) == theirs:
                line.append((line[-1][0] + down, line[-1][1] + right))
            if discs.get(line[-1]) == mine:
                turned.update(line[:-1])
        if turned:
            after = discs | dict.fromkeys([*turned, (r, c)], mine)
            found[f"{'abcdefgh'[c]}{r + 1}"] = [[after[i, j] for j in range(8)] for i in range(8)]
    return found


@pytest.mark.parametrize("seed", seeds_up_to(1, 3))
def test_whole_games_of_othello_follow_the_rules(seed):
    kb, chance = loaded("othello"), random.Random(seed)
    state, rows = (only(kb, "initial(S) & board(S, Rows)")[name] for name in ("S", "Rows"))
    mine, theirs = "BW"
    while (legal := othello_moves(rows, mine, theirs)) or othello_moves(rows, theirs, mine):
        offered, legal = dict(moves(kb, state)), legal or {"pass": rows}
        assert list(offered) == list(legal)
        assert not kb.ask("terminal(S, _)", S=state)
        move = chance.choice(list(legal))
        state, rows, mine, theirs = offered[move], legal[move], theirs, mine
        assert only(kb, "board(S, Rows)", S=state)["Rows"] == rows
    lead = sum(row.count("B") - row.count("W") for row in rows)
    assert only(kb, "terminal(S, V)", S=state)["V"] == lead + 100 * ((lead > 0) - (lead < 0))


def test_othello_pass():
    kb = loaded("othello")
    ((move, state),) = moves(kb, named(kb, "must_pass"))
    assert (move, [square for square, _ in moves(kb, state)]) == ("pass", ["c1", "c8"])


@pytest.mark.parametrize(
    ("name", "chance"),
    [("one_each", 3 / 4), ("one_roll", 19 / 36), ("two_each", 0.604045), ("three_each", 0.638512)],
)
@pytest.mark.thorough
def test_bear_off_chances(name, chance):
    """Each side's turns are asked for once, as the native table would take seconds."""
    kb = loaded("bear_off")
    start = named(kb, name)

    @cache
    def rolls(checkers):
        query = """outcome(race(white, unrolled, Mine, [1]), P, S) &
                   findall(Left, move(S, _, race(_, _, Left, _)), Lefts)"""
        return [(a["P"], list(map(tuple, a["Lefts"]))) for a in kb.ask(query, Mine=checkers)]

    @cache
    def wins(mine, theirs):
        return sum(
            p * max(1 - wins(theirs, left) if left else 1 for left in lefts)
            for p, lefts in rolls(mine)
        )

    assert wins(*map(tuple, start.args[2:])) == pytest.approx(chance, abs=1e-6)
    if name != "three_each":
        value = only(kb, "game_value(expectiminimax, S, [table], V)", S=start)["V"]
        assert value == pytest.approx(chance, abs=1e-6)


def borne_off(checkers, dice):
    """Return every way that the checkers can be left, with the dice played in this order."""
    if not checkers or not dice:
        return {tuple(sorted(checkers))}
    ways = set()
    for place, point in enumerate(checkers):
        if point >= dice[0] or point == max(checkers):
            moved = [point - dice[0]] * (point > dice[0])
            ways |= borne_off([*checkers[:place], *moved, *checkers[place + 1 :]], dice[1:])
    return ways


@pytest.mark.parametrize("seed", range(12))
def test_bear_off_offers_each_legal_result_once(seed):
    kb, chance = loaded("bear_off"), random.Random(seed)
    checkers = chance.choices(range(1, chance.randint(4, 7)), k=chance.randint(1, 6))
    query = "outcome(race(black, unrolled, [1], Mine), _, S)"
    for state in (answer["S"] for answer in kb.ask(query, Mine=checkers)):
        wanted = set().union(*(borne_off(checkers, d) for d in set(permutations(state.args[1]))))
        assert [tuple(after.args[3]) for _, after in moves(kb, state)] == sorted(wanted)


def test_whist_follows_suit_and_the_winner_leads():
    kb = loaded("whist")
    state = Compound("table", "max", "qs", ["as", "js", "ah"], ["kh", "kd"], 0)
    turns = [(card, after.args[0], after.args[4]) for card, after in moves(kb, state)]
    assert turns == [("as", "max", 1), ("js", "min", 0)]
    assert kb.ask("move(table(max, jd, [as], [], 0), as, table(min, none, [], [], 0))")


@pytest.mark.parametrize(
    ("game", "view", "count"),
    [
        ("whist", "start(three_kings, V)", 4),
        ("whist", "V = hand(qs, [as, kh, kd], [js, ah, ad, jd], 1)", 6),
        ("battleship", "start(open_sea, V)", 12),
        ("battleship", "start(one_miss, V)", 8),
    ],
)
def test_samples_are_the_deals(game, view, count):
    kb = loaded(game)
    deals = list(kb.ask(f"{view} & deal(V, P, S)"))
    assert [deal["P"] for deal in deals] == [pytest.approx(1 / count)] * count
    samples = kb.ask(f"{view} & between(1, 150, _) & sample_deal(V, S)")
    assert {repr(sample["S"]) for sample in samples} == {repr(deal["S"]) for deal in deals}


def test_averaging_over_deals_overrates_the_king_of_spades():
    kb = loaded("whist")
    kb.tell("""
        worth(Line, Share) <-
            start(three_kings, V) & deal(V, P, S) & followed(Line, S, Tricks) & Share is P * Tricks.
        followed([], S, Tricks) <- game_value(minimax, S, [], Tricks).
        followed([Card|Cards], S, Tricks) <-
            move(S, Card, Led) & findall(T, (move(Led, _, N) & followed(Cards, N, T)), All) &
            min_list(All, Tricks).
    """)

    def worth(*line):
        return sum(answer["Share"] for answer in kb.ask("worth(Line, Share)", Line=line))

    assert kb.ask("start(three_kings, V) & best_move(weighted_minimax, V, [], ks, 1.5)")
    assert (worth("ks"), worth("kh"), worth("kd")) == (1.5, 1.5, 1.5)
    assert (worth("ks", "kh"), worth("ks", "kd")) == (1.25, 1.25)


def test_averaging_over_deals_supposes_that_only_the_first_shell_can_miss():
    kb = loaded("battleship")
    answer = only(kb, "start(one_miss, S) & best_move(weighted_minimax, S, [], M, V)")
    assert answer["V"] == 2 / 8 * 2 + 6 / 8 * 1


@pytest.mark.parametrize("game", GAMES)
def test_a_random_game_can_be_played_and_drawn(game):
    kb, chance = loaded(game), random.Random(0)
    assert sorted(answer["P"] for answer in kb.ask("side(P, _)")) == ["max", "min"]
    states = [only(kb, "initial(S)")["S"]]
    while not kb.ask("terminal(S, _)", S=states[-1]):
        is_chance = only(kb, "to_move(S, P)", S=states[-1])["P"] == "chance"
        children = kb.ask("outcome(S, _, N)" if is_chance else "move(S, _, N)", S=states[-1])
        states.append(chance.choice([answer["N"] for answer in children]))
    for state in states + [answer["S"] for answer in kb.ask("start(_, S)")]:
        rows = only(kb, "board(S, Rows)", S=state)["Rows"]
        assert len({len(row) for row in rows}) == 1
        assert all(isinstance(cell, str | int) for row in rows for cell in row)
        if game != "game_tree" and state in states:
            assert isinstance(only(kb, "evaluate(S, V)", S=state)["V"], int | float)


@pytest.mark.parametrize("problem", [GAMES[0], "romania", *map(slow, [*GAMES[1:], "eight_puzzle"])])
def test_switching_leaves_nothing_of_the_old_problem(problem):
    def listing(*programs):
        screen = Screen()
        screen.type("load psearch.", *(f"load {program}." for program in programs))
        return sorted(screen.type("listing.").split("\n"))

    assert listing(*GAMES, "grid", *GAMES[:2], problem) == listing(problem)
