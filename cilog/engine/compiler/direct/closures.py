"""Finds the goals behind `call/N` that are known before a program runs.

In `maplist(double, Xs, Ys)`, the first argument is a closure whose functor is known. So maplist
gets a plan of its own for that functor, in which `call` has become a call of double/2.
"""

from collections.abc import Sequence
from typing import TypeAlias

from cilog.engine import goals
from cilog.engine.compiler.direct.matching import Stretch
from cilog.engine.compiler.direct.plan import Ground, Refusal
from cilog.engine.goals import Goal, Scope, call_arguments, extended, goal_tree, has_cut
from cilog.engine.predicate import Predicate
from cilog.terms.model import (
    NIL,
    Key,
    Term,
    Var,
    arguments_of,
    has_functor,
    is_callable,
    key_of,
    new_var,
)
from cilog.terms.walk import copy, subterms, variables

Closures: TypeAlias = tuple[tuple[int, Key], ...]  # positions, and the functors known to be there
UNKNOWN_GOAL = "it calls a goal that is known only when it runs"


def called_positions(predicate: Predicate) -> list[int]:
    """Return the arguments that a predicate's own clauses give to `call`."""
    found = set()
    for clause in () if predicate.is_table else predicate.clauses:
        calls = (part for part in subterms(("body", *clause.body)) if type(part) is tuple)
        called = {call[1] for call in calls if call[0] == "call" and type(call[1]) is Var}
        head = enumerate(arguments_of(clause.head))
        found |= {position for position, term in head if type(term) is Var and term in called}
    return sorted(found)


def _known(stretch: Stretch, term: Term) -> Term:
    term = stretch.resolved(term)
    return stretch.local.closures.get(term, term) if type(term) is Var else term


def closures_in(stretch: Stretch, callee: Predicate, arguments: Sequence[Term]) -> Closures:
    """Return the known functors of the arguments that a predicate calls."""
    known = [_known(stretch, argument) for argument in arguments]
    if not any(map(is_callable, known)):
        return ()
    return tuple((p, key_of(known[p])) for p in called_positions(callee) if is_callable(known[p]))


def unfolded(stretch: Stretch, goal: Goal, owner: Predicate) -> Sequence[Goal] | None:
    """Return the goals that stand for a `call`, or for a library predicate such as forall/2."""
    database, language = goal.scope.database, goal.scope.language
    if isinstance(goal, goals.MetaCall):
        closure, *added = call_arguments(goal.term)
        if not is_callable(closure := _known(stretch, closure)):
            raise Refusal(UNKNOWN_GOAL)
        language = database.language if goal.scope.in_library else language
        tree = goal_tree(extended(closure, added), Scope(database, False, owner, language))
        if has_cut([tree]) or not _is_well_formed(tree):
            raise Refusal("it calls a goal with a cut or a number in it")
        return [tree]
    callee = goal.meaning if isinstance(goal, goals.Call) else None
    if not (isinstance(callee, Predicate) and callee.in_library and len(callee.clauses) == 1):
        return None
    if callee.key in (("bagof", 3), ("setof", 3)):
        return _as_findall(stretch, goal.term, Scope(database, True, owner))
    (clause,) = callee.clauses
    _, head, *body = copy(("clause", clause.head, *clause.body))
    parameters = {term: None for term in arguments_of(head) if type(term) is Var}
    trees = [goal_tree(term, Scope(database, True, owner, clause.language)) for term in body]
    if len(parameters) < callee.key[1] or not called_positions(callee) or has_cut(trees):
        return None
    stretch.values.update(zip(parameters, arguments_of(goal.term), strict=True))
    return trees


def _as_findall(stretch: Stretch, term: Term, library: Scope) -> Sequence[Goal] | None:
    """Return the goals for a bagof or setof with no free variable, which has one solution."""
    name, template, goal, result = stretch.resolved(term)
    bound = stretch.free(template)
    while has_functor(goal, "^", 2):
        bound, goal = bound + stretch.free(goal[1]), goal[2]
    if not set(bound).issuperset(stretch.free(goal)):
        return None
    stretch.steps.append(Ground([v for v in variables(goal) if v not in bound]))
    items = new_var()
    terms = [("findall", template, ("call", goal), items), ("\\==", items, NIL)]
    terms.append(("sort" if name == "setof" else "=", items, result))
    return [goal_tree(one, library) for one in terms]


def _is_well_formed(tree: Goal) -> bool:
    pending = [tree]
    for goal in pending:
        pending += goal.parts
    return all(type(goal.term) is Var or is_callable(goal.term) for goal in pending)
