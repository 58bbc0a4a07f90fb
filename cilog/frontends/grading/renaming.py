"""Lets a submission keep its own version of a library predicate, where the checks cannot meet it.

It is the submission that is renamed, so a call that this overlooks can never mislead the checks.
"""

from collections.abc import Set
from dataclasses import replace

from cilog.engine.database import Entry
from cilog.syntax.statements import goals_in
from cilog.terms.clause import Clause
from cilog.terms.model import Key, Term, arguments_of, is_callable, key_of, make_compound

# These add arguments to the goal that is their first: one for each of their others, or just one.
ADD_ALL = ("call", "maplist", "foldl")
ADD_ONE = ("include", "exclude")


def set_apart(entries: list[Entry], keys: Set[Key]) -> list[Entry]:
    """Return the entries with these predicates, and the calls to them, under other names."""
    return [_entry(entry, keys) for entry in entries] if keys else entries


def _entry(entry: Entry, keys: Set[Key]) -> Entry:
    if not isinstance(entry, Clause):
        return replace(entry, pattern=_renamed(entry.pattern, keys))
    body = tuple(_body(goal, keys) for goal in entry.body)
    head = _renamed(entry.head, keys)
    return Clause(head, body, entry.source, entry.offset, entry.origin, entry.is_row)


def _body(body: Term, keys: Set[Key]) -> Term:
    rebuilt: dict[int, Term] = {}
    # Inner goals come first. Atoms are left to their holders, as one may be both goal and data.
    for goal, _ in reversed(list(goals_in(body))):
        if type(goal) is tuple:
            name, *arguments = goal
            arguments = [rebuilt.get(id(argument), argument) for argument in arguments]
            if name in ADD_ALL or name in ADD_ONE:
                added = len(arguments) - 1 if name in ADD_ALL else 1
                arguments[0] = _renamed(arguments[0], keys, added)
            rebuilt[id(goal)] = _renamed((name, *arguments), keys)
    return rebuilt[id(body)] if type(body) is tuple else _renamed(body, keys)


def _renamed(goal: Term, keys: Set[Key], added: int = 0) -> Term:
    if not is_callable(goal):
        return goal
    name, arity = key_of(goal)
    is_apart = (name, arity + added) in keys
    return make_compound(f"your {name}", arguments_of(goal)) if is_apart else goal
