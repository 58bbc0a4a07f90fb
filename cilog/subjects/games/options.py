"""Reads the algorithm and the options of a game search."""

from cilog.engine.arithmetic import Number
from cilog.engine.protocol import Context
from cilog.errors import GoalError
from cilog.library.declare import Mode, Parameter, read_count, read_number, refusal
from cilog.library.options import Option, Options, choices, one_of, read_options, read_seconds
from cilog.subjects.games.program import program_priority
from cilog.subjects.games.settings import Algorithm, Prune, Settings
from cilog.terms.model import Term, deref, is_callable, key_of

LARGEST_BOUND = 1e150
DEEPEST = 10**9  # no search gets this far, and a larger integer may not fit a float

ALGORITHMS = {
    Algorithm.MINIMAX: "minimax",
    Algorithm.ALPHABETA: "alphabeta",
    Algorithm.EXPECTIMINIMAX: "expectiminimax",
    Algorithm.WEIGHTED_MINIMAX: "weighted_minimax",
    Algorithm.MONTE_CARLO_MINIMAX: "monte_carlo_minimax(Samples)",
    Algorithm.MCTS: "mcts(Playouts)",
}


def _read_order(parameter: Parameter, term: Term) -> Term:
    if not is_callable(term):
        raise parameter.refuse(term, "evaluation or the name of a predicate")
    return term


def _read_bounds(parameter: Parameter, term: Term) -> tuple[Number, Number]:
    bounds = read_number(parameter, deref(term[1])), read_number(parameter, deref(term[2]))
    if not -LARGEST_BOUND < bounds[0] <= bounds[1] < LARGEST_BOUND:
        message = f"{parameter.predicate} needs finite bounds, the lower one first"
        raise refusal(term, message)
    return bounds


OPTIONS = (
    Option("depth(Plies)", read_count),
    Option("time(Seconds)", read_seconds),
    Option("prune(When)", one_of("none", "equal", "strict")),
    Option("bounds(Low, High)", _read_bounds),
    Option("order(By)", _read_order),
    Option("history"),
    Option("table"),
    Option("quickest"),
    Option("endgame"),
    Option("book"),
    Option("sample(What)", one_of("deals", "children")),
    Option("max_nodes(N)", read_count),
    Option("max_time(Seconds)", read_seconds),
    Option("nodes(N)"),
    Option("leaves(N)"),
    Option("line(Moves)", is_term=True),
    Option("depth_reached(D)"),
)

# The options that would do nothing for an algorithm, and so are refused.
USELESS = {
    Algorithm.MINIMAX: ("prune", "bounds"),
    Algorithm.MCTS: ("prune", "bounds", "order", "history", "table"),
}


def read_search(
    context: Context, algorithm: Term, term: Term, predicate: str
) -> tuple[Settings, Options]:
    """Check an algorithm and its list of options."""
    chosen, samples = _read_algorithm(algorithm, predicate)
    options = read_options(term, OPTIONS, predicate)
    _check_fit(chosen, options)
    order, prune, depth = options.get("order"), options.get("prune"), options.get("depth")
    by_evaluation = type(order) is str and order == "evaluation"
    settings = Settings(
        chosen,
        samples,
        samples_children=options.get("sample") == "children",
        depth=None if depth is None else min(depth, DEEPEST),
        seconds=options.get("time"),
        prune=None if prune is None else Prune(prune),
        bounds=options.get("bounds"),
        by_evaluation=by_evaluation,
        priority=None if order is None or by_evaluation else program_priority(context, order),
        history=options.get("history", False),
        table=options.get("table", False),
        quickest=options.get("quickest", False),
        max_nodes=options.get("max_nodes"),
        max_seconds=options.get("max_time"),
    )
    return settings, options


def _read_algorithm(term: Term, predicate: str) -> tuple[Algorithm, int]:
    """Return the algorithm, and its number of samples or playouts."""
    for algorithm, usage in ALGORITHMS.items():
        if is_callable(term) and key_of(term) == (algorithm.value, usage.count("(")):
            if type(term) is str:
                return algorithm, 1
            samples = deref(term[1])
            if type(samples) is not int or samples < 1:
                parameter = Parameter(predicate, Mode.IN, f"the argument of {term[0]}", None)
                raise parameter.refuse(samples, "an integer of 1 or more")
            return algorithm, samples
    repair = choices(term, ALGORITHMS.values())
    raise refusal(term, f"{predicate} needs an algorithm that it knows", repair)


def _check_fit(algorithm: Algorithm, options: Options) -> None:
    name = algorithm.value
    for option in USELESS.get(algorithm, ()):
        if option in options.values:
            repair = "Leave it out, or use alphabeta or expectiminimax."
            raise GoalError(f"{name} has no use for the option {option}", repair)
    if "sample" in options.values and algorithm is not Algorithm.MONTE_CARLO_MINIMAX:
        repair = "Leave it out, or use monte_carlo_minimax(Samples)."
        raise GoalError(f"{name} has no use for the option sample", repair)
    deepens = "time" in options.values and algorithm is not Algorithm.MCTS
    if options.asks_for("depth_reached") and not deepens and "depth" not in options.values:
        repair = "Add depth(Plies), or time(Seconds) for any algorithm but mcts."
        raise GoalError("depth_reached(D) needs a search with a depth limit", repair)
