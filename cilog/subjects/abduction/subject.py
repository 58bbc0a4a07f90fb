"""Abduction and diagnosis: what they add to the language."""

from collections.abc import Iterable
from types import ModuleType

from cilog.engine.builtin import Alternative, Handler
from cilog.engine.database import Entry
from cilog.engine.predicate import Predicate
from cilog.engine.run import Run
from cilog.library.catalog import Topic
from cilog.session.statements import Declarer, patterns_of, refusal
from cilog.session.subject import Subject
from cilog.subjects.abduction import builtins
from cilog.subjects.abduction.nogoods import advise
from cilog.syntax.statements import Statement
from cilog.terms.clause import Origin
from cilog.terms.model import Term, has_functor, operands


def _commands() -> Iterable[ModuleType]:
    from cilog.subjects.abduction import commands

    return [commands]


def _assume(run: Run, predicate: Predicate, goal: Term) -> Iterable[Alternative]:
    from cilog.subjects.abduction.assumptions import assumables, assume_each, assumed_in

    return assume_each(run, goal, assumables(predicate, goal, assumed_in(run)))


def _is_equation(term: Term) -> bool:
    return has_functor(term, "=", 2)


def _arbitraries(kind: str, term: Term, statement: Statement, origin: Origin) -> list[Entry]:
    if not all(map(_is_equation, operands(term, ","))):
        raise refusal(
            statement, "arbitrary needs the form F=Value", "For example: arbitrary size(_)=V."
        )
    return patterns_of(kind, term, statement, origin)


SUBJECT = Subject(
    (Topic("Abduction and diagnosis", "abduction.cil", builtins),),
    _commands,
    declarers=(Declarer("assumable"), Declarer("arbitrary", _arbitraries, _is_equation)),
    advise=advise,
    handler=Handler(("assumable", "arbitrary"), _assume),
)
