"""Finds a search that is written as clauses in a replay, by what it does and not by name.

A frontier is a list of ground items in an argument of a recursive predicate, such that

- the first recursive call has lost exactly one of its items, and so have most of the others
  (or more than one, if the program prunes); and
- at some call it gets longer, or gains a path that extends the one it lost.

So it is not a visited list, which loses nothing; nor a list that is being walked, which gains
nothing; nor a board, which keeps its length. A clause that recurses twice is walking a tree, and
has none. The first predicate called that has one is the search.
Each of its recursive calls is a round, in which one item is selected and others are added.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, TypeAlias

from cilog.engine.builtin import CutOff
from cilog.engine.derivation import Moment
from cilog.errors import GoalError, LimitError
from cilog.explain.replay import Replay, ReplayedCall
from cilog.pictures.scene import MAX_STEPS
from cilog.terms.cycles import is_cyclic
from cilog.terms.frozen import Frozen, freeze, thaw
from cilog.terms.model import NIL, Float, Key, Term, Var, arguments_of, deref, make_list, split_list
from cilog.terms.walk import copy, identical, is_ground, is_larger

CALLS_SAMPLED = 24
ITEMS_SAMPLED = 5_000
MAX_WORK = 8_000_000  # rounds times the size of the latest
MAX_ADDRESS_LENGTH = 3

Address: TypeAlias = tuple[int, ...]  # the argument numbers that lead to a part of a term

COSTS = (("arc_cost", 3), ("cost", 3))
ESTIMATES = (("estimate", 2), ("h", 2))


class PathForm(NamedTuple):
    """Where an item keeps its path, and at which end that grows."""

    address: Address
    newest_first: bool

    def nodes(self, item: Term) -> list[Term]:
        """Return an item's path with the newest node first; none if it is of another form."""
        nodes = list_at(item, self.address) or []
        return nodes if self.newest_first else nodes[::-1]


class FrontierForm(NamedTuple):
    """Where a program keeps its frontier. `path` is None if the items hold no paths."""

    key: Key
    address: Address
    path: PathForm | None


def find_frontier(replay: Replay) -> FrontierForm | None:
    """Return where the frontier is, if the calls so far show one."""
    for key, calls in replay.calls.items():
        sample = [(replay.previous(call), call) for call in calls[:CALLS_SAMPLED]]
        recursions = [(outer, call) for outer, call in sample if outer]
        goals = {call.goal for _, call in recursions}
        if not goals or len({goal.parent for goal in goals}) < len(goals):
            continue
        if not replay.search.bindings.occurs_check and any(is_cyclic(c.term()) for _, c in sample):
            continue
        for address in list(_list_addresses(recursions[0][0].term())):
            if form := _as_frontier(key, address, recursions):
                return form
    return None


def enough_rounds(replay: Replay) -> Callable[[], bool]:
    """Return a test of whether a replay holds as much of a search as is worth having."""
    form: FrontierForm | None = None

    def test() -> bool:
        nonlocal form
        form = form or find_frontier(replay)
        if form is None or form.key not in replay.calls:
            return False
        calls = replay.calls[form.key]
        # The interpreter walks the whole frontier in each round, for the occurs check.
        allowed = MAX_WORK // len(calls)
        is_heavy = is_larger(calls[-1].term(), allowed)
        return len(calls) > MAX_STEPS or is_heavy

    return test


def list_at(term: Term, address: Address) -> list[Term] | None:
    """Return the items of the list at an address. It may be an open difference list."""
    term = deref(term)
    for number in address:
        if type(term) is not tuple or len(term) <= number:
            return None
        term = deref(term[number])
    items, tail = split_list(term)
    return items if type(tail) is Var or (type(tail) is str and tail == NIL) else None


def lists_in(term: Term) -> Iterator[list[Term]]:
    """Yield the items of a list, or of each list near the top of a compound."""
    return (list_at(term, address) or [] for address in _list_addresses(term))


def _as_frontier(
    key: Key, address: Address, pairs: list[tuple[ReplayedCall, ReplayedCall]]
) -> FrontierForm | None:
    losses: list[int] = []
    grows, path, seen = False, None, 0
    for outer, inner in pairs:
        before, after = _counted(outer, address), _counted(inner, address)
        if before is None or after is None:
            return None
        lost, gained = before - after, after - before
        if before and (lost or gained):  # an empty frontier may be filled for a new pass
            losses.append(lost.total())
            grows = grows or gained.total() > lost.total() > 0
        if lost and gained and path is None:
            path = _path_form(thaw(next(iter(lost))), thaw(next(iter(gained))))
        seen += before.total()
        if seen > ITEMS_SAMPLED or losses[:1] not in ([], [1]):
            break
    is_frontier = losses[:1] == [1] and 4 * losses.count(0) <= len(losses) and (grows or path)
    return FrontierForm(key, address, path) if is_frontier else None


def _counted(call: ReplayedCall, address: Address) -> Counter[Frozen] | None:
    items = list_at(call.term(), address)
    counted = Counter(map(freeze, items or []))
    return None if items is None or None in counted else counted


def _path_form(item: Term, extension: Term) -> PathForm | None:
    for address in _list_addresses(item):
        old, new = ([*map(freeze, list_at(term, address) or [])] for term in (item, extension))
        if old and old in (new[1:], new[:-1]):
            return PathForm(address, newest_first=old == new[1:])
    return None


def _list_addresses(term: Term, address: Address = ()) -> Iterator[Address]:
    term = deref(term)
    if type(term) is list:
        yield address
    elif type(term) is tuple and len(address) < MAX_ADDRESS_LENGTH:
        for number, argument in islice(enumerate(term), 1, None):
            yield from _list_addresses(argument, (*address, number))


@dataclass(eq=False)
class Item:
    """Something on the frontier. It is the same object for as long as it stays there."""

    term: Term
    key: Frozen
    node: Term  # where its path ends; the whole item if it holds no path
    parent: Item | None
    is_cycle: bool
    cost: float | None  # g, if the program asks for costs
    estimate: float | None  # h, if it asks for estimates


@dataclass
class Round:
    """One call of the searching predicate, and how the next call's frontier differs."""

    frontier: list[Item]
    is_first: bool
    is_answer: bool
    chosen: Item | None = None
    after: list[Item] | None = None  # the next call's frontier
    added: list[Item] = field(default_factory=list)
    pruned: list[Item] = field(default_factory=list)  # for reaching a node that is not new
    dropped: list[Item] = field(default_factory=list)  # from the frontier, and never considered


class Rounds:
    """The rounds of a replay, in order, each worked out when it is wanted."""

    def __init__(self, replay: Replay, form: FrontierForm) -> None:
        self._replay = replay
        self._form = form
        self._calls = replay.calls[form.key]
        self._frontiers: dict[ReplayedCall, list[Item]] = {}
        # Ground terms by their identity, so that a path that waits is not walked at each round.
        self._keys: dict[ReplayedCall, dict[int, Frozen]] = {}
        self._reached: set[Frozen] = set()
        self._extended: set[Frozen] = set()
        self._usual_end = 0  # the end of the frontier that the latest item was taken from
        self._cost = self._first_called(COSTS)
        self._estimate = self._first_called(ESTIMATES)

    def __iter__(self) -> Iterator[Round]:
        previous = {call: self._replay.previous(call) for call in self._calls}
        following = {outer: call for call, outer in reversed(previous.items())}
        ends = [call.number for call in self._calls[1:]]
        for call, end in zip(self._calls, [*ends, None], strict=True):
            outer = previous[call]
            if outer is None or not self._frontiers[outer]:
                outer = None
                self._reached, self._extended = set(), set()
                self._frontiers[call] = [self.item(t, None) for t in self._terms(call)]
            elif following[outer] is not call:  # the program has backtracked to another choice
                yield self._round(outer, call, False, None)
            if end is None and self._replay.is_behind:
                return
            solved = [
                moment
                for after, moment in self._replay.solutions
                if call.number < after and (end is None or after <= end)
            ]
            yield self._round(call, following.get(call), not outer, solved[0] if solved else None)

    def _round(
        self, call: ReplayedCall, inner: ReplayedCall | None, first: bool, solved: Moment | None
    ) -> Round:
        frontier = self._frontiers[call]
        result = Round(frontier, first, is_answer=solved is not None)
        if inner is None or not frontier:
            result.chosen = self._chosen(call, frontier, solved)
            return result
        terms = self._terms(inner)
        known = self._keys.get(call, {})
        keys = [known[id(term)] if id(term) in known else freeze(term) for term in terms]
        self._keys[inner] = {id(t): k for t, k in zip(terms, keys, strict=True) if k is not None}
        stayed = _matched(frontier, keys)
        staying = set(stayed)
        gone = [item for item in frontier if item not in staying]
        chosen = result.chosen = self._chosen(call, gone or frontier, solved)
        result.dropped = [item for item in gone if item is not chosen]
        if len(frontier) > 1:
            self._usual_end = -1 if chosen is frontier[-1] else 0
        reached = self._reached.copy() if self._form.path else self._reached
        inner.term()
        after = [old or self.item(term, chosen) for old, term in zip(stayed, terms, strict=True)]
        self._frontiers[inner] = result.after = after
        result.added = [item for item in after if item not in staying]
        if chosen:
            result.pruned = self._pruned(call, inner, chosen, result.added, reached)
        return result

    def _terms(self, call: ReplayedCall) -> list[Term]:
        return list_at(call.term(), self._form.address) or []

    def _chosen(self, call: ReplayedCall, items: list[Item], solved: Moment | None) -> Item | None:
        """Return the item that the call's goals last named, or else the one in the usual place."""
        if len(items) < 2:
            return items[0] if items else None
        given = {*map(freeze, arguments_of(call.term()))}
        body = call.inner
        if solved:  # only the goals of the clause that gave the answer
            proving = [goal for goal in body if goal.moment.height <= solved.height]
            body = [goal for goal in proving if goal.goal.parent is body[0].goal.parent] or body
        named = [freeze(part) for goal in body for part in arguments_of(goal.term(solved))]
        in_order = [items[self._usual_end], *items]
        by_node = {freeze(item.node): item for item in reversed(in_order)}
        for table in ({item.key: item for item in reversed(in_order)}, by_node):
            for key in reversed(named):
                if key in table and key not in given:
                    return table[key]
        return in_order[0]

    def _pruned(
        self,
        call: ReplayedCall,
        inner: ReplayedCall,
        chosen: Item,
        added: list[Item],
        reached: set[Frozen],
    ) -> list[Item]:
        """Return the paths that were not taken further because they reach an old node."""
        node = freeze(chosen.node)
        if added:
            self._extended.add(node)
        taken = {freeze(item.node) for item in added}
        passed = {id(deref(part)) for one in (call, inner) for part in arguments_of(one.term())}
        for goal in call.inner:
            if goal.goal.parent is not inner.goal.parent or goal.number >= inner.number:
                continue
            # A goal that was given the node alone, and made a list, gave its neighbors.
            given = [part for part in arguments_of(goal.term()) if type(deref(part)) is not Var]
            if len(given) != 1 or not identical(given[0], chosen.node):
                continue
            for part in arguments_of(goal.term(inner.moment)):
                listed = {freeze(n): n for n in list_at(part, ()) or []}
                is_new = part is not given[0] and id(deref(part)) not in passed
                if listed and is_new and taken <= listed.keys() <= taken | reached:
                    left = [copy(n) for key, n in listed.items() if key not in taken]
                    return [self.extended(chosen, n) for n in left]
        return [chosen] if not added and node in self._extended else []

    def extended(self, item: Item, node: Term) -> Item:
        """Return an item that the program has not made, with one more node."""
        if (path := self._form.path) is None:
            return self.item(node, item, node)
        nodes = [node, *self.nodes(item)]
        term = make_list(nodes if path.newest_first else nodes[::-1])
        return replace(self.item(node, item, node), term=term)

    def nodes(self, item: Item) -> list[Term]:
        """Return the way to an item, with the newest node first."""
        nodes = []
        while item.parent:
            nodes.append(item.node)
            item = item.parent
        return nodes + ((self._form.path and self._form.path.nodes(item.term)) or [item.node])

    def item(self, term: Term, parent: Item | None, node: Term = None) -> Item:
        """Return a term as an item, with its g and h."""
        term = copy(term)
        nodes = self._form.path.nodes(term) if self._form.path else []
        if node is None:
            node = nodes[0] if nodes else term
        key, ancestor = freeze(node), parent
        while key in self._reached and ancestor and freeze(ancestor.node) != key:
            ancestor = ancestor.parent
        is_cycle = key in self._reached and ancestor is not None
        self._reached.add(key)
        cost = estimate = None
        if self._cost:
            arc = self._number(self._cost, parent.node, node) if parent else 0
            so_far = parent.cost if parent else 0 if len(nodes) == 1 else None
            cost = None if arc is None or so_far is None else so_far + arc
        if self._estimate:
            estimate = self._number(self._estimate, node)
        return Item(term, freeze(term), node, parent, is_cycle, cost, estimate)

    def _first_called(self, keys: Sequence[Key]) -> str | None:
        """Return the first of these that the search has asked about particular nodes."""
        for key in keys if self._form.path else ():
            calls = self._replay.calls.get(key, [])[:CALLS_SAMPLED]
            if any(all(map(is_ground, call.term()[1:-1])) for call in calls):
                return key[0]
        return None

    def _number(self, name: str, *nodes: Term) -> float | None:
        relation = self._replay.search.run.relation(name, len(nodes), 1)
        with suppress(CutOff, GoalError, LimitError):
            return relation.first(_as_number, *map(copy, nodes)) if relation else None
        return None


def _as_number(term: Term) -> float | None:
    term = deref(term)
    return term.value if type(term) is Float else term if type(term) is int else None


def _matched(before: Sequence[Item], keys: Sequence[Frozen]) -> list[Item | None]:
    """Return the old item for each key, or None for a new one. Of equal items, the first left."""
    waiting: dict[Frozen, list[Item]] = {}
    for item in before:
        waiting.setdefault(item.key, []).append(item)
    return [waiting[key].pop() if waiting.get(key) else None for key in reversed(keys)][::-1]
