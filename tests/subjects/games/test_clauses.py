"""The game algorithms in programs/games, against brute force and against the native ones."""

import random
from itertools import permutations

import pytest
from sweeps import slow

from cilog import CilogError, Compound, KnowledgeBase

ALGORITHMS = ["minimax", "alphabeta", "expectiminimax"]


def loaded(*programs):
    kb = KnowledgeBase()
    for program in programs:
        kb.load(program)
    return kb


def decision(kb, query, **values):
    (answer,) = kb.ask(query, **values)
    return answer["M"], answer["V"]


def random_tree(chance, height, kinds, is_root=True):
    """Return a tree with ties and repeated turns. Its probabilities are exact in binary."""
    if not is_root and (height == 0 or chance.random() < 0.15):
        return chance.randint(-3, 3)
    kind = chance.choice(["max", "min"] if is_root else kinds)
    weights = chance.choice([[1], [0.5, 0.5], [0.25, 0.75], [0.25, 0.5, 0.25]])
    trees = [random_tree(chance, height - 1, kinds, False) for _ in weights]
    if kind == "chance":
        trees = [Compound("p", *branch) for branch in zip(weights, trees, strict=True)]
    return Compound(kind, trees)


def worth(tree):
    if isinstance(tree, int):
        return tree
    if tree.name == "chance":
        return sum(branch.args[0] * worth(branch.args[1]) for branch in tree.args[0])
    return {"max": max, "min": min}[tree.name](map(worth, tree.args[0]))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seeds", [12, slow(60)])
def test_clauses_and_native_agree_on_random_trees(seeds, algorithm):
    kb = loaded("game_tree", algorithm)
    kb.tell("evaluate(Tree, Value) <- arg(1, Tree, Children) & length(Children, Value).")
    kinds = ["max", "min"] + ["chance"] * (algorithm == "expectiminimax")
    for seed in range(seeds):
        tree = random_tree(random.Random(seed), 5, kinds)
        best = [worth(child) for child in tree.args[0]].index(worth(tree)) + 1, worth(tree)
        assert decision(kb, f"{algorithm}(T, inf, M, V)", T=tree) == best
        assert decision(kb, f"best_move({algorithm}, T, [], M, V)", T=tree) == best
        limited = {"T": tree, "D": 1 + seed % 3}
        native = decision(kb, f"best_move({algorithm}, T, [depth(D)], M, V)", **limited)
        assert decision(kb, f"{algorithm}(T, D, M, V)", **limited) == native


def test_alphabeta_visits_the_same_nodes_as_the_native_one(tmp_path):
    kb, visited = loaded("game_tree", "alphabeta"), []
    kb.bound = None

    @kb.predicate("visit(+Tree)")
    def visit(tree):
        visited.append(tree)
        return True

    (tmp_path / "spy.cil").write_text("provides spy. terminal(T, T) <- visit(T) & number(T).")
    kb.load(tmp_path / "spy.cil")
    for seed in range(40):
        tree = random_tree(random.Random(seed), 5, ["max", "min"])
        assert kb.ask("game_value(alphabeta, T, [], _)", T=tree)
        native, visited[:] = visited[:], []
        assert kb.ask("alphabeta(T, inf, _, _)", T=tree)
        assert visited == native
        visited.clear()


def test_weighted_minimax_agrees_on_random_deals():
    kb = loaded("game_tree", "weighted_minimax")
    kb.tell("deal(Deals, Probability, Tree) <- member(p(Probability, Tree), Deals).")
    for seed in range(30):
        chance, weights = random.Random(seed), [0.25, 0.5, 0.25]
        player = chance.choice([max, min])
        deals = [[random_tree(chance, 3, ["max", "min"]) for _ in range(3)] for _ in weights]
        pairs = list(zip(weights, deals, strict=True))
        scores = [sum(p * worth(trees[move]) for p, trees in pairs) for move in range(3)]
        best = scores.index(player(scores)) + 1, player(scores)
        view = [Compound("p", p, Compound(player.__name__, trees)) for p, trees in pairs]
        assert decision(kb, "weighted_minimax(View, inf, M, V)", View=view) == best
        assert decision(kb, "best_move(weighted_minimax, View, [], M, V)", View=view) == best


@pytest.mark.parametrize(
    ("algorithm", "game", "name", "depth"),
    [
        slow("minimax", "hexapawn", "opening", 9),
        ("minimax", "hexapawn", "four_moves", 2),
        ("alphabeta", "tictactoe", "corner", 9),
        slow("alphabeta", "othello", "opening", 4),
        ("expectiminimax", "bear_off", "one_roll", 9),
        ("weighted_minimax", "whist", "ace_queen", 6),
        ("weighted_minimax", "battleship", "one_miss", 2),
    ],
)
def test_any_game_in_either_order_within_the_first_bound(algorithm, game, name, depth):
    for order in permutations([algorithm, game]):
        kb = loaded(*order)
        kb.bound = 30
        (answer,) = kb.ask(
            f"start({name}, S) & {algorithm}(S, {depth}, _, V) & "
            f"game_value({algorithm}, S, [depth({depth})], Native)"
        )
        assert answer["V"] == pytest.approx(answer["Native"])


def test_a_tree_deeper_than_the_first_bound_still_has_one_answer():
    kb, tree = loaded("game_tree", *ALGORITHMS), 7
    for level in range(40):
        tree = Compound("max", [0, tree]) if level % 2 else Compound("min", [9, tree])
    for algorithm in ALGORITHMS:
        assert decision(kb, f"{algorithm}(T, inf, M, V)", T=tree) == (2, 7)


@pytest.mark.filterwarnings("ignore:warning. evaluate/2 has no clauses")
@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        *((f"{name}(max([1, min([])]), inf, M, V)", "min([]) has no moves") for name in ALGORITHMS),
        *((f"{name}(max([1, min([2])]), 1, M, V)", "estimate for min([2])") for name in ALGORITHMS),
        ("minimax(max([1, typo]), inf, M, V)", "whose turn it is in typo"),
        ("alphabeta(max([chance([p(1, 2)])]), inf, M, V)", "chance([p(1, 2)])"),
        ("expectiminimax(chance([p(0.5, 1)]), inf, M, V)", "chance([p(0.5, 1)]) sum to 0.5"),
        ("expectiminimax(chance([p(2, 1), p(-1, 1)]), inf, M, V)", "the probability 2"),
        ("expectiminimax(chance([]), inf, M, V)", "nothing for chance([])"),
        ("weighted_minimax([p(0.5, max([1]))], inf, M, V)", "sum to 0.5"),
        ("weighted_minimax([p(0.5, max([1])), p(0.5, max([1, 2]))], inf, M, V)", "same choice"),
        ("weighted_minimax([p(1, 3)], inf, M, V)", "the game is over"),
    ],
)
def test_a_faulty_state_is_an_error_that_names_it(query, complaint):
    kb = loaded("game_tree", "weighted_minimax", *ALGORITHMS)
    kb.tell("deal(Deals, Probability, Tree) <- member(p(Probability, Tree), Deals).")
    with pytest.raises(CilogError) as raised:
        list(kb.ask(query))
    assert complaint in str(raised.value)
