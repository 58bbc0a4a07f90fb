"""What the interpreter keeps: the nodes of the SLD tree, and the inferences that led to each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from cilog.engine.delay import next_woken, queue_of
from cilog.engine.goals import Goal
from cilog.engine.outcomes import Hypotheses
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy

# Linked lists `(first, rest)` ending in None, which branches share.
Resolvent: TypeAlias = Any  # of the Subgoals that are left to prove
History: TypeAlias = Any  # of Inferences, newest first
Renaming: TypeAlias = dict[Var, Term]  # from a clause's variables to those of one use of it


@dataclass(frozen=True, eq=False, slots=True)
class Moment:
    """The bindings in force at some point of a branch: its parent's, and a few more."""

    timeline: Timeline
    parent: Moment | None
    changes: list[tuple[Any, Term]]  # entries of the trail, and their values
    height: int

    def snapshot(self, term: Term, renaming: Renaming | None = None) -> Term:
        """Return a copy of a term as it stands at this moment."""
        previous = self.timeline.now
        self.timeline.move_to(self)
        copied = copy(term, renaming)
        self.timeline.move_to(previous)
        return copied


class Timeline(Bindings):
    """Persistent bindings: a tree of moments, of which one at a time is in the variables.

    Only a depth-first search can make do with a trail, as it never returns to a branch that it
    has left.
    """

    def __init__(self, occurs_check: bool) -> None:
        super().__init__(occurs_check)
        self.now = Moment(self, None, [], 0)

    def branch(self) -> Moment:
        """Return a moment for the bindings made since `now`, and take them back."""
        if not self.trail:
            return self.now
        changes = [(entry, entry.ref) for entry in self.trail]
        self.undo(0)
        return Moment(self, self.now, changes, self.now.height + 1)

    def move_to(self, target: Moment) -> None:
        """Undo back to the common ancestor, then redo down to the target."""
        self.undo(0)
        leaving, entering, path = self.now, target, []
        while leaving is not entering:
            if leaving.height >= entering.height:
                for entry, _ in reversed(leaving.changes):
                    entry.ref = None
                leaving = leaving.parent or leaving
            else:
                path.append(entering)
                entering = entering.parent or entering
        for moment in reversed(path):
            for entry, value in moment.changes:
                entry.ref = value
        self.now = target

    def mark(self) -> Moment:
        return self.now

    def rewinding(self, marks: Iterable[Any]) -> Iterator[None]:
        now = self.now
        try:
            for moment in marks:
                self.move_to(moment)
                yield
        finally:
            self.move_to(now)

    def match(self, pattern: Term, term: Term, renaming: Renaming) -> bool:
        """Unify a clause's head, renamed apart, with a goal.

        A variable's first occurrence just takes its value, with no walk for the occurs check.
        """
        pairs = [(pattern, term)]
        while pairs:
            pattern, term = pairs.pop()
            while type(term) is Var and term.ref is not None:
                term = term.ref
            if type(pattern) is Var:
                if not self.unify(term, renaming.setdefault(pattern, term)):
                    return False
            elif type(pattern) is not tuple and type(pattern) is not list:
                if not self.unify(term, pattern):
                    return False
            elif type(term) is Var:
                if not self.unify(term, copy(pattern, renaming)):
                    return False
            elif type(term) is type(pattern) and len(term) == len(pattern):
                pairs += zip(reversed(pattern), reversed(term), strict=True)
            else:
                return False
        return True


class Rule(Enum):
    """What justifies an inference."""

    QUERY = "query"
    CLAUSE = "clause"
    LIBRARY = "library"  # a clause of the library
    BUILTIN = "builtin"
    CONTROL = "control"  # `&`, `;`, `call` and the like: the goal holds if its parts do
    NEGATION = "negation"
    FINDALL = "findall"
    TABLED = "tabled"  # a handler had the library prove it
    ASSUMED = "assumed"
    TOLD = "told"  # the user was asked
    OVERRIDDEN = "overridden"  # the user let it succeed after an error or a cut-off


@dataclass(eq=False, slots=True)
class Subgoal:
    """One call in the proof tree: a node of a goal tree, in one use of its clause."""

    node: Goal
    term: Term
    parent: Inference
    index: int  # among its parent's subgoals

    @property
    def in_library(self) -> bool:
        return self.node.scope.in_library


@dataclass(eq=False, slots=True)
class Inference:
    """One way to prove a goal: by a rule, from subgoals."""

    goal: Subgoal | None  # None for the query
    rule: Rule
    moment: Moment  # when the goal was called
    depth: int  # of the subgoals, as the DepthBound counts it
    renaming: Renaming | None = None  # None if the nodes hold the subgoals themselves
    clause: Clause | None = None
    subgoals: tuple[Subgoal, ...] = ()
    solutions: tuple[State, ...] = ()  # of a findall
    barrier: Any = None  # that a cut among the subgoals goes back to

    def needs(self, nodes: Iterable[Goal]) -> Inference:
        """Give it a subgoal for each node."""
        renaming = self.renaming
        self.subgoals = tuple(
            Subgoal(node, node.term if renaming is None else copy(node.term, renaming), self, index)
            for index, node in enumerate(nodes)
        )
        return self


class State(NamedTuple):
    """A node of the SLD tree. What it says of delayed goals moves the timeline to its moment."""

    resolvent: Resolvent
    moment: Moment
    history: History = None
    steps: int = 0
    more: Iterator[Any] | None = None  # further children, from a builtin or a handler
    repeated: bool = False  # the strategy has explored this state before

    @property
    def bindings(self) -> Timeline:
        self.moment.timeline.move_to(self.moment)
        return self.moment.timeline

    @property
    def delayed(self) -> list[Subgoal]:
        """The `~` goals that wait."""
        return [goal.origin for goal in queue_of(self.bindings).delayed]

    @property
    def assumed(self) -> Any:
        """Its Hypotheses, or None."""
        return self.bindings.state.get(Hypotheses)

    @property
    def is_solution(self) -> bool:
        """Whether no goal is left, apart from delayed ones that nothing can now wake."""
        return not self.resolvent and not next_woken(self.bindings)


def pushed(goals: Iterable[Subgoal], resolvent: Resolvent) -> Resolvent:
    """Return a resolvent with some goals in front."""
    for goal in reversed(list(goals)):
        resolvent = (goal, resolvent)
    return resolvent


def ancestors(goal: Subgoal) -> Iterator[Subgoal]:
    """Yield a goal, the goal that it is meant to prove, and so on up to one of the query."""
    current: Subgoal | None = goal
    while current:
        yield current
        current = current.parent.goal
