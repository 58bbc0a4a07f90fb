"""Hidden information: search each deal as if all could see it, and average what each move gets."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from random import Random

from cilog.errors import GoalError
from cilog.subjects.games.events import Average, DealBegan, Event, Weighed
from cilog.subjects.games.problem import Decision, Game, Lottery, Move, Player, State
from cilog.subjects.games.scores import Result, Score, expectation
from cilog.subjects.games.tree import TreeSearch


def sampled_deals(
    game: Game, view: State, samples: int, random: Random, check: Callable[[], None]
) -> Lottery:
    """Draw deals, and give each its share of the draws. `check` is called before each draw."""
    sample = game.sample_deal or _sampler(game.deals(view), random)
    drawn: Counter[State] = Counter()
    for _ in range(samples):
        check()
        drawn[sample(view)] += 1
    return [(times / samples, state) for state, times in drawn.items()]


def _sampler(deals: Lottery, random: Random) -> Callable[[State], State]:
    weights, states = zip(*deals, strict=True)
    totals = list(accumulate(weights))
    return lambda view: random.choices(states, cum_weights=totals)[0]


def weigh(
    game: Game,
    tree: TreeSearch,
    deals: Lottery,
    depth: float,
    needs_move: bool,
    observe: Callable[[Event], None] | None,
) -> Decision:
    """Return the move with the best weighted value. A deal that is over counts for every move.

    If the deals offer different choices then the mover can tell them apart. No one move is best,
    and the value is the weighted value of the deals.
    """
    searched: list[tuple[float, Score, dict[Move, Result]]] = []
    choices: dict[tuple[Player, frozenset[Move]], State] = {}
    for probability, state in deals:
        if observe:
            observe(DealBegan(state, probability))
        result, each = tree.move_values(state, depth)
        searched.append((probability, result[0], each))
        if each or (depth > 0 and game.terminal(state) is None):
            choices.setdefault((game.to_move(state), frozenset(each)), state)
        if len(choices) > 1 and needs_move:
            raise _different_choices(game, *choices.values())
    moves = next((each for _, _, each in searched if each), None)
    if len(choices) != 1 or not moves:
        return Decision(expectation((weight, score) for weight, score, _ in searched)[0], ())
    scores = {
        move: expectation((p, each[move][0] if each else score) for p, score, each in searched)
        for move in moves
    }
    ((player, _),) = choices
    if observe:
        observe(Weighed(player, tuple(Average(move, scores[move][0]) for move in moves)))
    best = (max if player is Player.MAX else min)(scores, key=scores.__getitem__)
    return Decision(scores[best][0], (best,))


def _different_choices(game: Game, one: State, other: State) -> GoalError:
    return GoalError(
        f"the deals {game.describe(one)} and {game.describe(other)} do not offer the same choice",
        "A view is that of the player to move, so each of its deals must give that player the\n"
        "same moves.",
    )
