"""The view of a search that is written as clauses."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from cilog.engine.outcomes import Answer
from cilog.explain.replay import Replay
from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import MAX_STEPS, Scene, Step, left_out
from cilog.subjects.search.rounds import Item, Round, Rounds, find_frontier, lists_in
from cilog.subjects.search.tree_view import (
    MAX_PATHS,
    ORDERS,
    PathNode,
    SearchTree,
    figures_of,
    item_text,
    node_text,
    tell_of_tie,
)
from cilog.terms.frozen import Frozen, freeze
from cilog.terms.model import Term


def clause_scenes(replay: Replay, hints: DrawingHints) -> list[Scene]:
    """Return the scene of the search in a replay; none if its calls show no frontier."""
    if (form := find_frontier(replay)) is None:
        return []
    rounds, is_whole = Rounds(replay, form), not replay.is_behind
    view = _ClauseView(rounds, node_text(form.key[0]), hints)
    scene = view.tree.scene
    for one in rounds:
        if len(scene.steps) == MAX_STEPS or len(scene.nodes) > MAX_PATHS:
            is_whole = False
            break
        view.take(one)
    view.name_strategy()
    if not is_whole:
        scene.note = left_out(len(scene.steps))
        for answer in replay.answers[view.answers : view.answers + MAX_STEPS]:
            view.skip_to(answer)
    return [scene]


class _ClauseView:
    """Keeps up with the rounds of one search."""

    def __init__(self, rounds: Rounds, name: str, hints: DrawingHints) -> None:
        self.tree = SearchTree(f"the search by {name}", hints)
        self.answers = 0
        self._rounds, self._name = rounds, name
        self._tips: dict[Item, PathNode] = {}
        self._roots: list[Item] = []  # of the latest pass
        self._passes: list[int] = []  # the rounds in each
        self._children: dict[Item, dict[Frozen, Item]] = {}  # by the nodes that they end at
        self._expanded: set[Item] = set()  # those whose children are all known
        self._choices: list[tuple[Step, PathNode, list[PathNode]]] = []  # each from its frontier

    def take(self, one: Round) -> None:
        tree, tip = self.tree, self._tip
        heading = "the search starts again" if one.is_first and tree.scene.steps else ""
        if one.is_first:
            self._roots = one.frontier
            self._passes.append(0)
        self._passes[-1] += 1
        frontier = [*map(tip, one.frontier)]
        chosen = tip(one.chosen) if one.chosen else None
        tree.consider(frontier, chosen, heading)
        if chosen:
            self._choices.append((tree.scene.steps[-1], chosen, frontier))
        if chosen and one.is_answer:
            self.answers += 1
            tree.found(chosen)
            tree.tabulate([other for other in frontier if other is not chosen])
        if one.chosen and (one.added or len(self._passes) == 1):  # a later one may go on
            self._expanded.add(one.chosen)
        for item in one.added:
            tree.add(tip(item))
        for item in one.pruned:
            tree.prune(tip(item), "a cycle" if item.is_cycle else "another path reaches this node")
        for item in one.dropped:
            tree.prune(tip(item), "dropped by the program")
        if one.after is not None:
            tree.tabulate([*map(tip, one.after)])

    def name_strategy(self) -> None:
        """Name the strategy that every choice has followed, and mark the ties that it left."""
        orders = self.tree.orders
        if not orders or orders == ["breadth-first", "depth-first"]:
            return
        strategy, passes = f"{orders[0]} search", self._passes[:-1]
        if (
            orders[0] == "depth-first"
            and len(passes) > 1
            and all(a < b for a, b in pairwise(passes))
        ):
            strategy = (
                "IDA*" if "f" in self._tips[self._roots[0]].figures else "iterative deepening"
            )
        self.tree.scene.title = f"{strategy} by {self._name}"
        ages = {tip: age for age, tip in enumerate(self._tips.values())}
        for step, taken, frontier in self._choices if (figure := ORDERS[orders[0]]) else ():
            tied = [tip for tip in frontier if tip.figures.get(figure) == taken.figures[figure]]
            if len(tied) > 1:
                losers = [tip for tip in tied if tip is not taken]
                tied.sort(key=ages.__getitem__)
                rule = {tied[0]: "ties(earliest)", tied[-1]: "ties(latest)"}.get(taken)
                tell_of_tie(step, f"{rule or 'the program'} takes", taken, losers)

    def skip_to(self, answer: Answer) -> None:
        """Mark the longest list in an answer that is a path of this search, in either order."""
        lists = [nodes for value in answer.values.values() for nodes in lists_in(value)]
        ways = (way for nodes in lists for way in (nodes, nodes[::-1]))
        for way in sorted(ways, key=len, reverse=True):
            for item, rest in self._followed(way):
                if len(self._tips) + len(rest) > 2 * MAX_PATHS:
                    return
                for node in rest[:-1]:  # these are never written, so they need no paths
                    self._tip(item := self._rounds.item(node, item, node))
                last = self._rounds.extended(item, rest[-1]) if rest else item
                self.tree.skip_to(self._tip(last))
                return

    def _followed(self, way: list[Term]) -> Iterator[tuple[Item, list[Term]]]:
        """Yield where a way from the start leaves the tree, if that is at a leaf, and its rest."""
        keys = [*map(freeze, way)]
        for item in self._roots if None not in keys else ():
            start = [*map(freeze, self._rounds.nodes(item))][::-1]
            known = len(start)
            if keys[:known] != start or known == len(keys):
                continue
            while known < len(keys) and keys[known] in self._children.get(item, {}):
                item, known = self._children[item][keys[known]], known + 1
            if known == len(keys) or item not in self._expanded:
                yield item, way[known:]

    def _tip(self, item: Item) -> PathNode:
        if item not in self._tips:
            parent = self._tips[item.parent] if item.parent else None
            figures = figures_of(item.cost, item.estimate)
            write = cache(lambda: item_text(item.term))
            self._tips[item] = self.tree.tip(item.node, parent, write, figures)
            if item.parent:
                self._children.setdefault(item.parent, {}).setdefault(freeze(item.node), item)
        return self._tips[item]
