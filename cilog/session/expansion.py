"""Applies a program's own term_expansion/2 and goal_expansion/2 to the clauses after them."""

from cilog.engine.outcomes import Answer
from cilog.session.command import SessionState
from cilog.session.directives import first_answer
from cilog.syntax.statements import Statement
from cilog.terms.model import NIL, has_functor, new_var, split_list
from cilog.terms.walk import variant_key

TERM_EXPANSION = ("term_expansion", 2)
GOAL_EXPANSION = ("goal_expansion", 2)
HOOKS = (TERM_EXPANSION, GOAL_EXPANSION)


def expansions(state: SessionState, statement: Statement) -> list[Statement]:
    """Return what is to be loaded in the place of a statement."""
    defined, statements = state.workspace.database.predicates, [statement]
    if TERM_EXPANSION in defined:
        statements = _term_expanded(state, statement)
    if GOAL_EXPANSION in defined:
        statements = [_goals_expanded(state, one) for one in statements]
    return statements


def _term_expanded(state: SessionState, statement: Statement) -> list[Statement]:
    answer = first_answer(state, statement, (TERM_EXPANSION[0], statement.term, new_var()))
    if not isinstance(answer, Answer):
        return [statement]
    result = answer.goal[2]
    is_list = type(result) is list or (type(result) is str and result == NIL)
    return [
        statement.with_term(one, {}) for one in (split_list(result)[0] if is_list else [result])
    ]


def _goals_expanded(state: SessionState, statement: Statement) -> Statement:
    rule, body = statement.term, new_var()
    if not has_functor(rule, ":-", 2):
        return statement
    goal = (",", ("expand_goal", rule[2], body), ("=", new_var(), (":-", rule[1], body)))
    answer = first_answer(state, statement, goal)
    if isinstance(answer, Answer) and variant_key(new := answer.goal[2][2]) != variant_key(rule):
        return statement.with_term(new, {})
    return statement
