"""A constraint satisfaction problem, and the settings for solving one."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

Variable: TypeAlias = Hashable
Value: TypeAlias = Hashable
Choice: TypeAlias = tuple[Variable, Value]


@dataclass(frozen=True, eq=False)
class Relation:
    """`holds(*values)` tests a tuple. Constraints that share a Relation share its results.

    One that `is_all_different` holds when no two values are equal, and is propagated as such.
    """

    name: Hashable
    holds: Callable[..., bool]
    is_all_different: bool = False


def all_different(name: Hashable = "all_different") -> Relation:
    """Return the relation, of any arity, in which no two values are equal."""
    return Relation(name, lambda *values: len(set(values)) == len(values), True)


@dataclass(frozen=True, eq=False)
class Constraint:
    """The relation must hold of the values of these variables, which may repeat."""

    variables: tuple[Variable, ...]
    relation: Relation


@dataclass(frozen=True, eq=False)
class Problem:
    """`domains` is in the order of declaration, and no domain repeats a value."""

    domains: Mapping[Variable, Sequence[Value]]
    constraints: Sequence[Constraint]


class Inference(Enum):
    """Which values are removed after a choice."""

    NONE = "none"
    FORWARD_CHECKING = "forward_checking"
    ARC_CONSISTENCY = "arc_consistency"


class Select(Enum):
    """Which variable is chosen next. Ties go to the one declared first."""

    IN_ORDER = "in_order"
    SMALLEST_DOMAIN = "smallest_domain"
    DEGREE = "degree"
    SMALLEST_DOMAIN_THEN_DEGREE = "smallest_domain_then_degree"


class Values(Enum):
    """Which value is tried first. Ties go to the one listed first."""

    IN_ORDER = "in_order"
    LEAST_CONSTRAINING = "least_constraining"


class Method(Enum):
    BACKTRACKING = "backtracking"
    MIN_CONFLICTS = "min_conflicts"


@dataclass(frozen=True)
class Settings:
    """How to solve a problem. The `given` choices are made first, in their order."""

    method: Method = Method.BACKTRACKING
    inference: Inference = Inference.ARC_CONSISTENCY
    select: Select = Select.SMALLEST_DOMAIN_THEN_DEGREE
    values: Values = Values.IN_ORDER
    given: Sequence[Choice] = ()
    max_steps: int | None = None
    seconds: float | None = None
