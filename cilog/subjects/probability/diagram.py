"""Compiles formulas into ordered decision diagrams, with one branch for each outcome of a choice.

`Diagram` combines the diagrams of a formula's parts, which is Bryant's apply. `Sweep` splits on
each choice in turn, and merges the worlds that the later choices cannot tell apart.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from math import inf
from typing import TypeAlias

from cilog.errors import LimitError
from cilog.subjects.abduction.assumptions import Choice
from cilog.subjects.probability.formulas import Connective, Formula, choice_order

# Past either of these, the formulas do not suit a sweep.
MAX_STATES = 100_000
MAX_OPEN_FORMULAS = 10_000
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
    """Follows every world through the choices, for all the root formulas at once.

    A formula is *settled* once one part has decided it: a false part for "and", a true one for "or"
    and "not". All that matters of the choices so far is which of the open formulas they have
    settled, so that set, as bits, is a *state*. A hidden Markov chain has few states at each step,
    however long it is. Sweeping it is then the forward algorithm.
    """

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
            is_too_wide = len(self._states) > MAX_STATES or len(self._bits) > MAX_OPEN_FORMULAS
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


Node: TypeAlias = int
World: TypeAlias = list[tuple[Choice, frozenset[int]]]  # the outcomes left open for some choices

NEVER, ALWAYS = 0, 1
FIRST_ALLOWANCE = 40_000
MAX_WORK = 2_000_000  # for each method, in branches of the nodes that it combines
SWEEP_SPEED = 4  # steps of a sweep that take about as long as one such branch


class _OverAllowance(Exception):
    """This method has had its turn."""


class Diagram:
    """Nodes are numbered so that children come before parents, and no two are equivalent."""

    def __init__(self, order: Sequence[Choice]) -> None:
        self.order = order
        self._allowance = inf
        self._work = 0
        self._levels = {choice: level for level, choice in enumerate(order)}
        self._nodes: list[tuple[int, tuple[Node, ...]]] = [(len(order), ()), (len(order), ())]
        self._numbers: dict[tuple[int, tuple[Node, ...]], Node] = {}
        self._combined: dict[tuple[Connective, Node, Node], Node] = {}
        self._compiled: dict[Formula, Node] = {}
        self._probabilities = [Decimal(0), Decimal(1)]

    def build(self, formulas: Sequence[Formula], allowance: int) -> bool:
        """Add formulas by combining their parts, and say if the work so far is within allowance."""
        self._allowance = allowance
        try:
            for formula in formulas:
                self.node_for(formula)
        except _OverAllowance:
            return False
        finally:
            self._allowance = inf
        return True

    def take_from(self, sweep: Sweep, formulas: Sequence[Formula]) -> None:
        """Add formulas from a finished sweep over the same order."""
        for formula in formulas:
            if formula not in self._compiled:
                self._compiled[formula] = sweep.fold(formula, self._node)

    def node_for(self, formula: Formula) -> Node:
        compiled, pending = self._compiled, [formula]
        while pending:
            whole = pending[-1]
            if whole in compiled:
                pending.pop()
            elif missing := [part for part in whole.parts if part not in compiled]:
                pending += missing
            else:
                compiled[whole] = self._join(whole)
        return compiled[formula]

    def probability(self, node: Node) -> Decimal:
        known = self._probabilities
        for level, children in self._nodes[len(known) : node + 1]:
            weighted = zip(self.order[level].weights, children, strict=True)
            known.append(sum((weight * known[child] for weight, child in weighted), Decimal(0)))
        return known[node]

    def worlds(self, node: Node) -> Iterator[World]:
        """Yield disjoint sets of worlds that together are those in which a node is true."""
        pending: list[tuple[Node, World]] = [(node, [])]
        while pending:
            node, world = pending.pop()
            if node == ALWAYS:
                yield world
            level, children = self._nodes[node]
            for child in reversed(dict.fromkeys(children)):
                outcomes = frozenset(n for n, other in enumerate(children) if other == child)
                pending.append((child, [*world, (self.order[level], outcomes)]))

    def _join(self, whole: Formula) -> Node:
        if whole.choice:
            outcomes = range(len(whole.choice.outcomes))
            children = tuple(ALWAYS if n == whole.outcome else NEVER for n in outcomes)
            return self._node(self._levels[whole.choice], children)
        result = NEVER if whole.connective is Connective.OR else ALWAYS
        # From the bottom up, each part is mostly just put on top of the result so far.
        parts = [self._compiled[part] for part in whole.parts]
        for part in sorted(parts, key=lambda node: -self._nodes[node][0]):
            result = self._combine(whole.connective, result, part)
        return result

    def _node(self, level: int, children: tuple[Node, ...]) -> Node:
        if children.count(children[0]) == len(children):
            return children[0]
        if (level, children) not in self._numbers:
            self._nodes.append((level, children))
            self._numbers[level, children] = len(self._nodes) - 1
        return self._numbers[level, children]

    def _known(self, connective: Connective, left: Node, right: Node) -> Node | None:
        if connective is Connective.NOT:
            if right <= ALWAYS:
                return ALWAYS - right
        elif left == right:
            return left
        elif left <= ALWAYS or right <= ALWAYS:
            constant, other = (left, right) if left < right else (right, left)
            return other if (constant == ALWAYS) == (connective is Connective.AND) else constant
        return self._combined.get((connective, left, right))

    def _combine(self, connective: Connective, left: Node, right: Node) -> Node:
        """Return `left and right`, `left or right`, or (ignoring `left`) `not right`."""
        pending = [(left, right)]
        while (result := self._known(connective, left, right)) is None:
            one, two = pending[-1]
            (level_one, ones), (level_two, twos) = self._nodes[one], self._nodes[two]
            if level_one < level_two:
                twos = (two,) * len(ones)
            elif level_two < level_one:
                ones = (one,) * len(twos)
            children, before = [], len(pending)
            for pair in zip(ones, twos, strict=True):
                if (child := self._known(connective, *pair)) is None:
                    pending.append(pair)
                else:
                    children.append(child)
            if len(pending) == before:
                pending.pop()
                node = self._node(min(level_one, level_two), tuple(children))
                self._combined[connective, one, two] = node
                self._work += len(children)
                if self._work > self._allowance:
                    raise _OverAllowance
        return result


def diagram_for(formulas: Sequence[Formula]) -> Diagram:
    """Return a diagram that holds all these formulas.

    Three methods take turns, as each is far the quickest for some programs. A sweep suits chains
    and belief networks, but not paths in a graph with cycles. Apply suits sums and counts with the
    last choice on top, and a belief network that a sweep cannot take with the first on top.
    """
    order = choice_order(formulas)
    forwards, backwards = Diagram(order), Diagram(order[::-1])
    roots = [formula for formula in formulas if formula.parts or formula.choice]
    sweep: Sweep | None = None
    allowance = FIRST_ALLOWANCE
    while True:
        for diagram in (forwards, backwards):
            if diagram.build(formulas, allowance):
                return diagram
        sweep = sweep or Sweep(order, roots)
        if sweep.finish(SWEEP_SPEED * allowance):
            forwards.take_from(sweep, roots)
            return forwards
        if allowance == MAX_WORK:
            raise LimitError(
                f"the {len(order):,} choices behind this query depend on each other in too many "
                f"ways: their decision diagram would take over {MAX_WORK:,} steps"
            )
        allowance = min(MAX_WORK, allowance + allowance // 2)
