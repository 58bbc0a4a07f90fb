"""Games over `to_move/2`, `move/3` and `terminal/2`: their builtins, and their `Subject`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

from cilog.engine.arithmetic import to_term
from cilog.engine.run import Context, Progress
from cilog.errors import GoalError
from cilog.library.catalog import Topic
from cilog.library.declare import builtin
from cilog.session.subject import Comparison, Subject, View, observer_of_call
from cilog.session.workspace import Workspace
from cilog.terms.frozen import thaw
from cilog.terms.model import Term, has_functor, make_list, new_var
from cilog.terms.walk import copy

if TYPE_CHECKING:
    from cilog.subjects.games.problem import Decision

DEFAULT_DEPTH = 4  # plies, in a game that is too big to search to the end
DEFAULT_DEPTH_WITH_CHANCE = 2

searching = partial(builtin, topic="Games")
precomputed = partial(builtin, topic="Endgame tables and opening books")


@searching("game_value(+Algorithm, +State, ?Options:term, -Value)")
def game_value(context: Context, algorithm: Term, state: Term, options: Term) -> tuple[Term, Term]:
    """Value is what State is worth to max when both sides play their best.

    The program gives `to_move(State, Who)`, where Who is `max`, `min` or `chance`,
    `move(State, Move, Next)` and `terminal(State, Value)`. A depth limit needs
    `evaluate(State, Value)`, and chance needs `outcome(State, Probability, Next)`.

    Algorithm is one of these:

    - `minimax`, `alphabeta`: for games without chance.
    - `expectiminimax`: a chance node is worth the weighted average of its outcomes.
    - `weighted_minimax`: State is the mover's view, and `deal(View, Probability, State)` gives the
      states that it allows. The best move has the best weighted value across them.
    - `monte_carlo_minimax(Samples)`: the same over deals drawn at random, by
      `sample_deal(View, State)` if there is one, and otherwise from `deal/3`.
    - `mcts(Playouts)`: Monte Carlo tree search. Value is the mean of the most played move.

    With no options each is the textbook algorithm: moves in clause order, no table, cuts on
    equality, and the first of equally good moves. `best_move/5` lists the options.

    cilog: load tictactoe.
    cilog: tell solved(Value, N) <- initial(S) & game_value(alphabeta, S, [nodes(N)], Value).
    cilog: ask solved(Value, N).
    Answer: solved(0, 18297).
    """
    answered, decision = _decide(context, algorithm, state, options, needs_move=False)
    return answered, to_term(decision.value)


@searching("best_move(+Algorithm, +State, ?Options:term, -Move, -Value)")
def best_move(
    context: Context, algorithm: Term, state: Term, options: Term
) -> tuple[Term, Term, Term]:
    """Like `game_value/4`, and Move is the move to make. These options steer either search:

    - `depth(Plies)`: look this many moves ahead. An outcome of chance does not count as a move.
    - `time(Seconds)`: search to depth 1, 2, 3 and so on, until the time is up or the game is
      solved, and answer from the last depth that was finished. `mcts` stops playing out.
    - `prune(equal)`: cut when alpha >= beta, as `alphabeta` does. `prune(strict)` cuts only when
      alpha > beta, and `prune(none)` never.
    - `bounds(Low, High)`: every value is in this range, so prune, and at chance nodes too.
    - `order(evaluation)`: try first the moves whose results evaluate best for the mover.
    - `order(Name)`: try first the moves to which `Name(State, Move, Priority)` gives the most.
    - `history`: try first the moves that have been best elsewhere in the tree.
    - `table`: reuse the result for a state met again at the same depth, or else try its last
      best move first.
    - `quickest`: among moves of equal value, take the quickest win (a value above 0 for max, below
      0 for min) and the slowest loss.
    - `endgame`: take a state's result from the endgame table, if it is there. The table first
      gains all that `endgame_position/1` can reach, or without that, all that State can reach.
    - `book`: if `book_move(State, Move)` gives a move, consider no other.
    - `sample(children)`: `monte_carlo_minimax(N)` takes a state, and tries N random children of
      each node. The default is `sample(deals)`.
    - `max_nodes(N)`, `max_time(Seconds)`: give up at this limit, which does not mean No.

    These are results:

    - `line(Moves)`: the principal variation, as far as a chance node or a hidden deal allows.
    - `nodes(N)`: how many states were visited, the root included.
    - `leaves(N)`: how many of those were terminal or were evaluated.
    - `depth_reached(D)`: the last depth that was finished.

    A search gives up on a line of play that is over 250,000 plies long.

    cilog: tell to_move(start, max).
    cilog: tell move(start, left, a).
    cilog: tell move(start, right, b).
    cilog: tell terminal(a, 3).
    cilog: tell terminal(b, 5).
    cilog: ask best_move(minimax, start, [nodes(N)], Move, Value).
    Answer: best_move(minimax, start, [nodes(3)], right, 5).
    """
    answered, decision = _decide(context, algorithm, state, options, needs_move=True)
    return answered, thaw(decision.line[0]), to_term(decision.value)


def _decide(
    context: Context, algorithm: Term, state: Term, given: Term, needs_move: bool
) -> tuple[Term, Decision]:
    """Return the options with their results, and what the search found."""
    from cilog.subjects.games.program import program_game, read_search, start_state
    from cilog.subjects.games.solver import GameSearch

    predicate = "best_move/5" if needs_move else "game_value/4"
    settings, options = read_search(context, algorithm, given, predicate)
    game = program_game(context)
    if options.get("endgame") or options.get("book"):
        from cilog.subjects.games.tables import with_tables

        game = with_tables(context, game, start_state(state), options)
    observe = observer_of_call(context)
    search = GameSearch(game, settings, start_state(state), context.random, observe)
    decision = search.decide(needs_move)
    answered = options.answered(
        nodes=search.nodes,
        leaves=search.leaves,
        depth_reached=search.depth_reached or 0,
        line=make_list([thaw(move) for move in decision.line]),
    )
    return answered, decision


@precomputed("endgame_value(+State, -Value, -Plies)")
def endgame_value(context: Context, state: Term) -> tuple[Term, Term]:
    """With best play from State, the game ends in Value after Plies more moves by either side.

    The winner is as quick, and the loser as slow, as they can be. Play that never ends is worth 0,
    and where Value is 0, Plies is `none`. If the endgame table lacks State, it first gains every
    position that State can reach. It holds up to 500,000.

    cilog: load king_rook.
    cilog: replace size(4).
    cilog: ask endgame_value(krk(white, a1, b1, c3), Value, Plies).
    Answer: endgame_value(krk(white, a1, b1, c3), 1, 9).
    """
    from cilog.subjects.games.program import start_state
    from cilog.subjects.games.tables import Endgames

    entry = Endgames(context).entry(start_state(state))
    return to_term(entry.value), entry.plies if entry.value else "none"


@precomputed("endgame_count(-Turn, -Value, -Plies, -Count)")
def endgame_count(context: Context) -> Iterator[tuple[Term, Term, Term, int]]:
    """The endgame table has Count positions with this Turn, Value and Plies.

    Turn is `max`, `min`, or `none` where the game is over. The table first gains every position
    that `endgame_position/1` can reach, or `initial/1` if the program has no such predicate.

    cilog: load king_rook.
    cilog: replace size(4).
    cilog: ask endgame_count(max, 1, 1, Count).
    Answer: endgame_count(max, 1, 1, 15).
    """
    from cilog.subjects.games.endgame import tally
    from cilog.subjects.games.tables import Endgames

    endgames = Endgames(context)
    endgames.cover_endgame()
    for (turn, value, plies), count in tally(endgames.table):
        yield turn.value if turn else "none", to_term(value), plies if value else "none", count


@precomputed("opening_book(+Algorithm, +State, +Options, +Plies:count, -Facts)")
def opening_book(context: Context, algorithm: Term, state: Term, options: Term, plies: int) -> Term:
    """Facts has a `book_move(Position, Move)` for every position of the first Plies from State.

    Move is what `best_move/5` gives with this Algorithm and these Options. A book is built for up
    to 10,000 positions.

    cilog: load king_rook.
    cilog: ask opening_book(alphabeta, krk(white, b6, h1, a8), [depth(1)], 1, Facts).
    Answer: opening_book(alphabeta, krk(white, b6, h1, a8), [depth(1)], 1, [book_move(krk(white, b6, h1, a8), rook(h8))]).
    """  # noqa: E501
    from cilog.subjects.games.endgame import opening_positions
    from cilog.subjects.games.program import describe, program_game, start_state

    positions = opening_positions(program_game(context), start_state(state), plies)
    best_move = context.relation("best_move", 3, 2)
    facts: list[Term] = []
    try:
        for position in positions:
            context.progress(Progress("Opening book", len(facts), len(positions)))
            inputs = copy(algorithm), thaw(position), copy(options)
            move = best_move.first(lambda move, value: copy(move), *inputs) if best_move else None
            if move is None:
                raise GoalError(f"best_move/5 gives no move for {describe(position)}")
            facts.append(("book_move", thaw(position), move))
    finally:
        context.progress(None)
    return make_list(facts)


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.games import commands

    return [commands]


def _view() -> View:
    from cilog.subjects.games.blank import problem_scene
    from cilog.subjects.games.clause_view import clause_scenes, enough_moves, stopped_scenes
    from cilog.subjects.games.events import Decided, Event, Weighed
    from cilog.subjects.games.view import game_scenes

    return View(
        Event,
        game_scenes,
        clause_scenes,
        of_calls=stopped_scenes,
        is_full=enough_moves,
        results=(Weighed, Decided),
        problem=problem_scene,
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
    from cilog.subjects.games.play import LoadedGame, Opponent
    from cilog.subjects.games.program import start_state

    rules = LoadedGame(workspace)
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


COMPARISON = Comparison(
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
    work="nodes",
    results={"move": lambda values: values["Move"], "value": lambda values: values["Value"]},
    query=_game,
    verdicts=("done", "no move"),
)

_HERE = sys.modules[__name__]
TOPICS = (
    Topic("Games", module=_HERE),
    Topic("Endgame tables and opening books", module=_HERE),
)
SUBJECT = Subject(TOPICS, _commands, _view, COMPARISON)
