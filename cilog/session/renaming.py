"""Gives predicates other names, which keeps two programs' versions apart in the one name space."""

from collections.abc import Mapping
from typing import TypeAlias

from cilog.engine.database import Entry
from cilog.terms.clause import Clause, Declaration
from cilog.terms.model import Key, Term, arguments_of, is_callable, key_of, make_compound

NewNames: TypeAlias = Mapping[Key, str]

# The meta-arguments of each predicate: their positions, and how many arguments it adds to each.
_META_ARGUMENTS: Mapping[Key, Mapping[int, int]] = {
    **{(name, 2): {1: 0, 2: 0} for name in ("&", ",", ";", "|", "->", "*->", "forall")},
    **{(name, 1): {1: 0} for name in ("~", "\\+", "not", "once", "ignore", "assertion", "time")},
    **{(name, 3): {2: 0} for name in ("findall", "bagof", "setof", "aggregate_all")},
    **{(name, 2): {2: 0} for name in ("^", ":", ">>", "limit", "freeze", "with_output_to")},
    **{(name, n): {1: n - 1} for name in ("call", "maplist", "foldl") for n in range(1, 9)},
    **{key: {1: 1} for key in (("include", 3), ("exclude", 3), ("partition", 4))},
    **{key: {1: 2} for key in (("phrase", 2), ("phrase", 3))},
    ("predsort", 3): {1: 3},
    ("findall", 4): {2: 0},
    ("catch", 3): {1: 0, 3: 0},
    ("setup_call_cleanup", 3): {1: 0, 2: 0, 3: 0},
}


def renamed_entry(entry: Entry, names: NewNames) -> Entry:
    """Return a clause or a declaration with new names for its predicate and those that it calls."""
    if not isinstance(entry, Clause):
        rest = entry.position, entry.origin, entry.whole, entry.place
        return Declaration(entry.kind, _renamed(entry.pattern, names), *rest)
    head, body = _renamed(entry.head, names), tuple(renamed_goal(g, names) for g in entry.body)
    place = entry.source, entry.offset, entry.origin
    return Clause(head, body, *place, entry.is_row, entry.language)


def renamed_goal(goal: Term, names: NewNames) -> Term:
    """Return a goal with its calls renamed. One that is passed to a user's predicate is data."""
    holder = [goal]
    pending, opened = [(holder, 0, 0)], []
    for parts, place, added in pending:
        inner = parts[place]
        parts[place] = _renamed(inner, names, added)
        if type(inner) is tuple and (meta := _META_ARGUMENTS.get(key_of(inner))):
            opened.append((parts, place, inside := list(parts[place])))
            pending += ((inside, position, more) for position, more in meta.items())
    for parts, place, inside in reversed(opened):
        parts[place] = tuple(inside)
    return holder[0]


def _renamed(closure: Term, names: NewNames, added: int = 0) -> Term:
    if not is_callable(closure):
        return closure
    name, arity = key_of(closure)
    new_name = names.get((name, arity + added))
    return make_compound(new_name, arguments_of(closure)) if new_name else closure
