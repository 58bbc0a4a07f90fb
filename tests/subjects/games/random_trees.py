"""Seeded random games with repeated turns, ties and transpositions, and their true values."""

from dataclasses import dataclass
from math import inf
from random import Random

from cilog.subjects.games.problem import Game, Player

ROOT = 0
LOW, HIGH = -3, 3
# Sums of these are exact in floating point, so ties are real ties.
LOTTERIES = [[1], [0.5, 0.5], [0.25, 0.75], [0.25, 0.5, 0.25]]


@dataclass
class RandomTree:
    """States are integers, and a move is a child's place, from 0. Every state has a value."""

    players: dict  # of the states that are not terminal
    children: dict
    probabilities: dict
    values: list

    def game(self, **extras):
        return Game(
            to_move=lambda state: Player(self.players[state]),
            moves=lambda state: list(enumerate(self.children[state])),
            terminal=lambda state: None if state in self.players else self.values[state],
            evaluate=self.values.__getitem__,
            outcomes=self.outcomes,
            **extras,
        )

    def outcomes(self, state):
        return list(zip(self.probabilities[state], self.children[state], strict=True))

    def clauses(self):
        lines = [f"evaluate({state}, {value})." for state, value in enumerate(self.values)]
        ends = [state for state in range(len(self.values)) if state not in self.players]
        lines += [f"terminal({state}, {self.values[state]})." for state in ends]
        lines += [f"to_move({state}, {player})." for state, player in self.players.items()]
        for state, children in self.children.items():
            if state not in self.probabilities:
                lines += [f"move({state}, {move}, {child})." for move, child in enumerate(children)]
        for state in self.probabilities:
            lines += [f"outcome({state}, {p}, {child})." for p, child in self.outcomes(state)]
        return "\n".join(lines)

    def value(self, state=ROOT, depth=inf):
        if state not in self.players or depth == 0:
            return self.values[state]
        if self.players[state] == "chance":
            return sum(p * self.value(child, depth) for p, child in self.outcomes(state))
        choose = max if self.players[state] == "max" else min
        return choose(self.move_values(state, depth))

    def move_values(self, state=ROOT, depth=inf):
        return [self.value(child, depth - 1) for child in self.children[state]]

    def timed_value(self, state=ROOT, depth=inf, plies=0):
        """The value, and a tie-break that is higher for an earlier win or a later loss."""
        if state not in self.players or depth == 0:
            value = self.values[state]
            return value, -plies * ((value > 0) - (value < 0))
        choose = max if self.players[state] == "max" else min
        return choose(self.timed_value(c, depth - 1, plies + 1) for c in self.children[state])


def random_tree(seed, has_chance=False, size=22):
    """Each state leads to a few of the next ones, so many lines meet, at different depths."""
    random = Random(seed)
    tree = RandomTree({}, {}, {}, [random.randint(LOW, HIGH) for _ in range(size)])
    for state in range(size - 5):
        if state > 2 and random.random() < 0.2:
            continue
        tree.players[state] = random.choice(["max", "min"])
        count = random.randint(1, 4)
        if has_chance and state != ROOT and random.random() < 0.35:
            tree.players[state] = "chance"
            tree.probabilities[state] = random.choice(LOTTERIES)
            count = len(tree.probabilities[state])
        later = range(state + 1, min(size, state + 9))
        tree.children[state] = random.sample(later, count)
    return tree
