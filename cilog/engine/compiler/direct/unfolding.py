"""Unfolds a call of facts: it becomes a unification with each head, which is done in advance.

`cost(node(_, C), C)` then costs no call. And after `action(A, Preconditions)`, each branch knows
the variables that its fact shares between the two, so a planner or a meta-interpreter over such
facts is specialised to them.
"""

from cilog.engine import goals
from cilog.engine.compiler.direct.matching import MAX_PARTS, Stretch
from cilog.engine.goals import Goal
from cilog.engine.predicate import Predicate
from cilog.terms.model import Term, Var
from cilog.terms.walk import copy, is_larger, variables


def is_worth_unfolding(stretch: Stretch, call: Goal, later: Term) -> bool:
    """Say whether a goal calls a lone fact, or facts whose outputs would be partly unknown.

    A call that only tests is kept, so that it can be seen to exclude its negation.
    """
    facts = call.meaning if isinstance(call, goals.Call) else None
    if not isinstance(facts, Predicate) or facts.is_table or facts.has_handlers:
        return False
    heads = [clause.head for clause in facts.clauses]
    if any(clause.body or is_larger(clause.head, MAX_PARTS) for clause in facts.clauses):
        return False
    term = stretch.resolved(call.term)
    outputs = [p for p in range(1, facts.key[1] + 1) if stretch.free(term[p])]
    if len(heads) == 1 or not outputs:
        return bool(outputs)
    used = stretch.free(later)
    ignored = [p for p in outputs if type(term[p]) is Var and term[p] not in used]
    return any(_has_hole(head, outputs, ignored) for head in heads)


def _has_hole(head: Term, outputs: list[int], ignored: list[int]) -> bool:
    """Say whether a fact's outputs have a variable that its inputs do not.

    An output that the caller ignores may be left unbound as a whole.
    """
    given = set(variables(("given", *(head[p] for p in range(1, len(head)) if p not in outputs))))
    wanted = (head[p] for p in outputs if p not in ignored or type(head[p]) is not Var)
    return not given.issuperset(variables(("wanted", *wanted)))


def unifications(stretch: Stretch, call: Goal, facts: Predicate) -> Goal:
    """Return the goal that unifies a call with each of the facts that may match it."""
    matches = []
    for clause in facts.clauses:
        (trial := stretch.fork()).unify([call.term], [head := copy(clause.head)])
        if not trial.has_failed:
            matches.append(goals.Unify(("=", call.term, head), call.scope))
    if len(matches) == 1:
        return matches[0]
    either = goals.Or(call.term, call.scope)
    either.parts = tuple(matches)
    return either
