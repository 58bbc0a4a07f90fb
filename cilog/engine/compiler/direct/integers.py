"""Speculates that all arithmetic is on integers, so that its results need no guard.

Any other operand raises TypeError, and the call is redone in code that also takes floats.
"""

from collections.abc import Callable, Iterator

from cilog.engine.compiler.direct.plan import Compare, Evaluate, Plan, Step, steps_in
from cilog.engine.compiler.inline import is_translated
from cilog.terms.model import Term, Var
from cilog.terms.walk import subterms

ALWAYS_INTEGER = ("//", "mod", "div", "rem", "/\\", "\\/", "xor", "<<", ">>")
# Python adds or orders an integer with nothing but a number, and a Float is not one.
CHECKED_BY_AN_INTEGER = ("+", "<", ">", "=<", ">=", "min", "max")
ALWAYS_CHECKED = ("-", "abs", "//", "div", "/\\", "\\/", "xor", ">>")


def is_integer(expression: Term, is_integer_local: Callable[[Var], bool]) -> bool:
    """Say whether an expression's value is an integer, if it has one."""
    stack: list[bool] = []
    for part in reversed(list(subterms(expression))):
        if type(part) is list:
            return False
        if type(part) is tuple:
            operands = [stack.pop() for _ in part[1:]]
            stack.append((is_translated(part) and all(operands)) or part[0] in ALWAYS_INTEGER)
        else:
            stack.append(is_integer_local(part) if type(part) is Var else type(part) is int)
    return stack[0]


def makes_floats(plan: Plan) -> bool:
    """Say whether a plan's own arithmetic, or its callees', may give floats from integers."""
    steps = (step for one in (plan, *plan.reachable) for step in steps_in(one.body))
    evaluated = (step.terms[0] for step in steps if isinstance(step, Evaluate))
    # `X is Y` has a purpose only if Y is an expression, which may be of any kind.
    return any(type(one) is Var or not is_integer(one, lambda _: True) for one in evaluated)


def checked_by_python(step: Step, is_known: Callable[[Var], bool]) -> set[Var]:
    """Return the locals for which Python would itself raise TypeError, unless they are integers."""
    checked: set[Var] = set()
    guarded: set[Var] = set()
    for name, *operands in _operations(step):
        unknown = [one for one in operands if type(one) is Var and not is_known(one)]
        if name in CHECKED_BY_AN_INTEGER and len(unknown) == 2:
            guarded.add(unknown.pop(0))
        (checked if name in CHECKED_BY_AN_INTEGER + ALWAYS_CHECKED else guarded).update(unknown)
    return checked - guarded


def _operations(step: Step) -> Iterator[tuple[Term, ...]]:
    whole = (step.builtin.key[0], *step.terms) if isinstance(step, Compare) else step.terms[0]
    return (part for part in subterms(whole) if type(part) is tuple)
