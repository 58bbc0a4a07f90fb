"""Turns a clause's goals into steps. Each control construct becomes a procedure of its own."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from cilog.engine.compiled.integers import COMPARISONS
from cilog.engine.compiled.specialising import specialised
from cilog.engine.compiled.steps import (
    CallTerm,
    Compute,
    Delegate,
    Differ,
    Invoke,
    Neck,
    Negate,
    Procedure,
    Rule,
    Site,
    Step,
    Unify,
)
from cilog.engine.database import Database
from cilog.engine.goals import is_conditional
from cilog.engine.negation import is_local, opened
from cilog.engine.predicate import Predicate
from cilog.engine.protocol import Builtin, Control
from cilog.terms.clause import Clause
from cilog.terms.model import (
    Term,
    Var,
    arguments_of,
    has_functor,
    is_callable,
    key_of,
    new_var,
    operands,
)
from cilog.terms.walk import variables


class Primitive(Enum):
    """Functors of the goals that stand-in clauses use. Each names a method of the Machine."""

    COMMIT = "commit"
    OTHERWISE = "otherwise"
    COLLECT = "collect"
    COLLECTED = "collected"
    WAKE = "wake"
    HIDE = "hide_negations"
    SETTLE = "settle_negations"
    NECK = "neck"  # the exception: it only tells the compiler to leave no choicepoint


class Mode(NamedTuple):
    careful: bool  # look for a woken `~` before every goal
    may_specialise: bool
    makes_choices: bool  # a `~` may have to assume the outcomes of probabilistic choices


class Lowering:
    """Lowers one clause."""

    def __init__(
        self,
        clause: Clause,
        in_library: bool,
        database: Database,
        procedure_of: Callable[[Predicate], Procedure],
        mode: Mode,
    ) -> None:
        self.clause = clause
        self.in_library = in_library
        self.database = database
        self.procedure_of = procedure_of
        self.careful, self.may_specialise, self.makes_choices = mode
        self.goals = [goal for part in clause.body for goal in operands(part, "&")]
        self.uses = Counter(v for part in (clause.head, *self.goals) for v in variables(part))

    def rule(self) -> Rule:
        steps: list[Step] = []
        for goal in self.goals:
            if self.careful:
                steps.append(Delegate((), Primitive.WAKE.value))
            steps += self._steps(goal)
        return Rule(arguments_of(self.clause.head), tuple(steps))

    def _steps(self, goal: Term) -> Iterator[Step]:
        if not is_callable(goal):
            yield CallTerm((goal,), self._site(("call", goal)))
            return
        key, arguments = key_of(goal), arguments_of(goal)
        if isinstance(key[0], Primitive):
            yield Neck(()) if key[0] is Primitive.NECK else Delegate(arguments, key[0].value)
            return
        if isinstance(key[0], Procedure):
            yield Invoke(arguments, key[0])
            return
        meaning = self.database.meaning(key, self.in_library)
        site = self._site(goal, meaning if isinstance(meaning, Builtin) else None)
        if isinstance(meaning, Control):
            if meaning is not Control.TRUE:
                yield self._control(meaning, goal, site)
        elif isinstance(meaning, Builtin):
            many = meaning.many
            yield Delegate(arguments, "solve", site) if many else Compute(arguments, site, meaning)
        elif meaning is None:
            yield Delegate(arguments, "undefined", site)
        elif meaning.declarations:
            yield Delegate((goal,), "declared", site)
        else:
            call = Invoke(arguments, self.procedure_of(meaning))
            yield specialised(call, set(self._shared(goal))) if self.may_specialise else call

    def _site(self, goal: Term, builtin: Builtin | None = None) -> Site:
        # A line of the library would teach the user nothing.
        return Site(goal, None if self.in_library else self.clause.position, builtin)

    def _control(self, control: Control, goal: Term, site: Site) -> Step:
        arguments = arguments_of(goal)
        match control:
            case Control.UNIFY:
                return Unify(arguments)
            case Control.DIFFER:
                return Differ(arguments)
            case Control.NOT if self.makes_choices:
                return Delegate(arguments, "negate", site)
            case Control.NOT:
                awaited = tuple(v for v in variables(goal) if not is_local(v))
                return Negate(awaited, self._negated(opened(goal[1]), awaited), site)
            case Control.UNPROVABLE:
                return Negate((), self._negated(goal[1], variables(goal)), site)
            case Control.ONCE:
                return self._conditional(goal, goal[1], "true", None)
            case Control.IF:
                return self._conditional(goal, goal[1], goal[2], None)
            case Control.OR if is_conditional(goal[1], self.database, self.in_library):
                return self._conditional(goal, goal[1][1], goal[1][2], goal[2])
            case Control.OR:
                return self._stand_in("or", self._shared(goal), self._branches(goal))
            case Control.FINDALL:
                return self._findall(goal)
            case _:
                return CallTerm(arguments, site)

    def _branches(self, goal: Term) -> list[tuple[Term, ...]]:
        branches: list[tuple[Term, ...]] = []
        while has_functor(goal, ";", 2) and not is_conditional(
            goal[1], self.database, self.in_library
        ):
            branches.append((goal[1],))
            goal = goal[2]
        return [*branches, (goal,)]

    def _conditional(self, goal: Term, condition: Term, then: Term, other: Term) -> Step:
        shared = self._shared(goal)
        if self._is_test(condition):
            bodies: list[tuple[Term, ...]] = [(condition, (Primitive.NECK,), then)]
            while self._is_else_if(other):
                _, (_, condition, then), other = other
                bodies.append((condition, (Primitive.NECK,), then))
            return self._stand_in("if", shared, bodies if other is None else [*bodies, (other,)])
        scope = new_var("Scope")
        bodies = [(*self._isolated(condition), (Primitive.COMMIT, scope), then)]
        if other is not None:
            bodies.append(((Primitive.OTHERWISE, scope), other))
        return self._stand_in("if", shared, bodies, scope)

    def _findall(self, goal: Term) -> Step:
        _, template, inner, result = goal
        scope = new_var("Scope")
        gather = (*self._isolated(inner), (Primitive.COLLECT, scope, template))
        finish = ((Primitive.COLLECTED, scope, result),)
        return self._stand_in("findall", self._shared(goal), [gather, finish], scope)

    def _negated(self, inner: Term, shared: Sequence[Var]) -> Invoke:
        if not self.careful and is_callable(inner):
            meaning = self.database.meaning(key_of(inner), self.in_library)
            if isinstance(meaning, Predicate) and not meaning.declarations:
                return Invoke(arguments_of(inner), self.procedure_of(meaning))
        return self._stand_in("not", shared, [self._isolated(inner)])

    def _is_else_if(self, goal: Term) -> bool:
        return (
            has_functor(goal, ";", 2)
            and self.database.meaning(key_of(goal), self.in_library) is Control.OR
            and is_conditional(goal[1], self.database, self.in_library)
            and self._is_test(goal[1][1])
        )

    def _is_test(self, condition: Term) -> bool:
        """Say whether a condition is done in place: it leaves no choice, and is never cut off."""
        return not self.careful and all(map(self._is_in_place, operands(condition, "&")))

    def _is_in_place(self, goal: Term) -> bool:
        if not is_callable(goal):
            return False
        meaning = self.database.meaning(key_of(goal), self.in_library)
        if isinstance(meaning, Builtin):
            is_arithmetic = meaning.key[0] in (*COMPARISONS, "is") and not meaning.is_users
            return not meaning.many and (is_arithmetic or not meaning.calls_clauses)
        return meaning in (Control.UNIFY, Control.DIFFER, Control.TRUE)

    def _isolated(self, goal: Term) -> tuple[Term, ...]:
        """Return a body that proves a goal with no `~` left waiting, and wakes none outside it."""
        return ((Primitive.HIDE,), goal, (Primitive.SETTLE,)) if self.careful else (goal,)

    def _shared(self, goal: Term) -> list[Var]:
        return [variable for variable in variables(goal) if self.uses[variable] > 1]

    def _stand_in(
        self,
        name: str,
        shared: Sequence[Var],
        bodies: Sequence[tuple[Term, ...]],
        scope: Var | None = None,
    ) -> Invoke:
        head = (name, *shared) if scope is None else (name, scope, *shared)
        source, offset = self.clause.source, self.clause.offset
        clauses = [Clause(head, body, source, offset) for body in bodies]
        procedure = Procedure(name, len(head) - 1, clauses, self.in_library)
        return Invoke(tuple(shared), procedure, scoped=scope is not None)
