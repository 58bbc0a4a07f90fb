"""Runs checks in this process, with no limit on time or memory."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace

from cilog.engine.outcomes import Answer, BoundReached
from cilog.engine.prover import DEFAULT_SEED
from cilog.errors import CilogError, GoalError, LimitError
from cilog.explain.failure import Verdict, account_lines, account_of
from cilog.frontends.grading.checks import Check
from cilog.frontends.grading.expectations import (
    Actual,
    Ending,
    Values,
    described,
    form_of,
    reported_variables,
)
from cilog.session import wording
from cilog.session.workspace import Workspace
from cilog.terms.model import name_of
from cilog.terms.walk import copy

MOST_OUTPUT = 500
LONGEST_DETAILS = 5_000


@dataclass(frozen=True)
class Result:
    """How one check went. It holds only text, so it can pass between processes."""

    passed: bool
    actual: str
    details: str = ""  # an error's message, a loop, or the account of a failure
    output: str = ""


class _Output:
    """The start of what a query prints."""

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> None:
        if len(self.text) <= MOST_OUTPUT:
            self.text += text[: MOST_OUTPUT + 1]


def shortened(text: str, most: int = LONGEST_DETAILS) -> str:
    """Return a text, or its start and a mark that the rest is missing."""
    return text if len(text) <= most else f"{text[:most]} ..."


def run_check(
    check: Check, workspace: Workspace, decided: Callable[[Result], None] = lambda result: None
) -> Result:
    """Return a check's result. `decided` is given it first, as explaining may take long."""
    output = _Output()
    workspace.prover.write = output.write
    # No check depends on which ran before it.
    workspace.prover.seed(DEFAULT_SEED)
    actual, details = _actual(check, workspace)
    passed = check.expected.is_met_by(actual)
    text = described(actual.answers, actual.ending)
    result = Result(passed, text, shortened(details), shortened(output.text, MOST_OUTPUT))
    decided(result)
    if passed or details:
        return result
    return replace(result, details=shortened("\n".join(_account(check, actual, workspace))))


def _actual(check: Check, workspace: Workspace) -> tuple[Actual, str]:
    """Return what comes of a check's query, and the details of a bad ending."""
    names = [name_of(variable) or "" for variable in reported_variables(check.goal)]
    query = workspace.prover.query(check.goal)
    answers: list[Values] = []
    seen: set[Hashable] = set()
    while len(answers) < check.expected.answers_needed:
        try:
            outcome = query.next()
        except GoalError as error:
            return Actual(answers, Ending.ERROR, error.message), str(error)
        except LimitError as error:
            return Actual(answers, Ending.STOPPED), str(error)
        if isinstance(outcome, BoundReached):
            ending = Ending.LOOP if outcome.loop else Ending.CUT_OFF
            return Actual(answers, ending), "\n".join(wording.cut_off_lines(outcome))
        if not isinstance(outcome, Answer):
            return Actual(answers, Ending.EXHAUSTED), ""
        values = tuple(outcome.values[name] for name in names)
        if (form := form_of(values)) not in seen or not check.expected.is_set:
            seen.add(form)
            answers.append(values)
    return Actual(answers, Ending.UNSEEN), ""


def _account(check: Check, actual: Actual, workspace: Workspace) -> Iterator[str]:
    """Say why the query has no answer, or else why the first missing answer is false."""
    goal = check.goal
    if actual.answers:
        if not (missing := check.expected.missing_from(actual)):
            return
        goal = copy(goal, dict(zip(reported_variables(goal), missing[0], strict=True)))
    try:
        account = account_of(workspace.prover.query(goal), suggest=workspace.suggestion)
    except CilogError:  # an instance of a query can meet an error that the query did not
        return
    if account.verdict is Verdict.FALSE:
        yield from account_lines(account)
