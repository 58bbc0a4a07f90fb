"""Tells from a sample of one branch whether a recursion repeats itself, shrinks or only grows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations, islice
from operator import attrgetter, gt, sub
from typing import Any, NamedTuple

from cilog.engine.database import Database
from cilog.engine.slices import as_read, shortened
from cilog.terms.model import Key, Term, Var, deref, is_callable, key_of, make_compound, new_var
from cilog.terms.unify import Bindings
from cilog.terms.walk import copy, subterms

MAX_MEASURED_ARGUMENTS = 6
MAX_MEASURED_PARTS = 20_000
MAX_DESCENT = 12  # parts of an argument among which to look for the next call's


class Ancestor(NamedTuple):
    """A sampled call. It copies nothing: `mark` can bring back the bindings that it had."""

    key: Key
    arguments: Sequence[Term]  # None for an output, which is a new variable; a list may be a Slice
    mark: Any
    inputs: int  # how many random choices and replies had come before it
    events: int  # how many effects and answers
    parent: Ancestor | None


class Loop(NamedTuple):
    """A call that a later one repeats."""

    keys: list[Key]  # of the calls since then, outermost first
    goal: Term  # a copy, as it was called
    is_idle: bool  # no effect or answer came in between


class Branch:
    """The sampled calls that led to one, innermost first."""

    def __init__(self, call: Ancestor | None, bindings: Bindings) -> None:
        self._bindings = bindings
        self.calls: list[Ancestor] = []
        while call:
            self.calls.append(call)
            call = call.parent
        # The arguments of each predicate's calls, each dereferenced as it was then.
        self._rows: dict[tuple[Key, int], list[Sequence[Term]]] = defaultdict(list)
        for call, _ in zip(self.calls, self._rewinding(self.calls), strict=True):
            row = call.arguments
            if Var in map(type, row):
                row = list(map(deref, row))
            self._rows[call.key, len(row)].append(row)
        self._recursive = {key for (key, _), rows in self._rows.items() if len(rows) > 1}
        self._unmeasured = {
            key for (key, _), rows in self._rows.items() if len(rows) > 1 and not _shrinks(rows)
        }

    def loop(self, max_parts: int) -> Loop | None:
        """Return a call that a later one repeats, up to renaming, if there is one."""
        suspects = [call for call in self.calls if call.key in self._unmeasured]
        seen: dict[Hashable, int] = {}
        rewinding = self._rewinding(suspects)
        try:
            for call, _ in zip(suspects, rewinding, strict=True):
                given = [shortened(argument, max_parts) for argument in call.arguments]
                parts = _variant_key(given, max_parts)
                if (max_parts := max_parts - len(parts)) <= 0:
                    break
                if (key := (call.key, call.inputs, *parts)) in seen:
                    arguments = (new_var() if one is None else one for one in given)
                    goal = copy(make_compound(call.key[0], arguments))
                    return Loop(self._keys_since(call), goal, seen[key] == call.events)
                seen[key] = call.events
        finally:
            rewinding.close()
        return None

    def recursion(self) -> list[Key]:
        """Return the predicates called since the outermost call of a recursive one."""
        first = next((c for c in reversed(self.calls) if c.key in self._recursive), self.calls[0])
        return self._keys_since(first)

    def growing_size(self) -> int | None:
        """Return the size of what the outermost recursion changes; None if that makes progress."""
        key = self.recursion()[0]
        if key not in self._unmeasured:
            return None
        rows = max((rows for (other, _), rows in self._rows.items() if other == key), key=len)
        changing = [new for new, old in zip(rows[0], rows[-1], strict=True) if new is not old]
        changing = [shortened(argument, MAX_MEASURED_PARTS) for argument in changing]
        return sum(1 for _ in islice(subterms(("call", *changing)), MAX_MEASURED_PARTS))

    def _keys_since(self, first: Ancestor) -> list[Key]:
        count = next(n for n, call in enumerate(self.calls, 1) if call is first)
        return list(dict.fromkeys(call.key for call in reversed(self.calls[:count])))

    def _rewinding(self, calls: list[Ancestor]) -> Any:
        return self._bindings.rewinding(map(attrgetter("mark"), calls))


def _variant_key(arguments: list[Term], most: int) -> list[Hashable]:
    """Return a key for each of some parts, breadth first. Variants have the same keys."""
    numbers: dict[object, int] = {}
    keys: list[Hashable] = []
    parts = list(arguments)
    for part in islice(parts, most):
        if type(part) is Var:
            part = deref(part)
        if type(part) is list:
            keys.append(list)
            parts += part
        elif type(part) is tuple:
            keys.append((part[0], len(part)))
            parts += part[1:]
        elif part is None or type(part) is Var:
            keys.append((numbers.setdefault(part or len(keys), len(numbers)),))
        else:
            keys.append(part)
    return keys


def _shrinks(rows: list[Sequence[Term]]) -> bool:
    """Say whether some termination measure falls at each of these calls, innermost first.

    The measures are the size of an argument, an integer that is not negative, and the distance
    from one integer up to another.
    """
    columns = list(zip(*reversed(rows), strict=True))
    integers = [column for column in columns if set(map(type, column)) == {int}]
    if any(map(_falls, integers)) or any(all(map(_contains, c, c[1:])) for c in columns):
        return True
    for one, other in combinations(integers[:MAX_MEASURED_ARGUMENTS], 2):
        low, high = (one, other) if one[0] < other[0] else (other, one)
        if _falls(list(map(sub, high, low))):
            return True
    return False


def _falls(numbers: Sequence[int]) -> bool:
    return numbers[-1] >= 0 and all(map(gt, numbers, numbers[1:]))


def _contains(outer: Term, inner: Term) -> bool:
    if type(outer) is list and outer[1] is inner:
        return True
    parts = [outer]
    for part in map(as_read, islice(parts, MAX_DESCENT)):
        if type(part) is list or type(part) is tuple:
            parts += map(deref, part)
    return type(inner) is not Var and any(part is inner for part in parts[1:])


def reachable(keys: Iterable[Key], database: Database) -> frozenset[Key]:
    """Return some predicates, and all the user's that their clauses mention, however indirectly."""
    found = list(keys)
    seen = set(found)
    for key in found:
        clauses = database.predicates[key].clauses if key in database.predicates else ()
        for part in subterms(("body", *(goal for clause in clauses for goal in clause.body))):
            called = key_of(part) if is_callable(part) else key
            if called in database.predicates and called not in seen:
                seen.add(called)
                found.append(called)
    return frozenset(seen)
