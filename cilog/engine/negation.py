"""When a `~` may run: once each of its variables has a value or is local to it."""

from cilog.errors import UnboundError
from cilog.terms.clause import confined_to_negations
from cilog.terms.model import Term, Var, name_of, new_var
from cilog.terms.walk import substitute, subterms, variables


def is_local(variable: Var) -> bool:
    return hasattr(variable, "local")


def awaited_variable(negated: Term) -> Var | None:
    """Return a variable that `~negated` must wait for, if there is one."""
    waited = (part for part in subterms(negated) if type(part) is Var and not is_local(part))
    return next(waited, None)


def opened(negated: Term) -> Term:
    """Return the goal to try for `~negated`, in which the locals of this `~` are ordinary.

    A `~` further in must wait for them, as for any variable that is not its own.
    """
    own = [variable for variable in variables(negated) if is_local(variable)]
    if not own:
        return negated
    inner = confined_to_negations(negated)
    return substitute(negated, {v: new_var(name_of(v)) for v in own if v not in inner})


def floundered(variable: Var) -> UnboundError:
    """Return the error for a `~` that is still waiting when nothing is left to prove."""
    return UnboundError(
        variable,
        "~ can only test a goal whose variables all have values, and no goal gave it one",
        'Add a goal that gives it a value, or write it as _ to mean "there is none at all".',
    )
