"""Finds the goals in a clause's body, including those that are arguments of other goals."""

from collections.abc import Iterator, Mapping

from cilog.terms.model import Key, Term, key_of

PROLOG_CONNECTIVES: Mapping[Key, str] = {(",", 2): "&", ("\\+", 1): "~"}
_CONNECTIVES = frozenset({("&", 2), ("~", 1), *PROLOG_CONNECTIVES})

# Which arguments of each control construct are goals, counting from 1.
_GOAL_ARGUMENTS: Mapping[Key, tuple[int, ...]] = {
    **{(name, 2): (1, 2) for name in ("&", ",", ";", "|", "->", "*->", "forall")},
    **{(name, 1): (1,) for name in ("~", "\\+", "not", "call", "once", "ignore")},
    **{(name, 3): (2,) for name in ("findall", "bagof", "setof", "aggregate_all")},
    ("findall", 4): (2,),
    ("^", 2): (2,),
}


def goals_in(body: Term) -> Iterator[tuple[Term, bool]]:
    """Yield every goal from left to right, and whether only `&` and `~` lead to it.

    A program may give its own meaning to any other construct, `;` included.
    """
    pending = [(body, True)]
    while pending:
        goal, is_direct = pending.pop()
        yield goal, is_direct
        if places := _goal_arguments(goal):
            is_direct = is_direct and key_of(goal) in _CONNECTIVES
            pending += ((goal[place], is_direct) for place in reversed(places))


def with_connectives(body: Term, names: Mapping[Key, str]) -> Term:
    """Return a body with these control constructs renamed. Data is left as it is."""
    rebuilt: dict[int, Term] = {}
    for goal, _ in reversed(list(goals_in(body))):
        if places := _goal_arguments(goal):
            parts = [names.get(key_of(goal), goal[0]), *goal[1:]]
            for place in places:
                parts[place] = rebuilt.get(id(goal[place]), goal[place])
            rebuilt[id(goal)] = tuple(parts)
    return rebuilt.get(id(body), body)


def _goal_arguments(goal: Term) -> tuple[int, ...]:
    return _GOAL_ARGUMENTS.get(key_of(goal), ()) if type(goal) is tuple else ()
