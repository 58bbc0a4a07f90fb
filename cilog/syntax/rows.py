"""A short cut past the parser for plain ground facts, which make up most of any large file.

It takes a subset of the grammar: arguments that are atoms, short numbers, or lists of those.
"""

import re

from cilog.errors import Source
from cilog.syntax.statements import Statement
from cilog.terms.model import Float, Term, Text, make_list

_WORD = r"[a-z][a-zA-Z0-9_]*"
_CONSTANT = rf"""(?:{_WORD}|-?[0-9]{{1,99}}(?:\.[0-9]+)?|'[^'\\\n]*'|"[^"\\\n]*")"""
_ARGUMENT = rf"(?:{_CONSTANT}|\[(?:{_CONSTANT}(?:, *{_CONSTANT})*)?\])"
_ROW = re.compile(rf"\s*(?:%.*\n\s*)*({_WORD})\(({_ARGUMENT}(?:, *{_ARGUMENT})*)\)\.(?![^\s%])")
_CONSTANTS = re.compile(_CONSTANT)
_ARGUMENTS = re.compile(_ARGUMENT)


class _Values(dict[str, Term]):
    """The term for each spelling of an argument, worked out once and then shared."""

    def __missing__(self, written: str) -> Term:
        text = written.lstrip()
        first = text[0]
        value: Term
        if first == "[":
            value = make_list([self[item] for item in _CONSTANTS.findall(text)])
        elif first >= "a":
            value = text
        elif first == "'":
            value = text[1:-1]
        elif first == '"':
            value = Text(text[1:-1])
        else:
            value = Float(float(text)) if "." in text else int(text)
        self[written] = value
        return value


def read_rows(source: Source, offset: int, statements: list[Statement]) -> int:
    """Add the run of plain facts that starts here to `statements`, and return where it stops."""
    text, match, value = source.text, _ROW.match, _Values().__getitem__
    while row := match(text, offset):
        name, inside = row.groups()
        if "'" in inside or "[" in inside or '"' in inside:
            arguments = _ARGUMENTS.findall(inside)
        else:
            arguments = inside.split(",")
        term = (value(name), *map(value, arguments))
        statements.append(Statement(None, term, {}, source, row.start(1), True))
        offset = row.end()
    return offset
