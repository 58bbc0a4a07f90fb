"""The goal tree: a body with its names resolved, and its control constructs made explicit.

This is the one place that decides what `;`, `->` and the others mean. The interpreter, the
compiler, `predict` and `whynot` all match on its nodes. A node builds its parts when they are
first wanted, so no nesting is too deep.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from cilog.engine.builtin import Builtin, Control, Handler
from cilog.engine.database import Database, Dependent, Meaning
from cilog.engine.delay import opened
from cilog.engine.predicate import Predicate
from cilog.terms.clause import Clause, Language
from cilog.terms.cycles import steps_over
from cilog.terms.model import Term, arguments_of, deref, has_functor, is_callable, key_of


class Scope(NamedTuple):
    """The name space of a goal: the user's or the library's, in one language."""

    database: Database
    in_library: bool = False
    dependent: Dependent | None = None  # to be reset if a name in the tree changes its meaning
    language: Language = Language.CILOG

    def meaning(self, term: Term) -> Meaning:
        """Return what a dereferenced term runs as a goal. A variable is a call of its value."""
        if not is_callable(term):
            return Control.CALL
        return self.database.meaning(key_of(term), self.in_library, self.dependent, self.language)


class Goal:
    """A node of the tree. `term` is the goal as it is written, and `parts` are its subgoals."""

    def __init__(self, term: Term, scope: Scope, subterms: Sequence[Term] = ()) -> None:
        self.term = term
        self.scope = scope
        self._subterms = subterms

    @cached_property
    def parts(self) -> tuple[Goal, ...]:
        return tuple(goal_tree(term, self.scope) for term in self._subterms)


class Call(Goal):
    """A call of a predicate or of a builtin; of nothing, if it is undefined."""

    __match_args__ = ("meaning",)

    def __init__(self, term: Term, scope: Scope, meaning: Predicate | Builtin | None) -> None:
        super().__init__(term, scope)
        self.meaning = meaning


class MetaCall(Goal):
    """`call(Goal, ...)`, or a variable: a goal that is known only when it is reached."""


class Unify(Goal):
    """`Left = Right`."""


class Differ(Goal):
    """`Left \\= Right`: in CILog a disequality, and in Prolog a test that they do not unify."""

    @property
    def waits(self) -> bool:
        return self.scope.language is Language.CILOG


class And(Goal):
    """All its parts, from left to right. With none it is `true`."""


class Or(Goal):
    """Each of its parts in turn."""


class IfThenElse(Goal):
    """Its parts are the condition, then what follows it, then the alternative.

    `Condition -> Then` has no alternative, and `once(Condition)` has only the condition.
    """


class SoftCut(Goal):
    """`(Condition *-> Then ; Else)`, which goes on from every proof of the condition."""


class ByClauses(Goal):
    """A call of a predicate's own clauses, which a handler has asked for."""


class Not(Goal):
    """Negation as failure of its one part. `~` waits until that is ground."""

    def __init__(self, term: Term, scope: Scope, waits: bool) -> None:
        super().__init__(term, scope, [opened(term[1]) if waits else term[1]])
        self.waits = waits
        self.handler: Handler | None = scope.database.negation_handler if waits else None


class Findall(Goal):
    """`findall(Template, Goal, List)`. Its one part is the goal."""


class Cut(Goal):
    """`!`, which commits to the choices made since its clause was called."""


class Catch(Goal):
    """`catch(Goal, Catcher, Recovery)`. Its parts are the goal and the recovery."""


def goal_tree(term: Term, scope: Scope) -> Goal:
    """Return the node for a goal."""
    term, steps = deref(term), steps_over(term)
    while (meaning := scope.meaning(term)) is Control.MODULE:  # there is one name space
        next(steps)
        term = deref(term[2])
    match meaning:
        case Control.TRUE:
            return And(term, scope)
        case Control.AND:
            return And(term, scope, list(_operands(term, scope)))
        case Control.OR if kind := _conditional(term[1], scope):
            return kind(term, scope, (*deref(term[1])[1:], term[2]))
        case Control.SOFT_IF:
            return SoftCut(term, scope, term[1:])
        case Control.OR:
            return Or(term, scope, list(_operands(term, scope)))
        case Control.IF | Control.ONCE:
            return IfThenElse(term, scope, term[1:])
        case Control.NOT | Control.UNPROVABLE:
            return Not(term, scope, waits=meaning is Control.NOT)
        case Control.FINDALL:
            return Findall(term, scope, [term[2]])
        case Control.CATCH:
            return Catch(term, scope, [term[1], term[3]])
        case Control():
            return _LEAVES[meaning](term, scope)
    return Call(term, scope, meaning)


_LEAVES = {
    Control.CALL: MetaCall,
    Control.UNIFY: Unify,
    Control.DIFFER: Differ,
    Control.CUT: Cut,
    Control.CLAUSES: ByClauses,
}
_CONDITIONALS: dict[object, type[Goal]] = {Control.IF: IfThenElse, Control.SOFT_IF: SoftCut}


def _conditional(term: Term, scope: Scope) -> type[Goal] | None:
    return _CONDITIONALS.get(scope.meaning(deref(term)))


def _operands(term: Term, scope: Scope) -> Iterator[Term]:
    """Yield the operands of a chain of `&`, or of `;` as far as an if-then-else."""
    control, steps = scope.meaning(term), steps_over(term)
    while scope.meaning(term) is control:
        next(steps)
        if control is Control.OR and _conditional(term[1], scope):
            break
        yield term[1]
        term = deref(term[2])
    yield term


def body_of(clause: Clause, predicate: Predicate, database: Database) -> tuple[Goal, ...]:
    """Return a tree for each goal of a clause's body. The predicate keeps them."""
    if not clause.body:
        return ()
    if clause not in predicate.bodies:
        scope = Scope(database, predicate.in_library, predicate, clause.language)
        predicate.bodies[clause] = tuple(goal_tree(term, scope) for term in clause.body)
    body: tuple[Goal, ...] = predicate.bodies[clause]
    return body


def has_cut(goals: Sequence[Goal]) -> bool:
    """Say whether a cut among these goals would commit the clause that holds them."""
    pending = list(goals)
    while pending:
        goal = pending.pop()
        if isinstance(goal, Cut):
            return True
        if isinstance(goal, And | Or | IfThenElse | SoftCut):
            pending += goal.parts[isinstance(goal, IfThenElse | SoftCut) :]
    return False


def call_arguments(term: Term) -> tuple[Term, ...]:
    """Return the goal that a MetaCall is given, then the arguments to add to it."""
    term = deref(term)
    return term[1:] if type(term) is tuple and term[0] == "call" else (term,)


def extended(goal: Term, arguments: Sequence[Term]) -> Term:
    """Return a callable term with more arguments after its own."""
    steps = steps_over(goal)
    while arguments and has_functor(goal, ":", 2) and is_callable(deref(goal[2])):
        next(steps)
        goal = deref(goal[2])
    return (key_of(goal)[0], *arguments_of(goal), *arguments) if arguments else goal
