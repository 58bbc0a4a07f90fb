"""The grammar file, and the operator table and lexical forms that it defines."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cilog.resources import folder

GRAMMAR = (folder("grammar") / "cilog.lark").read_text(encoding="utf-8")
ARGUMENT_PRIORITY = 999
SYMBOL_CHARACTERS = frozenset("+-*/\\^<>=~:.?@#&$")


class Operator(NamedTuple):
    """An operator's priority, and the highest that each operand may have without brackets."""

    priority: int
    left: int
    right: int


def _operators(types: str) -> Mapping[str, Operator]:
    table = {}
    for kind, digits, names in re.findall(rf"^({types})_(\d+):(.*(?:\n +\|.*)*)", GRAMMAR, re.M):
        priority = int(digits)
        operator = Operator(priority, priority - (kind[0] != "Y"), priority - (kind[-1] != "Y"))
        for name in re.findall(r'"(.+?)"', names):
            table[name.replace("\\\\", "\\")] = operator
    return table


INFIX = _operators("XFX|XFY|YFX")
PREFIX = _operators("FX|FY")
DISJUNCTION = INFIX[";"].priority
_CLUMP = re.compile(r"(.{1,4}?)(~+|\\\+|-)")


def clumped_infix(symbol: str) -> str | None:
    """Return the infix operator that opens a run such as `&~` or `=-`, which is two operators."""
    clump = _CLUMP.fullmatch(symbol)
    if clump and clump[1] in INFIX and (clump[2] != "-" or INFIX[clump[1]].priority < DISJUNCTION):
        return clump[1]
    return None
