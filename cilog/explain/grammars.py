"""Says why a goal failed in the terms of the grammar rule that it was translated from."""

from collections.abc import Sequence

from cilog.engine.derivation import Subgoal, ancestors
from cilog.explain.mismatch import MAX_VALUES, Mismatch, shown
from cilog.session.messages import listed
from cilog.syntax.dcg import is_grammar_rule
from cilog.terms.model import Term, Var, deref, make_list, new_var, split_list
from cilog.terms.unify import unifiable
from cilog.terms.walk import variables


def words_refused(goal: Term, closest: Sequence[Mismatch]) -> str | None:
    """Return why a nonterminal's heads do not match, if that lies in the words."""
    first, arity = closest[0], len(goal) - 3
    if not is_grammar_rule(first.clause) or first.argument <= arity:
        return None
    name = f"{shown(goal[0])}//{arity}"
    if first.argument == arity + 2:
        return f"{name} {_leaves(_taken(first.clause.head[-2]), goal[-2], goal[-1])}"
    wanted = [*dict.fromkeys(shown(_taken(one.clause.head[-2])) for one in closest)]
    if len(wanted) > MAX_VALUES:
        wanted[MAX_VALUES - 1 :] = ["another of its words"]
    return f"{name} needs {listed(wanted, 'or')} next, but {_left(goal[-2])}."


def terminals_refused(goal: Subgoal) -> str | None:
    """Return why an `=` failed, if the translation of a grammar rule made it."""
    clause = next((one.parent.clause for one in ancestors(goal) if one.parent.clause), None)
    written = goal.node.term
    if not (clause and is_grammar_rule(clause)) or type(written[1]) is not Var:
        return None
    if written[1] in variables(clause.as_written()):
        return None
    _, left, right = deref(goal.term)
    count = len(split_list(written[2])[0])
    if not count:
        return "The rule ends here, but what is left is not what must follow it."
    words, rest = [], deref(right)
    for _ in range(count):
        words.append(rest[0])
        rest = deref(rest[1])
    terminals = make_list(words)
    if unifiable(left, make_list(words, new_var())):
        return f"That stands for {shown(terminals)}, which {_leaves(terminals, left, rest)}"
    return f"That stands for {shown(terminals)}, but {_left(left)}."


def _taken(words: Term) -> Term:
    return make_list(split_list(words)[0])


def _left(words: Term) -> str:
    return f"what is left is {shown(words)}" if type(deref(words)) is list else "nothing is left"


def _leaves(terminals: Term, words: Term, wanted: Term) -> str:
    items, end = split_list(words)
    over = make_list(items[len(split_list(terminals)[0]) :], end)
    return f"would leave {shown(over)} over, where {shown(wanted)} must be left."
