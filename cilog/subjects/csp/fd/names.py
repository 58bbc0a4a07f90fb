"""Names constrained variables as the program does: `X`, or `Queens[3]` for an item of a list."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cilog.engine.derivation import Subgoal, ancestors
from cilog.terms.model import Term, Var, deref, name_of, split_list

MAX_LIST_DEPTH = 3
MAX_CALLERS = 200


class Place(NamedTuple):
    """A variable of a clause, and the way into its value. Positions count from 1."""

    name: str
    value: Term
    path: tuple[int, ...] = ()

    def __str__(self) -> str:
        return self.name + "".join(f"[{position}]" for position in self.path)


class Candidates(NamedTuple):
    """What the outermost clause that holds a variable calls it, and likewise a list of it."""

    own: str | None = None
    item: Place | None = None


def in_scope(goal: Subgoal) -> dict[Var, Candidates]:
    """Return the names for unbound variables in the clauses that have led to a goal."""
    found: dict[Var, Candidates] = {}
    for name, value in _named_values(goal):
        parts = [(Place(name, value), deref(value))]
        for place, part in parts:
            if type(part) is Var:
                own, item = found.get(part, Candidates())
                found[part] = (
                    Candidates(own, item or place) if place.path else Candidates(own or name, item)
                )
            elif type(part) is list and len(place.path) < MAX_LIST_DEPTH:
                items = enumerate(split_list(part)[0], 1)
                parts += ((Place(name, value, (*place.path, n)), each) for n, each in items)
    return found


def _named_values(goal: Subgoal) -> Iterator[tuple[str, Term]]:
    uses = [each.parent for each in ancestors(goal) if each.parent.clause and not each.in_library]
    for use in uses[::-1][:MAX_CALLERS]:
        for written, value in (use.renaming or {}).items():
            if (name := name_of(written)) and name != "_":
                yield name, value


def distinct_names(candidates: Mapping[Var, Candidates]) -> dict[Var, str]:
    """Choose a variable's own name unless others share it, and number those that still clash."""
    sharing = Counter(each.own for each in candidates.values())
    wanted = {
        variable: str(own if own and sharing[own] == 1 else item or own or "_")
        for variable, (own, item) in candidates.items()
    }
    clashes, seen = Counter(wanted.values()), Counter[str]()
    for variable, name in wanted.items():
        if clashes[name] > 1 or name == "_":
            seen[name] += 1
            wanted[variable] = f"{name.rstrip('_')}_{seen[name]}"
    return wanted
