"""What can be asked of a problem: its solutions, its domains after propagation, or a conflict.

A conflict is a minimal unsatisfiable subset of the constraints. It is found by deletion, of
blocks that grow while they can be spared and shrink when they cannot.
"""

from collections.abc import Iterator, Sequence
from random import Random

from cilog.errors import LimitError
from cilog.subjects.csp.arc_queue import ArcQueue
from cilog.subjects.csp.backtracking import Backtracking, assign_given
from cilog.subjects.csp.inference import Contradiction, Domains, inference_for
from cilog.subjects.csp.min_conflicts import MinConflicts
from cilog.subjects.csp.network import Network
from cilog.subjects.csp.problem import (
    Choice,
    Constraint,
    Inference,
    Method,
    Observer,
    Problem,
    Propagated,
    Settings,
    Solved,
    Started,
    Value,
    Variable,
)
from cilog.subjects.limits import Budget, BudgetError

LOCAL_STEPS = 10_000  # the default limit of local search, which also gets some for each variable
LOCAL_STEPS_PER_VARIABLE = 10


class Solver:
    """One run on a problem. `random` is for local search, and `seed` names it in an error."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        observe: Observer | None = None,
        random: Random | None = None,
        seed: int = 0,
    ) -> None:
        self._problem = problem
        self._settings = settings
        self._observe = observe
        self._seed = seed
        limit, seconds = settings.max_steps, settings.seconds
        is_local = settings.method is Method.MIN_CONFLICTS
        if is_local and limit is None and seconds is None:
            limit = LOCAL_STEPS + LOCAL_STEPS_PER_VARIABLE * len(problem.domains)
        who = "min-conflicts" if is_local else "backtracking"
        self._budget = Budget(who, "steps", limit, seconds)
        # One step can call relations for a long time, so those calls watch the time too.
        self._clock = Budget(who, "look-ups of new tuples", None, seconds)
        network = Network(problem, self._clock)
        self._method = (
            MinConflicts(network, settings.given, self._budget, random or Random(seed), observe)
            if is_local
            else Backtracking(network, settings, self._budget, observe)
        )

    @property
    def nodes(self) -> int:
        """The steps so far: values tried, or the moves and restarts of local search."""
        return self._budget.count

    @property
    def checks(self) -> int:
        """How often a constraint has been tested, or used to narrow domains."""
        return self._method.checks

    def solutions(self) -> Iterator[tuple[Value, ...]]:
        """Yield each solution once, in the order of declaration. A limit raises LimitError."""
        if self._observe:
            self._observe(Started(self._problem, self._settings, searches=True))
        method = self._method
        found = self._local(method) if isinstance(method, MinConflicts) else method.solutions()
        for values in found:
            if self._observe:
                self._observe(Solved(values))
            if self._settings.seconds is None:
                yield values
            else:
                with self._budget.paused(), self._clock.paused():
                    yield values

    def _local(self, search: MinConflicts) -> Iterator[tuple[Value, ...]]:
        advice = "Only method(backtracking) can rule one out"
        wanted = "a solution"
        try:
            for values in search.solutions():
                yield values
                wanted = "another solution"
        except BudgetError as error:
            left = f"{search.conflicts:,} conflict{'' if search.conflicts == 1 else 's'} left"
            message = f"{error}, with {left} (seed {self._seed}). There may be {wanted}. {advice}"
            raise BudgetError(message, error.count) from None
        raise LimitError("min-conflicts gave up, as a variable has no value to try")


def propagate(
    problem: Problem,
    level: Inference,
    given: Sequence[Choice] = (),
    observe: Observer | None = None,
) -> dict[Variable, tuple[Value, ...]] | None:
    """Return the domains that the given choices and their inference leave; None if one is empty."""
    if observe:
        observe(Started(problem, Settings(inference=level, given=given), searches=False))
    network = Network(problem, Budget("propagation", "look-ups of new tuples"))
    domains = Domains(network, observe)
    is_arcs = level is Inference.ARC_CONSISTENCY
    inference = ArcQueue(domains, problem.constraints) if is_arcs else inference_for(level, domains)
    try:
        inference.start()
        for choice in given:
            variable = assign_given(domains, choice)
            if variable is not None and level is not Inference.NONE:
                inference.follow(variable)
    except Contradiction:
        return None
    left = {
        name: network.named(network.in_order(variable, domains.current[variable]))
        for variable, name in enumerate(network.variables)
    }
    if observe:
        observe(Propagated(tuple(left.values())))
    return left


def minimal_conflict(problem: Problem) -> list[Constraint] | None:
    """Return a minimal conflict, in the order of declaration; None if there is a solution.

    It is minimal in that every proper subset can hold. A smaller conflict may lie elsewhere.
    It is empty if a domain is.
    """
    if not all(problem.domains.values()):
        return []
    suspects = _unsolvable_component(problem, problem.constraints)
    if suspects is None:
        return None
    # Try without the last `size` suspects. A needed one moves to the front, so that it is kept.
    needed, size = 0, len(suspects)
    while needed < len(suspects):
        size = max(1, min(size, (len(suspects) - needed) // 2))
        if smaller := _unsolvable_component(problem, suspects[:-size]):
            suspects, size = smaller, 2 * size  # it has all that are needed, still at the front
        elif size > 1:
            size //= 2
        else:
            suspects.insert(needed, suspects.pop())
            needed += 1
    conflict = set(suspects)
    return [constraint for constraint in problem.constraints if constraint in conflict]


def _unsolvable_component(
    problem: Problem, constraints: Sequence[Constraint]
) -> list[Constraint] | None:
    """Return a connected component with no solution. Solving each alone avoids thrashing."""
    for part in sorted(_connected_components(constraints), key=len):
        domains = {v: problem.domains[v] for constraint in part for v in constraint.variables}
        if next(Solver(Problem(domains, part), Settings()).solutions(), None) is None:
            return part
    return None


def _connected_components(constraints: Sequence[Constraint]) -> Iterator[list[Constraint]]:
    """Yield the groups of constraints that share variables, each in the order given."""
    uses: dict[Variable, list[int]] = {}
    for number, constraint in enumerate(constraints):
        for variable in constraint.variables:
            uses.setdefault(variable, []).append(number)
    seen: set[int] = set()
    for first in range(len(constraints)):
        if first in seen:
            continue
        seen.add(first)
        part = [first]
        for number in part:
            for variable in constraints[number].variables:
                reached = set(uses.pop(variable, ())) - seen
                seen |= reached
                part += reached
        yield [constraints[number] for number in sorted(part)]
