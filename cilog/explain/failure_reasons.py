"""Says why one goal failed. The timeline must be at the moment of its call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import islice
from typing import TypeAlias

from cilog.engine.arithmetic import evaluate, to_term
from cilog.engine.askables import Reply, Value
from cilog.engine.goals import is_declared
from cilog.engine.predicate import Predicate
from cilog.engine.protocol import Control
from cilog.engine.stepping.search import SteppingSearch
from cilog.engine.stepping.state import Rule, State
from cilog.errors import GoalError
from cilog.explain.failure_search import DeadEnd
from cilog.explain.mismatch import (
    Mismatch,
    cited,
    is_list,
    mismatch,
    nearest,
    needs,
    shown,
    slips,
    swaps,
    unevaluated,
)
from cilog.subjects.abduction.assuming import ways_to_assume
from cilog.terms.clause import Clause
from cilog.terms.model import Key, Term, deref, is_callable, key_of, make_list
from cilog.terms.unify import unifiable
from cilog.terms.walk import variables, variant_key

MOST_CLAUSES_COMPARED = 2_000
COMPARISONS = ("<", ">", "=<", ">=", "=:=", "=\\=")
GATHERERS = (("bagof", 3), ("setof", 3))

Suggest: TypeAlias = Callable[[Key], str | None]


class Cause(Enum):
    """The kinds of reason for which a goal fails."""

    MISMATCH = "mismatch"  # no head matches it, or the sides of `=` do not unify
    COMPARISON = "comparison"  # arithmetic came out otherwise
    NEGATION = "negation"
    DIFFERENCE = "difference"  # a `\=`, perhaps one that was waiting
    UNDEFINED = "undefined"
    TOLD = "told"  # the user said so
    INCONSISTENT = "inconsistent"  # it cannot be assumed with what has been
    BUILTIN = "builtin"


@dataclass(frozen=True)
class Reason:
    """Why a goal failed."""

    cause: Cause
    text: str
    clause: Clause | None = None  # the nearest miss, or the one that proved a negated goal
    argument: int | None = None  # that did not match, counted from 1
    guesses: tuple[str, ...] = ()  # at the slip behind it


def name_and_arity(key: Key) -> str:
    """Return `name/arity`."""
    return f"{shown(key[0])}/{key[1]}"


def reason_for(end: DeadEnd, search: SteppingSearch, suggest: Suggest) -> Reason:
    """Return the reason for a dead end."""
    goal = deref(end.goal.term)
    if not is_callable(goal) or variant_key(goal) in search.attempt.journal.decisions:
        return Reason(Cause.TOLD, "You told me to let it fail.")
    key = key_of(goal)
    meaning = search.database.meaning(key)
    if meaning is None:
        guess = suggest(key)
        text = f"{name_and_arity(key)} has no clauses."
        return Reason(Cause.UNDEFINED, text, guesses=(guess,) if guess else ())
    if meaning is Control.NOT and not end.proof:
        text = f"Nothing more can be assumed that would make {shown(goal[1])} false."
        return Reason(Cause.INCONSISTENT, text)
    if end.proof:
        return _negation(end, end.proof, search)
    if isinstance(meaning, Predicate) and not meaning.in_library:
        return (
            _refused(end, meaning, search)
            or _told(end, meaning, search)
            or _by_clauses(end, meaning)
        )
    if meaning is Control.DIFFER:
        return Reason(Cause.DIFFERENCE, "Its two sides are identical.")
    if meaning is Control.UNIFY and not unifiable(goal[1], goal[2]):
        guesses = tuple(unevaluated(deref(goal[1]), deref(goal[2])))
        return Reason(Cause.MISMATCH, "Its two sides do not unify.", guesses=guesses)
    if key == ("forall", 2) and end.counterexample:
        _, condition, test = end.counterexample.snapshot(goal)
        return Reason(Cause.BUILTIN, f"{shown(condition)} holds, but {shown(test)} does not.")
    if key[1] == 2 and key[0] in ("is", *COMPARISONS) and key not in search.database.functions:
        return _broken_difference(end) or _arithmetic(goal)
    return _broken_difference(end) or _builtin(end, goal)


def mismatches(goal: Term, clauses: Sequence[Clause]) -> list[Mismatch]:
    """Return how a goal differs from the heads that it does not match."""
    compared = (mismatch(goal, clause) for clause in islice(clauses, MOST_CLAUSES_COMPARED))
    return [found for found in compared if found]


def _by_clauses(end: DeadEnd, predicate: Predicate) -> Reason:
    goal = deref(end.goal.term)
    clauses = predicate.clauses[:MOST_CLAUSES_COMPARED]
    found = mismatches(goal, clauses)
    if len(found) < len(clauses) and (broken := _broken_difference(end)):
        return broken
    name = name_and_arity(predicate.key)
    if not found:
        return Reason(Cause.UNDEFINED, f"{name} has no clause that applies.")
    closest = nearest(found)
    first = closest[0]
    part = "Part of argument" if first.is_inside else "Argument"
    text = f"{part} {first.argument} does not match: {name} {needs(closest)}."
    guesses = tuple(slips(first)) or tuple(islice(swaps(goal, clauses), 1))
    return Reason(Cause.MISMATCH, text, first.clause, first.argument, guesses)


def _refused(end: DeadEnd, predicate: Predicate, search: SteppingSearch) -> Reason | None:
    goal, journal = deref(end.goal.term), search.attempt.journal
    for _, obstacle in ways_to_assume(goal, predicate, end.state.assumed, journal):
        if obstacle:
            return Reason(Cause.INCONSISTENT, f"It cannot be assumed, as {obstacle}.")
    return None


def _told(end: DeadEnd, predicate: Predicate, search: SteppingSearch) -> Reason | None:
    goal = deref(end.goal.term)
    if is_declared("askable", predicate, goal):
        reply = search.attempt.journal.replies.recall(goal)
        if isinstance(reply, Value):
            return Reason(Cause.TOLD, f"You told me {shown(goal[1])} is {shown(reply.term)}.")
        if reply is Reply.NO:
            return Reason(Cause.TOLD, "You told me it is false.")
        if not predicate.clauses:
            return Reason(Cause.TOLD, "You told me it is unknown, and it has no clauses.")
    return None


def _broken_difference(end: DeadEnd) -> Reason | None:
    own = set(variables(end.goal.term))
    waiting = [goal for goal in end.state.differences if own.intersection(variables(goal))]
    if not waiting:
        return None
    joined = " & ".join(map(shown, waiting))
    return Reason(Cause.DIFFERENCE, f"It has no answer that keeps the waiting {joined} true.")


def _negation(end: DeadEnd, proof: State, search: SteppingSearch) -> Reason:
    history = proof.history
    while history[1][0].goal is not end.goal or history[1][0].rule is not Rule.NEGATION:
        history = history[1]
    inference = history[0]
    search.timeline.move_to(proof.moment)
    held, clause = shown(inference.goal.term), inference.clause
    if clause and clause.key not in search.database.predicates:
        clause = None
    if inference.rule is Rule.TOLD:
        because = f"you told me {held} is true"
    elif inference.rule is Rule.ASSUMED:
        because = f"{held} can be assumed"
    elif clause and clause.body:
        body = " & ".join(shown(subgoal.term) for subgoal in inference.subgoals)
        because = f"{held} follows from {body}"
    else:
        because = f"{held} is a fact" if clause else f"{held} holds"
    search.timeline.move_to(end.moment)
    return Reason(Cause.NEGATION, f"{shown(end.goal.term)} fails because {because}.", clause)


def _value(expression: Term) -> Term:
    return to_term(evaluate(expression))


def _arithmetic(goal: Term) -> Reason:
    try:
        left, right = deref(goal[1]) if goal[0] == "is" else _value(goal[1]), _value(goal[2])
    except GoalError:
        return Reason(Cause.COMPARISON, "It is false for the random number that was drawn.")
    if goal[0] != "is":
        values = shown((goal[0], left, right))
        said = "It is false." if values == shown(goal) else f"It comes to {values}, which is false."
        return Reason(Cause.COMPARISON, said)
    text = f"{shown(goal[2])} comes to {shown(right)}, not {shown(left)}."
    guesses = ('"is" works out only its right side.',) if type(left) is tuple else ()
    return Reason(Cause.COMPARISON, text, guesses=guesses)


def _builtin(end: DeadEnd, goal: Term) -> Reason:
    key = key_of(goal)
    if end.inner:
        found = shown(make_list(end.inner.items))
        return Reason(Cause.MISMATCH, f"It finds {found}, not {shown(goal[3])}.", argument=3)
    if key in GATHERERS:
        text = f"Its goal has proofs, but they do not give {shown(goal[3])}."
        return Reason(Cause.MISMATCH, text, argument=3)
    guesses = []
    if key in (("member", 2), ("append", 3)):
        lists = goal[2:] if key[0] == "member" else goal[1:]
        items = [part for part in map(deref, lists) if not is_list(part) and not variables(part)]
        guesses += [f"{name_and_arity(key)} needs a list and got {shown(i)}." for i in items]
    return Reason(Cause.BUILTIN, "It is built-in and fails.", guesses=tuple(guesses))


def reason_lines(reason: Reason) -> list[str]:
    """Return a reason and the clause that it points to."""
    clause, is_negation = reason.clause, reason.cause is Cause.NEGATION
    if clause is None or (is_negation and clause.is_row and not clause.origin.file):
        return [reason.text]
    lead = "That is by" if is_negation else "The nearest clause is"
    return [reason.text, f"{lead}: {cited(clause)}"]
