"""`repeat`, and what the clauses in calls.pl and yall.pl need from Python to build a goal."""

from collections.abc import Iterator

from cilog.engine.blame import not_callable
from cilog.engine.goals import extended
from cilog.errors import GoalError, UnboundError
from cilog.library.arguments import items_of, shown
from cilog.library.declare import builtin
from cilog.terms.model import Term, Var, deref, has_functor, is_callable, make_list
from cilog.terms.walk import copy, variables


@builtin("repeat")
def repeat() -> Iterator[bool]:
    """Holds again each time that the search backtracks to it.

    cilog: ask limit(2, repeat).
    Answer: limit(2, repeat).
    Answer: limit(2, repeat).
    """
    while True:
        yield True


def _extended(closure: Term, arguments: list[Term]) -> Term:
    if not is_callable(closure):
        raise not_callable(closure)
    return extended(closure, arguments)


@builtin("extended_goal(@Closure, @Arguments, -Goal)", private=True)
def extended_goal(closure: Term, arguments: Term) -> Term:
    """Goal is Closure with more arguments."""
    return _extended(closure, items_of(arguments, "apply/2", "Arguments"))


@builtin("assertion_failed(@Goal)", private=True)
def assertion_failed(goal: Term) -> bool:
    """Raises the error for an assertion."""
    formal = ("assertion_failed", (":", "user", goal))
    raise GoalError(f"the assertion {shown(goal)} does not hold", formal=formal)


@builtin("lambda_goal(@Parameters, @Body, ?Arguments:list, -Goal)", private=True)
def lambda_goal(parameters: Term, body: Term, arguments: list[Term]) -> tuple[Term, Term]:
    """Goal is a copy of Body, for a copy of Parameters that is unified with the first Arguments."""
    shared: dict[Var, Term] = {}
    if has_functor(parameters, "/", 2):
        shared = {variable: variable for variable in _shared(deref(parameters[1]))}
        parameters = parameters[2]
    _, parameters, body = whole = copy((">>", parameters, body), shared)
    wanted = items_of(parameters, "a lambda expression", "its parameters")
    if len(wanted) > len(arguments):
        raise GoalError(
            f"{shown(whole)} has more parameters than the {len(arguments)} that it is called with",
            formal=("domain_error", "lambda_parameters", (">>", parameters, (":", "user", body))),
        )
    rest = arguments[len(wanted) :]
    return make_list(wanted + rest), _extended(body, rest)


def _shared(term: Term) -> list[Var]:
    need = "a lambda expression needs its shared variables in braces, as in {X, Y}/[A]>>Goal"
    if type(term) is Var:
        raise UnboundError(term, need)
    if not (has_functor(term, "{}", 1) or (type(term) is str and term == "{}")):
        raise GoalError(
            f"{need}, but got {shown(term)}", formal=("type_error", "lambda_free", term)
        )
    return variables(term)
