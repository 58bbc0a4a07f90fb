"""Reads ground facts, most of a large file, without the parser, in either language."""

import re

from cilog.errors import Source
from cilog.syntax.operators import Operators
from cilog.syntax.statements import Statement
from cilog.terms.model import Float, Term, Text, make_list

# This path takes no operators, no escapes, and brackets at most three deep.
_WORD = r"[a-z][a-zA-Z0-9_]*"
_CONSTANT = rf"""{_WORD}|-?[0-9]{{1,99}}(?:\.[0-9]+)?|'[^'\\\n]*'|"[^"\\\n]*"|\[\]"""


def _series(item: str, closer: str) -> str:
    return rf"(?:(?:{item})(?:, *(?!{closer})|(?={closer})))+"


def _structure_of(item: str) -> str:
    arguments, items = _series(item, r"\)"), _series(item, r"\]")
    return rf"{_WORD}\({arguments}\)|\[{items}\]|{_CONSTANT}"


def _row_of(arguments: str) -> str:
    return rf"\s*(?:%.*\n\s*)*({_WORD})\(({arguments})\)\.(?![^\s%])"


_NUMBER_OR_WORD = rf"(?:{_WORD}|-?[0-9]{{1,99}})"
_FLAT_ROW = re.compile(_row_of(rf"{_NUMBER_OR_WORD}(?:, *{_NUMBER_OR_WORD})*"))
_ARGUMENT = _structure_of(_structure_of(_CONSTANT))
_NESTED_ROW = _row_of(_series(_ARGUMENT, r"\)"))
_LARGE_TEXT = 20_000  # below this, compiling the nested pattern costs more than it saves


class _Values(dict[str, Term]):
    """Interns arguments: the term for each spelling is built once and then shared."""

    def __missing__(self, written: str) -> Term:
        value = self[written] = int(written) if written.isdigit() else self.value(written.lstrip())
        return value

    def value(self, text: str) -> Term:
        if text[0] == "'":
            return text[1:-1]
        if text[0] == '"':
            return Text(text[1:-1])
        if text[0] == "[":
            return make_list(self.each(text[1:-1]))
        if text[-1] == ")":
            name, _, inside = text[:-1].partition("(")
            return (name, *self.each(inside))
        if text[0].isalpha():
            return text
        return Float(float(text)) if "." in text else int(text)

    def each(self, series: str) -> list[Term]:
        return [self[item] for item in re.findall(_ARGUMENT, series)]


def read_rows(
    source: Source,
    offset: int,
    operators: Operators,
    statements: list[Statement],
    has_strings: bool,
) -> int:
    """Add the run of plain facts that starts here to `statements`, and return where it stops."""
    text, values = source.text, _Values()
    flat, value = _FLAT_ROW.match, values.__getitem__
    nested = re.compile(_NESTED_ROW).match if has_strings and len(text) >= _LARGE_TEXT else None
    while True:
        if row := flat(text, offset):
            name, inside = row.groups()
            # A table of numbers has too many different ones for a lookup to pay.
            read = int if inside.replace(",", "").isdigit() else value
            term = (value(name), *map(read, inside.split(",")))
        elif nested and (row := nested(text, offset)):
            term = (value(row[1]), *values.each(row[2]))
        else:
            return offset
        statements.append(Statement(None, term, {}, source, row.start(1), True, operators))
        offset = row.end()


def after_rows(text: str, offset: int) -> int:
    """Return where the run of plain facts that starts here stops."""
    nested = re.compile(_NESTED_ROW).match if len(text) >= _LARGE_TEXT else None
    while row := _FLAT_ROW.match(text, offset) or (nested and nested(text, offset)):
        offset = row.end()
    return offset
