"""Operator tables, which the parser and the printer take as a value."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import NamedTuple

from cilog.resources import folder

CILOG_GRAMMAR = (folder("grammar") / "cilog.lark").read_text(encoding="utf-8")
PROLOG_GRAMMAR = (folder("grammar") / "prolog.lark").read_text(encoding="utf-8")
MAX_PRIORITY = 1200
DISJUNCTION_PRIORITY = 1100
ARGUMENT_PRIORITY = 999
COMPARISON_PRIORITY = 700
SYMBOL_CHARACTERS = frozenset("+-*/\\^<>=~:.?@#&$")
FIXITIES = {
    **dict.fromkeys(("xfx", "xfy", "yfx"), "infix"),
    **dict.fromkeys(("fx", "fy"), "prefix"),
    **dict.fromkeys(("xf", "yf"), "postfix"),
}
NO_OPERAND = -1
_OPERATOR_PAIR = re.compile(r"(.{1,4}?)(~+|\\\+|-)")


class Operator(NamedTuple):
    """An operator's priority, and the highest that each operand may have without brackets."""

    priority: int
    left: int
    right: int

    @classmethod
    def of(cls, priority: int, specifier: str) -> Operator:
        """Return the operator that a priority and a specifier such as `xfy` describe."""
        room = {"x": priority - 1, "y": priority, "f": NO_OPERAND}
        return cls(priority, room[specifier[0]], room[specifier[-1]])

    @property
    def specifier(self) -> str:
        letters = {self.priority - 1: "x", self.priority: "y", NO_OPERAND: ""}
        return f"{letters[self.left]}f{letters[self.right]}"


class Operators:
    """An operator table, which never changes. `is_prolog` says whose tokens go with it."""

    def __init__(
        self,
        infix: Mapping[str, Operator],
        prefix: Mapping[str, Operator],
        postfix: Mapping[str, Operator],
        is_prolog: bool = False,
    ) -> None:
        self.infix = infix
        self.prefix = prefix
        self.postfix = postfix
        self.is_prolog = is_prolog

    def __contains__(self, name: object) -> bool:
        return name in self.infix or name in self.prefix or name in self.postfix

    def __iter__(self) -> Iterator[tuple[str, Operator]]:
        for table in (self.prefix, self.infix, self.postfix):
            yield from table.items()

    def declaring(self, priority: int, specifier: str, *names: str) -> Operators:
        """Return the table that op/3 makes of this one. Priority 0 removes an operator."""
        tables = {"infix": self.infix, "prefix": self.prefix, "postfix": self.postfix}
        table = tables[FIXITIES[specifier]] = dict(tables[FIXITIES[specifier]])
        for name in names:
            table[name] = Operator.of(priority, specifier)
            if not priority:
                del table[name]
        return Operators(**tables, is_prolog=self.is_prolog)

    @cached_property
    def with_cilog(self) -> Operators:
        """The table for CILog text about a Prolog program: this one, and CILog's other names."""
        infix, prefix = CILOG_OPERATORS.infix, CILOG_OPERATORS.prefix
        return Operators({**infix, **self.infix}, {**prefix, **self.prefix}, self.postfix)

    def leading_infix(self, symbol: str) -> str | None:
        """Return the infix operator that opens a token such as `&~`, which CILog takes as two."""
        pair = not self.is_prolog and symbol not in self and _OPERATOR_PAIR.fullmatch(symbol)
        if not pair or not (first := self.infix.get(pair[1])):
            return None
        return pair[1] if pair[2] != "-" or first.priority < DISJUNCTION_PRIORITY else None


def _declared(grammar: str, is_prolog: bool) -> Operators:
    """Return the operators that a grammar file lists."""
    tables: dict[str, dict[str, Operator]] = {"infix": {}, "prefix": {}, "postfix": {}}
    for kind, digits, names in re.findall(r"^([XYF]+)_(\d+):(.*(?:\n +\|.*)*)", grammar, re.M):
        operator = Operator.of(int(digits), kind.lower())
        for name in re.findall(r'"(.+?)"', names):
            tables[FIXITIES[kind.lower()]][name.replace("\\\\", "\\")] = operator
    return Operators(**tables, is_prolog=is_prolog)


CILOG_OPERATORS = _declared(CILOG_GRAMMAR, is_prolog=False)
PROLOG_OPERATORS = _declared(PROLOG_GRAMMAR, is_prolog=True)
# What importing a library adds: a priority, a specifier and names.
LIBRARY_OPERATORS: Mapping[str, list[tuple[int, str, *tuple[str, ...]]]] = {
    "clpfd": [
        (760, "yfx", "#<==>"),
        (750, "xfy", "#==>"),
        (750, "yfx", "#<=="),
        (740, "yfx", "#\\/"),
        (730, "yfx", "#\\"),
        (720, "yfx", "#/\\"),
        (710, "fy", "#\\"),
        (700, "xfx", "#=", "#\\=", "#<", "#=<", "#>", "#>=", "in", "ins", "in_set"),
        (450, "xfx", ".."),
    ]
}

# Terms are shown from many places that know nothing of a knowledge base. So whatever does work
# for one says so, as a program sets a locale, and the printer asks here.
_IN_USE: ContextVar[Callable[[], Operators | None]] = ContextVar("operators", default=lambda: None)


@contextmanager
def using_operators(table: Callable[[], Operators | None]) -> Iterator[None]:
    """Show terms with a program's table, which may change meanwhile. None means no Prolog."""
    token = _IN_USE.set(table)
    try:
        yield
    finally:
        _IN_USE.reset(token)


def operators_in_use(is_prolog: bool = False) -> Operators:
    """Return the table for CILog text, or for Prolog text, in the knowledge base being used."""
    table = _IN_USE.get()()
    if is_prolog:
        return table or PROLOG_OPERATORS
    return table.with_cilog if table else CILOG_OPERATORS
