"""What both engines do to the goals of `->`, `findall` and declared predicates."""

from collections.abc import Sequence

from cilog.engine.database import Database
from cilog.engine.predicate import Predicate
from cilog.engine.protocol import Control
from cilog.errors import LimitError
from cilog.terms.model import ATOMIC, Term, deref, has_functor
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy, variables

MOST_SOLUTIONS = 3_000_000


def is_conditional(term: Term, database: Database, in_library: bool) -> bool:
    """Say whether a term is `Condition -> Then`, with the built-in meaning of `->`."""
    arrow = has_functor(deref(term), "->", 2)
    return arrow and database.meaning(("->", 2), in_library) is Control.IF


def is_declared(kind: str, predicate: Predicate, goal: Term) -> bool:
    """Say whether a declaration of this kind covers a goal."""
    return any(
        declaration.kind == kind and unifiable(declaration.pattern, goal)
        for declaration in predicate.declarations
    )


def needs_clauses(predicate: Predicate) -> bool:
    """Say whether to try a declared predicate's clauses. If it is only assumed, that is all."""
    kinds = {declaration.kind for declaration in predicate.declarations}
    return bool(predicate.clauses) or kinds == {"deterministic"}


def collected(template: Term, waiting: Sequence[Term], count: int) -> tuple[Term, Sequence[Term]]:
    """Copy one more solution of `findall`, with the waiting `\\=` goals that restrict it."""
    if count == MOST_SOLUTIONS:
        raise LimitError(
            f"findall, bagof or setof found over {MOST_SOLUTIONS:,} solutions, which is the limit"
        )
    if not waiting:
        template = deref(template)
        return template if type(template) in ATOMIC else copy(template), ()
    own = set(variables(template))
    relevant = [goal for goal in waiting if own.intersection(variables(goal))]
    _, item, *restrictions = copy(("solution", template, *relevant))
    return item, restrictions
