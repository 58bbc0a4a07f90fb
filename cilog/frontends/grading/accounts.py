"""Why a query did not give what a check expects: a wrong answer's proof, or a failure's cause."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from cilog.engine.outcomes import Answer
from cilog.engine.query import Query
from cilog.errors import CilogError
from cilog.explain.dead_ends import mismatches
from cilog.explain.failure import Verdict, account_lines, account_of
from cilog.explain.mismatch import cited, nearest, shown, slips, swaps
from cilog.explain.proof import Reason, proof_of, tree_lines
from cilog.frontends.grading.checks import Examiner
from cilog.frontends.grading.expectations import (
    Actual,
    Expectation,
    Termination,
    answer_text,
    is_approximate,
    reported_variables,
)
from cilog.standard import new_state
from cilog.terms.clause import Language
from cilog.terms.model import Term, Var, is_callable, key_of, name_of
from cilog.terms.walk import copy

MAX_PROOF_LINES = 20


def difference_lines(
    goal: Term, expected: Expectation, actual: Actual, examiner: Examiner
) -> Iterator[str]:
    """Account for the first wrong answer, for a bad ending, and for the first missing answer."""
    place = expected.first_wrong(actual)
    if place is not None:
        yield _wrong_answer(goal, expected, actual, place)
        yield from proof_lines(examiner.ask(goal), _finder(goal, expected, actual, place))
    missing = expected.missing_from(actual)
    if actual.details:
        yield actual.details
    elif not actual.answers:
        examiner.reset()
        yield from failure_lines(goal, Language.CILOG, examiner)
    elif missing and not is_approximate(missing[0]):
        examiner.reset()
        instance = copy(goal, dict(zip(reported_variables(goal), missing[0], strict=True)))
        yield from failure_lines(instance, Language.CILOG, examiner)
    if place is None and actual.answers and not actual.details:
        yield from _too_few(expected, actual)


def _wrong_answer(goal: Term, expected: Expectation, actual: Actual, place: int) -> str:
    answer = actual.answers[place]
    text = answer_text(answer) if answer else shown(goal)
    places = expected.places_of(answer)
    if places and max(places) < place:
        return f"{text} comes again, as answer {place + 1}, by this proof:"
    if places:
        wanted = answer_text(expected.answers[place])
        return f"{text} comes too soon: answer {place + 1} should be {wanted}. Its proof is:"
    if expected.ending is Termination.UNSEEN:
        wanted = answer_text(expected.answers[place])
        return f"For answer {place + 1}, expected {wanted}, got {text}, by this proof:"
    return f"{text} {'is not an answer' if answer else 'should not hold'}, but it has this proof:"


def _finder(
    goal: Term, expected: Expectation, actual: Actual, place: int
) -> Callable[[int, Answer], bool]:
    """Return a test for an answer in a new run. A set has lost its repeats, and so its places."""
    names = [name_of(variable) or "" for variable in reported_variables(goal)]

    def is_it(number: int, answer: Answer) -> bool:
        if not expected.is_set:
            return number == place
        return not expected.places_of(tuple(answer.values[name] for name in names))

    return is_it


def _too_few(expected: Expectation, actual: Actual) -> Iterator[str]:
    if not expected.is_set and len(actual.answers) < len(expected.answers):
        wanted = answer_text(expected.answers[len(actual.answers)])
        yield f"The answers end too soon: answer {len(actual.answers) + 1} should be {wanted}."
    elif missing := expected.missing_from(actual):
        yield f"{answer_text(missing[0])} is missing."
    else:
        yield f"The answers are right, but the search then ends, with no {_ending(expected)}."


def _ending(expected: Expectation) -> str:
    return expected.ending.value.partition(" ")[2]


def proof_lines(
    query: Query, is_it: Callable[[int, Answer], bool] = lambda number, answer: True
) -> list[str]:
    """Return the proof of a query's first answer that passes a test, with each clause's line."""
    number = 0
    try:
        while isinstance(answer := query.next(), Answer):
            if is_it(number, answer):
                lines = tree_lines(proof := proof_of(query))
                if proof.reason is Reason.PARTS and lines[0] == "yes":
                    lines = [line.removeprefix("  ") for line in lines[1:]]
                more = [f"... {len(lines) - MAX_PROOF_LINES:,} more lines"]
                lines[MAX_PROOF_LINES:] = more * (len(lines) > MAX_PROOF_LINES)
                return [f"  {line}" for line in lines]
            number += 1
    except CilogError as error:
        return [f"  {error}"]
    return []


def failure_lines(goal: Term, language: Language, examiner: Examiner) -> Iterator[str]:
    """Say why a goal is false, if it is."""
    workspace = examiner.workspace
    with suppress(CilogError):  # an instance of a query can meet an error that the query did not
        hypotheses = new_state(workspace).hypotheses
        account = account_of(examiner.ask(goal, language), None, workspace.suggestion, hypotheses)
        if account.verdict is Verdict.FALSE:
            yield from [*_wrong_fact(goal, examiner)] or account_lines(account)


def _wrong_fact(goal: Term, examiner: Examiner) -> Iterator[str]:
    """Here it is the query that is right and the fact that is wrong, unlike at the prompt."""
    predicates = examiner.workspace.database.predicates
    predicate = predicates.get(key_of(goal)) if is_callable(goal) else None
    clauses = list(predicate.clauses) if predicate else []
    found = mismatches(goal, clauses)
    if not clauses or len(found) < len(clauses) or any(clause.body for clause in clauses):
        return
    closest = nearest(found)[0]
    if Var not in (type(closest.got), type(closest.needed)):
        yield f"{shown(goal)} is false."
        yield f"  The nearest fact is {cited(closest.clause)}"
        yield (
            f"  In {'part of ' * closest.is_inside}argument {closest.argument}, "
            f"expected {shown(closest.got)}, got {shown(closest.needed)}."
        )
        yield from (f"  {guess}" for guess in [*slips(closest)] or swaps(goal, clauses))
