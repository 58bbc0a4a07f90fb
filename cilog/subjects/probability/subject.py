"""Probability: what it adds to the language."""

from collections.abc import Iterable
from types import ModuleType

from cilog.engine.database import Entry
from cilog.errors import GoalError
from cilog.session.statements import Declarer, refusal, refuse_protected
from cilog.session.subject import Subject
from cilog.subjects.probability.choices import weights_of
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


SUBJECT = Subject(commands=_commands, declarers=(Declarer("prob", _choice, _are_alternatives),))
