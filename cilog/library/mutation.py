"""Changing an argument of a term in place. `engine/mutable.py` says how that can be done."""

from cilog.engine.mutable import MutableTimeline
from cilog.engine.run import Context, NeedsMutableTerms
from cilog.errors import GoalError
from cilog.library.declare import also, builtin
from cilog.terms.model import Term
from cilog.terms.walk import copy


def _overwrite(context: Context, n: int, term: Term, value: Term, is_lasting: bool) -> bool:
    bindings = context.bindings
    if context.nesting:
        raise GoalError(
            "a term cannot be changed in place by clauses that a builtin calls",
            "Keep the value in a global variable, with nb_setval/2 or b_setval/2.",
            ("permission_error", "modify", "term", term),
        )
    if not isinstance(bindings, MutableTimeline):
        raise NeedsMutableTerms
    # One that has no cells yet was written in this very goal, so nothing else refers to it.
    term = bindings.mutable(term)
    cells = term[1:] if type(term) is tuple else term
    if not 0 < n <= len(cells):
        return False
    context.bound.effects += 1
    context.bound.inputs += 1
    bindings.overwrite(cells[n - 1], value, is_lasting)
    return True


@builtin("setarg(+N:count, +Term:compound, @Value)")
def setarg(context: Context, n: int, term: Term, value: Term) -> bool:
    """Argument number N of Term becomes Value, wherever Term is referred to, until backtracking.
    A query that does this runs on the interpreter, which is much slower.

    cilog: ask T = f(a) & setarg(1, T, b) & writeln(T) & fail.
    f(b)
    """
    return _overwrite(context, n, term, value, is_lasting=False)


@builtin("nb_setarg(+N:count, +Term:compound, @Value)")
def nb_setarg(context: Context, n: int, term: Term, value: Term) -> bool:
    """Argument number N of Term becomes a copy of Value, and backtracking does not undo that.
    `nb_linkarg` is the same. A query that does this runs on the interpreter, which is much slower.

    cilog: ask T = f(a) & (nb_setarg(1, T, b) & nb_linkarg(1, T, c) & fail ; writeln(T)) & fail.
    f(c)
    """
    return _overwrite(context, n, term, copy(value), is_lasting=True)


nb_linkarg = also(nb_setarg, "nb_linkarg(+N:count, +Term:compound, @Value)")
