"""Builtins for control and output, and what the all-solutions clauses need from Python."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from cilog.engine.run import Context
from cilog.library.declare import Tests, builtin, declare_tests
from cilog.syntax.printer import format_term
from cilog.terms.cycles import steps_over
from cilog.terms.model import Term, Var, deref, has_functor, make_list, new_var
from cilog.terms.order import sort_keys
from cilog.terms.walk import substitute, variables

FAILURES: Tests = {
    "fail": (
        lambda: False,
        "Never holds.",
        ("fail.", "No."),
    ),
    "false": (
        lambda: False,
        "Never holds, unless the program has clauses of its own for `false`.",
        ("false.", "No."),
    ),
}
failures = declare_tests(FAILURES, "Control")


all_solutions = partial(builtin, topic="All solutions")

_TAKE_GOALS = ("&", ",", ";", "->", ":", "call", "once", "forall", "findall", "bagof", "setof")


@all_solutions("free_variables(@Template, @Quantified, -Free:list, -Goal)", private=True)
def free_variables(template: Term, goal: Term) -> tuple[list[Var], Term]:
    """Free is the free variables of bagof, and Goal has no `^` in front."""
    hidden = {*variables(template), *_quantified(goal)}
    while has_functor(goal, "^", 2) or has_functor(goal, ":", 2):
        goal = deref(goal[2])
    return [variable for variable in variables(goal) if variable not in hidden], goal


def _quantified(goal: Term) -> Iterator[Var]:
    """Yield the variables that stand before a `^`, or are local to a `~`, in a goal."""
    pending, steps = [goal], steps_over(goal)
    while pending:
        next(steps)
        goal = deref(pending.pop())
        if has_functor(goal, "^", 2):
            yield from variables(goal[1])
            pending.append(goal[2])
        elif has_functor(goal, "~", 1):
            yield from (variable for variable in variables(goal) if hasattr(variable, "local"))
        elif type(goal) is tuple and goal[0] in _TAKE_GOALS:
            pending += goal[1:]


@all_solutions("bags(+Pairs:list, -Bags:list)", private=True)
def bags(pairs: list[Term]) -> list[Term]:
    """Groups Values-Item pairs whose Values differ at most in their variables, in sorted order.

    Each group becomes a pair of lists: all its Values, then all its Items.
    """
    shared: list[Var] = []
    keys = sort_keys([_with_shared_variables(pair[1], shared) for pair in pairs])
    order = sorted(range(len(pairs)), key=keys.__getitem__)
    groups = ([pairs[index] for index in run] for _, run in groupby(order, keys.__getitem__))
    return [
        ("-", make_list([pair[1] for pair in group]), make_list([pair[2] for pair in group]))
        for group in groups
    ]


def _with_shared_variables(term: Term, shared: list[Var]) -> Term:
    """Rename a term so that it becomes identical to its variants."""
    own = variables(term)
    shared += (new_var() for _ in own[len(shared) :])
    return substitute(term, dict(zip(own, shared, strict=False))) if own else deref(term)


output = partial(builtin, topic="Output")


@output("write(@Term)")
def write(context: Context, term: Term) -> bool:
    """Shows Term, without quotes. Backtracking does not take it back.

    cilog: ask write('Route: ') & write([a, b]) & nl.
    Route: [a, b]
    Answer: write('Route: ') & write([a, b]) & nl.
    """
    context.write(format_term(term, quoted=False))
    return True


@output("writeln(@Term)")
def writeln(context: Context, term: Term) -> bool:
    """Shows Term, without quotes, and ends the line.

    cilog: ask writeln("Hello").
    Hello
    Answer: writeln("Hello").
    """
    context.write(format_term(term, quoted=False) + "\n")
    return True


@output("nl")
def nl(context: Context) -> bool:
    """Ends the line.

    cilog: ask write(a) & nl & write(b) & nl.
    a
    b
    Answer: write(a) & nl & write(b) & nl.
    """
    context.write("\n")
    return True
