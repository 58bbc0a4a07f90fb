"""The view of a solver that is written as clauses. It is known by its data, not by name.

A table is a list with a `Variable=X` for each variable, in the order of declaration, where X is
a value, a list of values or still unbound. At each call, the domains are those of the last table
among its arguments, or else among those of the nearest goal above it that has one.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeAlias

from cilog.engine.builtin import CutOff
from cilog.engine.derivation import ancestors
from cilog.engine.outcomes import Answer
from cilog.engine.query import Query
from cilog.errors import GoalError, LimitError
from cilog.explain.replay import Replay
from cilog.pictures.hints import DrawingHints
from cilog.pictures.scene import GAP, MAX_STEPS, Scene
from cilog.subjects.csp.problem import Problem, Propagated, Settings, Solved, Started, Value
from cilog.subjects.csp.program import program_problem
from cilog.subjects.csp.view import DomainRun
from cilog.terms.frozen import freeze
from cilog.terms.model import (
    Term,
    Var,
    arguments_of,
    deref,
    has_functor,
    is_callable,
    operands,
    split_list,
)

Domains: TypeAlias = list[tuple[Value, ...]]

MAX_ANCESTORS = 40


def clause_scenes(replay: Replay, query: Query, answer: Answer, hints: DrawingHints) -> list[Scene]:
    """Return the scene of a solver whose answer holds a table; none for any other query."""
    if ("domain", 2) not in replay.calls or ("constraint", 2) not in replay.calls:
        return []
    try:
        problem = program_problem(query.new_run())
        final = _table_in(reversed([*operands(answer.goal, "&")]), problem)
        if not final or not all(final):
            return []
        values = {name: left[0] for name, left in zip(problem.domains, final, strict=True)}
        is_solved = all(len(left) == 1 for left in final) and all(
            one.relation.holds(*map(values.__getitem__, one.variables))
            for one in problem.constraints
        )
    except (GoalError, LimitError, CutOff):
        return []
    run = DomainRun(Started(problem, Settings(), searches=True), hints)
    run.scene.title = "the solver in clauses"
    run.scene.note = GAP if replay.is_behind else ""
    for domains in _tables(replay, problem):
        if len(run.scene.steps) >= MAX_STEPS:
            run.scene.note = GAP
            break
        run.follow(domains)
    run.follow(final)
    run.take(Solved(tuple(values.values())) if is_solved else Propagated(tuple(final)))
    return [run.scene]


def _tables(replay: Replay, problem: Problem) -> Iterator[Domains]:
    calls = (call for own in replay.calls.values() for call in own)
    for call in sorted(calls, key=lambda call: call.number):
        call.term()  # brings back its bindings
        goals = (goal.term for goal in islice(ancestors(call.goal), MAX_ANCESTORS))
        if domains := _table_in(goals, problem):
            yield domains


def _table_in(goals: Iterable[Term], problem: Problem) -> Domains | None:
    for goal in filter(is_callable, map(deref, goals)):
        for argument in map(deref, reversed(arguments_of(goal))):
            is_pairs = type(argument) is list and has_functor(deref(argument[0]), "=", 2)
            if is_pairs and (domains := _as_table(split_list(argument)[0], problem)):
                return domains
    return None


def _as_table(items: list[Term], problem: Problem) -> Domains | None:
    if len(items) != len(problem.domains):
        return None
    domains: Domains = []
    for item, (variable, declared) in zip(map(deref, items), problem.domains.items(), strict=True):
        if not has_functor(item, "=", 2) or freeze(item[1]) != variable:
            return None
        if type(held := deref(item[2])) is Var:
            domains.append(tuple(declared))
        elif (value := freeze(held)) in declared:
            domains.append((value,))
        elif type(held) is list and {*(left := [*map(freeze, split_list(held)[0])])} <= {*declared}:
            domains.append(tuple(left))
        else:
            return None
    return domains
