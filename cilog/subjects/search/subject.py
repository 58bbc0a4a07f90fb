"""Path search: what it adds to the language."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType

from cilog.library.catalog import Topic
from cilog.session.subject import Comparison, Subject, View
from cilog.subjects.search import builtins
from cilog.terms.model import Term, make_list, new_var, split_list


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.search import commands

    return [commands]


def _view() -> View:
    from cilog.subjects.search.clause_view import clause_scenes, enough_rounds
    from cilog.subjects.search.problem import Event
    from cilog.subjects.search.view import search_scenes

    return View(Event, search_scenes, of_calls=clause_scenes, is_full=enough_rounds)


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
    methods=(*_STRATEGIES, "depth_bounded"),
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
    (Topic("Path search", "search.cil", builtins),),
    _commands,
    _view,
    COMPARISON,
    derived=((("neighbors", 2), ("move", 2)),),
)
