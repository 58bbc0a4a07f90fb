"""SLD trees and derivations as plain terms, written out from a recording.

A clause is renamed apart by adding the number of the step to each variable, so `X` is `X2` in the
second step of a branch. A unifier is given in solved form: the clause's variables, then the goal's.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple, TypeAlias

from cilog.engine.delay import FrozenGoal, is_local, queue_of
from cilog.engine.derivation import Inference, Resolvent
from cilog.subjects.proofs.recording import Cause, Ending, Reason, Recording, Visit
from cilog.subjects.proofs.unification import Substitution, size_of
from cilog.terms.clause import Clause
from cilog.terms.cycles import is_cyclic
from cilog.terms.model import Term, Var, deref, has_functor, make_compound, name_of, new_var
from cilog.terms.walk import copy, variables

MAX_TERM_SYMBOLS = 1_000
ELIDED = "..."  # stands for an argument that is cyclic, or larger than that

Names: TypeAlias = dict[Var, Term]  # from the interpreter's variables to those that are shown


class Step(NamedTuple):
    """How a node follows from its parent, whose first goal was selected."""

    reason: Reason
    unifier: Substitution
    clause: Clause | None = None
    number: int = 0  # of the clause in its predicate, from 1
    renamed: Term = None  # the clause, with the variables that this step gave it


@dataclass(eq=False)
class Node:
    """The answer clause `head <- goals`. Its variables are named, and are never bound."""

    head: Term  # yes(...), of the variables of the query or of the sub-tree
    goals: tuple[Term, ...]  # the resolvent
    waiting: tuple[Term, ...]  # delayed goals and undecided constraints
    step: Step | None  # None for a root
    children: list[Node] = field(default_factory=list)
    subtree: Node | None = None  # decides the first goal: a negation, a condition or a findall
    ending: Ending | None = None  # if it has children too, that of any further ones


def preorder(root: Node, with_subtrees: bool = True) -> Iterator[Node]:
    """Yield a tree's nodes from left to right, a sub-tree before the children that it decides."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.children)
        if node.subtree and with_subtrees:
            pending.append(node.subtree)


def successes(root: Node) -> list[Node]:
    """Return the leaves that answer the tree's own query, from left to right."""
    return [node for node in preorder(root, False) if node.ending is Ending.SUCCESS]


def tree_of(recording: Recording) -> Node:
    """Return the SLD tree as far as the search has come."""
    root = _Written(recording.root, None, recording.interpreter.values)
    pending = [root]
    while pending:
        visit, node = (written := pending.pop()).visit, written.node
        node.ending = recording.ending_of(visit)
        children = [_Written(child, written) for child in visit.children]
        node.children = [child.node for child in children]
        pending += children
        if visit.subtree:
            pending.append(_Written(visit.subtree, written))
            node.subtree = pending[-1].node
    return root.node


def branch_to(visit: Visit | None) -> list[Visit]:
    """Return the visits from the root to this one."""
    branch = []
    while visit:
        branch.append(visit)
        visit = visit.parent
    return branch[::-1]


def derivation_of(recording: Recording, branch: list[Visit]) -> list[Node]:
    """Return the answer clauses along a branch that starts at the root."""
    written = [_Written(branch[0], None, recording.interpreter.values)]
    for visit in branch[1:]:
        written.append(_Written(visit, written[-1]))
        written[-2].node.children.append(written[-1].node)
    written[-1].node.ending = recording.ending_of(branch[-1])
    return [one.node for one in written]


class _Written:
    """A visit's node, with the names that its children inherit."""

    def __init__(self, visit: Visit, above: _Written | None, asked: Iterable[Var] = ()) -> None:
        self.visit = visit
        self.level: int = above.level + bool(visit.cause) if above else 0
        self.names: Names = dict(above.names) if above else {}
        self._taken = {name_of(shown) for shown in self.names.values()}
        bindings = visit.state.bindings  # which brings back the values that all below reads
        delayed, woken, _ = queue_of(bindings)
        goals = [one.goal for one in woken if isinstance(one, FrozenGoal)]
        goals += [one.origin.term for one in delayed if one in woken]
        goals += _terms(visit.state.resolvent)
        waiting = [one.origin.term for one in delayed if one not in woken]
        self.head: Term
        self._outer: object  # the suspensions from before its sub-tree
        if above and visit.cause:
            self.head, self._outer = above.head, above._outer
        else:
            own = variables(("goals", *map(_elided, goals))) if above else asked
            named = [v for v in own if name_of(v) != "_" and not is_local(v)]
            self.head, self._outer = make_compound("yes", named), above and bindings.suspensions
        waiting += bindings.residual_goals(self._outer)
        self.reserved: set[str | None] = above.reserved if above else self._taken
        step = self._step(visit.cause, above.names) if above and visit.cause else None
        goals = [_elided(goal) for goal in _conjuncts(goals)]
        waiting = [_elided(goal) for goal in waiting]
        whole = ("node", _elided(self.head), *goals, *waiting)
        _, head, *shown = self._shown(whole)
        self.node = Node(head, tuple(shown[: len(goals)]), tuple(shown[len(goals) :]), step)
        self.names = {variable: self.names[variable] for variable in variables(whole)}

    def _step(self, cause: Cause, earlier: Names) -> Step:
        bound = [(shown, v) for v, shown in earlier.items() if deref(v) is not v]
        inference = cause.inference
        if cause.reason is not Reason.CLAUSE or not inference or not inference.clause:
            return Step(cause.reason, self._unifier(bound))
        own, matched = self._renamed_apart(inference, inference.clause)
        renamed = copy(inference.clause.as_term(), own)
        unifier = self._unifier(matched + bound)
        return Step(cause.reason, unifier, inference.clause, cause.number, renamed)

    def _renamed_apart(
        self, inference: Inference, clause: Clause
    ) -> tuple[Names, list[tuple[Var, Term]]]:
        """Name a clause's variables, and return the values of those that its head bound."""
        own, matched = {}, []
        for variable in variables(clause.as_term()):
            own[variable] = self._new_name(variable)
            value = (inference.renaming or {})[variable]
            if type(value) is Var and value.ref is None and value not in self.names:
                self.names[value] = own[variable]
            else:
                matched.append((own[variable], value))
        return own, matched

    def _unifier(self, pairs: list[tuple[Var, Term]]) -> Substitution:
        return tuple((variable, self._shown(_elided(value))) for variable, value in pairs)

    def _shown(self, term: Term) -> Term:
        for variable in variables(term):
            if variable not in self.names:
                self.names[variable] = self._new_name(variable)
        return copy(term, self.names)

    def _new_name(self, variable: Var) -> Var:
        names = _names_like(name_of(variable) or "_", str(self.level or ""))
        name = next(one for one in names if one not in self._taken and one not in self.reserved)
        self._taken.add(name)
        return new_var(name)


def _names_like(stem: str, number: str) -> Iterator[str]:
    for repeats in count():
        if stem == "_":
            yield from (f"_{letter * (repeats + 1)}{number}" for letter in ascii_uppercase)
        else:
            # `X1` in step 1 must not read as `X` in step 11.
            yield stem + "_" * (repeats + bool(number and stem[-1].isdigit())) + number


def _terms(resolvent: Resolvent) -> Iterator[Term]:
    while resolvent:
        goal, resolvent = resolvent
        yield goal.term


def _conjuncts(goals: list[Term]) -> Iterator[Term]:
    pending = goals[::-1]
    while pending:
        goal = deref(pending.pop())
        is_conjunction = has_functor(goal, "&", 2) or has_functor(goal, ",", 2)
        if is_conjunction and not _is_vast(goal):
            pending += goal[:0:-1]
        else:
            yield goal


def _is_vast(term: Term) -> bool:
    return size_of(term, MAX_TERM_SYMBOLS) > MAX_TERM_SYMBOLS or is_cyclic(term)


def _elided(term: Term) -> Term:
    term = deref(term)
    if not _is_vast(term):
        return term
    if type(term) is list:
        return ELIDED
    return (term[0], *(ELIDED if _is_vast(argument) else argument for argument in term[1:]))
