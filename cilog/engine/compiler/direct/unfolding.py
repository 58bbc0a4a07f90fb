"""Unfolds a call of facts: it becomes a unification with each head, which is done in advance.

`cost(node(_, C), C)` then costs no call. And after `action(A, Preconditions)`, each branch knows
the variables that its fact shares between the two, so a planner or a meta-interpreter over such
facts is specialised to them.
"""

from cilog.engine import goals
from cilog.engine.compiler.direct.matching import MAX_PARTS, Stretch
from cilog.engine.goals import Goal
from cilog.engine.predicate import Predicate
from cilog.terms.model import Term
from cilog.terms.walk import copy, is_larger


def unifications(stretch: Stretch, call: goals.Call, later: Term) -> Goal | None:
    """Return the goal that does a call's work, if that is better than the call.

    A call that only tests is kept, so that it can be seen to exclude its negation. So is one that
    chooses among all the facts, if each gives values to the variables that are used later.
    """
    facts = call.meaning
    if not (isinstance(facts, Predicate) and _can_unfold(facts) and stretch.free(call.term)):
        return None
    needed = ("needed", *set(stretch.free(call.term)).intersection(stretch.free(later)))
    matches, leaves_unknown = [], False
    for clause in facts.clauses:
        (trial := stretch.fork()).unify([call.term], [head := copy(clause.head)])
        if not trial.has_failed:
            matches.append(goals.Unify(("=", call.term, head), call.scope))
            leaves_unknown |= bool(trial.free(needed))
    if len(matches) == 1:
        return matches[0]
    either = goals.Or(call.term, call.scope)
    either.parts = tuple(matches)
    return either if leaves_unknown or len(matches) < len(facts.clauses) else None


def _can_unfold(predicate: Predicate) -> bool:
    clauses = predicate.clauses
    if predicate.is_table or predicate.has_handlers:
        return False
    if any(clause.body or is_larger(clause.head, MAX_PARTS) for clause in clauses):
        return False
    return len(clauses) == 1 or not all(clause.is_row for clause in clauses)
