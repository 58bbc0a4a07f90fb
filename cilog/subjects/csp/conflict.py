"""Finds constraints that cannot all hold, and none of which can be spared."""

from collections.abc import Iterator, Sequence

from cilog.subjects.csp.problem import Constraint, Problem, Settings, Variable
from cilog.subjects.csp.solver import Solver


def minimal_conflict(problem: Problem) -> list[Constraint] | None:
    """Return a minimal conflict, in the order of declaration; None if there is a solution.

    It is minimal in that every proper subset can hold. A smaller conflict may lie elsewhere.
    It is empty if a domain is.
    """
    if not all(problem.domains.values()):
        return []
    suspects = _unsolvable_part(problem, problem.constraints)
    if suspects is None:
        return None
    # Try without the last `size` suspects. A needed one moves to the front, so that it is kept.
    needed, size = 0, len(suspects)
    while needed < len(suspects):
        size = max(1, min(size, (len(suspects) - needed) // 2))
        if smaller := _unsolvable_part(problem, suspects[:-size]):
            suspects, size = smaller, 2 * size  # it has all that are needed, still at the front
        elif size > 1:
            size //= 2
        else:
            suspects.insert(needed, suspects.pop())
            needed += 1
    conflict = set(suspects)
    return [constraint for constraint in problem.constraints if constraint in conflict]


def _unsolvable_part(
    problem: Problem, constraints: Sequence[Constraint]
) -> list[Constraint] | None:
    """Solve each connected part alone, lest one be searched again for each solution of another."""
    for part in sorted(_connected_parts(constraints), key=len):
        domains = {v: problem.domains[v] for constraint in part for v in constraint.variables}
        if next(Solver(Problem(domains, part), Settings()).solutions(), None) is None:
            return part
    return None


def _connected_parts(constraints: Sequence[Constraint]) -> Iterator[list[Constraint]]:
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
