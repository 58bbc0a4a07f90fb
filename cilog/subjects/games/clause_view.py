"""Recognises a game search that is written as clauses, by the states that it asks the rules about.

The program's own names do not matter. Each state must follow from one that is still being worked
on, and the values of the leaves must back up to a number in the answer. Otherwise it is no search.
If the replay ends before the search does, the native search supplies that value and the best line.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import fsum, inf, isclose

from cilog.engine.builtin import CutOff
from cilog.engine.derivation import Inference, ancestors
from cilog.engine.outcomes import Answer
from cilog.engine.query import Query
from cilog.errors import GoalError, LimitError
from cilog.explain.replay import Replay
from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import MAX_STEPS, Scene, left_out
from cilog.session.subject import Observed
from cilog.subjects.games import events
from cilog.subjects.games.events import BoundType, Branch, Event, ValueSource, branches_of
from cilog.subjects.games.problem import (
    Algorithm,
    CutRule,
    Decision,
    Game,
    Move,
    Player,
    Settings,
    State,
)
from cilog.subjects.games.program import program_game
from cilog.subjects.games.solver import GameSearch
from cilog.subjects.games.view import game_scenes
from cilog.subjects.limits import BudgetError
from cilog.terms.frozen import Frozen, freeze
from cilog.terms.model import Float, Key, arguments_of, deref, is_callable, key_of, operands

RULES = (("terminal", 2), ("evaluate", 2), ("to_move", 2), ("move", 3), ("outcome", 3))
MAX_DEPTH = 100  # plies
MAX_NATIVE_NODES = 200_000


class _NoSearch(Exception):
    """The calls are not those of a depth-first search of the game."""


@dataclass(eq=False)
class _Visit:
    branch: Branch
    in_hand: set[State]  # at the root, the arguments of the goals above the first question
    asked: set[Key] = field(default_factory=set)
    untried: list[Branch] = field(default_factory=list)
    children: list[_Visit] = field(default_factory=list)
    is_finished: bool = True  # before the replay ended
    player: Player | None = None  # None at a leaf
    is_estimate: bool = False
    # What the visited leaves prove of the true value, and the value that is passed up.
    low: float = -inf
    high: float = inf
    value: float = 0

    def best_children(self) -> list[_Visit]:
        """Return the moves that are known to give exactly this node's value."""
        own = self.children if self.player in (Player.MAX, Player.MIN) else []
        return [child for child in own if child.low == child.high == self.value]


def clause_scenes(replay: Replay, query: Query, answer: Answer, hints: DrawingHints) -> list[Scene]:
    """Return the scene of the search that led to an answer; none if there was no such search."""
    if ("move", 3) not in replay.calls:
        return []
    game = program_game(query.new_run())
    results = [*map(freeze, answer.values.values())]
    if all(_number(result) is None for result in results):
        results = [freeze(t) for goal in operands(answer.goal, "&") for t in arguments_of(goal)]
    try:
        root = _tree(replay, game)
        _value(root, game)
        rule, decision = (
            _decided(root, results) if root.is_finished else _solved(root, game, results)
        )
        told = list(_back_up(root, rule, -inf, inf))
    except (_NoSearch, GoalError, LimitError, CutOff):
        return []
    if decision:
        told.append(events.Decided(decision.value, decision.line))
    return _scenes(root, told, hints)


def enough_moves(replay: Replay) -> Callable[[], bool]:
    """Return a test of whether a replay that will find no answer holds all that could be drawn."""
    return lambda: not replay.seeks_answer and len(replay.calls.get(RULES[0], ())) > MAX_STEPS / 2


def stopped_scenes(replay: Replay, hints: DrawingHints) -> list[Scene]:
    """Return the start of a long search that gave no answer."""
    if replay.answers or not replay.is_behind or ("move", 3) not in replay.calls:
        return []
    game = program_game(replay.search.run)
    try:
        root = _tree(replay, game)
        _value(root, game)
        told = list(_back_up(root, "", -inf, inf))
    except (_NoSearch, GoalError, LimitError, CutOff):
        return []
    return _scenes(root, told, hints)


def _scenes(root: _Visit, told: list[Event], hints: DrawingHints) -> list[Scene]:
    [scene] = game_scenes([Observed(root, e) for e in (_started(root, told), *told)], hints)
    if not root.is_finished:
        scene.note = scene.note or left_out(len(scene.steps))
    return [scene]


def _started(root: _Visit, told: list[Event]) -> events.Started:
    """Name the algorithm. Alpha-beta that made no cut is known by the window that it began with."""
    cuts = [before for before, event in pairwise(told) if isinstance(event, events.Cutoff)]
    if cuts:
        prunes = all(isinstance(c, events.Improved) and c.alpha >= c.beta for c in cuts)
        return events.Started("alpha-beta" if prunes else "the search", root.branch.state, prunes)
    numbers = {*map(_number, root.in_hand)}
    widest = max((n for n in numbers if n and -n in numbers), default=0)
    if widest and all(abs(e.value) <= widest for e in told if isinstance(e, events.Valued)):
        return events.Started("alpha-beta", root.branch.state, True)
    has_chance = any(isinstance(e, events.Expanded) and e.player is Player.CHANCE for e in told)
    return events.Started("expectiminimax" if has_chance else "minimax", root.branch.state, False)


def _number(frozen: Frozen | None) -> float | None:
    match frozen:
        case Float():
            return frozen.value
        case int() if abs(frozen) < 1e300:
            return frozen
        case "inf":
            return inf
        case ("-", "inf"):
            return -inf
    return None


def _move_named(moves: Iterable[Move], value: float, results: list[Frozen]) -> Move | None:
    """Return the first of some moves that an answer holds besides the value, which it must hold."""
    for place, number in reversed([*enumerate(map(_number, results))]):
        if number is not None and isclose(number, value, abs_tol=1e-9):
            others = results[:place] + results[place + 1 :]
            return next((move for move in moves if move in others), None)
    raise _NoSearch


def _decided(root: _Visit, results: list[Frozen]) -> tuple[str, Decision]:
    """Return the rule for ties that fits the answer's move, if one does, and the best line."""
    if root.low != root.high:
        raise _NoSearch
    best = {child.branch.move: child for child in root.best_children()}
    named, moves = _move_named(best, root.value, results), [*best]
    rule = "earliest" if named in (None, *moves[:1]) else "latest" if named == moves[-1] else ""
    line = [best[moves[0] if named is None else named]] if best else []
    while line and (equals := line[-1].best_children()):
        line.append(equals[-1 if rule == "latest" else 0])
    return rule, Decision(root.value, tuple(visit.branch.move for visit in line))


def _solved(root: _Visit, game: Game, results: list[Frozen]) -> tuple[str, Decision | None]:
    """Search natively, as deep as the program did. There is no decision if that takes too long."""
    depth = max(_horizons(root), default=None)
    settings = Settings(
        Algorithm.EXPECTIMINIMAX, depth=depth, prune=CutRule.EQUAL, max_nodes=MAX_NATIVE_NODES
    )
    state = root.branch.state
    try:
        decision = GameSearch(game, settings, state).decide()
        moves = (
            [*decision.line[:1], *(move for move, _ in game.moves(state))] if decision.line else []
        )
        named = _move_named(moves, decision.value, results)
        if named in (None, *moves[:1]):
            return "earliest", decision
        own = GameSearch(replace(game, book=lambda state: named), settings, state).decide()
    except BudgetError:
        return "", None
    return "", own if isclose(own.value, decision.value, abs_tol=1e-9) else decision


def _horizons(visit: _Visit, plies: int = 0) -> Iterator[int]:
    """Yield the depth of each leaf that was estimated."""
    if visit.is_estimate:
        yield plies
    for child in visit.children:
        yield from _horizons(child, plies + (visit.player is not Player.CHANCE))


def _tree(replay: Replay, game: Game) -> _Visit:
    path: list[_Visit] = []
    for key, state, in_hand in _questions(replay):
        if not path:
            path.append(_Visit(Branch(state), in_hand))
        elif state != path[-1].branch.state or key in path[-1].asked:
            _move_to(state, path, in_hand)
        visit = path[-1]
        if key in RULES[3:] and key not in visit.asked and game.terminal(state) is None:
            visit.untried = branches_of(game, state, game.to_move(state))
        visit.asked.add(key)
    if not path or not path[0].children:
        raise _NoSearch
    while path[-1].children:  # where a replay that is behind has stopped
        path.append(path[-1].children[-1])
    for visit in path:
        visit.is_finished = not replay.is_behind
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
            parent.children.append(_Visit(branch, set()))
            path[depth + 1 :] = parent.children[-1:]
            return
    while path and path[-1].branch.state != state:
        path.pop()
    if not path:
        raise _NoSearch


def _value(visit: _Visit, game: Game) -> None:
    """Work out the values of a tree, as far as it is finished."""
    state = visit.branch.state
    for child in visit.children:
        _value(child, game)
    if visit.children:
        visit.player = game.to_move(state)
        if visit.is_finished:
            _combine(visit, visit.player)
    elif visit.is_finished:
        final = game.terminal(state)
        visit.is_estimate = final is None
        visit.low = visit.high = visit.value = game.evaluate(state) if final is None else final


def _back_up(visit: _Visit, rule: str, alpha: float, beta: float) -> Iterator[Event]:
    """Tell of a tree as the native search would. Ties are told only under a known rule."""
    yield events.Entered(visit.branch, alpha, beta)
    if (player := visit.player) is None:
        if visit.is_finished:
            source = ValueSource.EVALUATION if visit.is_estimate else ValueSource.TERMINAL
            yield events.Valued(visit.value, BoundType.EXACT, source)
        return
    yield events.Expanded(player)
    sign, best = -1 if player is Player.MIN else 1, None
    for child in visit.children:
        window = (-inf, inf) if player is Player.CHANCE else (alpha, beta)
        yield from _back_up(child, rule, *window)
        if player is Player.CHANCE or not child.is_finished:
            continue
        move, value = child.branch.move, child.value
        if best is None or sign * value > sign * best.value:
            best = child
            alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, value))
            yield events.Improved(move, value, alpha, beta)
        elif rule and child.low == child.high == best.low == best.high:
            best, other = (child, best) if rule == "latest" else (best, child)
            yield events.Tied(other.branch.move, best.branch.move, rule)
    if visit.is_finished:
        if visit.untried:
            yield events.Cutoff(tuple(visit.untried))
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
