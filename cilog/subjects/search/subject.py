"""Path search over `neighbors/2` and `is_goal/1`: its builtins, and its `Subject`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import TYPE_CHECKING

from cilog.engine.arithmetic import Number, to_term
from cilog.engine.run import Context
from cilog.library.arguments import Mode, Parameter, read_count, refusal
from cilog.library.catalog import Topic
from cilog.library.declare import builtin
from cilog.library.options import Option, Options, choices, one_of, read_options, read_seconds
from cilog.session.subject import Comparison, Subject, View, conventions_for, observer_of_call
from cilog.terms.frozen import thaw
from cilog.terms.model import (
    NIL,
    Term,
    deref,
    has_functor,
    is_callable,
    make_list,
    new_var,
    split_list,
)

if TYPE_CHECKING:
    from cilog.subjects.search.strategies import Strategy


def _read_heuristic(parameter: Parameter, term: Term) -> Term:
    if not is_callable(term):
        raise parameter.refuse(term, "the name of a predicate, such as h,")
    return term


OPTIONS = (
    Option("heuristic(Name)", _read_heuristic),
    Option("prune(Which)", one_of("none", "cycles", "visited", "expanded", "generated")),
    Option("ties(Rule)", one_of("earliest", "latest", "alphabetical", "alphabetical_path")),
    Option("goal_test(When)", one_of("selected", "generated")),
    Option("max_expanded(N)", read_count),
    Option("max_time(Seconds)", read_seconds),
    Option("cost(C)"),
    Option("expanded(N)"),
    Option("generated(N)"),
    Option("max_frontier(N)"),
    Option("order(Nodes)", is_term=True),
)


@builtin("search(+Strategy, +Start, -Path)")
def search(context: Context, strategy: Term, start: Term) -> Iterator[Term]:
    """Path is a list of nodes that runs from Start to a goal. Asking for more continues the search.

    The program gives `is_goal(Node)`, and `neighbors(Node, Nodes)` or `move(From, To)`. It may give
    `cost(From, To, Cost)` and `h(Node, Estimate)`, whose first answers count. An arc that has no
    cost costs 1, a node that has no estimate gets 0, and one that has no neighbors is a dead end.

    Strategy is `depth_first`, `breadth_first`, `depth_bounded(Arcs)`, `iterative_deepening`,
    `lowest_cost_first`, `best_first`, `astar`, `ida_star`, `branch_and_bound`, `hill_climbing` or
    `beam(Width)`.

    cilog: load psearch.
    cilog: ask search(breadth_first, a, Path).
    Answer: search(breadth_first, a, [a, b, e, j]).
    """
    options = read_options(NIL, OPTIONS, "search/3")
    for _, path in _solutions(context, _strategy(strategy, "search/3"), start, options):
        yield path


@builtin("search(+Strategy, +Start, ?Options:term, -Path)")
def search_with_options(
    context: Context, strategy: Term, start: Term, options: Term
) -> Iterator[tuple[Term, Term]]:
    """Like `search/3`, with a list of options. These steer the search:

    - `heuristic(Name)`: call `Name(Node, Estimate)` in place of `h/2`.
    - `prune(visited)`, the default: drop a path if one at least as good has reached its node.
    - `prune(cycles)`: drop only a path that comes back to one of its own nodes.
    - `prune(none)`: keep every path, as `psearch` does.
    - `prune(expanded)`: drop a selected path if its end node has been expanded.
    - `prune(generated)`: never add a path to a node that has been on the frontier.
    - `ties(Rule)`: of paths that the strategy ranks equal, take the `earliest` added, which is the
      default, the `latest`, or the first by its end node (`alphabetical`) or by its nodes from the
      start (`alphabetical_path`).
    - `goal_test(When)`: test a path when it is `selected`, which is the default, or `generated`.
    - `max_expanded(N)`, `max_time(Seconds)`: give up at this limit, which does not mean No.

    These are results, counted from the start of the search:

    - `cost(C)`: the cost of Path.
    - `expanded(N)`: how many paths were extended to their neighbors.
    - `generated(N)`: how many paths that made, the pruned ones included.
    - `max_frontier(N)`: the most paths that waited at once.
    - `order(Nodes)`: the end nodes of the expanded paths, in order.

    The `conventions` declaration changes the defaults.

    cilog: load psearch.
    cilog: ask search(depth_first, a, [cost(C), expanded(N)], Path).
    Answer: search(depth_first, a, [cost(3), expanded(6)], [a, b, e, j]).
    """
    chosen = _strategy(strategy, "search/4")
    yield from _solutions(context, chosen, start, read_options(options, OPTIONS, "search/4"))


def _strategy(term: Term, predicate: str) -> Strategy:
    from cilog.subjects.search.strategies import STRATEGIES, beam, depth_bounded

    if type(term) is str and term in STRATEGIES:
        return STRATEGIES[term]
    if has_functor(term, "depth_bounded", 1):
        parameter = Parameter(predicate, Mode.IN, "the argument of depth_bounded", None)
        return depth_bounded(read_count(parameter, deref(term[1])))
    if has_functor(term, "beam", 1):
        if type(width := deref(term[1])) is not int or width < 1:
            parameter = Parameter(predicate, Mode.IN, "the argument of beam", None)
            raise parameter.refuse(width, "an integer of 1 or more")
        return beam(width)
    short = {"bfs": "breadth_first", "dfs": "depth_first", "greedy": "best_first"}
    short |= dict.fromkeys(["ucs", "uniform_cost", "dijkstra"], "lowest_cost_first")
    meant = short.get(term, term) if type(term) is str else term
    repair = choices(meant, [*STRATEGIES, "depth_bounded(Arcs)", "beam(Width)"])
    raise refusal(term, f"{predicate} needs a strategy that it knows", repair)


def _solutions(
    context: Context, strategy: Strategy, start: Term, options: Options
) -> Iterator[tuple[Term, Term]]:
    """Yield the options with their results, and the path."""
    from cilog.subjects.search import notes
    from cilog.subjects.search.frontiers import Ties
    from cilog.subjects.search.program import ProgramGraph, standard_order, start_node
    from cilog.subjects.search.solver import Search
    from cilog.subjects.search.strategies import GoalTest, Prune

    options = options.with_defaults(conventions_for(context, "search"))
    graph = ProgramGraph(context, options.get("heuristic"))
    problem, node = graph.problem, start_node(start)
    if reason := graph.obstacle(start):
        context.hint(reason)
        return
    prune = Prune(options.get("prune", "visited"))
    goal_test = GoalTest(options.get("goal_test", "selected"))
    run = Search(
        problem,
        strategy,
        node,
        prune=prune,
        ties=Ties(options.get("ties", "earliest")),
        goal_test=goal_test,
        sort_key=standard_order(),
        keeps_order=options.asks_for("order"),
        max_expanded=options.get("max_expanded"),
        seconds=options.get("max_time"),
        observe=observer_of_call(context),
    )
    if note := notes.voided_promise(strategy, problem, prune, goal_test):
        context.hint(note)
    path = None
    for path in run.paths():
        adds_up = options.asks_for("cost") and not strategy.uses_cost
        answered = options.answered(
            cost=problem.cost_of(path) if adds_up else path.cost,
            expanded=run.expanded,
            generated=run.generated,
            max_frontier=run.max_frontier,
            order=make_list([thaw(node) for node in run.order or ()]),
        )
        yield answered, make_list([thaw(node) for node in path.nodes()])
    if path is None and strategy.name == "beam":
        context.hint(notes.OUTSIDE_BEAM)
    elif path is None and run.left_longer_paths:
        context.hint(notes.LONGER_PATHS)
    elif path is not None and run.has_pruned and options.get("prune") is None:
        context.hint(notes.OTHER_PATHS)


@builtin("heuristic_fault(+Heuristic, +Start, -Fault)")
def heuristic_fault(context: Context, heuristic: Term, start: Term) -> Iterator[Term]:
    """Fault shows that a heuristic, such as `h`, is wrong somewhere that Start can reach.

    `overestimates(Node, H, TrueCost)` shows that it is not admissible.
    `inconsistent(From, To, HFrom, Cost, HTo)` is an arc on which HFrom > Cost + HTo.
    The two kinds take turns, nearest Start first. No means that the heuristic is admissible and
    consistent. The check gives up, which does not mean No, after 250,000 nodes.

    cilog: load psearch.
    cilog: tell guess(e, 2).
    cilog: ask heuristic_fault(guess, a, Fault).
    Answer: heuristic_fault(guess, a, overestimates(e, 2, 1)).
    Answer: heuristic_fault(guess, a, inconsistent(e, j, 2, 1, 0)).
    Answer: heuristic_fault(guess, a, inconsistent(e, k, 2, 1, 0)).
    """
    from cilog.subjects.search.heuristics import HeuristicCheck, Overestimate
    from cilog.subjects.search.program import ProgramGraph, start_node

    _read_heuristic(Parameter("heuristic_fault/3", Mode.IN, "Heuristic", None), heuristic)
    check = HeuristicCheck(ProgramGraph(context, heuristic).problem, start_node(start))
    if observe := observer_of_call(context):
        observe(check.coverage)
    for fault in check.faults():
        if isinstance(fault, Overestimate):
            amounts = [fault.estimate, fault.true_cost]
            yield ("overestimates", thaw(fault.node), *map(to_term, amounts))
        else:
            amounts = [fault.source_estimate, fault.cost, fault.target_estimate]
            yield ("inconsistent", thaw(fault.source), thaw(fault.target), *map(to_term, amounts))


@builtin("is_defined(+Name:atom, +Arity:count)", private=True)
def is_defined(context: Context, name: str, arity: int) -> bool:
    """The program can call Name/Arity."""
    return context.relation(name, arity, 0) is not None


@builtin("checked_cost(@From, @To, @Given, -Cost:number)", private=True)
def checked_cost(source: Term, target: Term, given: Term) -> Number:
    """Cost is Given, which must be a number of 0 or more."""
    from cilog.subjects.search import program

    return program.checked_cost(source, target, given)


@builtin("checked_estimate(@Node, @Given, -Estimate:number)", private=True)
def checked_estimate(node: Term, given: Term) -> Number:
    """Estimate is Given, which must be a number of 0 or more."""
    from cilog.subjects.search import program

    return program.checked_estimate(node, given)


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.search import commands

    return [commands]


def _view() -> View:
    from cilog.subjects.search.blank import problem_scene
    from cilog.subjects.search.clause_view import clause_scenes
    from cilog.subjects.search.problem import Event, Found
    from cilog.subjects.search.rounds import enough_rounds
    from cilog.subjects.search.view import search_scenes

    return View(
        Event,
        search_scenes,
        of_calls=clause_scenes,
        is_full=enough_rounds,
        results=(Found,),
        problem=problem_scene,
    )


def _search(method: Term, start: Term, options: list[Term]) -> Term:
    wanted = make_list([*options, ("cost", new_var("Cost"))])
    return ("search", method, start, wanted, new_var("Path"))


_STRATEGIES = (
    "depth_first",
    "breadth_first",
    "iterative_deepening",
    "lowest_cost_first",
    "best_first",
    "astar",
    "ida_star",
    "branch_and_bound",
)
COMPARISON = Comparison(
    predicate=("is_goal", 1),
    methods=(*_STRATEGIES, "depth_bounded", "hill_climbing", "beam"),
    defaults=lambda workspace, starts, options: _STRATEGIES,
    starts=("start(Name, Start)",),
    work="expanded",
    results={
        "arcs": lambda values: len(split_list(values["Path"])[0]) - 1,
        "cost": lambda values: values["Cost"],
    },
    query=_search,
    verdicts=("found", "no path"),
)

SUBJECT = Subject(
    (Topic("Path search", "search.cil", sys.modules[__name__]),),
    _commands,
    _view,
    COMPARISON,
    derived=((("neighbors", 2), ("move", 2)),),
)
