"""Makes the cases of a check from generated inputs and the reference solution's answers to them."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeAlias

from cilog.engine.outcomes import Answer, BoundReached
from cilog.errors import CilogError, Diagnostic, LimitError, Position, ProgramError
from cilog.frontends.grading.checks import MAX_QUERY_LENGTH, Examiner
from cilog.frontends.grading.expectations import Expectation, Termination, answer_variant
from cilog.frontends.grading.questions import QueryQuestion, ReferenceQuestion, actual_of
from cilog.syntax.printer import format_term
from cilog.terms.model import Float, Term, Var, name_of
from cilog.terms.walk import copy, subterms, variables, variant_key

COMPARISONS = ("any_order", "in_order", "first")
MAX_ANSWERS = 1_000  # to one input

Limit: TypeAlias = Callable[[], AbstractContextManager[None]]  # raises LimitError from its body


def add_cases(
    question: ReferenceQuestion, reference: Examiner, position: Position, limit: Limit
) -> None:
    """Give a question its cases, the smallest first."""
    goal = question.generator
    try:
        with limit():
            for goal in sorted(_instances(question, reference), key=_size):
                reference.reset()
                question.cases.append(QueryQuestion(goal, _expected(goal, question, reference)))
    except CilogError as error:
        message, cause = "the reference solution cannot give this check its answers", str(error)
        if isinstance(error, LimitError):
            cause = f"At {format_term(goal, limit=MAX_QUERY_LENGTH)}, {cause}."
        raise ProgramError(Diagnostic(message, position, cause)) from None


def _instances(question: ReferenceQuestion, reference: Examiner) -> list[Term]:
    """Return the query as each of the generator's first answers leaves it, without repeats."""
    reference.reset()
    query, goals = reference.ask(question.generator), {}
    named = {name_of(variable): variable for variable in variables(question.goal)}
    for _ in range(question.count):
        if isinstance(outcome := query.next(), BoundReached):
            raise CilogError("The generator was cut off at the depth bound.")
        if not isinstance(outcome, Answer):
            break
        values: dict[Var, Term] = {
            named[name]: value for name, value in outcome.values.items() if name in named
        }
        goal = copy(question.goal, values)
        goals[variant_key(goal)] = goal
    if not goals:
        raise CilogError("The generator has no answer.")
    return list(goals.values())


def _size(goal: Term) -> tuple[int, float]:
    """Fewer parts make an input smaller, and after that smaller numbers."""
    parts = [part.value if type(part) is Float else part for part in subterms(goal)]
    return len(parts), sum(abs(part) for part in parts if type(part) in (int, float))


def _expected(goal: Term, question: ReferenceQuestion, reference: Examiner) -> Expectation:
    is_first = question.comparison == "first"
    wanted = Expectation([()] * (1 if is_first else MAX_ANSWERS + 1), Termination.UNSEEN)
    actual = actual_of(reference.ask(goal), wanted)
    if is_first and actual.answers:
        return Expectation(actual.answers, Termination.UNSEEN)
    if actual.ending is not Termination.EXHAUSTED:
        endless = f"It has over {MAX_ANSWERS:,} answers. Compare the first with reference(first)."
        shown = format_term(goal, limit=MAX_QUERY_LENGTH)
        raise CilogError(f"For {shown}:\n{actual.details or endless}")
    if question.comparison != "any_order":
        return Expectation(actual.answers, Termination.EXHAUSTED)
    distinct = {answer_variant(answer): answer for answer in actual.answers}
    return Expectation(list(distinct.values()), Termination.EXHAUSTED, is_set=True)
