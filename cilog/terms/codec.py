"""`freeze` and `thaw`, written out for the shape that the states of one search have in common.

For `[1, 2]` the two functions are mirror images, and each checks that its argument fits:

    p1, t1 = t0                         _, p1, p2, p3 = key
    p2, p3 = t1                         t1 = [p2, p3]
    return opening0, p1, p2, p3         t0 = [p1, t1]
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from cilog.terms.frozen import CONSTANTS, Frozen, Opening, freeze, is_flat, thaw
from cilog.terms.model import Term

Shape: TypeAlias = tuple[Any, ...]  # a key with a type in place of each constant

MAX_PARTS = 200
# A miss is a term or key that does not fit. A short search is not worth a guess at the shape, and
# in one whose states vary, a guess only adds to the cost.
GUESS_AT_MISSES = (16, 256)
MAX_MISSES = 2048

SOURCE = """
def specialised(other_term, other_key):
    def freeze(t0):
        try:
            {unpack_term}
            if {term_fits}: return {key}
        except (TypeError, ValueError): pass
        return other_term(t0)

    def thaw(key):
        try: {parts} = key
        except (TypeError, ValueError): return other_key(key)
        if not ({key_fits}): return other_key(key)
        {build_term}
        return t0

    return freeze, thaw
"""


class Codec:
    """Gives what `freeze` and `thaw` give, and sooner for the shape that it keeps meeting."""

    def __init__(self) -> None:
        self.freeze: Callable[[Term], Frozen | None] = self._freeze_other
        self.thaw: Callable[[Frozen], Term] = self._thaw_other
        # The state last asked about, and its term, which the questions about one state share.
        self.state: Frozen = None
        self.term: Term = None
        self._misses = 0

    def focus(self, state: Frozen) -> Term:
        """Make a state the one last asked about, and return its term."""
        if state is not self.state:
            self.state, self.term = state, self.thaw(state)
        return self.term

    def _freeze_other(self, term: Term) -> Frozen | None:
        self._miss(key := freeze(term))
        return key

    def _thaw_other(self, key: Frozen) -> Term:
        self._miss(key)
        return thaw(key)

    def _miss(self, key: Any) -> None:
        self._misses += 1
        if self._misses > MAX_MISSES:
            self.freeze, self.thaw = freeze, thaw
        elif self._misses in GUESS_AT_MISSES and not is_flat(key) and len(key) <= MAX_PARTS:
            shape: Shape = tuple([part if type(part) is Opening else type(part) for part in key])
            self.freeze, self.thaw = _specialiser(shape)(self._freeze_other, self._thaw_other)


@lru_cache(64)
def _specialiser(shape: Shape) -> Any:
    writer = _Writer(shape)
    writer.term()
    # With these openings and this length, a key has no room for another opening.
    openings = {n: f"opening{n}" for n, part in enumerate(shape) if type(part) is Opening}
    source = SOURCE.format(
        unpack_term="; ".join(f"{inside} = {name}" for name, inside in reversed(writer.built)),
        term_fits=" and ".join(writer.tests),
        key=", ".join(openings.get(n, f"p{n}") for n in range(len(shape))),
        parts=", ".join(f"p{n}" for n in range(len(shape))),
        key_fits=" and ".join(f"p{n} is {name}" for n, name in openings.items()),
        build_term="; ".join(f"{name} = {inside}" for name, inside in writer.built),
    )
    namespace = {"CONSTANTS": CONSTANTS, **{name: shape[n] for n, name in openings.items()}}
    exec(compile(source, "<codec>", "exec"), namespace)
    return namespace["specialised"]


class _Writer:
    """Reads a shape. Part n of the key is `pn`, and the structure that opens there is `tn`."""

    def __init__(self, shape: Shape) -> None:
        self.built: list[tuple[str, str]] = []  # each structure and its display, innermost first
        self.tests: list[str] = []
        self._shape = shape
        self._next = 0

    def term(self) -> str:
        """Read one term, and return its name."""
        start = self._next
        self._next += 1
        if type(self._shape[start]) is not Opening:
            self.tests.append(f"type(p{start}) in CONSTANTS")
            return f"p{start}"
        size, name = self._shape[start].size, f"t{start}"
        if size > 0:
            self._next += 1  # past the name, which is always an atom
            arguments = self._integers(size - 1) or [self.term() for _ in range(size - 1)]
            self.built.append((name, f"(p{start + 1}, {', '.join(arguments)})"))
            self.tests.append(f"type({name}) is tuple")
            return name
        cells = [name, *(f"{name}_{n}" for n in range(1, -size))]
        if not (items := self._integers(-size)):  # nothing but a cell starts with an integer
            items = [self.term() for _ in cells]
            self.tests += [f"type({cell}) is list" for cell in cells]
        rest = self.term()
        for cell, item in zip(reversed(cells), reversed(items), strict=True):
            self.built.append((cell, f"[{item}, {rest}]"))
            rest = cell
        return name

    def _integers(self, count: int) -> list[str]:
        """Read this many terms if they are all integers, which one sum can check."""
        if self._shape[self._next : self._next + count] != (int,) * count:
            return []
        names = [f"p{self._next + n}" for n in range(count)]
        self._next += count
        self.tests.append(f"0 + {' + '.join(names)} is not None")
        return names
