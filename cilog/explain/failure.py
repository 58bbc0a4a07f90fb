"""The account of a failure: the goal that got furthest, why it failed, and how it was reached."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import islice

from cilog.engine.database import Database
from cilog.engine.derivation import Inference, Subgoal, ancestors
from cilog.engine.goals import Cut
from cilog.engine.interpreter import Interpreter
from cilog.engine.outcomes import Answer, BoundReached, Outcome, StepLimit
from cilog.engine.query import Query
from cilog.explain.cuts import Removal, removal_in
from cilog.explain.dead_ends import (
    GATHERERS,
    Cause,
    DeadEnd,
    DeadEnds,
    FailureReason,
    Suggest,
    mismatches,
    name_and_arity,
    reason_for,
    reason_lines,
)
from cilog.explain.mismatch import are_alike, cited, joined, nearest, needs, place_of, shown, slips
from cilog.session.subject import Assuming
from cilog.terms.clause import Clause
from cilog.terms.model import Term, deref, is_callable, key_of, make_list
from cilog.terms.walk import identical, subterms

MAX_STEPS = 100_000
CALLS_AT_EACH_END = 3
MAX_EXAMPLES = 3
MAX_CLAUSES_TO_SPELL_CHECK = 5_000


class Verdict(Enum):
    """What a query came to."""

    FALSE = "false"
    TRUE = "true"
    CUT_OFF = "cut off"


@dataclass(frozen=True)
class Failure:
    """The goal that got furthest. Goals are given as text, with the values that they had."""

    goal: str
    clause: Clause | None  # whose body it is in; None for the query
    reason: FailureReason
    held: str  # the goals before it in that body
    also_tried: tuple[str, ...]  # a few other values that it failed with
    calls: tuple[str, ...]  # that led to it, outermost first
    calls_left_out: int  # from the middle of those
    notes: tuple[str, ...]  # on other clauses that may be at fault


@dataclass(frozen=True)
class Account:
    """Why a query has no answer, or that it has."""

    query: str  # or its first answer, if it is true
    verdict: Verdict
    failure: Failure | None = None
    bound: int | None = None  # at which it was cut off
    is_complete: bool = True  # False if the search was longer than MAX_STEPS
    rests_on_overrides: bool = False  # the user let some goal fail or succeed
    assuming: str | None = None  # what the first answer assumes
    removal: Removal | None = None


def account_of(
    query: Query,
    outcome: Outcome | None = None,
    suggest: Suggest = lambda key: None,
    hypotheses: Assuming | None = None,
) -> Account:
    """Account for a query's first outcome, which is sought here unless it is given.

    `suggest` words a guess at what an undefined predicate was meant to be.
    """
    outcome = outcome or query.next()
    if isinstance(outcome, Answer):
        assuming = shown(make_list(outcome.assuming)) if outcome.assuming else None
        return Account(shown(outcome.goal), Verdict.TRUE, assuming=assuming)
    asked = shown(query.goal)
    if isinstance(outcome, BoundReached):
        return Account(asked, Verdict.CUT_OFF, bound=outcome.bound)
    ends, is_complete = DeadEnds(query.interpreter()), True
    try:
        if ends.search.next(MAX_STEPS):
            assumed = ends.search.state.assumed
            if hypotheses and assumed and (nogood := hypotheses.conflict(assumed.terms, query.log)):
                reason = FailureReason(Cause.INCONSISTENT, f"It has a proof, but {nogood}.")
                refused = Failure(asked, None, reason, "", (), (), 0, ())
                return Account(asked, Verdict.FALSE, refused)
            return Account(asked, Verdict.TRUE)  # its answers had all been taken
    except StepLimit:
        is_complete = False
    end = ends.furthest()
    failure = _failure(query.goal, end, ends, suggest, hypotheses, is_complete) if end else None
    is_overridden = bool(query.log.overrides)
    removal = removal_in(query) if ends.has_pruned else None
    return Account(asked, Verdict.FALSE, failure, None, is_complete, is_overridden, None, removal)


def account_lines(account: Account) -> list[str]:
    """Return an account as text."""
    if account.verdict is Verdict.TRUE:
        given = f" assuming {account.assuming}" if account.assuming else ""
        return [f"{account.query} is true{given}, so there is no failure to explain."]
    if account.verdict is Verdict.CUT_OFF:
        return [
            f"{account.query} is not known to be false: "
            f"its search was cut off at depth-bound {account.bound}."
        ]
    lines = [f"{account.query} is false."]
    if account.rests_on_overrides:
        lines.append("  That rests on a goal that you told me to let fail or succeed.")
    if not account.is_complete:
        lines.append(
            f"  Its search is too long to replay in full: this covers the first {MAX_STEPS:,} "
            "steps. Try a smaller case."
        )
    if account.failure:
        lines += [f"  {line}" for line in _failure_lines(account.failure, account.query)]
    if account.removal:
        lines += [f"  {line}" for line in account.removal.lines()]
    return lines


def _failure_lines(failure: Failure, query: str) -> Iterator[str]:
    if failure.goal != query:
        yield f"The goal that got furthest is {failure.goal}"
        yield f"  in: {cited(failure.clause)}" if failure.clause else "  in the query"
    if failure.held:
        yield f"Before it, {failure.held} holds."
    yield from reason_lines(failure.reason)
    if failure.also_tried:
        yield f"It also failed as {', '.join(failure.also_tried)}."
    yield from failure.reason.guesses
    yield from failure.notes
    if len(failure.calls) > 1:
        yield "The calls that led there:"
        for number, call in enumerate(failure.calls):
            if number == CALLS_AT_EACH_END and failure.calls_left_out:
                yield f"  ... {failure.calls_left_out:,} more"
            yield f"  {call}"


def _failure(
    asked: Term,
    end: DeadEnd,
    ends: DeadEnds,
    suggest: Suggest,
    hypotheses: Assuming | None,
    is_complete: bool,
) -> Failure:
    search = ends.search
    # The goals on the way that stand in the query or in one of the user's clauses.
    links = [g for g in ancestors(end.goal) if g.parent.clause and not g.in_library]
    uses = [link.parent for link in reversed(links) if link.parent.goal]
    left_out = max(0, len(uses) - 2 * CALLS_AT_EACH_END)
    kept = uses[:CALLS_AT_EACH_END] + uses[CALLS_AT_EACH_END + left_out :]
    calls = tuple(_call(use, search) for use in kept)
    also_tried = _also_tried(end, ends)
    notes = [*_missing_base_case(uses, search), *_other_clauses(uses[-1:], links[0], search)]
    notes += islice(_empty_bags(end, search), 1)
    if is_complete:
        notes += islice(_never_held(end, ends, suggest), MAX_EXAMPLES)
    search.bindings.move_to(end.moment)
    held = joined(_goals_before(links[0], end), links[0].node.scope.language)
    reason = reason_for(end, search, suggest, hypotheses)
    if not reason.guesses:
        notes += _unknown_constants(asked, search.database)
    return Failure(
        goal=shown(end.goal.term),
        clause=uses[-1].clause if uses else None,
        reason=reason,
        held=held,
        also_tried=also_tried,
        calls=calls,
        calls_left_out=left_out,
        notes=tuple(notes),
    )


def _goals_before(link: Subgoal, end: DeadEnd) -> Iterator[Term]:
    """Yield the goals that were proved before one, less those that are still delayed."""
    delayed, residual = end.state.delayed, end.state.bindings.residual_goals()
    end.moment.timeline.move_to(end.moment)
    for goal in link.parent.subgoals[: link.index]:
        waits = goal in delayed or any(identical(goal.term, other) for other in residual)
        if not waits and not isinstance(goal.node, Cut):
            yield goal.term


def _call(use: Inference, search: Interpreter) -> str:
    assert use.goal and use.clause
    search.bindings.move_to(use.moment)
    return shown(use.goal.term) + place_of(use.clause)


def _also_tried(end: DeadEnd, ends: DeadEnds) -> tuple[str, ...]:
    others = islice((other for other in ends.all if other.goal is end.goal), 10 * MAX_EXAMPLES)
    texts = []
    for moment in [end.moment, *(other.moment for other in others)]:
        ends.search.bindings.move_to(moment)
        texts.append(shown(end.goal.term))
    _, *distinct = dict.fromkeys(texts)
    return (*distinct[:MAX_EXAMPLES], *["and others"][: len(distinct) > MAX_EXAMPLES])


def _empty_bags(end: DeadEnd, search: Interpreter) -> Iterator[str]:
    search.bindings.move_to(end.moment)
    for goal in ancestors(end.goal):
        if goal is not end.goal and not goal.in_library:
            key = key_of(deref(goal.term))
            if key in GATHERERS and key not in search.database.predicates:
                yield f"{key[0]} fails if its goal has no proof, where findall would give []."


def _missing_base_case(uses: list[Inference], search: Interpreter) -> Iterator[str]:
    for key in dict.fromkeys(use.clause.key for use in uses if use.clause):
        predicate = search.database.predicates[key]
        bodies = (filter(is_callable, clause.body) for clause in predicate.clauses)
        if not predicate.declarations and all(key in map(key_of, body) for body in bodies):
            yield f"Every clause for {name_and_arity(key)} calls it again: it needs a base case."


def _other_clauses(uses: list[Inference], link: Subgoal, search: Interpreter) -> Iterator[str]:
    """Say which clause the caller came nearest to using, if this one got nowhere."""
    for use in uses:
        assert use.goal and use.clause
        search.bindings.move_to(use.moment)
        goal = deref(use.goal.term)
        if found := mismatches(goal, search.database.predicates[use.clause.key].clauses):
            first = nearest(found)[0]
            if link.index > 0 and not any(slips(first)):
                return
            yield f"{shown(goal)} could not use: {cited(first.clause)}"
            yield f"  Its argument {first.argument} {needs([first]).replace(' here and', ' and')}."
            yield from (f"  {slip}" for slip in slips(first))


def _never_held(end: DeadEnd, ends: DeadEnds, suggest: Suggest) -> Iterator[str]:
    """Name the other predicates that are undefined, or that match none of many calls."""
    ends.search.bindings.move_to(end.moment)
    failed = deref(end.goal.term)
    database = ends.search.database
    for key, count in ends.calls.items():
        if key in ends.matched or (is_callable(failed) and key == key_of(failed)):
            continue
        name = name_and_arity(key)
        if database.meaning(key) is None:
            yield f"{name} was called too, and has no clauses. {suggest(key) or ''}".rstrip()
        elif key in database.predicates and count > MAX_EXAMPLES:
            yield f"{name} was called {count:,} times, and never held."


def _unknown_constants(asked: Term, database: Database) -> Iterator[str]:
    """Name a constant of the query that no clause has, if one of theirs is spelt like it."""
    if len(database.entries) > MAX_CLAUSES_TO_SPELL_CHECK:
        return
    clauses = (entry for entry in database.entries if isinstance(entry, Clause))
    known = dict.fromkeys(name for clause in clauses for name in _constants(clause.as_term()))
    defined = {name for name, _ in database.predicates}
    unknown = (
        name
        for name in dict.fromkeys(_constants(asked))
        if name not in known and name not in defined
    )
    for name in islice(unknown, MAX_EXAMPLES):
        if near := next((other for other in known if are_alike(other, name)), None):
            yield f"No clause mentions {shown(name)}. Did you mean {shown(near)}?"


def _constants(term: Term) -> Iterator[str]:
    return (part for part in subterms(term) if type(part) is str)
