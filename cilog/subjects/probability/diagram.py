"""Ordered decision diagrams with one branch for each outcome of a choice."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import inf
from typing import TypeAlias

from cilog.errors import LimitError
from cilog.subjects.probability.choices import Choice
from cilog.subjects.probability.formulas import Connective, Formula, choice_order
from cilog.subjects.probability.sweep import Sweep

Node: TypeAlias = int
World: TypeAlias = list[tuple[Choice, frozenset[int]]]  # the outcomes left open for some choices

NEVER, ALWAYS = 0, 1
FIRST_ALLOWANCE = 40_000
MOST_WORK = 2_000_000  # for each method, in branches of the nodes that it combines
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
        for part in sorted(map(self._compiled.__getitem__, whole.parts), key=self._height):
            result = self._combine(whole.connective, result, part)
        return result

    def _height(self, node: Node) -> int:
        return -self._nodes[node][0]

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

    The quickest method depends on the program, so three take turns: combining the parts' diagrams
    with either end of the order on top, and a sweep.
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
        if allowance == MOST_WORK:
            raise LimitError(
                f"the {len(order):,} choices behind this query depend on each other in too many "
                f"ways: their decision diagram would take over {MOST_WORK:,} steps"
            )
        allowance = min(MOST_WORK, allowance + allowance // 2)
