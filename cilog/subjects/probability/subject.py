"""Probability: what it adds to the language."""

from collections.abc import Iterable
from functools import partial
from types import ModuleType

from cilog.engine.builtin import Alternative, Handler
from cilog.engine.database import Entry
from cilog.engine.predicate import Predicate
from cilog.engine.run import Run
from cilog.errors import GoalError
from cilog.session.statements import Declarer, refusal, refuse_protected
from cilog.session.subject import Assuming, Subject
from cilog.syntax.statements import Statement
from cilog.terms.clause import Declaration, Origin
from cilog.terms.model import Term, has_functor, is_callable, key_of, name_of, operands
from cilog.terms.walk import is_ground, variables


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.probability import commands

    return [commands]


def _are_alternatives(term: Term) -> bool:
    return all(
        has_functor(one, ":", 2) and is_callable(one[1]) and type(one[2]) is not str
        for one in operands(term, ",")
    )


def _choice(kind: str, whole: Term, statement: Statement, origin: Origin) -> list[Entry]:
    from cilog.subjects.probability.choices import weights_of

    alternatives = operands(whole, ",")
    if not all(has_functor(one, ":", 2) and is_callable(one[1]) for one in alternatives):
        raise refusal(
            statement,
            "prob needs a goal, a colon and its probability",
            "For example: prob rain:0.3. Or: prob die(low):2, die(high):4.",
        )
    atoms = [one[1] for one in alternatives]
    in_atoms = set(variables(("atoms", *atoms)))
    if loose := [variable for variable in variables(whole) if variable not in in_atoms]:
        raise refusal(
            statement,
            f"nothing gives {name_of(loose[0]) or '_'} a value, so this probability is unknown",
            "Write a number, or make it an argument, as in: prob flip(Coin, P):P.",
        )
    try:
        # A weight with a variable in it can be checked only when it is used.
        weights_of([one if is_ground(one[2]) else (":", one[1], 1) for one in alternatives])
    except GoalError as error:
        raise refusal(statement, error.message, error.repair) from None
    for atom in atoms:
        refuse_protected(key_of(atom), statement)
    return [
        Declaration(kind, atom, statement.position, origin, whole, place)
        for place, atom in enumerate(atoms)
    ]


def _choose(run: Run, predicate: Predicate, goal: Term) -> Iterable[Alternative]:
    from cilog.subjects.probability.choices import choose

    return choose(run, predicate, goal)


def _refute(run: Run, negated: Term) -> Iterable[Alternative]:
    from cilog.subjects.probability.predicting import refute

    return refute(run, negated)


def _hypotheses() -> Assuming:
    from cilog.subjects.abduction.hypotheses import broken_nogood, extended, ways_to_assume
    from cilog.subjects.probability.choices import outcomes

    return Assuming(partial(ways_to_assume, outcomes), partial(extended, outcomes), broken_nogood)


SUBJECT = Subject(
    commands=_commands,
    declarers=(Declarer("prob", _choice, _are_alternatives),),
    handler=Handler(("prob",), _choose, _refute),
    hypotheses=_hypotheses,
)
