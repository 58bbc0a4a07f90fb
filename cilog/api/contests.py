"""The kinds of algorithm that `compare` can run: the query for a run, and what to read of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from cilog.terms.model import Key, Term, make_list, new_var, split_list


@dataclass(frozen=True)
class Contest:
    """Each run's query has a variable `Work`, and one for each of the `results`."""

    predicate: Key  # a program of this kind defines it
    methods: tuple[str, ...]  # the default ones
    other_methods: tuple[str, ...]
    starts: str  # a goal that gives each default start's Name and Start
    budget: str  # the option that limits a run's seconds
    work: str  # the option that counts a run's nodes
    results: Mapping[str, Callable[[Mapping[str, Term]], Term]]
    query: Callable[[Term, Term, list[Term]], Term]  # from a method, a start and options
    verdicts: tuple[str, str]  # for an answer, and for none


def _search(method: Term, start: Term, options: list[Term]) -> Term:
    wanted = make_list([*options, ("cost", new_var("Cost"))])
    return ("search", method, start, wanted, new_var("Path"))


SEARCH = Contest(
    predicate=("is_goal", 1),
    methods=(
        "depth_first",
        "breadth_first",
        "iterative_deepening",
        "lowest_cost_first",
        "best_first",
        "astar",
        "ida_star",
        "branch_and_bound",
    ),
    other_methods=("depth_bounded",),
    starts="start(Name, Start)",
    budget="time",
    work="expanded",
    results={
        "arcs": lambda values: len(split_list(values["Path"])[0]) - 1,
        "cost": lambda values: values["Cost"],
    },
    query=_search,
    verdicts=("found", "no path"),
)

CONTESTS = (SEARCH,)
