"""The program's rules as a game over frozen terms, and a call's options as its settings."""

from collections.abc import Callable
from functools import partial
from math import fsum, isnan
from typing import Any, NoReturn

from cilog.engine.arithmetic import Number, evaluate
from cilog.engine.builtin import Relation
from cilog.engine.run import Context
from cilog.engine.state_callbacks import StateCallback
from cilog.errors import GoalError
from cilog.library.arguments import (
    Mode,
    Parameter,
    evaluate_first,
    is_arithmetic,
    read_count,
    read_number,
    refusal,
    shown,
)
from cilog.library.options import Option, Options, choices, one_of, read_options, read_seconds
from cilog.session.subject import conventions_for
from cilog.subjects.games.problem import (
    Algorithm,
    CutRule,
    Distribution,
    Game,
    Move,
    Player,
    Settings,
    State,
)
from cilog.terms.codec import Codec
from cilog.terms.frozen import freeze, thaw
from cilog.terms.model import Float, Term, deref, is_callable, key_of

GROUND = "A game search compares states and moves, so every part of one needs a value."
TURNS = "Each state that is not terminal needs to_move(State, Who), with max, min or chance as Who."
ROUNDING = 1e-6  # how far from 1 a sum of probabilities may be
PLAYERS = {player.value: player for player in Player}

MAX_BOUND = 1e150
MAX_DEPTH = 10**9  # no search gets this far, and a larger integer may not fit a float

ALGORITHMS = {algorithm: algorithm.value for algorithm in Algorithm} | {
    Algorithm.MONTE_CARLO_MINIMAX: "monte_carlo_minimax(Samples)",
    Algorithm.MCTS: "mcts(Playouts)",
}


def start_state(term: Term) -> State:
    """Return the state or view that a search starts from."""
    state = freeze(term)
    if state is None:
        repair = f"{GROUND}\nTo start from the beginning, put initial(State) first."
        raise GoalError(f"the state {shown(term)} has a variable in it", repair)
    return state


def describe(state: State) -> str:
    """Return a frozen state or move as an error message names it."""
    return shown(thaw(state))


def program_game(context: Context) -> Game:
    """Return the game that the program defines. A missing rule is an error once it is needed."""
    rules = _Rules(context)
    return Game(
        rules.to_move,
        rules.moves,
        rules.terminal,
        rules.evaluate,
        rules.outcomes,
        rules.deals,
        rules.sample_deal if context.relation("sample_deal", 1, 1) else None,
        describe=describe,
    )


def program_priority(context: Context, goal: Term) -> Callable[[State, Move], Number]:
    """Return the program's `Goal(State, Move, Priority)`, which is 0 where it has no answer."""
    relation = context.relation(goal, 2, 1)
    name, arity = key_of(goal)
    source = f"{shown(name)}/{arity + 3}"
    if relation is None:
        raise GoalError(
            f"the move order needs {source}, and the program has none",
            "Use order(evaluation), or order(Name) with clauses for Name(State, Move, Priority).",
        )

    def priority(state: State, move: Move) -> Number:
        term = thaw(state)
        return relation.first(partial(checked_value, source, term), term, thaw(move)) or 0

    return priority


def checked_value(source: str, state: Term, term: Term) -> Number:
    """Return as a number what a predicate, such as `terminal/2`, gave for a state."""
    term = deref(term)
    if type(term) is int:
        return term
    if type(term) is Float and not isnan(term.value):
        return term.value
    repair = "A value is a number, and the higher it is the better for max."
    message = f"{source} gives {shown(term)} for {shown(state)}, which is not a number"
    raise GoalError(message, evaluate_first(term) or repair)


class _Rules:
    """Calls the clauses, and checks what they give."""

    def __init__(self, context: Context) -> None:
        def rule(name: str, read: Callable[..., Any], absent: Any = None, outputs: int = 1) -> Any:
            if context.relation(name, 1, outputs) is None:
                return absent or (lambda state: None)
            callback = StateCallback(context, name, outputs, self._codec, read, absent)
            return callback.first_for if outputs == 1 else callback.all_for

        self._codec = Codec()
        self._has_turns = context.relation("to_move", 1, 1) is not None
        self.to_move = rule("to_move", self._player, self._no_player)
        self.moves = rule("move", self._frozen_move, self._no_moves, outputs=2)
        self.terminal = rule("terminal", self._final_value)
        self.evaluate = rule("evaluate", self._estimated_value, self._no_estimate)
        self.sample_deal = rule(
            "sample_deal", partial(self._ground, "sample_deal/2"), self._no_deal
        )
        self._outcome = context.relation("outcome", 1, 2)
        self._deal = context.relation("deal", 1, 2)

    def _no_estimate(self, state: State) -> NoReturn:
        raise GoalError(
            f"the search needs an estimate for {describe(state)}, and evaluate/2 gives none",
            "A state at the depth limit needs evaluate(State, Value). Add that, or search\n"
            "to the end of the game, without depth(N), time(Seconds) or order(evaluation).",
        )

    def _no_player(self, state: State) -> NoReturn:
        repair = TURNS + "\nIf the game is over there, give its value with terminal/2."
        if not self._has_turns:
            repair = TURNS + '\nWrite the rules, or load a game: "load hexapawn."'
        raise GoalError(f"to_move/2 does not say whose turn it is in {describe(state)}", repair)

    def _no_moves(self, state: State) -> NoReturn:
        raise GoalError(
            f"{describe(state)} has no moves, and terminal/2 gives it no value",
            "If the game is over there, give its value with terminal(State, Value).\n"
            "If the player must pass, make that a move: move(State, pass, Next).",
        )

    def outcomes(self, state: State) -> Distribution:
        repair = "A state where chance is to move needs outcome(State, Probability, Next)."
        return self._distribution(self._outcome, "outcome/3", state, repair)

    def deals(self, view: State) -> Distribution:
        repair = (
            "deal(View, Probability, State) gives each state that a player's view allows.\n"
            "If nothing is hidden, use alphabeta, expectiminimax, or monte_carlo_minimax(N)\n"
            "with the option sample(children)."
        )
        return self._distribution(self._deal, "deal/3", view, repair)

    def _no_deal(self, view: State) -> NoReturn:
        repair = "Start from a view, for which sample_deal(View, State) draws one state."
        raise GoalError(f"sample_deal/2 gives no deal for {describe(view)}", repair)

    def _distribution(
        self, relation: Relation | None, source: str, state: State, repair: str
    ) -> Distribution:
        def read(probability: Term, following: Term) -> tuple[Number, State]:
            return self._probability(source, probability), self._ground(source, following)

        distribution = relation.all(read, self._codec.focus(state)) if relation else []
        if not distribution:
            raise GoalError(f"{source} gives nothing for {describe(state)}", repair)
        total = fsum(probability for probability, _ in distribution)
        if abs(total - 1) > ROUNDING:
            raise GoalError(
                f"the probabilities that {source} gives for {describe(state)} "
                f"sum to {total:.9g}, not 1",
                "Look for a case that is missing or is given twice. Write a third as 1/3.",
            )
        return [pair for pair in distribution if pair[0]]

    def _probability(self, source: str, term: Term) -> Number:
        term = deref(term)
        is_fraction = is_arithmetic(term) and freeze(term) is not None
        number = term.value if type(term) is Float else evaluate(term) if is_fraction else term
        if (type(number) is int or type(number) is float) and 0 <= number <= 1:
            return number
        message = f"{source} gives the probability {shown(term)} for {shown(self._codec.term)}"
        raise GoalError(message, "A probability is a number from 0 to 1, such as 0.25 or 1/6.")

    def _frozen_move(self, move: Term, following: Term) -> tuple[Move, State]:
        pair = freeze(move), self._codec.freeze(following)
        if None in pair:
            return self._ground("move/3", move), self._ground("move/3", following)
        return pair

    def _ground(self, source: str, term: Term) -> State:
        frozen = freeze(term)
        if frozen is None:
            subject = f"{shown(term)}, which {source} gives for {shown(self._codec.term)},"
            raise GoalError(f"{subject} has a variable in it", GROUND)
        return frozen

    def _final_value(self, term: Term) -> Number:
        return term if type(term) is int else checked_value("terminal/2", self._codec.term, term)

    def _estimated_value(self, term: Term) -> Number:
        return term if type(term) is int else checked_value("evaluate/2", self._codec.term, term)

    def _player(self, term: Term) -> Player:
        if (type(term) is str or type(term := deref(term)) is str) and term in PLAYERS:
            return PLAYERS[term]
        given = f"{shown(term)} for {shown(self._codec.term)}"
        raise GoalError(f"to_move/2 gives {given}, not max, min or chance", TURNS)


def _read_order(parameter: Parameter, term: Term) -> Term:
    if not is_callable(term):
        raise parameter.refuse(term, "evaluation or the name of a predicate")
    return term


def _read_bounds(parameter: Parameter, term: Term) -> tuple[Number, Number]:
    bounds = read_number(parameter, deref(term[1])), read_number(parameter, deref(term[2]))
    if not -MAX_BOUND < bounds[0] <= bounds[1] < MAX_BOUND:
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
    options = options.with_defaults(_conventions(context, chosen, options))
    _check_fit(chosen, options)
    order, prune, depth = options.get("order"), options.get("prune"), options.get("depth")
    by_evaluation = type(order) is str and order == "evaluation"
    settings = Settings(
        chosen,
        samples,
        samples_children=options.get("sample") == "children",
        depth=None if depth is None else min(depth, MAX_DEPTH),
        seconds=options.get("time"),
        prune=None if prune is None else CutRule(prune),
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


def _conventions(context: Context, algorithm: Algorithm, options: Options) -> dict[str, Any]:
    """Return the declared defaults that an algorithm has a use for."""
    declared = conventions_for(context, "games")
    unused = set(USELESS.get(algorithm, ()))
    if algorithm is not Algorithm.MONTE_CARLO_MINIMAX:
        unused.add("sample")
    # A convention says when to cut. It does not make an algorithm prune that otherwise would not.
    if algorithm is not Algorithm.ALPHABETA and "bounds" not in {*declared, *options.values}:
        unused.add("prune")
    return {name: value for name, value in declared.items() if name not in unused}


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
