"""The working of a search as it is done by hand: a row for each path that is selected."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cilog.pictures.text import number_text
from cilog.subjects.search.problem import (
    Added,
    BoundLowered,
    Event,
    Expanded,
    Found,
    Narrowed,
    Node,
    PassBegan,
    Path,
    Pruned,
    PruneReason,
    Selected,
    Started,
)
from cilog.syntax.printer import format_term
from cilog.terms.frozen import thaw

REASONS = {
    PruneReason.CYCLE: "a cycle",
    PruneReason.VISITED: "reached by another path",
    PruneReason.EXPANDED: "already expanded",
    PruneReason.GENERATED: "has been on the frontier",
    PruneReason.DEPTH_BOUND: "at the depth bound",
    PruneReason.COST_BOUND: "not within the bound",
}


def node_name(node: Node) -> str:
    return format_term(thaw(node), priority=999)


@dataclass
class _Step:
    """A path is selected, or with none a pass begins."""

    path: Path | None
    frontier: list[Path]
    events: list[Event] = field(default_factory=list)


class Working:
    """`order` holds the nodes expanded, and `found` the first answer."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.order: list[Node] = []
        self.found: Path | None = None
        self.steps: list[_Step] = []
        self.improvements = 0  # to the bound of branch and bound
        self.has_tie = self.narrows = self.meets_depth_bound = False
        self._started = Started("", None, False, False)
        self._ranks: dict[Path, tuple[object, object]] = {}  # of the paths on the frontier
        self._costs: set[tuple[Node, float]] = set()
        for event in events:
            if isinstance(event, Started):
                self._started = event
                continue
            self._take(event)
            self.steps[-1].events.append(event)
            self.steps[-1].frontier = sorted(self._ranks, key=self._ranks.__getitem__)

    def _take(self, event: Event) -> None:
        match event:
            case PassBegan(first=first):
                self._ranks = {first.path: first.rank}
                self.steps.append(_Step(None, []))
            case Selected(path):
                priority = self._ranks.pop(path)[0]
                self.has_tie |= any(rank[0] == priority for rank in self._ranks.values())
                self.steps.append(_Step(path, []))
            case Expanded(path, children):
                self.order.append(path.node)
                self._ranks |= {one.path: one.rank for one in children if isinstance(one, Added)}
                # Which of two equally cheap paths to a node is kept is a tie as well.
                costs = {(one.path.node, one.path.cost) for one in children}
                self.has_tie |= self._started.uses_cost and not costs.isdisjoint(self._costs)
                self._costs |= costs
            case Narrowed(dropped, last):
                self.narrows = True
                priorities = [self._ranks.pop(path)[0] for path in dropped]
                self.has_tie |= self._ranks[last][0] in priorities
            case Pruned(_, reason):
                self.meets_depth_bound |= reason is PruneReason.DEPTH_BOUND
            case BoundLowered():
                self.improvements += 1
            case Found(path):
                self.found = path

    def notation(self) -> str:
        uses = self._started.uses_cost, self._started.uses_estimate
        figure = {(True, True): "f = g + h", (True, False): "its cost", (False, True): "h"}
        number = f", with {figure[uses]} in brackets" if uses in figure else ""
        return f"A path is written from the start{number}. The frontier's first path is next."

    def table(self) -> tuple[Sequence[str], list[Sequence[str]]]:
        """Return the headings and the rows."""
        rows: list[Sequence[str]] = []
        number = 0
        for step in self.steps:
            number += step.path is not None
            done = "; ".join(filter(None, (self._action(event, step) for event in step.events)))
            frontier = ", ".join(map(self._ranked, step.frontier)) or "(empty)"
            selected = (f"{number}", self._ranked(step.path)) if step.path else ("", "")
            rows.append((*selected, done, frontier))
        return ("Step", "Selected", "Action", "Frontier afterwards"), rows

    def _action(self, event: Event, step: _Step) -> str:
        match event:
            case PassBegan(number, _, arcs, cost):
                bound = cost if arcs is None else arcs
                if bound is None or self._started.strategy == "depth_bounded":
                    return "start"
                return f"pass {number}, bound {number_text(bound)}"
            case Expanded(path, children):
                pruned = [one for one in children if isinstance(one, Pruned)]
                drops = (f"drop {_written(path)} ({REASONS[why]})" for path, why in pruned)
                return "; ".join([f"expand {node_name(path.node)}", *drops])
            case Narrowed(dropped):
                return f"drop {', '.join(map(self._ranked, dropped))} (outside the beam)"
            case Pruned(_, PruneReason.DEPTH_BOUND):
                return REASONS[PruneReason.DEPTH_BOUND]
            case Pruned(_, reason):
                return f"drop ({REASONS[reason]})"
            case BoundLowered(path):
                return f"{_written(path)} reaches a goal: the bound is now {number_text(path.cost)}"
            case Found(path):
                return "goal: stop" if path is step.path else f"stop with {_written(path)}"
        return ""

    def _ranked(self, path: Path) -> str:
        if not (self._started.uses_cost or self._started.uses_estimate):
            return _written(path)
        figure = path.total if self._started.uses_cost else path.estimate
        return f"{_written(path)} ({number_text(figure)})"


def _written(path: Path) -> str:
    return "-".join(map(node_name, path.nodes()))
