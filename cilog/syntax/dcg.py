"""Translates grammar rules to clauses that pass a difference list from goal to goal."""

from collections.abc import Iterator
from itertools import count

from cilog.errors import GoalError, UnboundError
from cilog.syntax.printer import format_term
from cilog.terms.clause import Clause, Translation
from cilog.terms.model import (
    NIL,
    Term,
    Text,
    Var,
    conjunction,
    deref,
    has_functor,
    is_callable,
    make_list,
    new_var,
    operands,
    split_list,
)

_SEQUENCES = (",", "->", "*->")
_CHOICES = (";", "|")


def is_grammar_rule(clause: Clause) -> bool:
    """Say whether a clause was written with `-->`."""
    return isinstance(clause, Translation) and has_functor(clause.written, "-->", 2)


def translate_rule(rule: Term) -> Term:
    """Return the clause for `Head --> Body` or `Head, Pushback --> Body`."""
    head, lists = deref(rule[1]), _lists()
    start, end = next(lists), new_var("S")
    if not has_functor(head, ",", 2):
        return (":-", _nonterminal(head, start, end), _body(rule[2], start, end, lists))
    rest = next(lists)
    body = (",", _body(rule[2], start, rest, lists), _terminals(deref(head[2]), end, rest))
    return (":-", _nonterminal(deref(head[1]), start, end), body)


def stored_rule(rule: Term) -> Term:
    """Return the clause that a file's rule is stored as. Leading terminals go into its head."""
    _, head, body = clause = translate_rule(rule)
    first, *rest = operands(body, ",")
    if has_functor(first, "=", 2) and first[1] is head[-2] and type(first[2]) is list:
        return (":-", (*head[:-2], first[2], head[-1]), conjunction(rest, ","))
    return clause


def translate_body(body: Term, start: Term, end: Term) -> Term:
    """Return the goal that holds when a body describes what `start` has before `end`."""
    return _body(body, start, end, _lists())


def _lists() -> Iterator[Var]:
    return (new_var(f"S{number}") for number in count())


def _body(body: Term, start: Term, end: Term, lists: Iterator[Var]) -> Term:
    # A task is a part to translate, or the name of a construct whose parts are on `goals`.
    tasks: list[tuple[Term, Term, Term] | tuple[str, Term]] = [(body, start, end)]
    goals: list[Term] = []
    while tasks:
        task = tasks.pop()
        if len(task) == 2:
            name, last = task[0], goals.pop()
            goals.append((",", (name, last), task[1]) if task[1] else (name, goals.pop(), last))
            continue
        part, start, end = deref(task[0]), task[1], task[2]
        is_binary = type(part) is tuple and len(part) == 3
        if is_binary and part[0] in _SEQUENCES:
            middle = next(lists)
            tasks += ((part[0], None), (part[2], middle, end), (part[1], start, middle))
        elif is_binary and part[0] in _CHOICES:
            tasks += ((";", None), (part[2], start, end), (part[1], start, end))
        elif is_binary and part[0] == ":":
            tasks.append((part[2], start, end))
        elif has_functor(part, "\\+", 1):
            tasks += (("\\+", ("=", end, start)), (part[1], start, new_var("_")))
        else:
            goals.append(_leaf(part, start, end))
    return goals[0]


def _leaf(part: Term, start: Term, end: Term) -> Term:
    if type(part) is Var:
        return ("phrase", part, start, end)
    if type(part) in (list, Text) or (type(part) is str and part == NIL):
        return _terminals(part, start, end)
    if type(part) is str and part == "{}":
        return ("=", end, start)
    # The lists are unified afterwards, so that a cut is steadfast.
    if has_functor(part, "{}", 1):
        return (",", part[1], ("=", end, start))
    if type(part) is str and part == "!":
        return (",", part, ("=", end, start))
    return _nonterminal(part, start, end)


def _terminals(words: Term, start: Term, end: Term) -> Term:
    if type(words) is Text:
        return ("=", start, make_list([*map(ord, words.value)], end))
    items, tail = split_list(words)
    if type(tail) is Var:
        return ("append", words, end, start)
    if type(tail) is not str or tail != NIL:
        message = f"the terminals {format_term(words, limit=60)} are not a list"
        repair = "Write them as in: greeting --> [hello, world]."
        raise GoalError(message, repair, ("type_error", "list_or_partial_list", words))
    return ("=", start, make_list(items, end))


def _nonterminal(term: Term, start: Term, end: Term) -> Term:
    while has_functor(term, ":", 2):
        term = deref(term[2])
    repair = "A nonterminal is a name in lower case. Terminals go in a list, as in [1]."
    if type(term) is Var:
        raise UnboundError(term, "a grammar rule needs a nonterminal as its head", repair)
    if type(term) is list:
        formal = ("permission_error", "define", "dcg_nonterminal", term)
        raise GoalError("a list of terminals cannot be the head of a grammar rule", repair, formal)
    if not is_callable(term):
        message = f"{format_term(term, limit=60)} cannot be a nonterminal"
        raise GoalError(message, repair, ("type_error", "callable", term))
    return (term, start, end) if type(term) is str else (*term, start, end)
