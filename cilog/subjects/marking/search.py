"""The trace of a path search: the nodes expanded, and then the goal."""

from collections.abc import Iterator
from itertools import product
from operator import attrgetter

from cilog.engine.arithmetic import to_term
from cilog.explain.mismatch import shown
from cilog.subjects.marking.trace import Trace, Variant, described, with_options
from cilog.subjects.search import problem as events
from cilog.subjects.search.frontiers import Ties
from cilog.subjects.search.problem import Added, Event, Path, Pruned
from cilog.subjects.search.strategies import STRATEGIES, GoalTest, Prune
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import NIL, Term, has_functor

MAX_LISTED = 12
_BY_ESTIMATE = ("h", attrgetter("estimate"))
# What a strategy compares paths by.
_MEASURES = {
    "lowest_cost_first": ("g", attrgetter("cost")),
    "astar": ("f", attrgetter("total")),
    **dict.fromkeys(("best_first", "hill_climbing", "beam"), _BY_ESTIMATE),
}


class SearchTrace(Trace):
    question = "Which node is next?"
    form = "the nodes expanded, as in [s, a, b]"

    def step_in(self, event: Event) -> Term | None:
        self.last_is_optional = isinstance(event, events.Found)
        self.is_over = isinstance(event, events.Found | events.Exhausted)
        return thaw(event.path.node) if isinstance(event, events.Expanded | events.Found) else None

    def _frontier(self, number: int) -> list[Added]:
        """Return the paths that waited when a step's path was selected, in order of selection."""
        waiting: dict[Path, Added] = {}
        selected = None
        for event in list(self.up_to(number))[:-1]:
            if isinstance(event, events.PassBegan):
                waiting = {event.first.path: event.first}
            elif isinstance(event, events.Selected):
                selected = waiting.pop(event.path)
            elif isinstance(event, events.Expanded):
                waiting |= {one.path: one for one in event.children if isinstance(one, Added)}
                selected = None
            elif isinstance(event, events.Narrowed):
                waiting = {path: one for path, one in waiting.items() if path not in event.dropped}
        return [
            *([selected] if selected else []),
            *sorted(waiting.values(), key=attrgetter("rank")),
        ]

    def _label(self, path: Path) -> str:
        name, (letter, measure) = shown(thaw(path.node)), self._measure
        return f"{name} ({letter}={shown(to_term(measure(path)))})" if letter else name

    @property
    def _measure(self) -> tuple[str, attrgetter]:  # type: ignore[type-arg]
        return _MEASURES.get(self.started.strategy, ("", attrgetter("arcs")))

    def reason(self, number: int, written: Term | None) -> str:
        if number == len(self.steps):
            why = "it has reached a goal" if self.last_is_optional else "its frontier is empty"
            return f"The search stops there, as {why}."
        event = self.leading_to(number)[-1]
        is_goal = isinstance(event, events.Found)
        lead = f"Next is {'the goal ' * is_goal}{self._label(event.path)}"
        if written is None:
            return f"{lead}: the search has not yet stopped at a goal."
        frontier, node = self._frontier(number), freeze(written)
        rival = next((one for one in frontier if one.path.node == node), None)
        if rival and frontier[0].path is event.path:
            return f"{lead}, before {self._label(rival.path)}{self._rule(frontier[0], rival)}."
        if rival:
            return f"{lead}: the search stops there, and {shown(written)} is never expanded."
        return f"{lead}. {self._absence(number, written)}"

    def _rule(self, first: Added, rival: Added) -> str:
        letter, measure = self._measure
        if first.rank[0] == rival.rank[0] and (letter or first.path.parent is rival.path.parent):
            return f": they tie, and the rule is ties({self.started.ties})"
        if letter and measure(first.path) < measure(rival.path):
            return ""
        if self.started.strategy in ("breadth_first", "beam"):
            return ": the frontier is a queue, and it has waited longer"
        return ": the frontier is a stack, so the search goes deeper first"

    def _absence(self, number: int, written: Term) -> str:
        """Say what last became of a node that is not on the frontier."""
        name, node = shown(written), freeze(written)
        for event in reversed(list(self.up_to(number))[:-1]):
            drops = event.children if isinstance(event, events.Expanded) else [event]
            for drop in drops:
                if isinstance(drop, Pruned) and drop.path.node == node:
                    return f"The path to {name} was pruned: {drop.reason.value}."
            if isinstance(event, events.Narrowed) and any(p.node == node for p in event.dropped):
                return f"{name} was left outside the beam."
            if isinstance(event, events.Expanded) and event.path.node == node:
                return f"{name} has been expanded, and is not on the frontier again."
            if isinstance(event, events.PassBegan) and event.number > 1:
                return f"A new pass has begun at the start, and has not reached {name}."
        return f"{name} is not on the frontier: no expanded node leads to it."

    def hint(self, number: int) -> str:
        labels = sorted(self._label(one.path) for one in self._frontier(number))
        more = ["..."] * (len(labels) > MAX_LISTED)
        return f"The frontier holds {', '.join(labels[:MAX_LISTED] + more) or 'nothing'}."

    def variants(self, goal: Term) -> Iterator[list[Variant]]:
        if not (has_functor(goal, "search", 3) or has_functor(goal, "search", 4)):
            return
        _, strategy, start, *given, path = goal
        options = given[0] if given else NIL
        ties = [("ties", rule.value) for rule in Ties]
        others = [("prune", one.value) for one in Prune]
        others += [("goal_test", one.value) for one in GoalTest]

        def changed(*changes: Term) -> Variant:
            return described(changes), (
                "search",
                strategy,
                start,
                with_options(options, changes),
                path,
            )

        yield [changed(rule) for rule in ties]
        yield [(f"for {name}", ("search", name, start, options, path)) for name in STRATEGIES]
        yield [changed(other) for other in others]
        yield [changed(*pair) for pair in product(ties, others)]
