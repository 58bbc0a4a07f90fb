"""Python source as it is being written, and what is known at that point of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from itertools import count

from cilog.terms.model import Var, name_of

CONSTANT_PREFIX = "constant"
_READABLE_NAME = re.compile(r"[A-Z][A-Za-z0-9]{0,20}")
_LARGEST_LITERAL = 10**18


class Shape(Enum):
    """What a Python local is known to hold. The value is the test for it."""

    LIST = "type({}) is list"
    COMPOUND = "type({}) is tuple"
    INTEGER = "type({}) is int"
    ATOMIC = "type({}) in ATOMIC"


class Code:
    """The lines of one straight stretch of a function."""

    def __init__(self, constant: Callable[[object], str], failure: str = "return None") -> None:
        self.constant = constant  # gives the name of a global that holds a value
        self.failure = failure  # the statement that gives this clause up
        self.lines: list[str] = []
        self.locals: dict[Var, str] = {}  # the clause's variables that exist so far
        self.shapes: dict[str, Shape] = {}
        self.arguments: Sequence[str] = ()  # the locals that later clauses also read
        self.may_fail = False
        self.may_bind = False
        self._indent = ""
        self._numbers = count()
        self._taken: set[str] = set()

    def line(self, text: str) -> None:
        self.lines.append(self._indent + text)

    def extend(self, lines: Iterable[str]) -> None:
        self.lines += (self._indent + line for line in lines)

    @contextmanager
    def block(self, header: str | None) -> Iterator[None]:
        """Indent what is written inside under a header, if there is one."""
        outer = self._indent
        if header:
            self.line(f"{header}:")
            self._indent += "    "
        yield
        self._indent = outer

    def fail_if(self, condition: str) -> None:
        self.may_fail = True
        self.line(f"if {condition}: {self.failure}")

    def temporary(self, prefix: str = "t") -> str:
        return f"{prefix}{next(self._numbers)}"

    def define(self, variable: Var) -> str:
        """Return a new local for a variable. Only plain letters and digits of its name are used."""
        name = name_of(variable) or ""
        if not _READABLE_NAME.fullmatch(name) or name in self._taken:
            local = self.temporary("v")
        else:
            self._taken.add(name)
            local = f"{name}_"
        self.locals[variable] = local
        return local

    def literal(self, value: object) -> str:
        """Return an expression for a fixed value. Users' text is only ever a string constant."""
        if type(value) is str or (type(value) is int and abs(value) < _LARGEST_LITERAL):
            return repr(value)
        return self.constant(value)


def packed(*items: str) -> str:
    """Return the expression for a tuple."""
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
