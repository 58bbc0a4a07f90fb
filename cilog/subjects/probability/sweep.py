"""Splits on each choice in turn, and merges the worlds that the later choices cannot tell apart.

A formula is *settled* once one part has decided it: a false part for "and", a true one for "or" and
"not". All that matters of the choices so far is which of the open formulas they have settled, so
that set, as bits, is a *state*. A hidden Markov chain has few states at each step, however long it
is. Sweeping it is then the forward algorithm.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cilog.subjects.probability.choices import Choice
from cilog.subjects.probability.formulas import Connective, Formula

# Past either of these, the formulas do not suit a sweep.
MOST_STATES = 100_000
MOST_OPEN_FORMULAS = 10_000
FOLDS_PER_STEP = 50  # each root's fold visits every state again, which must count as work too


@dataclass(frozen=True, slots=True)
class _Gate:
    """A formula whose value is known after the present choice, and the bits that it then sets."""

    formula: Formula
    bit: int
    if_false: int
    if_true: int

    def effect(self, settled: int, outcome: int) -> int:
        if self.formula.choice:
            holds = self.formula.outcome == outcome
        else:
            holds = bool(settled & self.bit) == (self.formula.connective is Connective.OR)
        return self.if_true if holds else self.if_false


@dataclass
class _Layer:
    """Where one choice takes each state. States are numbered afresh after each choice."""

    following: list[int] = field(default_factory=list)
    forks: dict[int, list[int]] = field(default_factory=dict)  # where the outcome matters


class Sweep:
    """Follows every world through the choices, for all the root formulas at once."""

    def __init__(self, order: Sequence[Choice], roots: Sequence[Formula]) -> None:
        self._work = 0
        self._order = order
        self._wholes = _wholes_of_parts(roots)
        self._due = _by_last_choice(self._wholes, order)
        self._results = {root: 1 << n for n, root in enumerate(dict.fromkeys(roots))}
        self._bits: dict[Formula, int] = {}  # of the open formulas
        self._spare_bits: list[int] = []
        self._states = [0]
        self._layers: list[_Layer] = []

    def finish(self, allowance: int) -> bool:
        """Go on while the work so far is within allowance, and say whether the end was reached."""
        for level in range(len(self._layers), len(self._order)):
            is_too_wide = len(self._states) > MOST_STATES or len(self._bits) > MOST_OPEN_FORMULAS
            if is_too_wide or self._work > allowance:
                return False
            self._split(level)
        return True

    def fold(self, root: Formula, node: Callable[[int, tuple[int, ...]], int]) -> int:
        """Build a root's diagram from the bottom up. Its leaves are 0 for false and 1 for true."""
        below = [int(bool(state & self._results[root])) for state in self._states]
        for level, layer in reversed(list(enumerate(self._layers))):
            nodes = [below[number] for number in layer.following]
            for state, after in layer.forks.items():
                nodes[state] = node(level, tuple([below[number] for number in after]))
            below = nodes
        return below[0]

    def _split(self, level: int) -> None:
        outcomes = range(len(self._order[level].outcomes))
        gates = [self._gate(formula) for formula in self._due[level]]
        closed = [self._bits.pop(g.formula) for g in gates if not g.formula.choice]
        self._spare_bits += closed
        read = sum(closed)
        effects: dict[int, list[int]] = {}  # most states agree on the few bits that are read
        numbers: dict[int, int] = {}
        layer = _Layer()
        for state in self._states:
            if (known := state & read) not in effects:
                each = [_settled(gates, known, outcome) & ~read for outcome in outcomes]
                effects[known] = each if len(set(each)) > 1 else each[:1]
                self._work += len(gates) * len(outcomes)
            after = [numbers.setdefault(state ^ known | e, len(numbers)) for e in effects[known]]
            if len(after) > 1:
                layer.forks[len(layer.following)] = after
            layer.following.append(after[0])
            self._work += len(after) + len(self._results) // FOLDS_PER_STEP
        self._states = list(numbers)
        self._layers.append(layer)

    def _gate(self, formula: Formula) -> _Gate:
        if_false, if_true = 0, self._results.get(formula, 0)
        for whole in self._wholes[formula]:
            if whole.connective is Connective.AND:
                if_false |= self._bit(whole)
            else:
                if_true |= self._bit(whole)
        return _Gate(formula, self._bits.get(formula, 0), if_false, if_true)

    def _bit(self, formula: Formula) -> int:
        if formula not in self._bits:
            used = len(self._results) + len(self._bits)
            self._bits[formula] = self._spare_bits.pop() if self._spare_bits else 1 << used
        return self._bits[formula]


def _settled(gates: list[_Gate], settled: int, outcome: int) -> int:
    for gate in gates:
        settled |= gate.effect(settled, outcome)
    return settled


def _wholes_of_parts(roots: Sequence[Formula]) -> dict[Formula, list[Formula]]:
    """Return the formulas that each one is a part of.

    Nested "and"s become one, as do "or"s, or a state would record which of them was settled.
    """
    uses = Counter(roots)
    found = list(uses)
    for formula in found:
        found += [part for part in formula.parts if part not in uses]
        uses.update(formula.parts)
    wholes: dict[Formula, list[Formula]] = {root: [] for root in roots}
    merged_into: dict[Formula, Formula] = {}
    for formula in sorted(found, key=lambda one: -one.height):
        whole = merged_into.get(formula, formula)
        for part in formula.parts:
            if uses[part] == 1 and part.connective is whole.connective is not Connective.NOT:
                merged_into[part] = whole
            else:
                wholes.setdefault(part, []).append(whole)
    return wholes


def _by_last_choice(
    wholes: dict[Formula, list[Formula]], order: Sequence[Choice]
) -> list[list[Formula]]:
    """Return, for each choice, the formulas that wait for no later one. Parts come first."""
    levels = {choice: level for level, choice in enumerate(order)}
    last: dict[Formula, int] = {}
    due: list[list[Formula]] = [[] for _ in order]
    for formula in sorted(wholes, key=lambda one: one.height):
        level = levels[formula.choice] if formula.choice else last[formula]
        due[level].append(formula)
        for whole in wholes[formula]:
            last[whole] = max(level, last.get(whole, 0))
    return due
