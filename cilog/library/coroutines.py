"""Goals that wait for variables: dif, and what freeze and when are made of."""

from collections.abc import Iterable

from cilog.engine.delay import FrozenGoal
from cilog.engine.run import Context
from cilog.errors import GoalError, UnboundError
from cilog.library.declare import builtin
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, Var, deref, has_functor
from cilog.terms.unify import Bindings, Disequality
from cilog.terms.walk import variables


class Dif(Disequality):
    """A disequality that answers show by its Prolog name."""

    __slots__ = ()
    is_attribute = True

    def residual(self, bindings: Bindings) -> Term | None:
        return super().residual(bindings) and ("dif", self.left, self.right)


@builtin("dif(@Left, @Right)")
def dif(context: Context, left: Term, right: Term) -> bool:
    """The two terms never become identical. This is Prolog's name for CILog's `\\=`.

    cilog: ask dif(X, a) & member(X, [a, b]).
    Answer: dif(b, a) & member(b, [a, b]).
    """
    return context.bindings.differ(left, right, Dif)


@builtin("suspend(+Variables:list, :Goal)", many=True, private=True)
def suspend(context: Context, awaited: list[Var], goal: Term) -> Iterable[bool]:
    """Has the library's Goal proved as soon as one of Variables is bound."""
    frozen, bindings = FrozenGoal(goal), context.bindings
    for variable in dict.fromkeys(awaited):
        bindings.watch(variable, frozen)
    bindings.post(frozen)
    context.caller.begin_coroutining()
    return [True]


@builtin("blockers(@Condition, -Variables:list)", private=True)
def blockers(context: Context, condition: Term) -> list[Var]:
    """A condition of when/2 cannot hold until one of Variables is bound. With none, it holds."""
    parts = [condition]
    for part in parts:
        if has_functor(part, ",", 2) or has_functor(part, ";", 2) or has_functor(part, "&", 2):
            parts += map(deref, part[1:])
    waits: dict[int, list[Var]] = {}
    for part in reversed(parts):
        if type(part) is tuple and len(part) == 3 and part[0] in (",", ";", "&"):
            left, right = (waits[id(deref(side))] for side in part[1:])
            waits[id(part)] = left and right and left + right if part[0] == ";" else left or right
        else:
            waits[id(part)] = _awaited(part, context.bindings)
    return waits[id(condition)]


def _awaited(test: Term, bindings: Bindings) -> list[Var]:
    if type(test) is Var:
        raise UnboundError(test, "when/2 needs a condition")
    if has_functor(test, "nonvar", 1):
        return [deref(test[1])] if type(deref(test[1])) is Var else []
    if has_functor(test, "ground", 1):
        return variables(test[1])[:1]
    if has_functor(test, "?=", 2):
        pairs = bindings.unifier(test[1], test[2]) or []
        return [side for pair in pairs for side in pair if type(side) is Var]
    raise GoalError(
        f"{format_term(test, limit=200)} is not a condition that when/2 can wait for",
        "Use nonvar(X), ground(X) or ?=(X, Y), joined by , or ;",
        ("domain_error", "when_condition", test),
    )
