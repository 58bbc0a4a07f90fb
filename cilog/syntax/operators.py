"""Operator tables, which the parser and the printer take as a value."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cilog.resources import folder

GRAMMAR = (folder("grammar") / "cilog.lark").read_text(encoding="utf-8")
MAX_PRIORITY = 1200
DISJUNCTION_PRIORITY = 1100
ARGUMENT_PRIORITY = 999
COMPARISON_PRIORITY = 700
SYMBOL_CHARACTERS = frozenset("+-*/\\^<>=~:.?@#&$")
_OPERATOR_PAIR = re.compile(r"(.{1,4}?)(~+|\\\+|-)")


class Operator(NamedTuple):
    """An operator's priority, and the highest that each operand may have without brackets."""

    priority: int
    left: int
    right: int


class Operators(NamedTuple):
    """An operator table. One name may be both infix and prefix."""

    infix: Mapping[str, Operator]
    prefix: Mapping[str, Operator]

    def leading_infix(self, symbol: str) -> str | None:
        """Return the infix operator that opens a token such as `&~`, which is two operators."""
        pair = _OPERATOR_PAIR.fullmatch(symbol)
        if not pair or not (first := self.infix.get(pair[1])):
            return None
        return pair[1] if pair[2] != "-" or first.priority < DISJUNCTION_PRIORITY else None


def _declared(types: str) -> Mapping[str, Operator]:
    """Return the grammar file's operators of these types."""
    table = {}
    for kind, digits, names in re.findall(rf"^({types})_(\d+):(.*(?:\n +\|.*)*)", GRAMMAR, re.M):
        priority = int(digits)
        operator = Operator(priority, priority - (kind[0] != "Y"), priority - (kind[-1] != "Y"))
        for name in re.findall(r'"(.+?)"', names):
            table[name.replace("\\\\", "\\")] = operator
    return table


CILOG_OPERATORS = Operators(_declared("XFX|XFY|YFX"), _declared("FX|FY"))
