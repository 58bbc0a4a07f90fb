"""Completes an error with the goal, the line and the variable that caused it."""

from cilog.errors import GoalError, Position, UnboundError
from cilog.syntax.locating import goal_position
from cilog.syntax.printer import format_term
from cilog.terms.model import Key, Term, Var, deref, is_callable, key_of, name_of, new_var
from cilog.terms.walk import copy, variables

MAX_GOAL_TEXT = 200


def blame(
    error: GoalError, goal: Term, written: Term, instance: Term, position: Position | None
) -> GoalError:
    """Pin an error on a goal, which is `instance` or is reached from it.

    `written` is `instance` as it stands in the clause, with the user's variable names.
    """
    if error.goal is not None:  # it came from clauses that the builtin called
        return error
    values = _values(written, instance)
    names: dict[Var, Term] = {
        value: new_var(name) for name, value in reversed(values.items()) if type(value) is Var
    }
    error.goal = copy(goal, names)
    error.position = error.position or (position and goal_position(position, written))
    if error.ball is None:
        error.ball = ball_for(error, goal)
    if isinstance(error, UnboundError):
        subject = _subject(error.variable, values, names)
        shown = format_term(written, limit=MAX_GOAL_TEXT)
        error.message = f"{subject} has no value yet in {shown}: {error.message}"
    return error


def ball_for(error: GoalError, goal: Term) -> Term:
    """Return ISO Prolog's term for an error in a goal, as a copy."""
    where = (":", "system", ("/", *key_of(goal))) if is_callable(goal := deref(goal)) else new_var()
    if error.formal is None:
        return ("error", "system_error", ("context", where, error.message))
    return copy(("error", error.formal, ("context", where, new_var())))


def unknown_predicate(key: Key) -> GoalError:
    """Return the error that catch/3 is given for a call of an undefined predicate."""
    indicator = ("/", *key)
    error = GoalError(
        f"{format_term(indicator)} has no clauses", "Define it, or declare it dynamic."
    )
    error.ball = ("error", ("existence_error", "procedure", indicator), indicator)
    return error


def _values(written: Term, instance: Term) -> dict[str, Term]:
    values = {}
    pairs = [(written, instance)]
    while pairs:
        part, value = pairs.pop()
        value = deref(value)
        if type(part) is Var:
            if name := name_of(part):
                values[name] = value
        elif type(part) in (tuple, list) and type(value) is type(part):
            pairs += zip(reversed(part), reversed(value), strict=False)
    return values


def _subject(variable: Term, values: dict[str, Term], names: dict[Var, Term]) -> str:
    if variable in names and (name := name_of(names[variable])):
        return name
    holders = [name for name, value in values.items() if variable in variables(value)]
    return f"part of {holders[0]}" if holders else "a variable"


def not_callable(goal: Term) -> GoalError:
    """Return the error for calling a dereferenced term that is not a goal."""
    if type(goal) is Var:
        return UnboundError(
            goal, "call needs a goal to prove", "Put the goal that gives it a value first."
        )
    return GoalError(
        f"{format_term(goal, limit=MAX_GOAL_TEXT)} is not a goal, so it cannot be called",
        "A goal is a name such as p, or a name with arguments such as p(a).",
        ("type_error", "callable", goal),
    )
