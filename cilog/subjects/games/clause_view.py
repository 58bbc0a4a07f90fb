"""Recognises a game search that is written as clauses, by the states that it asks the rules about.

The program's own names do not matter. Each state must follow from one that is still being worked
on, and the values of the leaves must back up to a number in the answer. Otherwise it is no search.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import fsum, inf, isclose

from cilog.engine.builtin import CutOff
from cilog.engine.derivation import Inference, ancestors
from cilog.engine.outcomes import Answer
from cilog.engine.query import Query
from cilog.errors import GoalError, LimitError
from cilog.explain.replay import Replay
from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import Scene
from cilog.session.subject import Observed
from cilog.subjects.games import events
from cilog.subjects.games.events import BoundType, Branch, Event, ValueSource, branches_of
from cilog.subjects.games.problem import Game, Player, State
from cilog.subjects.games.program import program_game
from cilog.subjects.games.view import game_scenes
from cilog.terms.frozen import freeze
from cilog.terms.model import Float, Key, Term, arguments_of, deref, is_callable, key_of, operands

RULES = (("terminal", 2), ("evaluate", 2), ("to_move", 2), ("move", 3), ("outcome", 3))
MAX_DEPTH = 100  # plies


class _NoSearch(Exception):
    """The calls are not those of a depth-first search of the game."""


@dataclass(eq=False)
class _Visit:
    branch: Branch
    asked: set[Key] = field(default_factory=set)
    untried: list[Branch] = field(default_factory=list)
    children: list[_Visit] = field(default_factory=list)
    # What the visited leaves prove of the true value, and the value that is passed up.
    low: float = -inf
    high: float = inf
    value: float = 0


def clause_scenes(replay: Replay, query: Query, answer: Answer, hints: DrawingHints) -> list[Scene]:
    """Return the scene of the search that led to an answer; none if there was no such search."""
    if replay.is_behind or ("move", 3) not in replay.calls:
        return []
    game = program_game(query.new_run())
    try:
        root = _tree(replay, game)
        told = list(_back_up(root, game, -inf, inf))
    except (_NoSearch, GoalError, LimitError, CutOff):
        return []
    given = (part for goal in operands(answer.goal, "&") for part in arguments_of(goal))
    values = _numbers(answer.values.values()) or _numbers(given)
    if root.low != root.high or not any(isclose(n, root.value, abs_tol=1e-9) for n in values):
        return []
    cuts = [before for before, event in pairwise(told) if isinstance(event, events.Cutoff)]
    prunes = bool(cuts) and all(isinstance(c, events.Improved) and c.alpha >= c.beta for c in cuts)
    started = events.Started("alpha-beta" if prunes else "the search", root.branch.state, prunes)
    return game_scenes([Observed(root, event) for event in (started, *told)], hints)


def _numbers(terms: Iterable[Term]) -> list[float]:
    numbers = (term.value if type(term) is Float else term for term in map(deref, terms))
    return [n for n in numbers if type(n) is float or (type(n) is int and abs(n) < 1e300)]


def _tree(replay: Replay, game: Game) -> _Visit:
    path: list[_Visit] = []
    for key, state, in_hand in _questions(replay):
        if not path:
            path.append(_Visit(Branch(state)))
        elif state != path[-1].branch.state or key in path[-1].asked:
            _move_to(state, path, in_hand)
        visit = path[-1]
        if key in RULES[3:] and key not in visit.asked and game.terminal(state) is None:
            visit.untried = branches_of(game, state, game.to_move(state))
        visit.asked.add(key)
    if not path or not path[0].children:
        raise _NoSearch
    return path[0]


def _questions(replay: Replay) -> Iterator[tuple[Key, State, set[State]]]:
    """Yield each call of a rule from outside the rules, with the arguments of the goals above."""
    arguments: dict[Inference, list[State]] = {}  # a goal may be proved again with other values
    calls = (call for key in RULES for call in replay.calls.get(key, []))
    for call in sorted(calls, key=lambda call: call.number):
        state = freeze(call.term()[1])
        above = {g.parent: deref(g.parent.goal.term) for g in ancestors(call.goal) if g.parent.goal}
        if any(is_callable(term) and key_of(term) in RULES for term in above.values()):
            continue
        if state is None or len(above) > 10 * MAX_DEPTH:
            raise _NoSearch
        for step, term in above.items():
            if step not in arguments:
                arguments[step] = [*map(freeze, arguments_of(term))] if is_callable(term) else []
        yield call.key, state, {argument for step in above for argument in arguments[step]}


def _move_to(state: State, path: list[_Visit], in_hand: set[State]) -> None:
    """End the path at a new child of the deepest open state that has one, or else go back up it."""
    for depth in reversed(range(min(len(path), MAX_DEPTH))):
        parent = path[depth]
        branch = next((branch for branch in parent.untried if branch.state == state), None)
        if branch and parent.branch.state in in_hand:
            parent.untried.remove(branch)
            parent.children.append(_Visit(branch))
            path[depth + 1 :] = parent.children[-1:]
            return
    while path and path[-1].branch.state != state:
        path.pop()
    if not path:
        raise _NoSearch


def _back_up(visit: _Visit, game: Game, alpha: float, beta: float) -> Iterator[Event]:
    state = visit.branch.state
    yield events.Entered(visit.branch, alpha, beta)
    if not visit.children:
        final = game.terminal(state)
        visit.low = visit.high = visit.value = game.evaluate(state) if final is None else final
        source = ValueSource.EVALUATION if final is None else ValueSource.TERMINAL
        yield events.Valued(visit.value, BoundType.EXACT, source)
        return
    player = game.to_move(state)
    yield events.Expanded(player)
    sign, best = -1 if player is Player.MIN else 1, None
    for child in visit.children:
        window = (-inf, inf) if player is Player.CHANCE else (alpha, beta)
        yield from _back_up(child, game, *window)
        if player is not Player.CHANCE and (best is None or sign * child.value > sign * best):
            best = child.value
            alpha, beta = (max(alpha, best), beta) if sign > 0 else (alpha, min(beta, best))
            yield events.Improved(child.branch.move, best, alpha, beta)
    if visit.untried:
        yield events.Cutoff(tuple(visit.untried))
    _combine(visit, player)
    yield events.Valued(visit.value, _bound(visit), ValueSource.CHILDREN)


def _combine(visit: _Visit, player: Player) -> None:
    children = visit.children
    if player is Player.CHANCE:
        if visit.untried or any(child.low != child.high for child in children):
            raise _NoSearch
        mean = fsum((child.branch.probability or 0) * child.value for child in children)
        visit.low = visit.high = visit.value = mean
        return
    best = max if player is Player.MAX else min
    visit.low = best([child.low for child in children] + [-inf] * len(visit.untried))
    visit.high = best([child.high for child in children] + [inf] * len(visit.untried))
    visit.value = best(child.value for child in children)


def _bound(visit: _Visit) -> BoundType:
    if visit.low == visit.high:
        return BoundType.EXACT
    if visit.value not in (visit.low, visit.high):
        raise _NoSearch
    return BoundType.AT_LEAST if visit.value == visit.low else BoundType.AT_MOST
