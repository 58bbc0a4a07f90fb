"""Compiles `clause/2` for one predicate, which is what a meta-interpreter spends its time in.

Each clause `p(A) :- Body` is quoted as the fact `p(A, Body)`, and compiled like any other.
"""

from cilog.engine.compiler.steps import Definition, Procedure
from cilog.engine.predicate import Predicate
from cilog.terms.clause import Language
from cilog.terms.model import arguments_of, conjunction

READS_BEFORE_COMPILING = 20  # for each clause, with no change in between
MAX_QUOTED = 200  # clauses; among more, an index finds one sooner


def is_worth_quoting(predicate: Predicate) -> bool:
    """Count a read of a predicate's clauses, and say whether there have been enough."""
    predicate.reads += 1
    size = len(predicate.clauses)
    return 0 < size <= MAX_QUOTED and predicate.reads > READS_BEFORE_COMPILING * size


def quoted(predicate: Predicate, language: Language) -> Procedure:
    """Return a predicate's clauses as facts, with their bodies as a language writes them."""
    joiner = "," if language is Language.PROLOG else "&"
    heads = ((*arguments_of(c.head), conjunction(c.body, joiner)) for c in predicate.clauses)
    facts = [Definition(head, (), is_quoted=True) for head in heads]
    return Procedure("clause", predicate.key[1] + 1, facts)
