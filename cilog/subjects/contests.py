"""The kinds of algorithm that `compare` can run: the query for a run, and what to read of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from cilog.session.workspace import Workspace
from cilog.terms.model import Key, Term, has_functor, key_of, make_list, new_var, split_list

DEFAULT_DEPTH = 4  # plies, in a game that is too big to search to the end
DEFAULT_DEPTH_WITH_CHANCE = 2
DEFAULT_LOCAL_STEPS = 10_000


@dataclass(frozen=True)
class Contest:
    """Each run's query has a variable `Work`, and one for each of the `results`."""

    predicate: Key  # a program of this kind defines it
    methods: tuple[str, ...]  # the name of every one
    # The methods, as they would be typed, that suit the program, the starts and the options.
    defaults: Callable[[Workspace, list[Term], list[Term]], Sequence[str]]
    # Goals that give each default start's Name and Start; the first with answers is used.
    # With no goals, the problem has no starts and the table no column for them.
    starts: tuple[str, ...]
    budget: str  # the option that limits a run's seconds
    work: str  # the option that counts a run's nodes
    results: Mapping[str, Callable[[Mapping[str, Term]], Term]]
    query: Callable[[Term, Term, list[Term]], Term]  # from a method, a start and options
    verdicts: tuple[str, str]  # for an answer, and for none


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
SEARCH = Contest(
    predicate=("is_goal", 1),
    methods=(*_STRATEGIES, "depth_bounded"),
    defaults=lambda workspace, starts, options: _STRATEGIES,
    starts=("start(Name, Start)",),
    budget="max_time",
    work="expanded",
    results={
        "arcs": lambda values: len(split_list(values["Path"])[0]) - 1,
        "cost": lambda values: values["Cost"],
    },
    query=_search,
    verdicts=("found", "no path"),
)


def _game(method: Term, start: Term, options: list[Term]) -> Term:
    move, value = new_var("Move"), new_var("Value")
    wanted = make_list(options)
    best = ("best_move", method, start, wanted, move, value)
    # Where nobody has a choice, as before a roll of the dice, there is a value and no move.
    no_choice = (";", ("terminal", start, new_var()), ("to_move", start, "chance"))
    valued = ("&", ("game_value", method, start, wanted, value), ("=", move, "none"))
    return (";", ("->", no_choice, valued), best)


def _game_methods(workspace: Workspace, starts: list[Term], options: list[Term]) -> list[str]:
    from cilog.subjects.games.match import Rules
    from cilog.subjects.games.opponent import Opponent
    from cilog.subjects.games.program import start_state

    rules = Rules(workspace)
    if rules.hides_information:
        exact = ["weighted_minimax"] * rules.defines("deal", 3)
        return [*exact, "monte_carlo_minimax(10)", "monte_carlo_minimax(100)"]
    methods = ["minimax", "alphabeta", "alphabeta + history", "alphabeta + table"]
    depth = DEFAULT_DEPTH
    if rules.defines("outcome", 3):
        methods = ["expectiminimax", "expectiminimax + prune(equal)", "expectiminimax + table"]
        depth = DEFAULT_DEPTH_WITH_CHANCE
    if (
        not rules.defines("evaluate", 2)
        or any(has_functor(option, "depth", 1) for option in options)
        or all(Opponent(rules).can_solve(start_state(start)) for start in starts)
    ):
        return [*methods, "mcts(1000)"]
    return [f"{method} + depth({depth})" for method in [*methods, "mcts(1000)"]]


GAMES = Contest(
    predicate=("to_move", 2),
    methods=(
        "minimax",
        "alphabeta",
        "expectiminimax",
        "weighted_minimax",
        "monte_carlo_minimax",
        "mcts",
    ),
    defaults=_game_methods,
    starts=("start(Name, Start)", "initial(Start) & Name = initial"),
    budget="max_time",
    work="nodes",
    results={"move": lambda values: values["Move"], "value": lambda values: values["Value"]},
    query=_game,
    verdicts=("done", "no move"),
)


def _constraints(method: Term, start: Term, options: list[Term]) -> Term:
    is_local = key_of(method)[0] == "min_conflicts"
    setting = ("method" if is_local else "inference", method)
    return ("solve_csp", make_list([setting, *options]), new_var("Solution"))


def _solver_settings(workspace: Workspace, starts: list[Term], options: list[Term]) -> list[str]:
    def unless_given(name: str, *values: object) -> list[str]:
        is_given = any(has_functor(option, name, 1) for option in options)
        return [""] if is_given else [f" + {name}({value})" for value in values]

    orders = unless_given("select", "in_order", "smallest_domain_then_degree")
    # With no solution to find, local search would use all its time.
    [steps] = unless_given("max_steps", DEFAULT_LOCAL_STEPS)
    return [*(level + order for level in _LEVELS for order in orders), f"min_conflicts{steps}"]


_LEVELS = ("none", "forward_checking", "arc_consistency")
CONSTRAINTS = Contest(
    predicate=("domain", 2),
    methods=(*_LEVELS, "min_conflicts"),
    defaults=_solver_settings,
    starts=(),
    budget="max_time",
    work="nodes",
    results={},
    query=_constraints,
    verdicts=("solved", "no solution"),
)

CONTESTS = (SEARCH, GAMES, CONSTRAINTS)
