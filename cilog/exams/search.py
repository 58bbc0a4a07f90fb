"""Questions on path search."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from random import Random

from cilog.errors import Diagnostic
from cilog.exams import graphs
from cilog.exams.program import Program
from cilog.exams.question import (
    Block,
    Bullets,
    Code,
    Draft,
    Kind,
    Paragraph,
    Picture,
    Question,
    Rows,
    Unfit,
    refusal,
    settings_of,
    tie_flaw,
    unworded,
)
from cilog.exams.search_rules import TITLES, rules_of
from cilog.exams.search_working import Working, node_name
from cilog.pictures.figure import Figure
from cilog.pictures.scene import Mark, Scene
from cilog.pictures.text import number_text
from cilog.session.subject import Convention
from cilog.subjects.search.blank import MAX_NODES, GraphDrawing, graph_drawing
from cilog.subjects.search.frontiers import Ties
from cilog.subjects.search.problem import Event, Problem
from cilog.subjects.search.program import ProgramGraph, start_node
from cilog.subjects.search.solver import Search
from cilog.subjects.search.strategies import STRATEGIES, GoalTest, Passes, Prune, Strategy
from cilog.syntax.printer import format_term
from cilog.terms.model import Term

MAX_STARTS = 1_000
MAX_SELECTED = 200  # paths, in the working of an instructor's own problem

CROWDED = Diagnostic(
    "the figure does not show every arc plainly, so the question lists them too",
    repair="To place the nodes yourself, give each a fact such as position(s, 0, 1).",
    severity="warning",
)
LEGEND = {Mark.CHOSEN: "the path found", Mark.DONE: "expanded", Mark.UNSEEN: "not expanded"}


class SearchKind(Kind):
    subject = "search"
    sizes, default_size, size_counts = range(6, 17), 8, "nodes"
    start_option = "--start"
    needs = "A graph has is_goal/1, and neighbors/2 or move/2."

    def __init__(self, name: str, strategy: Strategy, width: int | None = None) -> None:
        """`name` is the strategy as a query gives it. A beam has a `width`."""
        self.name, self.title = name, TITLES[strategy.name]
        self._strategy, self._width = strategy, width
        if width:
            self.sizes = self.sizes[1:]  # no level of the smallest graph has over two nodes
        # For the others, the order of a node's neighbors settles everything.
        self.can_tie = strategy.name in ("lowest_cost_first", "astar") or (
            strategy.uses_estimate and not strategy.uses_cost
        )

    def draft(
        self, random: Random, size: int, conventions: Sequence[Convention], ties: bool
    ) -> Draft:
        settings, strategy = settings_of(conventions), self._strategy
        graph = graphs.random_graph(random, size)
        working = _worked(graph.problem, strategy, settings)
        if flaw := self._flaw(working, graph, settings) or tie_flaw(self._ties(working), ties):
            raise Unfit(flaw)
        clauses = graph.clauses(strategy.uses_cost, strategy.uses_estimate)
        if strategy.uses_estimate and (name := settings.get("heuristic", "h")) != "h":
            called = name if type(name) is tuple else (name,)
            head = format_term((*called, "x", "y")).removesuffix("x, y)")
            clauses += f"\n{head}Node, H) <- h(Node, H).\n"
        return Draft(clauses, graphs.START, len(working.order))

    def _ties(self, working: Working) -> bool:
        return self.can_tie and working.has_tie

    def _flaw(
        self, working: Working, graph: graphs.Graph, settings: Mapping[str, Term]
    ) -> str | None:
        strategy, size, order = self._strategy, len(graph.costs), working.order
        if working.found is None:
            return "had no path for this search to find"
        if len(order) < size // 2 or set(order) <= set(working.found.nodes()):
            return "led straight to the goal"
        if len(working.steps) > (2 if strategy.passes is Passes.ONE else 4) * size:
            return "took too many steps"
        if strategy.passes is Passes.CHEAPER and working.improvements < 2:
            return "found the best path first"
        if strategy.depth_bound is not None and not working.meets_depth_bound:
            return "never met the depth bound"
        if self._width and not working.narrows:
            return "never filled the beam"
        rival = {"astar": "lowest_cost_first", "lowest_cost_first": "breadth_first"}
        if strategy.name in rival:
            other = _worked(graph.problem, STRATEGIES[rival[strategy.name]], settings)
            if other.order == order or (strategy.uses_estimate and len(other.order) <= len(order)):
                return f"were no different under {rival[strategy.name]}"
        return None

    def is_given_by(self, program: Program) -> bool:
        return any(map(program.defines, [("is_goal", 1), ("neighbors", 2), ("move", 2)]))

    def starts_in(self, program: Program) -> Sequence[Term]:
        has_starts = program.defines(("start", 2))
        return program.values("start(_, Start)", "Start", MAX_STARTS) if has_starts else []

    def pose(self, program: Program, start: Term) -> Question:
        strategy, conventions = self._strategy, program.conventions(self.subject)
        settings, first = settings_of(conventions), start_node(start)
        context = program.context()
        problem = ProgramGraph(context, settings.get("heuristic")).problem
        drawing = graph_drawing(context, problem, first, strategy.uses_cost, strategy.uses_estimate)
        if drawing is None:
            message = f"over {MAX_NODES} nodes can be reached from {node_name(first)}"
            raise refusal(f"{message}, too many to draw", "Give a smaller graph.")
        options = "[cost(Cost)], " * strategy.uses_cost
        solved = program.solve(f"search({self.name}, {node_name(first)}, {options}Path)")
        working = Working(solved.events)
        if len(working.steps) > MAX_SELECTED:
            message = f"the search takes {len(working.steps):,} steps, too many to do by hand"
            raise refusal(message, f"A question may take up to {MAX_SELECTED}.")
        rules = rules_of(strategy, settings, self._width, drawing)
        rules += unworded(conventions, ["ties", "prune", "goal_test", "heuristic"])
        if not (is_legible := _is_legible(drawing.blank())):
            program.workspace.report(CROWDED)
        asked = [*self._task(drawing, first, is_legible), Bullets(rules)]
        order = [*map(node_name, working.order)]
        results: dict[str, object] = {"path": None}
        if working.found:
            results["path"] = f"[{', '.join(map(node_name, working.found.nodes()))}]"
        return Question(
            solved.query,
            solved.answer_text,
            order,
            len(order),
            asked,
            self._key(working, drawing),
            has_tie=self._ties(working),
            results=results,
        )

    def _task(self, drawing: GraphDrawing, start: Term, is_legible: bool) -> list[Block]:
        strategy, goals = self._strategy, ", ".join(map(node_name, drawing.goals))
        name = self.title if self.title[1].isupper() or "*" in self.title else self.title.lower()
        target = (f" to {'any of ' * (len(drawing.goals) > 1)}", Code(goals)) if goals else ()
        shown = [" The number on an arc is its cost."] * drawing.has_costs
        shown += [" Each node shows its heuristic estimate, h."] * strategy.uses_estimate
        shown += [" An arc with no arrowhead goes both ways."] * drawing.has_two_way_arcs
        wanted = [
            "List the nodes in the order that they are expanded"
            + ", through all the passes" * (strategy.passes in (Passes.DEEPER, Passes.COSTLIER))
            + ". Show the frontier after each step.",
            "Give the path that is found" + ", and its cost" * strategy.uses_cost + ".",
        ]
        opening = f"Carry out {name} on this graph, from ", Code(node_name(start))
        return [
            Paragraph((*opening, *target, ".", *shown)),
            Picture(drawing.blank(), "The graph"),
            *(() if is_legible else _arc_list(drawing)),
            Paragraph(" ".join([*wanted, "Follow these conventions."])),
        ]

    def _key(self, working: Working, drawing: GraphDrawing) -> list[Block]:
        scene = drawing.blank()
        scene.legend = LEGEND
        for node in working.order:
            scene.mark(drawing.nodes[node], Mark.DONE)
        result: tuple[str, ...] = ("No path is found.",)
        if path := working.found:
            for part in drawing.parts_along(path.nodes()):
                scene.mark(part, Mark.CHOSEN)
            cost = f", at cost {number_text(path.cost)}" * self._strategy.uses_cost
            result = "Path found: ", Code(", ".join(map(node_name, path.nodes()))), f"{cost}."
        order = Code(", ".join(map(node_name, working.order)) or "none")
        return [
            Bullets([("Nodes expanded: ", order, "."), result]),
            Picture(scene, "The graph, with the path found"),
            Paragraph(working.notation()),
            Rows(*working.table()),
        ]


def _is_legible(scene: Scene) -> bool:
    """Say whether every arc is drawn straight, and no node or label is covered or crossed."""
    _, nodes, routes, labels = Figure(scene).placement
    areas = [*nodes.items(), *labels.items()]
    return (
        all(len(routes.get(edge, ())) == 2 for edge in scene.edges)
        and not any(a.overlaps(b) for (_, a), (_, b) in combinations(areas, 2))
        and not any(
            area.is_crossed_by(route)
            for edge, route in routes.items()
            for part, area in areas
            if part not in (edge, edge.source, edge.target)
        )
    )


def _arc_list(drawing: GraphDrawing) -> list[Block]:
    def arc(node: Term, other: Term) -> str:
        cost = drawing.edges[node, other].label
        return node_name(other) + f" ({cost})" * bool(cost)

    rows = [
        (node_name(node), ", ".join(arc(node, other) for other in others) or "none")
        for node, others in drawing.neighbors.items()
    ]
    return [Rows(("From", "Arcs to" + " (cost)" * drawing.has_costs), rows)]


def _worked(problem: Problem, strategy: Strategy, settings: Mapping[str, Term]) -> Working:
    """Search a draft as it stands, which is far quicker than loading it."""
    events: list[Event] = []
    search = Search(
        problem,
        strategy,
        graphs.START,
        prune=Prune(settings.get("prune", "visited")),
        ties=Ties(settings.get("ties", "earliest")),
        goal_test=GoalTest(settings.get("goal_test", "selected")),
        observe=events.append,
    )
    next(search.paths(), None)
    return Working(events)
