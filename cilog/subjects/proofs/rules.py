"""Reads the user's clauses as rules for bottom-up proof, and sorts them into strata."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple, TypeAlias

from cilog.engine.database import Database
from cilog.engine.goals import And, Call, Differ, Goal, Not, Or, Unify, body_of, goal_tree
from cilog.engine.predicate import Predicate
from cilog.errors import Diagnostic, ProgramError
from cilog.library.tabling import TABLE
from cilog.session.messages import MAX_GOAL_LENGTH, format_key
from cilog.subjects.proofs.notation import Notation
from cilog.terms.clause import Clause
from cilog.terms.model import Key, Term, Var, key_of
from cilog.terms.walk import copy

MAX_ALTERNATIVES = 1_000  # of one body, once its `;` are multiplied out
MAX_NESTED_NEGATIONS = 20
NEGATIONS = (("not", 1), ("tnot", 1))  # of the library


class Kind(Enum):
    ATOM = "atom"  # of a predicate of the user's
    BUILTIN = "builtin"
    DIFFER = "differ"
    NEGATION = "negation"


class Literal(NamedTuple):
    kind: Kind
    term: Term
    waits: bool = False  # until it can be decided, wherever it is written
    negated: tuple[Body, ...] = ()  # a negation holds if none of these does


Body: TypeAlias = tuple[Literal, ...]


class Rule(NamedTuple):
    """A renaming of a clause, with one of the alternatives of its body."""

    clause: Clause
    head: Term
    body: Body
    renaming: dict[Var, Term]


class Dependency(NamedTuple):
    clause: Clause
    on: Key
    is_negative: bool


def strata_of(database: Database) -> list[list[Rule]]:
    """Return the rules in order, each in the first stratum that is above all that it negates."""
    clauses = [entry for entry in database.entries if isinstance(entry, Clause)]
    rules = [rule for clause in clauses for rule in _rules(clause, database)]
    users: dict[Key, list[Dependency]] = {}
    for rule in rules:
        for dependency in _dependencies(rule):
            users.setdefault(dependency.on, []).append(dependency)
    for dependency in (one for group in users.values() for one in group if one.is_negative):
        if cycle := _cycle_through(dependency, users):
            raise _unstratified(cycle)
    levels: dict[Key, int] = {}
    pending = deque(users)
    while pending:
        for clause, on, is_negative in users.get(pending.popleft(), ()):
            if (level := levels.get(on, 0) + is_negative) > levels.get(clause.key, 0):
                levels[clause.key] = level
                pending.append(clause.key)
    strata: dict[int, list[Rule]] = {}
    for rule in rules:
        strata.setdefault(levels.get(rule.clause.key, 0), []).append(rule)
    return [strata[level] for level in sorted(strata)]


def _rules(clause: Clause, database: Database) -> list[Rule]:
    renaming: dict[Var, Term] = {}
    head = copy(clause.head, renaming)
    written = body_of(clause, database.predicates[clause.key], database)
    goals = [goal_tree(copy(goal.term, renaming), goal.scope) for goal in written]
    return [Rule(clause, head, body, renaming) for body in _bodies(goals, clause)]


def _bodies(goals: Sequence[Goal], clause: Clause, nesting: int = 0) -> tuple[Body, ...]:
    """Return a conjunction in disjunctive normal form."""
    bodies: list[Body] = []
    pending: list[tuple[list[Literal], list[Goal]]] = [([], list(reversed(goals)))]
    while pending:
        done, rest = pending.pop()
        while rest and not isinstance(rest[-1], Or):
            if isinstance(goal := rest.pop(), And):
                rest += reversed(goal.parts)
            else:
                done.append(_literal(goal, clause, nesting))
        if rest:
            pending += ((done[:], [*rest[:-1], part]) for part in reversed(rest[-1].parts))
        else:
            bodies.append(tuple(done))
        if len(bodies) + len(pending) > MAX_ALTERNATIVES:
            message = f"this body has over {MAX_ALTERNATIVES:,} alternatives, which is the limit"
            raise refused(clause, message, "Give each ; a predicate of its own.")
    return tuple(bodies)


def _literal(goal: Goal, clause: Clause, nesting: int) -> Literal:
    match goal:
        case Not():
            return _negation(goal, goal.waits, clause, nesting)
        case Call(Predicate(in_library=True)) if key_of(goal.term) in NEGATIONS:
            return _negation(goal, False, clause, nesting)
        case Call(Predicate() as predicate) if kind := _declared_kind(predicate, goal):
            name = format_key(predicate.key)
            message = f"bottom-up proof uses clauses alone, but {name} is declared {kind}"
            raise refused(clause, message, "Replace the declaration with the facts that hold.")
        case Call(Predicate(in_library=False) | None):
            return Literal(Kind.ATOM, goal.term)
        case Differ() if goal.waits:
            return Literal(Kind.DIFFER, goal.term, waits=True)
        case Call() | Unify() | Differ():
            return Literal(Kind.BUILTIN, goal.term)
    written = Notation.of(clause.language).term(goal.term, MAX_GOAL_LENGTH)
    raise refused(
        clause,
        f"bottom-up proof cannot use {written}, which has a meaning only in a top-down search",
        'A body may hold atoms, builtins, negation and ";". For this program, try "sld QUERY."',
    )


def _declared_kind(predicate: Predicate, goal: Goal) -> str | None:
    """Return a kind of declaration that gives a predicate other answers than its clauses do."""
    handled = {kind for one in goal.scope.database.handlers(predicate) for kind in one.kinds}
    others = (one for one in predicate.declarations if one.kind != TABLE or one.place)
    return next((one.kind for one in others if one.kind in handled), None)


def _negation(goal: Goal, waits: bool, clause: Clause, nesting: int) -> Literal:
    if nesting == MAX_NESTED_NEGATIONS:
        message = f"negations are nested over {MAX_NESTED_NEGATIONS} deep, which is the limit"
        raise refused(clause, message, "Give an inner one a predicate of its own.")
    negated = _bodies([goal_tree(goal.term[1], goal.scope)], clause, nesting + 1)
    return Literal(Kind.NEGATION, goal.term, waits, negated)


def _dependencies(rule: Rule) -> Iterator[Dependency]:
    pending = [(rule.body, False)]
    for body, is_negative in pending:
        for literal in body:
            pending += ((inner, True) for inner in literal.negated)
            if literal.kind is Kind.ATOM:
                yield Dependency(rule.clause, key_of(literal.term), is_negative)


def _cycle_through(first: Dependency, users: dict[Key, list[Dependency]]) -> list[Dependency]:
    """Return a shortest cycle that starts with a dependency; an empty one if there is none."""
    toward = {first.clause.key: first}  # each predicate's next step to the head of `first`
    reached = [first.clause.key]
    for key in reached:
        for dependency in users.get(key, ()):
            if dependency.clause.key not in toward:
                toward[dependency.clause.key] = dependency
                reached.append(dependency.clause.key)
    if first.on not in toward:
        return []
    cycle = [first]
    while cycle[-1].on != first.clause.key:
        cycle.append(toward[cycle[-1].on])
    return cycle


def _unstratified(cycle: list[Dependency]) -> ProgramError:
    lines = [
        f"{format_key(clause.key)} needs {'the negation of ' * is_negative}{format_key(on)} in "
        f"{Notation.of(clause.language).term(clause.as_term(), MAX_GOAL_LENGTH)}"
        for clause, on, is_negative in cycle
    ]
    return refused(
        cycle[0].clause,
        f"the negation is not stratified: {format_key(cycle[0].on)} depends on its own negation",
        "\n".join([*lines, "Break the cycle: a predicate must be complete before it is negated."]),
    )


def refused(clause: Clause, message: str, repair: str | None) -> ProgramError:
    """Return the error for a clause that bottom-up proof cannot use."""
    return ProgramError(Diagnostic(message, clause.position, repair))
