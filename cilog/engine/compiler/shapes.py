"""The shape of a goal that `call` is given. All the goals of one shape share their code."""

from collections.abc import Container
from typing import TypeAlias

from cilog.engine.blame import not_callable
from cilog.engine.builtin import CONTROLS, Control
from cilog.terms.cycles import steps_over
from cilog.terms.model import Key, Term, Var, arguments_of, deref, is_callable, key_of, new_var

# A goal's connectives and the predicates between them, in prefix order. None is a variable.
Shape: TypeAlias = tuple[Key | None, ...]

CONNECTIVES = [
    key
    for key in CONTROLS
    if CONTROLS[key] in (Control.AND, Control.OR, Control.IF, Control.SOFT_IF)
]


def shape_of(goal: Term, connectives: Container[Key | None]) -> tuple[Shape, tuple[Term, ...]]:
    """Return a goal's shape, and the arguments that an entry for that shape is called with."""
    shape: list[Key | None] = []
    arguments: list[Term] = []
    pending, steps = [whole := goal], steps_over(goal)
    while pending:
        next(steps)
        goal = deref(pending.pop())
        if type(goal) is not Var and not is_callable(goal):
            raise not_callable(whole)
        shape.append(key := key_of(goal) if is_callable(goal) else None)
        if key == (":", 2) and key in connectives:
            pending.append(goal[2])
            shape.pop()
        elif key in connectives:
            pending += (goal[2], goal[1])
        else:
            arguments += arguments_of(goal) if key else (goal,)
    return tuple(shape), tuple(arguments)


def skeleton(shape: Shape, connectives: Container[Key]) -> Term:
    """Return the most general goal of a shape."""
    stack: list[Term] = []
    for key in reversed(shape):
        if key is None:
            stack.append(new_var())
        elif len(shape) > 1 and key in connectives:
            stack.append((key[0], stack.pop(), stack.pop()))
        else:
            stack.append((key[0], *(new_var() for _ in range(key[1]))) if key[1] else key[0])
    return stack[0]
