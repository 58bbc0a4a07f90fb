"""Translates SWI-Prolog's `Head, Guard => Body`, whose head must match without binding the call."""

from cilog.syntax.operators import PROLOG_OPERATORS, Operators
from cilog.terms.model import (
    Key,
    Term,
    arguments_of,
    conjunction,
    has_functor,
    is_callable,
    key_of,
    make_compound,
    new_var,
    operands,
)


def is_rule(term: Term, operators: Operators) -> bool:
    """A program that declares its own `=>`, as for implication, means a fact."""
    return has_functor(term, "=>", 2) and operators.infix.get("=>") == PROLOG_OPERATORS.infix["=>"]


def stored_rule(rule: Term) -> Term:
    """Return the clause that commits to a rule if the call is an instance of its head."""
    head, *guard = operands(rule[1], ",")
    if not is_callable(head):
        return (":-", head, rule[2])
    call = _any_call(key_of(head))
    match = [("subsumes_term", head, call), ("=", head, call)] if arguments_of(head) else []
    return (":-", call, conjunction([*match, *guard, "!", rule[2]], ","))


def last_rule(key: Key) -> Term:
    """Return the clause that makes it an error for no rule to apply."""
    call = _any_call(key)
    return (":-", call, ("existence_error", "matching_rule", call))


def _any_call(key: Key) -> Term:
    return make_compound(key[0], [new_var(f"A{number + 1}") for number in range(key[1])])
