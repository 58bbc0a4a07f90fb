"""The independent choices that `prob` declarations stand for."""

from collections.abc import Hashable, Iterator
from decimal import Decimal

from cilog.engine.arithmetic import evaluate
from cilog.engine.builtin import Alternative
from cilog.engine.predicate import Predicate
from cilog.engine.run import ReplayLog, Run
from cilog.errors import GoalError, UnboundError
from cilog.subjects.abduction.assumptions import Choice, Hypothesis, assume_each
from cilog.syntax.printer import format_term
from cilog.terms.clause import Declaration
from cilog.terms.model import Key, Term, operands
from cilog.terms.unify import Bindings, unifiable
from cilog.terms.walk import copy, is_ground, variables, variant_key


class ChoiceReached(GoalError):
    """A search that cannot make choices has reached a probabilistic goal."""

    is_catchable = False

    def __init__(self) -> None:
        super().__init__(
            "this goal is uncertain, but is used where every goal must be true or false",
            "Native algorithms, and findall or once under predict, cannot depend on prob atoms.",
        )


def weights_of(alternatives: list[Term]) -> list[Decimal]:
    """Return the probabilities of `Atom:Weight` terms; for a single one, its negation's too."""
    numbers = [evaluate(alternative[2]) for alternative in alternatives]
    for alternative, number in zip(alternatives, numbers, strict=True):
        if not 0 <= number < float("inf") or (len(numbers) == 1 and number > 1):
            wanted = "a probability from 0 to 1" if len(numbers) == 1 else "a weight of 0 or more"
            shown = format_term(alternative, limit=200)
            raise GoalError(f"{shown} needs {wanted}", "For example, 30% is written 0.3.")
    # By way of its digits, 0.1 is a tenth, and not the nearest binary fraction.
    weights = [Decimal(n if isinstance(n, int) else repr(n)) for n in numbers]
    if len(weights) == 1:
        return [weights[0], 1 - weights[0]]
    if not (total := sum(weights)):
        raise GoalError(
            "every one of these alternatives has weight 0", "Give one a weight above 0."
        )
    return [weight / total for weight in weights]


class Choices:
    """The choices that one query has met, each made once."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Choice] = {}
        # The predicates, the library's marked, that are known to depend on a choice or to loop.
        self.uncertain: set[tuple[Key, bool]] = set()

    def matching(self, predicate: Predicate, goal: Term) -> Iterator[tuple[Choice, int]]:
        """Yield each choice that has an outcome which unifies with a goal, and which one it is."""
        for declaration in predicate.declarations:
            if declaration.kind == "prob" and unifiable(declaration.pattern, goal):
                _, pattern, whole = copy(("both", declaration.pattern, declaration.whole))
                Bindings().unify(pattern, copy(goal))
                if not is_ground(whole):
                    raise _not_ground(goal, declaration)
                yield self._choice(declaration, copy(whole)), declaration.place

    def _choice(self, declaration: Declaration, whole: Term) -> Choice:
        key = (id(declaration.whole), variant_key(whole))
        if key not in self._known:
            alternatives = operands(whole, ",")
            atoms = [alternative[1] for alternative in alternatives]
            outcomes = (*atoms, ("~", atoms[0])) if len(atoms) == 1 else tuple(atoms)
            self._known[key] = Choice(outcomes, tuple(weights_of(alternatives)))
        return self._known[key]


def choices_in(log: ReplayLog) -> Choices:
    choices: Choices = log.state.setdefault("choices", Choices())
    return choices


def outcomes(log: ReplayLog, predicate: Predicate, goal: Term) -> Iterator[Hypothesis]:
    """Yield each outcome of a choice that unifies with a goal, as something to assume."""
    for choice, outcome in choices_in(log).matching(predicate, goal):
        yield Hypothesis(choice.outcomes[outcome], (choice, frozenset([outcome])))


def choose(run: Run, predicate: Predicate, goal: Term) -> Iterator[Alternative]:
    """Prove a goal by assuming the outcome of a choice."""
    if run.nesting and predicate.is_declared("prob", goal):
        raise ChoiceReached
    yield from assume_each(run, goal, outcomes(run.log, predicate, goal))


def _not_ground(goal: Term, declaration: Declaration) -> GoalError:
    need = f"each ground instance of {format_term(declaration.whole, limit=200)} is its own choice"
    if free := variables(goal):
        return UnboundError(free[0], need, "Put the goal that gives it a value first.")
    return GoalError(
        f"{need}, but this goal leaves a variable of it without a value",
        "Use every variable of the declaration in each of its atoms.",
    )
