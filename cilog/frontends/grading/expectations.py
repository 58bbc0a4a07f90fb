"""What a check can expect of a query, and whether what came of it will do."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum

from cilog.session.statements import refusal
from cilog.session.wording import listed
from cilog.syntax.printer import format_term
from cilog.syntax.statements import Statement
from cilog.terms.model import NIL, Term, Text, Var, has_functor, name_of, split_list
from cilog.terms.walk import variables, variant_key

YES = "yes"  # the answer to a query that reports no variable
LONGEST_ANSWER = 300
MOST_ANSWERS_SHOWN = 20
FORMS = (
    "Write one of: yes, no, first(Answer), in_order([...]), any_order([...]), starts_with([...]),\n"
    'error, error("words"), cut_off([...]), loop([...]).'
)


class Ending(Enum):
    """What comes after the answers, in the words of a report."""

    UNSEEN = "perhaps more"  # no more were asked for
    EXHAUSTED = "no more"
    CUT_OFF = "a cut-off at the depth bound"
    LOOP = "a loop"
    ERROR = "an error"
    STOPPED = "a stop at a limit"


_LIST_FORMS = {
    "in_order": Ending.EXHAUSTED,
    "any_order": Ending.EXHAUSTED,
    "starts_with": Ending.UNSEEN,
    "cut_off": Ending.CUT_OFF,
    "loop": Ending.LOOP,
}

# The values of the reported variables in one answer.
Values = tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Actual:
    """What came of a query."""

    answers: Sequence[Values]
    ending: Ending
    message: str = ""  # of an error


@dataclass(frozen=True, eq=False)
class Expectation:
    """Some answers and an ending."""

    answers: Sequence[Values]
    ending: Ending
    is_set: bool = False  # neither order nor repeats matter
    takes_any: bool = False  # one answer is wanted, whatever it is
    words: str = ""  # that an error's message must have

    @property
    def answers_needed(self) -> int:
        """How many answers settle the check, if the query does not end sooner."""
        return len(self.answers) + (self.ending is not Ending.UNSEEN)

    def is_met_by(self, actual: Actual) -> bool:
        if self.takes_any:
            return bool(actual.answers)
        wanted, found = [*map(form_of, self.answers)], [*map(form_of, actual.answers)]
        ending = actual.ending
        if ending is Ending.LOOP and self.ending is Ending.CUT_OFF:
            ending = Ending.CUT_OFF  # a loop is a cut-off whose cause was found
        is_same = set(wanted) == set(found) if self.is_set else wanted == found
        return is_same and ending is self.ending and self.words in actual.message

    def missing_from(self, actual: Actual) -> list[Values]:
        """Return the expected answers that did not come."""
        found = set(map(form_of, actual.answers))
        return [answer for answer in self.answers if form_of(answer) not in found]

    def __str__(self) -> str:
        if self.takes_any:
            return "an answer"
        text = described(self.answers, self.ending)
        if self.is_set and len(self.answers) > 1:
            text += ", in any order"
        return text + (f' that says "{self.words}"' if self.words else "")


def form_of(answer: Values) -> Hashable:
    """Return what two answers share if they differ only in the names of variables."""
    return variant_key(("answer", *answer))


def reported_variables(goal: Term) -> list[Var]:
    """Return the variables whose values make an answer: those that do not start with `_`."""
    return [one for one in variables(goal) if not (name_of(one) or "_").startswith("_")]


def described(answers: Sequence[Values], ending: Ending) -> str:
    """Return answers as a check writes them, and their ending unless they simply ran out."""
    if not answers:
        return "no answer" if ending is Ending.EXHAUSTED else ending.value
    shown = [*map(_answer_text, answers[:MOST_ANSWERS_SHOWN])]
    if hidden := len(answers) - len(shown):
        shown.append(f"and {hidden:,} more")
    return f"[{', '.join(shown)}]" + ("" if ending is Ending.EXHAUSTED else f" then {ending.value}")


def expectation_of(term: Term, reported: list[Var], statement: Statement) -> Expectation:
    """Return what the term after `=>` expects."""
    word = term if type(term) is str else None
    if word == YES:
        return Expectation([()], Ending.UNSEEN, takes_any=True)
    if word == "no":
        return Expectation([], Ending.EXHAUSTED)
    if word == "error":
        return Expectation([], Ending.ERROR)
    if has_functor(term, "error", 1) and type(term[1]) in (Text, str):
        return Expectation([], Ending.ERROR, words=format_term(term[1], quoted=False))
    if has_functor(term, "first", 1):
        return Expectation([_values(term[1], reported, statement)], Ending.UNSEEN)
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
        answers = list({form_of(answer): answer for answer in answers}.values())
    return Expectation(answers, _LIST_FORMS[form], is_set)


def _values(answer: Term, reported: list[Var], statement: Statement) -> Values:
    if not reported:
        if type(answer) is str and answer == YES:
            return ()
        message = "this query has no variable to report, so each of its answers is written yes"
        raise refusal(statement, message, "To expect that it holds, write: => yes.")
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


def _answer_text(answer: Values) -> str:
    names: dict[Var, str] = {}
    texts = [format_term(value, names, priority=999, limit=LONGEST_ANSWER) for value in answer]
    return f"({', '.join(texts)})" if len(texts) > 1 else "".join(texts) or YES
