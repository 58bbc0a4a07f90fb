"""The intermediate form. A plan is a predicate in one mode, as a tree of steps.

Every variable in a plan is a local, which one step gives its value before any other reads it.
A body is a sequence of steps whose last is a Succeed, a Choice or an If.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from cilog.engine.builtin import Builtin
from cilog.engine.predicate import Predicate
from cilog.terms.model import Key, Term, Var


class Refusal(Exception):
    """A predicate cannot be direct code in some mode. The message says why."""


class Step:
    """Reads some terms, and then fails or gives its `results` their values."""

    def __init__(self, terms: Sequence[Term] = (), results: Sequence[Var] = ()) -> None:
        self.terms = tuple(terms)
        self.results = tuple(results)

    @property
    def branches(self) -> Sequence[Body]:
        """The bodies that go on from here."""
        return ()


Body: TypeAlias = tuple[Step, ...]


class Let(Step):
    """Builds a term, or for None a new variable."""


class Unpack(Step):
    """Takes a local apart. `name` is the functor's, or None for a list cell."""

    def __init__(self, local: Var, name: str | None, parts: Sequence[Var]) -> None:
        super().__init__([local], parts)
        self.name = name


class Same(Step):
    """Tests that two terms are the same."""


class Different(Step):
    """Tests that two terms differ."""


class Ground(Step):
    """Bails out unless its terms are ground, as `~` would wait, or `bagof` would branch."""


class Descend(Step):
    """Shows the depth bound a call that has been unfolded, and bails out if that is cut off."""

    def __init__(self, key: Key) -> None:
        super().__init__()
        self.key = key


class Apply(Step):
    """A pure builtin, which is given its inputs."""

    def __init__(
        self, builtin: Builtin, terms: Sequence[Term], results: Sequence[Var], many: bool = False
    ) -> None:
        super().__init__(terms, results)
        self.builtin = builtin
        self.many = many


class Compare(Apply):
    """An arithmetic comparison."""


class Evaluate(Apply):
    """`is`."""


class Lookup(Step):
    """Gives the arguments of each row of a table that may match the inputs at some positions."""

    def __init__(self, table: Predicate, inputs: dict[int, Var], row: Sequence[Var]) -> None:
        super().__init__(list(inputs.values()), row)
        self.table = table
        self.inputs = inputs
        size = len(table.clauses)
        self.unique = next((p for p in inputs if len(table.index(p).buckets) == size), None)


class Call(Step):
    """Calls a plan with its inputs, for its outputs."""

    def __init__(self, plan: Plan, terms: Sequence[Term], results: Sequence[Var]) -> None:
        super().__init__(terms, results)
        self.plan = plan


class Collect(Call):
    """`findall`: its result lists the one output of all the plan's answers."""


class Negation(Step):
    """Tests that a condition fails."""

    def __init__(self, condition: Body) -> None:
        super().__init__()
        self.condition = condition


class Expect(Negation):
    """Bails out unless a condition fails."""


class Commit(Step):
    """A cut: it discards every alternative of this call of the plan.

    A green cut after a call that can have a second answer is soft: it discards only later clauses.
    """

    def __init__(self, after: Sequence[Plan] = ()) -> None:
        super().__init__()
        self.after = after


def cuts(step: Step) -> bool:
    return isinstance(step, Commit) and all(plan.is_semidet for plan in step.after)


def has_soft_cut(body: Body) -> bool:
    return any(isinstance(step, Commit) and not cuts(step) for step in steps_in(body))


class Succeed(Step):
    """Gives its terms as the outputs."""


class Choice(Step):
    """Tries each alternative in turn. With none, it fails."""

    def __init__(self, alternatives: Sequence[Body] = ()) -> None:
        super().__init__()
        self.alternatives = tuple(alternatives)

    @property
    def branches(self) -> Sequence[Body]:
        return self.alternatives


class If(Step):
    """A condition is tests, and perhaps one last Call for its first answer."""

    def __init__(self, condition: Body, then: Body, otherwise: Body) -> None:
        super().__init__()
        self.condition, self.then, self.otherwise = condition, then, otherwise

    @property
    def branches(self) -> Sequence[Body]:
        return self.then, self.otherwise


FAIL: Body = (Choice(),)


class Plan:
    """A predicate in one mode, or a goal that has been given a function of its own."""

    def __init__(self, name: str, inputs: Sequence[Var], outputs: int) -> None:
        self.name = name
        self.inputs = tuple(inputs)
        self.outputs = outputs
        self.body = FAIL
        self.predicate: Predicate | None = None
        # The predicate's arguments are terms over the inputs, and the variables that are outputs.
        self.arguments: Sequence[Term] = ()
        self.wanted: Sequence[Var] = ()
        self.closures: dict[Any, Key] = {}  # the functors of the inputs that it calls
        self.refusal: str | None = None
        self.is_stale = False  # the clauses have changed since it was made
        self.answers: Any = None  # if it is only facts, its Answers
        # What `determinism` finds.
        self.is_semidet = True  # it has at most one answer
        self.is_linear = True  # no branch keeps the alternatives of two recursive calls
        self.reachable: set[Plan] = set()

    @property
    def key(self) -> Key | None:
        """The user's predicate that it stands for, if a call costs depth."""
        return self.predicate.key if self.predicate and not self.predicate.in_library else None

    @property
    def calls(self) -> list[Call]:
        return [step for step in steps_in(self.body) if isinstance(step, Call)]

    @property
    def is_recursive(self) -> bool:
        return self in self.reachable

    @property
    def may_change(self) -> bool:
        """Whether it reads facts that a query can assert or retract."""
        return any(one.predicate and one.predicate.is_dynamic for one in (self, *self.reachable))

    @property
    def outweighs_gate(self) -> bool:
        """Whether it does enough for each answer to repay the way there from general code."""
        calls, enough = self.calls, 1 if self.is_semidet else 3
        return len(calls) >= enough or any(call.plan.reachable for call in calls)


def steps_in(body: Body) -> Iterator[Step]:
    """Yield every step of a body, each after those whose results it reads."""
    pending = list(reversed(body))
    while pending:
        yield (step := pending.pop())
        for branch in reversed(step.branches):
            pending += reversed(branch)
        if isinstance(step, If | Negation):
            pending += reversed(step.condition)


def reads_depth(body: Body) -> bool:
    return any(isinstance(step, Call | Descend) for step in steps_in(body))


def paths(body: Body) -> Iterator[list[tuple[Step, bool]]]:
    """Yield the steps on each way to a Succeed, with whether each leaves a later alternative."""
    pending: list[tuple[list[tuple[Step, bool]], Body]] = [([], body)]
    while pending:
        before, (*steps, last) = pending.pop()
        path = [*before, *((step, False) for step in steps)]
        if isinstance(last, Succeed):
            yield [*path, (last, False)]
        for number, branch in enumerate(last.branches, 1):
            is_open = isinstance(last, Choice) and number < len(last.branches)
            pending.append(([*path, (last, is_open)], branch))
