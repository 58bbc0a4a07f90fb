"""Turns goal trees into steps. Each control construct becomes an auxiliary predicate."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cilog.engine import goals
from cilog.engine.builtin import Builtin
from cilog.engine.compiler.optimize import definition_of, specialised
from cilog.engine.compiler.steps import (
    CallTerm,
    Commit,
    Compute,
    Definition,
    Delegate,
    Differ,
    Fetch,
    Invoke,
    Negate,
    Procedure,
    Rule,
    Site,
    Step,
    Unify,
)
from cilog.engine.delay import is_local
from cilog.engine.goals import Goal, has_cut
from cilog.engine.predicate import Predicate
from cilog.terms.model import Term, Var, arguments_of, is_callable, new_var
from cilog.terms.walk import variables

MAX_BRANCHES = 24  # in one auxiliary predicate; the last calls another for the rest
# A body with more goals and variables than this keeps them in one environment. Otherwise each of
# its continuations would hold them all, and its code would grow with the square of its length.
LONG_BODY = 24


def lower(definition: Definition, may_specialise: bool) -> Rule:
    """Return the steps of a clause."""
    return _Lowering(definition, may_specialise).rule()


def _conjuncts(body: Sequence[Goal | Step]) -> Iterator[Goal | Step]:
    pending = list(reversed(body))
    while pending:
        if isinstance(part := pending.pop(), goals.And):
            pending += reversed(part.parts)
        else:
            yield part


def _variables(part: Goal | Step) -> list[Var]:
    return part.variables if isinstance(part, Step) else variables(part.term)


class _Lowering:
    def __init__(self, definition: Definition, may_specialise: bool) -> None:
        self.definition = definition
        self.may_specialise = may_specialise
        self.body = list(_conjuncts(definition.body))
        self.in_head = variables(("head", *definition.head))
        self.uses = Counter([*self.in_head, *(v for part in self.body for v in _variables(part))])

    def rule(self) -> Rule:
        head, _, _, barrier, cut_to, *traits = self.definition
        steps: list[Step] = []
        shared = [v for v, count in self.uses.items() if count > 1 and v not in (barrier, cut_to)]
        slots: dict[Var, int] = {}
        environment = new_var("Environment")
        if min(len(self.body), len(shared)) > LONG_BODY:
            kept = dict.fromkeys([*(v for v in self.in_head if v is not cut_to), *shared])
            slots = {variable: slot for slot, variable in enumerate(kept, 1)}
            steps.append(Unify(environment, ("environment", *slots)))
        for part in self.body:
            if slots:
                steps.append(
                    Fetch(environment, {v: slots[v] for v in _variables(part) if v in slots})
                )
            steps.append(part if isinstance(part, Step) else self._step(part))
        return Rule(head, tuple(steps), barrier, *traits)

    def _step(self, goal: Goal) -> Step:
        term = goal.term
        match goal:
            case goals.Call():
                return self._call(goal)
            case goals.Unify():
                return Unify(*term[1:])
            case goals.Differ():
                return Differ(term[1], term[2], goal.waits)
            case goals.Cut():
                return Commit(self.definition.cut_to)
            case goals.Or() | goals.IfThenElse():
                return self._alternatives(goal)
            case goals.Not():
                return self._negation(goal)
            case goals.Findall():
                return self._findall(goal)
            case goals.Catch():
                return self._catch(goal)
            case goals.SoftCut():
                return self._soft_cut(goal)
            case goals.ByClauses():
                return Delegate(term[1:], "by_clauses")
        language = None if goal.scope.in_library else goal.scope.language
        site = Site(
            term if is_callable(term) else ("call", term), self.definition.position, None, language
        )
        return CallTerm(goals.call_arguments(term), site)

    def _call(self, goal: goals.Call) -> Step:
        meaning, arguments = goal.meaning, arguments_of(goal.term)
        if isinstance(meaning, Predicate) and not meaning.has_handlers:
            call = Invoke(arguments, meaning)
            if self.may_specialise:
                return specialised(call, goal.scope, set(self._shared(goal)))
            return call
        site = self._site(goal.term, meaning)
        if isinstance(meaning, Builtin):
            if meaning.key == ("clause", 2) and not meaning.is_users:
                return Delegate(arguments, "clause", site)
            return Delegate(arguments, "solve", site) if meaning.many else Compute(arguments, site)
        if meaning is None:
            return Delegate(arguments, "undefined", site)
        return Delegate((goal.term,), "declared", site)

    def _alternatives(self, goal: Goal) -> Step:
        """`(A ; B)` becomes a clause for each. `(C -> T ; E)` becomes `C, !, T` and then `E`."""
        cut_to = self.definition.cut_to if has_cut([goal]) else None
        head = (*self._shared(goal), *([cut_to] if cut_to else []))
        branch = self._branch(head)._replace(cut_to=cut_to)
        if isinstance(goal, goals.Or):
            branches = [branch._replace(body=(part,)) for part in goal.parts]
            while len(branches) > MAX_BRANCHES:
                rest = _auxiliary("or", head, branches[-MAX_BRANCHES:])
                branches[-MAX_BRANCHES:] = [branch._replace(body=(rest,))]
            return _auxiliary("or", head, branches)
        branches, remaining = [], [goal]
        while remaining and isinstance(remaining[0], goals.IfThenElse):
            if len(branches) == MAX_BRANCHES:
                break
            condition, *others = remaining[0].parts
            barrier = new_var("Barrier")
            body = (self._opaque(condition), Commit(barrier, ends_subsearch=True), *others[:1])
            branches.append(branch._replace(body=body, barrier=barrier, is_subsearch=True))
            remaining = others[1:]
        return _auxiliary("if", head, branches + [branch._replace(body=(g,)) for g in remaining])

    def _negation(self, goal: goals.Not) -> Step:
        site = self._site(goal.term, goal.handler)
        if goal.handler:
            return Delegate(goal.term[1:], "negate", site)
        outer = [v for v in site.variables if not (goal.waits and is_local(v))]
        match inner := goal.parts[0]:
            case goals.Call(Predicate() as predicate) if not predicate.has_handlers:
                call = Invoke(arguments_of(inner.term), predicate)
            case _:
                call = self._alone("not", inner, outer)
        return Negate(outer if goal.waits else (), call, site)

    def _findall(self, goal: Goal) -> Step:
        _, template, _, result = goal.term
        shared, findall = self._shared(goal), new_var("Findall")
        branch = self._branch((findall, *shared))
        collect = (self._opaque(goal.parts[0]), Delegate((findall, template), "collect"))
        definitions = [
            branch._replace(body=collect, is_subsearch=True),
            branch._replace(body=(Delegate((findall, result), "end_findall"),)),
        ]
        return Invoke(shared, Procedure("findall", len(shared) + 1, definitions), "begin_findall()")

    def _catch(self, goal: Goal) -> Step:
        """An exception backtracks to the second clause, which otherwise fails."""
        (inner, recovery), catcher = map(self._opaque, goal.parts), goal.term[2]
        shared, catch = self._shared(goal), new_var("Catch")
        bodies = [
            (Delegate((catch, catcher), "enter_catch"), inner, Delegate((catch,), "exit_catch")),
            (Delegate((catch, catcher), "recover"), recovery),
        ]
        definitions = [self._branch((catch, *shared))._replace(body=body) for body in bodies]
        return Invoke(shared, Procedure("catch", len(shared) + 1, definitions), "begin_choice()")

    def _soft_cut(self, goal: Goal) -> Step:
        cut_to, choice = self.definition.cut_to if has_cut([goal]) else None, new_var("Choice")
        shared = (*self._shared(goal), *([cut_to] if cut_to else []))
        condition, then, *otherwise = goal.parts
        bodies: list[tuple[Goal | Step, ...]] = [
            (self._opaque(condition), Delegate((choice,), "soft_commit"), then),
            *((Delegate((choice,), "soft_otherwise"), part) for part in otherwise),
        ]
        branch = self._branch((choice, *shared))._replace(cut_to=cut_to)
        definitions = [branch._replace(body=body) for body in bodies]
        return Invoke(shared, Procedure("soft_if", len(shared) + 1, definitions), "begin_choice()")

    def _branch(self, head: tuple[Term, ...]) -> Definition:
        return Definition(head, (), self.definition.position, is_cilog=self.definition.is_cilog)

    def _opaque(self, goal: Goal) -> Goal | Step:
        """Return a goal whose cuts reach no further than itself."""
        return self._alone("call", goal, variables(goal.term)) if has_cut([goal]) else goal

    def _alone(self, name: str, goal: Goal, head: Sequence[Var]) -> Invoke:
        return _auxiliary(
            name,
            head,
            [definition_of(head, [goal], self.definition.position, self.definition.is_cilog)],
        )

    def _shared(self, goal: Goal) -> list[Var]:
        return [variable for variable in variables(goal.term) if self.uses[variable] > 1]

    def _site(self, goal: Term, meaning: object = None) -> Site:
        return Site(goal, self.definition.position, meaning)


def _auxiliary(name: str, head: Sequence[Term], definitions: list[Definition]) -> Invoke:
    return Invoke(head, Procedure(name, len(head), definitions))
