"""The answers and the termination that a check expects of a query, and whether they came."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property
from math import isfinite

from cilog.session.messages import listed
from cilog.session.statements import refusal
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.model import NIL, Float, Term, Text, Var, deref, has_functor, name_of, split_list
from cilog.terms.walk import identical, subterms, variables, variant_key

YES = "yes"  # the answer to a query that reports no variable
INTERVAL = "interval"  # `interval(Low, High)` is a probability that is not known exactly
MAX_ANSWER_LENGTH = 300
MAX_ANSWERS_SHOWN = 20
FORMS = (
    "Write one of: yes, no, first(Answer), in_order([...]), any_order([...]), starts_with([...]),\n"
    'error, error("words"), cut_off([...]), loop([...]).'
)


class Termination(Enum):
    """What comes after the answers, in the words of a report."""

    UNSEEN = "perhaps more"  # no more were asked for
    EXHAUSTED = "no more"
    CUT_OFF = "a cut-off at the depth bound"
    LOOP = "a loop"
    ERROR = "an error"
    STOPPED = "a stop at a limit"
    HALTED = "a call of halt"
    FORBIDDEN = "a forbidden call"


_LIST_FORMS = {
    "in_order": Termination.EXHAUSTED,
    "any_order": Termination.EXHAUSTED,
    "starts_with": Termination.UNSEEN,
    "cut_off": Termination.CUT_OFF,
    "loop": Termination.LOOP,
}

# The values of the reported variables in one answer.
Values = tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Actual:
    """What came of a query."""

    answers: Sequence[Values]
    ending: Termination
    message: str = ""  # of an error
    details: str = ""  # of a bad ending: the error with its line, or the loop


@dataclass(frozen=True, eq=False)
class Expectation:
    """Some answers and an ending."""

    answers: Sequence[Values]
    ending: Termination
    is_set: bool = False  # neither order nor repeats matter
    takes_any: bool = False  # one answer is wanted, whatever it is
    words: str = ""  # that an error's message must have

    @property
    def answers_needed(self) -> int:
        """How many answers settle the check, if the query does not end sooner."""
        return len(self.answers) + (self.ending is not Termination.UNSEEN)

    @cached_property
    def _places(self) -> dict[Hashable, list[int]]:
        places: dict[Hashable, list[int]] = {}
        for place, answer in enumerate(self.answers):
            places.setdefault(answer_variant(answer), []).append(place)
        return places

    @cached_property
    def _approximate(self) -> list[int]:
        parts = (subterms(("answer", *answer)) for answer in self.answers)
        return [place for place, inside in enumerate(parts) if any(map(_is_approx, inside))]

    def places_of(self, answer: Values) -> frozenset[int]:
        """Return the places of the expected answers that an actual one counts as."""
        near = (place for place in self._approximate if _is_near(self.answers[place], answer))
        return frozenset((*self._places.get(answer_variant(answer), ()), *near))

    def is_met_by(self, actual: Actual) -> bool:
        if self.takes_any:
            return bool(actual.answers)
        ending = actual.ending
        if ending is Termination.LOOP and self.ending is Termination.CUT_OFF:
            ending = Termination.CUT_OFF  # a loop is a cut-off whose cause was found
        is_same = self.first_wrong(actual) is None and not self.missing_from(actual)
        is_same &= self.is_set or len(actual.answers) == len(self.answers)
        return is_same and ending is self.ending and self.words in actual.message

    def first_wrong(self, actual: Actual) -> int | None:
        """Return the place of the first actual answer that is not expected there."""
        for place, places in enumerate(map(self.places_of, actual.answers)):
            if not (places if self.is_set else place in places):
                return place
        return None

    def missing_from(self, actual: Actual) -> list[Values]:
        """Return the expected answers that did not come."""
        found = set[int]().union(*map(self.places_of, actual.answers))
        return [answer for place, answer in enumerate(self.answers) if place not in found]

    def __str__(self) -> str:
        if self.takes_any:
            return "an answer"
        text = described(self.answers, self.ending)
        if self.is_set and len(self.answers) > 1:
            text += ", in any order"
        return text + (f' that says "{self.words}"' if self.words else "")


def _is_approx(term: Term) -> bool:
    return has_functor(term, "approx", 2) and None not in map(_number, term[1:])


def _number(term: Term) -> Fraction | None:
    """Return a finite number as it is written, so that 0.4 is within 0.1 of 0.3."""
    if type(term := deref(term)) is Float and isfinite(term.value):
        return Fraction(repr(term.value))
    return Fraction(term) if type(term) is int else None


def _is_near(expected: Values, actual: Values) -> bool:
    """Say whether two answers are variants, once each `approx` has taken a number that is near."""
    pairs = list(zip(expected, actual, strict=True))
    wanted: list[Term] = []
    found: list[Term] = []
    while pairs:
        left, right = map(deref, pairs.pop())
        if _is_approx(left) and not identical(left, right):
            value, tolerance = (_number(part) or 0 for part in left[1:])
            bounds = map(_number, right[1:] if has_functor(right, INTERVAL, 2) else [right])
            if any(one is None or abs(one - value) > tolerance for one in bounds):
                return False
        elif type(left) in (tuple, list) and type(right) is type(left) and len(left) == len(right):
            pairs += zip(left, right, strict=True)
        else:
            wanted.append(left)
            found.append(right)
    return answer_variant(tuple(wanted)) == answer_variant(tuple(found))


def is_approximate(answer: Values) -> bool:
    """Say whether an expected answer stands for a range of answers."""
    return any(map(_is_approx, subterms(("answer", *answer))))


def answer_variant(answer: Values) -> Hashable:
    """Return what two answers share if they differ only in the names of variables."""
    return variant_key(("answer", *answer))


def reported_variables(goal: Term) -> list[Var]:
    """Return the variables whose values make an answer: those that do not start with `_`."""
    return [one for one in variables(goal) if not (name_of(one) or "_").startswith("_")]


def described(answers: Sequence[Values], ending: Termination) -> str:
    """Return answers as a check writes them, and their ending unless they simply ran out."""
    if not answers:
        return "no answer" if ending is Termination.EXHAUSTED else ending.value
    shown = [*map(answer_text, answers[:MAX_ANSWERS_SHOWN])]
    if hidden := len(answers) - len(shown):
        shown.append(f"and {hidden:,} more")
    then = "" if ending is Termination.EXHAUSTED else f" then {ending.value}"
    return f"[{', '.join(shown)}]{then}"


def expectation_of(term: Term, reported: list[Var], statement: Statement) -> Expectation:
    """Return what the term after `=>` expects."""
    word = term if type(term) is str else None
    if word == YES:
        return Expectation([()], Termination.UNSEEN, takes_any=True)
    if word == "no":
        return Expectation([], Termination.EXHAUSTED)
    if word == "error":
        return Expectation([], Termination.ERROR)
    if has_functor(term, "error", 1) and type(term[1]) in (Text, str):
        return Expectation([], Termination.ERROR, words=format_term(term[1], quoted=False))
    if has_functor(term, "first", 1):
        return Expectation([_values(term[1], reported, statement)], Termination.UNSEEN)
    if type(term) is not tuple or len(term) != 2 or term[0] not in _LIST_FORMS:
        message = f"{format_term(term, limit=60)} is not something that a check can expect"
        raise refusal(statement, message, FORMS)
    return _list_form(term[0], term[1], reported, statement)


def _list_form(form: str, written: Term, reported: list[Var], statement: Statement) -> Expectation:
    items, tail = split_list(written)
    if type(tail) is not str or tail != NIL or (form == "starts_with" and not items):
        raise refusal(statement, f"{form} needs a list of answers", f"For example: {form}([a, b])")
    answers = [_values(item, reported, statement) for item in items]
    is_set = form == "any_order"
    if is_set:
        answers = list({answer_variant(answer): answer for answer in answers}.values())
    return Expectation(answers, _LIST_FORMS[form], is_set)


def _values(answer: Term, reported: list[Var], statement: Statement) -> Values:
    if not reported:
        if type(answer) is str and answer == YES:
            return ()
        message = "this query has no variable to report, so each of its answers is written yes"
        raise refusal(statement, message, "To expect that it holds, write: => yes.")
    if any(_is_approx(one) and (_number(one[2]) or 0) < 0 for one in subterms(answer)):
        raise refusal(
            statement, "a tolerance cannot be negative", "For example: approx(0.3, 0.001)"
        )
    values = []
    for _ in reported[1:]:
        if not has_functor(answer, ",", 2):
            names = [name_of(one) or "_" for one in reported]
            raise refusal(
                statement,
                f"each answer needs values for {listed(names)}, written as ({', '.join(names)})",
                "To leave a variable out of the answers, start its name with _.",
            )
        _, value, answer = answer
        values.append(value)
    return (*values, answer)


def answer_text(answer: Values) -> str:
    """Return an answer as a check writes it."""
    names: dict[Var, str] = {}
    texts = [format_term(value, names, priority=999, limit=MAX_ANSWER_LENGTH) for value in answer]
    return f"({', '.join(texts)})" if len(texts) > 1 else "".join(texts) or YES
