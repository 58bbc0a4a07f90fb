"""Games: what they add to the language."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType

from cilog.library.catalog import Topic
from cilog.session.subject import Comparison, Subject, View
from cilog.session.workspace import Workspace
from cilog.subjects.games import builtins
from cilog.terms.model import Term, has_functor, make_list, new_var

DEFAULT_DEPTH = 4  # plies, in a game that is too big to search to the end
DEFAULT_DEPTH_WITH_CHANCE = 2


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.games import commands

    return [commands]


def _view() -> View:
    from cilog.subjects.games.clause_view import clause_scenes
    from cilog.subjects.games.events import Event
    from cilog.subjects.games.view import game_scenes

    return View(Event, game_scenes, clause_scenes)


def _game(method: Term, start: Term, options: list[Term]) -> Term:
    move, value = new_var("Move"), new_var("Value")
    wanted = make_list(options)
    best = ("best_move", method, start, wanted, move, value)
    # Where nobody has a choice, as before a roll of the dice, there is a value and no move.
    no_choice = (";", ("terminal", start, new_var()), ("to_move", start, "chance"))
    valued = ("&", ("game_value", method, start, wanted, value), ("=", move, "none"))
    return (";", ("->", no_choice, valued), best)


def _game_methods(workspace: Workspace, starts: list[Term], options: list[Term]) -> list[str]:
    from cilog.subjects.games.match import LoadedGame, Opponent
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

TOPICS = (
    Topic("Games", module=builtins),
    Topic("Endgame tables and opening books", module=builtins),
)
SUBJECT = Subject(TOPICS, _commands, _view, COMPARISON)
