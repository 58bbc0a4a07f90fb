"""Constraint satisfaction: what it adds to the language."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType

from cilog.library.catalog import Topic
from cilog.session.subject import Comparison, Subject, View
from cilog.session.workspace import Workspace
from cilog.subjects.csp import builtins
from cilog.terms.model import Term, has_functor, key_of, make_list, new_var

DEFAULT_LOCAL_STEPS = 10_000


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.csp import commands

    return [commands]


def _view() -> View:
    from cilog.subjects.csp.problem import Event
    from cilog.subjects.csp.view import csp_scenes

    return View(Event, csp_scenes)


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
COMPARISON = Comparison(
    predicate=("domain", 2),
    methods=(*_LEVELS, "min_conflicts"),
    defaults=_solver_settings,
    starts=(),
    work="nodes",
    results={},
    query=_constraints,
    verdicts=("solved", "no solution"),
)

TOPICS = (
    Topic("Constraints", "csp.cil", builtins),
    Topic("Conflicts among constraints", module=builtins),
)
SUBJECT = Subject(TOPICS, _commands, _view, COMPARISON)
