"""A constraint satisfaction problem, the settings for solving one, and a solver's events.

An event holds a change, never a copy of the domains.
Backtracking sends `Started`, the rounds that come before any choice, and then for each choice:

    Selected                once for all of a variable's values; not for a given choice
    Assigned
    RoundBegan, Removed...  for each round that removes something
    WipedOut or Violated    if the choice fails
    Backtracked             when it is taken back, and with it all that was removed since

Under arc consistency a variable with one value left needs no choice, so `Solved` can come before
every variable is `Assigned`. `Exhausted` ends a search that ran to its end. Propagation alone makes
only the given choices, and ends with `Propagated` unless it fails. Its arc consistency has no
rounds, but a `QueueFilled` and then a `Revised` for each arc taken.

Local search sends `Started`, and for each try a `Restarted` and its `Moved` events.
The variables and values of `solve_csp/2` are frozen terms: see `cilog.terms.frozen.thaw`.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeAlias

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


class Problem(NamedTuple):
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
    SMALLEST_DOMAIN = "smallest_domain"  # minimum remaining values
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


class Started(NamedTuple):
    """Work begins. With `searches` false, it is propagation alone."""

    problem: Problem
    settings: Settings
    searches: bool


class Selected(NamedTuple):
    """A variable is next, and its values will be tried in this order.

    `ties` are the other variables that the heuristic likes as much, all declared later.
    """

    variable: Variable
    values: tuple[Value, ...]
    ties: tuple[Variable, ...]


class Assigned(NamedTuple):
    """A variable's domain is now just `value`. `ties` are untried values that constrain as much."""

    variable: Variable
    value: Value
    is_given: bool
    ties: tuple[Value, ...] = ()


class RoundBegan(NamedTuple):
    """A round of propagation begins to remove values. Rounds count from 1 after each choice.

    The round that checks forward from a choice is FORWARD_CHECKING, whatever the settings. So is
    the round that applies the constraints on one variable, before any choice.
    """

    number: int
    level: Inference


class Removed(NamedTuple):
    """A constraint rules out these values of a variable."""

    variable: Variable
    values: tuple[Value, ...]
    constraint: Constraint


class Arc(NamedTuple):
    """A variable, each of whose values needs support in one of its constraints."""

    variable: Variable
    constraint: Constraint


class QueueFilled(NamedTuple):
    """AC-3 begins with these arcs, one or more, in its queue."""

    arcs: tuple[Arc, ...]


class Revised(NamedTuple):
    """The first arc leaves the queue, its variable loses any `removed`, and `put_back` join it."""

    arc: Arc
    removed: tuple[Value, ...]
    put_back: tuple[Arc, ...]


class WipedOut(NamedTuple):
    """A variable has no value left.

    With no constraint, it was declared with none, or was given a value that it does not have.
    """

    variable: Variable
    constraint: Constraint | None


class Violated(NamedTuple):
    """A constraint is false of the values chosen, or of all those that are left."""

    constraint: Constraint


class Backtracked(NamedTuple):
    """The latest choice is taken back. The domains are as they were before its `Assigned`."""

    variable: Variable
    value: Value


class Solved(NamedTuple):
    """A solution, in the order of declaration, is given as an answer."""

    values: tuple[Value, ...]


class Exhausted(NamedTuple):
    """There are no more choices to try."""


class Propagated(NamedTuple):
    """Propagation alone has ended, and every variable has a value left."""

    domains: tuple[tuple[Value, ...], ...]  # in the order of declaration


class Restarted(NamedTuple):
    """Local search begins a try, counted from 1, with these values in the order of declaration.

    A conflict is a constraint that is false, or two equal values in an all-different one.
    """

    number: int
    values: tuple[Value, ...]
    conflicts: int


class Moved(NamedTuple):
    """Local search gives a variable a value, perhaps the same one, and leaves so many conflicts.

    `ties` are the other values with as few conflicts. The value was drawn at random.
    """

    variable: Variable
    old: Value
    value: Value
    conflicts: int
    ties: tuple[Value, ...] = ()


Event: TypeAlias = (
    Started
    | Selected
    | Assigned
    | RoundBegan
    | Removed
    | QueueFilled
    | Revised
    | WipedOut
    | Violated
    | Backtracked
    | Solved
    | Exhausted
    | Propagated
    | Restarted
    | Moved
)
Observer: TypeAlias = Callable[[Event], None]
