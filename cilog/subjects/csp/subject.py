"""Constraint satisfaction over `domain/2` and `constraint/2`: its builtins, and its `Subject`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from types import ModuleType

from cilog.engine.run import Context
from cilog.library.arguments import Mode, Parameter, items_of, read_count
from cilog.library.catalog import Topic
from cilog.library.declare import builtin
from cilog.library.options import Option, one_of, read_options, read_seconds
from cilog.session.subject import Comparison, Subject, View, conventions_for, observer_of_call
from cilog.session.workspace import Workspace
from cilog.terms.frozen import thaw
from cilog.terms.model import Term, has_functor, key_of, make_list, new_var

DEFAULT_LOCAL_STEPS = 10_000

_LEVELS = ("none", "forward_checking", "arc_consistency")
_read_level = one_of(*_LEVELS)

solving = partial(builtin, topic="Constraints")
diagnosing = partial(builtin, topic="Conflicts among constraints")


def _read_list(parameter: Parameter, term: Term) -> list[Term]:
    return items_of(term, parameter.predicate, parameter.name)


OPTIONS = (
    Option("inference(Level)", _read_level),
    Option(
        "select(Order)",
        one_of("in_order", "smallest_domain", "degree", "smallest_domain_then_degree"),
    ),
    Option("values(Order)", one_of("in_order", "least_constraining")),
    Option("method(Method)", one_of("backtracking", "min_conflicts")),
    Option("given(Choices)", _read_list),
    Option("max_steps(N)", read_count),
    Option("max_time(Seconds)", read_seconds),
    Option("nodes(N)"),
    Option("checks(N)"),
)


@solving("solve_csp(?Options:term, -Solution)")
def solve_csp(context: Context, options: Term) -> Iterator[tuple[Term, Term]]:
    """Solution is a list of `Variable=Value`, in the order of declaration, that meets every
    constraint. Asking for more gives each solution once.

    The program gives `domain(Variable, Values)` and `constraint(Variables, Relation)`. Relation is
    called with the variables' values added as arguments, at most once for each tuple.

    Options is a list. Where there are alternatives, the first is the default:

    - `method(M)`: `backtracking` or `min_conflicts`. Min-conflicts is local search with restarts.
      It ignores the next three options, and it can give up but never says No.
    - `inference(Level)`: `arc_consistency`, `forward_checking` or `none`. Under arc consistency a
      variable with one value left needs no choice. To save time, a relation on three or more
      variables is only checked forward until at most 1,000 of its tuples are left, and after the
      first choice `all_different` counts the values left and does not match them to variables.
    - `select(Order)`: `smallest_domain_then_degree`, `smallest_domain`, `degree` or `in_order`.
      The degree counts constraints with another variable still to choose. A tie goes to the
      variable declared first.
    - `values(Order)`: `in_order` or `least_constraining`. A tie goes to the value listed first.
    - `given([Variable=Value, ...])`: make these choices first, in this order.
    - `max_steps(N)`, `max_time(Seconds)`: give up at this limit, which does not mean No. With
      neither, min-conflicts has 10,000 steps, and 10 more for each variable.

    These are results, counted from the start:

    - `nodes(N)`: the steps taken. A step tries a value, or is a move or restart of min-conflicts.
    - `checks(N)`: how often a constraint was tested, or used to narrow domains.

    cilog: tell domain(x, [1, 2]).
    cilog: tell domain(y, [1, 2]).
    cilog: tell constraint([x, y], different).
    cilog: ask solve_csp([], Solution).
    Answer: solve_csp([], [x=1, y=2]).
    Answer: solve_csp([], [x=2, y=1]).
    """
    from cilog.subjects.csp.problem import Inference, Method, Select, Settings, Values
    from cilog.subjects.csp.program import program_problem, read_given
    from cilog.subjects.csp.solver import Solver

    chosen = read_options(options, OPTIONS, "solve_csp/2")
    declared = conventions_for(context, "constraints")
    if chosen.values.keys() & {"inference", "select", "values"}:  # these ask for backtracking
        declared.pop("method", None)
    chosen = chosen.with_defaults(declared)
    problem = program_problem(context)
    settings = Settings(
        Method(chosen.get("method", Settings.method)),
        Inference(chosen.get("inference", Settings.inference)),
        Select(chosen.get("select", Settings.select)),
        Values(chosen.get("values", Settings.values)),
        read_given(context, chosen.get("given", []), problem),
        chosen.get("max_steps"),
        chosen.get("max_time"),
    )
    random = context.random if settings.method is Method.MIN_CONFLICTS else None
    solver = Solver(problem, settings, observer_of_call(context), random, context.seed)
    names = [thaw(variable) for variable in problem.domains]
    values = None
    for values in solver.solutions():
        pairs = [("=", name, thaw(value)) for name, value in zip(names, values, strict=True)]
        yield chosen.answered(nodes=solver.nodes, checks=solver.checks), make_list(pairs)
    if values is None and not settings.given:
        context.hint('Type "conflict." to see which constraints cannot all hold.')


@solving("propagate(+Level, +Given:list, -Domains:list)")
def propagate(context: Context, level: Term, given: list[Term]) -> list[Term] | None:
    """Domains is a list of `Variable=Values`: what is left after the choices in Given, a list of
    `Variable=Value`, with no search. It fails if a domain empties. Level is one of:

    - `none`: only the given variables change, and no constraint is checked.
    - `forward_checking`: remove the values that conflict with the given ones, or with a
      constraint on one variable.
    - `arc_consistency`: go on until each value has support in each constraint, of any arity.
      There may still be no solution. A relation on many variables can take long, as any of its
      tuples may have to be tried. `show` gives the working of AC-3, arc by arc.

    cilog: tell domain(x, [1, 2, 3]).
    cilog: tell domain(y, [1, 2, 3]).
    cilog: tell constraint([x, y], <).
    cilog: ask propagate(arc_consistency, [], Domains).
    Answer: propagate(arc_consistency, [], [x=[1, 2], y=[2, 3]]).
    """
    from cilog.subjects.csp import solver
    from cilog.subjects.csp.problem import Inference
    from cilog.subjects.csp.program import program_problem, read_given

    inference = Inference(_read_level(Parameter("propagate/3", Mode.IN, "Level", None), level))
    problem = program_problem(context)
    choices = read_given(context, given, problem)
    left = solver.propagate(problem, inference, choices, observer_of_call(context))
    if left is None:
        return None
    return [("=", thaw(name), make_list(list(map(thaw, values)))) for name, values in left.items()]


@diagnosing("csp_conflict(-Constraints:list)")
def csp_conflict(context: Context) -> list[Term] | None:
    """Constraints is a list of the program's constraints that cannot all hold, though they can
    without any one of them. It is empty if a domain is. No means that the problem has a solution.

    cilog: tell domain(x, [1, 2]).
    cilog: tell domain(y, [1, 2]).
    cilog: tell constraint([x, y], <).
    cilog: tell constraint([x, y], different).
    cilog: tell constraint([x, y], >).
    cilog: ask csp_conflict(Constraints).
    Answer: csp_conflict([constraint([x, y], <), constraint([x, y], >)]).
    """
    from cilog.subjects.csp.program import program_problem
    from cilog.subjects.csp.solver import minimal_conflict

    conflict = minimal_conflict(program_problem(context))
    if conflict is None:
        return None
    return [
        ("constraint", make_list([*map(thaw, each.variables)]), thaw(each.relation.name))
        for each in conflict
    ]


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.csp import commands

    return [commands]


def _view() -> View:
    from cilog.subjects.csp.blank import problem_scene
    from cilog.subjects.csp.clause_view import clause_scenes
    from cilog.subjects.csp.fd.view import record, recorded_scenes
    from cilog.subjects.csp.problem import Event, Propagated, Solved
    from cilog.subjects.csp.view import csp_scenes

    return View(
        Event,
        csp_scenes,
        clause_scenes,
        of_calls=recorded_scenes,
        on_replay=record,
        results=(Solved, Propagated),
        problem=problem_scene,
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

_HERE = sys.modules[__name__]
TOPICS = (
    Topic("Constraints", "csp.cil", _HERE),
    Topic("Conflicts among constraints", module=_HERE),
    Topic("Finite domains", "clpfd.pl", "cilog.subjects.csp.fd.builtins", library="clpfd"),
)
SUBJECT = Subject(TOPICS, _commands, _view, COMPARISON)
