"""Global variables and counters. One that backtracking restores hides a lasting one of its name."""

from cilog.engine.arithmetic import evaluate, to_term
from cilog.engine.mutable import MutableTimeline
from cilog.engine.run import Context
from cilog.errors import GoalError
from cilog.library.declare import builtin
from cilog.syntax.printer import format_term
from cilog.terms.model import ATOMIC, Term, deref, key_of
from cilog.terms.walk import copy


@builtin("nb_setval(+Name:atom, @Value)")
def nb_setval(context: Context, name: str, value: Term) -> bool:
    """Keeps a copy of Value under Name. Backtracking does not undo it.

    cilog: ask nb_setval(total, 1) & nb_getval(total, N).
    Answer: nb_setval(total, 1) & nb_getval(total, 1).
    """
    context.changing().settings["global", name] = copy(value)
    if ("global", name) in context.bindings.state:
        context.bindings.assign(context.bindings.state, ("global", name), None)
    return True


@builtin("b_setval(+Name:atom, @Value)")
def b_setval(context: Context, name: str, value: Term) -> bool:
    """Keeps Value under Name, until backtracking undoes it.

    cilog: ask b_setval(total, 1) & b_getval(total, N).
    Answer: b_setval(total, 1) & b_getval(total, 1).
    """
    context.bound.inputs += 1
    context.bindings.assign(context.bindings.state, ("global", name), value)
    return True


def _global(context: Context, name: str) -> Term:
    key = ("global", name)
    if (value := context.bindings.state.get(key)) is not None:
        return value
    if (value := context.database.settings.get(key)) is not None:
        if type(value) in ATOMIC:
            return value
        if not isinstance(bindings := context.bindings, MutableTimeline):
            return copy(value)
        if not bindings.has_cells(value):  # nb_setarg/3 must change the term that is kept
            value = context.changing().settings[key] = bindings.mutable(copy(value))
        return value
    raise GoalError(
        f"there is no global variable called {format_term(name)}",
        "Give it a value first, with nb_setval/2.",
        ("existence_error", "variable", name),
    )


@builtin("nb_getval(+Name:atom, -Value)")
def nb_getval(context: Context, name: str) -> Term:
    """Value is kept under Name.

    cilog: ask nb_setval(total, f(2)) & nb_getval(total, V).
    Answer: nb_setval(total, f(2)) & nb_getval(total, f(2)).
    """
    return _global(context, name)


@builtin("b_getval(+Name:atom, -Value)")
def b_getval(context: Context, name: str) -> Term:
    """The same as nb_getval/2.

    cilog: ask b_setval(total, f(2)) & b_getval(total, V).
    Answer: b_setval(total, f(2)) & b_getval(total, f(2)).
    """
    return _global(context, name)


@builtin("flag(+Key, @Old, @New)")
def flag(context: Context, key: Term, old: Term, new: Term) -> bool:
    """The counter Key was Old, and is now the value of New. It starts at 0.

    cilog: ask flag(calls, N, N + 1) & flag(calls, M, M).
    Answer: flag(calls, 0, 0+1) & flag(calls, 1, 1).
    """
    name = ("flag", key_of(key) if type(key) is tuple else format_term(key))
    settings = context.changing().settings
    if not context.bindings.unify(old, settings.get(name, 0)):
        return False
    new = deref(new)
    settings[name] = new if type(new) is str else to_term(evaluate(new, context))
    return True


@builtin("gensym(+Base:text, -Atom)")
def gensym(context: Context, base: str) -> str:
    """Atom is Base followed by a number that it has not had before.

    cilog: ask gensym(node, A) & gensym(node, B).
    Answer: gensym(node, node1) & gensym(node, node2).
    """
    settings = context.changing().settings
    settings["gensym", base] = number = settings.get(("gensym", base), 0) + 1
    return f"{base}{number}"


@builtin("reset_gensym(+Base:text)")
def reset_gensym(context: Context, base: str) -> bool:
    """Has gensym/2 number the atoms of this Base from 1 again.

    cilog: ask gensym(n, A) & reset_gensym(n) & gensym(n, B).
    Answer: gensym(n, n1) & reset_gensym(n) & gensym(n, n1).
    """
    context.changing().settings.pop(("gensym", base), None)
    return True
